"""The wheel, installed beside the lowest version of everything that requirements.txt allows."""

import os
import subprocess
import sys
import venv
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import inference
from bayesboard.decks.writing import deck, on
from bayesboard.editor.setups import LESSONS, PAGES
from inference.document import Scene
from inference.examples import example_document
from tests import live, readers
from tests.browser import hands
from tests.supply import needs_runtime

REQUIREMENTS = (live.ROOT / "requirements.txt").read_text()


def test_every_requirement_has_a_floor():
    assert [line for line in REQUIREMENTS.splitlines() if ">=" not in line and "==" not in line] == []


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The scripts of an environment that has the wheel."""
    if not os.environ.get("CI"):
        pytest.skip("Downloads 150 MB; set CI=true to run it")
    folder = tmp_path_factory.mktemp("installed")
    floors, home = folder / "floors.txt", folder / "environment"
    floors.write_text(REQUIREMENTS.replace(">=", "=="))
    venv.create(home, symlinks=True)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=live.ROOT, check=True)
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", home / "bin/python"]
    subprocess.run([*install, "--requirement", floors, *folder.glob("*.whl")], check=True)
    return home / "bin"


@needs_runtime
def test_the_wheel_runs_the_app_and_publishes_outside_the_checkout(installed, tab, browser, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")  # It leads to the checkout.
    monkeypatch.chdir(tmp_path)
    script = "import bayesboard, inference; print(bayesboard.__file__, inference.__file__, sep='\\n')"
    files = subprocess.check_output([installed / "python", "-c", script], text=True).splitlines()
    assert [Path(file).is_relative_to(installed.parent) for file in files] == [True, True]

    server = live.Server(root=tmp_path)
    server.command = [installed / "bayesboard", "--no-browser", f"--port={server.port}"]
    with server:
        use_every_page(tab(server))
    assert "Traceback" not in server.log

    steps = on("eliminate", "rusty-robot", first=["Rains", "Outside"], step=2)
    inference.save(
        deck("Talk", "", Scene("Live", replace(example_document("asia"), evidence={})), Scene("Recorded", steps)),
        "talk.json",
    )
    subprocess.run([installed / "bayesboard", "publish", "talk.json", "talk.html"], check=True)
    with readers.chromium(browser, tmp_path) as reader:
        read_both_scenes(reader, tmp_path / "talk.html")


def use_every_page(app):
    expect(hands.status(app.open())).to_have_text("P(evidence) = 0.6471")  # Russell and Norvig's wet grass.
    expect(hands.cell(app, 2, 0)).to_have_text("0.99")
    app.press("Step").press("More").page.get_by_role("menuitem", name="Arrange").click()
    expect(hands.chart(app.settle())).to_be_visible()
    expect(app.press("Help").page.locator(".help .terms")).to_contain_text("What you have observed")
    app.page.keyboard.press("Escape")
    for name, title in list((PAGES | LESSONS).items())[1:]:
        expect(hands.visit(app, title).page).to_have_title(f"{title} · Bayesboard")
        app.settle()
        if name in LESSONS:  # Only they use SciPy, Shapely and Pillow.
            hands.step(app, "Reset")
            expect(hands.chart(hands.step(app, "Step"))).to_be_visible()


def read_both_scenes(reader, page):
    reader.open(page)
    reader.until("Boolean(bayesboard.page?.live)")
    for name in ("xray", "dysp"):
        reader.press(f"^{name} = yes")
    reader.until("controls('^lung = yes').map(name)", ["lung = yes, 62.1%"])  # Lauritzen and Spiegelhalter's.
    reader.choose("^Scene$", "Recorded")
    reader.until("all('.transport output')[0]?.textContent", "Step 3 of 8")
    reader.press("^Step$")
    reader.until("all('.st-key-table-made td').map((cell) => cell.textContent)", ["T", "63", "F", "53"])
    assert (reader.requests, reader.errors) == ([], [])
