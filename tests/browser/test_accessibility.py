"""WCAG 2.1 A and AA, as far as axe-core can judge them."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from bayesboard.decks import deck_document
from inference.examples import example_document

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}
ASIA = example_document("asia")
PAGES = {
    "light": {"/": ASIA, "/ask": ASIA, "/messages": ASIA, "/decide": example_document("oil-wildcatter")},
    "dark": {
        "/": ASIA,
        "/eliminate": ASIA,
        "/time": example_document("umbrella-world"),
        "/learn": deck_document("learning").scenes[0].document,
        "/metropolis": None,
    },
}
"""Between them they have each sort of widget, chart and table."""


@pytest.mark.parametrize("theme", PAGES)
def test_axe_finds_no_violation(tab, server, theme):
    app, found = tab(server, color_scheme=theme), []
    for path, document in PAGES[theme].items():
        violations = Axe().run(app.open(path, document).page, options=RULES).response["violations"]
        found += [(path, rule["id"], node["html"]) for rule in violations for node in rule["nodes"]]
    assert found == []
