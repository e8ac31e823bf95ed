import html
import re
from functools import partial

import pytest
import streamlit as st

import inference
from bayesboard.editor.setups.count import EXAMPLES
from bayesboard.runtime.jobs import halt
from bayesboard.views.count import long_count
from inference import BayesNet, Factor, FactorGraph, Variable
from inference.counting import count, count_solutions, dpll
from inference.document import Document
from tests.exact.reading import column, unarranged
from tests.headless import PREDICT, canvas
from tests.language.tabbed import TabbedPage
from tests.reference import MODELS, needs_models


class Count(TabbedPage):
    name = "count"

    def type(self, text):
        if not self.at.text_area:
            self.set("Count", "typed")
        return self.set("Constraints", text)

    def text(self, css_class):
        bodies = [e.proto.body for e in self.at.get("html") if f'class="{css_class}"' in e.proto.body]
        return html.unescape(re.sub(r"<style>.*|<.*?>", "", "".join(bodies), flags=re.DOTALL))

    @property
    def verdict(self):
        return self.text("count-verdict")


def test_the_clause_chain_by_both_methods():
    page = Count("clause-chain")
    assert page.verdict == "8 solutions among 16 assignments, so Z > 0."
    assert column(page.tables[0], "count") == ["8", "8"]
    assert "“C or D” leaves only D = T" in page.go("forward", 6).words
    assert canvas(page.at)["marks"] == {"A": "T", "B": "T", "C": "F", "D": "T"}
    assert canvas(page.at)["roles"] == {"f:C or D": "related", "v:D": "focus"}
    assert "2 + 1 + 2 + 2 + 1 = **8**" in page.go("last").words
    assert "A solution is found" in page.set("Goal", "one").go("last").words
    page.open("Dynamic programming")
    for ways in (["2", "1"], ["3", "2"], ["5", "3"], ["8"]):
        assert column(page.tables[-1], "ways") == ways
        page.go("forward")
    assert "count = c_4 = 8" in page.words


def test_typed_chains():
    page = Count("asia")
    assert page.type("(A or B)(B or C)").verdict.startswith("5 solutions")
    assert page.type("(A or B)(B or C)(C or D)(D or E)").verdict.startswith("13 solutions")
    assert page.type(EXAMPLES["Clause chain of 100 variables"]).verdict.startswith("927372692193078999176 solutions")
    assert f"among about {2**100:.3e} assignments" in page.verdict
    assert column(page.tables[0], "count")[0] == "stopped unfinished"
    assert "Only the first 2,000" in page.go("last").words
    assert len(page.text("search-tree")) < 300


def test_the_support_of_hard_and_soft_constraints():
    assert Count("hard-constraint").verdict.startswith("3 solutions")
    assert Count("hard-constraint", evidence={"X": "0"}).verdict == "No solution, so Z = 0."
    assert Count("soft-constraint").verdict.startswith("9 solutions")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("A linear constraint", 3), ("No solution", 0), ("Knapsack", 5), ("Colouring a map", 6), ("Six queens", 4)],
)
def test_both_traces_of_each_example_end_at_its_count(name, expected):
    page = Count("clause-chain").type(EXAMPLES[name]).set("Branch on variables", "constrained").go("last")
    assert (f"**{expected}**" if expected else "Z = 0") in page.words
    assert page.open("Dynamic programming").go("last").words.count(f"= {expected}$$") == 1


def test_uniform_draws_reach_every_solution():
    page = Count("clause-chain").open("Uniform draws").go("last")
    assert "Different ones so far: 8." in page.words
    assert all("FF" not in "".join(row[1:]) for row in page.tables[1][1:])


def test_a_slip_is_named_and_the_text_stays():
    page = Count("clause-chain").type("A or B\nA or")
    assert "Line 2" in page.words.replace("\u2060", "")
    assert page.at.text_area[0].value == "A or B\nA or"


def test_names_that_were_not_declared_are_listed_with_the_states_assumed():
    page = Count("clause-chain").type("Z in 0..2\nX + Y + Z >= 3\nA or B")
    assert "taken as **0 or 1**: X Y; as **T or F**: A B." in page.words.replace(",", "")
    assert "Not declared" not in page.type("X, Y in 0..2\nX + Y >= 3").words


def start_from(page, opening):
    menu = page.at.menu_button(key="count-example")
    menu.click(next(option for option in menu.options if option.startswith(opening)))
    return page.run().at.text_area[0].value


def test_starting_from_an_example_loses_no_typed_constraints():
    page = Count("clause-chain").type("mine or yours")
    assert start_from(page, "Knapsack") == EXAMPLES["Knapsack"]
    assert page.at.session_state.session.constraints == "mine or yours"  # What a reload brings back.
    assert page.press("notice-action").at.text_area[0].value == "mine or yours"
    start_from(page, "No solution")
    start_from(page, "Six queens")
    page.type("second or third")
    assert start_from(page, "Yours 1") == "mine or yours"
    assert start_from(page, "Yours 1") == "second or third"


def reloaded(constraints):
    page = Count("clause-chain")
    page.at.session_state.session.constraints = constraints
    return page.set("Count", "typed")


def test_displaced_constraints_outlast_a_reload_until_they_are_emptied():
    page = reloaded("mine or yours")
    for example in ("Knapsack", "No solution"):
        page.type(start_from(page, example) + "\nP or Q")
    page = reloaded(page.at.session_state.session.constraints)
    assert page.at.text_area[0].value == EXAMPLES["No solution"] + "\nP or Q"
    assert start_from(page, "Yours 2") == "mine or yours"
    page.type("")
    assert start_from(page, "Yours 2") == EXAMPLES["Knapsack"] + "\nP or Q"
    assert len(page.at.menu_button(key="count-example").options) == len(EXAMPLES) + 1


def test_typed_constraints_become_a_model():
    page = Count("asia").type("X, Y in 0..2\nX + Y >= 3\nX + Y >= 3").press("chrome-count-keep")
    assert inference.infer(page.at.session_state.session.document.model).marginals["X"]["2"] == pytest.approx(2 / 3)
    assert page.verdict.startswith("3 solutions")


def test_a_long_sum_is_counted_by_running_totals():
    page = Count("clause-chain").type(" + ".join(f"x{i}" for i in range(20)) + " = 10")
    assert page.verdict.startswith("184756 solutions")
    assert len(canvas(page.at)["links"]) == 20
    assert "running totals" in page.open("Dynamic programming").go("forward").words


def test_a_problem_too_large_to_show_is_counted_on_request_and_not_after_cancel(monkeypatch):
    all_but_one = [f"x{a} or x{b}" for a in range(26) for b in range(a)]
    page = Count("clause-chain").type("\n".join([*all_but_one, *(f"y{i} or z{i}" for i in range(30))]))
    assert column(page.tables[0], "count") == ["stopped unfinished", "not run"]
    session, begun = page.at.session_state.session, []

    def cancelled(problem):
        begun.append(problem)
        halt(session)
        st.rerun()

    with monkeypatch.context() as patch:
        patch.setattr(long_count, "count_solutions", cancelled)
        assert "The count was cancelled." in page.press("count-anyway").words
        assert "Choose" in page.go("forward").words
        assert (len(begun), session.memo.halted, session.notice) == (1, False, None)
    assert page.press("count-anyway").verdict.startswith(f"{27 * 3**30} solutions")


def test_a_count_past_the_limit_names_it_and_the_way_on(monkeypatch):
    monkeypatch.setattr(dpll, "search", partial(dpll.search, work=-(10**9)))
    monkeypatch.setattr(long_count, "count_solutions", partial(count_solutions, work=1000))
    page = Count("clause-chain").type("\n".join(f"x{a} or x{b}" for a in range(32) for b in range(a)))
    words = re.sub("[,\u2060]", "", page.press("count-anyway").words)
    assert "limit of 1000 checks" in words and "--work" in words
    assert column(page.tables[0], "count") == ["stopped unfinished", "not run"]


def test_predict_then_reveal():
    page = Count("clause-chain", view=PREDICT).go("last")
    assert (page.verdict, column(page.tables[0], "count")) == ("", ["?", "?"])
    assert "8" not in page.words
    assert "✓ ?" in page.text("search-tree")
    assert page.guess("8").verdict.startswith("8 solutions")


def test_an_empty_model_still_takes_typed_constraints():
    page = Count(Document(BayesNet()))
    assert "nothing to count" in page.words
    assert "nothing to count" in page.type("").words
    assert page.type("A").verdict.startswith("1 solution among 2")


def test_a_count_of_thousands_of_digits():
    states = tuple(map(str, range(100)))
    graph = FactorGraph([Variable(f"v{i}", states) for i in range(2200)], {"one": Factor([], 1)})
    assert Count(unarranged(graph)).verdict.startswith("1" + "00" * 2200 + " solutions")


@needs_models
def test_alarm():
    model = inference.load(MODELS / "bnlearn/alarm.bif")
    page = Count(Document(model))
    assert page.verdict.startswith(f"{count(model)} solutions")
    assert f"{count(model):,}" in page.go("last").words
    assert str(count(model)) in page.open("Dynamic programming").go("last").words
    assert len(page.open("Uniform draws").tables[1][0]) == 11
