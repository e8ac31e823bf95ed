"""What stands under the converging tables: the chosen one's figures, the whole network's, and a verdict."""

import math

import numpy as np

from bayesboard.board.plots.figures import Figures, Row, Verdict, number
from bayesboard.text import cut_short, plural
from inference.learning.convergence import Checked, Counting

_MASS = 0.95
_DEVIATIONS = 3
"""A run is looked at hundreds of times, so chance must explain more than it would at a single look."""
_FEWEST_CASES = 20


def figures(run: Counting, name: str, pseudocount: float, checked: Checked) -> Figures:
    truth = run.truth
    terms, own = truth.divergences(truth.learned(run.counts, pseudocount)), truth.places[name]
    tables = [truth.table(run.counts, name)], truth.rows(run.counts)
    joints = [truth.table(truth.joint, name)], truth.rows(truth.joint)
    labels = cut_short(truth.model.titles[name], 14), "All tables"
    rows = []
    for label, counts, joint, part in zip(labels, tables, joints, (terms[own], terms), strict=True):
        reached = np.concatenate([rows.any(1) for rows in counts])
        possible = np.concatenate([rows.any(1) for rows in joint]) | reached | (not truth.is_exact)
        rows.append(Row(label, "", [f"{reached.sum():,} of {possible.sum():,}", number(max(part.sum(), 0), 2)]))
    verdict = _verdict(run, checked, int(np.isinf(terms).sum()))
    return Figures(plural(run.samples, "case"), ["Rows reached", "KL, nats"], rows, verdict)


def _verdict(run: Counting, checked: Checked, zeros: int) -> Verdict:
    truth, count, inside = run.truth, len(checked.true), int(checked.inside.sum())
    if not run.samples:
        return Verdict(None, "No cases yet. Each one is drawn from the true tables, and adds to one row of each.")
    if zeros:
        loss = f"Maximum likelihood gives 0 to {_entries(zeros)} that can happen, so the divergence is infinite."
        return Verdict(False, f"{loss} Any pseudocount above 0 prevents that.")
    if not count:
        return Verdict(None, "Every true entry is 0 or 1, which a 95% interval can near but not hold.")
    sampled = f", sampled from {truth.checkable:,}" * (count < truth.checkable)
    found = f"True entries inside their 95% intervals: {inside:,} of {count:,}{sampled}"
    aside = f" Not counted: {_entries(truth.extreme)} of exactly 0 or 1." * bool(truth.extreme)
    if run.samples < _FEWEST_CASES:
        return Verdict(None, f"{found}. So far the intervals are wide.{aside}")
    if inside >= _MASS * count - _DEVIATIONS * math.sqrt(count * _MASS * (1 - _MASS)):
        return Verdict(True, f"{found}, about as many as expected.{aside}")
    return Verdict(False, f"{found}, which is too few. Where cases are few, intervals lean on the prior.{aside}")


def _entries(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"
