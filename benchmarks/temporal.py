"""Tracking beside pyAgrum on the unrolled network: one process, one thread each, every belief checked. Prints Markdown.

python -m benchmarks.temporal
"""

import argparse
import tracemalloc
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pyagrum as gum
from threadpoolctl import threadpool_limits

import inference
from benchmarks.markdown import figure, print_head, print_row
from benchmarks.peers import timed
from inference import DynamicNetwork, Factor, Variable, budget
from inference.exact import junction_tree
from inference.model import Model, later, previous
from inference.temporal.simulation import simulate

NEEDED = 5
REPEATS = 5
Evidence = Mapping[str, tuple[str, ...]]


def network(rng: np.random.Generator, sizes: Mapping[str, int], parents: Mapping[str, list[str]]) -> Model:
    """With random tables. Names that begin with S are outside time, and those with Y are the sensors."""

    def table(*scope: str) -> Factor:
        *rows, states = (sizes[name.split("[")[0]] for name in scope)
        return Factor(scope, rng.dirichlet(np.ones(states), rows))

    tables = {}
    for name in sizes:
        tables[name] = table(*filter(sizes.__contains__, inputs := parents.get(name, [])), name)
        if not set(inputs) <= sizes.keys():
            tables[later(name)] = table(*inputs, later(name))
    variables = [Variable(v, tuple(map(str, range(size))), outside_time=v[0] == "S") for v, size in sizes.items()]
    return DynamicNetwork(variables, tables)


def problems(seed: int) -> Iterator[tuple[str, Model, int]]:
    """Each is about as long as it can be before pyAgrum underflows and calls the evidence impossible, or is slow."""
    made = partial(network, np.random.default_rng(seed))
    yield "Umbrella world", inference.example("umbrella-world"), 1000
    for states, symbols, slices in ((10, 10, 280), (50, 500, 100), (200, 4, 300), (1000, 4, 30)):
        hmm = made({"X": states, "Y": symbols}, {"X": [previous("X")], "Y": ["X"]})
        yield f"{states:,} hidden states, {symbols} symbols", hmm, slices
    sensors = {f"Y{i}": ["X"] for i in range(20)}
    yield "20 sensors", made({"X": 5, **dict.fromkeys(sensors, 3)}, {"X": [previous("X")], **sensors}), 30
    for count, slices in ((4, 200), (8, 100), (10, 20)):
        arcs = {f"X{i}": [previous(f"X{i}"), previous(f"X{(i + 1) % count}")] for i in range(count)}
        arcs |= {f"Y{i}": [f"X{i}"] for i in range(count)}
        yield f"A ring of {count} chains", made(dict.fromkeys(arcs, 2), arcs), slices
    arcs = {"X": ["S0", previous("X")], "Y": ["S1", "X"]}
    yield "Two variables of 30 states outside time", made({"S0": 30, "S1": 30, "X": 4, "Y": 3}, arcs), 200


def observed(model: Model, slices: int, seed: int) -> Evidence:
    return {name: row for name, row in simulate(model, slices, seed).items() if name[0] in "YU"}


def ours(model: Model, evidence: Evidence) -> dict[str, np.ndarray]:
    """From nothing compiled. It filters too, which pyAgrum is not asked to do."""
    junction_tree.forget()
    return {name: series.table for name, series in inference.track(model, evidence).smoothed.items()}


def as_peer(unrolled: Model) -> gum.BayesNet:
    peer = gum.BayesNet()
    for name, variable in unrolled.variables.items():
        peer.add(gum.LabelizedVariable(name, "", list(variable.states)))
    for name, table in unrolled.factors.items():
        for parent in reversed(unrolled.parents(name)):  # Its first variable changes fastest.
            peer.addArc(parent, name)
        peer.cpt(name).fillWith(table.table.ravel().tolist())
    return peer


def theirs(peer: gum.BayesNet, evidence: Mapping[str, str], hidden: list[str]) -> dict[str, Any]:
    """Neither unrolling nor turning its answers into arrays is timed."""
    engine = gum.LazyPropagation(peer)
    engine.setEvidence(evidence)
    engine.makeInference()
    return {name: gum.Tensor(engine.posterior(name)) for name in hidden}


def measure(work: Callable[[], Any]) -> tuple[float, Any]:
    runs = [timed(work)]
    runs += [timed(work) for _ in range(REPEATS - 1) if runs[0][0] < 1]
    return median(seconds for seconds, _ in runs), runs[0][1]


def compare(model: Model, slices: int, seed: int) -> tuple[float, float]:
    evidence, unrolled = observed(model, slices, seed), inference.unroll(model, slices)
    flat = {f"{name}_{t}": state for name, row in evidence.items() for t, state in enumerate(row)}
    seconds, smoothed = measure(partial(ours, model, evidence))
    hidden = [name for name in unrolled.variables if name not in flat]
    held = as_peer(unrolled)  # Its answers point into it.
    peer, found = measure(partial(theirs, held, flat, hidden))
    for name, belief in found.items():
        own, _, t = name.partition("_")
        if not np.allclose(belief.toarray(), smoothed[own][int(t or 0)], atol=1e-6):
            raise SystemExit(f"pyAgrum finds {belief.toarray()} for {name}, and we find {smoothed[own][int(t or 0)]}.")
    return seconds, peer


def cost(work: Callable[[], object]) -> list[str]:
    seconds, _ = measure(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [figure(1000 * seconds), figure(peak / budget.MIB)]


def scaling(seed: int) -> None:
    model = inference.example("umbrella-world")
    evidence = {slices: observed(model, slices, seed) for slices in (1000, 10_000, 100_000)}
    print_head("Growth on the umbrella world", "Work", "Slices", "Particles", "ms", "MiB")
    for title, answer in (("Filtering", "filtered"), ("Smoothing", "smoothed"), ("Viterbi", "most_likely")):
        for slices, given in evidence.items():
            work = partial(lambda given, answer: getattr(inference.track(model, given), answer), given, answer)
            print_row(title, f"{slices:,}", "", *cost(work))
    for slices, samples in ((1000, 1000), (10_000, 1000), (1000, 10_000), (1000, 100_000)):
        work = partial(inference.track, model, evidence[slices], method="particles", samples=samples, seed=seed)
        print_row("Particle filter", f"{slices:,}", f"{samples:,}", *cost(work))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    gum.setNumberOfThreads(1)
    print_head("Smoothing", "Network", "Slices", "Bayesboard, ms", "pyAgrum, ms", "Ratio")
    ratios = []
    for name, model, slices in problems(seed):
        seconds, peer = compare(model, slices, seed)
        ratios.append(peer / seconds)
        print_row(name, f"{slices:,}", figure(1000 * seconds), figure(1000 * peer), f"{figure(ratios[-1])}×")
    print(f"\nOn the umbrella world, the goal of {NEEDED}× is {'met' if ratios[0] >= NEEDED else 'NOT met'}.")
    scaling(seed)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
