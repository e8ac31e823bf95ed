"""Learn's Test tab."""

import json

import numpy as np
import pytest

from bayesboard.board.learn import scores
from bayesboard.decks.writing import exercise, on
from bayesboard.editor import setups
from bayesboard.editor.learn import source, trial
from bayesboard.editor.setups.learn import Learn
from inference import BayesNet, Factor, Variable, example
from inference.document import Document
from inference.learning.evaluation import evaluate
from inference.learning.generating import generate
from inference.learning.writing import write_cases
from tests import headless
from tests.export.test_recording import HANDS_ON, frames, html, leaves, recorded, words
from tests.learning.test_evaluation import PAIR, pairs


def trying(network, cases=1000, more=(), **setup):
    values = {f"test.{name}": value for name, value in setup.items()}
    return on("learn", network, tab="test", **{"cases.generated": cases}, **values, **dict(more))


def opened(*arguments, **setup):
    return headless.open_page("pages/learn.py", trying(*arguments, **setup))


def with_file(network, data, **setup):
    at = opened(network, 0, **setup)
    source.take(at.session_state.session, data, "cases.csv")
    return headless.run(at)


def said(at):
    shown = [part.value for kind in ("html", "caption", "warning", "info") for part in at.get(kind)]
    return words(" ".join(text for text in shown if not text.startswith("<style")).replace("\\", ""))


def test_without_cases_it_offers_some():
    assert opened("asia", 0).button(key="get-cases")


def test_the_default_learns_the_tables_from_the_other_cases():
    at = opened("asia", target="bronc")
    assert "predicts bronc better than the baseline" in said(at) and "from: 700. Held out and tested: 300" in said(at)
    assert "from: 500. Held out and tested: 500" in said(headless.set_up(at, **{"test-share": 50}))
    assert "Cases tested: all 1,000" in said(headless.set_up(at, **{"test-tested": "network"}))


def test_a_table_that_is_kept_under_tables_is_tested_as_it_is():
    session = opened("asia", more={"tables.keep": ["either"]}).session_state.session
    tested, own = trial.prepare(session, "tables").model.factors, session.document.model.factors
    assert [name for name in own if tested[name] is own[name]] == ["either"]


def test_nothing_of_the_open_tables_leaks_even_through_em():
    data, model = write_cases(generate(example("sprinkler"), 300, missing=0.3)), example("sprinkler")
    other = model.rebuilt(factors={n: Factor(f.scope, f.table[..., ::-1]) for n, f in model.factors.items()})
    first, second = (
        trial.prepare(with_file(Document(m), data).session_state.session, "tables") for m in (model, other)
    )
    assert all((first.model.factors[name].table == second.model.factors[name].table).all() for name in model.factors)
    assert set(first.cases.rows).isdisjoint(first.training.rows)


def test_a_hidden_cause_is_learned_well_enough_to_predict():
    at = opened("sprinkler", 2000, {"cases.hidden": ["Cloudy", "WetGrass"]}, target="Rain")
    assert "better than the baseline" in said(at) and headless.canvas(at)["roles"]["v:Cloudy"] == "faded"


def test_the_structure_tabs_search_is_the_one_tested():
    at = opened("asia", more={"structure.method": "naive-bayes", "structure.target": "lung"}, tested="structure")
    assert "Naive Bayes, as set under Structure" in said(at) and "predicts lung" in said(at)
    assert [link[0] for link in headless.canvas(at)["links"]] == ["v:lung"] * 7


def test_cases_of_another_subject_are_tested_and_never_quoted_in_a_link():
    at = with_file("asia", b"Secret,Private,Count\nhigh,up,400\nhigh,down,100\nlow,up,90\nlow,down,410\n")
    session = at.session_state.session
    assert list(trial.ways(session)) == ["structure"] and "predicts Private better" in said(at)
    session.on_pick("Secret")
    assert "predicts Secret better" in said(headless.run(at)) and "tested: 300" in said(at)
    assert "Secret" not in json.dumps(setups.shared(session))


def test_rows_that_are_not_scored_are_named():
    at = with_file(Document(PAIR), b"X,Y\na,y\na,\nnever,y\nc,n\nb,y\n", tested="network", target="Y")
    for text in ("Row 3 is not scored", "Row 4 is not scored", "Row 5 is given probability 0", "tie", "is infinite"):
        assert text in said(at)


@pytest.mark.parametrize("network", ["grades", "umbrella", "umbrella-world", "monty-hall"])
@pytest.mark.parametrize("tested", ["tables", "network"])
def test_every_kind_is_tested_in_a_way_that_it_allows(network, tested):
    assert "Baseline" in said(opened(network, 200, tested=tested, calibrated=99))


def test_one_case_is_refused_and_the_controls_stay():
    at = opened("asia", 1)
    assert "two cases or more" in said(at) and "Too few" in said(headless.set_up(at, **{"test-tested": "network"}))


@pytest.mark.parametrize(
    ("rows", "works", "text"),
    [
        ([(800, "a", "y"), (200, "a", "n"), (500, "c", "y")], True, "better than"),
        ([(100, "a", "y"), (900, "a", "n")], False, "worse than"),
        ([(30, "a", "y"), (10, "a", "n")], None, "cannot tell"),
        ([(80, "a", "y"), (20, "a", "n")], None, "no better than"),
        ([(3, "a", "y")], None, "Too few cases"),
    ],
)
def test_the_verdict(rows, works, text):
    verdict = scores.verdict(evaluate(PAIR, pairs(*rows), "Y"))
    assert verdict.works is works and text in verdict.sentence


def test_a_large_confusion_matrix_puts_rare_states_together():
    variable = Variable("V", ("<img>", *map(str, range(29))))
    model = BayesNet([variable], {"V": Factor(["V"], np.arange(30, 0, -1) / 465)})
    table = scores.confusion(evaluate(model, generate(model, 500), "V"))
    assert table.count("<tr") == 13 and "19 others" in table and "<img>" not in table
    cells = [row.split("</td>")[1:-2] for row in table.split("<tr")[2:]]
    assert sum(int(cell.rpartition(">")[2]) for row in cells for cell in row) == 500


def test_predict_asks_who_wins():
    at = headless.open_page("pages/learn.py", exercise(trying("asia", target="bronc")))
    assert "Baseline" not in said(at)
    [guess] = [box for box in at.text_input if "lower log" in box.label]
    assert "Baseline" in said(headless.run(guess.set_value("network")))


def test_it_is_recorded():
    plain, asked = recorded(trying("student", tested="structure"), exercise(trying("asia")))
    [frame] = frames(plain)
    text = words(html(frame["tree"]))
    assert "Target Grade" in text and "Baseline" in text and not HANDS_ON.search(text)
    assert any("chart" in part for part in leaves(frame["tree"]))
    assert ["Baseline" in html(frame["tree"]) for frame in frames(asked)] == [False, True]


def test_arcs_that_were_learned_from_noise_are_not_tested_on_the_cases_that_gave_them():
    noise = np.random.default_rng(3).choice(["a", "b"], (150, 40))
    text = "\n".join(map(",".join, [[f"V{i}" for i in range(40)], *noise]))
    at = with_file("sprinkler", text.encode())
    session = at.session_state.session
    Learn(session).tab = "structure"
    headless.run(headless.run(at).button(key="accept").click())
    Learn(session).tab = "test"
    assert headless.control(headless.run(at), "learn-test-tested").value == "structure" and not session.notice
    assert "better than the baseline" not in said(at)
    assert any("flatter" in line.value for line in headless.set_up(at, **{"test-tested": "tables"}).markdown)


def test_a_case_with_no_value_of_the_target_is_not_counted_as_tested():
    at = with_file("asia", b"smoke,bronc\nyes,yes\nno,no\nyes,?\n", target="bronc", tested="network")
    assert "Cases tested: 2 of 3." in said(at)
