"""E, Var, H, I and arithmetic on answers."""

import math
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inference
from inference import BayesNet, Factor, FactorGraph, Variable, ranges
from inference.errors import BadFormula, ImpossibleEvidence, TooLarge, UnknownName
from inference.language import circuit, probabilities
from inference.language.questions import ask, format_result
from inference.language.rename import rename_in_question, rename_state_in_question
from tests import reference
from tests.language.test_questions import ASIA, coins, dice, random_event


def value(model, text, evidence=None):
    return ask(model, text, evidence).table


def possible(model, evidence, holds):
    """Each assignment that can happen, and its probability."""
    rows = [
        (dict(zip(model.variables, states, strict=True)), w) for states, w in reference.joint(model, evidence).items()
    ]
    rows = [(at, weight) for at, weight in rows if weight and holds(at)]
    total = sum(weight for _, weight in rows)
    return [(at, weight / total) for at, weight in rows]


def mean(rows, function):
    return sum(chance * function(at) for at, chance in rows) if rows else math.nan


def bits(rows, functions):
    chances = Counter()
    for at, chance in rows:
        chances[tuple(function(at) for function in functions)] += chance
    return -sum(chance * math.log2(chance) for chance in chances.values())


@settings(max_examples=60)
@given(reference.problems(), st.integers(0, 2**32), st.booleans())
def test_means_and_variances_match_enumeration_with_and_without_a_joint_table(problem, seed, table):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    (a, f), (b, g), (c, h), (condition, holds) = (random_event(rng, model, 1) for _ in range(4))
    name = str(rng.choice(list(model.variables)))
    inside = f"({a} - 2.5 * {b})^2 + {c} | {condition}, {name}"

    def formula(at):
        return (f(at) - 2.5 * g(at)) ** 2 + h(at)

    means, variances = [], []
    for state in model.variables[name].states:
        rows = possible(model, evidence, lambda at, state=state: holds(at) and at[name] == state)
        means.append(mean(rows, formula))
        variances.append(mean(rows, lambda at: (formula(at) - means[-1]) ** 2))
    with mock.patch.object(probabilities, "JOINT_CELLS", 4096 * table), mock.patch.object(circuit, "ONE_TABLE", 2):
        if np.isnan(means).all():
            with pytest.raises(ImpossibleEvidence):
                ask(model, f"E({inside})", evidence)
        else:
            np.testing.assert_allclose(value(model, f"E({inside})", evidence), means, atol=1e-11)
            np.testing.assert_allclose(value(model, f"Var[{inside}]", evidence), variances, atol=1e-11)


@settings(max_examples=60)
@given(reference.problems(), st.integers(0, 2**32))
def test_entropy_and_information_match_enumeration(problem, seed):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    items = {name: lambda at, name=name: at[name] for name in model.variables}
    sides = [[str(name) for name in rng.permutation(list(items))[: rng.integers(least, 3)]] for least in (1, 1, 0)]
    (event, happens), (condition, holds) = random_event(rng, model, 1), random_event(rng, model, 1)
    items[event] = happens
    sides[0] += [event] * int(rng.integers(2))
    first, second, after = ", ".join(sides[0]), ", ".join(sides[1]), ", ".join([*sides[2], condition])
    x, y, z = ([items[item] for item in side] for side in sides)
    if not (rows := possible(model, evidence, holds)):
        with pytest.raises(ImpossibleEvidence):
            ask(model, f"I({first}; {second} | {after})", evidence)
        return
    entropy, left = bits(rows, x + z) - bits(rows, z), bits(rows, x + y + z) - bits(rows, y + z)
    assert value(model, f"H({first} | {after})", evidence) == pytest.approx(entropy, abs=1e-10)
    assert value(model, f"I({first}; {second} | {after})", evidence) == pytest.approx(entropy - left, abs=1e-10)


@settings(max_examples=30)
@given(reference.problems(), st.integers(0, 2**32))
def test_tables_are_lined_up_by_their_variables(problem, seed):
    (model, evidence), rng = problem, np.random.default_rng(seed)
    if len(model.variables) < 2 or not (rows := possible(model, evidence, lambda _: True)):
        return
    x, y = map(str, rng.permutation(list(model.variables))[:2])
    result = ask(model, f"P({x} | {y}) P({y}) / P({x}) - P({y})^2", evidence)
    joint = np.zeros(model.shape([x, y]))
    for at, chance in rows:
        joint[model.variables[x].index(at[x]), model.variables[y].index(at[y])] += chance
    with np.errstate(invalid="ignore"):
        expected = np.where(joint.sum(0) > 0, joint / joint.sum(1, keepdims=True) - joint.sum(0) ** 2, np.nan)
    assert result.headings == [x, y]
    np.testing.assert_allclose(result.table, expected, atol=1e-11)


def binary(p):
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E[lung + 2 * tub | smoke]", [0.1208, 0.0308]),
        ("𝔼(lung or tub) = ?", 1 - 0.945 * 0.9896),
        ("var(lung | do(smoke))", [0.09, 0.0099]),
        ("E(lung | do(xray=yes))", 0.055),
        ("E(lung / tub | tub=yes)", 0.055),
        ("H(lung | smoke)", (binary(0.1) + binary(0.01)) / 2),
        ("H(lung | smoke=yes)", binary(0.1)),
        ("H(lung | do(smoke))", [binary(0.1), binary(0.01)]),
        ("I(smoke; smoke)", 1),
        ("I(lung；smoke)", binary(0.055) - (binary(0.1) + binary(0.01)) / 2),
        ("P(lung=“yes” ∣ smoke=‘yes’) − P(lung=yes)", 0.045),
        ("P(+lung | +smoke) × P(+smoke) ÷ P(+lung)", 10 / 11),
        ("(P(+lung | +smoke) / P(-lung | +smoke)) / (P(+lung | -smoke) / P(-lung | -smoke))", 11),
        ("E(bronc | do(smoke=yes)) - E(bronc | do(smoke=no))", 0.3),
        ("-log2(P(+smoke)) + |1 - 3| * sqrt(Var(smoke)) + max(P(+lung), 50%)²", 2.25),
        ("(-P(+smoke))^3 + P(+lung, -either)^0", 0.875),
        ("P(+lung, +tub) = P(+lung) P(+tub)", 1),
        ("P(+smoke | do(lung)) - P(+smoke | lung)", [0.5 - 10 / 11, 0.5 - 0.45 / 0.945]),
    ],
)
def test_known_answers(text, expected):
    np.testing.assert_allclose(value(ASIA, text), expected)


@pytest.mark.parametrize(
    "text",
    [
        "I(tub; smoke)",
        "I(xray; dysp | either)",
        "H(either | lung, tub)",
        "Var(0.1 + 0 * xray)",
        "P(+tub | +smoke) - P(+tub)",
        "log(P(+tub | +bronc) / P(+tub))",
        "H(xray) - H(xray | dysp) - I(xray; dysp)",
    ],
)
def test_zero_is_printed_without_rounding_errors(text):
    assert format_result(ask(ASIA, text)) == "0"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("P(+lung, +smoke) = P(+lung) * P(+smoke)", "false: 0.05 > 0.0275"),
        ("0 < P(+lung) <= 5.5%", "true: 0 < 0.055, 0.055 = 0.055"),
        ("H(lung) + H(tub) - H(lung, tub) = I(lung; tub)", "true: 0 = 0"),
        ("P(+lung) = 0.055000001", "false: 0.055 < 0.055000001"),
        ("P(+smoke)^2000 > 0", "true: 8.70981e-603 > 0"),
        ("P(+tub | either, +lung) < 1", "either=yes  true: 0.0104 < 1\neither=no   undefined"),
    ],
)
def test_a_comparison_is_true_or_false(text, printed):
    assert format_result(ask(ASIA, text)) == printed


@pytest.mark.parametrize("name", ["xray", "dysp", "smoke", "either"])
def test_identities_hold_where_large_terms_cancel(name):
    gain, information = f"(H(asia) - H(asia | {name}))", f"I(asia; {name})"
    for form in ("{}", "{} / H(asia)", "sqrt(2 * {})", "max({}, 0)"):
        assert ask(ASIA, f"{form.format(gain)} = {form.format(information)}").table == 1
    assert ask(ASIA, f"{information} = I({name}; asia)").table == 1
    assert ask(ASIA, f"{gain} < {information} + 1e-11").table == 1


def test_printing():
    assert format_result(ask(ASIA, "E(lung | do(smoke)) - E(lung)")) == "do(smoke=yes)  0.045\ndo(smoke=no)   -0.045"
    assert "lung=yes | either=no   undefined" in format_result(ask(ASIA, "P(lung) / P(lung | either)"))


def test_results_show_in_python():
    assert str(ask(ASIA, "H(smoke)")) == "H(smoke): 1"
    result = ask(ASIA, "E(lung | do(smoke)) - 1", {"tub": "no"})
    assert str(result).splitlines()[0] == "E(lung | do(smoke)) - 1, given tub = no"
    assert "-0.99" in result._repr_html_()
    assert result.to_dataframe().to_dict("list") == {"do(smoke)": ["yes", "no"], "value": pytest.approx([-0.9, -0.99])}


def alone(*variables):
    """Each state is likelier than the one before."""
    tables = {v.name: np.arange(1, len(v) + 1) / sum(range(len(v) + 1)) for v in variables}
    return BayesNet(variables, {name: Factor([name], table) for name, table in tables.items()})


@pytest.mark.parametrize(
    "variable",
    [
        Variable("X", ("0 to 400", "400 to 800", "800+")),
        Variable("X", ("0-17", "18-64", "65+")),
        Variable("X", ("0", "1", "2+")),
        Variable("X", ("1/3", "-2.5")),
        Variable("X", ("10%", "20%")),
        Variable("X", ("low", "high"), levels=[(0, 4), (4, 10)]),
        Variable("X", ("yes", "no"), levels=[(10, 10), (20, 20)]),
    ],
)
def test_the_mean_and_variance_are_those_on_the_card(variable):
    model = alone(variable)
    on_card, deviation = ranges.moments(variable, model.factors["X"].table)
    assert value(model, "E(X)") == pytest.approx(on_card, rel=1e-12)
    assert value(model, "Var(X)") == pytest.approx(deviation**2, rel=1e-12)
    assert value(model, "E(X^2) - E(X)^2") == pytest.approx(deviation**2, rel=1e-12)


def test_polynomials_over_ranges_are_exact():
    model = alone(Variable("U", ("0 to 1", "1 to 3")), Variable("N", ("0-1", "2-9")))

    def of_u(power):
        return (1 + (3 ** (power + 1) - 1)) / (power + 1) / 3

    def of_n(power):
        return 1 / 6 + sum(n**power for n in range(2, 10)) / 12

    assert value(model, "Var(U^3 * N^2 / 2)") == pytest.approx((of_u(6) * of_n(4) - (of_u(3) * of_n(2)) ** 2) / 4)
    assert value(model, "E(U if U > 1 else 0)") == pytest.approx(4 / 3)
    np.testing.assert_allclose(value(model, "Var(U + N | U, N)"), np.add.outer([1 / 12, 4 / 12], [3 / 12, 63 / 12]))
    for text in ("E(log(U))", "E(U > N)", "Var(1 / U)", "E(U^21)"):
        with pytest.raises(BadFormula, match="only sums, products and whole powers"):
            ask(model, text)


def test_formulas_over_many_variables_need_no_joint_table():
    total, model = dice(40)
    assert [value(model, f"{head}({total})") for head in ("E", "Var")] == pytest.approx([140, 40 * 35 / 12])
    assert value(model, f"H({total} | {total} <= 41)") == pytest.approx(binary(1 / 41))
    names, model = coins(60, 0.01)
    assert value(model, f"E({' or '.join(names)})") == pytest.approx(1 - 0.99**60)
    for text in (f"H({', '.join(names)})", " * ".join(f"P({name})" for name in names)):
        with pytest.raises(TooLarge, match="limit is 10,000,000"):
            ask(model, text)


def test_a_formula_with_too_many_values_is_summed_over_its_variables():
    names, model = coins(14, 0.5)
    assert value(model, f"E({' + '.join(f'2^{i} * {name}' for i, name in enumerate(names))})") == pytest.approx(8191.5)


def test_answers_beyond_a_float_can_be_calculated_with():
    model = FactorGraph([Variable("A", ("T", "F"))], {f"f{i}": Factor(["A"], [1e300, 1e299]) for i in range(3)})
    assert value(model, "Z(A=F) / (Z - Z(A=F))") == pytest.approx(0.001)
    assert value(model, "log10(Z(A=T)) + Z(A=T)^(1/900)") == pytest.approx(910)
    with pytest.raises(TooLarge, match="Ask for its log"):
        ask(model, "2 * Z()")


NAMESAKES = alone(*(Variable(name, ("F", "T")) for name in ("E", "H", "I", "P", "Var", "Z", "H(E)")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E", [1 / 3, 2 / 3]),
        ("E=T | H=T", 2 / 3),
        ("P(E(H or I))", 16 / 27),
        ("E(H or I) | P=T", 16 / 27),
        ("Var and E(H or I)", 32 / 81),
        ("H(E)", [1 / 3, 2 / 3]),
        ("E(E + P)", 4 / 3),
        ("H(H | E)", binary(1 / 3)),
        ("H(H)", binary(1 / 3)),
        ("H(H(E))", binary(1 / 3)),
        ("I(I; I | Var)", binary(1 / 3)),
        ("1 - P(P=T) + Var(Var)", 5 / 9),
    ],
)
def test_variables_may_be_named_like_questions(text, expected):
    np.testing.assert_allclose(value(NAMESAKES, text), expected)


def test_numbered_variables_are_numbers_only_outside_the_brackets():
    model = alone(Variable("0", ("0", "1")), Variable("1", ("0", "1", "2")))
    assert value(model, '1 - E(0) + E("1" + 1) + I(0; 1)') == pytest.approx(1 / 3 + 7 / 3)


def test_a_calculation_follows_renaming():
    text = "E(E | H=T) - I(E; H)"
    assert rename_in_question(text, NAMESAKES, "E", "a b") == 'E("a b" | H=T) - I("a b"; H)'
    assert rename_state_in_question(text, NAMESAKES, "H", "T", "true") == "E(E | H=true) - I(E; H)"


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("I(lung, tub)", BadFormula, "semicolon, not a comma"),
        ("I(lung | tub)", BadFormula, "two sides"),
        ("I(lung; tub; xray)", BadFormula, "only two sides"),
        ("E(lung, tub)", BadFormula, "one variable or formula"),
        ("E(lung / tub)", BadFormula, "undefined where lung = yes, tub = no"),
        ("Var(1e200 * lung)", BadFormula, "too large"),
        ("E((lung - E(lung))^2)", BadFormula, "cannot stand inside a question"),
        ("P(+lung) / 0", BadFormula, "divides by zero"),
        ("2 + 1 / P(+lung, -either)", BadFormula, r"divides by zero: “P\(\+lung, -either\)” is 0"),
        ("log(P(+lung) - 1)", BadFormula, "is undefined: .* is -0.945"),
        ("1 - H(tub | +lung, -either)", ImpossibleEvidence, "probability zero"),
        ("P(lung) - P(tub)", BadFormula, "do not combine: one is over lung and another over tub"),
        ("P(+lung) + tub", BadFormula, "“tub” is a variable, not a number"),
        ("MAP(lung) + 1", BadFormula, "gives states, not a number"),
        ("1 - P(lugn)", UnknownName, "Did you mean “lung”"),
        ("sum(P(lung | smoke) * P(smoke))", BadFormula, "two or more arguments.*To sum B out"),
        ("1 - max(P(lung))", BadFormula, "two or more arguments.*MAP"),
        ("min(E(lung | smoke))", BadFormula, "two or more arguments"),
        ("H(lung;tub)", BadFormula, r"H\(lung, tub\) .* I\(lung; tub\)"),
        ("H(lung | smoke; tub)", BadFormula, "with commas"),
        ("I(lung; tub || smoke)", BadFormula, "one bar"),
        ("E(-lung)", BadFormula, r"E\(not lung\) or -E\(lung\)"),
        ("P(+lung -smoke)", BadFormula, "comma between events"),
        ("P(lung) = true", BadFormula, "A state goes inside"),
        ("0.1*0.5", BadFormula, "just the number 0.05"),
        ("SD(lung)", UnknownName, r"sqrt\(Var\(X\)\)"),
        ("2 * Cov(lung, tub)", UnknownName, r"E\(X \* Y\) - E\(X\) \* E\(Y\)"),
        ("E(lung) / Cov(lung, tub)", UnknownName, "a covariance"),
        ("e(lung)", UnknownName, "Did you mean “E”"),
        ("(" * 101 + "P(lung)" + ")" * 101, TooLarge, "nesting"),
    ],
)
def test_refusals(text, kind, message):
    with pytest.raises(kind, match=message):
        ask(ASIA, text)


def test_a_mean_needs_numbers():
    with pytest.raises(BadFormula, match="“Course” is not a number: its states are A"):
        ask(inference.example("grades"), "E(Course)")


def test_a_large_offset_does_not_change_a_variance():
    assert float(ask(ASIA, "Var(1e15 + lung)").table) == pytest.approx(0.055 * 0.945)
