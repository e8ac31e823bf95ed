import math
import re
from collections import Counter
from functools import reduce
from itertools import pairwise
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inference
from inference.errors import BadFormula, ImpossibleEvidence, InvalidModel, TooLarge, UnknownName
from inference.evidence import Do
from inference.factor import Factor
from inference.language import circuit, probabilities
from inference.language.calculation_parser import parse_question
from inference.language.questions import ask, format_result
from inference.model import BayesNet, FactorGraph, Variable
from tests import reference

ASIA = inference.example("asia")


@pytest.mark.parametrize(
    ("example", "text", "expected"),
    [
        ("grades", "P(Course | Homework=B+)", np.array([0.07, 0.06, 0.04]) / 0.17),
        ("weather", "P(Price)", [0.3, 0.5, 0.2]),
        ("weather", "P(Price | Weather)", [[0.3, 0.5, 0.2]] * 2),
        ("hard-constraint", "Z", 3),
        ("soft-constraint", "P(X + Y >= 3)", 9 / 15),
        ("soft-constraint", "P(X + Y)", np.array([1, 2, 3, 6, 3]) / 15),
        ("soft-constraint", "P(X / Y > 1 | Y > 0)", 3 / 12),
        ("rusty-robot", "Z(Rains=T)", 2964),
        ("rusty-robot", "P(Rains and Outside and Wet and Metal and Rusty)", 450 / 11532),
        ("rusty-robot", "Pr[Rusty=T given Rains=T] = ?", 1056 / 2964),
        ("asia", "P(lung=yes or tub=yes)", 1 - 0.945 * 0.9896),
        ("asia", "P(lung=yes | do(xray=yes))", 0.055),
        ("asia", "P(lung=yes | do(smoke))", [0.1, 0.01]),
        ("asia", "P(+lung | -smoke)", 0.01),
        ("asia", "P(lung=yes | smoke=yes and do(xray=yes))", 0.1),
        ("asia", "smoke=yes | do(lung)", [0.5, 0.5]),
        ("monty-hall", "P(Prize | Pick=1, Host opens=3)", [1 / 3, 2 / 3, 0]),
    ],
)
def test_known_answers(example, text, expected):
    np.testing.assert_allclose(ask(inference.example(example), text).table, expected)


def random_event(rng, model, depth=2):
    """Its text, and the same as a Python function of an assignment."""
    if not depth or rng.random() < 0.3:
        name = str(rng.choice(list(model.variables)))
        state = str(rng.choice(model.variables[name].states))
        return f"({name} = {state})", lambda at: at[name] == state
    (a, f), (b, g), (c, h) = (random_event(rng, model, depth - 1) for _ in range(3))
    return [
        (f"({a} and {b})", lambda at: f(at) and g(at)),
        (f"({a} or not {b} or {c})", lambda at: f(at) or not g(at) or h(at)),
        (f"({a} xor {b})", lambda at: f(at) != g(at)),
        (f"({a} + 2 * {b} - {c} >= 1)", lambda at: f(at) + 2 * g(at) - h(at) >= 1),
    ][rng.integers(4)]


@given(reference.problems(), st.integers(0, 2**32), st.booleans())
def test_random_questions_match_enumeration_with_and_without_a_joint_table(problem, seed, table):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    (event, happens), (condition, holds) = random_event(rng, model), random_event(rng, model)
    free = [str(name) for name in rng.permutation(list(model.variables))[: rng.integers(3)]]
    text = f"P({', '.join([*free[1:], event])} | {', '.join([condition, *free[:1]])})"
    top, bottom = np.zeros(model.shape(free)), np.zeros(model.shape(free))
    for states, weight in reference.joint(model, evidence).items():
        at = dict(zip(model.variables, states, strict=True))
        cell = tuple(model.variables[name].index(at[name]) for name in free)
        top[cell] += weight * holds(at) * happens(at)
        bottom[cell[:1]] += weight * holds(at)
    with mock.patch.object(probabilities, "JOINT_CELLS", 4096 * table), mock.patch.object(circuit, "ONE_TABLE", 2):
        result = probabilities.probability(model, parse_question(model, text), evidence)
    assert (result.joint is not None) == table
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(result.table, top / bottom, rtol=1e-9)
    np.testing.assert_allclose(np.exp(result.log_numerator), top, rtol=1e-9)


@given(reference.problems(), st.integers(0, 2**32), st.booleans())
def test_explanations_match_enumeration(problem, seed, whole):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    condition, holds = random_event(rng, model)
    names = list(model.variables)[: None if whole else 2]
    totals = {}
    for states, weight in reference.joint(model, evidence).items():
        key = states[: len(names)]
        totals[key] = totals.get(key, 0) + weight * holds(dict(zip(model.variables, states, strict=True)))
    text = f"MPE({condition})" if whole else f"MAP({', '.join(names)} | {condition})"
    if not any(totals.values()):
        with pytest.raises(ImpossibleEvidence):
            ask(model, text, evidence)
        return
    best = ask(model, text, evidence)
    assert list(best.assignment) == names
    assert totals[tuple(best.assignment.values())] == pytest.approx(max(totals.values()))
    assert best.probability == pytest.approx(max(totals.values()) / sum(totals.values()))


def coins(count, p):
    names = [f"c{i}" for i in range(count)]
    return names, BayesNet([Variable(n, ("T", "F")) for n in names], {n: Factor([n], [p, 1 - p]) for n in names})


def test_events_over_a_hundred_variables():
    names, model = coins(100, 0.01)
    assert ask(model, f"P({' or '.join(names)})").table == pytest.approx(1 - 0.99**100)
    assert ask(model, f"P({' + '.join(names)} = 2)").table == pytest.approx(math.comb(100, 2) * 1e-4 * 0.99**98)
    assert ask(model, f"P(c0=T | {' + '.join(names)} = 7)").table == pytest.approx(0.07)
    assert ask(model, f"P({' + '.join(f'{name}/7' for name in names)} = 10)").table == pytest.approx(
        math.comb(100, 70) * 0.01**70 * 0.99**30, rel=1e-9, abs=0
    )
    with pytest.raises(TooLarge, match="limit is 10,000,000"):
        ask(model, f"P({', '.join(names)})")


def dice(count):
    names = [f"d{i}" for i in range(count)]
    tables = {name: Factor([name], np.full(6, 1 / 6)) for name in names}
    return " + ".join(names), BayesNet([Variable(name, tuple("123456")) for name in names], tables)


def test_the_sum_of_a_hundred_dice():
    total, model = dice(100)
    chances = reduce(np.convolve, [np.full(6, 1 / 6)] * 100)  # Of 100, 101, … 600.
    assert format_result(ask(model, f"P({total} >= 350)")) == "0.511661"
    np.testing.assert_allclose(ask(model, f"P({total})").table, chances)
    assert ask(model, f"P(340 <= {total} < 360 | {total} > 345)").table == pytest.approx(
        chances[246:260].sum() / chances[246:].sum()
    )
    assert ask(model, f"P(d7 = 2 | {total} = 101)").table == pytest.approx(0.01)
    assert list(ask(model, f"MAP({total} | {total} > 400)").assignment.values()) == ["401"]


def test_a_sum_with_too_many_values_is_refused_by_name():
    total, model = dice(1000)
    with pytest.raises(TooLarge, match="a sum with 5,001 values"):
        ask(model, f"P({total} >= 3500)")


@pytest.mark.parametrize("seed", range(20))
def test_sums_carried_as_remainders_match_enumeration(seed):
    rng, names = np.random.default_rng(seed), list("abcdef")
    values = {name: sorted(rng.choice(np.arange(-3, 5), 3, replace=False).tolist()) for name in names}
    links = {a + b: Factor([a, b], rng.random((3, 3))) for a, b in pairwise(names)}
    model = FactorGraph([Variable(name, tuple(map(str, values[name]))) for name in names], links)
    scales, divisor = rng.integers(-2, 3, len(names)), rng.choice([1, 3, 10])
    text = " + ".join(f"{scale} * {name} / {divisor}" for scale, name in zip(scales, names, strict=True))
    expected = Counter()
    for states, weight in reference.joint(model, {}).items():
        expected[scales @ list(map(int, states)) / divisor + 0.5] += weight
    with mock.patch.object(circuit, "ONE_TABLE", 2):
        result = ask(model, f"Z({text} + 0.5)")
    assert list(map(float, result.asked[0].states)) == pytest.approx(sorted(expected))
    np.testing.assert_allclose(result.table, [expected[total] for total in sorted(expected)])


def grades(other_states):
    variables = [Variable("Grade", tuple("ABC")), Variable("B", other_states)]
    return BayesNet(variables, {"Grade": Factor(["Grade"], [0.1, 0.2, 0.7]), "B": Factor(["B"], [0.6, 0.4])})


@pytest.mark.parametrize(
    ("text", "as_state", "as_variable"),
    [("Grade = A or B", 0.3, 0.64), ("Grade != A or B", 0.7, 0.96), ("Grade = C or A or B", 1, 0.92)],
)
def test_a_name_of_both_a_state_and_a_variable_is_refused_with_both_readings(text, as_state, as_variable):
    model = grades(("yes", "no"))
    with pytest.raises(BadFormula, match="both a state of “Grade” and a variable") as refusal:
        ask(model, f"P({text})")
    readings = re.search("Write (.*) for the state, or (.*) for the variable", str(refusal.value)).groups()
    assert [ask(model, f"P({reading})").table for reading in readings] == pytest.approx([as_state, as_variable])


def test_a_name_with_one_reading_is_taken_so():
    assert ask(grades(("yes", "no")), "P(Grade = B or A)").table == pytest.approx(0.3)
    assert ask(grades(("yes", "no")), "P(Grade = A or B = yes)").table == pytest.approx(0.64)
    assert ask(grades(("red", "blue")), "P(Grade = A or B)").table == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P(0=2)", '“2” is not a state of “0”. Choose from: 0, 1. To compare the two variables, write "0" = "2".'),
        ("P(0 in {2})", "“2” is not a state of “0”. Choose from: 0, 1."),
        ("P(3=1)", "“3” is not a variable here. Choose from: 0, 1, 2."),
        ("P(3=7)", "“3” is not a variable here."),
    ],
)
def test_a_slip_among_numbered_variables_is_named(text, message):
    with pytest.raises(UnknownName, match=re.escape(message)):
        ask(FactorGraph([Variable(name, ("0", "1")) for name in "012"]), text)


def test_probabilities_below_the_smallest_float_are_printed():
    names, model = coins(200, 0.001)
    assert format_result(ask(model, f"P({' and '.join(names)})")) == "1e-600"


@reference.needs_models
@pytest.mark.parametrize("name", ["alarm", "munin"])
def test_public_networks_match_their_reference_answers(name):
    path = f"bnlearn/{name}.bif"
    model = inference.load(reference.MODELS / path)
    case = next(line for line in reference.reference_answers() if line["file"] == path)["cases"][-1]
    findings = ", ".join(f'"{variable}"="{state}"' for variable, state in case["evidence"].items())
    variable, row = next(item for item in case["marginals"].items() if item[0] not in case["evidence"])
    assert ask(model, f"P({findings})").logs == pytest.approx(case["log_z"], abs=1e-6)
    np.testing.assert_allclose(ask(model, f"P({variable} | {findings})").table, list(row.values()), atol=1e-6)
    assert ask(model, f"MAP({variable} | {findings})").probability == pytest.approx(max(row.values()), abs=1e-6)


def test_an_intervention_replaces_a_finding_on_the_same_variable():
    assert ask(ASIA, "P(lung=yes | do(smoke=no))", {"smoke": "yes"}).table == pytest.approx(0.01)
    assert ask(ASIA, "P(smoke=yes)", {"lung": Do("yes")}).table == pytest.approx(0.5)


def test_numbered_variables():
    model = FactorGraph([Variable(n, ("0", "1")) for n in "01"], {"f": Factor("01", [[1, 2], [3, 4]])})
    assert format_result(ask(model, "P(1=0 | 0=1)")) == "0.428571"
    np.testing.assert_allclose(ask(model, "P(0, 1)").table, [[0.1, 0.2], [0.3, 0.4]])


def test_a_label_leads_to_its_name():
    model = FactorGraph([Variable("n1", ("s0", "s1"), "Lung cancer?", state_labels=("Present", "Absent"))])
    with pytest.raises(UnknownName, match="Did you mean n1"):
        ask(model, "P(Lung cancer)")
    with pytest.raises(UnknownName, match="Did you mean s1"):
        ask(model, "P(n1 = absent)")


def test_printing():
    assert format_result(ask(ASIA, "P(lung=yes | xray=yes, dysp=yes)")) == "0.621253"
    assert format_result(ask(ASIA, "P(lung=yes | do(smoke))")).splitlines() == [
        "lung=yes | do(smoke=yes)  0.1",
        "lung=yes | do(smoke=no)   0.01",
    ]
    assert "tub=yes | either=no, lung=yes   undefined" in format_result(ask(ASIA, "P(tub | either, lung)"))
    best = format_result(ask(inference.example("rusty-robot"), "MPE")).splitlines()
    assert best == ["Rains=F", "Outside=T", "Wet=F", "Metal=T", "Rusty=F", f"probability {2700 / 11532:.6g}"]


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("P(lugn=yes)", UnknownName, "Did you mean “lung”"),
        ("P(lung=Yes)", UnknownName, "Did you mean “yes”"),
        ("Q(lung)", UnknownName, "not a kind of question"),
        ("P(tub | lung=yes, either=no)", ImpossibleEvidence, "probability zero"),
        ("P(lung | lung)", BadFormula, "named twice"),
        ("P(do(lung=yes))", BadFormula, "after the bar"),
        ("P(tub | do(lung=yes, lung=no))", BadFormula, "set twice"),
        ("P(tub | do(lung or smoke))", BadFormula, "to one state"),
        ("MAP(lung | smoke)", BadFormula, "Say what is known of “smoke”"),
        ("P(lung / tub > 0)", BadFormula, "undefined where lung = no, tub = no"),
        ("P(lung=yes xray=yes)", BadFormula, "Expected a comma"),
        (" ", BadFormula, "Type a question"),
    ],
)
def test_refusals(text, kind, message):
    with pytest.raises(kind, match=message):
        ask(ASIA, text)


def test_a_factor_graph_has_no_interventions():
    with pytest.raises(InvalidModel, match="needs a Bayes net"):
        ask(inference.example("rusty-robot"), "P(Wet | do(Rains=T))")
