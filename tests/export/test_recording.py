"""Scenes of step pages and lessons, as they are worked out for a published page."""

import json
import re
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser

import numpy as np
import psutil
import pytest
from streamlit.testing.v1 import AppTest

from bayesboard.decks.writing import ask, exercise, learn, lesson, on
from bayesboard.editor import setups
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.setups import ask as asking
from bayesboard.editor.setups import count as counting
from bayesboard.editor.setups import decide as deciding
from bayesboard.editor.setups.time_steps import WORKINGS
from bayesboard.text import markdown
from bayesboard.views import recording
from bayesboard.views.recording import dialect, runs, steps, worker
from bayesboard.views.recording.page import Page, leaves
from inference import BayesNet, budget, edits
from inference.continuous.density import Bell
from inference.continuous.formulas import read_integrand
from inference.continuous.integration import IntegralRun
from inference.document import Document, Scene
from inference.errors import TooLarge
from inference.sampling.run import SAMPLERS
from inference.timeline import Timeline
from tests.pages.test_lessons import TOPICS

ROBOT = on("eliminate", "rusty-robot", first=["Rains", "Outside", "Metal", "Rusty", "Wet"])
TWO_DAYS = Timeline(2, {"Umbrella": ["true", "true"]})


def time_steps(working):
    return replace(on("time", "umbrella-world", tab="steps", **{"steps.working": working}), timeline=TWO_DAYS)


STEP_PAGES = {
    **{f"ask {tab}": ask(tab, "sprinkler") for tab in asking.TABS if tab != "draw"},
    "ask draw": ask("draw", "sprinkler", step=998),
    "ask, a measure": ask("question", "sprinkler", text="I(Rain; Sprinkler | do(Cloudy))"),
    "ask, a calculation": ask("question", "sprinkler", text="P(Rain | Cloudy) - E(Rain)"),
    "ask, leaving out the evidence": on("ask", "sprinkler", {"Rain": "T"}),
    "eliminate": on("eliminate", "sprinkler"),
    "eliminate, comparing": on("eliminate", "sprinkler", compare=True),
    "messages bp": on("messages", "hard-constraint"),
    "messages bp with loops": on("messages", "sprinkler", {}, bp_by="round"),
    "messages exact": on("messages", "sprinkler", method="exact"),
    "messages mean-field": on("messages", "soft-constraint", method="mean-field", field_by="sweep"),
    **{f"sample {method}": on("sample", "sprinkler", method=method, count=1) for method in SAMPLERS},
    **{
        f"sample {show}": on("sample", "sprinkler", method="gibbs", count=1, show=show)
        for show in ("estimate", "traces", "matrix")
    },
    "sample, out of numbers": on("sample", "sprinkler", numbers="0.3"),
    **{f"count {tab}": on("count", "hard-constraint", tab=tab, draw=198) for tab in counting.TABS},
    "count typed": on("count", "sprinkler", source="typed", constraints="A or B"),
    "decide on tables": on("decide", "umbrella", tab="steps", working="tables"),
    **{f"decide {tab}": on("decide", "oil-wildcatter", tab=tab) for tab in deciding.TABS if tab != "simulate"},
    "decide, with a Bayes net": on("decide", "sprinkler"),
    "decide, too early": on("decide", "oil-wildcatter", {"Seismic": "open"}),
    **{f"time, {working}": time_steps(working) for working in WORKINGS},
    **{f"learn {tab}": learn(tab, "sprinkler", {"generated": 40}) for tab in ("cases", "tables", "structure", "test")},
    "learn by EM": learn("tables", "sprinkler", {"generated": 40, "missing": 0.2}, most=2),
    "learn, with no cases": learn("tables", "sprinkler"),
    "an empty model": Document(BayesNet(), view={"page": "eliminate"}),
    "impossible evidence": on("messages", "hard-constraint", {"X": "0"}),
}
LONG = on("sample", "asia", {}, method="metropolis", order="random", singly=True, count=60)
HANDS_ON = re.compile(r"\b(click|drag|slider|turn on|type more|add a line|by hand,)", re.IGNORECASE)


def recorded(*documents):
    scenes = [Scene(f"Scene {number}", document) for number, document in enumerate(documents, 1)]
    return [json.loads(json.dumps(one, allow_nan=False)) for one in worker.recordings(scenes, lambda _: None)]


def merged(old, patch):
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    return {
        name: merged(old.get(name), patch[name]) if name in patch else old[name]
        for name in old | patch
        if patch.get(name, 0) is not None
    }


def frames(one):
    whole = [{}]
    for patch in one["frames"]:
        whole.append(merged(whole[-1], patch))
    return whole[1:]


def html(tree):
    return " ".join(part.get("html", "") for part in leaves(tree))


def words(markup):
    return " ".join(unescape(re.sub("<.*?>", " ", markup)).replace("\u2060", "").split())


def seen(one, step, over=()):
    """All that is on screen for a reader who has answered these questions, graph and all."""
    allowed = [frame for frame in frames(one) if frame["step"] == step and set(frame["needs"]) <= set(over)]
    frame = max(allowed, key=lambda frame: len(frame["needs"]))
    return " ".join(
        [words(html(frame["tree"])), *(frame["graph"].get(name, "") for name in ("exact", "beliefs", "status"))]
    )


def slots(tree, name):
    return [part for part in leaves(tree) if part.get("slot") == name]


def test_every_page_is_tried_below():
    tried = {one.view["page"] for one in STEP_PAGES.values()} | {page for page, _ in TOPICS.values()}
    assert tried == {*setups.PAGES, *setups.LESSONS} - {"workbench"}


@pytest.mark.parametrize("name", STEP_PAGES)
def test_each_step_page_is_recorded_without_a_word_of_its_controls(name, monkeypatch):
    monkeypatch.setattr(steps, "EARLIER_STEPS", 1)
    [one] = recorded(STEP_PAGES[name])
    assert [frame["step"] for frame in frames(one)] == list(range(one["steps"]["from"], one["steps"]["count"]))
    for frame in frames(one):
        text = html(frame["tree"])
        assert len(words(text)) > 30 and not HANDS_ON.search(words(text))
        assert not re.search(r"data-table|tabindex|:material|\*\*|\$\$", text)
        assert len(slots(frame["tree"], "bar")) == bool(one["bar"])
        assert len(slots(frame["tree"], "graph")) == (name != "an empty model") == ("inert" in frame["graph"])


@pytest.mark.parametrize("title", [title for title, (_, topic) in TOPICS.items() if not topic.random])
def test_a_lesson_without_chance_is_recorded_to_its_end_with_nothing_to_move(title):
    page, topic = TOPICS[title]
    [one] = recorded(lesson(page, title, samples=0))
    assert topic.look in html(one["tree"]) and not HANDS_ON.search(words(html(one["tree"])))
    assert "Seed" not in html(one["tree"]) and one["start"] == 0
    assert 'class="works"' in frames(one)[-1]["texts"]["outcome"]
    assert {"handles" in chart for frame in frames(one) for chart in frame["charts"].values()} == {False}


@pytest.mark.parametrize("title", [title for title, (_, topic) in TOPICS.items() if topic.random])
def test_each_lesson_is_recorded_with_what_to_look_at(title):
    page, topic = TOPICS[title]
    [one] = recorded(lesson(page, title, limit=3, samples=2))
    assert [frame["count"] for frame in frames(one)] == [0, 1, 2, 3] and one["start"] == 2
    assert topic.look in html(one["tree"]) and "limit 3 Seed 1" in words(html(one["tree"]))
    for frame in frames(one):
        assert not HANDS_ON.search(html(one["tree"]) + frame["texts"]["outcome"])
        for chart in frame["charts"].values():
            assert not HANDS_ON.search(chart["caption"]) and "params" not in json.loads(chart["spec"])


def test_a_plot_of_one_layer_is_recorded():
    document = lesson("planning", "Random tree", limit=3, samples=0)
    document.view["setups"]["planning"]["links"] = False
    [one] = recorded(document)
    assert list(frames(one)[-1]["charts"]["b"]["data"]) == ["layer0"]


def test_a_simulation_is_recorded_with_its_rival_and_waits_behind_its_question():
    rival = {"Umbrella": {"always": "take", "rows": [[{"Forecast": "sunny"}, "leave"]]}}
    [one] = recorded(
        exercise(on("decide", "umbrella", tab="simulate", **{"simulate.policy": rival, "simulate.limit": 3}))
    )
    assert [question["label"] for question in one["asks"]] == ["the maximum expected utility"]
    assert "utility = ?" in one["hiddenGraph"]["status"] and "utility = ?" not in one["graph"]["status"]
    assert "Umbrella: Always take, but for 1 row: leave if Forecast = sunny." in words(html(one["tree"]))
    assert [part["slot"] for part in leaves(one["tree"]) if "slot" in part] == ["bar", "stage", "graph"]
    assert ["latest" in frame["texts"] for frame in frames(one)] == [False, True, True, True]


def test_what_is_not_known_is_an_error():
    with pytest.raises(NotImplementedError, match="metric"):
        Page(AppTest.from_string("import streamlit as st; st.container().metric('Z', 1)").run(), set())
    for text in (":material/rocket:", ":rainbow[Z]"):
        with pytest.raises(NotImplementedError):
            dialect.html(text)


def test_streamlits_markdown():
    assert dialect.html(r":green[:material/check_circle: **Right** [1]:] $$a_1$$ and $$\text{\$\$}$$") == (
        '<p><span class="green">✓ <strong>Right</strong> [1]:</span> '
        r'<span class="tex">a_1</span> and <span class="tex">\text{\$\$}</span></p>'
    )
    text = ":green[a] :material/cancel: *x* $y$ <img> [a](https://example.org) `b` &amp; \\"
    assert unescape(dialect.inline_html(markdown(text))).replace("\u2060", "") == text


def test_the_syllabuss_figures_and_each_scenes_own_settings():
    robot, conditional, other, chain = recorded(
        ROBOT,
        ask("question", "grades", text="P(Course | Homework=B+)"),
        ask("question", "rusty-robot", text="P(Rusty=T | Rains=T)"),
        on("count", "clause-chain", source="typed", constraints="(A or B)(B or C)(C or D)(D or E)", tab="tables"),
    )
    assert "Wet sum T 63 F 53" in seen(robot, 3) and "Eliminate first Rains, Outside, Metal" in seen(robot, 3)
    assert re.search(r"Z = .*= 11532", seen(robot, 7))
    assert "A 0.411765 A- 0.352941 B+ 0.235294" in seen(conditional, conditional["start"])
    assert r"\frac{1056}{2964}" in seen(other, other["start"])
    assert seen(conditional, 0).startswith("Question P(Course | Homework=B+)")
    assert seen(other, 0).startswith("Question P(Rusty=T | Rains=T)")
    assert "(D or E)" in seen(chain, 0) and "13 solutions among 32" in seen(chain, 0)


def test_a_table_that_the_app_pages_is_whole():
    [one] = recorded(ask("question", "rusty-robot", text="P(Rains=T, Outside=T, Wet=T, Metal=T, Rusty=T)"))
    weights = re.findall(r"(?:[TF] ){5}(\d+)", seen(one, one["start"]))
    assert (len(weights), sum(map(int, weights))) == (32, 11532)


def test_a_chart_has_its_rows():
    [one] = recorded(STEP_PAGES["sample traces"])
    [part] = [part for part in leaves(frames(one)[-1]["tree"]) if "chart" in part]
    [chart] = part["chart"]["charts"].values()
    assert "Rain = T" in chart["data"][json.loads(chart["spec"])["data"]["name"]]["columns"]["row"]


def test_an_answer_is_hidden_at_every_later_step_until_its_question_is_over():
    [one] = recorded(exercise(ROBOT))
    [asked] = [question for question in one["questions"].values() if question["expected"] == pytest.approx(63)]
    assert asked["label"] == "“sum” at Wet = T"
    for step in range(8):
        assert not re.search(r"\b(63|53|11532)\b", seen(one, step))
    assert "T 63 F 53" in seen(one, 3, [asked["id"]])
    *earlier, total, last = sorted(map(int, one["questions"]))
    assert "11532" not in seen(one, 6, earlier) + seen(one, 7, earlier)
    assert "11532" in seen(one, 6, [total]) and "11532" in seen(one, 7, [last])


def test_the_trellis_waits_for_each_slices_question():
    [one] = recorded(exercise(time_steps("viterbi")))
    [asked] = [q for q in one["questions"].values() if q["expected"] == pytest.approx(0.51545, abs=1e-5)]
    assert not any("0.515" in seen(one, step) for step in range(5)) and "0.5155" in seen(one, 1, [asked["id"]])


def test_a_reader_who_begins_at_the_scenes_step_keeps_what_they_answered():
    [one] = recorded(exercise(on("eliminate", "rusty-robot", **ROBOT.view["setups"]["eliminate"], step=4)))
    over = set()
    for step in range(4, 7):
        [question] = slots(next(frame for frame in frames(one) if frame["step"] == step)["tree"], "question")
        assert seen(one, step, over).count("?") < seen(one, step).count("?") or step == 4
        over.add(question["id"])
        over |= {n for f in frames(one) if f["step"] == step and set(f["needs"]) <= over for n in f["reveals"]}


def test_an_answer_may_turn_to_another_step_or_bring_the_steps():
    typed = exercise(ask("question", "grades", text="P(Course=A | Homework=B+)"))
    asked, paths = recorded(typed, exercise(ask("independence", "sprinkler", x="Sprinkler", y="Rain")))
    assert asked["questions"]["0"]["expected"] == pytest.approx(7 / 17)
    assert (asked["start"], frames(asked)[0]["turns"], asked["steps"]["count"]) == (0, 3, 4)
    assert not any("0.4117" in seen(asked, step) for step in range(4)) and "0.4117" in seen(asked, 3, [0])
    assert paths["questions"]["0"]["expected"] == [["yes", "no"], 1, []] and paths["steps"]["count"] == 2
    assert [bool(slots(frame["tree"], "bar")) for frame in frames(paths)] == [False, True] * 2
    assert "By the" not in seen(paths, 0) and "By the numbers: dependent" in seen(paths, 0, [0])


def test_two_questions_can_be_answered_in_either_order():
    [one] = recorded(exercise(ask("factorisation", "asia")))
    ids = {question["label"][:12]: question["id"] for question in one["questions"].values()}
    for over in ([], ["the size of "], ["the number o"], list(ids)):
        text = seen(one, 0, [ids[label] for label in over])
        assert ("Parents:" in text, "Free parameters: 18" in text) == ("the size of " in over, "the number o" in over)


@pytest.mark.parametrize("page", ["ask", "eliminate", "messages", "sample", "count"])
def test_names_stay_text(page):
    names, document = ["</script><img src=x>", "$*x*$ :red[y]"], Document(BayesNet())
    for name in names:
        document = edits.add_variable(document, name, ["<b>$$", "`</style>"])
    view = {"page": page, "setups": {"sample": {"count": 1}, "ask": {"tab": "bayes"}}}
    [one] = recorded(replace(edits.extend_scope(document, *names), view=view))
    markup, tags, parser = " ".join(html(frame["tree"]) for frame in frames(one)), [], HTMLParser()
    parser.handle_starttag = lambda *tag: tags.append(tag)
    parser.feed(markup)
    assert not {name for name, _ in tags} & {"img", "script", "em", "code", "style"} and 'class="red"' not in markup
    assert all(name in words(markup) for name in names)


def test_a_lessons_keyframes_are_the_librarys_run():
    [one] = recorded(lesson("monte-carlo", "Importance", seed=7, limit=3000, samples=777))
    integrand, keyframes = read_integrand("exp(-2 (x - 3)^2) (2 + sin(3 x))", 0, 10), frames(one)
    run, counts = IntegralRun(integrand, Bell(2.9, 0.5, 0, 10), 7), [keyframe["count"] for keyframe in keyframes]
    assert counts[:21] == list(range(21)) and counts[-1] == 3000 and one["start"] == 777 in counts
    for keyframe in keyframes[1:]:
        run.advance(keyframe["count"] - run.samples)
        printed = re.search(r"Importance ([\d.]+)", words(keyframe["texts"]["outcome"]))[1]
        assert float(printed) == pytest.approx(run.estimate.value, rel=1e-4)
    x = keyframes[-1]["charts"]["b"]["data"]["layer2"]["columns"]["x"]
    drawn = np.cumsum([step for step in x["steps"] if step is not None])[::2] * x["unit"]
    assert drawn == pytest.approx(run.recent.rows[-len(drawn) :, 0], abs=10 / 2000) and len(drawn) > 50
    assert sum(one["seconds"]["Normal"]) == pytest.approx(15, abs=1)


def test_a_large_run_keeps_fewer_keyframes(monkeypatch):
    scene = lesson("random-numbers", "Inverse CDF", limit=150, samples=101)
    [whole] = recorded(scene)
    monkeypatch.setattr(runs, "_BYTES", 1000)
    [thin] = recorded(scene)
    kept = {frame["count"]: frame for frame in frames(thin)}
    assert {*range(21), 101, 150} < kept.keys() and len(kept) < len(whole["frames"]) / 2
    assert [frame for frame in frames(whole) if frame["count"] in kept] == list(kept.values())


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (LONG, r"steps to go; the limit is 1,000\."),
        (lesson("metropolis", "The walk", limit=1_000_001), r"1,000,001 samples; the limit is 1,000,000\."),
    ],
)
def test_past_a_limit_it_is_refused_before_anything_is_recorded(document, message):
    with pytest.raises(TooLarge, match=f"^The scene “Long” cannot be published.*{message}"):
        next(worker.recordings([Scene("Short", ROBOT), Scene("Long", document)], lambda _: None))


def test_another_process_records_by_index_within_the_callers_memory():
    wide = Document(BayesNet())
    for number in range(19):
        wide = edits.add_variable(wide, f"X{number}", ["a", "b"])
    question = f"P({', '.join(wide.model.variables)})"
    wide = replace(wide, view={"page": "ask", "setups": {"ask": {"question.text": question}}})
    scenes, shares = [Scene("", one) for one in (on("workbench", "asia"), ROBOT, Document(BayesNet()), wide)], []
    with budget.allow(budget.MIB):
        made = recording.record(scenes, shares.append)
    assert list(made) == [1, 3] and "T 63 F 53" in seen(made[1], 3)
    assert "the limit is 1 MiB" in seen(made[3], 0)
    assert shares == sorted(shares) and 0 < shares[-1] < 1


def test_a_refusal_comes_through():
    with pytest.raises(TooLarge, match="“Long”"):
        recording.record([Scene("Long", LONG)])


def test_cancelling_ends_the_process():
    before, started = set(psutil.Process().children()), []

    def cancel(_):
        started.extend(set(psutil.Process().children()) - before)
        raise Cancelled

    with pytest.raises(Cancelled), budget.allow(watcher=cancel):
        recording.record([Scene("", ROBOT)])
    assert [process.is_running() for process in started] == [False]
