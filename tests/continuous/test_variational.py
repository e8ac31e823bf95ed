import numpy as np
import pytest
from pytest import approx
from scipy import stats

from inference.continuous.density import Density, JointDensity
from inference.continuous.formulas import read_joint_density
from inference.continuous.variational import MOST_STEPS, Descent, Gaussian, Objective
from inference.errors import Refusal
from tests.continuous.targets import NORMAL, TWO_MODES, after, correlated


def fitted(objective, start):
    run = after(Descent(objective, start), 1000)
    assert run.settled
    assert len(run.path) < MOST_STEPS
    assert np.all(np.diff(run.divergences) <= 0)
    return run


def test_divergences_between_gaussians():
    q = Gaussian((1,), (0.5,))
    assert Objective(NORMAL).divergence(q) == approx(np.log(2) + (0.25 + 1) / 2 - 0.5)
    assert Objective(NORMAL, forward=True).divergence(q) == approx(-np.log(2) + (1 + 1) / 0.5 - 0.5)


def test_descent_recovers_a_gaussian():
    run = fitted(Objective(NORMAL), Gaussian((3,), (0.2,)))
    assert (*run.q.mean, *run.q.deviation, run.divergences[-1]) == approx((0, 1, 0), abs=1e-3)


@pytest.mark.parametrize(("start", "mode", "share"), [(-2, -3, 0.6), (2, 3, 0.4)])
def test_reverse_divergence_settles_on_the_nearer_mode(start, mode, share):
    run = fitted(Objective(TWO_MODES), Gaussian((start,), (0.7,)))
    assert (*run.q.mean, *run.q.deviation, run.divergences[-1]) == approx((mode, 0.5, -np.log(share)), abs=1e-3)
    assert run.objective.best().mean == approx((-3,), abs=1e-3)


def test_forward_divergence_matches_the_moments():
    run = fitted(Objective(TWO_MODES, forward=True), Gaussian((2,), (0.7,)))
    assert (*run.q.mean, *run.q.deviation) == approx((-0.6, np.sqrt(9.25 - 0.36)), abs=0.01)


def test_a_factorised_fit_is_too_narrow_and_a_full_one_is_exact():
    target, start = correlated(0.9), Gaussian((-2, 1), (1, 1))
    narrow = fitted(Objective(target), start)
    assert narrow.q.deviation == approx((np.sqrt(0.19),) * 2, abs=1e-3)
    assert narrow.divergences[-1] == approx(-np.log(0.19) / 2, abs=1e-5)
    full = fitted(Objective(target, factorised=False), start).q
    assert (*full.mean, *full.deviation, full.correlation) == approx((0, 0, 1, 1, 0.9), abs=5e-3)
    assert full.log_shape(*full.contour(2)) == approx(-2)


def test_q_is_cut_off_at_the_ends_of_the_range():
    x, heights = Objective(correlated(0.5), factorised=False).marginal(Gaussian((4, 0), (2, 0.5), 0.6))
    assert heights == approx(stats.truncnorm.pdf(x, -5, 1, 4, 2), abs=1e-4)


def test_a_plane_density_that_falls_between_the_grid_points_is_refused():
    # The stripes are as wide as a cell. They average out, so the integral does not show them.
    stripes = JointDensity(lambda x, y: 1 + np.sin(40 * np.pi * x) + 0 * y, -6, 6)
    with pytest.raises(Refusal, match="shorter range"):
        Objective(stripes)


def test_mass_where_the_target_has_none_makes_the_reverse_divergence_infinite():
    box, q = Density(lambda x: 1.0 * (abs(x) < 1), -5, 5), Gaussian((0,), (1,))
    assert Objective(box).divergence(q) == np.inf
    assert Objective(box, forward=True).divergence(q) == approx(np.log(np.sqrt(2 * np.pi) / 2) + 1 / 6, abs=1e-5)


def test_divergence_from_a_narrow_ridge():
    ridge = read_joint_density("normal(x, 0, 0.5) normal(y, x, 0.03)", -4, 4)
    wide = np.hypot(0.5, 0.06)  # The same ridge, twice as thick.
    q = Gaussian((0, 0), (0.5, wide), 0.5 / wide)
    assert Objective(ridge, factorised=False).divergence(q) == approx(1.5 - np.log(2), abs=1e-5)
