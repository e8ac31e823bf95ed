"""Bayesboard beside pyAgrum and pgmpy: one process, one thread each, every answer checked. Prints Markdown.

python -m benchmarks.peers FOLDER [--rows exact samplers equal-time scaling] [--peers pyagrum pgmpy]
"""

import argparse
import gc
import math
import signal
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

import inference
from benchmarks.engines import PEERS, Bayesboard, Engine, Findings, Query, Vectors
from inference.exact import junction_tree, queries

T = TypeVar("T")

EXACT_NETWORKS = "alarm hailfinder hepar2 win95pts andes pigs pathfinder water mildew barley diabetes munin"
SAMPLED_NETWORKS = "alarm hepar2 win95pts"
SAMPLERS = ("likelihood-weighting", "gibbs")
OBSERVED = 5
CASES = 5
SAMPLES = 200_000
TIMEOUT_SECONDS = 10
"""Seconds after which a peer's exact query is given up."""
TOLERANCE = 1e-5
"""pyAgrum reads BIF in single precision, and does not normalise its rows."""


class GaveUp(BaseException):
    """Not an Exception, so that no peer catches it."""


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Processor time, which other load on the machine disturbs least."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(title: str, *headers: str) -> None:
    print(f"\n### {title}\n")
    print_row(*headers)
    print("|---" + "|--:" * (len(headers) - 1) + "|")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def observe(model: inference.BayesNet, seed: int, like: Findings | None = None) -> Findings:
    """Five leaves, in the states of a draw from the network. With `like`, its leaves in other states."""
    leaves = [name for name in model.variables if not model.children[name]]
    names = list(like or np.random.default_rng(seed).permutation(leaves)[:OBSERVED].tolist())
    for draw in queries.draw(model, {}, 200, seed):
        states = dict(zip(model.variables, draw, strict=True))
        if (evidence := {name: model.variables[name].states[states[name]] for name in names}) != like:
            break
    return evidence


def error(vectors: Vectors, truth: inference.Answer, evidence: Findings) -> float:
    """The largest difference in any marginal."""
    rows = [(name, list(row.values())) for name, row in truth.marginals.items() if name not in evidence]
    return max(float(np.abs(vectors[name] - row).max()) for name, row in rows)


def exact_times(engine: Engine, cases: Sequence[Sequence[tuple[Findings, inference.Answer]]]) -> list[float]:
    """The median seconds for a first query, for one on other leaves, and for one on other states of those."""

    def give_up(*_: object) -> None:
        raise GaveUp

    def first(evidence: Findings) -> Vectors:
        built.append(engine.build())
        return built[0](evidence)

    signal.signal(signal.SIGPROF, give_up)
    seconds: list[list[float]] = [[], [], []]
    try:
        for case in cases:
            built: list[Query] = []
            for times, (evidence, truth) in zip(seconds, case, strict=True):
                signal.setitimer(signal.ITIMER_PROF, TIMEOUT_SECONDS if engine.name == "pgmpy" else 0)
                spent, vectors = timed(partial(built[0] if built else first, evidence))
                signal.setitimer(signal.ITIMER_PROF, 0)
                if not (off := error(vectors, truth, evidence)) <= TOLERANCE:
                    raise SystemExit(f"{engine.name} is {off:g} away from variable elimination, given {evidence}.")
                times.append(spent)
    except (GaveUp, MemoryError):
        return [math.inf] * 3
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return [median(times) for times in seconds]


def exact(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> None:
    results = {}
    for path in paths:
        model = inference.load(path)
        cases = []
        for seed in range(CASES):
            other = observe(model, CASES + seed)
            series = observe(model, seed), other, observe(model, 2 * CASES + seed, like=other)
            cases.append([(evidence, inference.infer(model, evidence, "ve")) for evidence in series])
        results[path.stem] = []
        for engine in (Bayesboard, *peers):
            loaded = engine(path, model)
            gc.collect()
            results[path.stem].append(exact_times(loaded, cases))
    titles = ("First query", "New evidence, on other leaves", "New evidence, other states of the same leaves")
    for kind, title in enumerate(titles):
        print_head(
            title, "Network", "Bayesboard, ms", *(f"{p.name}, {unit}" for p in peers for unit in ("ms", "ratio"))
        )
        ratios: list[list[float]] = [[] for _ in peers]
        for name, (ours, *theirs) in results.items():
            cells = []
            for found, times in zip(ratios, theirs, strict=True):
                if times[kind] == math.inf:
                    cells += ["gave up", ""]
                else:
                    found.append(times[kind] / ours[kind])
                    cells += [figure(1000 * times[kind]), figure(found[-1])]
            print_row(name, figure(1000 * ours[kind]), *cells)
        means = [f"**{figure(geometric_mean(found))}**" if found else "" for found in ratios]
        print_row("Geometric mean", "", *(cell for mean in means for cell in ("", mean)))


def sampled(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> Iterator[tuple[list[str], Callable, list[Engine]]]:
    """For each method and network: the row's labels, a timed and checked run, and the engines that can make one."""

    def run(method: str, evidence: Findings, truth: inference.Answer, engine: Engine, count: int, seed: int) -> object:
        seconds, result = timed(lambda: engine.sample(method, evidence, count, seed))
        return result and (result[1] / seconds, error(result[0], truth, evidence))

    for method in SAMPLERS:
        for path in paths:
            model = inference.load(path)
            evidence = observe(model, 0)
            engines = [engine(path, model) for engine in (Bayesboard, *peers)]
            checked = partial(run, method, evidence, inference.infer(model, evidence))
            yield [f"{inference.METHODS[method].title}, {path.stem}"], checked, engines


def samplers(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> None:
    headers = [f"{peer.name}{unit}" for peer in peers for unit in ("", ", ratio")]
    print_head("Samples a second (largest error)", "Method and network", "Bayesboard", *headers)
    for labels, run, engines in sampled(paths, peers):
        cells, ours = [], 0.0
        for engine in engines:
            count = SAMPLES if engine is engines[0] else SAMPLES // 10
            runs = [run(engine, count, seed) for seed in (1, 2, 3)]
            if None in runs:
                cells += ["", ""]
                continue
            rate, off = map(median, zip(*runs, strict=True))
            if engine is engines[0] and off > 0.025:
                raise SystemExit(f"{labels[0]} is {off:g} away from the exact answer.")
            cells += [f"{figure(rate)} ({off:.3f})", *([figure(ours / rate)] if ours else [])]
            ours = ours or rate
        print_row(*labels, *cells)


def equal_time(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> None:
    print_head("Largest error after one second", "Method and network", "Bayesboard", *(peer.name for peer in peers))
    for labels, run, engines in sampled(paths, peers):
        cells = []
        for engine in engines:
            if trial := run(engine, SAMPLES if engine is engines[0] else SAMPLES // 100, 1):
                count = round(run(engine, round(trial[0]), 1)[0])  # Again, since set-up weighs less in a longer run.
                cells.append(f"{median(run(engine, count, seed)[1] for seed in (1, 2, 3)):.4f}")
            else:
                cells.append("")
        print_row(*labels, *cells)


def ladder(count: int) -> tuple[inference.BayesNet, Findings]:
    """Each variable has three states and the two before it as parents. The last five are observed."""
    rng = np.random.default_rng(0)
    names = [f"X{i}" for i in range(count)]
    scopes = {name: names[max(i - 2, 0) : i + 1] for i, name in enumerate(names)}
    tables = {name: inference.Factor(s, rng.dirichlet([4] * 3, [3] * (len(s) - 1))) for name, s in scopes.items()}
    model = inference.BayesNet([inference.Variable(name, ("a", "b", "c")) for name in names], tables)
    return model, dict.fromkeys(names[-OBSERVED:], "a")


def scaling(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> None:
    def measure(method: str, variables: int, samples: int) -> str:
        def work(model: inference.BayesNet, evidence: Findings) -> None:
            junction_tree.forget()
            inference.infer(model, evidence, method, samples, 1)

        seconds = min(timed(partial(work, *ladder(variables)))[0] for _ in range(2))
        problem = ladder(variables)
        tracemalloc.start()
        work(*problem)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return f"{figure(1000 * seconds)} ms, {peak / 2**20:.1f} MiB"

    print_head("Scaling", "Method", "100 variables, 100,000 samples", "10 × the variables", "10 × the samples")
    for name, method in inference.METHODS.items():
        more = measure(name, 100, 1_000_000) if method.is_sampler else ""
        print_row(method.title, measure(name, 100, 100_000), measure(name, 1000, 100_000), more)


ROWS = {"exact": exact, "samplers": samplers, "equal-time": equal_time, "scaling": scaling}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of BIF files")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--networks", nargs="+", help="file names without .bif")
    options = parser.parse_args()
    found = {path.stem: path for path in sorted(options.folder.glob("*.bif"))}
    if missing := [name for name in options.networks or () if name not in found] or ([] if found else ["*"]):
        parser.error(f"{options.folder} holds no {missing[0]}.bif")
    with threadpool_limits(1):
        for row in options.rows:
            usual = (EXACT_NETWORKS if row == "exact" else SAMPLED_NETWORKS).split()
            names = options.networks or [name for name in usual if name in found] or list(found)
            ROWS[row]([found[name] for name in names], [PEERS[peer] for peer in options.peers])


if __name__ == "__main__":
    main()
