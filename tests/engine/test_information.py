"""Entropy and mutual information, against their definitions in 400-digit arithmetic."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

from inference.information import entropy, mutual_information


def bits(weights):
    weights = [weight for weight in weights if weight]
    total = sum(weights)
    return -sum(weight / total * (weight / total).ln() for weight in weights) / Decimal(2).ln()


def tables():
    rng = np.random.default_rng(0)
    for _ in range(10):
        table = rng.random(rng.integers(2, 4, 2)) ** 4
        table[rng.random(table.shape) < 0.3] = 0
        table[0, 0] += 0.1
        yield table / table.sum()
    yield np.array([[0.25 + 2**-30, 0.25 - 2**-30], [0.25 - 2**-30, 0.25 + 2**-30]])
    yield np.array([[1.0, 0], [0, 1e-200]])
    yield np.array([[1.0, 1e-20], [1e-20, 1e-25]])


@pytest.mark.parametrize("table", list(tables()))
def test_they_match_their_definitions(table):
    with localcontext(prec=400):
        rows = [[Decimal(cell) for cell in row] for row in table.tolist()]
        both = bits(cell for row in rows for cell in row)
        shared = bits(map(sum, rows)) + bits(map(sum, zip(*rows, strict=True))) - both
    assert entropy(table) == pytest.approx(float(both), rel=1e-12, abs=1e-300)
    assert mutual_information(table) == pytest.approx(float(shared), rel=1e-6, abs=1e-300)


def test_certainty_and_independence_give_exactly_zero():
    assert str(entropy([0, 1.0])) == "0.0"
    assert str(mutual_information(np.outer([0.1, 0, 0.9], [0.3, 0.7]))) == "0.0"
