import numpy as np
import pytest
from pytest import approx
from scipy import stats

from inference.continuous.density import Bell, Density, Integrand, JointDensity
from inference.errors import BadFormula, Refusal
from inference.language.functions import real_function
from tests.continuous.targets import BETA, correlated


def test_density_agrees_with_the_beta_distribution():
    beta, x = stats.beta(2, 5), np.linspace(-0.2, 1.2, 57)
    assert BETA.integral == approx(1 / 30, rel=1e-12)
    assert (BETA.mean, BETA.deviation) == approx((beta.mean(), beta.std()))
    assert BETA.pdf(x) == approx(beta.pdf(x))
    assert BETA.cdf(x) == approx(beta.cdf(x))
    assert BETA.quantile([0.01, 0.5, 0.99]) == approx(beta.ppf([0.01, 0.5, 0.99]), abs=1e-5)


@pytest.mark.parametrize("width", [1e-3, 1e-6])
def test_probability_over_width_tends_to_the_density(width):
    assert (BETA.cdf(0.3 + width / 2) - BETA.cdf(0.3 - width / 2)) / width == approx(30 * 0.3 * 0.7**4, rel=width)


@pytest.mark.parametrize(
    ("function", "low", "high", "exact"),
    [
        (np.sin, 0, 3 * np.pi / 2, 1),
        (lambda x: 1.0 * (x < 1 / 3), 0, 1, 1 / 3),
        (np.log, 0, 1, -1),
        (lambda x: x**-0.5, 0, 1, 2),
        (lambda x: np.exp(-((x / 1e-4) ** 2)), -1, 1, np.sqrt(np.pi) * 1e-4),
        (lambda x: np.exp(-(np.log(x) ** 2) / 2) / x, 0, 1, np.sqrt(np.pi / 2)),
    ],
)
def test_quadrature_copes_with_jumps_spikes_and_undefined_ends(function, low, high, exact):
    assert Integrand(function, low, high).integral == approx(exact, rel=1e-6)


def test_a_mild_pole_may_lie_inside_a_cell():
    assert Integrand(lambda x: abs(x) ** -0.5, -4, 5).integral == approx(4 + 2 * np.sqrt(5), rel=1e-5)


def test_a_jump_is_found_wherever_it_lies_in_its_cell():
    for end in np.random.default_rng(1).uniform(0.001, 0.01, 40):
        assert Integrand(lambda x, end=end: 1.0 * (x < end), 0, 1).integral == approx(end, abs=7e-7)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x, "negative at x = -1"),
        (lambda x: 0 * x, "zero"),
        (lambda x: np.where(x > 0.5, np.nan, 1), "no finite value at x = 0.5"),
        (lambda x: np.where(x > 0.5, np.inf, 1), "no finite value"),
        (lambda x: np.exp(400 * x), "past the limit"),
        (lambda x: 1 / abs(x), "without bound.* near x = 0"),
        (lambda x: 1 + np.sin(1e9 * x), "too fast"),
    ],
)
def test_bad_densities_are_refused_with_the_cause(function, cause):
    with pytest.raises(BadFormula, match=cause):
        Density(function, -1, 1)


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda x, y: x + 0 * y, "negative at x = .*, y = "), (lambda x, y: 0 * x, "zero"), (lambda x, y: x**-2, "bound")],
)
def test_bad_joint_densities_are_refused(function, cause):
    with pytest.raises(BadFormula, match=cause):
        JointDensity(function, -1, 1)


@pytest.mark.parametrize(("low", "high"), [(1, 1), (2, 1), (0, np.inf), (np.nan, 1), (0, 1e300)])
def test_bad_ranges_are_refused(low, high):
    with pytest.raises(Refusal, match="range"):
        Density(np.cosh, low, high)


def test_a_single_undefined_point_does_no_harm():
    density = Density(real_function("(sin(x) / x)^2"), -4, 4)
    assert density.pdf(0) * density.integral == approx(1)
    assert density.cdf(0) == approx(0.5)


def test_joint_density_agrees_with_a_correlated_gaussian():
    joint = correlated(0.8)
    assert joint.integral == approx(2 * np.pi * 0.6)
    assert [(m.mean, m.deviation) for m in joint.marginals] == [approx((0, 1), abs=1e-3)] * 2
    assert joint.levels([0.5, 0.9]) == approx([0.5, 0.1], abs=2e-3)
    assert joint.pdf(7, 7) == 0


def test_bell_is_a_truncated_gaussian():
    bell, truth = Bell(0.2, 0.5, 0, 1), stats.truncnorm(-0.4, 1.6, 0.2, 0.5)
    points = np.linspace(0, 1, 11)
    assert bell.pdf(points) == approx(truth.pdf(points))
    assert bell.quantile(points) == approx(truth.ppf(points))
    for centre, width in [(2, 1), (0.5, 0), (0.5, np.nan)]:
        with pytest.raises(Refusal):
            Bell(centre, width, 0, 1)
