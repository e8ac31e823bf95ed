"""A row's posterior is a Dirichlet, so each entry's is a Beta: its own count against the rest of its row's."""

import numpy as np

from inference.factor import Table


def beta(counts: Table, pseudocount: float) -> tuple[Table, Table]:
    """Each entry's two parameters."""
    own = counts + pseudocount
    return own, np.maximum(own.sum(axis=-1, keepdims=True) - own, 0)


def interval(counts: Table, pseudocount: float, mass: float = 0.95) -> tuple[Table, Table]:
    """The ends of each entry's central credible interval.

    With no pseudocount, a state that was never seen is certain not to occur, and a row of no cases could be anything.
    """
    from scipy.special import betaincinv

    a, b = beta(counts, pseudocount)
    proper, tail = (a > 0) & (b > 0), (1 - mass) / 2
    low, high = (a > 0).astype(float), (b == 0).astype(float)
    low[proper], high[proper] = (betaincinv(a[proper], b[proper], q) for q in (tail, 1 - tail))
    return low, high


def density(a: float, b: float, points: Table) -> Table:
    """Of Beta(a, b), where both are positive, at points from 0 to 1."""
    from scipy.special import betaln, xlog1py, xlogy

    return np.exp(xlogy(a - 1, points) + xlog1py(b - 1, -points) - betaln(a, b))
