"""The Cases tab, and the cases that a tab holds."""

import gc
import json
from dataclasses import replace

import numpy as np
import pytest

from bayesboard.decks.writing import on
from bayesboard.editor import opening, packing, presentation, scenes, setups
from bayesboard.editor.encodings import EncodingNotice
from bayesboard.editor.learn import correcting, proposals, source, storing
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_cases import LearnCases
from bayesboard.runtime import capacity, launch
from bayesboard.runtime.connection import Connection
from bayesboard.runtime.storage import browser
from inference import edits
from inference.document import Document
from inference.errors import BadFile, TooLarge
from inference.examples import example_document
from inference.formats.native import to_json
from inference.learning.generating import generate
from inference.learning.writing import write_cases
from inference.model import BayesNet
from tests.export.test_recording import recorded
from tests.headless import canvas, control, open_page, run, sent
from tests.learning.test_reading import model_of, spelt, workbook

CLINIC = "Patient;Age;Habit;Region\n" + "".join(
    f"Person{i};{20 + i},5;{('pipe', 'Pipe ', 'none')[i % 3]};{('NA', 'EU')[i % 2]}\n" for i in range(40)
)
LAWN = "cloudy,rain,Wet grass\nT,1,1\nF,0,0\nT,0,1\nF,0,0\n"


def with_cases(text, document=None, name="clinic.csv"):
    at = open_page("pages/learn.py", document)
    opening.open_upload(session := at.session_state.session, text if isinstance(text, bytes) else text.encode(), name)
    return run(at), session


def holding(text=CLINIC):
    opening.open_upload(session := Session(), text.encode(), "clinic.csv")
    return session


def change(at, **values):
    for name, value in values.items():
        run(control(at, f"learn-cases-{name}").set_value(value))


def pick(at, column):
    LearnCases(at.session_state.session).column = column
    return run(at)


def ways_on(at):
    return [(b.label, b.disabled) for b in at.button if (b.key or "").startswith("learn-to-")]


def accept(session):
    proposals.accept(session, proposals.proposed(session, model_of(*source.dataset(session).variables.values())))


def by_link(session):
    link = packing.to_fragment(replace(session.document, view=setups.shared(session)))
    opening.open_link(other := Session(), link)
    return other


def test_a_file_of_cases_leaves_the_document_open_and_shows_its_columns():
    at = open_page()
    session = at.session_state.session
    before = session.document
    opening.open_upload(session, CLINIC.encode(), "clinic.CSV")
    run(at)
    assert session.document is before and session.view.page == "learn"
    assert ways_on(at) == [("Learn a network", False)]
    assert "Habit" in canvas(at)["scene"] and "Cloudy" not in canvas(at)["scene"]
    run(at.button("learn-to-structure").click())
    assert Learn(session).tab == "structure"


def test_pasting():
    at = open_page("pages/learn.py")
    change(at, source="paste")
    run(at.button("cases-read").click())
    assert "empty" in at.session_state.session.notice.text
    at.text_area("cases-text").set_value("Rain\tCloudy\nT\tf\n?\tT\n")
    run(at.button("cases-read").click())
    assert spelt(source.dataset(at.session_state.session)) == [["T", "F"], ["", "T"]]
    assert ways_on(at) == [("Learn the tables", False), ("Learn a network", False)]
    assert "No column: Sprinkler, Wet grass." in [caption.value.replace("\\", "") for caption in at.caption]


def test_a_value_is_matched_once_for_all_columns():
    at, session = with_cases(LAWN)
    assert "Row 2" in at.warning[0].value and all(disabled for _, disabled in ways_on(at))
    change(at, value0="=F", value1="=T")
    assert spelt(source.dataset(session)) == [["T", "T", "T"], ["F", "F", "F"], ["T", "F", "T"], ["F", "F", "F"]]
    assert not at.warning


def test_columns_that_do_not_fit_become_new_variables_or_gaps():
    at, session = with_cases(LAWN)
    run(at.button("cases-gaps").click())
    run(at.button("cases-new").click())
    assert spelt(source.dataset(session))[:2] == [["T", "", "1"], ["F", "", "0"]]


def test_a_namesake_in_an_unrelated_model_is_no_fault():
    session = holding("Rain,Crop,Soil\nheavy,good,clay\nlight,poor,clay\n")
    before = source.dataset(session)
    assert before.variables["Rain"].states == ("heavy", "light")
    accept(session)
    assert len(source.matching(session, session.held).used_as("known")) == 3
    session.undo()
    assert source.dataset(session) is before


def test_what_a_column_is_can_be_changed():
    at, session = with_cases("Sky,Rain,Times\nT,T,3\nF,T,4\n")
    change(pick(at, 0), use="=Cloudy")
    change(pick(at, 2), use="counts")
    data = source.dataset(session)
    assert list(data.variables) == ["Cloudy", "Rain"] and data.total == 7
    change(pick(at, 0), use="=Rain")
    assert spelt(source.dataset(session)) == [["T"], ["F"]]
    change(at, use="out")
    assert spelt(source.dataset(session)) == [["T"], ["T"]]
    change(pick(at, 1), use="out")
    assert "No column can be a variable" in at.warning[0].value
    change(at, use="new")
    assert source.dataset(session).variables["Rain"].states == ("T",)


def test_bins_are_seen_and_moved():
    at, session = with_cases(CLINIC)
    assert sent(at, "bins")["edges"] == [30, 40, 50]
    change(at, edges="25; 40,5")
    assert source.dataset(session).counts(["Age"]).tolist() == [5, 15, 20]
    assert sent(at, "bins")["edges"] == [25, 40.5]
    change(at, edges="25, old")
    assert "“old” is not a number" in session.notice.text
    change(at, bins=2)
    assert source.dataset(session).variables["Age"].states == ("< 40", "≥ 40")
    change(at, edges="")
    assert len(source.dataset(session).variables["Age"]) == 40
    run(at.button("cases-bin").click())
    run(at.button("cases-widths").click())
    assert sent(at, "bins")["edges"] == [30, 40, 50]


def test_the_same_cases_after_accepting_and_undoing():
    at, session = with_cases(CLINIC)
    change(at, edges="33")
    change(pick(at, 3), value1="=NA")
    before = source.dataset(session)
    assert spelt(before)[0] == ["< 33", "pipe", "NA"]
    accept(session)
    assert source.dataset(session) is before and session.document.title == "clinic"
    assert any("range that holds it" in caption.value for caption in pick(at, 1).caption)
    session.memo.forget("cases: dataset")
    assert spelt(after := source.dataset(session)) == spelt(before)
    session.edit(edits.set_table, "Habit", np.array([0.1, 0.9]))
    assert source.dataset(session) is after
    session.undo()
    session.undo()
    assert spelt(source.dataset(session)) == spelt(before)


def test_matching_follows_new_names():
    session = holding("rain,Cloudy\nt,T\nF,T\n")
    session.edit(edits.rename_variable, "Rain", "Storm")
    session.edit(edits.rename_state, "Storm", "T", "wild")
    assert list(source.dataset(session).variables) == ["Storm", "Cloudy"]
    assert spelt(source.dataset(session)) == [["wild", "T"], ["F", "T"]]
    session.undo()
    session.undo()
    assert source.dataset(session).variables["Rain"] is session.document.model.variables["Rain"]
    assert spelt(source.dataset(session)) == [["T", "T"], ["F", "T"]]


def test_undoing_a_learned_network_is_no_renaming():
    session = holding("Cloudy,Sprinkler,Rain,Wet grass\nT,F,wet,T\nF,T,dry,F\n")
    correcting.as_new(session, session.held, ["Rain"])
    before = spelt(source.dataset(session))
    accept(session)
    session.undo()
    assert spelt(source.dataset(session)) == before


def test_one_of_many_columns_is_found():
    at, session = with_cases("\n".join(",".join(f"{row}{i}" for i in range(223)) for row in "Cab"))
    assert control(at, "learn-cases-find").label == "223 new"
    change(at, find=200, use="out")
    assert "C200" not in source.dataset(session).variables
    assert control(at, "learn-cases-find").options[0] == "C200 (left out)"


def test_cases_stay_out_of_the_view_unless_they_are_kept():
    at, session = with_cases(CLINIC)
    change(pick(at, 3), value1="=NA")
    scenes.add(session)
    stored = json.dumps(session.view.setups) + to_json(replace(session.document, view=setups.shared(session)))
    assert not any(word in stored for word in ("Person", "Habit", "pipe", "Region", "clinic"))
    assert not source.has_cases(by_link(session))
    change(at, keep=True)
    change(pick(at, 1), edges="33")
    assert "Person" not in json.dumps(session.view.setups)
    assert spelt(source.dataset(by_link(session))) == spelt(source.dataset(session))
    change(at, keep=False)
    assert "pipe" not in json.dumps(session.view.setups) and len(source.dataset(session)) == 40


def test_too_many_cases_are_not_kept():
    at, session = with_cases("Alpha,Beta\n" + "something,other\nanother,more\n" * 10_000)
    change(at, keep=True)
    assert "200,000 characters" in session.notice.text and not LearnCases(session).kept
    assert control(at, "learn-cases-keep").value is False


@pytest.mark.parametrize("said", ["[", "[]", '{"columns": {"A": {"use": 3}}, "namesakes": []}'])
def test_a_links_damaged_corrections_are_left_out(said):
    LearnCases(session := Session()).update(kept="A,B\nx,y\nz,y\n", corrections=said)
    assert spelt(source.dataset(session)) == [["x", "y"], ["z", "y"]]


def test_cases_outlast_another_model_a_talk_and_a_reload():
    session = holding()
    correcting.set_edges(session, session.held, "Age", [33])
    rows = spelt(source.dataset(session))
    opening.open_example(session, "asia")
    scenes.add(session)
    presentation.start(session)
    browser.restore(tab := Connection(Session()), {"cases": storing.for_reload(session)})
    for one in (session, session.presentation.session, tab.author):
        assert spelt(source.dataset(one)) == rows
    browser.restore(tab := Connection(Session()), {"cases": "{}"})
    assert "damaged" in tab.author.notice.text


def test_the_page_says_when_a_reload_would_lose_them(monkeypatch):
    monkeypatch.setattr(storing, "_RELOAD_CHARACTERS", 10)
    at, _ = with_cases(CLINIC)
    assert any("reload" in caption.value for caption in at.caption)


def test_removed_cases_can_be_put_back_and_a_bad_file_removes_none():
    at, session = with_cases(CLINIC)
    with pytest.raises(BadFile):
        opening.open_upload(session, b"", "empty.csv")
    run(at.button("cases-remove").click())
    assert not source.has_cases(session) and storing.for_reload(session) == ""
    session.accept_offer()
    assert len(source.dataset(session)) == 40


def test_another_sheet_header_or_encoding():
    at, session = with_cases(workbook(One=[["A"], ["x"], ["y"]], Two=[["B"], ["z"]]), name="book.xlsx")
    change(at, sheet="Two")
    assert spelt(source.dataset(session)) == [["z"]]
    change(at, header=0)
    assert spelt(source.dataset(session)) == [["B"], ["z"]]
    opening.open_upload(session, "Погода,Б\nдождь,да\n".encode("cp1251"), "a.csv")
    assert isinstance(session.notice, EncodingNotice)
    session.notice.read("cp1251")
    assert spelt(source.dataset(session)) == [["дождь", "да"]]


def test_generated_cases_are_a_recipe_until_the_model_is_replaced():
    at = open_page("pages/learn.py")
    session = at.session_state.session
    change(at, source="generate")
    run(at.button("cases-generate").click())
    change(at, generated=300, missing=20, hidden=["Cloudy"], seed=4)
    rows = spelt(generate(session.document.model, 300, 0.2, ["Cloudy"], 4))
    assert spelt(source.dataset(session)) == spelt(source.dataset(by_link(session))) == rows
    accept(session)
    assert spelt(source.dataset(session)) == rows
    run(at)


@pytest.mark.parametrize("name", ["ising", "umbrella-world", "oil-wildcatter"])
def test_every_kind_of_model_generates(name):
    at = open_page("pages/learn.py", replace(example_document(name), view={}))
    change(at, source="generate")
    run(at.button("cases-generate").click())
    assert ways_on(at) == [("Learn a network", False)] and not at.warning


def test_an_empty_model_generates_none():
    at = open_page("pages/learn.py", Document(BayesNet()))
    change(at, source="generate")
    assert "no variables" in at.info[0].value


def test_users_text_stays_text():
    at, _ = with_cases("<b>x</b>,**y**\n<i>a,:red[b]\n![c](d),:red[b]\n", name="*a*.csv")
    shown = " ".join(element.value for element in at.markdown) + " ".join(e.proto.body for e in at.get("html"))
    assert not any(raw in shown for raw in ("<b>x", "<i>a", "![c](d) ", "***a*")) and "&lt;b&gt;x" in shown


def test_the_tab_is_recorded_for_publishing():
    setups = [{}, {"cases.generated": 20}, {"cases.kept": "Rain,Size\nT,big\nF,small\n"}, {"cases.kept": LAWN}]
    shown = [json.dumps(one) for one in recorded(*(on("learn", "sprinkler", **setup) for setup in setups))]
    for page, words in zip(shown, ["without its cases", "20 cases", "small", "not a state"], strict=True):
        assert words in page and "Other cases" not in page


def test_the_command_line_opens_cases(tmp_path, monkeypatch):
    (path := tmp_path / "lawn.csv").write_bytes(write_cases(generate(example_document("asia").model, 30)))
    monkeypatch.setenv(launch.FILE, str(path))
    browser.restore(tab := Connection(Session()), {})
    assert tab.author.destination == "learn" and len(source.dataset(tab.author)) == 30


def test_held_cases_count_against_the_servers_room(monkeypatch):
    gc.collect()
    monkeypatch.setattr(launch, "memory", lambda: (capacity._used() + 3_000_000) // 4)
    limit = launch.memory()
    monkeypatch.setattr(launch, "memory", lambda: limit)
    data = b"A,B\n" + b"x,y\n" * 100_000
    first, second = (Session(admit_cases=capacity.admit_cases) for _ in range(2))
    source.take(first, data, "a.csv")
    with pytest.raises(TooLarge, match="cases"):
        source.take(second, data, "a.csv")
    source.remove(first)
    source.take(second, data, "a.csv")


def test_another_file_takes_over_the_corrections_and_offers_the_last_one_back():
    session = Session()
    opening.open_cases(session, b"Rain\noui\nF\n", "train.csv")
    source.put(session, session.held.corrected("Rain", meanings={"oui": "T"}), keep=True)
    opening.open_cases(session, b"Rain\nF\nF\noui\n", "test.csv")
    assert source.dataset(session).codes["Rain"].tolist() == [1, 1, 0] and not LearnCases(session).kept
    session.accept_offer()
    assert source.dataset(session).codes["Rain"].tolist() == [0, 1] and LearnCases(session).kept


def test_rows_can_be_left_out_or_put_back_and_kept_cases_are_read_as_they_were():
    session = Session()
    opening.open_cases(session, b"A,B,Count\nx,y,1\nx,z,2\nTotal,,3\n", "cases.csv")
    assert session.held.sheet.skipped == (4,)
    correcting.read_again(session, session.held, skip=correcting.typed_rows("2 - 2"))
    source.put(session, session.held, keep=True)
    session.held = None
    assert source.dataset(session).weights.tolist() == [2, 3]
    assert correcting.typed_edges("2,5") == [2.5]
