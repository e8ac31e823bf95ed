"""Three generators compared, and the logistic map's two nearby seeds."""

import math
from dataclasses import replace

import numpy as np

from bayesboard.board.palette import ACCENT, EXACT, GREEN, ORANGE, PINK
from bayesboard.board.plots import marks
from bayesboard.board.plots.figures import NOTHING, Figures, Row, Verdict, number
from bayesboard.board.plots.plot import Axis, Plot
from bayesboard.text import plural
from bayesboard.views.lessons.controls import Controls, fields
from bayesboard.views.lessons.topic import Drawing, Preset, Scene, Topic
from inference.continuous import generators
from inference.continuous.generators import Attractor, GeneratorRun, congruential, logistic, twister, uniformity
from inference.runs import Array, Together

SIGNIFICANCE = 0.001
_GENERATORS = {"Logistic map": PINK, "Congruential": ORANGE, "Twister": GREEN}
_PAIRS = 200
_SHIFTS = np.array([0, 1.12, 2.24])  # The three generators stand side by side in each plot.
_STEPS_SHOWN = 100
_PARTED = 0.1
_LATELY = 12  # Steps. The gap rises and falls round a cycle, so one step says little.


def _logistic_settings(controls: Controls) -> tuple[float, float]:
    r = controls.slider("r", "r in x → r x (1 − x)", 2.5, 4, 0.01)
    return r, controls.slider("first", "Seed of the map", 0.01, 0.98, 0.01)


def _judged(p: float) -> str:
    """A sample can also be too even to be random."""
    if math.isnan(p):
        return NOTHING
    if p > 1 - SIGNIFICANCE:
        return "too even, p > 0.999"
    return "fails, p < 0.001" if p < SIGNIFICANCE else f"passes, p = {p:.3f}"


def _comparison(controls: Controls) -> Scene[Together[GeneratorRun]]:
    r, first = _logistic_settings(controls)
    with fields("k → ({a} k + {c}) mod {m}".format_map(controls.values), "congruential"):
        a = controls.whole("a", "Multiplier", 0, generators.LARGEST_MODULUS)
        c = controls.whole("c", "Increment", 0, generators.LARGEST_MODULUS)
        m = controls.whole("m", "Modulus", 2, generators.LARGEST_MODULUS)
    squares = marks.boxes(EXACT, opacity=0.12, x=_SHIFTS, x2=_SHIFTS + 1)
    following = Axis("Next number", 0, 1, ticks=(0, 0.5, 1))

    abreast = Axis("", 0, _SHIFTS[-1] + 1, numbered=False)
    uniform = marks.segments(_SHIFTS, 1, _SHIFTS + 1, 1, EXACT, "uniform", 2.5)

    def start(seed: int) -> Together[GeneratorRun]:
        return Together(*map(GeneratorRun, (logistic(r, first), congruential(a, c, m, seed), twister(seed))))

    def draw(together: Together[GeneratorRun]) -> Drawing:
        bars, pairs = [], []
        for (name, colour), run, shift in zip(_GENERATORS.items(), together.runs, _SHIFTS, strict=True):
            latest = run.recent.rows[-_PAIRS - 1 :]
            bars.append(marks.bars(run.histogram, colour, name, shift=shift))
            pairs.append(marks.dots(latest[:-1] + shift, latest[1:], colour))
        yield Plot("Histograms", abreast, Axis("Density", 0, 3), *bars, uniform)
        yield Plot(
            "Successive pairs",
            replace(abreast, title="Each number, from 0 to 1"),
            following,
            squares,
            *marks.latest(*pairs),
        )
        tests = np.array([(uniformity(run.histogram.counts), uniformity(run.pair_counts)) for run in together.runs])
        rows = [Row(*named, list(map(_judged, p))) for named, p in zip(_GENERATORS.items(), tests, strict=True)]
        caught = [row.label for row, p in zip(rows, tests, strict=True) if any(abs(p - 0.5) > 0.5 - SIGNIFICANCE)]
        passing = [name for name in _GENERATORS if name not in caught]
        sentence = f"Passing so far: {', '.join(passing) or 'none'}. Caught: {', '.join(caught) or 'none'}."
        verdict = Verdict("Congruential" in passing, sentence)
        if np.isnan(tests).any():
            verdict = Verdict(None, "The tests need five numbers a cell: 80 singly, 640 in pairs.")
        yield Figures(plural(together.samples, "number"), ["χ² test, singly", "χ² test, in pairs"], rows, verdict)

    return Scene(start, draw, '"a" 2fr "b" 3fr / 1fr')


COMPARISON = Topic(
    "Generators",
    "A generator applies one function again and again to a seed. Its histogram should be flat, and each number should "
    "say nothing about the next. Look at the lower row, each number against the next: the map draws a parabola, "
    "a small multiplier a lattice, and a good generator no pattern at all.",
    _comparison,
    {"r": 4.0, "first": 0.3, "a": 5, "c": 1, "m": 2048},
    (
        Preset("A small multiplier", False),
        Preset("A short cycle", False, {"r": 3.5, "a": 21, "m": 64}),
        Preset("A large prime modulus", True, {"a": 48271, "c": 0, "m": 2**31 - 1}),
    ),
    head_start=1000,
)


def _parting(one: Array, other: Array, attractor: Attractor) -> Verdict:
    """From the orbits as drawn, which may not have reached the attractor, or may never."""
    apart = np.abs(one - other)
    change = f"from {number(apart[0], 2)} to {number(apart[-1], 2)}"
    no_chaos = "No chaos from this seed, unlike most" if attractor.chaotic else "Not chaotic"
    if not apart[-1]:
        place = f", and both sit at {number(one[-1])}" if one[-1] == one[-2] else ""
        return Verdict(False, f"{no_chaos}: the orbits have merged to the last digit{place}.")
    if len(one) > 1 and one[-1] == one[-2]:
        return Verdict(False, f"{no_chaos}: the first orbit sits at {number(one[-1])}.")
    if attractor.chaotic:
        if (wide := np.flatnonzero(apart > max(min(_PARTED, attractor.widest_gap / 2), 5 * apart[0]))).size:
            growth = f"from {number(apart[0], 2)} to {number(apart[wide[0]], 2)} in {plural(int(wide[0]), 'step')}"
            return Verdict(True, f"Chaotic: the gap grew {growth}.")
    elif apart[-_LATELY:].max() < apart[0]:
        return Verdict(False, f"Not chaotic: the gap has shrunk {change}.")
    elif len(one) > _LATELY and attractor.holds(np.append(one[-_LATELY:], other[-_LATELY:])):
        if apart[-_LATELY:].max() > _PARTED:
            return Verdict(False, "Not chaotic: the orbits parted at first, then fell into one cycle, out of step.")
        return Verdict(False, "Not chaotic: both orbits have fallen into one cycle, and stay close.")
    outlook = "the map is chaotic" if attractor.chaotic else "orbits fall into a cycle"
    so_far = f"So far the gap has gone {change}." if len(one) > 1 else f"The seeds are {number(apart[0], 2)} apart."
    return Verdict(None, f"{so_far} In the long run {outlook} at this r.")


def _two_seeds(controls: Controls) -> Scene[Together[GeneratorRun]]:
    r, first = _logistic_settings(controls)
    gap = controls.scale("gap", "Gap between the seeds", 1e-12, 1e-2, preferred=[1])
    seeds = (first, first + gap)
    attractor = Attractor(r)
    exponent, parts = attractor.exponent, attractor.chaotic and attractor.widest_gap > _PARTED
    gaps = Axis("", 1e-16, 10, log=True, ticks=(1e-15, 1e-10, 1e-5, 1))

    def draw(together: Together[GeneratorRun]) -> Drawing:
        count = together.samples
        one, other = (np.append(seed, run.recent.rows) for seed, run in zip(seeds, together.runs, strict=True))
        steps, apart = np.arange(count + 1), np.abs(one - other)
        time = Axis("Step", 0, _STEPS_SHOWN * max(1, math.ceil(count / _STEPS_SHOWN)))
        orbits = (
            marks.line(steps, one, ACCENT, "first seed", width=4),
            marks.line(steps, other, ORANGE, "second seed", width=1.5),
        )
        yield Plot("Two orbits", time, Axis("", 0, 1), *orbits)
        ahead = np.arange(time.high + 1)
        theory = np.exp(np.minimum(np.log(gap) + max(exponent, -40) * ahead, 0))
        predicted = marks.line(ahead, theory, EXACT, "predicted from the Lyapunov exponent", dashed=True)
        yield Plot("The gap between them", time, gaps, predicted, marks.line(steps, gaps.pin(apart), PINK, "measured"))
        parted = np.flatnonzero(apart > _PARTED)
        rows = [
            Row("Measured", PINK, [number(apart[-1], 2), str(parted[0]) if len(parted) else NOTHING]),
            Row(
                "Predicted",
                EXACT,
                [number(theory[count], 2), f"{math.log(_PARTED / gap) / exponent:.0f}" if parts else "never"],
            ),
        ]
        verdict = _parting(one, other, attractor)
        yield Figures(plural(count, "step"), ["Gap now", "Step at which it passes 0.1"], rows, verdict)

    return Scene(
        lambda _: Together(*(GeneratorRun(logistic(r, seed)) for seed in seeds)), draw, '"a" 1fr "b" 1fr / 1fr'
    )


TWO_SEEDS = Topic(
    "Two seeds",
    "The logistic map starts from two seeds that almost agree. From about r = 3.57 it is mostly chaotic: the gap grows "
    "by a steady factor until the orbits have nothing in common. Below that, and in windows above it, both fall into "
    "the same cycle.",
    _two_seeds,
    {"r": 4.0, "first": 0.3, "gap": 1e-9},
    (
        Preset("Full chaos, r = 4", True),
        Preset("Weak chaos, r = 3.6", True, {"r": 3.6, "gap": 1e-5}),
        Preset("A cycle, r = 3.54", False, {"r": 3.54, "gap": 1e-3}),
        Preset("A window, r = 3.83", False, {"r": 3.83, "first": 0.15, "gap": 1e-3}),
    ),
    head_start=60,
    limit=_STEPS_SHOWN,
    most=generators.REMEMBERED,
    unit="Step",
)
