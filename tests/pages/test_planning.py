"""The planning lesson's room, as the user changes it. tests/planning/ checks the paths themselves."""

import json
import math
from threading import Event

import pytest
from pytest import approx

from bayesboard.editor import setups
from bayesboard.runtime import inbox
from tests.headless import keyframe, stream
from tests.pages.test_lessons import Lesson


def move(lesson, *moves):
    return send(lesson, *({"type": "handle", "move": one} for one in moves))


def send(lesson, *gestures):
    tab = lesson.at.session_state.connection
    events = [{**one, "number": tab.acknowledged[1] + 1 + at} for at, one in enumerate(gestures)]
    inbox.receive(tab, {"client": tab.acknowledged[0], "events": events})
    return lesson.rerun()


def cleared(title):
    """A point, from (1, 1.2) to (11, 6.8), with only the first obstacle left: from (2.6, 0) to (3.6, 4.4)."""
    return move(Lesson(title).set("Robot", "Point"), *[{"name": "1"}] * 3)


def labels(lesson):
    return [handle["label"] for handle in keyframe(lesson.at)["charts"]["a"]["handles"]]


def test_moves_add_up_and_every_topic_has_the_same_room():
    lesson = move(cleared("Roadmaps"), {"name": "start", "by": [0, 0.1]}, {"name": "start", "by": [0, 0.1]})
    expected = approx(math.hypot(1.6, 3) + math.hypot(8.4, 2.4), abs=0.005)
    assert lesson.figures("Visibility graph")[0] == expected
    for title in ("Quadtrees", "Random tree"):
        assert lesson.set("Topic", title).figures("Exact") == [expected]


def test_a_corner_reshapes_an_obstacle_and_one_that_leaves_the_room_is_gone():
    lesson = move(cleared("Quadtrees"), {"name": "0", "corner": 3, "by": [0.4, 1.6]})
    assert lesson.figures("Exact") == [approx(math.hypot(2, 4.8) + math.hypot(8, 0.8), abs=0.005)]
    assert move(lesson, {"name": "0", "by": [-5, 0]}).figures("Exact") == [approx(math.hypot(10, 5.6), abs=0.005)]
    assert len(labels(lesson.press("Add an obstacle"))) == 3


@pytest.mark.parametrize("title", ["Configuration space", "Roadmaps", "Quadtrees", "Random tree"])
def test_each_topic_says_why_there_is_no_path(title):
    lesson = move(cleared(title), {"name": "start", "by": [2, 0]})
    assert lesson.verdict == "fails: There is no path: the robot does not fit at the start."
    move(lesson, {"name": "start", "by": [-2, 0]}, *({"name": "0", "corner": at, "by": [0, 9]} for at in (2, 3)))
    assert lesson.verdict.startswith("fails: There is no path: the goal is walled off.")
    assert lesson.set("Robot", "Square").verdict.startswith("fails: There is no path: the goal is walled off.")
    assert move(lesson, {"name": "start", "by": [10, 5.6]}).verdict.startswith(": The start is the goal")


def test_a_preview_shows_what_the_drop_will_and_changes_nothing():
    lesson, dragged = Lesson("Random tree"), {"name": "2", "by": [0, 1.2]}
    before = lesson.outcome
    [shown] = json.loads(stream(lesson.at).answer({"move": json.dumps(dragged)}, Event()))["keyframes"]
    assert lesson.rerun().outcome == before
    assert move(lesson, dragged).outcome == shown["texts"]["outcome"] != before
    assert "refusal" in json.loads(stream(lesson.at).answer({"move": "{"}, Event()))


def test_a_preset_does_not_lose_the_users_room():
    lesson = cleared("Roadmaps")
    own = labels(lesson)
    assert labels(lesson.press("A wall with no door")) != own
    assert labels(lesson.press("Back to your room")) == own
    assert labels(send(lesson.press("A wall with no door"), {"type": "undo"})) == own
    assert len(labels(lesson.press("Undo"))) == len(own) + 1


def test_undo_takes_back_a_move_and_never_an_edit_of_the_unseen_network():
    for lesson in (Lesson("The walk"), Lesson("Roadmaps")):
        session = lesson.at.session_state.session
        session.describe("Renamed", None)
        assert send(lesson, {"type": "undo"}).at.session_state.session.document.title == "Renamed"
    usual, fewer = labels(lesson), labels(move(lesson, {"name": "0"}))
    assert labels(send(lesson, *[{"type": "undo"}] * 3)) == usual != fewer
    assert labels(send(lesson, *[{"type": "redo"}] * 3)) == fewer


def test_a_search_keeps_its_answer_until_it_has_found_it():
    lesson = Lesson("Roadmaps").reset()
    assert (lesson.figures("Visibility graph"), lesson.verdict[0]) == ([], ":")


def test_a_move_that_makes_no_sense_changes_nothing():
    lesson = Lesson("Roadmaps")
    odd = [{"name": "9"}, {"name": "-1"}, {"name": "goal"}, {"name": "0", "corner": 9, "by": [1, 1]}, {}, [], None]
    move(lesson, *odd, {"name": "start", "by": [math.nan, 0]}, {"name": "0", "corner": "x", "by": [1, 1]})
    assert "drawn" not in setups.shared(lesson.at.session_state.session)["setups"]["planning"]


@pytest.mark.parametrize(
    "change",
    [
        {"start": [99, 1]},
        {"goal": None},
        {"obstacles": 3},
        {"obstacles": [[[1, 1], [2, 2], [3, 3]]]},
        {"obstacles": [[[1, 1], [2, 1], [2, 1e300]]]},
        {"obstacles": [[[1, 1], [2, 1], [2, 2]]] * 21},
    ],
    ids=str,
)
def test_a_links_room_that_is_no_room_gives_the_usual_one(change):
    lesson = Lesson("Roadmaps")
    usual, room = labels(lesson), {"obstacles": [], "start": [1, 1], "goal": [2, 2]}
    for drawn, expected in ((room, ["Start, at 1, 1", "Goal, at 2, 2"]), (room | change, usual)):
        view = {"setups": {"planning": {"topic": "Roadmaps", "room": "own", "drawn": drawn}}}
        lesson.at.session_state.session.view.load(view, ["planning"])
        assert labels(lesson.rerun()) == expected
