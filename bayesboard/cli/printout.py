"""An answer as the command line prints it: for people, or as JSON."""

import json
import math
from dataclasses import fields
from typing import NamedTuple

import numpy as np

from bayesboard.text import plural
from inference.answer import Answer
from inference.evidence import Evidence
from inference.exact.parts import affordable_part
from inference.exact.queries import Explanation
from inference.factor import Table
from inference.language.calculations import Checked
from inference.language.probabilities import Probability
from inference.language.questions import Result, check_printable
from inference.model import Model
from inference.numbers import format_exp, interval
from inference.query import title
from inference.sampling.target import listed


class Error(NamedTuple):
    """An approximation's largest, over the variables that exact inference can reach."""

    size: float | None
    unchecked: list[str]
    words: str


def error_of(answer: Answer, model: Model, evidence: Evidence) -> Error | None:
    """None for a sampler, which has intervals, and for an exact answer, as belief propagation's is on a tree."""
    if answer.converged is None or answer.log_z is not None:
        return None
    exact = affordable_part(model, evidence).marginals
    unchecked = [name for name in model.variables if name not in exact]
    errors = {
        f"{name} = {state}": abs(answer.marginals[name][state] - p)
        for name, marginal in exact.items()
        if max(marginal.values()) < 1 or not unchecked  # Observed variables alone are no check.
        for state, p in marginal.items()
    }
    if not errors:
        return Error(None, unchecked, "unknown, since no exact check was possible")
    worst = max(errors, key=lambda key: round(errors[key], 12))
    beyond = f"; no exact check was possible for {listed(unchecked)}" if unchecked else ""
    return Error(errors[worst], unchecked, f"{errors[worst]:.3g}, for {worst}{beyond}")


def as_text(answer: Answer, error: Error | None) -> str:
    lines = []
    for name, marginal in answer.marginals.items():
        lines.append(name)
        width = max(map(len, marginal))
        for state, p in marginal.items():
            figure = f"{p:.4f}  95% in {interval(*answer.intervals[name][state])}" if answer.intervals else f"{p:.6g}"
            lines.append(f"  {state:<{width}}  {figure}")
    rounds = plural(answer.iterations or 0, "round")
    figures = {
        "Method": title(answer.method, answer.blocks) + ", approximate" * bool(error),
        "Largest error": error and error.words,
        "Moved together": "; ".join(map(listed, answer.blocks)) or None,
        "Z under the evidence": None if answer.log_z is None else format_exp(answer.log_z),
        "Lower bound on ln Z": answer.log_z_bound,
        "Samples": answer.samples,
        "Acceptance rate": answer.acceptance_rate,
        "Effective samples": answer.effective_samples,
        "R-hat": answer.r_hat,
        "Check": answer.check or None,
        "Converged": error and (f"yes, to an approximation, in {rounds}" if answer.converged else "no"),
    }
    shown = {name: f"{v:.6g}" if isinstance(v, float) else v for name, v in figures.items() if v is not None}
    return "\n".join([*lines, "", *(f"{name}: {value}" for name, value in shown.items())])


def as_json(answer: Answer, error: Error | None) -> str:
    """Every field of the answer that its method fills."""
    filled = {f.name: value for f in fields(answer) if (value := getattr(answer, f.name)) != f.default}
    result = {"method": answer.method, "log_z": None} | filled
    if answer.samples:
        result |= {"title": title(answer.method, answer.blocks), "blocks": answer.blocks, "unchecked": answer.unchecked}
    if error:
        result |= {"approximate": True, "largest_error": error.size, "unchecked": error.unchecked}
    # JSON has no infinity, which R-hat can be.
    return json.dumps({key: None if isinstance(v, float) and math.isinf(v) else v for key, v in result.items()})


def result_as_json(result: Result) -> str:
    """The answer to a question. A table is nested lists, with a level for each of its axes."""
    if isinstance(result, Explanation):
        chances = {"probability": result.probability, "log_probability": result.log_probability}
        return json.dumps({"assignment": dict(result.assignment), **chances})
    check_printable(result)
    axes = [{"name": name, "states": v.states} for name, v in zip(result.headings, result.variables, strict=True)]
    with np.errstate(over="ignore"):
        numbers = {"value": _nested(result.table, bool if isinstance(result, Checked) else float)}
        if isinstance(result, Probability):
            numbers["log_value"] = _nested(result.logs)
        if isinstance(result, Checked):
            numbers["comparisons"] = [
                {"left": _nested(c.left.over(0)), "relation": c.claim.operator, "right": _nested(c.right.over(0))}
                for c in result.comparisons
            ]
    return json.dumps({"question": result.question.text, "quantity": result.quantity, "axes": axes, **numbers})


def _nested(table: Table, kind: type = float) -> object:
    return np.where(np.isfinite(table), table.astype(kind).astype(object), np.array(None)).tolist()
