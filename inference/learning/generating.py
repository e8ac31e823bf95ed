"""Cases drawn from a model."""

from collections.abc import Collection

import numpy as np

from inference import limits
from inference.distributions import distribution_of
from inference.errors import Refusal
from inference.exact.queries import draw
from inference.learning.dataset import GAP, Dataset
from inference.model import Model
from inference.temporal.unrolling import naming, unroll


def generate(
    model: Model, count: int, missing: float = 0.0, hidden: Collection[str] = (), seed: int = 1, slices: int = 2
) -> Dataset:
    """Independent cases. Each cell is a gap with probability `missing`, and `hidden` variables have no column.

    A decision network follows its best policy, and its utilities have no column.
    A dynamic network is unrolled to so many `slices`.
    """
    if not 0 <= missing <= 1:
        raise Refusal("The share that is missing must be from 0 to 1.")
    if seed < 0:
        raise Refusal("The seed cannot be negative.")
    unseen = {hidden} if isinstance(hidden, str) else set(hidden)
    if model.temporal_parents:
        model, named = unroll(model, slices), naming(model)
        unseen = {named(name, t) for name in unseen for t in range(slices)}
        model.shape(unseen)
    else:
        model.shape(unseen)
        model, unseen = distribution_of(model, {}), unseen | set(model.utilities)
    variables = {name: variable for name, variable in model.variables.items() if name not in unseen}
    if not variables:
        raise Refusal("No variable is left to draw cases of.")
    limits.check_cases(len(variables), count)
    drawn = dict(zip(model.variables, draw(model, {}, count, seed).T, strict=True))
    rng = np.random.default_rng([seed, 1])
    for name in variables if missing else ():
        drawn[name][rng.random(count) < missing] = GAP
    return Dataset(variables, {name: drawn[name] for name in variables}, np.arange(2, count + 2))  # Under a header.
