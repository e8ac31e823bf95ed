"""The widget's Python side, with this test in the browser's place."""

import json
import pickle
import sys

import pytest

import bayesboard
import inference
from inference import edits
from inference.document import Document, Node, Scene
from inference.examples import example_document

ASIA = inference.example("asia")


class Browser:
    def __init__(self, board):
        self.board, self.replies, self.graph, self.number = board, [], {}, 0
        board.send = self.receive
        self.send("hello")

    def receive(self, reply):
        self.replies.append(reply := json.loads(json.dumps(reply, allow_nan=False)))
        self.graph |= reply.get("parts", {}).get("graph", {})

    def send(self, kind, **fields):
        self.number += 1
        self.board._receive({"type": kind, "fields": fields, "client": "tab", "number": self.number})


@pytest.fixture
def board():
    shown = bayesboard.show(ASIA, {"xray": "yes"})
    yield shown
    shown.close()


def test_edits_are_read_back(board):
    browser = Browser(board)
    browser.send("observe", node="v:dysp", state="yes", mode="do")
    assert board.evidence == {"xray": "yes", "dysp": inference.Do("yes")}
    assert board.model is ASIA
    browser.send("type", name="smoke", cell=0, text="1/4")
    assert board.model is ASIA
    browser.send("type", name="smoke", cell=1, text="75%")
    assert board.model.factors["smoke"].table.tolist() == [0.25, 0.75]
    browser.send("move", positions={"v:tub": [7, 9]})
    assert board.document.positions[Node("variable", "tub")] == (7, 9)
    # marimo runs its cells again for these: not for a move, nor for an unfinished table.
    assert [reply["edited"] for reply in browser.replies if "edited" in reply] == [["tab", 2], ["tab", 4]]


def test_the_board_follows_an_assignment_and_can_undo_it(board):
    browser = Browser(board)
    board.evidence |= {"dysp": "yes"}
    assert browser.graph["exact"]["lung"] == ["62.1%", "37.9%"]
    board.model = inference.example("sprinkler")
    assert (board.evidence, browser.graph["exact"]["Rain"]) == ({}, ["50.0%", "50.0%"])
    board.document = example_document("grades")
    assert not browser.graph["network"]
    for _ in range(3):
        browser.send("undo")
    assert (board.model, board.evidence) == (ASIA, {"xray": "yes"})


def test_a_new_model_keeps_the_findings_and_places_that_fit(board):
    board.evidence |= {"asia": "no"}
    places = board.document.positions
    board.model = edits.set_table(Document(ASIA), "smoke", [0.2, 0.8]).model
    assert (board.evidence, board.document.positions) == ({"xray": "yes", "asia": "no"}, places)
    variables = [inference.Variable("xray", ("clear", "not")), inference.Variable("asia", ("no", "once", "often"))]
    board.model = inference.FactorGraph(variables)
    assert board.evidence == {"asia": "no"}


def test_observers_hear_of_real_changes_and_find_the_traits_agreeing(board):
    heard = []
    board.observe(lambda change: heard.append((change.new, board.document.evidence)), "evidence")
    browser = Browser(board)
    browser.send("move", positions={"v:tub": [7, 9]})
    board.evidence = {"xray": "yes"}
    assert heard == []
    browser.send("retract")
    board.evidence = {"tub": "no"}
    assert heard == [({}, {}), ({"tub": "no"}, {"tub": "no"})]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("evidence", {"xray": "maybe"}, inference.UnknownName),
        ("evidence", "xray", TypeError),
        ("model", "asia", TypeError),
        ("document", ASIA, TypeError),
        ("document", Document(ASIA, {"Rain": "T"}), inference.UnknownName),
    ],
)
def test_a_bad_assignment_changes_nothing(board, name, value, error):
    before = board.document
    with pytest.raises(error):
        setattr(board, name, value)
    assert board.document is before


def test_evidence_cannot_be_changed_behind_the_boards_back(board):
    with pytest.raises(TypeError, match="Assign"):
        board.evidence["dysp"] = "yes"
    assert json.dumps(board.evidence) == '{"xray": "yes"}'
    assert pickle.loads(pickle.dumps(board.evidence)) == {"xray": "yes"}


def test_a_document_keeps_its_view_and_scenes():
    given = Document(ASIA, view={"page": "ask"}, scenes=(Scene("One", Document(ASIA)),))
    board = bayesboard.show(given)
    Browser(board).send("observe", node="v:dysp", state="yes", mode="observe")
    assert (board.document.view, board.document.scenes) == (given.view, given.scenes)


def test_a_board_is_small_to_send_and_to_save(board):
    assert len(json.dumps(board.get_state())) < 30_000
    assert "<img" in board._repr_mimebundle_()[0]["text/html"]


def test_without_anywidget_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    monkeypatch.delitem(sys.modules, "bayesboard.notebook.widget", raising=False)
    monkeypatch.delattr("bayesboard.notebook.widget", raising=False)
    with pytest.raises(ImportError, match=r"bayesboard\[notebook\]"):
        bayesboard.show(ASIA)
