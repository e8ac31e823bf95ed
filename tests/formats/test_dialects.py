"""What particular tools write, beyond or against their formats' definitions."""

import re

import pytest

from inference import BadFile, formats, infer
from inference.document import Node
from inference.formats.table_csv import read_table
from tests.formats.samples import NAMED, SAMPLES, changed
from tests.formats.test_reading import read, table
from tests.reference import MODELS, needs_models

SCOPES = "BAYES\n3\n2 2 2 \n3\n1 0   # {}\n1 1   # {}\n3 0 1 2   # {}\n\n"
TABLES = "2\n  0.9 0.1 \n2\n  0.2 0.8 \n8\n  0.5 0.5 \n  0.1 0.9 \n  0.9 0.1 \n  0.5 0.5 \n"
FIRST_FASTEST, LAST_FASTEST = 0.09 + 0.002 + 0.648 + 0.04, 0.09 + 0.072 + 0.018 + 0.04
MARKOV = "MARKOV\n2 # nbr Nodes\n2 3 \n1 # nbr Factors \n2 0 1 \n\n6 # {0, 1}\n  1 2 \n  3 4 \n  5 6 \n"
EDITS = {
    "trimmed": lambda text: re.sub(r" +\n", "\n", text),
    "padded": lambda text: text.replace("\n", " \t\n"),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text),
    "single blanks": lambda text: re.sub(r" +", " ", text),
    "tabs": lambda text: re.sub(r" +", "\t", text),
    "indented, below a comment": lambda text: "# Mine\n\n" + text.replace("\n", "\n  "),
    "rewrapped": lambda text: text.replace("\n", " ", 1),
}
RESPACED = {"single blanks", "tabs"}


def uai(text, name):
    document, _, notes = formats.read(text.encode(), "x.uai")
    return infer(document.model).marginals[name]["0"], " ".join(notes)


@pytest.mark.parametrize("edit", EDITS)
def test_agrums_factor_graphs_are_known_by_their_comments_whatever_the_spacing(edit):
    p, notes = uai(EDITS[edit](MARKOV), "0")
    assert p == pytest.approx(9 / 21) and "aGrUM's order" in notes
    assert uai("# UAI order\n" + EDITS[edit](MARKOV), "0") == (pytest.approx(6 / 21), "")


@pytest.mark.parametrize(
    "text",
    [
        SCOPES.format(*"AB", "Risk factor") + TABLES,
        *(EDITS[edit](SCOPES.format(*"AB", "Table") + TABLES) for edit in sorted(EDITS.keys() - RESPACED)),
    ],
    ids=lambda _: "",
)
def test_agrums_networks_are_known_by_their_comments(text):
    p, notes = uai(text, "2")
    assert p == pytest.approx(FIRST_FASTEST) and "aGrUM's order" in notes


@pytest.mark.parametrize(("edit", "child"), [("single blanks", "Wet"), ("tabs", "Wet"), ("trimmed", "wet from both")])
def test_names_that_a_person_may_have_typed_need_the_order_stated(edit, child):
    text = EDITS[edit](SCOPES.format("Rain", "Hose", child) + TABLES)
    with pytest.raises(BadFile, match="“# aGrUM order” or “# UAI order”"):
        uai(text, "2")
    assert uai("# UAI order\n" + text, "2") == (pytest.approx(LAST_FASTEST), "")
    assert uai("# aGrUM order\n" + text, "2")[0] == pytest.approx(FIRST_FASTEST)


@pytest.mark.parametrize(
    "comments",
    [
        ("P(A)", "P(B)", "P(C|A,B)"),
        ("A", "B", "C given A and B"),
        ("factor 0", "factor 1", "factor 2"),
        ("prior on A", "prior on B", "the table of C"),
        ("A", "B", "C depends on both"),
    ],
)
def test_a_persons_comments_are_not_agrums(comments):
    assert uai(SCOPES.format(*comments) + TABLES, "2") == (pytest.approx(LAST_FASTEST), "")


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (SCOPES.format("", *"BC") + TABLES, "2", LAST_FASTEST),
        (SCOPES.format(*"ABC").replace("3\n", "3 # variables\n", 1) + TABLES, "2", LAST_FASTEST),
        (MARKOV.replace("# {0, 1}", ""), "0", 6 / 21),
    ],
)
def test_a_doubt_about_agrum_is_told(text, name, expected):
    p, notes = uai(text, name)
    assert p == pytest.approx(expected) and "partly those of aGrUM" in notes


def test_agrum_is_known_by_its_comment_in_genies_format():
    opened = read(".xdsl", "<smile", "<!-- This network was created by pyAgrum 3.3.1 --><smile")
    assert opened.document.model.parents("C") == ("B", "A") and "aGrUM's order" in opened.notes[0]


def test_uai_comments_that_begin_with_c():
    model = formats.read(
        b"c\nc two switches\nMARKOV\n2\n2 2\n1\n2 0 1\n c: 4 weights\n4\n1 2 3 4\n", "x.uai"
    ).document.model
    assert model.factors["f0"].table.tolist() == [[1, 2], [3, 4]]
    assert formats.read_evidence(b"c seen 1\n1 0 1\n", model) == {"0": "1"}


@pytest.mark.parametrize(
    "state", ["(0, 40]", "[-inf, 1.5)", "(0,40]", "[0, 1]", "]0;1.5[", "(1, 2)", "f(x)", "no (fine)"]
)
def test_bif_states_with_brackets(state):
    opened = formats.read(SAMPLES[".bif"].replace("a0", state).encode(), "x.bif")
    assert (opened.document.model.variables["A"].states, table(opened)) == ((state, "a1"), table(read(".bif")))


@pytest.mark.parametrize("states", [("[0;1.5[", "[1.5;3]"), ("(-1e+09;1.5[", "[1.5;3)"), ("<5", ">=5"), ("5%", "a/b")])
def test_hugin_states_without_quotes(states):
    assert read(".net", '"c0" "c1"', " ".join(states) + " ").document.model.variables["C"].states == states


def test_a_hugin_state_with_a_space_needs_quotes():
    with pytest.raises(BadFile, match=r"Line 7: .*A state with a space or a comma needs quotation marks"):
        read(".net", '"c0" "c1"', "very low high")


def test_names_with_spaces_are_refused_only_where_they_could_be_split_in_two_ways():
    def with_extra(name):
        return read(".net", "node C", f'node {name} {{ states = ("x"); }} potential ({name}) {{ data = (1); }} node C')

    assert with_extra("B A").document.model.parents("C") == ("A", "B")
    with pytest.raises(BadFile, match="Line 7: “A B” can be split into variables in two ways"):
        with_extra("A B")


@pytest.mark.parametrize("suffix", [*NAMED, ".uai"])
def test_a_negative_that_rounding_left_is_zero(suffix):
    opened = read(suffix, "0.25", "-5.9604645E-8", "0.75", "1")
    assert table(opened, "0" if suffix == ".uai" else "A") == [0, 1]
    assert ["set to 0" in note for note in opened.notes] == [True]
    for row in [("-0.001", "1.001"), ("-1e-7", "3e-7")]:
        with pytest.raises(BadFile, match=r"Line \d+: .*negative"):
            read(suffix, "0.25", row[0], "0.75", row[1])


def test_a_spreadsheets_remainder_below_zero():
    model = read(".bif").document.model
    values, notes = read_table(model, "B", b"b0;b1;b2\n0,9;0,1;-2,77556E-17")
    assert values.tolist() == [0.9, 0.1, 0] and "set to 0" in notes[0]
    with pytest.raises(BadFile, match=r"Line 2: .*negative"):
        read_table(model, "B", b"b0,b1,b2\n0.9,0.2,-1E-1")


def test_a_weight_is_no_remainder_so_it_is_never_negative():
    for suffix, data in [(".fg", changed(".fg", "0.55", "-1e-9")), (".uai", b"MARKOV 1 2 1 1 0 2 1 -1e-9")]:
        with pytest.raises(BadFile, match="negative"):
            formats.read(data, "x" + suffix)


def test_a_hugin_class_has_y_pointing_down():
    opened = read(".net", SAMPLES[".net"].splitlines()[0], "class Garden {", "(0 1)));\n}", "(0 1)));\n} }")
    assert opened.document.positions == {Node("variable", "A"): (10, -20)}


def test_genies_diagnostic_codes_are_not_shown_for_states():
    def labels(first, *more):
        pairs = ('id="a0"', f'id="a0" label="{first}"', 'id="a1"', 'id="a1" label="F15"', *more)
        return read(".xdsl", *pairs).document.model.variables["A"].state_labels

    assert labels("F14") == ()
    assert labels("Mild") == ("Mild", "a1")
    assert labels("F14", "<genie", '<genie app="Bayesboard"') == ("F14", "F15")


def test_placeholder_labels_do_not_hide_names():
    variable = read(".dne", '"Größe";', '"Node1"; statetitles = ("State0", "State1");').document.model.variables["A"]
    assert (variable.label, variable.state_labels) == ("", ())


@pytest.mark.parametrize(
    "title", ["Sub0", "Network3", "Unnamed", "UNTITLED", "Untitled_1", "aGrUM_BN", "fastPrototype"]
)
@pytest.mark.parametrize("suffix", [suffix for suffix in NAMED if suffix != ".json"])
def test_a_placeholder_title_gives_way_to_the_identifier_or_the_files_name(suffix, title):
    assert read(suffix, "Tür", title).document.title == ("N" if suffix in {".xdsl", ".dne"} else "model")
    assert read(suffix, "Tür", f"{title} of mine").document.title == f"{title} of mine"


@needs_models
def test_public_files_show_their_own_names():
    hepar, cancer = (formats.open_file(MODELS / name).document for name in ("xdsl/hepar2.xdsl", "dne/cancer.dne"))
    assert (hepar.title, cancer.title) == ("hepar2", "cancer")
    assert not any(variable.state_labels for variable in hepar.model.variables.values())
