"""Scenes and documents that differ only in their evidence: the ghosts of the one, and the advice to save the other."""

import json
from dataclasses import replace

from bayesboard.board.graph.data import graph_data
from bayesboard.board.standalone.reader import Reader
from bayesboard.decks.introduction import lecture
from bayesboard.decks.writing import exercise
from bayesboard.editor import packing
from bayesboard.editor.gestures import clicked
from bayesboard.editor.history import History, Work
from bayesboard.editor.presentation import Presentation
from bayesboard.editor.session import Session
from bayesboard.runtime.storage.browser import has_own_work
from inference import edits
from inference.formats.native import to_json


def ghosts(deck, number):
    """As presented, which must be as published."""
    presented = graph_data(Presentation(Session(History(Work(deck))), number - 1).session, editable=True)["before"]
    reader = Reader(to_json(deck), "{}")
    list(reader.receive(json.dumps({"client": "page", "type": "open", "number": 1, "fields": {"index": number - 1}})))
    reply, *_ = reader.receive(json.dumps({"client": "board", "type": "hello", "number": 1}))
    assert json.loads(reply)["parts"]["graph"]["before"] == presented
    return presented


def test_a_scene_keeps_the_ghosts_of_the_same_network_under_other_evidence():
    deck = lecture()
    with_rain, without = 0.2 * (0.1 * 0.99 + 0.9 * 0.9), 0.8 * 0.1 * 0.9
    rain = [ghosts(deck, number)["Rain"][0] for number in (6, 11, 19)]
    assert rain == ["20.0%", f"{with_rain / (with_rain + without):.1%}", "50.0%"]
    assert ghosts(deck, 2) == ghosts(deck, 10) == {}


def test_no_ghost_comes_from_an_exercise_or_goes_into_one():
    before, after = lecture().scenes[9:11]
    hidden = [replace(scene, document=exercise(scene.document)) for scene in (before, after)]
    for scenes in ((hidden[0], after), (before, hidden[1])):
        assert ghosts(replace(lecture(), scenes=scenes), 2) == {}


def test_evidence_on_an_example_is_no_work_of_ones_own_even_after_a_reload():
    def verdicts():
        reloaded = Session(History(packing.from_save(packing.to_save(session.work), "slot")))
        return has_own_work(session), has_own_work(reloaded)

    session = Session()
    session.edit(clicked, "Rain", "T", "observe")
    assert verdicts() == (False, False)
    session.edit(edits.add_variable, "Dog")
    assert verdicts() == (True, True)
