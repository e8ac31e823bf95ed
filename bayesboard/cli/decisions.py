"""A solved decision network as the command line prints it: for people, or as JSON."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from inference import budget
from inference.decisions.information import Worth, gain, ranked
from inference.decisions.order import check_decision, is_open
from inference.decisions.solution import Policy, Solution
from inference.listing import LONGEST_LINE, VALUED, Line, Listing, clip, few, listing, option_values
from inference.numbers import format_amount
from inference.printing import in_columns

ROWS, JSON_ROWS = 40, 10_000


class Information(NamedTuple):
    before: str | None
    """None if no decision is open."""
    worths: Sequence[tuple[Sequence[str], Worth]]
    """Each with the variables that are seen."""


def information(solution: Solution, names: Sequence[str], before: str | None) -> Information:
    """Of these together or, with none, of each chance node."""
    if names:
        together = list(dict.fromkeys(names))
        worths = [(together, Worth(" and ".join(together), gain(solution, together, before)))]
    else:
        worths = [([worth.name], worth) for worth in ranked(solution, before)]
    return Information(before or next(iter(solution.open), None), worths)


def valued(solution: Solution, asked: Sequence[str] | None) -> Sequence[str]:
    """The decisions whose options are shown: the first few, those named or, if asked with no name, all."""
    if asked is None:
        return solution.order[:VALUED]
    for name in asked:
        check_decision(solution.network, name)
    return list(dict.fromkeys(asked)) or solution.order


def notes(solution: Solution, most: int, is_ordered: bool, chose_options: bool) -> Iterator[str]:
    if not chose_options and len(solution.order) > VALUED:
        yield f"Options are valued for the first {VALUED} decisions. --options gives the others."
    if not is_ordered and is_open(solution.network):
        order = few(solution.order, len(solution.order))
        yield f"The arcs leave the order of decisions open, and this is for {order}. Choose another with --order."
    if long := [name for name, policy in solution.policy.items() if policy.possible.sum() > most]:
        yield f"The policy is cut short for {few(long, len(long))}. --rows gives more."


def as_text(solution: Solution, decisions: Sequence[str], found: Information | None, most: int) -> str:
    options = option_values(solution, decisions)
    parts = [in_columns(options, options.length), *(in_columns(listing(p), most) for p in solution.policy.values())]
    if found:
        parts.append(in_columns(_listed(found), len(found.worths)))
    return "\n\n".join(parts)


def _listed(found: Information) -> Listing:
    if not found.before:
        return Listing("No decision is left to make, so information is worth nothing.", [], 0, [], 0)
    lines = (
        Line(
            [
                clip(name, LONGEST_LINE),
                "undefined" if value is None else format_amount(value),
                clip(reason, LONGEST_LINE),
            ]
        )
        for _, (name, value, reason) in found.worths
    )
    notes = ["There is no chance node to see."] * (not found.worths)
    heading = f"Value of information before {clip(found.before)}"
    return Listing(heading, ["seeing", "value", ""], 1, lines, len(found.worths), notes)


def as_json(solution: Solution, decisions: Sequence[str], found: Information | None, most: int) -> str:
    options = {}
    for done, decision in enumerate(decisions):
        with budget.part(done, len(decisions)):
            options[decision] = solution.options[decision]
    result = {
        "expected_utility": solution.expected_utility,
        "log_z": solution.log_z,
        "order": solution.order,
        "options": options,
        "best": {decision: solution.best(decision) for decision in decisions},
        "policy": {decision: _policy(policy, most) for decision, policy in solution.policy.items()},
    }
    if found:
        values = [{"seeing": names, "value": worth.value, "reason": worth.reason} for names, worth in found.worths]
        result["information"] = {"before": found.before, "values": values}
    return json.dumps(result)


def _policy(policy: Policy, most: int) -> dict[str, object]:
    rows = [
        {"history": row.history, "utilities": row.utilities, "best": row.best, "probability": row.chance}
        for row in islice(policy.rows(impossible=False), most)
    ]
    return {"given": policy.given, "rows": rows, "rows_left_out": int(policy.possible.sum()) - len(rows)}
