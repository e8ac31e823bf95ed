import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inference
from inference.errors import BadFormula, TooLarge, UnknownName
from inference.factor import Formula
from inference.language.functions import real_function
from inference.language.rename import rename_state, rename_variable
from inference.language.scanner import quote, quote_state
from inference.language.tables import conditional, fill, weights
from inference.model import Variable

X, Y = (Variable(name, ("0", "1", "2")) for name in "XY")
A, B, C = Variable("A", ("T", "F")), Variable("B", ("no", "yes")), Variable("C", ("false", "true"))
GRADE = Variable("Grade", ("A", "A-", "B+"))
AWKWARD = ["<b>x</b>", "$a_1$", "*x*", "a.b", "![i](u)", "50%", "雨", "and", "not", "1", "a b", 'say "hi"', "e", "true"]
names = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=5).filter(str.strip)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X + Y >= 3", lambda x, y: x + y >= 3),
        ("3 if X + Y >= 3 else 1", lambda x, y: 3 if x + y >= 3 else 1),
        ("X＋Y ≥ 3\u00a0", lambda x, y: x + y >= 3),
        ("2X + 3Y <= 5", lambda x, y: 2 * x + 3 * y <= 5),
        ("0 < X <= Y", lambda x, y: 0 < x <= y),
        ("X == Y or X != 1 and Y > 0", lambda x, y: x == y or (x != 1 and y > 0)),
        ("exp(-|X - Y|)", lambda x, y: math.exp(-abs(x - y))),
        ("2^X^Y", lambda x, y: 2 ** (x**y)),
        ("9 - X² - Y - 1", lambda x, y: 9 - x * x - y - 1),
        ("(X + Y) mod 2", lambda x, y: (x + y) % 2),
        ("3 + 5 mod -2 + 7%3", lambda x, y: 3 + 5 % -2 + 7 % 3),
        ("max(X, Y, 1) / 4", lambda x, y: max(x, y, 1) / 4),
        ("X in {0, 2} and Y not in {1}", lambda x, y: x != 1 and y != 1),
        ("0.1 X + 0.2 Y = 0.3", lambda x, y: (x, y) == (1, 1)),
        ("X / Y if Y > 0 else 25%", lambda x, y: x / y if y else 0.25),
    ],
)
def test_arithmetic(text, expected):
    np.testing.assert_allclose(weights(text, [X, Y]), [[float(expected(x, y)) for y in range(3)] for x in range(3)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A or not B", lambda a, b, c: a or not b),
        ("A | !B & C", lambda a, b, c: a or (not b and c)),
        ("¬A ∨ B ∧ C", lambda a, b, c: not a or (b and c)),
        ("-A or B", lambda a, b, c: not a or b),
        ("(A OR B)(B or C)", lambda a, b, c: (a or b) and (b or c)),
        ("A -> B -> C", lambda a, b, c: not a or not b or c),
        ("A xor B xor C", lambda a, b, c: a ^ b ^ c),
        ("A <-> B", lambda a, b, c: a == b),
        ("A = B", lambda a, b, c: a == b),
        ("A = B = yes or A = C != true", lambda a, b, c: (a and b) or not (a or c)),
        ("+A and -B", lambda a, b, c: a and not b),
        ("A = true and not B = yes", lambda a, b, c: a and not b),
        ("A + B + C >= 2", lambda a, b, c: a + b + c >= 2),
    ],
)
def test_logic_follows_the_states_names_not_their_order(text, expected):
    cells = itertools.product([True, False], [False, True], [False, True])
    assert weights(text, [A, B, C]).ravel().tolist() == [float(expected(*cell)) for cell in cells]


def test_states_with_signs_need_no_quotes():
    assert weights("Grade=A- or Grade=B+", [GRADE]).tolist() == [0, 1, 1]
    assert weights("Grade=A", [GRADE]).tolist() == [1, 0, 0]
    assert weights("Level=>=7.5", [Variable("Level", ("<7.5", ">=7.5"))]).tolist() == [0, 1]


def test_fill_keeps_the_formula():
    factor = fill(inference.example("hard-constraint"), "f", " 3 if X + Y >= 3 else 1 ")
    assert factor.table.sum() == 15
    assert factor.recipe == Formula("3 if X + Y >= 3 else 1")
    asia = inference.example("asia")
    assert np.array_equal(fill(asia, "either", "lung or tub").table, asia.factors["either"].table)


def test_a_cpt_from_an_outcome_a_probability_or_weights():
    assert conditional("min(X + Y, 2)", [X, Y, Variable("S", X.states)])[1].tolist() == [[0, 1, 0], *[[0, 0, 1]] * 2]
    np.testing.assert_allclose(conditional("0.9 if A else 0.2", [A, B]), [[0.1, 0.9], [0.8, 0.2]])
    assert conditional("B+ if X > 0 else A-", [X, GRADE]).tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 1]]
    np.testing.assert_allclose(conditional("3 if Y = X else 1", [X, Y]), np.eye(3) * 0.4 + 0.2)
    with pytest.raises(BadFormula, match="gives 3 where X = 1, Y = 2, which is not a state of “S”"):
        conditional("X + Y", [X, Y, Variable("S", X.states)])


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("Grdae = A", UnknownName, "Did you mean “Grade”"),
        ("Grade = b+", UnknownName, r"Did you mean “B\+”"),
        ("sqr(X)", UnknownName, "Did you mean “sqrt”"),
        ("Grade + 1", BadFormula, "not a number"),
        ("X and Y", BadFormula, "not simply true or false"),
        ("X - Y", BadFormula, "negative where X = 0, Y = 1"),
        ("1 / X", BadFormula, "infinite where X = 0"),
        ("X / Y", BadFormula, "undefined where X = 0, Y = 0"),
        ("0,5 * X", BadFormula, "decimals with a point"),
        ("1/2X", BadFormula, "multiply or divide"),
        ("50% (X + 1)", BadFormula, "percentage or a remainder"),
        ("(X = 1) <- (Y = 1)", BadFormula, "write B -> A"),
        ("2e+3X", BadFormula, "a number or a sum"),
        ("(X + 1", BadFormula, r"Expected “\)”"),
        ("", BadFormula, "Expected a name"),
        ("__import__('os')", UnknownName, "not a variable"),
        ("X.real", BadFormula, "Expected an operator"),
        ("9**9**9", BadFormula, "limit is about 1e308"),
        pytest.param("(" * 200_000 + "X" + ")" * 200_000, TooLarge, "limit of 100 levels", id="200,000 deep"),
        pytest.param("(" * 101 + "X" + ")" * 101, TooLarge, "limit of 100 levels", id="101 deep"),
        pytest.param("-" * 5000 + "X", TooLarge, "limit of 100 levels", id="signs"),
        pytest.param("X^" * 5000 + "X", TooLarge, "limit of 100 levels", id="powers"),
        pytest.param("X" + "/2" * 5000, TooLarge, "limit of 100 levels", id="divisions"),
        pytest.param("X=(" * 3000 + "X" + ")" * 3000, TooLarge, "limit of 100 levels", id="comparisons"),
        pytest.param("0<(" * 30 + "X" + ")<2" * 30, TooLarge, "more parts than the limit", id="doubling"),
        pytest.param("X+" * 200_000 + "X", TooLarge, "limit is 20,000", id="long"),
    ],
)
def test_refusals_name_the_cause(text, kind, message):
    with pytest.raises(kind, match=message):
        weights(text, [X, Y, GRADE])


def test_nesting_up_to_the_limit_works():
    assert weights("(" * 100 + "X" + ")" * 100, [X]).tolist() == [0, 1, 2]
    assert weights("(1+" * 99 + "X" + ")" * 99, [X]).tolist() == [99, 100, 101]


def test_a_large_table_is_filled_in_blocks():
    wide = [Variable(name, tuple(map(str, range(50)))) for name in "XYZ"]
    assert np.array_equal(weights("X + 2Y + 3Z", wide), np.tensordot([1, 2, 3], np.indices((50,) * 3), 1))


def test_numbered_variables_are_never_mistaken_for_numbers():
    numbered = [Variable(name, ("0", "1")) for name in "01"]
    assert weights("0 or not 1", numbered).tolist() == [[1, 0], [1, 1]]
    assert weights('"0" + "1" >= 1', numbered).tolist() == [[0, 1], [1, 1]]
    with pytest.raises(BadFormula, match="could be a number or a variable"):
        weights("0 + 1 >= 1", numbered)


@given(st.lists(names, min_size=2, max_size=2, unique=True), st.lists(names, min_size=3, max_size=3, unique=True))
def test_any_name_can_be_written(variables, states):
    first, second = (Variable(name, states) for name in variables)
    text = f"{quote(first.name)} = {quote_state(states[1])} or {quote(second.name)} != {quote_state(states[2])}"
    assert weights(text, [first, second]).tolist() == [[1, 1, 0], [1, 1, 1], [1, 1, 0]]


@given(names, st.sampled_from(["2X+Y>=3", "X=1or Y in{0,2}", "3 if|X-Y|=1else X", "(X>0)X"]))
def test_renaming_a_variable_keeps_the_table(new, text):
    if new != "Y":
        renamed = rename_variable(text, [X, Y], "X", new)
        assert np.array_equal(weights(renamed, [Variable(new, X.states), Y]), weights(text, [X, Y]))


@given(names, st.sampled_from("TF"), st.sampled_from(["A or not B", "2 * A + B", "A=T xor B", "A in {F}"]))
def test_renaming_a_state_keeps_the_table(new, old, text):
    if new not in A.states:
        after = Variable("A", [new if state == old else state for state in A.states])
        assert np.array_equal(weights(rename_state(text, [A, B], "A", old, new), [after, B]), weights(text, [A, B]))


def test_renaming_touches_only_the_thing_renamed():
    assert rename_variable("A and Grade = A", [A, GRADE], "A", "Wet grass") == '"Wet grass" and Grade = A'
    assert rename_state("B+ if X > 0 else A-", [X, GRADE], "Grade", "B+", "pass") == "pass if X > 0 else A-"
    assert rename_variable("X + Gone", [X], "X", "W") == "X + Gone"


def test_real_functions_broadcast_and_never_warn():
    f = real_function("exp(-(x^2 + y²) / 2) / (2pi)", ["x", "y"])
    np.testing.assert_allclose(f([0, 1], 1), [math.exp(-0.5) / math.tau, math.exp(-1) / math.tau])
    np.testing.assert_array_equal(real_function("log(x)")([-1, 0, 1]), [np.nan, -np.inf, 0])
    assert real_function("(x > 0) * sqrt(x)")([-1, 4]).tolist() == [0, 2]
    assert real_function("2")([1, 2, 3]).tolist() == [2, 2, 2]
    with pytest.raises(UnknownName, match="“z” is not a variable"):
        real_function("x + z")


def test_renaming_never_makes_a_variable_read_as_a_state():
    x, y = Variable("X", ("a", "b")), Variable("Y", ("b", "c"))
    same = weights("X = Y", [x, y])
    assert np.array_equal(weights(rename_variable("X = Y", [x, y], "Y", "a"), [x, Variable("a", y.states)]), same)
    assert np.array_equal(weights(rename_state("X = Y", [x, y], "X", "a", "Y"), [Variable("X", ("Y", "b")), y]), same)
    text = rename_variable("X = a or Y", [x, Variable("Y", ("T", "F"))], "Y", "b")
    assert weights(text, [x, Variable("b", ("T", "F"))]).tolist() == [[1, 1], [1, 0]]
