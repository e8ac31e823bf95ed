"""What the variables not yet drawn say about those that are: by elimination, or by Dechter's mini-buckets."""

from typing import NamedTuple

import numpy as np

from inference import budget
from inference.exact.buckets import Buckets
from inference.exact.potential import log_sum
from inference.sampling.target import Target
from inference.sampling.terms import Term, merge

CELLS = 2**20


class Bucket(NamedTuple):
    variable: int
    terms: list[Term]
    """The tables and messages in which it is the last variable to be drawn."""
    messages: list[Term]
    """Those with the variable summed out: one message, or several if their product would be too large."""
    exact: bool
    """Whether the messages are its total, and not a guess at it."""


def mini_buckets(target: Target, most: int = CELLS, causal: bool = False, peaks: bool = False) -> list[Bucket]:
    """In the order of drawing, without the barren variables. They have about `most` cells in all.

    The order undoes the cheapest elimination or, if `causal`, is that of forward sampling, which meets fewer zeros.
    With `peaks` a message is a maximum, not a sum, and so leads to the most probable assignments.
    """
    order = [v for v in target.order if v not in target.barren]
    cells = most // max(len(order), 1)
    if not causal and (plan := target.plan):
        order = [v for name in reversed(plan.order) if (v := target.numbers[name]) not in target.fixed]
        cells = plan.peak_cells if plan.cells <= most else cells
    buckets, done = Buckets(order[::-1], target.bearing), []
    for variable, terms in buckets:
        budget.report()
        own = terms or [Term([variable], np.zeros(target.sizes[variable]))]
        messages = [term.without(variable, np.max if peaks else log_sum) for term in merge(own, cells)]
        done.append(Bucket(variable, own, messages, len(messages) == 1 and not peaks))
        for message in messages:
            buckets.place(message)
    return done[::-1]
