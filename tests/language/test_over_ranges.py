"""Questions, constraints and table formulas over numbers and ranges, against closed forms and SciPy."""

from itertools import pairwise
from math import inf, log

import numpy as np
import pytest
from scipy import stats

from inference import BayesNet, Factor, Refusal, TooLarge, Variable, edits, ranges
from inference.document import Document
from inference.language import constraints as typed
from inference.language import tables
from inference.language.questions import ask
from inference.language.suggestion import suggest
from inference.language.tables import conditional, weights


def cut(name, *edges):
    return Variable(name, tuple(f"{a} to {b}" for a, b in pairwise(edges)))


def family(*variables):
    """The last is the child of the rest."""
    scopes = [*([v] for v in variables[:-1]), variables]
    even = [Factor([v.name for v in s], np.full([len(v) for v in s], 1 / len(s[-1]))) for s in scopes]
    return BayesNet(variables, {factor.scope[-1]: factor for factor in even})


A, B, TOTAL = cut("A", 0, 10, 20), cut("B", 0, 10), cut("Total", 0, 5, 10, 20, 30)
WET = Variable("Wet", ("yes", "no"))
RAIN = Variable("Rain", ("low", "mid", "high"), levels=((0, 400), (400, 800), (800, inf)))
MODEL = BayesNet(
    [
        Variable("T", ("<-5", "-5 to 10", "10 to 20", "20+")),
        RAIN,
        Variable("Cover", ("0 to 10%", "10%+")),
        Variable("Depth", ("0 to 2 m", "2 to 5 m")),
        Variable("Speed", ("off", "slow", "fast"), levels=((0, 0), (2.5, 2.5), (10, 10))),
    ],
    {
        "T": Factor(["T"], [0.1, 0.2, 0.3, 0.4]),
        "Rain": Factor(["Rain"], [0.5, 0.3, 0.2]),
        "Cover": Factor(["Rain", "Cover"], [[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]),
        "Depth": Factor(["Depth"], [0.25, 0.75]),
        "Speed": Factor(["Speed"], [0.7, 0.2, 0.1]),
    },
)


@pytest.mark.parametrize(
    ("questions", "answer"),
    [
        ("T > 10; T >= 10; 10 < T; not T <= 10; T > 2 * 5; T = 10 to inf", 0.7),
        ("10 < T <= 20; T = 15; T = 10; 15 = T; T = 10 to 20; 20 > T >= 10", 0.3),
        ("T <-5; T < -5; T = -40; T = <-5", 0.1),
        ("T != 15; T != 10 to 20", 0.7),
        ("Rain = 650; Rain = mid", 0.3),
        ("Rain < 0", 0),
        ("Cover > 10 | do(400 < Rain < 800)", 0.4),
        (
            "Cover > 10% | Rain = 650; 10% < Cover | Rain = 650; Cover = 15 | do(Rain = 650); Cover = 15% | Rain = mid",
            0.4,
        ),
        ("Rain >= 400 | Cover > 10", 0.28 / 0.33),
        ("Depth > 2 m; Depth = 3m; 2 < Depth < 5 m", 0.75),
        ("Speed > 1; 2 * Speed >= 5; Speed != 0", 0.3),
        ("T > 20 or Rain > 800", 1 - 0.6 * 0.8),
    ],
)
def test_questions(questions, answer):
    for question in questions.split("; "):
        assert ask(MODEL, f"P({question})").table == pytest.approx(answer), question


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("T > 19", "19 is inside the range “10 to 20” of “T”. Use > 10 or > 20. At character 7"),
        ("T | 650 < Rain", r"“mid” \(400 to 800\)"),
        ("Rain = -3", "No state of “Rain” covers -3"),
        ("Speed = 3", "between “slow” and “fast”"),
        ("Depth > 2 km", "are in m, not km"),
        ("T + Rain > 5", "can only be compared with a number"),
        ("T > Rain", "can only be compared with a number"),
        ("Rain = hihg", "Did you mean “high”"),
    ],
)
def test_questions_that_the_states_cannot_answer(question, message):
    with pytest.raises(Refusal, match=message):
        ask(MODEL, f"P({question})")


def test_constraints():
    problem = typed.read("T in 0..30 / 3\nR in {<400, 400 to 800, 800+}\nT > 10 or R = 650").problem
    assert [v.name for v in problem.variables] == ["T", "R"]
    assert problem.constraints[0].table.tolist() == [[False, True, False], [True] * 3, [True] * 3]
    with pytest.raises(Refusal, match="Line 2: 15 is inside the range “10 to 20”"):
        typed.read("T in 0..30 / 3\nT > 15")


@pytest.mark.parametrize(
    ("formula", "reference"),
    [
        ("normal(3, 2)", stats.norm(3, 2)),
        ("Normal(0.6, 0.3)", stats.norm(0.6, 0.3)),
        ("lognormal(1, 0.5)", stats.lognorm(0.5, scale=np.e)),
        ("uniform(-2, 7)", stats.uniform(-2, 9)),
        ("triangular(0, 2, 8)", stats.triang(0.25, 0, 8)),
        ("triangular(0, 0, 8)", stats.triang(0, 0, 8)),
        ("triangular(0, 8, 8)", stats.triang(1, 0, 8)),
        ("exponential(4)", stats.expon(scale=0.25)),
        ("gamma(0.3, 2)", stats.gamma(0.3, scale=2)),
        ("gamma(400, 0.0125)", stats.gamma(400, scale=0.0125)),
        ("beta(2, 5)", stats.beta(2, 5)),
        ("beta(30, 0.5)", stats.beta(30, 0.5)),
        ("poisson(3.5)", stats.poisson(3.5)),
        ("poisson(0)", stats.poisson(0)),
        ("binomial(12, 0.3)", stats.binom(12, 0.3)),
        ("binomial(5, 1)", stats.binom(5, 1)),
        ("binomial(0, 0.5)", stats.binom(0, 0.5)),
        ("binomial(100000, 0.00005)", stats.binom(100000, 0.00005)),
    ],
)
def test_each_range_gets_its_mass_even_far_out(formula, reference):
    edges = np.array([-inf, 0, 0.25, 0.9, 2, 5, 10, inf])
    at = edges - 1e-9 * hasattr(reference, "pmf")  # A count on a boundary is in the range above.
    below, above = reference.cdf(at), reference.sf(at)
    expected = np.where(below[:-1] < 0.5, np.diff(below), -np.diff(above))
    np.testing.assert_allclose(conditional(formula, [cut("X", *edges)]), expected, rtol=1e-8)


def test_counts():
    n, few = Variable("N", ("0", "1", "2")), Variable("K", ("0", "1", "2+"))
    np.testing.assert_allclose(conditional("binomial(N, 0.5)", [n, few]), [[1, 0, 0], [0.5, 0.5, 0], [0.25, 0.5, 0.25]])
    np.testing.assert_allclose(conditional("K ~ poisson(1)", [few]), [1 / np.e, 1 / np.e, 1 - 2 / np.e])
    np.testing.assert_allclose(conditional("uniform(0, 2)", [few]), [0.25, 0.5, 0.25])  # Rounded.
    pair = Variable("N", ("1-2", "3-6"))
    np.testing.assert_allclose(conditional("N - 1", [pair, few]), [[0.5, 0.5, 0], [0, 0, 1]])


@pytest.mark.parametrize("formula", ["normal(A, 3)", "X = normal(A, 3)", "X ~ normal(A, 3)", "normal(X, A, 3)"])
def test_a_normal_around_a_parent_that_is_even_over_its_range(formula):
    def integral(z):  # Of the normal's cumulative distribution.
        return z * stats.norm.cdf(z) + stats.norm.pdf(z)

    edges = np.array([0, 8, 15])
    below = [0.3 * (integral((edges - low) / 3) - integral((edges - low - 10) / 3)) for low in (0, 10)]
    expected = [np.diff([0, *row, 1]) for row in below]
    np.testing.assert_allclose(conditional(formula, [A, cut("X", -inf, *edges, inf)]), expected, atol=1e-7)


def test_mass_outside_the_states_is_left_out_and_told():
    notes = []
    np.testing.assert_allclose(conditional("uniform(-10, 15)", [A], notes), [2 / 3, 1 / 3])
    assert notes == [
        "40% of the distribution lies outside the states of “A”. That part is left out, and the rest is scaled up."
    ]


@pytest.mark.parametrize("formula", ["A + B", "Total = A + B", '"Total" = B + A', "Total = sum(A, B) if A >= 0 else 0"])
def test_a_sum_of_ranges_is_triangular(formula):
    expected = [[[1 / 8, 3 / 8, 1 / 2, 0]], [[0, 0, 1 / 2, 1 / 2]]]
    np.testing.assert_allclose(conditional(formula, [A, B, TOTAL]), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("formula", "variables", "expected"),
    [
        ("Total = A", [A, TOTAL], [[0.5, 0.5, 0, 0], [0, 0, 1, 0]]),
        ("Total = 0 if Wet else 25", [WET, TOTAL], [[1, 0, 0, 0], [0, 0, 0, 1]]),
        ("uniform(0, 10) if Wet else 10 to 20", [WET, TOTAL], [[0.5, 0.5, 0, 0], [0, 0, 1, 0]]),
        ("Rain = high if A > 10 else 80 * A", [A, RAIN], [[0.5, 0.5, 0], [0, 0, 1]]),
        ("Rain / 100", [RAIN, TOTAL], [[1, 0, 0, 0], [0.25, 0.75, 0, 0], [0, 0.5, 0.5, 0]]),  # 800 to 1200.
        ("0.9 if Rain > 400 else 0.2", [RAIN, WET], [[0.2, 0.8], [0.9, 0.1], [0.9, 0.1]]),
        ("(A / 20)^2", [A, WET], [[1 / 12, 11 / 12], [7 / 12, 5 / 12]]),
        ("A > B", [A, B, WET], [[[0.5, 0.5]], [[1, 0]]]),
        ("A * B < 50", [A, B, WET], [[[0.5 + log(2) / 2, 0.5 - log(2) / 2]], [[log(2) / 2, 1 - log(2) / 2]]]),
        ("Total", [TOTAL], np.array([25, 75, 300, 500]) / 900),  # A density.
        ("Rain = low if Wet else 1", [WET, RAIN], [[1, 0, 0], [1 / 3] * 3]),  # Weights, as without levels.
        ("3 if Total > 10 else 1", [TOTAL], np.array([1, 1, 3, 3]) / 8),
    ],
)
def test_calculations(formula, variables, expected):
    np.testing.assert_allclose(conditional(formula, variables), expected, atol=1e-3)


def test_a_factor_is_averaged_over_ranges():
    np.testing.assert_allclose(weights("A^2 * (B > 0)", [A, B]), [[100 / 3], [700 / 3]], rtol=1e-6)


@pytest.mark.parametrize(
    ("formula", "variables", "message"),
    [
        ("1 if A > 15 else 0", [A, WET], "15 is inside the range “10 to 20” of “A”"),
        ("2 * A", [A, TOTAL], "where A = 10 to 20, which no state of “Total” covers"),
        ("uniform(A + 25, 99)", [A, TOTAL], "outside every state of “Total” where A = 10 to 20"),
        ("normal(5, 10 - A)", [A, TOTAL], "where A = 10 to 20, but normal.mean, deviation. needs a deviation above 0"),
        ("binomial(A, 0.5)", [A, TOTAL], "whole number of trials"),
        ("poisson(1e7)", [TOTAL], "a million"),
        ("Total = uniform(1)", [TOTAL], r"uniform\(low, high\)"),
        ("Total = A + normal(0, 1)", [A, TOTAL], "is a distribution, not a number"),
        ("Total = Aa + 1", [A, TOTAL], "Did you mean “A”"),
        ("poison(2)", [TOTAL], "Did you mean “poisson”"),
        ("normal(0, 1)", [WET], "numbers or ranges as states"),
        ("normal(0, 1)", [Variable("X", ("0", "5"))], "Weigh them by a density"),
        ("normal(0, 1)", [Variable("X", ("0 to 6", "5 to 9"))], "overlap"),
        ("A", [A, Variable("X", ("0 to 6", "5 to 29"))], "overlap"),
        ("X", [Variable("X", ("<5", ">=5")), TOTAL], "only open ranges"),
        ("3 if Total = A + 1 else 1", [A, TOTAL], "exactly equal"),
        ("normal(30%, 5%)", [MODEL.variables["Cover"]], "in per cent already"),
    ],
)
def test_formulas_that_are_refused(formula, variables, message):
    with pytest.raises(Refusal, match=message):
        conditional(formula, variables)


def test_a_table_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="250,000"):
        conditional("A + B", [cut(name, *range(101)) for name in "ABC"])


def test_a_variable_named_like_a_distribution_still_multiplies():
    assert weights("beta(1 + beta)", [Variable("beta", ("1", "2"))]).tolist() == [2, 6]


def test_formulas_follow_renaming():
    document = Document(family(RAIN, A, TOTAL))
    factor = tables.fill(document.model, "Total", "Total = normal(A, 2) if Rain = low or Rain > 800 else A + 1")
    document = edits.set_table(document, "Total", factor.table, factor.recipe)
    for old, new in ("A", "Air temp"), ("Total", "Sum"), ("Rain", "R"):
        document = edits.rename_variable(document, old, new)
    text = edits.rename_state(document, "R", "low", "dry").model.factors["Sum"].recipe.text
    assert text == 'Sum = normal("Air temp", 2) if R = dry or R > 800 else "Air temp" + 1'


@pytest.mark.parametrize("states", ["0..100 / 5", "-0.03..0.01 / 4", "0..6", "1e6..2e6 / 3", "10 20 40"])
def test_the_suggested_formula_follows_the_parent(states):
    child = Variable("My child", tuple(ranges.expand(states) or states.split()))
    model = family(WET, RAIN, child)
    table = tables.fill(model, child.name, suggest(model, child.name)).table
    means = [ranges.moments(child, row)[0] for row in table[0]]
    assert means[0] < means[1] < means[2]
    assert suggest(model, "Wet") is None
