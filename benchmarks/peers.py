"""Bayesboard beside pyAgrum and pgmpy: one process, one thread each, every answer checked. Prints Markdown.

python -m benchmarks.peers FOLDER [--rows exact weighting gibbs scaling] [--peers pyagrum pgmpy]
"""

import argparse
import gc
import math
import signal
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

import inference
from benchmarks.engines import PEERS, Bayesboard, Blocked, Engine, Findings, PyAgrum, Query, Vectors
from benchmarks.markdown import figure, print_head, print_row
from inference.exact import junction_tree, queries

T = TypeVar("T")

EXACT_NETWORKS = "alarm hailfinder hepar2 win95pts andes pigs pathfinder water mildew barley diabetes munin"
SAMPLED_NETWORKS = "alarm hepar2 win95pts"
OBSERVED = 5
CASES = 5
SAMPLES = 200_000
"""Ours. The peers draw a tenth as many."""
SEEDS = (1, 2, 3)
TIMEOUT_SECONDS = 10
"""Seconds after which a peer's exact query is given up."""
TOLERANCE = 1e-5
"""pyAgrum reads BIF in single precision, and does not normalise its rows."""

FIRST = "First query, geometric mean of the networks"
AGAIN = "New evidence, the same"
WORST = "New evidence, the worst network"
GIBBS = "Gibbs, one variable at a time on both sides, the worst network"
NEEDED = {FIRST: 7, AGAIN: 20, WORST: 4, GIBBS: 60}
"""How many times as fast as pyAgrum we mean to be. Of the two kinds of new evidence, the lower figure counts."""

Measured = dict[str, float]


class GaveUp(BaseException):
    """Not an Exception, so that no peer catches it."""


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Processor time, which other load on the machine disturbs least."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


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


def exact(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> Measured:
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
    against_pyagrum = []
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
        against_pyagrum += [found for peer, found in zip(peers, ratios, strict=True) if peer is PyAgrum and found]
    if not against_pyagrum:
        return {}
    first, *again = against_pyagrum
    return {FIRST: geometric_mean(first), AGAIN: min(map(geometric_mean, again)), WORST: min(map(min, again))}


class Trial(NamedTuple):
    rate: float
    """Samples a second."""
    error: float
    withheld: bool


def trial(
    engine: Engine, method: str, evidence: Findings, truth: inference.Answer, count: int, seed: int
) -> Trial | None:
    seconds, found = timed(partial(engine.sample, method, evidence, count, seed))
    if not found:
        return None
    off = error(found.vectors, truth, evidence)
    if isinstance(engine, Bayesboard) and not found.withheld and count >= SAMPLES and off > 0.025:
        raise SystemExit(f"{engine.name} is {off:g} away from the exact answer by {method}, given {evidence}.")
    return Trial(found.samples / seconds, off, found.withheld)


def errors(trials: Sequence[Trial]) -> str:
    withheld = sum(found.withheld for found in trials)
    return f"{median(found.error for found in trials):.4f}" + f" ({withheld} of {len(trials)} withheld)" * bool(
        withheld
    )


def race(method: str, paths: Sequence[Path], kinds: Sequence[type[Engine]]) -> dict[str, list[float]]:
    """Prints a table. Returns, for each peer, our rate over its rate on each network."""
    headers = "Samples a second", "Ratio", "Largest error", "The same after one second"
    print_head(inference.METHODS[method].title, "Network and engine", *headers)
    ratios: dict[str, list[float]] = {}
    for path in paths:
        model = inference.load(path)
        evidence = observe(model, 0)
        truth, engines = inference.infer(model, evidence), [kind(path, model) for kind in kinds]
        runs = {engine: partial(trial, engine, method, evidence, truth) for engine in engines}
        trials: dict[Engine, list[Trial]] = {}
        for seed in SEEDS:  # The engines take turns, so that a slow spell of the machine falls on all alike.
            for engine, run in runs.items():
                if found := run(SAMPLES if isinstance(engine, Bayesboard) else SAMPLES // 10, seed):
                    trials.setdefault(engine, []).append(found)
        rates = {engine: median(found.rate for found in own) for engine, own in trials.items()}
        for engine, rate in rates.items():
            ratio = ""
            if not isinstance(engine, Bayesboard):
                ratios.setdefault(engine.name, []).append(rates[engines[0]] / rate)
                ratio = figure(ratios[engine.name][-1])
            count = round(runs[engine](round(rate), 1).rate)  # Timed again, since set-up weighs less in a longer run.
            second = [runs[engine](count, seed) for seed in SEEDS]
            print_row(f"{path.stem}, {engine.name}", figure(rate), ratio, errors(trials[engine]), errors(second))
    for name, own in ratios.items():
        print_row(f"Geometric mean, {name}", "", f"**{figure(geometric_mean(own))}**", "", "")
    return ratios


def weighting(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> Measured:
    race("likelihood-weighting", paths, [Bayesboard, *peers])
    return {}


def gibbs(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> Measured:
    ratios = race("gibbs", paths, [Bayesboard, *peers, Blocked]).get(PyAgrum.name)
    return {GIBBS: min(ratios)} if ratios else {}


def ladder(count: int) -> tuple[inference.BayesNet, Findings]:
    """Each variable has three states and the two before it as parents. The last five are observed."""
    rng = np.random.default_rng(0)
    names = [f"X{i}" for i in range(count)]
    scopes = {name: names[max(i - 2, 0) : i + 1] for i, name in enumerate(names)}
    tables = {name: inference.Factor(s, rng.dirichlet([4] * 3, [3] * (len(s) - 1))) for name, s in scopes.items()}
    model = inference.BayesNet([inference.Variable(name, ("a", "b", "c")) for name in names], tables)
    return model, dict.fromkeys(names[-OBSERVED:], "a")


def scaling(paths: Sequence[Path], peers: Sequence[type[Engine]]) -> Measured:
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
    return {}


def summary(measured: Measured) -> None:
    print_head("Beside pyAgrum", "Work", "Needed", "Measured")
    for work, needed in NEEDED.items():
        found = measured.get(work)
        print_row(work, f"{needed}×", f"{figure(found)}×{' (short)' * (found < needed)}" if found else "not run")


ROWS = {"exact": exact, "weighting": weighting, "gibbs": gibbs, "scaling": scaling}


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
    measured: Measured = {}
    with threadpool_limits(1):
        for row in options.rows:
            usual = (EXACT_NETWORKS if row == "exact" else SAMPLED_NETWORKS).split()
            names = options.networks or [name for name in usual if name in found] or list(found)
            measured |= ROWS[row]([found[name] for name in names], [PEERS[peer] for peer in options.peers])
    if measured:
        summary(measured)


if __name__ == "__main__":
    main()
