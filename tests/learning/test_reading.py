"""Files of cases, as people have them. Expected values are the rows that were written."""

import csv
import datetime
import gzip
import io
import os
import random
import time
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import inference
from inference import limits, ranges
from inference.errors import BadFile, Refusal, TooLarge, UnknownName
from inference.examples import EXAMPLES, example_document
from inference.factor import Factor
from inference.learning.cases.files import read_sheet
from inference.learning.cases.matching import Correction, match
from inference.learning.dataset import GAP, Dataset
from inference.learning.generating import generate
from inference.learning.reading import read_cases
from inference.learning.writing import write_cases
from inference.model import BayesNet, Variable

HEAD = ["Smoker", "Dose", "Région"]
ROWS = [
    ["yes", "0.5", "North East"],
    ["no", "1.5", "Süd"],
    ["no", "", "North East"],
    ["yes", "1.5", "Süd"],
    ["no", "0.5", "Süd"],
    ["no", "2", ""],
    ["yes", "2", "North East"],
]
STATES = {"Smoker": ("no", "yes"), "Dose": ("0.5", "1.5", "2"), "Région": ("North East", "Süd")}


def model_of(*variables):
    return BayesNet(variables, {v.name: Factor([v.name], np.full(len(v), 1 / len(v))) for v in variables})


def spelt(data):
    """The rows, by the states' names."""
    columns = [[(*v.states, "")[code] for code in data.codes[name]] for name, v in data.variables.items()]
    return [list(row) for row in zip(*columns, strict=True)]


def read(text, model=None, **options):
    return read_cases(text.encode(), model, **options)


def column(values, model=None):
    """With a second column, so that no row is blank."""
    data = read("X;Y\n" + "".join(f"{value};y\n" for value in values), model)
    return data, [row[0] for row in spelt(data)]


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def each(change):
    return [HEAD, *([change(cell) for cell in row] for row in ROWS)]


TABLE = [HEAD, *ROWS]
WAYS = {
    "clean": saved(TABLE),
    "windows": saved(TABLE, "utf-8-sig", lineterminator="\r\n"),
    "old mac": saved(TABLE, lineterminator="\r"),
    "cp1252": saved(TABLE, "cp1252"),
    "utf-16 with tabs": saved(TABLE, "utf-16", delimiter="\t"),
    "no last line end": saved(TABLE).rstrip(),
    "all quoted": saved(TABLE, quoting=csv.QUOTE_ALL),
    "spaces before quotes": saved(TABLE, quoting=csv.QUOTE_ALL).replace(b",", b", "),
    "bars": saved(TABLE, delimiter="|"),
    "decimal commas": saved(each(lambda cell: cell.replace(".", ",")), delimiter=";"),
    "quoted decimal commas": saved(each(lambda cell: cell.replace(".", ","))),
    "sep": b"sep=;\n" + saved(TABLE, delimiter=";"),
    "title": saved([["Survey, 2024"], [], *TABLE]),
    "padded titles": saved([["Survey", "", ""], ["Date:", "today", ""], ["", "", ""], *TABLE], delimiter=";"),
    "comment": b"# made by a script, with care, and, more\n" + saved(TABLE),
    "blank rows": saved([[], HEAD, [], *ROWS[:3], ["", " ", ""], *ROWS[3:], [], []]),
    "totals": saved([*TABLE, ["Total", "8", ""]]),
    "remark": saved([*TABLE, [], ["Source: the clinic"]]),
    "stray spaces": saved([[f" {cell}\xa0" for cell in row] for row in TABLE]),
    "letter case": saved([*TABLE[:-1], ["YES", "2", "north  east"]]),
    "gap marks": saved(each(lambda cell: cell or "?")),
    "NA": saved(each(lambda cell: cell or "NA")),
    "short rows": saved([row if row[-1] else row[:-1] for row in TABLE]),
    "trailing commas": saved([HEAD, *([*row, *[""] * (i % 3)] for i, row in enumerate(ROWS))]),
    "offset": saved([[], *(["", *row, ""] for row in TABLE)]),
    "headings again": saved([*TABLE[:4], HEAD, *TABLE[4:]]),
    "pandas": pd.DataFrame(ROWS, columns=HEAD).to_csv().encode(),
    "R": saved([HEAD, *([str(i), *row] for i, row in enumerate(each(lambda c: c or "NA")[1:], 1))], delimiter=" "),
    "ids": saved([["ID", *HEAD], *([f"p{i}", *row] for i, row in enumerate(ROWS))]),
    "markdown": "\n".join(["```", *(f"| {' | '.join(row)} |" for row in TABLE), "```"])
    .replace("|\n", "|\n|---|:---|---|\n", 1)
    .encode(),
    "gzip": gzip.compress(saved(TABLE)),
    "xlsx": workbook(Cases=each(lambda cell: float(cell) if cell[:1].isdigit() else cell or None)),
    "xlsx with more": workbook(About=[["Read me"]], Cases=[["Survey"], [], *TABLE, [], ["Total", 8]]),
    "data frame": pd.DataFrame(ROWS, columns=HEAD).replace("", None).astype({"Dose": float}),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_usual_ways_of_saving_give_the_same_cases(way):
    model = model_of(*(Variable(name, states[::-1]) for name, states in STATES.items()))
    alone, fitted = read_cases(WAYS[way]), read_cases(WAYS[way], model)
    assert spelt(alone) == spelt(fitted) == ROWS
    assert {name: variable.states for name, variable in alone.variables.items()} == STATES
    assert all(variable is model.variables[name] for name, variable in fitted.variables.items())


@pytest.mark.parametrize(
    ("way", "told"),
    [
        ("title", "Row 1 is above"),
        ("blank rows", "1 blank row"),
        ("totals", "Row 9 is under"),
        ("remark", "Row 10 is under"),
        ("short rows", "gaps: 7"),
        ("headings again", "Row 5"),
        ("pandas", "names the rows"),
        ("ids", "“ID”"),
        ("cp1252", "cp1252"),
        ("xlsx with more", "not “About”"),
    ],
)
def test_nothing_is_dropped_silently(way, told):
    assert told in " ".join(read_cases(WAYS[way]).notes)


def test_a_clean_file_has_no_notes():
    assert read_cases(WAYS["clean"]).notes == read_cases(WAYS["NA"]).notes == ()


def test_rows_are_numbered_as_in_a_spreadsheet():
    data = read('sep=,\nTitle\n\nA,B,C\nx,"two\nlines",1\n\ny,z\nx,z,2,,\ny,z,1\n')
    assert data.rows.tolist() == [4, 6, 7, 8]
    assert spelt(data) == [["x", "two lines", "1"], ["y", "z", ""], ["x", "z", "2"], ["y", "z", "1"]]


def test_cells_are_text():
    values = ["01", "1", "None", "TRUE", "1.0", "1e3", "007"]
    assert column(values * 2)[1] == values * 2
    assert column(["+", "-", "-"])[1] == ["+", "-", "-"]
    data, states = column(["a", "-", "n/a", "*"])
    assert states == ["a", "", "", ""] and len(data.notes) == 2


def test_a_state_wins_over_a_gap():
    model = model_of(Variable("X", ("NA", "?", "None", "-", "01", "1")))
    assert column(["na", "?", "None", "-", "*", "", " 01", "1"], model)[1] == [
        "NA",
        "?",
        "None",
        "-",
        "",
        "",
        "01",
        "1",
    ]


def test_guesses_are_told():
    data, states = column(["y", "No", "None"], model_of(Variable("X", ("yes", "no"))))
    assert states == ["yes", "no", ""]
    assert data.notes == ("Read “None” as a gap in “X”.", "Read “y” as “yes” in “X”.")


@pytest.mark.parametrize(
    "states",
    [("2", "9", "10"), ("-1", "0.5", "3"), ("low", "Medium", "high"), ("a2", "A10", "b"), ("< 5", "5 to 10", "10+")],
)
def test_new_states_have_an_order_of_their_own(states):
    for values in (states * 2, states[::-1] * 2):
        assert column(values)[0].variables["X"].states == states


def test_the_commonest_spelling_names_the_state():
    assert column(["yes", "Yes", "YES", " Yes", "no"])[0].variables["X"].states == ("no", "Yes")


def test_columns_are_found_by_name_or_label():
    model = model_of(
        Variable("lung", ("y", "n"), "Lung cancer", state_labels=("present", "absent")), Variable("X_ray", ("a", "b"))
    )
    data = read("LUNG CANCER,x ray,Other\nPresent,b,1\nn,A,2\n", model)
    assert list(data.variables) == ["lung", "X_ray", "Other"] and spelt(data) == [["y", "b", "1"], ["n", "a", "2"]]


def test_a_value_that_is_no_state_is_named():
    with pytest.raises(BadFile, match=r"Row 5, column “x”: “presnt” is not a state of “X”. Did you mean “present”"):
        read("Title\nx,y\nabsent,1\n\npresnt,2\nzzz,3\n", model_of(Variable("X", ("present", "absent"))))


def test_other_columns_never_refuse_a_models_cases():
    rows = "".join(f"a,remark {i},{i * 1.5 if i else 'unknown'}\n" for i in range(200))
    data = read("X,Remark,Size\n" + rows, model_of(Variable("X", ("a", "b"))))
    assert list(data.variables) == ["X"] and "Remark" in str(data.notes) and "Size" in str(data.notes)
    with pytest.raises(BadFile, match="Row 2, column “Size”"):
        read("X,Remark,Size\n" + rows)


def test_duplicate_and_empty_headings():
    data = read("A,,A,B\nx,p,u,1\ny,q,v,1\nx,p,u,1\n")
    assert list(data.variables) == ["A", "Column 2", "A (2)", "B"] and "also headed" in data.notes[0]


def test_a_file_with_no_headings():
    data = read("y,y\nn,y\ny,n\ny,y\n")
    assert spelt(data) == [["y", "y"], ["n", "y"], ["y", "n"], ["y", "y"]] and "looks like a case" in data.notes[0]
    assert "If it is a case" in read("a,x\nb,x\na,y\n").notes[0]
    assert len(read("a,x\nb,y\nb,y\n", header=0)) == 3


def test_a_state_may_have_its_variables_name():
    assert len(read("Rain,Wet\nRain,Wet\nSun,Wet\n" + "Sun,Dry\n" * 8)) == 10
    assert len(read("Rain\nRain\n" + "Sun\n" * 9)) == 10


def test_one_column():
    assert spelt(read("Blood pressure\nvery high\nlow\nlow\n")) == [["very high"], ["low"], ["low"]]
    assert spelt(read("Dose\n1,5\n2\n1,5\n")) == [["1.5"], ["2"], ["1.5"]]


def test_counts():
    data = read("A;Count\nx;3\ny;0,5\nz;1 200\n")
    assert data.weights.tolist() == [3, 0.5, 1200] and list(data.variables) == ["A"]
    assert read("A,Weight\nx,3\ny,4\n").weights is None
    assert read("A,Weight\nx,3\ny,4\n", counts="Weight").total == 7
    assert read("A,Count\nx,1\ny,2\n", model_of(Variable("Count", ("1", "2")))).weights is None
    assert read("A,Frequency\nx,often\ny,never\n").weights is None
    with pytest.raises(BadFile, match="Row 3, column “Count”: “-2” is not a count"):
        read("A,Count\nx,3\ny,-2\n")
    with pytest.raises(UnknownName, match="Weight"):
        read("A,Weight\nx,3\n", counts="wieght")


def test_numbers_fall_into_a_variables_ranges():
    model = model_of(Variable("X", ("low", "mid", "high"), levels=((0, 10), (10, 20), (20, 1e4))))
    found = column(["0", "9,99", "10", "2e1", "1 500,5", "MID", "?", "$12"], model)[1]
    assert found == ["low", "low", "mid", "high", "high", "mid", "", "mid"]
    with pytest.raises(BadFile, match=r"Row 3.*No state of “X” covers -1"):
        column(["5", "-1"], model)
    assert column(["25%", "75"], model_of(Variable("X", ("0 to 50%", "50 to 100%"))))[1] == ["0 to 50%", "50 to 100%"]


def test_a_number_with_two_readings_is_settled_by_the_others_or_told():
    model = model_of(Variable("X", ("0 to 10", "10+")))
    data = read('X,Y\n"1,250",a\n3,a\n', model)
    assert spelt(data)[0][0] == "10+" and "“1,250” as 1250" in data.notes[0]
    for text in ("X;Y\n1.250;a\n2.125;a\n", "X\tY\n1,250\ta\n2,125\ta\n"):
        with pytest.raises(BadFile, match=r"Row 2, column “X”.*could mean"):
            read(text, model)
    assert spelt(read("X,Y\n1.250,a\n2.125,a\n", model))[0][0] == "0 to 10"
    assert read("A;Count\nx;1.335\ny;12\n").total == 1347
    assert spelt(read('X,Y\n"1,250",a\n"3,5",a\n', model))[0][0] == "0 to 10"
    assert spelt(read('X,Y\n"1,250",a\n"3,000.5",a\n', model))[0][0] == "10+"


@pytest.mark.parametrize("seed", range(12))
def test_many_numbers_get_bins_that_read_as_ranges(seed):
    rng = np.random.default_rng(seed)
    values = [float(f"{v:.4g}") for v in rng.normal(rng.normal(), 1, 400) * 10.0 ** rng.integers(-6, 7)]
    data, states = column([repr(value).replace(".", ",") for value in values])
    variable = data.variables["X"]
    assert [ranges.finding(variable, value) for value in values] == states
    assert len(variable) == 4 and data.counts(["X"]).min() >= 75 and "bins" in data.notes[0]
    assert column(map(repr, values[::-1]))[0].variables["X"] == variable
    assert column([repr(value).replace(".", ",") for value in values], model_of(variable))[1] == states


def test_corrections():
    sheet = read_sheet(b"a,b,c,d\nNA,1,x,2\nEU,5,y,3\neurope,9,y,4\n")
    said = {
        "a": Correction(meanings={"na": "NA", "europe": "EU"}),
        "b": Correction(edges=(5.0,)),
        "c": Correction("variable", "Z", {"x": "on", "y": None}),
        "d": Correction("counts"),
    }
    data = match(sheet, [Variable("Z", ("on", "off"))], said).dataset()
    assert spelt(data) == [["NA", "< 5", "on"], ["EU", "≥ 5", ""], ["EU", "≥ 5", ""]] and data.total == 9


def test_netica(tmp_path):
    (path := tmp_path / "a.cas").write_text(
        "// ~->[CASE-1]->~\n/* Two\nlines */\nIDnum  NumCases\tA    T\n 1  2\t yes  3.5 // warm\n\n2 1 #1\t\t*\n"
    )
    data = read_cases(path, model_of(Variable("A", ("yes", "no")), Variable("T", ("0 to 3", "3 to 9"))))
    assert spelt(data) == [["yes", "3 to 9"], ["no", ""]]
    assert data.weights.tolist() == [2, 1] and data.rows.tolist() == [5, 7]
    path.write_text("A B\nyes x\n{yes 0.8, no 0.2} x\n")
    with pytest.raises(BadFile, match=r"Row 3: .* uncertain finding"):
        read_cases(path)


def test_a_workbooks_cells_read_as_they_show():
    rows = [["A", "B", "C", "D"], [True, 3.0, datetime.datetime(2024, 5, 1), "01"], [False, 0.1 + 0.2, None, 1]]
    data = workbook(First=[["X"], ["x"]], Second=rows)
    assert spelt(read_cases(data)) == [["TRUE", "3", "2024-05-01", "01"], ["FALSE", "0.3", "", "1"]]
    assert spelt(read_cases(data, sheet="First")) == [["x"]]
    with pytest.raises(UnknownName, match="First"):
        read_cases(data, sheet="Frist")


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"A,B\n", "no cases"),
        (b"A,B\n,\n", "no cases"),
        (b"A,B\nx,1\ny,2\nx,1,5\n", "Row 4 has more cells"),
        (b"A,B\nx,1,5\ny,2,5\nx,1,5\n", "Row 2 has more cells"),
        (b'A,B\nx,y\nx,"y\nx,y\n', "Row 3: .*never closed"),
        (b'A,B\nx,y\n"x,y\nx,y\n', "Row 3: .*never closed"),
        (b"A,Count\nx,0\n", "every count is 0"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        (b"\x1f\x8b\x08", "damaged"),
    ],
)
def test_refusals(data, told):
    with pytest.raises(BadFile, match=told):
        read_cases(data)


def test_limits_are_refused_quickly(tmp_path, monkeypatch):
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.CASE_FILE_BYTES + 1)
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 5_000_000)
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["XFD1048576"] = "x"
    far.save(corner := io.BytesIO())
    wide = ",".join(f"c{i}" for i in range(1000)).encode()
    start = time.process_time()
    for source, told in ((large, "512 MB"), (wide + b",more\n1", "1,000"), (wide + b"\n" * 100_002, "100,000,000")):
        with pytest.raises(TooLarge, match=told):
            read_cases(source)
    for packed in (bomb.getvalue(), gzip.compress(b"a\n" * 600_000)):
        with pytest.raises(TooLarge, match="unpacked"):
            read_sheet(packed, most=1_000_000)
    with pytest.raises(TooLarge):
        read_cases(corner.getvalue())
    assert time.process_time() - start < 15


def test_a_file_of_cases_is_no_model(tmp_path):
    (path := tmp_path / "cases.csv").write_text("A\nx\n")
    with pytest.raises(BadFile, match="“learn”"):
        inference.load(path)


AWKWARD = ["a b", "x,y", 'say "hi"', "=1+1", "-x", "01", "1", "1/2", "TRUE", "None", "é;è", "'q", "3-4", "@a", "Mar 5"]


@pytest.mark.parametrize("seed", range(60))
def test_written_cases_read_back_the_same(seed):
    chance, rng = random.Random(seed), np.random.default_rng(seed)
    names, rows = [f"{name}·" for name in chance.sample(AWKWARD, chance.randint(1, 5))], chance.randint(1, 40)
    variables = {name: Variable(name, chance.sample(AWKWARD, chance.randint(1, 6))) for name in names}
    codes = {name: rng.integers(GAP, len(v), rows).astype(np.int16) for name, v in variables.items()}
    weights = rng.random(rows) * 10.0 ** rng.integers(-3, 4) if seed % 3 == 0 else None
    data = Dataset(variables, codes, np.arange(2, rows + 2), weights)
    written = write_cases(data)
    back = read_cases(written, model_of(*variables.values()))
    assert spelt(back) == spelt(data) and back.rows.tolist() == data.rows.tolist()
    assert back.weights is weights or back.weights.tolist() == weights.tolist()
    assert not any(cell[:1] in tuple("=+-@") for row in csv.reader(io.StringIO(written.decode())) for cell in row)


@pytest.mark.parametrize("name", EXAMPLES)
def test_any_model_generates_cases(name):
    model = example_document(name).model
    hidden = list(model.variables)[1:2]
    data = generate(model, 2000, 0.25, hidden, slices=3)
    assert sum(data.gaps.values()) / 2000 / len(data.variables) == pytest.approx(0.25, abs=0.04)
    assert not {*hidden, *(f"{name}_2" for name in hidden), *model.utilities} & set(data.variables)
    assert spelt(read_cases(write_cases(data), model_of(*data.variables.values()))) == spelt(data)


def test_damaged_files_are_read_or_refused():
    chance, files = random.Random(1), [data for data in WAYS.values() if isinstance(data, bytes)]
    files += [b"// ~->[CASE-1]->~\nA B NumCases\nx #0 1\n", saved([["N", "Count"], *([i * 1.5, i] for i in range(20))])]
    model = model_of(Variable("Dose", ("0 to 1", "1+")), Variable("Smoker", ("yes", "no")))
    pieces = [
        *(bytes([byte]) for byte in b'",;\t\r\n \0\xff#-*'),
        b"1e999",
        b"1e99",
        b"sep=",
        b"/*",
        b"Total",
        b"1,250",
    ]
    for _ in range(int(os.environ.get("BAYESBOARD_FUZZ", "300"))):
        data = bytearray(chance.choice(files))
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 0, 1, 5, 60])] = chance.choice(pieces)
        try:
            found = read_cases(bytes(data), chance.choice([None, model]))
        except Refusal:
            continue
        assert all(len(codes) == len(found) and codes.min() >= GAP for codes in found.codes.values()), data
