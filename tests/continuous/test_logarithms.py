"""The log of a typed density is right where the density itself is too small for a float."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from inference.continuous.formulas import read_density
from inference.continuous.logarithms import logarithm
from inference.language.functions import real_function
from inference.language.parser import Parser

TAILS = [
    ("normal(x, 0, 0.1)", stats.norm.logpdf(50, 0, 0.1)),
    ("3 normal(x, 0, 1) + normal(x, 100, 1)", np.log(4) + stats.norm.logpdf(50)),
    ("exp(-x^2) - exp(-x^2) / 4", np.log(0.75) - 2500),
    ("(x > 0) x^2 / exp(x^2)", np.log(2500) - 2500),
    ("sqrt(abs(-exp(-x^2)))", -1250),
    ("2^(-x^2)", -2500 * np.log(2)),
    ("(1 + x^2)^-200", -200 * np.log(2501)),
    ("min(exp(-x^2), exp(-x^3), 1)", -125_000),
    ("max(exp(-x^2), exp(-x^3), 0)", -2500),
    ("exp(-x^2) if x > 1 else 1", -2500),
    ("1 / cosh(20 x)", np.log(2) - 1000),
    ("x / sinh(20 x)", np.log(100) - 1000),
    ("1 / factorial(10 x)", -np.log(np.arange(1, 501)).sum()),
    ("1 - erf(x / sqrt(2))", np.log(2) + stats.norm.logsf(50)),
    ("1 + tanh(-10 x)", np.log(2) - 1000),
    ("sigmoid(-20 x) + 1 - sigmoid(20 x)", np.log(2) - 1000),
    ("log2(1 + exp(-20 x))", -1000 - np.log(np.log(2))),
    ("1 - exp(-exp(-20 x))", -1000),
]


def log_of(formula, x):
    return logarithm(Parser(formula, {}, arguments=("x",)).formula(), {"x": np.asarray(x, dtype=float)})


@pytest.mark.parametrize(("formula", "log"), TAILS)
def test_a_far_tail_keeps_its_logarithm(formula, log):
    assert log_of(formula, [50]) == approx([log], rel=1e-10)


@pytest.mark.parametrize("formula", [formula for formula, _ in TAILS])
def test_elsewhere_it_is_the_log_of_the_value(formula):
    x = np.linspace(0.01, 0.3, 30)
    assert log_of(formula, x) == approx(np.log(real_function(formula)(x)), abs=1e-9)


@pytest.mark.parametrize("formula", ["(x > 0) exp(-x)", "(x > 0) sqrt(x)", "max(x, 0)", "x + abs(x)", "max(x, 0)^3"])
def test_a_true_zero_stays_zero(formula):
    density = read_density(formula, -2, 2)
    assert density.log_pdf(np.array([-1.0, 1.0])) == approx([-np.inf, np.log(density.pdf(1))])
