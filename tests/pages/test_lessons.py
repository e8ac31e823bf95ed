import html
import json
import re
import subprocess
import sys
from copy import deepcopy

import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from bayesboard.board.plots.figures import number, position
from bayesboard.views.lessons import generators, integration, metropolis, transforms, variational, weighting
from bayesboard.views.lessons.planning import growing, quadtrees, roadmaps, trees
from tests.headless import ROOT, columns, keyframe, open_page, rest_at, run, step, stream

PAGES = {
    "planning": [growing.GROWING, roadmaps.ROADMAPS, quadtrees.QUADTREES, trees.TREES],
    "random-numbers": [
        generators.COMPARISON,
        generators.TWO_SEEDS,
        transforms.INTERVAL,
        transforms.INVERSE,
        transforms.REJECTION,
    ],
    "monte-carlo": [integration.IMPORTANCE, integration.DIMENSION, weighting.REPEATS, weighting.ROBOT],
    "metropolis": [metropolis.WALK, metropolis.SWEEP, metropolis.HASTINGS],
    "variational": [variational.FIT, variational.DIRECTIONS, variational.FACTORISED],
}
TOPICS = {topic.title: (page, topic) for page, topics in PAGES.items() for topic in topics}


class Lesson:
    def __init__(self, title):
        page, self.topic = TOPICS[title]
        self.at = open_page(f"pages/{page}.py")
        if self.topic is not PAGES[page][0]:
            self.set("Topic", title)

    def widget(self, label):
        return next(widget for widget in self.at.main if getattr(widget, "label", None) == label)

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.rerun()

    def press(self, label):
        self.widget(label).click()
        return self.rerun()

    def step(self):
        step(self.at)
        return self

    def reset(self):
        rest_at(self.at, 0)
        return self

    def type(self, formula, *ends):
        self.at.text_input[0].set_value(formula)
        for label, end in zip(("From", "To"), ends, strict=False):
            self.widget(label).set_value(end)
        return self.rerun()

    def rerun(self):
        run(self.at)
        return self

    @property
    def outcome(self):
        return keyframe(self.at)["texts"]["outcome"]

    @property
    def verdict(self):
        return html.unescape(re.search(r'<p class="(.*?)">(.*)</p>', self.outcome).expand(r"\1: \2"))

    @property
    def count(self):
        return int(re.search(r"<th>([\d,]+)", self.outcome)[1].replace(",", ""))

    def figures(self, label):
        cells = re.search(f"</span>{re.escape(label)}</td>(.*?)</tr>", self.outcome)[1]
        return [float(re.sub("[,%]", "", cell).replace("−", "-")) for cell in re.findall(r"<td>([−\d][^<]*)", cells)]

    @property
    def plotted(self):
        charts = keyframe(self.at)["charts"].values()
        return [pd.DataFrame(columns(rows)) for chart in charts for rows in chart["data"].values()]


@pytest.mark.parametrize("title", TOPICS)
def test_each_topic_opens_on_a_result_keeps_its_presets_promises_and_steps_from_nothing(title):
    lesson = Lesson(title)
    assert lesson.count > 20 or (title == "Quadtrees" and keyframe(lesson.at)["final"])
    assert max(map(len, lesson.plotted)) > 50
    assert len(re.findall(r"\.(?: |$)", lesson.topic.look)) in (2, 3)
    assert {preset.works for preset in lesson.topic.presets} == {True, False}
    for preset in lesson.topic.presets:
        assert lesson.press(preset.title).verdict.startswith("works" if preset.works else "fails"), preset.title
        assert lesson.widget(preset.title).proto.type == "secondary"
    assert lesson.reset().count == 0
    assert not re.search(r"\bnan\b", lesson.outcome)
    assert lesson.step().count == 1


def test_streamed_data_is_not_parsed_since_vega_would_keep_a_slot_for_every_row():
    specs = [json.loads(chart["spec"]) for chart in keyframe(Lesson("The walk").at)["charts"].values()]
    assert {layer["data"]["format"]["parse"] for spec in specs for layer in spec["layer"]} == {None}


def test_a_finished_descent_has_no_further_step():
    lesson = Lesson("Factorised")
    steps = lesson.count
    assert steps > 20 and keyframe(lesson.at)["final"]
    assert lesson.step().count == steps


@pytest.mark.parametrize("title", TOPICS)
def test_a_copy_of_a_run_draws_the_same_and_leaves_the_original_alone(title):
    playback = stream(Lesson(title).at).playback
    straight = playback.keyframe_at(25)
    original = playback.seek(10)
    for twin in (deepcopy(original), original):
        twin.advance(15)
        assert playback.draw(twin, False).items() <= straight.items()


def test_generators_are_told_apart():
    lesson = Lesson("Generators")
    assert re.findall("fails,|passes,", lesson.outcome) == ["fails,"] * 2 + ["passes,", "fails,"] + ["passes,"] * 2


def test_an_interval_shrinks_to_a_point_without_restarting_the_run():
    lesson = Lesson("Density").type("exp(-x^2 / 2)", -6, 6).set("Interval", (-1.0, 1.0)).step()
    assert lesson.figures("Exact")[1] == approx(0.6827)
    assert lesson.figures("Samples")[1] == approx(0.6827, abs=0.03)
    lesson.set("Interval", (-0.004, 0.004)).press("Halve it")
    assert lesson.figures("Exact")[2] == approx(stats.norm.pdf(0), abs=1e-4)
    assert lesson.press("Halve it").press("Halve it").figures("Exact") == [0, 0]
    assert lesson.count == lesson.topic.head_start + 1


def test_an_interval_left_outside_a_new_range_moves_into_it():
    assert Lesson("Density").type("x", 0, 2).figures("Exact")[1] == approx(0.5, abs=0.002)


def test_intervals_too_narrow_to_hold_samples_do_not_blur_the_limit():
    points = Lesson("Density").plotted[-1].dropna()
    narrow = points[points.x < 0.2]
    peak = (stats.norm.pdf(-1, -1, 0.5) + stats.norm.pdf(-1, 1.5, 0.9)) / 2
    assert len(narrow) > 2 and list(narrow.y) == approx([peak] * len(narrow), rel=0.25)


def test_an_envelope_that_fails_to_cover_is_located():
    lesson = Lesson("Rejection").press("A flat box").type("1 - abs(x)", -1, 1).set("Envelope height ÷ peak", 0.5)
    assert "fails to cover the density from −0.5 to 0.5: 25.0% of the probability" in lesson.verdict
    assert lesson.figures("Theory")[1] == 75


def test_a_typed_integrand_is_integrated_and_the_seed_decides_the_estimate():
    lesson = Lesson("Importance").type("x^2 - 1", 0, 3).set("Proposal width", 2)
    assert lesson.figures("Exact") == [6]
    estimate, _, typical = lesson.figures("Uniform")
    assert estimate == approx(6, abs=3 * typical)
    assert lesson.set("Seed", 2).figures("Uniform")[0] != estimate
    assert lesson.set("Seed", 1).figures("Uniform")[0] == estimate


def test_a_formula_with_y_makes_the_walk_two_dimensional():
    lesson = Lesson("The walk").type("x y^2", 0, 1).set("Step size", 0.4)
    assert lesson.figures("Exact") == approx([2 / 3, 3 / 4], abs=1e-3)
    assert lesson.figures("Chain")[2:] == approx([2 / 3, 3 / 4], abs=0.07)
    assert lesson.type("x").figures("Exact")[1:] == approx([2 / 3], abs=1e-3)


def test_q_stays_where_it_is_put_by_hand():
    lesson = Lesson("Fit a Gaussian").press("A Gaussian, exactly").set("Mean of q", 1.0).set("Deviation of q", 1.0)
    assert (lesson.count, lesson.figures("q")) == (0, [1, 1, 0.5])
    assert lesson.step().figures("q")[2] < 0.5


def test_a_bad_formula_gets_its_cause_and_loses_no_setting():
    lesson = Lesson("Rejection").set("Envelope height ÷ peak", 2.0)
    for formula, cause in [
        ("x", "negative at x = -4"),
        ("0", "zero"),
        ("1 / (x - 1)^2", "without bound"),
        ("sqrt(x)", "no finite value"),
        ("exp(100 x)", "past the limit"),
        ("", "Type a formula"),
        ("x y", "“y” is not a variable here"),
        ("<b>x</b>", "“<”"),
        ("x+" * 300 + "1", "limit in a lesson is 500"),
    ]:
        assert cause in re.sub("[\\\\\u2060]", "", lesson.type(formula).at.error[0].value)
    assert "range must end" in lesson.type("1", 3, 2).at.error[0].value
    assert lesson.type("1", 0, 2).widget("Envelope height ÷ peak").value == 2
    assert not lesson.at.error


@pytest.mark.parametrize("title", [title for title, (_, topic) in TOPICS.items() if "formula" in topic.settings])
def test_a_density_far_from_every_setting_is_still_drawn(title):
    lesson = Lesson(title).type("1e40 (x > 1000.2)", 1000, 1000.5)
    assert not lesson.at.error
    assert lesson.plotted


def test_settings_outlive_a_visit_to_another_topic():
    lesson = Lesson("Importance").type("x").set("Topic", "Robot").set("Topic", "Importance")
    assert lesson.figures("Exact") == [50]


def test_numbers_are_written_as_in_a_textbook():
    values = [0.123456, -2.5e-7, 123456.7, 3e20, float("inf"), float("nan")]
    assert list(map(number, values)) == ["0.1235", "−2.5e−7", "123,457", "3e20", "∞", "–"]
    assert (position(-3e-17, 1), position(1000.26, 0.1)) == ("0.00", "1000.260")


def test_scipy_is_imported_only_when_a_lesson_is_opened():
    script = "import sys; from tests.headless import open_page; open_page(); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
