import itertools
import math
import operator
from fractions import Fraction
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.counting import count_solutions, dpll, dynamic
from inference.counting.components import count_by_components
from inference.counting.constraints import Linear
from inference.errors import Refusal
from inference.language import constraints

RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
MANY = [f"x{i}" for i in range(100)]


@pytest.mark.parametrize(
    "text",
    [
        "(A or B)(B or C)(C or D)",
        "A or B\r\n\r\nB or C  # the middle\r\nC or D\r\n",
        "\ufeff(A ∨ B) ∧ (B ∨ C) ∧ (C ∨ D)",
        "(A | B) &\n(B | C)\n& (C | D)",
        "A or B, B or C; C or\n D",
        "b + c >= 1\nc + d >= 1\nd + e >= 1",
        '"wet grass" or 雨\n-雨 -> "a#b"\n"a#b" = T or D = T',
        "c a chain\np cnf 4 3\n1 2 0\n2 3 0\n3 4 0\n",
    ],
)
def test_ways_of_typing_the_chain(text):
    problem = constraints.read(text).problem
    assert (len(problem.variables), len(problem.constraints), count_solutions(problem)) == (4, 3, 8)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X, Y in 0..2\nX + Y >= 3", 3),
        ("X + Y >= 3\nX, Y ∈ {0, 1, 2}", 3),
        ("X in {-2, ..., 2}\nX^2 < 4", 3),
        ("A, B, C in {red, dark green, blue}\nA != B, B != C, A != C\nA in {red, blue}", 4),
        ("X, Free in 1..6\nX > 4", 12),
        ("A and not A", 0),
        ("1 > 2", 0),
        pytest.param(" or ".join(MANY), 2**100 - 1, id="long clause"),
        pytest.param(" + ".join(MANY) + " = 50", math.comb(100, 50), id="long sum"),
        pytest.param(f"1 < sum({', '.join(MANY)}) <= 3", math.comb(100, 2) + math.comb(100, 3), id="range"),
    ],
)
def test_counts(text, expected):
    assert count_solutions(constraints.read(text).problem) == expected


rows = st.tuples(
    st.lists(st.integers(-4, 4), min_size=4, max_size=4), st.sampled_from(list(RELATIONS)), st.integers(-9, 9)
)


@given(st.lists(rows, min_size=1, max_size=3), st.sampled_from([1, 3, 10]))
def test_sums_kept_as_sums_match_enumeration(system, divisor):
    lines = [
        f"{a}/{divisor}*w + ({b}x + {c}y)/{divisor} {sign} ({k} - {d}z)/{divisor}" for (a, b, c, d), sign, k in system
    ]
    with mock.patch.object(constraints, "SMALL_TABLE", 0):
        problem = constraints.read("\n".join(["w, x, y, z in -1..1", *lines])).problem
    assert all(isinstance(constraint, Linear) for constraint in problem.constraints)
    expected = sum(
        all(RELATIONS[sign](Fraction(sum(map(operator.mul, row, point))), k) for row, sign, k in system)
        for point in itertools.product([-1, 0, 1], repeat=4)
    )
    assert dpll.search(problem).total == count_by_components(problem) == expected
    assert dynamic.run(dynamic.tabulate(problem)).total == count_solutions(problem) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A or B\n\nA or or", "Line 3: Expected a name"),
        ("A or B or", "Line 1: Expected a name"),
        ("C in {red, green}\nC = gren", "Line 2: .*Did you mean “green”"),
        ("A + B >= 1\nA = T", "“T” is not a state of “A”"),
        ("X in 0..2\nX, Y in 0..3", "declared twice"),
        ("X in {a, a}", "duplicate"),
        ("X in 3..1", "at least one state"),
        ("X in {1, 3, ..., 9}", "Declare variables"),
        ("X in 0..999999999", "limit is 10,000"),
        ("3d+2e+4f <= 5", "a number or a sum"),
        ("A + B", "not true or false"),
        ("1000000000000001 x = 1000000000000000 y", "limit of 1e12"),
        pytest.param(" xor ".join(MANY), "neither a clause nor a linear constraint", id="wide"),
        pytest.param("(" * 200_000, "limit of 100 levels", id="deep"),
        pytest.param("(\n" * 90_000, "limit of 100 levels", id="deep over lines"),
        pytest.param("A\n" * 200_000, "limit is 200,000", id="long"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(Refusal, match=message):
        constraints.read(text)
