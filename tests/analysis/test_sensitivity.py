"""Sensitivity analysis at its edges, where the expected values have closed forms."""

import math

import numpy as np
import pytest
from pytest import approx

import inference
from inference import BayesNet, Do, Factor, ImpossibleEvidence, Refusal, TooLarge, UnknownName, Variable, sensitivity
from inference.analysis import findings, target
from tests.exact.models import factor_graph, network
from tests.reference import MODELS, needs_models

ASIA = inference.example("asia")
TEST = network(Ill=([], 0.01), Test=(["Ill"], [0.9, 0.05]))


def test_bayes_rule_by_hand():
    found, z = sensitivity(TEST, "Ill", "t", {"Test": "t"}), 0.009 + 0.0495
    assert found.parameters["Ill"] == approx(np.array([1, -1]) * 0.9 * 0.05 / z**2)
    assert found.left_out == approx({"Test": 0.01})
    assert [(c.table, c.index, c.new) for c in found.changes(0.5)] == [
        ("Test", (1, 0), approx(0.009 / 0.99)),
        ("Ill", (0,), approx(0.05 / 0.95)),
    ]
    assert found.changes(found.probability) == []
    assert found.curve("Ill", (0,)).crossing(0.5) == approx(0.05 / 0.95)
    assert found.curve("Test", (0, 0)).crossing(0.5) is None  # Even a test that never misses gives 17%.
    assert found.entropy == approx(-sum(p / z * math.log2(p / z) for p in (0.009, 0.0495)))


def test_a_two_state_row_is_listed_by_the_state_in_question():
    bars = sensitivity(TEST, "Ill", "f", {"Test": "f"}).ranked()
    assert {(bar.table, bar.index) for bar in bars} == {("Ill", (1,)), ("Test", (0, 1)), ("Test", (1, 1))}


def test_a_goal_at_the_very_end_of_a_curve_is_reached():
    found = sensitivity(network(A=([], 0.3), B=(["A"], [0.7, 0.1])), "B", "t")
    assert [(c.table, c.new) for c in found.changes(0.7) if c.table == "A"] == [("A", 1)]


def test_a_change_too_near_1_for_a_float_is_given_by_the_other_entry():
    model = network(A=([], 0.5), B=(["A"], [1e-30, 0.5]))
    (change,) = [c for c in sensitivity(model, "A", "f", {"B": "t"}).changes(0.5) if c.table == "A"]
    assert (change.index, change.new) == ((1,), approx(2e-30, rel=1e-9, abs=0))
    (change,) = [c for c in sensitivity(model, "A", "t", {"B": "t"}).changes(0.5) if c.table == "A"]
    assert (change.index, change.new) == ((1,), approx(2e-30, rel=1e-9, abs=0))


def test_a_curve_is_undefined_where_the_evidence_becomes_impossible():
    found = sensitivity(ASIA, "lung", "yes", {"smoke": "yes"})
    curve = found.curve("smoke", [0])
    assert np.isnan(curve([0, -0.1, 1.1])).all()
    assert curve(1e-300) == curve(1) == found.probability
    assert all(change.table != "smoke" for change in found.changes(0.5))


@pytest.mark.parametrize("finding", ["yes", Do("yes"), {"yes": 3, "no": 0}])
def test_nothing_more_can_be_told_of_a_target_that_is_known(finding):
    found = sensitivity(ASIA, "lung", "yes", {"lung": finding, "smoke": "yes"})
    assert (found.probability, set(found.findings.values()), found.ranked(), found.changes(0.5)) == (1, {0}, [], [])
    assert found.left_out == {"lung": approx(0.1), "smoke": 1}


def test_what_cannot_matter_reads_exactly_zero_though_rows_are_rounded():
    model = network(A=([], 0.3), B=([], 0.4), C=(["A", "B"], [[0.1, 0.7], [0.6, 0.2]]), D=([], 0.3))
    rounded = Factor(["A", "B", "C"], model.factors["C"].table + np.array([[[5e-10], [0]], [[0], [0]]]) / 2)
    found = sensitivity(model.rebuilt(factors={**model.factors, "C": rounded}), "A", "t", {"D": "t"})
    assert (found.findings["B"], found.findings["D"], found.left_out["D"]) == (0, 0, found.probability)
    assert not any(found.parameters[name].any() for name in "BCD")


def test_independence_that_only_the_tables_show_reads_zero_too():
    found = sensitivity(network(A=([], 0.3), B=([], 0.5), Xor=(["A", "B"], [[0, 1], [1, 0]])), "Xor", "t")
    assert (found.findings["A"], found.ranges["A"].low_state) == (0, None)
    assert not found.parameters["A"].any()


def test_evidence_too_improbable_for_a_float():
    signs = {f"S{i}": (["A"], [1e-4, 2e-4] if i % 2 else [2e-4, 1e-4]) for i in range(110)}
    model = network(A=([], 0.2), Copy=(["A"], [1, 0]), **signs)
    found = sensitivity(model, "A", "t", dict.fromkeys(signs, "t"))
    assert found.probability == approx(0.2)
    assert found.findings["Copy"] == approx(-0.2 * math.log2(0.2) - 0.8 * math.log2(0.8))
    assert (found.parameters["A"][0], found.parameters["S1"][0, 0]) == approx((1, 0.16 / 1e-4))
    assert list(found.left_out.values()) == approx([1 / 9, 1 / 3] * 55)


def test_a_state_too_improbable_for_a_float_can_still_be_proved():
    signs = {f"S{i}": (["A"], [1e-100, 0.5]) for i in range(4)}
    found = sensitivity(network(A=([], 0.5), Copy=(["A"], [1, 0]), **signs), "A", "t", dict.fromkeys(signs, "t"))
    assert (found.probability, found.ranges["Copy"]) == (0, (0, 1, "f", "t"))


def test_a_target_with_hundreds_of_states():
    states = tuple(map(str, range(256)))
    parity = Factor(["N", "Odd"], np.eye(2)[np.arange(256) % 2])
    model = BayesNet([Variable("N", states), Variable("Odd", "01")], {"N": Factor(["N"], [2**-8] * 256), "Odd": parity})
    found = sensitivity(model, "N", "7")
    assert (found.findings["Odd"], found.ranges["Odd"]) == (approx(1), (0, approx(2**-7), "0", "1"))
    assert found.parameters["N"][[7, 8]] == approx([1, -1 / 255])


def test_a_factors_entries_move_alone_whatever_their_scale():
    found = sensitivity(factor_graph({"A": 2}, (["A"], [1e200, 3e200]), (["A"], [1e200, 1e200]), ([], 5)), "A", "0")
    assert found.parameters["f0"] * 1e200 == approx([3 / 16, -1 / 16])
    assert found.parameters["f2"] == 0
    assert {(c.table, c.index): c.new for c in found.changes(0.5)}["f0", (0,)] == approx(3e200)


def test_the_work_does_not_grow_with_the_variables_or_the_findings(monkeypatch):
    calls = []
    for module, name in (findings, "posterior"), (target, "Batch"):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, real=real, name=name: calls.append(name) or real(*given))
    found = sensitivity(ASIA, "lung", "yes", {"xray": "yes", "asia": "no", "smoke": Do("yes")})
    assert calls == ["Batch"]
    assert found.findings and found.ranges and found.parameters and found.ranked() and found.left_out
    assert (calls.count("posterior"), calls.count("Batch")) == (2, 3)


@needs_models
@pytest.mark.parametrize(
    ("name", "of", "seen"), [("link", "N61_a_f", "D0_56_a_m"), ("munin1", "R_MEDD2_DISP_EWD", "R_MEDD2_AMPR_EW")]
)
def test_networks_whose_own_tree_is_too_large(name, of, seen):
    model = inference.load(MODELS / "bnlearn" / f"{name}.bif")
    evidence = {seen: model.variables[seen].states[1]}
    state = max(model.variables[of].states, key=lambda state: sensitivity(model, of, state, evidence).probability)
    found = sensitivity(model, of, state, evidence, memory=2**29)
    best, span = next(iter(found.ranges.items()))
    assert span.high == approx(sensitivity(model, of, state, evidence | {best: span.high_state}).probability)
    assert found.left_out[seen] == approx(sensitivity(model, of, state).probability)
    assert found.ranked()


def test_refusals():
    with pytest.raises(UnknownName, match="Did you mean “lung”"):
        sensitivity(ASIA, "lungs", "yes")
    with pytest.raises(UnknownName, match="not a state of “lung”"):
        sensitivity(ASIA, "lung", "maybe")
    with pytest.raises(ImpossibleEvidence):
        sensitivity(ASIA, "smoke", "yes", {"lung": "yes", "either": "no"})
    with pytest.raises(TooLarge):
        sensitivity(ASIA, "dysp", "yes", memory=10)
    found = sensitivity(ASIA, "lung", "yes")
    with pytest.raises(UnknownName, match="not a table"):
        found.curve("smog", (0,))
    for index in (2,), (-1,), (0, 0), "yes", (0.5,):
        with pytest.raises(Refusal, match="has no entry"):
            found.curve("smoke", index)
    for goal in 50, -0.1, math.nan, "half":
        with pytest.raises(Refusal, match="from 0 to 1"):
            found.changes(goal)
    with pytest.raises(Refusal, match="whole number"):
        found.ranked(-1)


def test_it_prints_and_displays_its_ranking():
    found = sensitivity(TEST, "Ill", "t")
    assert repr(found).splitlines()[:3] == [
        "P(Ill = t) = 0.01",
        "observing  bits     lowest           highest",
        "Test       0.03324  0.00106213 if f  0.153846 if t",
    ]
    assert list(found.to_dataframe().columns) == ["variable", "bits", "low", "high", "low_state", "high_state"]
    marked = sensitivity(network(**{"<b>": ([], 0.5), "<i>": (["<b>"], [1, 0]), "<u>": ([], 0.5)}), "<b>", "t")
    assert "&lt;i&gt;" in marked._repr_html_()
    assert not any(tag in marked._repr_html_() for tag in ("<b>", "<i>", "<u>"))
