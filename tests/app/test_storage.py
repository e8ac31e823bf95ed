import base64
import zlib
from dataclasses import replace

import numpy as np
import pytest

from bayesboard.editor import history, opening, packing
from bayesboard.editor.history import History, Work
from bayesboard.runtime.connection import Connection
from bayesboard.runtime.storage import browser
from inference import edits, limits
from inference.document import Document
from inference.errors import BadFile, Refusal, TooLarge
from inference.examples import example_document
from inference.factor import Factor
from inference.model import FactorGraph, Variable
from tests.app.test_gestures import send, start
from tests.headless import PREDICT, ROOT
from tests.reference import enumerate_posterior

ASIA = replace(example_document("asia"), view=PREDICT)
LINK = packing.to_fragment(ASIA)


def noise(size):
    states = tuple(map(str, range(size)))
    table = np.random.default_rng(0).random((size, size))
    return Document(FactorGraph([Variable("A", states), Variable("B", states)], {"f": Factor("AB", table)}))


def test_a_link_carries_the_whole_document():
    opened = packing.from_fragment(LINK)
    assert (opened.evidence, opened.positions, opened.title, opened.view) == (
        ASIA.evidence,
        ASIA.positions,
        "Asia",
        PREDICT,
    )
    assert all(np.array_equal(opened.model.factors[n].table, f.table) for n, f in ASIA.model.factors.items())


@pytest.mark.parametrize(
    "link", [LINK[:-9], LINK[:60] + LINK[61:], LINK[:90] + "AAAA" + LINK[94:], "#model=", "#model=é"]
)
def test_a_damaged_link_is_refused_and_the_open_document_stays(link):
    session = start("student")
    before = session.document
    assert send(session, "follow", fragment=link) is before
    assert "The link is damaged" in session.notice.text


def test_links_past_a_limit_name_it():
    packer = zlib.compressobj(9, wbits=31)
    bomb = b"".join(packer.compress(b" " * 2**20) for _ in range(100)) + packer.flush()
    with pytest.raises(TooLarge, match="limit of 64 MB"):
        packing.from_fragment("#model=" + base64.urlsafe_b64encode(bomb).decode())
    with pytest.raises(TooLarge, match="the limit is 1,000,000"):
        packing.to_fragment(noise(400))


def test_mutated_links_open_as_they_were_or_are_refused():
    rng, whole = np.random.default_rng(0), packing.to_fragment(packing.from_fragment(LINK))
    for place, letter in zip(rng.integers(7, len(LINK), 300), rng.choice(list("Az09-_%. ="), 300), strict=True):
        try:
            assert packing.to_fragment(packing.from_fragment(LINK[:place] + letter + LINK[place + 1 :])) == whole
        except Refusal as refusal:
            assert "damaged" in str(refusal)


def test_a_broken_upload_leaves_the_open_model():
    session = start("student")
    before = session.work
    with pytest.raises(BadFile, match=r"(?i)line 2"):
        opening.open_upload(session, b"network n {}\nvariable A { type discrete [2] {", "broken.bif")
    assert session.work is before


def test_undo_is_bounded_in_steps_and_in_memory(monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 1_000_000)
    document = noise(100)
    steps = History(Work(document))
    for i in range(30):
        steps = steps.commit(Work(edits.set_table(document, "f", np.full((100, 100), i))))
    assert len(steps.past) == 12  # Of 80,000 bytes each.
    steps = History(Work(ASIA))
    monkeypatch.undo()
    for _ in range(history.MOST_STEPS + 5):
        steps = steps.commit(Work(ASIA))
    assert len(steps.past) == history.MOST_STEPS


def test_links_and_browser_saves_of_format_1_still_open():
    link, saved = (
        (ROOT / f"tests/fixtures/format-1-{kind}.txt").read_text().strip() for kind in ("link", "browser-save")
    )
    work = packing.from_save(saved, "slot")
    assert work.drafts == {"Rain": {0: "3/5"}}
    for document in (packing.from_fragment(link), work.document):
        assert (document.title, document.view, document.positions["variable", "Rain"]) == (
            "Sprinkler",
            PREDICT,
            (150, 110),
        )
        assert enumerate_posterior(document.model, document.evidence)[0] == pytest.approx(0.6471)


def test_a_document_too_large_to_be_read_back_is_held_by_the_session(monkeypatch):
    sent = {}
    monkeypatch.setattr(browser, "_outbox", lambda key, data: sent.update(data))
    monkeypatch.setattr(browser, "_keeper", lambda key, data: None)
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    session = start("asia")
    session.open(Work(noise(30)))
    large = session.document
    opening.open_example(session, "student")
    browser.save(Connection(session))
    [left] = sent["left"]
    assert left["body"] is None
    assert send(session, "reopen", saved=left) is large
