"""What stands among the cases of real spreadsheets. Expected values are the rows that were written as cases."""

import io

import openpyxl
import pytest

from inference import read_cases
from inference.errors import BadFile, UnknownName
from inference.learning.cases.files import read_sheet
from inference.learning.cases.matching import Correction, match
from tests.exact.models import network


def read(text, *model, **options):
    return read_cases(text.replace(" / ", "\n").encode(), *model, **options)


def states(data):
    return {name: variable.states for name, variable in data.variables.items()}


MEASURED = " / ".join(f"{150 + i},{50 + 2 * i},{'ab'[i % 2]}" for i in range(20))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("R,S,Count / N,y,10 / N,n,20 / Subtotal,,30 / S,y,5 / S,n,5 / Subtotal,,10 / Total,,40", [2, 3, 5, 6]),
        ("R,Count / N,10 / N,20 / N Total,30 / S,5 / S Total,5 / Total,35", [2, 3, 5]),
        ("R,S,Count / Total,,30 / N,y,10 / N,n,20", [3, 4]),
        ("R,Mark / a,2 / b,3 / a,5 / Average,3.33 / Source: the office", [2, 3, 4]),
        ("Rating,Claim,Count / good,y,5 / poor,n,4 / average,y,9", [2, 3, 4]),
        ("Rating,Count / good,5 / poor,4 / average,9", [2, 3, 4]),
        ("Damage,Claim / none,y / partial,n / total,n", [2, 3, 4]),
        ("Damage,Cost,Town / total,900, / none,0,a / total,800,b", [2, 3, 4]),
        ("Name,Children,Pets / Ann,none,1 / Bo,1,0 / Cy,2,1 / Di,1,1 / Ed,3,0", [2, 3, 4, 5, 6]),
        ("Ill,Test / yes,positive" + " / no,negative" * 20, list(range(2, 23))),
        (f"H,W,G / {MEASURED} / 3190,1380,", list(range(2, 22))),
        (f"H,W,G / cm,kg, / {MEASURED}", list(range(3, 23))),
        (f"Q1,Q2,Q3 / How tall?,How heavy?,Which? / id 1,id 2,id 3 / {MEASURED}", list(range(4, 24))),
    ],
)
def test_totals_and_units_are_told_from_cases(text, rows):
    data = read(text)
    assert data.rows.tolist() == rows
    assert any("not read" in note for note in data.notes) == (len(rows) < text.count(" / "))


def test_the_user_may_name_the_rows_and_columns_to_leave_out():
    text = "R,S,Count / N,y,10 / N,n,20 / Total,,30"
    assert read(text, skip=[]).total == 60 and read(text, skip=[2, 4, 99]).total == 20
    assert list(read(text, leave_out=["R"]).variables) == ["S"]
    with pytest.raises(UnknownName, match="Did you mean “R”"):
        read(text, leave_out=["r"])
    with pytest.raises(BadFile, match="no cases"):
        read(text, skip=[2, 3, 4])


def test_headings_under_the_names_of_their_groups():
    assert list(read(f"Body,,Outcome / Height,Weight,Group / {MEASURED}").variables) == ["Height", "Weight", "Group"]


def test_a_cell_that_is_merged_downwards_is_in_each_of_its_rows():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Ward", "Ill"], ["A", "y"], [None, "n"], [None, "y"], [None, "n"], ["B", "y"], [None, "y"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("A6:A7")
    book.save(saved)
    assert read_cases(saved.getvalue()).codes["Ward"].tolist() == [0, 0, 0, -1, 1, 1]


def test_spellings_are_joined_with_a_note_unless_they_are_to_be_kept_apart():
    text = b"G,Gene\na,AA\nA,Aa\na,aa\nb,Aa\nb,Aa\n"
    joined = read_cases(text)
    assert states(joined) == {"G": ("a", "b"), "Gene": ("AA", "Aa", "aa")}
    assert "Read “A” as “a” in “G”." in joined.notes
    apart = match(read_sheet(text), (), {"G": Correction(apart=True)}).dataset()
    assert apart.codes["G"].tolist() == [1, 0, 1, 2, 2]


@pytest.mark.parametrize("space", ["", " ", "\xa0"])
def test_codes_and_dates_are_left_out_and_measurements_are_not(space):
    rows = (
        f"{f'PC {i}' if i % 3 == 0 else 3000 + i % 80},{i % 28 + 1}.03.2024,{50 + i % 40}{space}kg,{i / 7:.2f}"
        for i in range(90)
    )
    data = read(" / ".join(["Ticket,Day,Mass,NO", *rows]))
    assert {name: len(own) for name, own in states(data).items()} == {"Mass": 4, "NO": 4} and not data.gaps
    assert list(read(" / ".join(["Age,Ill", *(f"{age},y" for age in range(20, 60))])).variables) == ["Age", "Ill"]


def test_words_for_true_and_false_match_a_models_but_digits_do_not():
    model = network(A=([], 0.5))
    assert read("A / TRUE / no / False / Yes", model).codes["A"].tolist() == [0, 1, 1, 0]
    with pytest.raises(BadFile, match="“1” is not a state"):
        read("A / 1 / 0", model)
