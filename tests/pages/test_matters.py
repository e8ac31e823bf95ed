"""What matters on the workbench. The figures are held against enumeration."""

import html
import json
import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from bayesboard.board import ahead, twins
from bayesboard.board.graph.data import graph_data
from bayesboard.board.matters import pane, words
from bayesboard.board.standalone import Host
from bayesboard.editor import actions, opening, setups
from bayesboard.editor.gestures import GESTURES
from bayesboard.editor.history import Work
from bayesboard.editor.matters import marked_cell
from bayesboard.editor.memo import CANCELLED, Cancelled
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.editor.setups.matters import QUESTIONS, Matters
from inference import budget, edits
from inference.document import Document, Node
from inference.errors import Refusal
from inference.examples import example_document
from inference.factor import Factor
from inference.model import BayesNet, Variable
from tests.headless import open_page, run, sent
from tests.reference import enumerate_posterior

ASIA = replace(example_document("asia"), evidence={"dysp": "yes", "smoke": "yes"})


def do(session, kind, **fields):
    GESTURES[kind](session, fields)
    return pane.data(session)


def aimed(document=ASIA, variable="lung", **asked):
    session = Session()
    session.open(Work(document))
    do(session, "what-matters", variable=variable)
    do(session, "ask-matters", **asked)
    return session


def rows(markup):
    found = re.findall("<li>(.*?)</li>", markup)
    return [" ".join(html.unescape(re.sub("<.*?>", " ", row)).split()) for row in found]


def press(session, markup, index=0):
    event = json.loads(html.unescape(re.findall('<button[^>]* value="(.*?)"', markup)[index]))
    return do(session, event.pop("type"), **event)


def chart(shown):
    return shown["curve"]["charts"]["response"]


def column(shown, rows, name):
    return np.frombuffer(b64decode(chart(shown)["data"][rows]["columns"][name]))


def marginal(document, name="lung", **evidence):
    findings = {key: state for key, state in {**document.evidence, **evidence}.items() if state}
    return enumerate_posterior(document.model, findings)[1][name]


def entropy(belief):
    return -sum(p * np.log2(p) for p in belief.values() if p)


def test_the_ranking_has_bits_and_ranges_shades_the_graph_and_follows_a_click():
    session = aimed()
    shown, xray = pane.data(session), marginal(ASIA, "xray")
    after = {state: marginal(ASIA, xray=state) for state in xray}
    bits = entropy(marginal(ASIA)) - sum(p * entropy(after[state]) for state, p in xray.items())
    figures = f"xray {bits:.3f} no {after['no']['yes']:.2%} yes {after['yes']['yes']:.1%}"
    assert rows(shown["ranking"])[1] == f"{figures} Observe yes no Find on the graph"
    assert f"entropy of {entropy(marginal(ASIA)):.3f} bits" in shown["ranking"]
    assert shown["graph"]["shades"]["either"] == 1 > shown["graph"]["shades"]["xray"]
    shown = press(session, shown["ranking"])
    assert session.document.evidence == {**ASIA.evidence, "either": "yes"} and len(session.history.past) == 1
    assert "xray" not in shown["graph"]["shades"] and "xray would tell nothing" in shown["ranking"]


def test_each_finding_is_left_out():
    now, without = marginal(ASIA)["yes"], marginal(ASIA, dysp=None)["yes"]
    shown = pane.data(aimed(question="evidence"))
    assert rows(shown["ranking"])[0] == f"dysp = yes {without:.1%} {100 * (now - without):+.1f}"
    shown = pane.data(aimed(replace(ASIA, evidence={"xray": "yes", "smoke": "no"}), question="evidence"))["ranking"]
    [zero] = set(re.findall('<b style="left:(.*?)%', shown))
    assert f'"rose" style="left:{zero}%' in shown and f'"fell" style="left:0.00%;width:{zero}%' in shown


def test_a_target_that_is_not_named_is_unobserved_and_possible():
    session = Session()
    do(session, "what-matters")
    assert session.document.evidence and Matters(session).target.variable not in session.document.evidence
    session = aimed(replace(ASIA, evidence={"either": "no"}))
    assert Matters(session).target == ("lung", "no")
    assert do(session, "what-matters", variable="lung", state="yes")["answer"] == "0%"
    assert do(session, "what-matters")["target"] == ["lung", "yes"]
    session.predict.switch(True)  # The choice of a state would say which is impossible.
    assert do(session, "what-matters", variable="tub")["target"] == ["tub", "yes"]
    assert session.selection.question == "tub = yes"
    with pytest.raises(Refusal, match="No unobserved"):
        do(aimed(replace(ASIA, evidence=dict.fromkeys(ASIA.model.variables, "no"))), "what-matters")


@pytest.mark.parametrize("question", QUESTIONS)
def test_labels_are_shown_as_on_the_cards(question):
    variables = [replace(v, label=v.name.upper(), state_labels=("Oui", "Non")) for v in ASIA.model.variables.values()]
    session = aimed(replace(ASIA, model=ASIA.model.rebuilt(variables)), question=question, goal=30)
    shown = pane.data(session)
    text = re.sub("<.*?>", " ", shown["ranking"] + shown.get("changes", ""))
    assert "Oui" in text and not re.search(rf"\b(yes|no|{'|'.join(ASIA.model.variables)})\b", text)
    assert ["lung", "LUNG"] in shown["variables"] and shown["states"] == [["yes", "Oui"], ["no", "Non"]]
    for name, state in ("tub", "yes"), ("either", "no"):
        session.edit(edits.observe, name, state)
    notice = list(Host(session.document).changes())[-1]["parts"]["notice"]
    assert (notice["text"], notice["offer"]) == ("TUB = Oui and EITHER = Non cannot both hold.", "Retract EITHER = Non")


@pytest.mark.parametrize("prior", [1e-9, 0.001, 0.3, 0.999])
@pytest.mark.parametrize("goal", [0.01, 50, 99.99])
def test_the_curves_axis_shows_the_entry_its_bar_and_the_crossing(prior, goal):
    model = BayesNet([Variable("A", "TF")], {"A": Factor("A", [prior, 1 - prior])})
    shown = do(aimed(Document(model), "A", question="entries", goal=goal), "choose-entry", table="A", place=[0])
    (low, *_), (*_, high), [now], [met] = (column(shown, rows, "x") for rows in ("lowered", "raised", "now", "goal"))
    assert 0 < low < now < high < 1 and high - low > 0.04 and 0 < met < 1
    assert column(shown, "goal", "y") == pytest.approx([goal / 100]) and len(column(shown, "ticks", "x")) > 1
    assert f"○ {goal / 100:g} makes it" in chart(shown)["caption"]  # The target is the entry itself.


def test_logical_rules_are_named_as_such():
    shown = pane.data(aimed(replace(ASIA, evidence={"xray": "yes", "dysp": "yes"}), question="entries", goal=62.1))
    changes = rows(shown["changes"])
    assert "(breaks a logical rule) 0 →" in changes[-1] and "rule" not in changes[0]
    assert not any(re.search(r" (\S+) → \1 ", change) for change in changes)
    session = aimed(replace(ASIA, evidence={"either": "no"}), question="entries")
    assert "Only entries of exactly 0 or 1" in pane.data(session)["ranking"]


def test_a_cancel_that_comes_too_late_leaves_no_notice():
    at = open_page(document=ASIA)
    session = at.session_state.session
    do(session, "what-matters", variable="lung")
    session.memo.halted, session.notice = True, Notice(CANCELLED, "info")
    assert run(at) and not session.notice


@pytest.mark.parametrize("document", [ASIA, edits.to_factor_graph(ASIA)], ids=["Bayes net", "factor graph"])
def test_every_change_meets_the_goal_as_one_step_of_undo(document):
    session = aimed(document, question="entries", goal=30)
    before, changes = session.document, pane.data(session)["changes"]
    assert len(rows(changes)) > 1
    for index in range(1, 2 * len(rows(changes)), 2):
        assert "makes it 30%" in chart(press(session, changes, index - 1))["caption"] and session.document is before
        shown = press(session, changes, index)
        assert marginal(session.document)["yes"] == pytest.approx(0.3)
        assert "It is 30% now" in shown["changes"] and shown["curve"]
        press(session, changes, index)  # An impatient second click.
        session.undo()
        assert session.document is before


def test_a_bar_goes_to_its_cell_which_follows_new_names():
    session = aimed(question="entries")
    ranking = pane.data(session)["ranking"]
    index = [row.startswith("P(dysp = yes | bronc = no, either = yes) = 0.7") for row in rows(ranking)].index(True)
    press(session, ranking, index)
    assert (session.selected.name, marked_cell(session, "dysp")) == ("dysp", (2, 0))
    for old, new in (("dysp", "Breathless"), ("bronc", "Bronchitis"), ("lung", "Cancer")):
        actions.rename(session, Node("variable", old), new)
    assert (Matters(session).target, marked_cell(session, "Breathless")) == (("Cancer", "yes"), (2, 0))


def test_a_cell_on_a_later_page_of_a_long_table_is_turned_to():
    parents = [Variable(name, tuple(map(str, range(18)))) for name in "ABC"]
    tables = {v.name: Factor([v.name], np.full(18, 1 / 18)) for v in parents}
    tables["D"] = Factor("ABCD", np.full((18, 18, 18, 2), 0.5))
    at = open_page(document=Document(BayesNet([*parents, Variable("D", ("T", "F"))], tables)))
    do(at.session_state.session, "what-matters", variable="D")
    do(at.session_state.session, "choose-entry", table="D", place=[17, 2, 5, 1])
    marked = sent(run(at), "bars")["marked"]
    page = pa.ipc.open_stream(at.dataframe[0].proto.arrow_data.data).read_all()
    assert [page[f"r{i}"][marked["place"]].as_py() for i in range(3)] == ["17", "2", "5"] and marked["column"] == 1


def test_the_pane_lasts_as_long_as_its_target():
    session = aimed()
    actions.remove(session, [Node("variable", "lung")])
    assert session.selection.pane == "run"
    session.undo()
    shown = do(session, "observe", node="v:lung", state="no", mode="observe")
    assert (session.selection.pane, shown["answer"]) == ("matters", "0%")
    assert rows(press(session, shown["ranking"])["ranking"])
    assert pane.data(aimed_by_link(session)) == pane.data(session)
    do(session, "close-matters")
    assert session.selection.pane == "run" and not any("matters" in key for key in session.view.setups["workbench"])
    session = aimed()
    opening.open_example(session, "asia")
    assert (session.selection.pane, pane.data(session)) == ("run", {})


def aimed_by_link(session):
    other = Session()
    other.open(Work(replace(session.document, view=json.loads(json.dumps(setups.shared(session))))))
    return other


@pytest.mark.parametrize("junk", [7, [], ["lung"], ["lung", {}], ["lung", {"lung": [], "smoke": 1}], [[], []]])
def test_a_link_may_hold_anything(junk):
    for name in Matters.fields:
        session = aimed(question="entries")
        session.view.put("workbench", f"matters.{name}", junk)
        actions.rename(session, Node("variable", "smoke"), "Smoker")
        json.dumps(pane.data(session), allow_nan=False)


@pytest.mark.parametrize("question", QUESTIONS)
def test_predict_hides_it_all_and_names_stay_text(question):
    session = aimed(question=question)
    for name in ("smoke", "xray", "lung"):
        actions.rename(session, Node("variable", name), f'<img src="{name}">')
    shown = do(session, "choose-entry", table="dysp", place=[0, 0, 0])
    assert "&lt;img" in shown["ranking"]
    assert "<img" not in "".join(shown.get(part, "") for part in ("ranking", "entry", "changes"))
    session.predict.switch(True)
    hidden = pane.data(session)
    assert (hidden["answer"], hidden["ranking"], hidden["graph"]["shades"]) == ("?", f"<p>{pane.HIDDEN}</p>", {})
    assert not hidden.keys() & {"entry", "changes", "curve"} and not marked_cell(session, "dysp")
    session.predict.reveal_all()
    assert pane.data(session) == shown


def test_slow_work_is_left_for_the_whole_page_where_it_can_be_cancelled(monkeypatch):
    session = aimed()
    do(session, "ask-matters", question="entries")
    session.edit(edits.retract, ["smoke"])
    monkeypatch.setattr(twins, "_LONGEST_SECONDS", -1)
    assert not twins.is_quick(lambda: pane.data(session))

    def cancel(_):
        raise Cancelled("The computation was cancelled.")

    with budget.allow(watcher=cancel):
        assert "cancelled" in pane.data(session)["ranking"]
    assert rows(pane.data(session)["ranking"])


def test_impossible_evidence_names_its_conflict_and_any_of_them_can_be_retracted():
    document = replace(ASIA, evidence={"tub": "yes", "smoke": "yes", "either": "no", "xray": "no"})
    at = open_page(document=document)
    assert at.error[0].value.replace("\\", "").endswith("tub = yes and either = no cannot both hold.")
    assert graph_data(at.session_state.session, editable=True)["roles"] == {"v:tub": "bad", "v:either": "bad"}
    [_, earlier] = [button for button in at.button if button.label.startswith("Retract")]
    assert not run(earlier.click()).error and list(at.session_state.session.document.evidence) == [
        "smoke",
        "either",
        "xray",
    ]

    host = Host(document, editable=False)
    assert list(host.changes())[-1]["parts"]["notice"]["offer"] == "Retract either = no"
    list(host.receive({"type": "accept", "client": "reader", "number": 1}))
    assert "either" not in host.session.document.evidence


def test_a_published_scene_has_the_pane_and_carries_the_chart_of_a_curve():
    with ahead.collecting() as made:
        host = Host(replace(ASIA, view=setups.shared(aimed())), editable=False)
        shown = list(host.changes())[-1]["parts"]["matters"]
    assert shown["ranking"] == pane.data(aimed())["ranking"] and any("lowered" in spec for spec in made.values())


def test_only_the_certain_reads_as_certain():
    levels = [words.level(p) for p in (0, 1e-7, 0.00123, 0.5, 0.99987, 1 - 1e-12, 1)]
    assert levels == ["0%", "1e-5%", "0.12%", "50.0%", "99.987%", ">99.9%", "100%"]
    assert words.levels(0.01628, 0.01631) == ("1.628%", "1.631%")
    assert [words.number(x) for x in (0.12345, 0.9999812, 1, 1234.5)] == ["0.123", "0.9999812", "1", "1234"]
