"""`bayesboard publish` and the app's menus, with a made-up runtime. tests/browser/test_published.py uses the pages."""

import base64
import gzip
import io
import os
import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import inference
from bayesboard.cli import main
from bayesboard.export.page import download, engine, licences
from bayesboard.runtime import server
from bayesboard.views import publishing
from bayesboard.views.shell import menus, web_page
from inference import Factor, FactorGraph, Variable, edits
from inference.document import Scene
from inference.examples import example_document
from inference.formats.native import from_json
from tests.headless import ROOT, open_page, run
from tests.registry import FILES, WHEEL

ASIA, BURGLARY = example_document("asia"), example_document("burglary")
DECK = replace(ASIA, title="Week 1", scenes=(Scene("First", ASIA, "A *note*"), Scene("Second", BURGLARY)))


@pytest.fixture(autouse=True)
def here(registry, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "parts", lambda runtime: dict(runtime.pyodide))
    monkeypatch.setattr(licences, "text", lambda *_: "")
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    for name, document in {"asia.json": ASIA, "deck.json": DECK}.items():
        inference.save(document, name)
    inference.save(BURGLARY.model, "burglary.bif")


@pytest.fixture
def publish(capsys):
    return lambda *words: (main(["publish", *map(str, words)]), *capsys.readouterr())


@pytest.fixture
def supplied(registry, tmp_path):
    (folder := tmp_path / "supplied").mkdir()
    for name, data in {**FILES, list(registry.files)[1]: WHEEL}.items():
        (folder / name).write_bytes(data)
    return folder


def held_by(page):
    packed = re.search(rb'supply\("document","(.*?)"', page if isinstance(page, bytes) else Path(page).read_bytes())
    return from_json(gzip.decompress(base64.b64decode(packed[1])).decode())


def on_disk():
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def listed(index):
    return re.findall(r'<a href="(.*?)">(.*?)</a>', Path(index).read_text("utf-8"))


def dense():
    """Small to store, but exact inference needs gigabytes."""
    names = [f"X{i}" for i in range(36)]
    factors = {f"f{i}": Factor(pair, np.eye(2) + 1) for i, pair in enumerate(combinations(names, 2))}
    return FactorGraph([Variable(name, ["a", "b"]) for name in names], factors)


def test_the_download_is_announced_and_happens_once(publish, registry):
    status, out, error = publish("deck.json", "out.html")
    assert (status, out.startswith("Wrote out.html"), registry.host in error, "0.2 MB" in error) == (0, *[True] * 3)
    assert [scene.title for scene in held_by("out.html").scenes] == ["First", "Second"]
    assert publish("asia.json", "out.html")[::2] == (0, "")
    assert (held_by("out.html").evidence, len(registry.requests)) == (ASIA.evidence, 2)
    assert sorted(on_disk()) == ["asia.json", "burglary.bif", "deck.json", "out.html"]


def test_a_terminal_gets_the_announcement_and_then_a_bar(monkeypatch):
    monkeypatch.setattr(sys, "stderr", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})())
    assert main(["publish", "asia.json", "out.html"]) == 0
    assert re.search(r"Publishing downloads.*Downloading: +\d+% \|", sys.stderr.getvalue(), re.DOTALL)


def test_a_supplied_runtime_needs_no_download(publish, registry, supplied, monkeypatch):
    assert publish("asia.json", "a.html", "--runtime", supplied)[::2] == (0, "")
    monkeypatch.setenv("BAYESBOARD_RUNTIME", str(supplied))
    assert publish("asia.json", "b.html")[::2] == (0, "")
    assert (registry.requests, Path("a.html").read_bytes()) == ([], Path("b.html").read_bytes())


def test_the_app_is_given_its_runtime_by_the_command(supplied, monkeypatch, capsys):
    started = []
    monkeypatch.setenv("BAYESBOARD_RUNTIME", "")
    monkeypatch.setattr(server, "serve", lambda *_: started.append(os.environ["BAYESBOARD_RUNTIME"]))
    assert (main(["--runtime", "."]), "has neither" in capsys.readouterr().err) == (1, True)
    assert (main(["--runtime", "../supplied"]), [Path(one).resolve() for one in started]) == (0, [supplied])


def test_several_files_become_one_deck_in_order(publish):
    inference.save(replace(ASIA, description="2 * 3 * $4 or $5"), "asia.json")
    assert publish("burglary.bif", "deck.json", "asia.json", "Week 2.HTML")[0] == 0
    deck = held_by("Week 2.HTML")
    assert (deck.title, [one.title for one in deck.scenes]) == ("Week 2", ["burglary", "First", "Second", ASIA.title])
    assert [len(one.document.positions) for one in deck.scenes] == [5, 8, 5, 8]
    assert deck.scenes[3].note == r"2 \* 3 \* \$4 or \$5"


def test_a_folder_keeps_files_with_one_stem_apart(publish):
    Path("other").mkdir()
    inference.save(replace(BURGLARY, title="<b>"), "other/Asia.json")
    inference.save(ASIA, "index.json")
    assert publish("asia.json", "other/Asia.json", "index.json", "site/week 1")[0] == 0
    assert listed("site/week 1/index.html") == [
        ("asia.html", f"{ASIA.title} (asia.html)"),
        ("Asia-2.html", "&lt;b&gt;"),
        ("index-2.html", f"{ASIA.title} (index-2.html)"),
    ]
    assert "Burglary" in held_by("site/week 1/Asia-2.html").model.variables
    assert Path("site/week 1").stat().st_mode == Path("other").stat().st_mode


def test_a_folder_grows_and_what_is_not_ours_is_left_alone(publish):
    publish("deck.json", "site")
    Path("site/notes.html").write_text("Mine")
    assert publish("burglary.bif", "site")[0] == 0
    assert listed("site/index.html") == [("deck.html", "Week 1"), ("burglary.html", "burglary")]
    assert len(list(Path("site/runtime").iterdir())) == 2
    Path("site/index.html").write_text("Mine")
    status, _, error = publish("asia.json", "site")
    assert (status, "index.html” was not made by Bayesboard" in error) == (0, True)
    assert [Path("site", name).read_text() for name in ("index.html", "notes.html")] == ["Mine"] * 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("asia.json", "required: out"),
        ("asia.json deck.json", "“deck.json” is neither a web page nor a folder"),
        ("asia.json new.bif", "“new.bif” is neither a web page nor a folder"),
        ("asia.json site/asia.html/pages", "cannot be written"),
        ("asia.json folder.html", "is a folder"),
        ("asia.json nowhere/out.html", "“nowhere/out.html” cannot be written"),
        ("asia.json site", "asia.html” was not made by Bayesboard"),
        ("asia.json missing.json out.html", "missing.json"),
        ("asia.json broken.bif out.html", "broken.bif: "),
        ("asia.json dense.json out.html", "too large for a browser’s memory"),
        ("asia.json dense.json pages", "too large for a browser’s memory"),
        (f"{'deck.json ' * 101} out.html", "limit"),
        ("asia.json out.html --runtime site", "--runtime DIR"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_refusal_is_one_line_and_neither_downloads_nor_writes(publish, registry, words, cause):
    for name in ("site", "folder.html"):
        Path(name).mkdir()
    for name in ("site/asia.html", "broken.bif", "out.html"):
        Path(name).write_text("Mine")
    inference.save(dense(), "dense.json")
    before = on_disk()
    status, out, error = publish(*words.split())
    assert (status, out, error.count("\n"), registry.requests) == (1, "", 1, [])
    assert cause in error
    assert on_disk() == before


def test_with_no_network_the_command_says_what_to_do(publish, registry):
    registry.stop()
    before = on_disk()
    status, _, error = publish("asia.json", "site")
    assert (status, "cannot be reached" in error, "--runtime DIR" in error, on_disk()) == (1, True, True, before)


@pytest.mark.parametrize("out", ["old.html", "old", "new/site"])
@pytest.mark.parametrize(("fault", "status"), [(OSError(28, "No space left"), 1), (KeyboardInterrupt(), 130)])
def test_a_write_that_fails_leaves_everything_as_it_was(publish, supplied, monkeypatch, out, fault, status):
    def fail(_):
        raise fault

    if out.startswith("old"):
        publish("deck.json", out, "--runtime", supplied)
    before = on_disk()
    monkeypatch.setattr(os, "fsync", fail)
    assert (publish("asia.json", out, "--runtime", supplied)[0], on_disk()) == (status, before)


def test_other_commands_load_nothing_for_publishing():
    script = "import sys, bayesboard.cli; print({'tqdm', 'pooch', 'streamlit', 'bayesboard.export'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"


def menu(at, name="Save", press=None):
    at.session_state.session.view.put("menus", "save", "Web page")
    at.session_state[f"chrome-menu-{name}-0"] = True
    return run(at.button(press).click() if press else at)


def said(at):
    return " ".join(one.value for kind in ("markdown", "caption", "warning", "code") for one in at.get(kind))


def made(at):
    assert at.get("download_button")
    return held_by(at.session_state.publication.outcome)


def test_the_app_waits_for_a_press_and_then_publishes_what_is_on_screen(registry):
    at = menu(open_page(document=ASIA))
    session = at.session_state.session
    assert "Publishing downloads" in said(at) and not at.get("download_button") and registry.requests == []
    session.edit(edits.observe, "smoke", "no")
    session.view.put("workbench", "seed", 9)
    page = made(menu(at, press="make-page"))
    assert (page.evidence["smoke"], page.view["setups"]["workbench"]["seed"]) == ("no", 9)
    assert menu(at).get("download_button")
    session.undo()
    assert not menu(at).get("download_button") and "Publishing downloads" not in said(at)


def test_the_app_publishes_the_scenes_if_there_are_any_and_nothing_else():
    at = menu(open_page(document=edits.add_variable(DECK, "Solution")))
    assert "deck of 2 scenes" in said(at)
    page = made(menu(at, press="make-page"))
    assert (page.title, len(page.scenes), "Solution" in page.model.variables) == ("Week 1", 2, False)
    at.session_state.session.edit(edits.observe, "smoke", "no")
    assert menu(at).get("download_button")


def test_a_lesson_is_published_from_share_without_the_open_model():
    at = menu(open_page("pages/metropolis.py", DECK), "Share")
    page = made(menu(at, "Share", "make-page"))
    assert (page.title, page.view["page"], page.scenes) == ("Metropolis", "metropolis", ())
    assert not page.model.variables


def test_with_no_network_the_app_says_what_to_do_and_can_try_again(registry):
    registry.faults.update(dict.fromkeys(registry.files, "cut"))
    at = menu(menu(open_page(document=ASIA)), press="make-page")
    assert all(words in said(at) for words in ("broke off", "npm pack pyodide@", "`bayesboard --runtime DIR`"))
    registry.faults.clear()
    assert made(menu(at, press="make-page")).title == ASIA.title


def test_a_cancelled_page_stops_and_makes_way(registry):
    registry.faults.update(dict.fromkeys(registry.files, "stall"))
    pages = [web_page.Publication(ASIA, None) for _ in range(4)]
    for page in pages:
        page.start()
    while not any(page.stage == publishing.DOWNLOADING and page.done for page in pages):
        pages[0].join(0.01)
    for page in pages:
        page.cancelled.set()
    for page in pages:
        page.join()
    assert {str(page.outcome) for page in pages} == {"Publishing was cancelled."}
    assert list(download.cache().iterdir()) == []


@pytest.mark.parametrize(
    ("host", "loopback"),
    [
        *((host, True) for host in ("127.0.0.1", "127.8.0.1", "localhost", "app.localhost", "[::1]", "0.0.0.0")),
        *((host, False) for host in ("192.168.1.5", "classroom.test", "localhost.test")),
    ],
)
def test_which_addresses_are_this_machines_alone(host, loopback):
    assert menus._is_loopback(f"http://{host}:8501/ask") == loopback
