"""The Monte Carlo lesson approves an estimate only if it is near the exact answer."""

import numpy as np
import pytest
from pytest import approx

from bayesboard.views.lessons.integration import DIMENSION, IMPORTANCE
from bayesboard.views.lessons.weighting import REPEATS, ROBOT
from tests.lessons.stage import Shown, on


def test_a_proposal_that_beats_uniform_sampling_but_misses_the_spike_fails():
    shown = Shown(IMPORTANCE, **on("normal(x, 3, 0.0003)", 0, 10), centre=3.0, width=2.0)
    assert abs(shown.numbers("Importance")[0] - 1) > 0.1
    assert shown.works is False


def test_a_proposal_whose_fault_has_not_shown_is_not_condemned():
    shown = Shown(IMPORTANCE, **on("exp(-x^2 / 2)", -30, 30), centre=0.0, width=0.7)
    assert shown.numbers("Importance")[1] < shown.numbers("Uniform")[2]
    assert shown.works is None and "In the long run" in shown.sentence


def test_two_infinite_variances_are_not_equally_good():
    assert "infinite variance" in Shown(IMPORTANCE, **on("1 / sqrt(x)", 0, 1), centre=0.0).sentence.lower()


@pytest.mark.parametrize(
    ("settings", "centre", "width"),
    [
        (on("x (1 - x)^4", 0, 1), 0.25, 0.2),
        (on("(x > 0) exp(-x)", -4, 8), 1.0, 1.5),
        (on("exp(-abs(x))", -10, 10), 0.0, 2.0),
        (on("normal(x, 0, 0.05)", -8, 8), 0.0, 0.07),
        (on("x exp(-x^2 / 2)", -9, 9), 0.0, 1.5),
    ],
)
def test_a_sound_proposal_works(settings, centre, width):
    assert all(Shown(IMPORTANCE, seed=seed, **settings, centre=centre, width=width).works for seed in range(5))


@pytest.mark.parametrize("seed", range(4))
def test_the_dimensions_named_are_those_whose_estimates_are_within_a_tenth(seed):
    shown = Shown(DIMENSION, seed=seed, centre=0.7)
    uniform, fitted = (np.argmax(abs(np.append(run.estimate.value, 0) - 1) > 0.1) for run in shown.run.runs)
    assert f"up to d = {uniform} uniformly, and up to d = {fitted} from Q" in shown.sentence
    assert shown.works == (fitted == 20)


def test_an_unbiased_ratio_is_no_success_when_half_of_z_is_missed():
    three_modes = on("normal(x,-5,0.3) + 2 normal(x,0,0.3) + normal(x,5,0.3)", -8, 8)
    shown = Shown(REPEATS, **three_modes, centre=0.0, width=0.5, size=128)
    assert (shown.works, shown.percentages) == (False, [50])


def test_the_expected_ratio_sees_narrow_boxes():
    # With one draw the weight cancels, which leaves the mean of Q where P is positive.
    boxes = on("(abs(x - 1.003) < 0.004) + (abs(x - 7.01) < 0.012)", 0, 10)
    shown = Shown(REPEATS, 0, **boxes, centre=4.0, width=20.0, size=1)
    assert shown.run.expected_ratios[0] == approx((1.003 + 3 * 7.01) / 4, abs=0.005)


def test_no_ratio_is_expected_where_q_never_reaches_p():
    shown = Shown(REPEATS, **on("(x > 7)", -6, 8), centre=-5.0, width=0.2)
    assert (shown.works, shown.cells("Ratio, for E[X]")[:2]) == (False, ["–", "–"])


def test_a_few_particles_are_not_a_posterior():
    assert not any(Shown(ROBOT, samples, seed, noise=1.0).works for samples in (1, 3, 10) for seed in range(5))


@pytest.mark.parametrize(("reading", "noise"), [(0.0, 2.0), (2.0, 0.2), (3.5, 0.5), (5.0, 2.0)])
def test_enough_particles_are(reading, noise):
    assert Shown(ROBOT, reading=reading, noise=noise).works


@pytest.mark.parametrize("topic", [IMPORTANCE, DIMENSION, REPEATS, ROBOT], ids=lambda topic: topic.title)
def test_nothing_is_judged_before_anything_is_drawn(topic):
    assert Shown(topic, 0).works is None


@pytest.mark.parametrize(
    "formula",
    [
        "1 / sqrt(x)",
        "1000 + 1 / sqrt(x)",
        "100 - 1 / sqrt(10 - x)",
        "1 / sqrt(abs(x - 3.1))",
        "1 / sqrt(x) + 1e4 normal(x, 5, 0.001)",
    ],
)
@pytest.mark.parametrize("width", [0.12, 0.5, 5.0])
def test_a_pole_makes_both_variances_infinite_wherever_q_lies(formula, width):
    shown = Shown(IMPORTANCE, formula=formula, width=width)
    assert shown.cells("Uniform")[2] == shown.cells("Importance")[2] == "∞"
    assert "both methods have infinite variance" in shown.sentence.lower() and not shown.works


@pytest.mark.parametrize("order", [0.1, 0.4, 0.45, 0.49])
@pytest.mark.parametrize("place", [0, 0.3])
def test_a_milder_pole_has_the_variance_of_its_closed_form(order, place):
    def integral(power):
        return (place ** (1 - power) + (1 - place) ** (1 - power)) / (1 - power)

    uniform = Shown(IMPORTANCE, 0, **on(f"abs(x - {place})^-{order}", 0, 1)).run.runs[0]
    assert uniform.deviation == approx(np.sqrt(integral(2 * order) - integral(order) ** 2), rel=0.02)


def test_a_verdict_owns_up_when_the_uniform_estimate_is_the_closer():
    runs = [Shown(IMPORTANCE, seed=seed, width=2.0) for seed in range(12)]
    closer = [shown.numbers("Uniform")[1] < shown.numbers("Importance")[1] for shown in runs]
    admitted = ["happens to be closer" in shown.sentence or "the uniform one by" in shown.sentence for shown in runs]
    assert any(closer) and admitted == closer
