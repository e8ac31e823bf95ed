"""The variational lesson describes the q that it draws, and holds it against the whole of p."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bayesboard.views.lessons.variational import DIRECTIONS, FACTORISED, FIT
from tests.lessons.stage import Shown, on

THREE_MODES = on("normal(x,-5,0.3) + 2 normal(x,0,0.3) + normal(x,5,0.3)", -8, 8)


def test_a_cut_off_q_is_narrower_than_p_not_wider():
    # The best q is a half-normal of scale √(π/2), whose deviation is √(π/2 − 1).
    shown, deviation = Shown(FACTORISED, **on("exp(-x - y)", 0, 6)), np.sqrt(np.pi / 2 - 1)
    assert shown.sentence.startswith("q has 79% of p's spread in x, and 79% in y.")
    assert shown.numbers("q")[:2] == approx([deviation] * 2, abs=0.002)
    assert shown.numbers("p") == approx([stats.truncexpon(6).std()] * 2, abs=0.002)
    assert shown.works is False


@pytest.mark.parametrize(
    ("settings", "p", "works"),
    [
        (on("x (1 - x)^4", 0, 1), stats.beta(2, 5), True),
        (on("(x > 0) exp(-x)", 0, 6), stats.truncexpon(6), True),
        (on("1", 0, 1), stats.uniform(), True),
        (on("exp(-abs(x))", -15, 15), stats.laplace(), True),
        (on("normal(x, 0, 0.05)", -8, 8), stats.norm(0, 0.05), True),
        (on("(1 + x^2 / 2)^-1.5", -60, 60), stats.t(2), False),
        (on("1 / sqrt(x)", 0, 1), stats.beta(0.5, 1), False),
    ],
)
def test_the_figures_are_those_of_the_drawn_q(settings, p, works):
    shown, low, high = Shown(FIT, **settings), settings["low"], settings["high"]
    (centre,), (width,) = shown.run.q.mean, shown.run.q.deviation
    q = stats.truncnorm((low - centre) / width, (high - centre) / width, centre, width)
    drawn = shown.curves["Drag to place q", "q"]
    assert drawn["y"] == approx(q.pdf(drawn["x"]), rel=1e-3, abs=1e-9)
    for row in ("q", "Best Gaussian"):
        assert shown.numbers(row)[:2] == approx([q.mean(), q.std()], abs=0.02 * q.std())
    spread = np.sqrt(p.var() if p.var() < np.inf else p.expect(np.square, lb=low, ub=high, conditional=True))
    edges = np.linspace(low, high, 4001)
    misplaced = np.abs(np.diff(q.cdf(edges) - p.cdf(edges))).sum() / 2
    assert shown.percentages == approx([100 * q.std() / spread, 100 * misplaced], abs=1.5)
    assert shown.works is works


def test_the_covering_fit_has_the_moments_of_p_even_where_it_is_cut_off():
    beta = stats.beta(2, 5)
    shown = Shown(DIRECTIONS, **on("x (1 - x)^4", 0, 1))
    assert shown.numbers("By KL(p ‖ q)")[:2] == approx([beta.mean(), beta.std()], abs=0.001)


def test_the_best_gaussian_is_no_success_when_it_misses_half_of_p():
    shown = Shown(FIT, **THREE_MODES, centre=0.3)
    assert shown.numbers("q") == approx([0, 0.3, np.log(2)], abs=0.001)
    assert (shown.works, shown.percentages[1]) == (False, 50)


def test_the_right_spread_is_not_enough():
    assert Shown(DIRECTIONS, **on("sin(3 x)^2 exp(-x^2 / 8)", -6, 6)).works is False
    shown = Shown(FACTORISED, **on("(1 + 0.9 sin(4 x) sin(4 y)) exp(-x^2 / 2 - y^2 / 2)", -4, 4))
    assert shown.percentages == approx([100, 100, 45 * (2 / np.pi) ** 2], abs=1.5)
    assert shown.works is False


@pytest.mark.parametrize("width", [0.05, 0.6])
def test_no_gaussian_is_best_where_p_drops_to_zero(width):
    for samples in (0, 400):
        shown = Shown(FIT, samples, **on("(x > 0) exp(-x)", -4, 8), width=width)
        assert (shown.cells("q")[2], shown.cells("Best Gaussian")) == ("∞", ["–", "–", "∞"])
        assert "infinite for all q" in shown.sentence


def test_a_line_of_zeros_leaves_the_divergence_finite():
    assert Shown(FACTORISED, **on("(x - y)^2 exp(-x^2 / 2 - y^2 / 2)", -5, 5)).numbers("q")[2] < 1


def test_a_descent_that_runs_out_of_steps_is_no_local_minimum(monkeypatch):
    monkeypatch.setattr("inference.continuous.variational.MOST_STEPS", 5)
    shown = Shown(FIT)
    assert shown.works is False and "still moving" in shown.sentence


@pytest.mark.parametrize("seed", range(6))
def test_the_best_gaussian_is_as_good_as_any_component_of_a_mixture(seed):
    rng = np.random.default_rng(seed)
    weights, means, widths = rng.dirichlet([3] * 4), rng.uniform(-6, 6, 4), np.exp(rng.uniform(-2.5, -0.7, 4))
    formula = " + ".join(f"{w} normal(x, {m}, {s})" for w, m, s in zip(weights, means, widths, strict=True))
    # A component of weight w lies under p ÷ w, so its divergence is at most −ln w.
    assert Shown(FIT, 0, **on(formula, -8, 8)).numbers("Best Gaussian")[2] < 0.001 - np.log(weights.max())


@pytest.mark.parametrize("deviation", [0.1, 0.01, 0.002, 0.0002])
def test_a_gaussian_of_any_width_is_its_own_best_fit(deviation):
    settings = on(f"normal(x, 0, {deviation})", -4, 8)
    opening = np.log(deviation / 0.6) + (0.6**2 + 5**2) / (2 * deviation**2) - 0.5
    assert Shown(FIT, 0, **settings).run.divergences == approx([opening], rel=1e-5)
    shown = Shown(FIT, **settings)
    assert shown.numbers("q") == shown.numbers("Best Gaussian") == [0, deviation, 0]
    assert (shown.works, shown.percentages) == (True, [100, 0])
    drawn = shown.curves["Drag to place q", "q"]
    assert drawn["y"].max() == approx(stats.norm.pdf(0, 0, deviation), rel=0.01)
    assert Shown(DIRECTIONS, **settings).percentages == [100, 0, 100, 0]


def test_a_narrow_laplace_density_has_the_divergence_of_a_wide_one():
    # The best deviation is √(π/2) times the scale.
    shown = Shown(FIT, **on("exp(-300 abs(x))", -4, 8))
    assert shown.numbers("q")[1:] == approx([np.sqrt(np.pi / 2) / 300, np.log(2 / np.pi) + 0.5], rel=0.01)


def test_a_spike_on_a_broad_mode_is_found():
    shown = Shown(FIT, **on("normal(x, 0, 1) + 9 normal(x, 2, 0.001)", -4, 8))
    assert shown.numbers("Best Gaussian") == approx([2, 0.001, -np.log(0.9)], abs=0.001)
    assert shown.works is False


def test_a_narrow_gaussian_in_the_plane_is_its_own_best_fit():
    shown = Shown(FACTORISED, formula="normal(x, 0, 0.05) normal(y, 1, 0.02)")
    assert (shown.numbers("q"), shown.numbers("p")) == ([0.05, 0.02, 0], [0.05, 0.02])
    assert (shown.works, shown.percentages) == (True, [100, 100, 0])
