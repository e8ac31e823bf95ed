"""How a target, an entry, a small probability and a conflict read. All is plain text."""

import math

from bayesboard.text import cut_short, percent, plain
from inference.analysis import Conflict
from inference.evidence import Evidence, describe
from inference.model import Model

HEADINGS = {
    "findings": "Which finding would tell most?",
    "entries": "Which number matters most?",
    "evidence": "Which findings drove the result?",
}
_MOST_NAMED = 8


def level(probability: float) -> str:
    """As on the cards, but a probability near 0 or 1 keeps two digits of its distance from there."""
    if 0 < probability < 0.01:
        return f"{plain(100 * probability, 2)}%"
    if 0.99 < probability < 1 - 1e-8:
        return f"{probability:.{-math.floor(math.log10(1 - probability)) - 1}%}"
    return percent(probability)


def bits(information: float) -> str:
    return f"{information:.3f}" if information >= 0.001 else plain(information, 1)


def number(entry: float) -> str:
    """Three digits, and more where those would read as 1."""
    return plain(entry, 2 - math.floor(math.log10(1 - entry)) if 0.99 < entry < 1 - 1e-12 else 3)


def entry(model: Model, table: str, index: tuple[int, ...]) -> str:
    """As P(xray = yes | either = no), or f1(A = T, B = F)."""
    places = zip(model.factors[table].scope, index, strict=True)
    states = [f"{name} = {model.variables[name].states[i]}" for name, i in places]
    if table in model.cpts:
        return f"P({states[-1]}{' | ' * (len(states) > 1)}{', '.join(states[:-1])})"
    return f"{table} at {', '.join(states)}" if table.endswith(")") else f"{table}({', '.join(states)})"


def conflict(found: Conflict) -> str:
    """A sentence, for a conflict that has findings."""
    named = [describe(name, finding) for name, finding in found.findings.items()]
    if len(named) == 1:
        return f"{named[0]} has probability 0 by itself."
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} more"]
    return f"{', '.join(named[:-1])} and {named[-1]} cannot {'both' if len(named) == 2 else 'all'} hold."


def retractions(findings: Evidence) -> list[tuple[str, str]]:
    """Variables, each with the label of a button that retracts its finding. The latest comes first."""
    latest = list(findings.items())[::-1][:_MOST_NAMED]
    return [(name, f"Retract {cut_short(describe(name, finding), 60)}") for name, finding in latest]
