"""The sentences of the lesson on random numbers say what its plots show."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bayesboard.views.lessons.generators import TWO_SEEDS
from bayesboard.views.lessons.transforms import INTERVAL, INVERSE, REJECTION
from inference.errors import Refusal
from tests.lessons.stage import Shown, on


def gaps(shown):
    return shown.curves["The gap between them", "measured"]["y"]


@pytest.mark.parametrize("samples", [60, 100])
@pytest.mark.parametrize("preset", TWO_SEEDS.presets, ids=lambda preset: preset.title)
def test_orbits_part_in_the_chaotic_presets_only(preset, samples):
    shown = Shown(TWO_SEEDS, samples, **preset.changes)
    assert shown.works == preset.works == (gaps(shown).max() > 0.1)


def test_orbits_that_sit_at_zero_are_not_chaotic():
    shown = Shown(TWO_SEEDS, r=4.0, first=0.5)
    assert shown.works is False and "both sit at 0." in shown.sentence
    assert shown.cells("Predicted")[1] == f"{np.log2(0.1 / 1e-9):.0f}"  # At r = 4 a typical gap doubles.


def test_a_seed_on_a_fixed_point_is_not_chaotic():
    shown = Shown(TWO_SEEDS, r=4.0, first=0.25)
    assert shown.works is False and "sits at 0.75" in shown.sentence


def test_orbits_that_part_on_their_way_into_a_window_are_said_to():
    shown = Shown(TWO_SEEDS, r=3.83, first=0.3, gap=1e-9)
    assert gaps(shown)[-3:].min() > 0.3
    assert shown.works is False and "out of step" in shown.sentence


def test_chaos_within_narrow_bands_is_not_predicted_to_part_the_orbits():
    shown = Shown(TWO_SEEDS, 600, r=3.57, gap=1e-4)
    assert gaps(shown).max() < 0.1
    assert shown.cells("Predicted")[1] == "never"


def test_every_sentence_agrees_with_the_gap_that_is_drawn():
    rng = np.random.default_rng(1)
    for _ in range(150):
        r, first = rng.integers(340, 401) / 100, rng.choice([0.5, rng.integers(1, 99) / 100])
        gap = 10.0 ** -rng.integers(2, 13)
        shown = Shown(TWO_SEEDS, int(rng.integers(0, 100)), r=r, first=first, gap=gap)
        drawn = gaps(shown)
        assert not shown.works or (r >= 3.57 and drawn.max() > 4.9 * gap)
        assert "shrunk" not in shown.sentence or drawn[-1] < gap
        assert "stay close" not in shown.sentence or drawn[-1] <= 0.1
        assert ("merged" in shown.sentence) == (drawn[-1] == 1e-16)


@pytest.mark.parametrize(
    ("settings", "interval", "limit"),
    [
        (on("(x > 0) exp(-x)", -4, 20), (-1.0, 1.0), "tends to 0.5, halfway up where the density jumps from 0 to 1."),
        (on("abs(x)^-0.25", -1, 1), (-0.5, 0.5), "grows without bound"),
        (on("sqrt(abs(x))", -1, 1), (-0.5, 0.5), "tends to the density, 0."),
        (on("exp(-abs(x))", -20, 20), (-1.0, 1.0), "tends to the density, 0.5."),
        (on("x - 1000", 1000, 1000.5), (1000.2, 1000.3), "tends to the density, 2."),
    ],
)
def test_the_limit_of_probability_over_width(settings, interval, limit):
    assert limit in Shown(INTERVAL, 100, **settings, interval=interval).sentence


@pytest.mark.parametrize("samples", [0, 50, 150, 499, 500, 1500])
def test_a_poor_generator_is_never_approved(samples):
    for source in ("Logistic map", "Congruential, m = 16"):
        assert not any(Shown(INVERSE, samples, seed, source=source).works for seed in range(5))
    assert Shown(INVERSE, samples).works is (True if samples >= 500 else None)


@pytest.mark.parametrize(("width", "works"), [(1.2, True), (0.9, None), (0.5, False)])
def test_samples_are_called_wrong_when_they_can_be_seen_to_be(width, works):
    shown = Shown(REJECTION, **on("exp(-x^2 / 2)", -6, 6), height=4.0, width=width)
    assert shown.works is works
    if works is False:  # 4 exp(−2 x²) meets exp(−x² ÷ 2) at ±√(ln 4 ÷ 1.5).
        crossing = np.sqrt(np.log(4) / 1.5)
        above = 2 * stats.norm.sf(crossing) - 4 * stats.norm.sf(2 * crossing)
        assert shown.percentages == approx([100 * above], abs=0.06)


@pytest.mark.parametrize("formula", ["normal(x, 0, 1)", "normal(x, 1, 0.02)"])
def test_uneven_u_misplace_the_same_share_of_any_density(formula):
    # The logistic map has the arcsine distribution.
    exact = np.abs(np.diff(stats.arcsine.cdf(np.linspace(0, 1, 21))) - 0.05).sum() / 2
    shown = Shown(INVERSE, formula=formula, source="Logistic map")
    assert shown.works is False and shown.numbers("Samples")[2] == approx(100 * exact, abs=3)


def test_no_envelope_covers_a_pole_beside_a_taller_spike():
    with pytest.raises(Refusal, match="without bound near x = 0,"):
        Shown(REJECTION, **on("x^-0.1 + normal(x, 0.5, 0.001)", 0, 1))
