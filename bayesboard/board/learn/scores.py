"""A test's result in words and tables: the verdict, the figures beside the baseline's, and the confusion matrix."""

import math

import numpy as np

from bayesboard.board import tables
from bayesboard.board.learn.counts import amount
from bayesboard.board.palette import ACCENT, EXACT
from bayesboard.board.plots.figures import Verdict
from bayesboard.text import cut_short, percent, states_of, title_of
from inference.learning.evaluation import FEWEST_CASES, FEWEST_RARE, Evaluation, Scores

MOST_STATES = 12
"""In the confusion matrix. The rarer ones are put together."""
_NOISE = 1e-9


def verdict(found: Evaluation) -> Verdict:
    gain, name = found.gain, cut_short(title_of(found.target), 40)
    if len(found.ruled_out):
        return Verdict(False, f"The network rules out values of {name} that occur, so its log-loss is infinite.")
    if math.isnan(gain.margin):
        needed = f"{FEWEST_CASES} cases, {FEWEST_RARE} of them outside the commonest state of {name}"
        return Verdict(None, f"Too few cases to judge: a margin of error takes {needed}.")
    if abs(gain.value) < _NOISE:
        return Verdict(None, f"The network predicts {name} no better than its frequencies alone do.")
    difference = f"log-loss is {'lower' if gain.value > 0 else 'higher'} by {_written(abs(gain.value), gain.margin)}"
    if abs(gain.value) <= gain.margin:
        return Verdict(None, f"These cases cannot tell the network from the baseline: its {difference}.")
    better = gain.value > 0
    return Verdict(
        better, f"The network predicts {name} {'better' if better else 'worse'} than the baseline: its {difference}."
    )


def _written(value: float, margin: float) -> str:
    """To the margin's second digit."""
    if math.isinf(value):
        return "∞"
    if math.isnan(margin):
        return f"{value:.3g}"
    places = min(max(1 - math.floor(math.log10(margin)), 2), 6) if margin > _NOISE else 3
    return f"{value:.{places}f} ± {margin:.{places}f}"


def figures(found: Evaluation) -> str:
    def row(title: str, colour: str, scores: Scores) -> tables.Row:
        low, high = map(percent, scores.accuracy_interval)
        right = f"{percent(scores.accuracy)} ({low} to {high})"
        return tables.Row([tables.Cell(title, swatch=colour), _written(*scores.mean(scores.losses)), right])

    rows = row("Network", ACCENT, found), row("Baseline: frequencies alone", EXACT, found.baseline)
    return tables.table(["With 95% margins", "Log-loss, nats", "Likeliest state is right"], rows, labels=1)


def confusion(found: Evaluation) -> str:
    """Each row is shaded by its own shares, so that a rare state's mistakes show."""
    matrix, names = found.confusion, [cut_short(state, 14) for state in states_of(found.target)]
    right = matrix.diagonal() / np.maximum(matrix.sum(1), 1e-300)
    if len(names) > MOST_STATES:
        common = np.sort(np.argsort(-matrix.sum(1), kind="stable")[: MOST_STATES - 1])
        rare = np.setdiff1d(np.arange(len(names)), common)
        right = np.append(right[common], matrix.diagonal()[rare].sum() / max(matrix[rare].sum(), 1e-300))
        for _ in range(2):
            matrix = np.vstack([matrix[common], matrix[rare].sum(0)]).T
        names = [*(names[i] for i in common), f"{len(rare):,} others"]
    rows = []
    for name, counts, share in zip(names, matrix, right, strict=True):
        cells = [tables.Cell(amount(float(count)), shade=count / (counts.sum() or 1)) for count in counts]
        rows.append(tables.Row([name, *cells, percent(share) if counts.any() else "–"]))
    return tables.table(["Actual\u00a0↓ Predicted\u00a0→", *names, "Right"], rows, labels=1, css_class="confusion")
