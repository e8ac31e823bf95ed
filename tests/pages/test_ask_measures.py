"""The working of E, Var, H, I and arithmetic on answers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesboard.decks.writing import ask, exercise
from bayesboard.views.ask import measure
from inference.document import Document
from inference.language.calculation_parser import parse_question
from inference.language.calculations import answer
from tests.exact.reading import column
from tests.export.test_recording import frames, recorded
from tests.headless import PREDICT
from tests.language.test_questions import dice, random_event
from tests.pages.test_ask import Ask, numbers_on_cards
from tests.reference import problems


@settings(max_examples=30)
@given(problems(), st.integers(0, 2**32))
def test_the_terms_add_up_to_the_answer(problem, seed):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    x, y, z = map(str, rng.choice(list(model.variables), 3))
    a, b = (random_event(rng, model, 1)[0] for _ in range(2))
    for text in (
        f"E({a} - 3 * {b} | {z})",
        f"Var({a} - 3 * {b})",
        f"H({x}, {a} | {z})",
        f"I({x}; {y}, {a} | {z}, {b})",
    ):
        result = answer(model, parse_question(model, text), evidence)
        cell = (0,) * len(result.variables)
        steps, columns = measure.derive(result, cell)
        assert np.sum(columns["term"]) == pytest.approx(float(result.table[cell]), abs=1e-9, nan_ok=True)
        assert ("undefined" in steps[-1].equation) == np.isnan(result.table[cell])


def test_the_definition_comes_first_and_then_the_numbers():
    page = Ask("soft-constraint").ask("E(X | Y=0)")
    assert r"E(X \mid Y=0) = \sum_X P(X \mid Y=0) \cdot X" in page.words
    assert column(page.tables[0], "term") == ["0", "0.333333", "0.666667"]
    assert "0.666667" not in page.go("first").words + str(page.tables)
    page = Ask("asia").ask("H(smoke)")
    assert r"-(0.5 \log_2 0.5 + 0.5 \log_2 0.5)" in page.words
    page.ask("P(lung=yes | smoke=yes) - P(lung=yes) + 0 * P(lung = yes)")
    assert r"\frac0.050.5 = 0.1" in page.words and "0.1 - 0.055 + 0" in page.words
    assert page.words.count("P(lung=yes) = 0.055") == 1
    assert "divides by zero" in page.ask("1 / P(+lung, -either)").words
    assert r"\mathbf0.621253" in page.ask("1 * E(lung)").set("Evidence", True).words


def test_predict_hides_every_number_and_takes_a_negative_guess():
    page = Ask("asia", view=PREDICT)
    for text in ("E(lung)", "P(lung=yes | smoke=no) - P(lung=yes)"):
        assert "0.0" not in page.ask(text).go("last").words + str(page.tables)
        assert not numbers_on_cards(page)
    assert "Not right" in page.guess("0.045").words
    assert "0.01 - 0.055" in page.guess("-0.045").words


def test_the_working_stays_short_for_many_rows_and_many_answers():
    total, model = dice(12)
    page = Ask(Document(model))
    for text in (f"Var({total})", "H(d0, d1, d2, d3)", " + ".join(f"E({name})" for name in model.variables)):
        assert len(page.ask(text).words) < 1200 and len(page.tables[0]) <= 9
    assert r"\mathbf42" in page.words


def test_a_comparison_shows_its_sides_and_is_true_or_false():
    page = Ask("asia").ask("P(+lung, +smoke) = P(+lung) * P(+smoke)")
    assert r"0.055 \cdot 0.5 = 0.0275" in page.words and "0.05 > 0.0275" in page.words
    assert "The statement is false" in page.words.replace("*", "")
    page.ask("P(+lung | smoke) > P(+lung)")
    assert column(page.tables[0], "the sides") == ["0.1 > 0.055", "0.01 < 0.055"]
    assert column(page.tables[0], "answer") == ["true", "false"] and "in 1 of 2 rows" in page.words
    assert r"0.055 \cdot 100%" in page.ask("P(+lung) * 100%").words and "= 5.5%" in page.words
    page.ask("I(lung; xray | smoke)")
    assert column(page.tables[0], "P(lung, xray | smoke)")[0] == "0.098"


def test_predict_asks_whether_a_comparison_is_true():
    page = Ask("asia", view=PREDICT).ask("P(+lung | smoke) < P(+lung)").go("last")
    assert not any(secret in (page.words + str(page.tables)).lower() for secret in ("0.0", "false", "true"))
    assert "Not right" in page.guess("true").words
    assert "0.1 > 0.055" in page.guess("false").words


def test_a_published_comparison_keeps_an_exercises_secret():
    scene = ask("question", "asia", text="P(+lung | smoke) < 2 * P(+lung)")
    one, quizzed = recorded(scene, exercise(scene))
    assert "statement is" in str(frames(one)) and "statement is" in str(frames(quizzed))
    hidden = str([frame["tree"] for frame in frames(quizzed) if not frame["needs"]])
    assert "the sides" in hidden and not any(secret in hidden for secret in ("0.11", "statement is", "every row"))


@pytest.mark.parametrize("example", ["soft-constraint", "asia"])
def test_the_examples_on_offer_can_be_asked(example):
    page = Ask(example)
    page.at.session_state["ask-picker"] = True
    offered = [button.label for button in page.run().at.button if button.key.startswith("ask-example")]
    texts = [label.replace("\\", "").replace("\u2060", "") for label in offered]
    assert {"E", "Var", "H", "I"} <= {text.partition("(")[0] for text in texts}
    assert all(parse_question(page.at.session_state.session.document.model, text) for text in texts)
