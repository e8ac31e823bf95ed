"""Learn's Structure tab, without a browser."""

import json
import math
from dataclasses import replace

import pytest

import inference
from bayesboard.decks.writing import learn
from bayesboard.editor import setups
from bayesboard.editor.learn import source
from bayesboard.editor.learn.columns import Aliases
from bayesboard.editor.learn.structure import Study
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_structure import PANES
from bayesboard.text import markdown
from bayesboard.views.recording import worker
from inference import edits
from inference.document import Document, Scene
from inference.examples import example_document
from inference.learning.counting import counted
from inference.learning.structure.scoring import arcs_of, score_network
from inference.learning.structure.search import METHODS
from tests import headless
from tests.headless import canvas, control, go, run, sent

SECRETS = b"Quince,Medlar,Sloe\n" + b"a,x,p\na,x,q\nb,y,p\nb,y,q\n" * 5


def opened(example="sprinkler", cases=None, **setup):
    return headless.open_page("pages/learn.py", learn("structure", example, cases or {"generated": 2000}, **setup))


def uploaded(data=SECRETS, document=None):
    at = headless.open_page("pages/learn.py", document)
    source.take(at.session_state.session, data, "fruit.csv")
    Learn(at.session_state.session).tab = "structure"
    return run(at)


def choose(at, **values):
    for name, value in values.items():
        run(control(at, f"learn-structure-{name}").set_value(value))
    return at


def wish(at, parent, child, button="require-arc"):
    for name in parent, child:
        at.session_state.session.on_pick(name)
        run(at)
    return run(at.button(button).click())


def drawn(at, *styles):
    return {(parent[2:], child[2:]) for parent, child, style, _ in canvas(at)["links"] if style in styles}


def said(at):
    parts = [*at.markdown, *at.caption, *at.warning, *at.get("html")]
    return " ".join(part.value for part in parts if not part.value.startswith("<style"))


def test_the_result_shows_at_once_and_accepting_is_one_step_of_undo():
    at = opened()
    session = at.session_state.session
    session.commit(replace(session.document, description=example_document("sprinkler").description))
    before, found = session.document, inference.learn(source.dataset(session))
    assert drawn(at, "undecided") == set(found.undecided) and len(found.undecided) == 2
    assert drawn(at, "arc") == {("Rain", "Wet grass"), ("Sprinkler", "Wet grass")}
    assert "no proof of cause" in said(at)
    run(at.button("accept").click())
    assert arcs_of(session.document.model) == set(found.arcs)
    assert list(session.document.model.variables) == list(before.model.variables)
    for text in session.notice.text, session.document.description:
        assert all(" → ".join(arc) in text for arc in found.undecided)
    assert at.button("accepted").disabled
    assert before.description not in session.document.description
    session.commit(replace(session.document, description=f"My survey.\n\n{session.document.description}"))
    run(choose(at, method="chow-liu").button("accept").click())
    assert session.document.description.count("no proof of cause") == 1
    assert session.document.description.startswith("My survey.")
    session.undo()
    session.undo()
    session.undo()
    assert session.document is before


def test_the_search_is_played_with_the_nodes_staying_put():
    at = opened()
    scene, moves = canvas(at)["scene"], Study(at.session_state.session).found.moves
    assert sent(at, "transport")["steps"]["index"] == len(moves)
    assert not canvas(go(at, "first"))["links"]
    for move in moves[:-1]:
        go(at, "forward")
        highlight = {"add": "added", "remove": "removed", "reverse": "turned"}[move.kind]
        assert drawn(at, highlight) == {move.arc[::-1] if move.kind == "reverse" else move.arc}
        assert f"{move.gain + 0:+,.2f}".replace("-", "−") in said(at) and canvas(at)["scene"] == scene


def test_arcs_are_required_and_forbidden_by_clicks():
    at = choose(opened(), pane="arcs")
    session = at.session_state.session
    assert at.button("require-arc").disabled
    assert ("Wet grass", "Cloudy") in drawn(wish(at, "Wet grass", "Cloudy"), "imposed")
    wish(at, "Rain", "Cloudy", "forbid-edge")
    assert not {("Rain", "Cloudy"), ("Cloudy", "Rain")} & set(Study(session).found.arcs)
    wish(wish(at, "Cloudy", "Sprinkler"), "Sprinkler", "Wet grass")
    assert "cycle" in session.notice.text and len(Study(session).arcs("required")) == 2
    session.edit(edits.rename_variable, "Cloudy", "Grey")
    assert ("Wet grass", "Grey") in drawn(run(at), "imposed")
    assert not drawn(choose(at, required=[], forbidden=[]), "imposed")


def test_wishes_that_are_refused_can_still_be_taken_back():
    at = opened(pane="arcs", method="chow-liu", required=[["Rain", "Cloudy"], ["Sprinkler", "Cloudy"]])
    assert "only one parent" in said(at) and len(drawn(at, "imposed")) == 2
    assert not choose(at, required=[("Rain", "Cloudy")]).warning
    assert "cycle" in said(opened(required=[["Rain", "Cloudy"], ["Cloudy", "Rain"], ["Rain", "Rain"]]))


def test_the_view_does_not_quote_the_cases():
    at = choose(uploaded(), method="naive-bayes", target="Medlar", pane="arcs")
    session = at.session_state.session
    assert drawn(wish(at, "Sloe", "Quince"), "imposed") == {("Sloe", "Quince")}
    assert not any(name in json.dumps(setups.shared(session)) for name in ("Quince", "Medlar", "Sloe"))
    run(at.button("accept").click())
    assert session.document.title == "fruit" and drawn(at, "imposed") == {("Sloe", "Quince")}
    source.take(session, SECRETS.replace(b"Sloe", b"Rowan"), "other.csv")
    assert not drawn(run(at), "imposed")


def test_one_shared_name_does_not_make_it_the_same_document():
    at = uploaded(SECRETS.replace(b"Sloe", b"Rain").replace(b",p", b",T").replace(b",q", b",F"))
    assert run(at.button("accept").click()).session_state.session.document.title == "fruit"


def test_the_open_network_is_scored_against_the_result():
    model = inference.example("sprinkler")
    cases = inference.write_cases(data := inference.generate(model, 2000))
    parents = {"Rain": ["Cloudy"], "Sprinkler": ["Cloudy"], "Wet grass": ["Cloudy", "Sprinkler"]}
    document = Document(counted(model.variables.values(), parents, data, 1))
    at = choose(uploaded(cases, document), pane="compare")
    own = score_network(document.model, source.dataset(at.session_state.session))
    assert all(f"{abs(figure):,.2f}" in said(at) for figure in (own.fit, own.penalty, own.total))
    assert drawn(at, "added") == {("Rain", "Wet grass")} and drawn(at, "removed") == {("Cloudy", "Wet grass")}
    assert ":** the learned network" in said(at)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_an_equivalent_drawing_ties(missing):
    at = opened(cases={"generated": 2000, "missing": missing}, pane="compare", required=[["Rain", "Cloudy"]])
    assert "equivalent" in said(at)


def test_a_hidden_variable_is_scored_and_its_loss_is_announced():
    at = opened(cases={"generated": 300, "hidden": ["Cloudy"]}, pane="compare")
    assert "scored by EM" in said(at) and "drops what has no column" in said(at)
    assert ("Cloudy", "Rain") in drawn(at, "removed")


def test_predict_asks_which_is_better_and_then_each_score():
    at = uploaded(b"A,B\n" + b"t,t\nf,f\n" * 4)
    at.session_state.session.predict.switch(True)
    choose(run(at), pane="compare", first="required")
    apart, joined = 16 * math.log(0.5) - math.log(8), 8 * math.log(0.5) - 1.5 * math.log(8)
    for answer in "the learned network", f"{apart:.2f}", f"{joined:.2f}":
        assert f"{-joined:.2f}" not in said(at) and "Better by" not in said(at)
        run(at.text_input[0].set_value(answer))
    assert f"Better by {joined - apart:.2f}" in said(at) and str(at.session_state.session.score) == "3 of 3 right"


@pytest.mark.parametrize("example", ["hard-constraint", "oil-wildcatter", "umbrella-world"])
def test_another_kind_of_network_gives_cases_but_is_not_scored(example):
    at = opened(example, {"generated": 200}, pane="compare")
    session = at.session_state.session
    assert "Only a Bayes net" in at.warning[0].value and "in place of the open" in said(at)
    assert not choose(at, first="required").warning
    run(at.button("accept").click())
    assert type(session.document.model) is inference.BayesNet and session.notice.tone == "info"


@pytest.mark.parametrize("data", [b"A\nx\ny\n", b"A,B\nx,y\n", b"A,B,C\nx,?,u\n?,?,v\ny,?,u\n"])
def test_small_and_empty_cases_draw(data):
    at = uploaded(data, Document(inference.BayesNet()))
    for method in METHODS:
        assert not choose(at, method=method).warning
    assert "no variable in common" in choose(at, pane="compare").warning[0].value
    assert run(at.button("accept").click()).session_state.session.document.model.variables


def test_names_stay_text():
    at = uploaded(SECRETS.replace(b"Quince", b"*a* <b>"))
    assert markdown("*a* <b>") in said(at) and "*a*" not in said(at)


def test_a_mangled_set_up_reads_as_its_defaults():
    at = opened(required=[["Rain"], 3, [None, {}], ["Rain", "Gone"]], forbidden="Rain", target=[], max_parents="2")
    assert not at.warning and len(canvas(at)["links"]) == 4


@pytest.mark.parametrize("pane", PANES)
def test_each_pane_is_recorded(pane):
    document = learn("structure", "sprinkler", {"generated": 30}, pane=pane, required=[["Cloudy", "Rain"]], restarts=0)
    [one] = worker.recordings([Scene("Scene", document)], lambda _: None)
    text = json.dumps(one, allow_nan=False)
    assert "imposed" in text and "Accept" not in text and "Click" not in text


def test_a_wish_outlasts_another_column_and_fits_no_other_heading():
    number = Aliases(["smoke", "xray"], ()).of("smoke")
    assert Aliases(["Age", "smoke"], ()).column(number) == "smoke" and Aliases(["a", "b"], ()).column(number) is None
    many = Aliases(names := [f"V{i}" for i in range(1000)], ())
    assert [many.column(many.of(name)) for name in names] == names


def test_counts_that_are_shares_are_refused():
    with pytest.raises(inference.Refusal, match="add up to 1"):
        inference.learn(inference.read_cases(b"A,B,Count\nx,y,0.6\nz,w,0.4\n"))
