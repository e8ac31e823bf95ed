from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inference
from bayesboard.editor.setups.ask import TABS
from bayesboard.views.ask import typeset
from bayesboard.views.ask.derivation import CellDerivation
from bayesboard.views.steps import maths
from inference import BayesNet, Do, Factor, FactorGraph, Variable
from inference.document import Document
from inference.evidence import Likelihood
from inference.examples import example_document
from inference.language import probabilities, questions
from inference.language.calculation_parser import parse_question
from tests.exact.models import pairwise
from tests.exact.reading import column, unarranged
from tests.headless import PREDICT, canvas
from tests.language.tabbed import TabbedPage
from tests.language.test_questions import random_event
from tests.reference import MODELS, needs_models, problems

WORKING = {"setups": {"ask": {"bayes.show": "working"}}}


class Ask(TabbedPage):
    name = "ask"

    def ask(self, text):
        return self.set("Question", text)

    def click(self, name):
        self.at.session_state.session.on_pick(name)
        return self.run()

    def marked(self):
        return next(e.proto.body for e in self.at.get("html") if "step-table" in e.proto.body).count('class="marked"')


@given(problems(), st.integers(0, 2**32))
def test_the_marked_rows_add_up_and_the_last_step_is_the_engines_answer(problem, seed):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    name = str(rng.choice(list(model.variables)))
    text = f"P({name}, {random_event(rng, model)[0]} | {random_event(rng, model, 1)[0]})"
    result = probabilities.probability(model, parse_question(model, text), evidence, beside=list(model.variables))
    cell = (int(rng.integers(len(model.variables[name]))),)
    derivation = CellDerivation(model, result, evidence, cell)
    _, below, above, last = derivation.steps()
    bottom, top = (np.exp(derivation.joint.logs[step.rows]).sum() for step in (below, above))
    if bottom == 0:
        assert last.equation.endswith("is undefined}")
    else:
        answer = questions.ask(model, text, evidence).table[cell]
        assert top / bottom == pytest.approx(answer)
        assert last.equation.endswith(f"= {maths.number(answer)}")


def test_grades():
    page = Ask("grades").ask("P(Course | Homework=B+)")
    assert column(page.tables[1], "answer") == ["0.411765", "0.352941", "0.235294"]
    assert "P(Homework=B+) = 0.07 + 0.06 + 0.04 = 0.17" in page.words
    assert page.marked() == 1
    page.go("first").go("forward")
    assert (page.marked(), column(page.tables[1], "answer")) == (3, ["?"] * 3)
    page.open("Bayes’ rule").set("Observation", "Homework = B+").set("Show", "working")
    assert column(page.tables[0], "prior") == ["0.45", "0.38", "0.17"]
    assert column(page.tables[0], "posterior") == ["0.411765", "0.352941", "0.235294"]
    assert "By the numbers: dependent" in page.open("Independence").words


def test_the_weather_is_independent_by_its_numbers_alone():
    page = Ask("weather", "Independence")
    assert "not separated" in page.words
    assert "By the numbers: independent" in page.words
    [table] = page.tables
    assert column(table, "joint") == column(table, "product") == ["0.09", "0.15", "0.06", "0.21", "0.35", "0.14"]
    assert (column(table, "P(Weather)")[::3], column(table, "P(Price)")[:3]) == (["0.3", "0.7"], ["0.3", "0.5", "0.2"])


def test_hard_and_soft_constraints():
    page = Ask("hard-constraint")
    assert "+ 1 = 3" in page.ask("Z").words
    assert "the answer is undefined" in page.ask("P(Y | X=0)").words
    assert column(page.tables[1], "answer") == ["undefined"] * 3
    assert r"P(X + Y \ge 3) = \frac915 = 0.6" in Ask("soft-constraint").ask("P(X + Y >= 3)").words


def test_the_rusty_robot():
    page = Ask("rusty-robot")
    assert r"\frac10562964 = 0.356275" in page.ask("P(Rusty | Rains=T)").words
    assert r"\frac45011532" in page.ask("P(Rains=T, Outside=T, Wet=T, Metal=T, Rusty=T)").words
    page.open("Best explanation")
    assert r"weight = 3 \cdot 3 \cdot 2 \cdot 5 \cdot 1 \cdot 10 \cdot 3 = 2700" in page.words
    assert canvas(page.at)["marks"] == {"Rains": "F", "Outside": "T", "Wet": "F", "Metal": "T", "Rusty": "F"}
    assert r"\frac19082964" in page.set("Most probable states of", ["Rusty"]).set("Given", "Rains=T").words
    assert "Free parameters: 13." in page.open("Factorisation").words


def test_a_question_means_what_it_says_until_the_evidence_is_added():
    page = Ask("asia").ask("P(lung=yes | do(xray=yes))")
    assert "= 0.055" in page.words
    assert "= 0.621253" in page.ask("P(lung=yes)").set("Evidence", True).words
    assert "Did you mean “lung”" in page.ask("P(lugn)").words


def numbers_on_cards(page):
    return canvas(page.at)["exact"]


def test_the_cards_take_as_given_what_the_answer_does():
    page = Ask("sprinkler", evidence={"Sprinkler": "T", "Wet grass": "T"})
    assert canvas(page.at)["findings"].keys() == {"Sprinkler", "Wet grass"}
    page.ask("P(Rain=T | Sprinkler=T)")
    assert "= 0.3$" in page.words and numbers_on_cards(page)["Rain"][0] == "30.0%"
    assert (canvas(page.at)["status"], canvas(page.at)["badges"]) == ("Given Sprinkler=T", {"v:Wet grass": "not used"})
    assert numbers_on_cards(page.ask("P(Rain=T | do(Sprinkler=T))"))["Rain"][0] == "50.0%"
    assert numbers_on_cards(page.ask("P(Rain=T | Rain or Cloudy)"))["Rain"][0] == f"{0.5 / 0.6:.1%}"
    assert numbers_on_cards(page.ask("P(Wet grass | do(Sprinkler))"))["Wet grass"][0] == f"{(0.99 + 0.9) / 2:.1%}"
    assert (canvas(page.at)["status"], canvas(page.at)["badges"]) == ("Given do(Sprinkler = T)", {})
    assert canvas(page.ask("P(Rain)").set("Evidence", True).at)["findings"].keys() == {"Sprinkler", "Wet grass"}


@pytest.mark.parametrize("tab", ["Bayes’ rule", "Independence", "Best explanation", "Draw"])
def test_every_views_cards_follow_its_evidence_switch(tab):
    page = Ask("sprinkler", tab, evidence={"Cloudy": "T"} if tab == "Independence" else {"Wet grass": "T"})
    if tab == "Bayes’ rule":
        page.set("Hypothesis", "Cloudy = T").set("Observation", "Rain = T")
    assert numbers_on_cards(page.set("Evidence", False))["Cloudy"][0] == ("80.0%" if tab == "Bayes’ rule" else "50.0%")


def test_predict_hides_the_cards_of_a_typed_condition():
    assert not numbers_on_cards(Ask("sprinkler", view=PREDICT).ask("P(Rain=T | Sprinkler=T)"))


def test_the_working_for_each_intervention_has_no_probability_for_what_was_set():
    page = Ask("asia").ask("P(lung=yes | do(smoke))").set("Show", "working")
    assert column(page.tables[0], "probability") == ["0.1", "0.9", "0.01", "0.99"]
    assert r"P(lung=yes \mid \mathrmdo(smoke=yes)) = 0.1" in page.words and "0.5" not in page.words
    page.ask("P(lung=yes | do(smoke), either=yes)")
    assert rf"\frac0.1{0.1 + 0.9 * 0.0104:.6g}" in page.words


def test_picking_writes_the_question():
    page = Ask("sprinkler")
    for label, picked in {"The probability of": ["Rain=T", '"Wet grass"'], "Given": ["Cloudy"]}.items():
        page.at.session_state["ask-picker"] = True
        page.run().at.session_state["ask-picker"] = True
        page.set(label, picked)
    assert page.at.text_input[0].value == 'P(Rain=T, "Wet grass" | Cloudy)'


def test_bayes_rule_within_a_context():
    page = Ask("asia", "Bayes’ rule", evidence={}).set("Show", "working")
    page.set("Hypothesis", "lung = yes").set("Observation", "either = yes")
    assert column(page.set("Context", "smoke=yes").tables[0], "posterior")[0] == f"{0.1 / (0.1 + 0.9 * 0.0104):.6g}"


def test_blockers_and_the_active_path_are_drawn():
    page = Ask("asia", "Independence", evidence={}).set("Is", "tub").set("independent of", "smoke")
    assert "By the graph: d-separated" in page.words
    assert canvas(page.at)["badges"] == {"v:either": "blocks"}
    assert canvas(page.go("forward").at)["badges"] == {"v:dysp": "blocks"}
    assert "opened because xray is given" in page.click("xray").words
    assert [link[1:3] for link in canvas(page.at)["links"]] == [[f"v:{n}", "lit"] for n in ("either", "lung", "smoke")]


def test_blanket_and_parameters():
    page = Ask("asia", "Factorisation").click("lung")
    assert "Free parameters: 18.** One joint table would need 255" in page.words
    assert set(canvas(page.at)["roles"]) == {"v:lung", "v:smoke", "v:either", "v:tub"}


def test_draws_follow_the_condition():
    page = Ask("rusty-robot", "Draw").go("last")
    assert float(canvas(page.at)["beliefs"]["Rusty"][0][:-1]) == pytest.approx(100 * 3828 / 11532, abs=5)
    [table] = page.set("Given", "Rains xor Rusty").go("last").tables
    assert len(table) > 2
    assert all(a != b for a, b in zip(column(table, "Rains"), column(table, "Rusty"), strict=True))


def test_predict_then_reveal():
    page = Ask("rusty-robot", view=PREDICT).ask("P(Rusty | Rains=T)").go("last")
    assert "0.356" not in page.words + str(page.tables)
    assert "Not right" in page.guess("0.5").words
    assert "= 0.356275" in page.guess("1056/2964").words
    assert "posterior" not in page.open("Bayes’ rule").set("Show", "working").go("last").tables[0][0]
    assert not canvas(page.open("Best explanation").at)["marks"]
    assert "Free parameters" not in page.open("Factorisation").words
    assert "By the" not in page.open("Independence").words
    assert "Right." in page.set("Your prediction", "Dependent").words
    assert str(page.at.session_state.session.score) == "2 of 2 right"


@pytest.mark.parametrize(
    "document",
    [
        Document(BayesNet([Variable("Only", ["a"])], {"Only": Factor(["Only"], [1])})),
        Document(FactorGraph([Variable(name, ("a", "b")) for name in "XY"], {"zero": Factor([], 0)})),
        replace(example_document("asia"), evidence={"lung": "yes", "either": "no"}),
        replace(example_document("asia"), evidence={"lung": Do("yes"), "xray": Likelihood((0.8, 0.1))}),
        unarranged(pairwise(nx.complete_graph(60))),
    ],
    ids=["one state", "Z = 0", "impossible", "soft", "too large"],
)
def test_every_view_answers_or_says_why_not(document):
    page = Ask(document, view=WORKING)
    for tab in TABS.values():
        assert page.open(tab).tables or page.at.warning or "not known" in page.words
        assert canvas(page.at)["scene"]


def test_an_empty_model():
    assert "nothing to ask" in Ask(Document(BayesNet())).words


@needs_models
def test_alarm():
    model = inference.load(MODELS / "bnlearn/alarm.bif")
    page = Ask(Document(model, {"BP": "LOW"}), view=WORKING).ask("P(LVFAILURE | BP=LOW)")
    expected = inference.infer(model, {"BP": "LOW"}).marginals["LVFAILURE"]
    assert column(page.tables[1], "answer") == [f"{p:.6g}" for p in expected.values()]
    page.ask(f"P({', '.join(list(model.variables)[:10])})")
    assert "No joint table" in page.go("first").words
    assert len(page.tables[0]) == 17
    assert all(page.open(tab).tables for tab in TABS.values())
    assert "Free parameters: 509." in page.open("Factorisation").words


def test_events_are_typeset_with_the_brackets_they_need():
    model = inference.example("soft-constraint")
    [event] = parse_question(model, "P((X - (Y - 1)) * 2 >= X^2 and (X = 1 or not Y in {0, 1}))").asked.events
    assert typeset.formula(event).replace(r"\text", "").replace("{", "").replace("}", "") == (
        r"(X - (Y - 1)) \cdot 2 \ge X^2 \land (X=1 \lor \lnot (Y \in \0, 1\))"
    )
