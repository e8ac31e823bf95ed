"""Solving decision networks beside pyAgrum: one process, one thread each, every value checked. Prints Markdown.

python -m benchmarks.decisions FOLDER
"""

import argparse
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

import pyagrum as gum
from threadpoolctl import threadpool_limits

import inference
from benchmarks.markdown import figure, print_head, print_row
from benchmarks.networks import treated
from benchmarks.peers import timed
from inference.decisions.stages import plan_stages
from inference.decisions.unseen import shared_parts
from inference.model import Model
from tests.decisions.chains import bets, days, maintenance

COUNTED_SECONDS = 0.010
NEEDED = 2
REPEATS = 5


def problems(folder: Path, seed: int) -> Iterator[tuple[str, Model]]:
    yield "Oil wildcatter", inference.example("oil-wildcatter")
    for count in (30, 50, 100):
        yield f"{count} days of the umbrella", days(count)
    for steps, count in ((70, 70), (400, 400), (400, 2)):
        yield f"{count} bets on an unseen chain of {steps}", bets(steps, count)
    for count, states in ((50, 3), (200, 3), (20, 100)):
        yield f"{count} steps, {states} states, all seen", maintenance(count, states=states, seed=seed)
    for count, states in ((6, 3), (8, 3), (9, 3), (5, 20)):
        yield f"{count} steps, {states} hidden states", maintenance(count, True, states, seed)
    for name in ("alarm", "hailfinder", "hepar2", "win95pts", "andes"):
        network = inference.load(next(folder.glob(f"{name}.bif*")))
        for count in (1, 3):
            yield f"{name}, {count} decision{'s' * (count > 1)}", treated(network, count, seed)


def as_diagram(network: Model) -> gum.InfluenceDiagram:
    diagram = gum.InfluenceDiagram()
    adders = {"chance": diagram.addChanceNode, "decision": diagram.addDecisionNode, "utility": diagram.addUtilityNode}
    for name, variable in network.variables.items():
        adders[network.role(name)](gum.LabelizedVariable(name, "", len(variable)))
    for name in network.variables:
        for parent in reversed(network.parents(name)):  # Its first variable changes fastest.
            diagram.addArc(parent, name)
    for name, table in network.factors.items():
        (diagram.cpt if name in network.cpts else diagram.utility)(name).fillWith(table.table.ravel().tolist())
    return diagram


def ours(network: Model) -> float:
    plan_stages.cache_clear()
    shared_parts.cache_clear()
    solution = inference.decide(network)
    _ = [policy.choices for policy in solution.policy.values()]
    return solution.expected_utility


def theirs(diagram: gum.InfluenceDiagram, order: list[str] | None) -> float:
    solver = gum.ShaferShenoyLIMIDInference(diagram)
    if order:
        solver.addNoForgettingAssumption(order)
    solver.makeInference()
    return float(solver.MEU()["mean"])


def measure(solve: Callable[[], float]) -> tuple[float, float]:
    runs = [timed(solve)]
    runs += [timed(solve) for _ in range(REPEATS - 1) if runs[0][0] < 1]
    return median(seconds for seconds, _ in runs), runs[0][1]


def their_time(network: Model, value: float) -> float | None:
    """None if it runs out of memory. No-forgetting costs it time, so it assumes that only where it matters."""
    solution = inference.decide(network)
    remembers = any(set(policy.given) - set(network.parents(name)) for name, policy in solution.policy.items())
    try:
        seconds, found = measure(partial(theirs, as_diagram(network), list(solution.order) if remembers else None))
    except Exception as error:
        if "bad_alloc" in str(error):
            return None
        raise
    if not math.isclose(found, value, rel_tol=1e-7, abs_tol=1e-7):
        raise SystemExit(f"pyAgrum finds {found}, and we find {value}.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the bnlearn networks, as BIF files")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    gum.setNumberOfThreads(1)
    print_head("Decision networks", "Problem", "Bayesboard, ms", "pyAgrum, ms", "Ratio")
    ratios = []
    for name, network in problems(arguments.folder, arguments.seed):
        seconds, value = measure(partial(ours, network))
        if (peer := their_time(network, value)) is None:
            print_row(name, figure(1000 * seconds), "out of memory", "")
            continue
        ratios += [peer / seconds] * (peer > COUNTED_SECONDS)
        print_row(name, figure(1000 * seconds), figure(1000 * peer), f"{figure(peer / seconds)}×")
    verdict = "met" if min(ratios) >= NEEDED else "NOT met"
    print(f"\nWhere pyAgrum takes over 10 ms: {figure(geometric_mean(ratios))}× as a geometric mean, and")
    print(f"{figure(min(ratios))}× at worst. The goal of {NEEDED}× is {verdict}.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
