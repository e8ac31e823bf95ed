import re

import numpy as np
import pytest

from bayesboard.editor.learn import tables as learning
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_cases import LearnCases
from bayesboard.editor.setups.learn_tables import LearnTables
from inference import BayesNet, Factor, Variable, budget
from inference.document import Document
from inference.examples import example_document
from tests.exact.models import network
from tests.exact.reading import AWKWARD_NAMES, press, tables, words
from tests.headless import canvas, go, open_page, run, sent

MODEL = network(Rain=([], 0.2), Wet=(["Rain"], [0.9, 0.1]))
COMPLETE = "Rain,Wet\nt,t\nt,t\nt,f\nt,t\n"
GAPS = "Rain,Wet\nt,t\nf,f\nf,f\n?,t\n"


def learn(cases, model=MODEL, pseudocount=1.0, predict=False, **setup):
    at = open_page("pages/learn.py", model if isinstance(model, Document) else Document(model))
    session = at.session_state.session
    LearnCases(session).update(**({"kept": cases} if isinstance(cases, str) else cases))
    Learn(session).update(tab="tables", pseudocount=float(pseudocount))
    LearnTables(session).update(**setup)
    session.predict.switch(predict)
    return run(at), session


def cells(at):
    return [[re.sub("<br><small>(.*)</small>", r" (\1)", cell) for cell in row] for row in tables(at)[0]]


def guess(at, text):
    [box] = [box for box in at.text_input if box.label.startswith("Predict")]
    return run(box.set_value(text))


def test_a_cell_shows_its_count_fraction_posterior_and_rows():
    at, session = learn(COMPLETE)
    assert cells(at)[1:] == [["t", "0.6667 (3)", "0.3333 (1)", "4"], ["f", "0.5 (0)", "0.5 (0)", "no case"]]
    for said in (r"3 + 14 + 2 \times 1 = 0.6667", "3 / 4 = 0.75", "Dirichlet(4, 2)", "no case for 1 row of Wet"):
        assert said in words(at)
    assert [row[0] for row in tables(at)[1][1:]] == ["2", "3", "5"]
    assert sent(at, "dragging")["stops"]["3"] == {"0": "0.6", "1": "0.4", "2": "0.5", "3": "0.5"}
    LearnTables(session).cell = 2
    assert "the pseudocount alone sets it" in words(run(at)) and "from 0.025 to 0.975" in words(at)
    Learn(session).pseudocount = 0.0
    assert "it is made uniform" in words(run(at)) and cells(at)[1][1] == "0.75 (3)"


def test_only_what_is_certain_reads_as_one():
    assert cells(learn("Rain,Wet,Count\nt,t,99998\n")[0])[1][1] == "0.99999 (99,998)"


def test_a_result_is_a_proposal_until_accepted_and_that_is_one_step_of_undo():
    at, session = learn(COMPLETE)
    assert session.document.model is MODEL and canvas(at)["beliefs"]["Rain"] == ["83.3%", "16.7%"]
    press(at, "accept")
    np.testing.assert_allclose(session.document.model.factors["Wet"].table, [[4 / 6, 2 / 6], [0.5, 0.5]])
    assert "has these very tables" in words(at) and "accept" not in [button.key for button in at.button]
    press(at, "unaccept")
    assert session.document.model is MODEL and not session.history.past


def test_generated_cases_stay_as_they_are_when_their_tables_are_accepted():
    at, _ = learn({"generated": 50})
    before = cells(at)
    assert cells(press(at, "accept")) == before


def test_em_shows_each_iterations_expected_counts():
    at, _ = learn(GAPS, pseudocount=0, table="Rain")
    assert "EM converged" in words(at) and sent(at, "transport")["steps"]["index"] > 1
    share = 0.18 / 0.26
    assert cells(go(at, "first"))[1][0] == f"{(1 + share) / 4:.4} ({1 + share:.4})"
    assert [row[-1] for row in tables(at)[1]] == ["Adds", "1", f"{share:.4}"]
    assert f"from −{-np.log(0.18 * 0.72**2 * 0.26):.6}" in words(at)


def test_an_accepted_iteration_stays_on_screen():
    at, session = learn(GAPS, pseudocount=0, table="Rain")
    before = cells(go(at, "first"))
    assert cells(press(at, "accept")) == before and at.button(key="accepted").disabled
    assert session.document.model.factors["Rain"].table[0] == pytest.approx((1 + 0.18 / 0.26) / 4)


def test_a_table_that_no_gap_touches_has_its_posterior_under_em():
    assert "Dirichlet(2, 3)" in words(learn("Rain,Wet\nt,t\nf,f\nf,?\n", table="Rain")[0])


def test_predict_checks_an_expected_count_and_then_the_entry():
    at, session = learn(GAPS, pseudocount=0, table="Rain", predict=True)
    assert cells(at)[1] == ["?", "?", "?"] and not canvas(at)["beliefs"]
    assert len(tables(at)[1]) == 5 and "Adds" not in tables(at)[1][0]
    assert cells(guess(at, "1.69"))[1][0] == "?"
    assert cells(guess(at, "0.423"))[1][:2] == ["0.4231 (1.692)", "?"]
    assert str(session.score) == "2 of 2 right"


def test_a_hidden_variable_is_shaken_and_restarted():
    uniform = network(H=([], 0.5), A=(["H"], [0.5, 0.5]), B=(["H"], [0.5, 0.5]))
    at, _ = learn("A,B,Count\nt,t,40\nf,f,40\nt,f,10\nf,t,10\n", uniform, 0)
    assert "was shaken at A" in words(at) and "different tables" in words(at)
    assert f"to −{-80 * np.log(0.4) - 20 * np.log(0.1):.6}" in words(at)
    assert list(canvas(at)["badges"].values()) == ["hidden"]


def test_an_impossible_case_is_named_with_a_way_on():
    certain = network(Rain=([], 1.0), Wet=(["Rain"], [0.9, 0.1]))
    at, _ = learn(GAPS, certain)
    assert "Rows 3, 4 are impossible" in at.warning[0].value.replace("\\", "")
    assert "EM converged" in words(press(at, "random-start"))


def test_cancelled_em_keeps_what_it_found_and_carries_on():
    _, session = learn({"generated": 300, "hidden": ("Cloudy",)}, example_document("sprinkler"), most=2, restarts=0)
    LearnTables(session).most, task = 30, learning.task_of(session)

    def cancel(done):
        if done > 0.1:
            session.memo.halted = True
            raise Cancelled

    with budget.allow(watcher=cancel):
        found = learning.em_of(session, task).best.iterations
    assert 0 < found == learning.em_of(session, task).best.iterations
    session.memo.halted = False
    assert learning.em_of(session, task).best.iterations > found


@pytest.mark.parametrize("example", ["ising", "umbrella", "umbrella-world"])
def test_another_kind_of_network_is_offered_a_new_one(example):
    at, session = learn({"generated": 20}, example_document(example).model)
    assert "Tables are learned for a Bayes net" in words(at)
    press(at, "to-structure")
    assert Learn(session).tab == "structure"


def test_names_stay_text():
    variables = [Variable(name, ("<i>", "[$$]")) for name in AWKWARD_NAMES[:2]]
    a, b = AWKWARD_NAMES[:2]
    model = BayesNet(variables, {a: Factor([a], [0.5, 0.5]), b: Factor([a, b], np.full((2, 2), 0.5))})
    at, _ = learn({"generated": 30, "missing": 0.2}, model)
    assert cells(at)[0][:3] == [a, "<i>", "[$$]"]
    assert not any(re.search("<[bi]>", element.proto.body) for element in at.get("html"))


def test_long_headings_leave_room_for_what_each_row_adds():
    model = network(Rain=([], 0.2), **{f"A long name {i}": (["Rain"], [0.9, 0.1]) for i in range(4)})
    at, _ = learn({"generated": 30, "missing": 0.3}, model, table="Rain")
    assert tables(at)[1][0] == ["Row", "Rain", "A long name 0", "A long name 1", "Adds"]


def test_a_large_network_is_shown_about_the_chosen_table():
    chain = network(X0=([], 0.5), **{f"X{i}": ([f"X{i - 1}"], [0.9, 0.2]) for i in range(1, 30)})
    at, _ = learn({"generated": 20}, chain, table="X7")
    assert sorted(link[:2] for link in canvas(at)["links"]) == [["v:X6", "v:X7"], ["v:X7", "v:X8"]]
    assert "X7 and its neighbours, of 30 variables." in [caption.value.strip() for caption in at.caption]
