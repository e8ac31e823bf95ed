"""The manual has all that Help says, in Help's own words."""

from bayesboard import help
from docs.from_help import PAGES, PART, refreshed
from tests.headless import ROOT

TEXTS = {path.name: path.read_text("utf-8") for path in PAGES if path.parent.name == "docs"}


def test_the_manual_is_current():
    assert [name for name, text in TEXTS.items() if refreshed(text) != text] == [], "Run: python -m docs.from_help"


def test_no_part_of_help_is_left_out():
    parts = [part for text in TEXTS.values() for part in PART.finditer(text)]
    assert len(parts) == sum(text.count("<!-- from ") for text in TEXTS.values())
    folder = ROOT / "bayesboard/help"
    files = {path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.toml")}
    assert {part["file"] for part in parts} == files
    assert {group for part in parts for group in part["groups"].split()} == set(help.source("gestures"))


def test_only_the_marked_part_is_replaced_and_a_bar_does_not_split_a_cell():
    page = refreshed("Before\n<!-- from help/gestures.toml: ask -->\nStale\n<!-- end -->\nAfter")
    assert page.startswith("Before\n") and page.endswith("\nAfter") and "Stale" not in page
    assert r"`P(Rain \| Wet grass=T)`" in page
