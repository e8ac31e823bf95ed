"""Making scenes, and presenting them."""

from dataclasses import replace

import pytest

from bayesboard.editor import opening, packing, presentation, scenes
from bayesboard.editor.history import Work
from bayesboard.editor.session import Session
from bayesboard.editor.setups.count import Count
from bayesboard.editor.setups.eliminate import Eliminate
from bayesboard.editor.setups.sample import Sample
from bayesboard.runtime.connection import Connection
from bayesboard.runtime.inbox import receive
from bayesboard.runtime.storage import browser
from inference import TooLarge, edits, limits
from inference.document import Scene
from inference.examples import example_document
from inference.formats.native import from_json, to_json
from tests.headless import canvas, control, open_page, run, sent, stream

ASIA, BURGLARY = example_document("asia"), example_document("burglary")


def scene(page, document=BURGLARY, predict=False, **setup):
    return Scene(page, replace(document, view={"page": page, "predict": predict, "setups": {page: setup}}))


def deck(*stops):
    return replace(ASIA, title="Lecture", scenes=stops)


def author_of(*stops):
    session = Session()
    session.open(Work(deck(*stops)))
    return session


def titles(session):
    return [scene.title for scene in session.document.scenes]


# Making a deck


def test_a_scene_keeps_its_own_page_and_later_edits_leave_it_alone():
    session = Session()
    session.edit(edits.observe, "Cloudy", "F")
    session.view.page, Eliminate(session).step, Sample(session).seed = "eliminate", 3, 9
    session.predict.switch(True)
    evidence = dict(session.document.evidence)
    scenes.add(session)
    session.edit(edits.rename_variable, "Cloudy", "Overcast")
    kept = session.document.scenes[0].document
    assert kept.view == {"page": "eliminate", "predict": True, "setups": {"eliminate": {"step": 3}}}
    assert (kept.evidence, "Cloudy" in kept.model.variables, kept.scenes) == (evidence, True, ())


def test_a_lessons_scene_stores_no_network_and_a_count_its_constraints():
    session = author_of(scene("ask"))
    session.view.page = "metropolis"
    session.view.put("metropolis", "the-walk.step", 2.0)
    scenes.add(session)
    session.view.page, session.constraints, Count(session).source = "count", "A or B", "typed"
    scenes.add(session)
    assert [len(scene.document.model.variables) for scene in session.document.scenes] == [5, 0, 0]
    lesson, count = (scene.document.view["setups"] for scene in session.document.scenes[1:])
    assert (lesson["metropolis"], count["count"]["constraints"]) == ({"the-walk.step": 2}, "A or B")
    assert to_json(from_json(to_json(session.document))) == to_json(session.document)


@pytest.mark.parametrize(
    ("change", "arguments", "expected"),
    [
        (scenes.add, (), ["ask", "count", "sample", "Workbench: Lecture"]),
        (scenes.rename, (1, " Tally "), ["ask", "Tally", "sample"]),
        (scenes.annotate, (1, "$x$"), ["ask", "count", "sample"]),
        (scenes.update, (1,), ["ask", "count", "sample"]),
        (scenes.move, (0, 2), ["count", "sample", "ask"]),
        (scenes.remove, (1,), ["ask", "sample"]),
        (scenes.go_to, (1,), ["ask", "count", "sample"]),
    ],
)
def test_each_change_is_one_step_of_undo(change, arguments, expected):
    session = author_of(scene("ask"), scene("count"), scene("sample"))
    before = session.document
    change(session, *arguments)
    assert (titles(session), to_json(session.document) != to_json(before)) == (expected, True)
    session.undo()
    assert session.document is before


def test_a_deck_past_a_limit_is_refused_and_stays_as_it_was(monkeypatch):
    session = author_of(*[scene("ask")] * 200)
    with pytest.raises(TooLarge, match="201 scenes; the limit is 200"):
        scenes.add(session)
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(TooLarge, match="With its scenes"):
        scenes.update(session, 5)
    assert session.history.past == ()


def test_going_to_a_scene_loses_neither_the_network_nor_the_set_up():
    session = author_of(scene("sample", predict=True, seed=5))
    session.edit(edits.set_table, "smoke", [0.1, 0.9])
    own, Sample(session).numbers = session.document.model, "0.5 0.25"
    scenes.go_to(session, 0)
    assert (session.document.model, session.document.evidence) == (BURGLARY.model, BURGLARY.evidence)
    assert (session.document.title, session.destination, session.predict.on) == ("Lecture", "sample", True)
    assert (Sample(session).seed, Sample(session).numbers) == (5, "")
    assert [work.document.model for work in session.left.values()] == [own]
    session.notice.action[1]()
    assert (session.document.model, Sample(session).numbers, session.predict.on) == (own, "0.5 0.25", False)


def test_updating_a_scene_that_was_gone_to_stores_no_second_network():
    session = author_of(scene("workbench"), scene("workbench"))
    scenes.go_to(session, 1)
    session.edit(edits.retract, ["MaryCalls"])
    scenes.update(session, 1)
    assert session.document.scenes[1].document.evidence == {"JohnCalls": "T"}
    assert '"network"' not in to_json(session.document)


def test_a_scene_keeps_nothing_that_its_author_has_since_deleted():
    session = Session()
    session.commit(replace(edits.add_variable(session.document, "PRIVATE"), description="PRIVATE"))
    for session.view.page in ("workbench", "metropolis"):
        scenes.add(session)
    session.commit(replace(ASIA, scenes=session.document.scenes))
    session.view.page = "workbench"
    scenes.update(session, 0)
    assert "PRIVATE" not in to_json(session.document)


def test_typed_constraints_are_presented_without_a_network():
    session = Session()
    session.view.page, session.constraints, Count(session).source = "count", "P or Q", "typed"
    scenes.add(session)
    drawn = canvas(open_page("pages/count.py", session.document.scenes[0].document))["scene"]
    assert '"v:P"' in drawn and '"v:Q"' in drawn


def test_a_link_can_leave_the_scenes_out():
    at = open_page(document=deck(scene("ask"), scene("count")))
    at.session_state["chrome-menu-Share-0"] = True
    assert len(packing.from_fragment(run(at).code[0].value).scenes) == 2
    control(at, "menus-scenes").set_value(False)
    at.session_state["chrome-menu-Share-0"] = True
    assert packing.from_fragment(run(at).code[0].value).scenes == ()


def test_another_model_is_added_to_the_deck_that_was_open():
    session = Session()
    scenes.add(session)
    slot = session.work.slot
    opening.open_example(session, "burglary")
    opening.open_example(session, "asia")
    session.view.page, Eliminate(session).step = "eliminate", 2
    scenes.add_to_deck(session, session.last_deck)
    assert titles(session) == ["Workbench: Sprinkler", "Eliminate: Asia"]
    assert (session.work.slot, session.document.model, Eliminate(session).step) == (slot, ASIA.model, 2)
    assert (session.document.title, session.left, session.last_deck) == ("Untitled deck", {}, None)


def test_the_menu_works_on_the_chosen_scene():
    at = open_page(document=deck(scene("ask"), scene("count"), scene("sample")))
    session = at.session_state.session

    def menu():
        at.session_state["chrome-menu-Present-0"] = True
        return at

    run(menu())
    run(menu().radio[0].set_value(2))
    run(control(menu(), "scene-title").set_value("Last"))
    run(control(menu(), "scene-place").set_value(0))
    assert titles(session) == ["Last", "ask", "count"]
    run(menu().button("scene-remove").click())
    assert titles(session) == ["ask", "count"]


# Presenting


def presenting(*stops):
    at = open_page("pages/count.py", deck(*stops))
    presentation.start(at.session_state.session)
    return run(at)


def send(at, *events):
    tab = at.session_state.connection
    numbered = [event | {"number": number} for number, event in enumerate(events, tab.acknowledged[1] + 1)]
    receive(tab, {"client": "c", "events": numbered})
    return run(at)


def press(at, *names):
    """All at once, as quick presses arrive. Gives the scene's index."""
    return send(at, *({"type": "present", "name": name} for name in names)).session_state.connection.presented


def step(at):
    return sent(at, "transport")["steps"]["index"]


def test_presses_go_through_a_scenes_own_steps_and_none_is_lost():
    still, bayes = scene("ask", tab="factorisation"), scene("ask", tab="bayes", **{"bayes.step": 1})
    at = presenting(still, bayes, scene("eliminate"))
    assert (press(at, "back", "previous"), press(at, "forward"), step(at)) == (0, 1, 1)
    left = sent(at, "transport")["steps"]["count"] - 2
    assert (press(at, *["forward"] * left), step(at)) == (1, left + 1)
    assert (press(at, "forward", "forward", "forward", "back"), step(at)) == (2, 1)
    assert (press(at, "back", "back"), step(at)) == (1, 1)
    assert press(at, "forward", "back", "back") == 0
    assert (press(at, "next", "next", "next", "forward"), step(at)) == (2, 1)
    assert press(at, "leave", "forward") is None


def test_a_press_reveals_an_exercises_answer_before_it_goes_on():
    asked = scene("ask", predict=True, tab="independence"), scene("eliminate", predict=True, step=2)
    at = presenting(scene("workbench", predict=True, methods=[]), *asked)
    assert (press(at, "forward"), canvas(at)["exact"]["Burglary"][0]) == (0, "28.4%")
    assert press(at, "forward", "forward") == 1
    assert any(text.value.startswith("**By the graph") for text in at.markdown)
    assert (press(at, "next", "forward", "forward", "forward"), step(at)) == (2, 3)
    assert "Reveal" not in [button.label for button in at.button]
    assert sent(at, "heading")["place"]["score"] == ""


def test_a_run_is_one_step_unless_it_has_been_played_or_has_no_sampler():
    at = presenting(scene("workbench"), scene("workbench"), scene("workbench", methods=[]), scene("metropolis"))
    assert (sent(at, "stage")["play"], press(at, "forward"), sent(at, "stage")["play"]) == (False, 0, True)
    assert (press(at, "back"), sent(at, "stage")["play"], press(at, "forward", "forward")) == (0, False, 1)
    send(at, {"type": "rest", "run": stream(at).token, "count": 7})
    assert (press(at, "forward"), press(at, "forward"), sent(at, "stage")["play"]) == (2, 3, False)


def test_playing_changes_neither_the_scene_nor_the_authors_work():
    at = presenting(scene("workbench", ASIA), scene("sample", seed=5))
    author, tab = at.session_state.session, at.session_state.connection
    before = (author.history, author.view.revision, sent(at, "outbox")["save"], sent(at, "view"))
    click = {"type": "observe", "node": "v:smoke", "state": "no", "mode": "observe", "presented": 0}
    send(at, click)
    assert tab.session.document.evidence["smoke"] == "no"
    press(at, "next")
    run(control(at, "sample-seed").set_value(6))
    assert (press(at, "previous"), tab.session.document.evidence) == (0, ASIA.evidence)
    assert (press(at, "next"), control(at, "sample-seed").value) == (1, 5)
    send(at, {"type": "present", "name": "leave"}, click)  # The scene's graph is on screen a moment longer.
    assert (author.history, author.view.revision, sent(at, "outbox")["save"], sent(at, "view")) == before
    assert (tab.session, author.view.page, author.projector) == (author, "count", False)


@pytest.mark.parametrize(
    ("page", "setup"),
    [
        ("ask", {}),
        ("ask", {"tab": "bayes", "bayes.step": 4}),
        ("count", {}),
        ("eliminate", {"step": 2}),
        ("messages", {"step": 1}),
        ("messages", {"method": "exact", "step": 1}),
        ("messages", {"method": "mean-field", "step": 1}),
        ("sample", {}),
    ],
)
def test_the_score_counts_a_question_once_and_starts_afresh(page, setup):
    def guess(text):
        run(next(box for box in at.text_input if box.label.startswith("Predict")).set_value(text))

    def reveal():
        run(next(button for button in at.button if button.label == "Reveal").click())

    def score():
        return sent(at, "heading")["place"]["score"]

    at = presenting(scene("workbench", predict=True), scene(page, predict=True, **setup))
    guess("0.284")  # Russell and Norvig's P(Burglary | both call).
    assert (score(), press(at, "next")) == ("1 of 1 right", 1)
    reveal()
    press(at, "previous", "next")
    reveal()
    assert score() == "1 of 2 right"
    presentation.start(at.session_state.session)
    run(at)
    assert (score(), str(at.session_state.session.score)) == ("", "")


def test_a_reload_carries_on_at_the_scene_and_a_link_ends_the_presentation():
    work, tab = Work(deck(scene("ask"), scene("sample"))), Connection(Session())
    browser.restore(tab, {"own": {"slot": "s", "body": packing.to_save(work)}, "presented": 1})
    assert (tab.presented, tab.session.view.page, tab.author.document.title) == (1, "sample", "Lecture")
    follow = {"type": "follow", "fragment": packing.to_fragment(work.document), "number": 1}
    receive(tab, {"client": "c", "events": [follow]})
    assert (tab.presented, tab.session.notice.text) == (None, "This document has 2 scenes.")
    tab.session.notice.action[1]()
    assert tab.presented == 0
