"""Every feature of the library, the command and the notebook, at a size and at ten times it. Prints Markdown.

python -m benchmarks.sweep [WORD...]    only the rows that have one of these words

Inputs are random. Each figure is one run in a process of its own, so this needs Linux or macOS. Time is processor
time. Memory is what the call adds to the peak, or for a command, its whole process.
"""

import argparse
import io
import os
import pickle
import resource
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import bayesboard
import inference
from bayesboard.export import EXPORTS, Source
from inference import BayesNet, Factor, Variable, counting, formats
from inference.document import Document, Node
from inference.formats.table_csv import read_table, write_table
from inference.language.questions import ask
from inference.model import Model
from tests.decisions.chains import maintenance

SEEN = {"V3": "s0", "V7": "s1"}
MIB = 2**20 if sys.platform == "darwin" else 2**10
"""In the unit of `ru_maxrss`."""


class Job(NamedTuple):
    name: str
    size: int
    unit: str
    make: Callable[[int], Any]
    """The input, which is not timed."""
    work: Callable[[Any], object] | str
    """A call, or the arguments of the command."""


def network(size: int) -> Model:
    """Two to four states, and up to three parents among the six variables before."""
    rng = np.random.default_rng(size)
    variables = [Variable(f"V{i}", tuple(f"s{k}" for k in range(rng.integers(2, 5)))) for i in range(size)]
    tables = {}
    for i, child in enumerate(variables):
        parents = [variables[j] for j in rng.permutation(range(max(i - 6, 0), i))[: rng.integers(1, 4)]]
        rows = rng.dirichlet(np.ones(len(child)), list(map(len, parents)))
        tables[child.name] = Factor([v.name for v in (*parents, child)], rows)
    return BayesNet(variables, tables)


def drawn(size: int) -> Source:
    model = network(size)
    places = {Node("variable", name): (240.0 * (i % 100), 170.0 * (i // 100)) for i, name in enumerate(model.variables)}
    answer = inference.infer(model, SEEN)
    return Source(Document(model, evidence=SEEN, positions=places), answer.marginals, answers=[answer])


def decided(size: int) -> Source:
    model = maintenance(size)
    return Source(Document(model), answers=[inference.infer(model)])


def one_table(rows: int) -> tuple[Model, str, bytes]:
    parents = [Variable(f"P{i}", tuple(f"s{k}" for k in range(10))) for i in range(len(str(rows)) - 1)]
    names, numbers = [v.name for v in parents], np.random.default_rng(1).dirichlet([1, 1], [10] * len(parents))
    tables = {name: Factor([name], np.full(10, 0.1)) for name in names} | {"X": Factor([*names, "X"], numbers)}
    model = BayesNet([*parents, Variable("X", ("yes", "no"))], tables)
    return model, "X", write_table(model, "X")


def saved(suffix: str, make: Callable[[int], Model], size: int) -> str:
    inference.save(make(size), f"model{suffix}")
    return f"model{suffix}"


def cases(rows: int, missing: float = 0, variables: int = 37) -> Model:
    """The network, with its cases in cases.csv."""
    inference.save(model := network(variables), "model.json")
    Path("cases.csv").write_bytes(inference.write_cases(inference.generate(model, rows, missing)))
    return model


def workbook(rows: int) -> Model:
    from openpyxl import Workbook

    model, book = cases(rows), Workbook(write_only=True)
    sheet = book.create_sheet()
    for line in io.StringIO(Path("cases.csv").read_text("utf-8-sig")):
        sheet.append(line.strip().replace('"', "").split(","))
    book.save("cases.xlsx")
    return model


def umbrellas(slices: int) -> tuple[Model, dict[str, list[str]]]:
    seen = np.random.default_rng(1).choice(["true", "false"], slices).tolist()
    inference.save(model := inference.example("umbrella-world"), "model.json")
    Path("seen.csv").write_text("\n".join(["Umbrella", *seen]))
    return model, {"Umbrella": seen}


def library() -> Iterator[Job]:
    def on_network(name: str, work: Callable[[Model], object], size: int = 100) -> Job:
        return Job(name, size, "variables", network, work)

    for suffix in (entry.suffixes[0] for entry in formats.FORMATS if entry.write):
        yield on_network(f"save {suffix}", partial(inference.save, path=f"model{suffix}"), 500)
        yield Job(f"load {suffix}", 500, "variables", partial(saved, suffix, network), inference.load)
    yield Job("read a table", 10_000, "rows", one_table, lambda given: read_table(*given))
    for method in inference.METHODS:
        yield on_network(f"infer {method}", partial(inference.infer, evidence=SEEN, method=method, samples=10_000))
    for question in ("P(V9 | V90=s0)", "I(V9; V90)", "MAP(V1, V50, V90)", "MPE()"):
        yield on_network(f"ask {question.replace('|', 'given')}", partial(ask, text=question, evidence=SEEN))
    yield on_network("sensitivity: findings", lambda m: dict(inference.sensitivity(m, "V50", "s0", SEEN).findings))
    yield on_network("sensitivity: entries", lambda m: dict(inference.sensitivity(m, "V50", "s0", SEEN).parameters))
    yield on_network("count", counting.count)
    yield Job("decide", 100, "decisions", maintenance, inference.decide)
    yield Job("decide: all options", 20, "decisions", maintenance, lambda m: dict(inference.decide(m).options))
    yield Job("value_of_information", 100, "decisions", maintenance, lambda m: inference.value_of_information(m, "S0"))
    yield Job("track: smoothing", 5000, "slices", umbrellas, lambda given: inference.track(*given).smoothed["Rain"])
    yield Job("track: path", 5000, "slices", umbrellas, lambda given: inference.track(*given).most_likely["Rain"])
    yield Job("track: particles", 100, "slices", umbrellas, lambda given: inference.track(*given, method="particles"))
    yield Job("generate", 50_000, "rows", lambda rows: (network(37), rows), lambda given: inference.generate(*given))
    yield Job("fit: CSV", 50_000, "rows", cases, lambda m: inference.fit(m, "cases.csv"))
    yield Job("fit: .xlsx", 1000, "rows", workbook, lambda m: inference.fit(m, "cases.xlsx"))
    yield Job(
        "fit: EM, 5 rounds", 1000, "rows", partial(cases, missing=0.2), lambda m: inference.fit(m, "cases.csv", 1, 5)
    )
    yield Job("evaluate", 5000, "rows", cases, lambda m: inference.evaluate(m, "cases.csv", "V20"))
    yield Job("learn", 5000, "rows", cases, lambda _: inference.learn("cases.csv"))
    yield Job("learn", 20, "columns", partial(cases, 2000, 0), lambda _: inference.learn("cases.csv"))


def exports() -> Iterator[Job]:
    for export in EXPORTS:
        if export.kind != "samples":
            yield Job(f"export {export.name}", 200, "variables", drawn, export.write)
        if export.kind == "results":
            yield Job(f"export {export.name}", 20, "decisions", decided, export.write)


def commands() -> Iterator[Job]:
    yield Job("command --help", 0, "", int, "--help")
    for words in ("infer", "ask P(V9|V3=s0)", "count", "convert out.bif", "convert out.xdsl", "tables out.zip",
                  "report out.html", "publish out.html"):  # fmt: skip
        command, _, rest = words.partition(" ")
        model = partial(saved, ".json", network)
        yield Job(f"command {words.split(' P(')[0]}", 100, "variables", model, f"{command} model.json {rest}")
    yield Job("command decide", 50, "decisions", partial(saved, ".json", maintenance), "decide model.json")
    yield Job("command track", 5000, "slices", umbrellas, "track model.json --observations seen.csv")
    yield Job("command fit", 5000, "rows", cases, "fit model.json cases.csv out.json")
    yield Job("command learn", 5000, "rows", cases, "learn cases.csv out.json")


def notebook() -> Iterator[Job]:
    yield Job("notebook show", 100, "variables", network, bayesboard.show)
    yield Job("notebook display of a model", 15, "variables", network, lambda model: model._repr_html_())
    for name, size, unit, make in (
        ("an answer", 500, "variables", lambda size: inference.infer(network(size))),
        ("a solution", 20, "decisions", lambda size: inference.decide(maintenance(size))),
        ("a track", 5000, "slices", lambda size: inference.track(*umbrellas(size))),
    ):
        yield Job(f"notebook display of {name}", size, unit, make, lambda value: value._repr_html_())
        yield Job(f"notebook DataFrame of {name}", size, unit, make, lambda value: value.to_dataframe())


def forked(call: Callable[[], str]) -> str:
    """In a copy of this process, so that no cache and no peak outlives the call."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writer, pickle.dumps(call()))
        except Exception as error:
            os.write(writer, pickle.dumps(repr(error)[:200]))
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        result = pickle.load(pipe)
    os.waitpid(child, 0)
    return result


def used() -> np.ndarray:
    """Seconds and MiB, with those of the processes that this one has started."""
    both = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return np.sum([(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MIB) for usage in both], axis=0)


def measure(job: Job, size: int) -> Any:
    def timed() -> Any:
        before = used()
        if isinstance(job.work, str):
            subprocess.run([sys.executable, "-m", "bayesboard", *job.work.split()], check=True, capture_output=True)
        else:
            job.work(given)
        return used() - before

    given = job.make(size)
    return forked(timed)


def row(job: Job) -> str:
    if not isinstance(job.work, str):
        job.work(job.make(job.size if job.size <= 100 else 100))  # Imports are timed by the commands.
    small = forked(partial(measure, job, job.size))
    large = forked(partial(measure, job, 10 * job.size)) if job.size else ""
    cells = [one if isinstance(one, str) else f"{one[0]:.3f} s, {one[1]:,.0f} MiB" for one in (small, large)]
    ratio = "" if isinstance(small, str) or isinstance(large, str) else f"{large[0] / small[0]:.1f}×"
    return " | ".join([f"{job.size:,} {job.unit}" * bool(job.size), *cells, ratio])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*")
    words = parser.parse_args().words or [""]
    root = Path(__file__).parent.parent
    os.environ["PYTHONPATH"] = os.pathsep.join([str(root), str(root / "tests" / "absent")])  # As users have it.
    warnings.simplefilter("ignore", inference.FileNote)
    print("| Work | Size | At that size | At ten times it | Ratio of times |\n|---|--:|--:|--:|--:|", flush=True)
    for job in (*library(), *exports(), *commands(), *notebook()):
        if any(word in job.name for word in words):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                print(f"| {job.name} | {forked(partial(row, job))} |", flush=True)


if __name__ == "__main__":
    main()
