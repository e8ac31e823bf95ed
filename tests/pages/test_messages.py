import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

import inference
from bayesboard.views.messages import field_trace, propagation_trace, tree_trace
from bayesboard.views.messages.field_trace import FieldTrace
from bayesboard.views.messages.propagation_trace import PropagationTrace
from bayesboard.views.messages.tree_trace import TreeTrace
from bayesboard.views.steps.terms import summed_onto
from inference import BayesNet, Do, infer
from inference.answer import by_state
from inference.document import Document
from inference.evidence import Likelihood
from inference.exact.potential import probabilities
from inference.examples import example_document
from tests.exact.models import pairwise
from tests.exact.reading import column, press, tables, unarranged, words
from tests.headless import PREDICT, canvas, go, open_page, run, set_up
from tests.reference import MODELS, enumerate_posterior, largest_error, needs_models, problems

METHODS = ["bp", "exact", "mean-field"]


def page(document, method=None, **changes):
    document = example_document(document) if isinstance(document, str) else document
    at = open_page("pages/messages.py", replace(document, **changes))
    return set_up(at, method=method) if method else at


@settings(max_examples=60)
@given(problems(), st.sampled_from([0, 0.3]))
def test_each_message_follows_from_its_working_and_the_last_gives_the_engines_beliefs(problem, damping):
    assume(enumerate_posterior(*problem)[0] > 0)
    trace = PropagationTrace(*problem, damping, None)
    for count in range(1, min(len(trace.timeline) - 1, 80)):
        moment = trace.after_message(count)
        step, extra = trace.calculation(moment)
        expected = summed_onto(trace.model, step.used, step.made.scope, step.summed).logs
        if "previous" in extra:
            expected = (1 - damping) * expected + damping * extra["previous"]
        sent = np.exp(trace.logs(moment, moment.sent[-1]))
        assert sent == approx(np.exp(expected) if trace.graph.is_tree else probabilities(expected))
    answer = infer(*problem, "bp", damping=damping)
    for last in (trace.after_message(len(trace.timeline) - 1), trace.after_round(len(trace.rounds) - 1)):
        assert by_state(trace.model, trace.graph.beliefs(last.to_variable)) == answer.marginals


@given(problems(size=6))
def test_the_cliques_end_with_the_engines_marginals(problem):
    assume(enumerate_posterior(*problem)[0] > 0)
    trace, answer = TreeTrace(*problem), infer(*problem)
    for name, row in answer.marginals.items():
        assert probabilities(trace.belief(name).made.potential.logs) == approx(list(row.values()))
    assert largest_error(trace.answer.marginals, answer.marginals) < 1e-12


@given(problems())
def test_each_update_has_its_true_bound_and_the_last_is_the_engines(problem):
    assume(enumerate_posterior(*problem)[0] > 0)
    trace, answer = FieldTrace(*problem), infer(*problem, "mean-field")
    for count in range(min(len(trace.update_bounds), 30)):
        moment = trace.after_update(count)
        assert moment.bound == approx(trace.field.bound(moment.q), abs=1e-9)
        if update := moment.update:
            parts = [values for _, values in trace.field.expectations(update.variable, moment.q)]
            assert sum(parts, np.zeros(len(update.q))) == approx(update.expected)
    last = trace.after_update(len(trace.update_bounds) - 1)
    assert last.bound == answer.log_z_bound
    assert all(list(q) == list(answer.marginals[name].values()) for name, q in last.q.items())


def test_on_a_tree_the_messages_are_the_sums_on_paper_and_the_beliefs_exact():
    at = go(page("rusty-robot"), "forward", 7)
    assert tables(at)[-1] == [["Wet", "sum"], ["T", "63"], ["F", "53"]]
    assert ["f:f1", "v:Wet", "message", ""] in canvas(at)["links"]
    press(at, "converge")
    assert set(column(tables(at)[-1], "Error")) == {"0"} and "Z = 11532" in words(at)
    assert canvas(at)["beliefs"] == canvas(at)["exact"]


def test_on_a_loop_the_beliefs_are_off():
    table = np.array([[4, 1], [1, 3]])
    at = press(set_up(page(Document(pairwise(nx.cycle_graph(3), table))), bp_by="round"), "converge")
    belief, exact = np.linalg.eigh(table)[1][0, -1] ** 2, 75 / 112
    assert tables(at)[0][1] == ["X0", "0", f"{belief:.4g}", f"{exact:.4g}", f"{belief - exact:.3g}"]
    assert "Converged" in words(at) and f"off by up to {belief - exact:.3g}" in words(at)


def test_a_loop_that_the_evidence_cuts_is_not_blamed():
    cut = replace(example_document("sprinkler"), evidence={"Wet grass": "T", "Rain": "T"})
    assert "no belief is off" in words(press(page(cut), "converge"))


def test_without_damping_an_oscillation_is_called_one():
    at = page(Document(pairwise(nx.complete_graph(4), [[1, 6], [6, 1.2]])))
    assert "Not converged" in words(press(at, "converge")) and "Damping** may calm" in words(at)
    assert "**Converged" in words(press(set_up(at, damping=0.5), "converge"))


def test_the_steps_start_undamped_as_on_paper():
    table = np.array([[4, 1], [1, 3]])
    at = set_up(page(Document(pairwise(nx.cycle_graph(3), table))), bp_by="round")
    squared = (table @ table @ [1, 1]) ** 2  # Each variable hears this from both sides.
    assert tables(go(at, "forward", 2))[0][1][2] == f"{squared[0] / squared.sum():.4g}"


def test_the_junction_tree_shows_cliques_separators_and_both_passes():
    at = page("rusty-robot", "exact")
    assert column(tables(at)[0], "Variables") == ["Rains, Outside, Wet", "Wet, Metal, Rusty"]
    assert canvas(at)["links"] == [["v:C1", "v:C2", "plain", "Wet"]]
    assert column(tables(go(at, "forward"))[-1], "sum") == ["63", "53"] and "Inward pass" in words(at)
    assert column(tables(go(at, "forward"))[-1], "sum") == ["72", "132"] and "Outward pass" in words(at)
    assert canvas(set_up(at, draw="model"))["roles"]["v:Wet"] == "related"
    assert column(tables(go(at, "forward"))[-1], "sum") == ["2964", str(11532 - 2964)]


def test_mean_fields_divergence_falls():
    at = set_up(page("ising", "mean-field"), field_by="sweep")
    shown = []
    for _ in range(4):
        formula = next(line for line in words(at).splitlines() if "KL" in line)
        shown.append(float(formula.strip("$").split("=")[-1]))
        go(at, "forward")
    assert all(before > after > 0 for before, after in itertools.pairwise(shown))
    assert "Converged" in words(press(at, "converge"))


def test_an_intervention_cuts_a_bayes_nets_loop():
    evidence = {"either": Do("yes"), "dysp": "yes", "bronc": Likelihood((2.0, 1.0))}
    at = press(page("asia", evidence=evidence), "converge")
    assert "On a tree" in words(at) and set(column(tables(at)[-1], "Error")) == {"0"}
    assert "tub, lung, either" not in column(tables(set_up(at, method="exact"))[0], "Variables")
    assert "Converged" in words(press(set_up(at, method="mean-field"), "converge"))


@pytest.mark.parametrize("method", METHODS)
def test_answers_stay_hidden_until_revealed(method):
    at = page("rusty-robot", method, view=PREDICT)
    for key in ("forward", "last"):
        go(at, key)
        assert all(table[1][-1] == "?" for table in tables(at)[-1:])
        assert "Rains" not in canvas(at)["beliefs"] and "11532" not in words(at)
    run(next(button for button in at.button if button.label == "Reveal").click())
    assert tables(at) and "?" not in str(tables(at))


@pytest.mark.parametrize("method", ["bp", "mean-field"])
def test_revealing_the_first_beliefs_does_not_give_away_the_exact_answer(method):
    at = page("rusty-robot", method, view=PREDICT)
    run(next(button for button in at.button if button.label == "Reveal").click())
    assert set(column(tables(at)[-1], "Belief")) == {"0.5"}
    assert set(column(tables(at)[-1], "Exact") + column(tables(at)[-1], "Error")) == {"?"}
    assert f"{np.log(11532):.6g}" not in words(at)


def test_an_update_of_mean_field_can_be_predicted_from_what_is_shown():
    at = go(page("rusty-robot", "mean-field", view=PREDICT), "forward")
    assert column(tables(at)[0], "term 2") == ["0", f"{np.log(2):.6g}"]
    assert column(tables(at)[0], "sum") == column(tables(at)[0], "new q") == ["?", "?"]


def test_impossible_evidence_is_said_and_can_be_retracted():
    at = page("hard-constraint", evidence={"X": "0"})
    for method in METHODS:
        assert "impossible" in set_up(at, method=method).warning[0].value
        assert "X" in canvas(at)["findings"]


def test_without_an_exact_answer_the_approximations_carry_on():
    at = page(unarranged(pairwise(nx.complete_graph(36))))
    assert "no exact answer to compare with" in words(press(at, "converge"))
    assert "only their scopes" in words(go(set_up(at, method="exact"), "last"))
    assert r"\ln Z \ge bound" in words(press(set_up(at, method="mean-field"), "converge"))


def test_long_traces_are_capped_yet_end_with_the_answer(monkeypatch):
    monkeypatch.setattr(propagation_trace, "KEPT_CELLS", 1)
    monkeypatch.setattr(field_trace, "KEPT_VECTORS", 1)
    monkeypatch.setattr(tree_trace, "MOST_BELIEF_CELLS", 1)
    at = page("ising")
    for title, method in (("bp", "bp"), ("mean-field", "mean-field")):
        press(set_up(at, method=title), "converge")
        assert "run but not kept" in words(at)
        name, state, belief, *_ = tables(at)[-1][1]
        assert belief == f"{infer(inference.example('ising'), {}, method).marginals[name][state]:.4g}"
    assert tables(go(set_up(at, method="exact"), "last"))[-1][1] == ["up", "0.75"]


def test_an_empty_model():
    assert "no messages" in words(page(Document(BayesNet())))


@needs_models
def test_alarm():
    at = page(Document(inference.load(MODELS / "bnlearn/alarm.bif"), {"BP": "LOW"}))
    for method, ending in zip(METHODS, ["off by up to", "Both passes are done", "Converged"], strict=True):
        assert ending in words(go(go(set_up(at, method=method), "forward"), "last"))
