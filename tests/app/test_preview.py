import pytest

from bayesboard.board.graph.data import graph_data
from bayesboard.runtime.connection import Connection
from bayesboard.runtime.preview import preview
from tests.app.test_gestures import send, start


def drawn(example="sprinkler"):
    session = start(example)
    graph_data(session, editable=True)
    return session, Connection(session, restored=True)


def click(session, node="v:Rain", state="T", mode="observe"):
    return {"node": node, "state": state, "mode": mode, "question": session.question}


@pytest.mark.parametrize("mode", ["observe", "or", "do"])
def test_a_preview_changes_nothing_and_shows_what_the_click_will(mode):
    session, tab = drawn()
    history, shown = session.history, preview(tab, click(session, mode=mode))
    assert session.history is history
    send(session, "observe", node="v:Rain", state="T", mode=mode)
    assert shown == {
        name: {"alarm": False, "question": session.question, **graph_data(session)}[name] for name in shown
    }
    assert shown["status"] == ("P(evidence) = 0.927" if mode == "do" else "P(evidence) = 0.4581")


def test_there_is_no_preview_of_hidden_answers_or_of_another_question():
    session, tab = drawn()
    stale = click(session)
    send(session, "retract")
    assert preview(tab, stale) is None
    session.predict.switch(True)
    assert preview(tab, click(session)) is None


@pytest.mark.parametrize("wrong", [{"node": "v:Snow"}, {"state": "maybe"}, {"node": ""}])
def test_a_click_on_nothing_is_left_to_the_page(wrong):
    session, tab = drawn()
    assert preview(tab, click(session, **wrong)) is None


def test_impossible_evidence_is_left_to_the_page():
    session, tab = drawn()
    send(session, "observe", node="v:Sprinkler", state="F", mode="observe")
    assert preview(tab, click(session, state="F")) is None
