"""Which findings drove the result: the target with each one left out."""

from dataclasses import replace

from inference import budget
from inference.analysis.target import Target


def left_out(target: Target) -> dict[str, float]:
    found = {}
    for name in target.evidence:
        budget.report(len(found) / len(target.evidence))
        found[name] = replace(target, evidence={n: f for n, f in target.evidence.items() if n != name}).probability
    return found
