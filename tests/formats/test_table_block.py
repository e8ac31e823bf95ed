import random

import pytest

from inference import BadFile, Variable
from inference.formats.table_block import read_block
from inference.numbers import parse_number

RAIN, WET = Variable("Rain", ("yes", "no"), state_labels=("Pouring", "Dry")), Variable("Wet", ("T", "F"))
DOOR, PRIZE = Variable("Door", ("1", "2", "3")), Variable("Prize", ("0", "1"))


@pytest.mark.parametrize(
    "block",
    [
        "no\t0.2\t0.8\nyes\t9/10\t0.1\n",
        "dry\t0.2\t0.8\t\r\n\r\nPOURING\t9/10\t0.1\t\r\n",
        "Rain\tP(F)\tP(T)\nno\t0.8\t0.2\nyes\t0.1\t9/10",
        "\tF\tT\nno\t0.8\t0.2\nyes\t0.1\t9/10",
        "Wet = T\tRain\tWet = F\n0.2\tno\t0.8\n9/10\tyes\t0.1",
        "no\tF\t0.8\nno\tT\t0.2\nyes\tF\t0.1\nyes\tT\t9/10",
        "Rain,T,F\nno,0.2,0.8\nyes,9/10,0.1",
        "no  0.2  0.8\nyes 9/10 0.1",
    ],
)
def test_labels_decide_wherever_the_block_fell(block):
    cells, notes = read_block(block, {0: "0.2"}, "Wet", [RAIN, WET], True)
    assert cells == {0: "9/10", 1: "0.1", 2: "0.2", 3: "0.8"}
    assert "matched by labels" in notes[0]


def test_headings_alone_decide_in_a_table_of_one_row():
    for block in ("F\tT\n0.7\t0.3", "F\t0.7\nT\t0.3"):
        assert read_block(block, {0: "F", 1: "T"}, "Wet", [WET], True).cells == {0: "0.3", 1: "0.7"}


@pytest.mark.parametrize("seed", range(10))
def test_some_rows_of_a_factor_whose_states_are_numbers(seed):
    rng = random.Random(seed)
    wanted = {cell: str(rng.randrange(4)) for cell in rng.sample(range(6), rng.randint(1, 6))}
    block = "\n".join(f"{cell // 2 + 1}\t{cell % 2}\t{text}" for cell, text in wanted.items())
    assert read_block(block, dict(enumerate(wanted.values())), "f", [DOOR, PRIZE], False).cells == wanted


def test_a_block_without_labels_stays_where_it_fell_even_with_a_bad_cell():
    landed = {2: "1", 3: "#DIV/0!"}
    assert read_block("1\t#DIV/0!\t\n", landed, "Prize", [DOOR, PRIZE], True) == (landed, ())


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("0.5\t0.5\n0.5\t0.5\n0.5\t0.5", "3 rows and 2 columns"),
        ("0.5\t0.3\t0.2", "1 row and 3 columns"),
        ("yes\t0.5\t0.5\nmaybe\t0.5\t0.5", "Line 2: “maybe” is not a state of “Rain”"),
        ("yes\t0.5\t0.5\nyes\t0.1\t0.9", "duplicate of the row for Rain = yes"),
        ("no\t0.5\nyes\t0.5", "needs these columns: Rain, T, F"),
        ("F\tT\n0.1\t0.9", "needs these columns"),
        ("FALSE\t0.2\t0.8\nTRUE\t0.9\t0.1", "Line 1: “FALSE” is not a state of “Rain”"),
        ("FALSE\t0.2\nTRUE\t0.8", "needs these columns: Rain, T, F"),
        ("high\tlow\n0.2\t0.8", "needs these columns: Rain, T, F"),
        ("Rain\tT\tF", "no row of numbers"),
        ("x" * 200_000, "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(block, cause):
    with pytest.raises(BadFile, match=f"Nothing was pasted.*{cause}"):
        read_block(block, {0: "a", 1: "b", 2: "c", 3: "d"}, "Wet", [RAIN, WET], True)


@pytest.mark.parametrize("line", ["0.3 0.7", " 0.3   0.7 ", "0.3,0.7", "0.3, 0.7", "0,3 0,7", "0,3; 0,7", "0,3, 0,7"])
def test_a_row_of_numbers_copied_from_text_is_spread_over_its_cells(line):
    cells, _ = read_block(f"{line}\n{line}\n", {0: line, 2: line}, "Wet", [RAIN, WET], True)
    assert {cell: parse_number(text) for cell, text in cells.items()} == {0: 0.3, 1: 0.7, 2: 0.3, 3: 0.7}
    with pytest.raises(BadFile, match="1 row and 2 columns, and does not fit"):
        read_block(line, {1: line}, "Wet", [RAIN, WET], True)


def test_a_column_of_numbers_is_not_split_at_its_commas_or_blanks():
    landed = {0: "0,3", 2: "1 / 4", 4: "#DIV/0!"}
    assert read_block("\n".join(landed.values()), landed, "Prize", [DOOR, PRIZE], True).cells == landed


def test_merged_labels_in_columns_of_another_order():
    block = "Prize\tRain\tT\tF\n1\tyes\t0.1\t0.9\n\tno\t0.2\t0.8"
    cells, _ = read_block(block, {}, "Wet", [RAIN, PRIZE, WET], True)
    assert cells == {2: "0.1", 3: "0.9", 6: "0.2", 7: "0.8"}
