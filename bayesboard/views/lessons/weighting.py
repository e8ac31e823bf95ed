"""Self-normalised importance sampling: its bias over many repeats, and its use on a robot's pose."""

import numpy as np
import streamlit as st

from bayesboard.board.palette import BLUE, EXACT, GREEN, INK, METHOD_COLOURS, ORANGE, VERMILION
from bayesboard.board.plots import densities, marks
from bayesboard.board.plots.figures import Figures, Row, Verdict, number, percent, position
from bayesboard.board.plots.plot import Axis, Layer, Plot
from bayesboard.text import plural
from bayesboard.views.lessons import targets
from bayesboard.views.lessons.controls import Controls
from bayesboard.views.lessons.topic import Drawing, Preset, Scene, Topic
from inference.continuous.formulas import read_density
from inference.continuous.robot import WALL_X, WALL_Y, RobotRun
from inference.continuous.self_normalised import SIZES, RepeatsRun
from inference.runs import Array

_PARTICLES = 150
_FEWEST = 100  # Repeats or particles, before an error is more than luck.
_UNITLESS = Axis("", 0, 1.05, numbered=False)


def _averages(values: Array, errors: Array, colour: str, axis: Axis) -> tuple[Layer, Layer]:
    bars = marks.segments(SIZES, values - 2 * errors, SIZES, values + 2 * errors, colour, width=1.5)
    return bars, marks.dots(SIZES, axis.pin(values), colour, "± 2 standard errors", 8)


def _bias(run: RepeatsRun, at: int) -> Verdict:
    density = run.density
    expected, measured = run.expected_ratios[at] - density.mean, run.ratios[at] - density.mean
    if np.isnan(expected):
        return Verdict(False, "Q almost never reaches the places where P is positive.")
    bias = f"At N = {SIZES[at]} the ratio’s bias is {position(expected, density.deviation)}"
    if run.samples < _FEWEST or np.isnan(measured):
        return Verdict(None, f"{bias} in theory.")
    # A Q that misses both sides of P alike leaves the ratio unbiased. The weights of all the draws show it.
    found = run.z.value[-1] / density.integral
    if abs(found - 1) > 0.1:
        return Verdict(
            False, f"Q seldom reaches part of P: even at N = {SIZES[-1]} the weights average {found:.0%} of Z."
        )
    bias += f", and its average here is off by {position(measured, density.deviation)}."
    if abs(expected) < 0.05 * density.deviation:
        return Verdict(True, f"{bias} Such a bias hardly matters.")
    return Verdict(False, f"{bias} More repeats never remove the bias.")


def _repeats(controls: Controls) -> Scene[RepeatsRun]:
    density = controls.formula("Unnormalised density P(x)", read_density)
    size = controls.among("size", "Draws N in each repeat", SIZES.tolist())
    bell = controls.bell("Proposal", density)
    at, z, mean, spread = SIZES.tolist().index(size), density.integral, density.mean, density.deviation
    x, sizes = densities.places(density), Axis("Draws N", 0.75, 170, log=True, ticks=tuple(SIZES.tolist()))
    p, q, tallest = density.pdf(x), bell.pdf(x), densities.heights(density).high
    z_axis, chosen = Axis("", 0.5 * z, 1.5 * z), marks.boxes(EXACT, opacity=0.15, x=size / 1.3, x2=size * 1.3)

    def draw(run: RepeatsRun) -> Drawing:
        totals, ratios = run.z_histograms[at], run.ratio_histograms[at]
        yield Plot(
            f"Mean weights, N = {size}",
            Axis("", 0, totals.edges[-1]),
            _UNITLESS,
            marks.bars(totals, GREEN, unit=totals.heights.max() or 1),
            marks.rules(EXACT, "exact Z", width=4, x=z),
            marks.rules(INK, "average", dashed=True, x=run.z.value[at]),
        )
        exact = marks.rules(EXACT, width=2.5, y=z)
        yield Plot(
            "Average mean weight",
            sizes,
            z_axis,
            chosen,
            exact,
            *_averages(run.z.value, run.z.standard_error, GREEN, z_axis),
        )
        unit = max(ratios.heights.max(), tallest)
        yield Plot(
            f"Ratios, N = {size}",
            densities.across(density, ""),
            _UNITLESS,
            marks.area(x, p / unit, label="P", opacity=0.3),
            marks.bars(ratios, VERMILION, unit=unit),
            marks.line(x, q / unit, METHOD_COLOURS["importance"], "Q"),
            marks.rules(EXACT, "exact E[X]", width=4, x=mean),
            marks.rules(INK, dashed=True, x=run.ratios[at]),
            drag="x",
        )
        expected = np.append(np.nan_to_num(run.expected_ratios, nan=mean), mean)
        means = Axis("", expected.min() - spread / 5, expected.max() + spread / 5)
        exact, theory = (
            marks.rules(EXACT, width=2.5, y=mean),
            marks.line(SIZES, run.expected_ratios, INK, "theory", True, 1.5),
        )
        yield Plot(
            "Average ratio",
            sizes,
            means,
            chosen,
            exact,
            theory,
            *_averages(run.ratios, run.ratio_errors, VERMILION, means),
        )
        averages = run.ratios[at], run.expected_ratios[at], mean
        rows = [
            Row("Mean weight, for Z", GREEN, [number(run.z.value[at]), number(z), number(z)]),
            Row("Ratio, for E[X]", VERMILION, [position(v, spread) for v in averages]),
        ]
        yield Figures(plural(run.samples, "repeat"), ["Average", "Expected", "Exact"], rows, _bias(run, at))

    return Scene(
        lambda seed: RepeatsRun(density, bell, seed), draw, '"a b" 1fr "c d" 1fr / 1fr 1fr', controls.drag_bell
    )


REPEATS = Topic(
    "Self-normalised",
    "Each repeat draws N points from Q and weights them by w = P ÷ Q. Above: the mean weight averages to Z at every N, "
    "so it is unbiased. Below: the ratio Σ w x ÷ Σ w leans towards Q, and only a larger N brings it to E[X].",
    _repeats,
    {**targets.GAUSSIAN, "low": -6.0, "high": 8.0, "centre": 2.0, "width": 1.5, "size": 4},
    (
        Preset("Four draws a repeat", False),
        Preset("One draw a repeat", False, {"size": 1}),
        Preset("128 draws a repeat", True, {"size": 128}),
    ),
    head_start=1000,
    limit=20_000,
    unit="Repeat",
    views=("size",),
)


def _worth(run: RobotRun) -> Verdict:
    effective = run.weights.effective_size
    if not effective:
        return Verdict(None, "No particle fits the reading yet." if run.samples else "No particle has been drawn yet.")
    useful, off = effective / run.samples, float(np.linalg.norm(run.mean - run.exact.mean))
    misplaced = run.headings.distance(run.exact.heading_cdf)
    sentence = (
        f"Worth {effective:,.0f} equally weighted particles: {percent(useful)}. "
        f"The mean is off by {number(off, 2)}, and {misplaced:.0%} of the weight is at the wrong heading."
    )
    if run.samples >= _FEWEST and useful < 0.03:
        return Verdict(False, sentence)
    return Verdict(True if off < 0.25 and misplaced < 0.2 else None, sentence)


def _robot(controls: Controls) -> Scene[RobotRun]:
    reading = controls.slider("reading", "Sensor reading", 0, 5, 0.1)
    noise = controls.scale("noise", "Sensor noise", 0.001, 2)
    st.html(
        "<small>Before the reading, X and Y are N(1, 1) and the heading is uniform. The sensor reads the distance "
        f"straight ahead to a wall, at x = {WALL_X:g} or y = {WALL_Y:g}, plus Gaussian noise.</small>"
    )
    east, north = Axis("x", -2.2, 3.6), Axis("y", -1.8, 3)
    walls = marks.line([east.low, WALL_X, WALL_X], [WALL_Y, WALL_Y, north.low], INK, width=4)
    angles = Axis("", -np.pi, np.pi, ticks=(-3, -2, -1, 0, 1, 2, 3))

    def draw(run: RobotRun) -> Drawing:
        exact, latest = run.exact, run.recent.rows
        heavy = latest[latest[:, 3] > 0.02 * latest[:, 3].max(initial=0)][-_PARTICLES // 2 :]
        x, y, heading, weight = heavy.T
        share = weight / weight.max(initial=1e-300)
        yield Plot(
            "Particles",
            east,
            north,
            walls,
            *marks.latest(
                marks.dots(latest[-_PARTICLES:, 0], latest[-_PARTICLES:, 1], EXACT, "prior", 3.5, 0.7),
                marks.segments(x, y, x + 0.3 * share * np.cos(heading), y + 0.3 * share * np.sin(heading), BLUE),
                marks.weighted(x, y, share, BLUE, "by weight"),
            ),
            marks.rings(exact.mean[0], exact.mean[1], label="exact mean", size=260),
            marks.dots(run.mean[0], run.mean[1], ORANGE, "estimate", 11),
        )
        density = marks.area(exact.headings, exact.heading_density, label="exact")
        top = Axis("", 0, 1.6 * exact.heading_density.max())
        yield Plot("Heading, in radians", angles, top, density, marks.bars(run.headings, BLUE))
        counts, means = run.history()
        yield Plot(
            "Mean position",
            marks.counting("Particles", run.samples, ROBOT.limit),
            Axis("", exact.mean.min() - 0.6, exact.mean.max() + 0.6),
            marks.rules(EXACT, "exact", width=2.5, y=exact.mean),
            marks.line(counts, means[:, 0], ORANGE, "X"),
            marks.line(counts, means[:, 1], GREEN, "Y"),
        )
        rows = [
            Row("Particles", BLUE, [*map(number, run.mean), number(run.weights.value)]),
            Row("Quadrature", EXACT, [*map(number, exact.mean), number(exact.evidence)]),
        ]
        yield Figures(plural(run.samples, "particle"), ["Mean X", "Mean Y", "Z"], rows, _worth(run))

    return Scene(lambda seed: RobotRun(reading, noise, seed), draw, '"a b" 2fr "a c" 3fr / 5fr 4fr')


ROBOT = Topic(
    "Robot",
    "Each particle is a pose drawn from the prior, weighted by how well it explains one reading of the distance to the "
    "wall ahead. The heavy ones stand near a wall and face it. Their weighted mean closes in on the exact posterior "
    "mean.",
    _robot,
    {"reading": 0.8, "noise": 0.2},
    (
        Preset("A reading of 0.8", True),
        Preset("A vague sensor", True, {"noise": 1.0}),
        Preset("A very sharp sensor", False, {"noise": 0.003}),
    ),
    head_start=2000,
    unit="Particle",
)
