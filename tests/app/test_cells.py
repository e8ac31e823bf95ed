import numpy as np
import pytest

from bayesboard.editor import table_tools
from bayesboard.editor.sheet import number_text
from inference import edits
from inference.errors import InvalidModel
from inference.numbers import parse_number
from tests.app.test_gestures import start


def typed(session, name, texts):
    session.type_cells(name, texts)
    return session.sheet(name)


def use(session, name, tool, **wanted):
    table_tools.apply(session, name, tool, session.sheet(name).rows_where(wanted))
    return session.document.model.factors[name].table


@pytest.mark.parametrize("text", ["0.25", "0,25", "1/4", "25%", "2.5e-1", " .25 ", "25 %", "0,250"])
def test_ways_to_type_a_quarter(text):
    session = start("sprinkler")
    assert not typed(session, "Cloudy", {0: text, 1: "3/4"}).draft
    assert session.document.model.factors["Cloudy"].table.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("-1", "negative"), ("nan", "not a number"), ("inf", "not a number"), ("1/0", "by zero"),
     ("1e999", "too large"), ("1e-999", "too small"), ("1,000", "could mean 1000 or 1.000")],
)  # fmt: skip
def test_bad_numbers_are_named(text, cause):
    with pytest.raises(InvalidModel, match=cause):
        parse_number(text)


def test_an_unfinished_row_stays_as_typed_and_leaves_the_model_alone():
    session = start("sprinkler")
    model = session.document.model
    sheet = typed(session, "Rain", {0: "3/5", 3: "oops"})
    assert session.document.model is model
    assert (sheet.text(0), sheet.text(3)) == ("3/5", "oops")
    assert sheet.problems[0] == "Sums to 0.8, not 1."
    assert sheet.problems[1].startswith("Under F: “oops” is not a number")
    assert not typed(session, "Rain", {1: "0.4", 3: "0.8"}).problems
    assert session.document.model.factors["Rain"].table.tolist() == [[0.6, 0.4], [0.2, 0.8]]
    session.undo()
    assert session.sheet("Rain").text(3) == "oops"


def test_rounded_thirds_are_not_silently_normalised():
    assert typed(start("monty-hall"), "Prize", dict.fromkeys(range(3), "0.333")).problems == {
        0: "Sums to 0.999, not 1."
    }


def test_typed_cells_follow_renaming_and_reordering():
    session = start("sprinkler")
    typed(session, "Rain", {2: "oops"})
    session.edit(edits.rename_variable, "Rain", "Showers")
    session.edit(edits.reorder_states, "Cloudy", ["F", "T"])
    assert session.work.drafts == {"Showers": {0: "oops"}}


@pytest.mark.parametrize(
    ("tool", "texts", "row"),
    [
        (table_tools.normalise, {0: "2", 1: "1", 2: "1"}, [0.5, 0.25, 0.25]),
        (table_tools.complement, {0: "0.65"}, [0.65, 0.2, 0.15]),
        (table_tools.complement, {0: "", 2: "0.1"}, [0.5, 0.4, 0.1]),
        (table_tools.complement, {0: "0.1", 1: "0.1", 2: "0.1"}, [0.1, 0.1, 0.8]),
    ],
)
def test_tools_mend_a_row_and_leave_the_others(tool, texts, row):
    session = start("student")
    before = session.document.model.factors["Grade"].table.reshape(4, 3)
    typed(session, "Grade", texts)
    after = use(session, "Grade", tool).reshape(4, 3)
    assert np.allclose(after[0], row)
    assert np.array_equal(after[1:], before[1:])
    assert not session.work.drafts


@pytest.mark.parametrize(
    ("tool", "texts", "cause"),
    [
        (table_tools.normalise, {0: "x"}, "not a number"),
        (table_tools.normalise, {0: "0", 1: "0"}, "only zeros"),
        (table_tools.complement, {0: "1.5"}, "more than 1"),
    ],
)
def test_tools_refuse_what_they_cannot_mend(tool, texts, cause):
    session = start("sprinkler")
    typed(session, "Rain", texts)
    with pytest.raises(InvalidModel, match=f"Cloudy = T.*{cause}"):
        use(session, "Rain", tool)
    assert session.work.drafts == {"Rain": texts}


def test_uniform_and_randomise_keep_to_the_filtered_rows():
    session = start("sprinkler")
    assert use(session, "Wet grass", table_tools.uniform, Rain="F")[..., 0].tolist() == [[0.99, 0.5], [0.9, 0.5]]
    table = use(session, "Wet grass", table_tools.randomise, Sprinkler="T")
    assert table[1, :, 0].tolist() == [0.9, 0.5]
    assert np.allclose(table, table.round(2))
    assert table.min() > 0


def test_factor_tools():
    session = start("hard-constraint")
    assert use(session, "f", table_tools.complement).tolist() == [[1, 1, 1], [1, 1, 0], [1, 0, 0]]
    assert np.allclose(use(session, "f", table_tools.normalise)[0], 1 / 6)


@pytest.mark.parametrize(("value", "text"), [(1 / 3, "1/3"), (0.1 + 0.2, "0.3"), (1e-5, "1e-05"), (12.0, "12")])
def test_numbers_are_shown_as_they_would_be_typed(value, text):
    assert number_text(value) == text
