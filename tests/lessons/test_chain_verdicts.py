"""A chain is said to mix only if it has found the whole of the target."""

import numpy as np
import pytest
from pytest import approx
from scipy import signal, stats

from bayesboard.views.lessons.metropolis import HASTINGS, SWEEP, WALK
from inference.continuous.formulas import read_density
from inference.continuous.metropolis import MetropolisRun, RandomWalk
from tests.continuous.targets import after
from tests.lessons.stage import Shown, on

THREE_MODES = on("normal(x,-5,0.3) + 2 normal(x,0,0.3) + normal(x,5,0.3)", -8, 8)


@pytest.mark.parametrize("topic", [WALK, SWEEP])
def test_a_chain_stuck_in_the_middle_mode_does_not_mix(topic):
    shown = Shown(topic, **THREE_MODES, step=0.5)
    assert shown.works is False
    assert shown.percentages == [50]
    # Its P(X < −2.5) is 0 for ¼, an error that ¼ · ¾ ÷ (¼)² = 3 independent samples would make.
    assert shown.run.effective_size[4 if topic is SWEEP else 0] == approx(3, abs=0.5)


def test_the_autocorrelation_shows_the_region_that_is_never_reached():
    assert Shown(WALK, **THREE_MODES, step=0.5).curves["Autocorrelation", "slowest region"]["y"].min() > 0.9


@pytest.mark.parametrize("samples", [100, 300, 1000, 1500])
def test_a_stuck_chain_is_not_said_to_mix_early_on(samples):
    assert not Shown(WALK, samples, **THREE_MODES, step=0.5).works


@pytest.mark.parametrize(
    ("settings", "step"),
    [
        # In each, the part that the chain stays in has the mean of the whole.
        (on("normal(x,-6,0.2) + 18 normal(x,0,0.5) + normal(x,6,0.2)", -8, 8), 1),
        (on("normal(x,-2,0.1) + 2 normal(x,0,0.1) + normal(x,2,0.1)", -40, 40), 0.2),
        (on("(abs(x) < 1) + (abs(abs(x) - 7) < 0.5)", -8, 8), 0.8),
        (on("normal(x, 0, 1) + normal(x, 0, 0.001)", -5, 5), 2.4),
        (on("20 exp(-8 (x^2 + y^2)) + 0.3 exp(-50 (sqrt(x^2 + y^2) - 3.5)^2)", -4, 4), 0.4),
    ],
)
def test_a_right_mean_does_not_hide_a_missed_part(settings, step):
    assert Shown(WALK, **settings, step=step).works is False


@pytest.mark.parametrize(
    ("settings", "step"),
    [
        (on("x (1 - x)^4", 0, 1), 0.35),
        (on("(x > 0) exp(-x)", -4, 8), 2),
        (on("(1 + x^2 / 3)^-2", -15, 15), 3),
        (on("1 + 3 (x > 0.5)", 0, 1), 0.5),
        (on("normal(x, 0, 0.02)", -8, 8), 0.05),
        (on("sin(3 x)^2 exp(-x^2 / 8)", -6, 6), 4),
        (on("(x^2 + y^2 < 4)", -3, 3), 1.5),
        (on("x y^2", 0, 1), 0.3),
        (on("exp(-x^2 / 2 - y^2 / 2)", -60, 60), 1.8),
    ],
)
def test_a_sound_chain_mixes(settings, step):
    assert [Shown(WALK, seed=seed, **settings, step=step).works for seed in range(3)] == [True] * 3


def test_a_short_run_of_a_sound_chain_is_not_condemned():
    assert False not in [Shown(WALK, 120, seed, **on("exp(-x)", 0, 6), step=1).works for seed in range(20)]


def test_the_misplaced_share_is_the_total_variation_over_twenty_regions():
    run = after(MetropolisRun(read_density("x (1 - x)^4", 0, 1), RandomWalk((0.05,)), None, 1), 1000)
    shares = np.histogram(stats.beta(2, 5).cdf(run.states.rows[1:]), 20, (0, 1))[0] / 1000
    assert run.misplaced == approx(np.abs(shares - 0.05).sum() / 2, abs=0.002)


def test_the_corrected_chain_is_judged_too():
    # P × Q is P here, as Q is flat, but one proposal in 300 lands on the spike.
    shown = Shown(HASTINGS, **on("normal(x, 0, 0.01)", -8, 8), centre=0.0, width=30.0)
    assert shown.works is False and "even the corrected chain" in shown.sentence
    assert Shown(HASTINGS, 0, centre=0.0, width=18.0).works is None


def test_the_harm_of_leaving_out_the_correction():
    # N(0, 1) against N(0, ½), which cross at ±√(ln 2).
    crossing = np.sqrt(np.log(2))
    shown = Shown(HASTINGS, **on("exp(-x^2 / 2)", -8, 8), centre=0.0, width=1.0)
    assert shown.percentages == approx([200 * (stats.norm.cdf(crossing * 2**0.5) - stats.norm.cdf(crossing))], abs=0.06)


def test_every_spike_of_a_density_is_drawn():
    spikes = on("normal(x, -3.01, 0.004) + normal(x, 2.03, 0.005) + normal(x, 5.02, 0.006)", -8, 8)
    drawn = Shown(WALK, 0, **spikes).curves["Histogram", "exact"]
    peaks = signal.find_peaks(drawn["y"], height=1)[0]
    assert drawn["y"][peaks] == approx(stats.norm.pdf(0, 0, [0.004, 0.005, 0.006]) / 3, rel=0.03)


def test_the_table_and_the_verdict_give_one_figure():
    shown = Shown(HASTINGS, formula="normal(x, 1, 0.02)")
    shares = np.histogram(stats.norm.cdf(shown.run.states.rows[1:, 0, 0], 1, 0.02), 20, (0, 1))[0] / shown.run.samples
    assert shown.percentages == shown.numbers("Corrected")[1:] == approx([50 * np.abs(shares - 0.05).sum()], abs=0.5)


def test_the_uncorrected_figure_tends_to_the_one_in_the_verdict():
    shown = Shown(HASTINGS, 20_000, **on("normal(x, 0, 0.1)", -8, 8), centre=0.1, width=0.2)
    assert shown.numbers("Uncorrected")[1:] == approx(shown.percentages, abs=1.5)


@pytest.mark.parametrize("topic", [WALK, HASTINGS])
def test_the_histogram_of_a_narrow_density_has_bins_enough_to_show_a_fault(topic):
    edges = Shown(topic, 0, **on("normal(x, 1, 0.02)", -4, 5)).run.histograms[0][0].edges
    masses = np.diff(stats.norm.cdf(edges, 1, 0.02))
    assert masses.max() < 0.15 and masses.sum() == approx(1)
