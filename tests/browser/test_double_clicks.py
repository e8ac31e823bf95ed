"""The second click of a double-click never falls on the next variable, state, parent or document."""

import time

import pytest
from playwright.sync_api import expect

from inference.examples import example_document
from tests.browser import hands


def twice(app, button, counted=True):
    """The page is redrawn between the clicks, which are dated 0.2 s apart. Taps are not `counted` as double."""
    button.hover()
    box, mouse, start = button.bounding_box(), app.page.context.new_cdp_session(app.page), time.time()
    where = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    for second in (0, 1):
        for kind in ("mousePressed", "mouseReleased"):
            when = {"type": kind, "timestamp": start + 0.2 * second, "clickCount": 1 + second * counted}
            mouse.send("Input.dispatchMouseEvent", where | when)
        app.page.wait_for_timeout(300)
        app.settle()
    return app


@pytest.mark.parametrize("counted", [True, False])
def test_delete_variable(app, counted):
    hands.tab(app.open().click_node("Rain").settle(), "Graph")
    button = app.page.get_by_role("button", name="Delete variable")
    assert list(twice(app, button, counted).canvas("data.exact")) == ["Cloudy", "Sprinkler", "Wet grass"]
    assert len(app.press("Delete variable").settle().canvas("data.exact")) == 2


def test_remove_a_state_a_parent_and_the_selection(app):
    hands.tab(app.open(document=example_document("student")).click_node("Grade").settle(), "States")
    twice(app, app.key("state-remove-0").get_by_role("button"))
    assert app.canvas("nodes.get('v:Grade').card.states") == ["B", "C"]
    expect(app.key("notice-info")).to_contain_text("the table of “Grade” was rescaled")
    hands.tab(app, "Graph")
    twice(app, app.page.locator("[data-tag] button").first)
    expect(app.page.locator("[data-tag]")).to_have_count(1)
    twice(app.click_node("SAT").settle(), app.page.get_by_role("button", name="Delete", exact=True))
    assert app.canvas("nodes.size") == 4


def test_delete_under_recent(app):
    app.open().click_node("Rain", "T").settle().press("Examples").press("Burglary").settle().press("Open")
    entries = app.page.get_by_role("list", name="Recent documents").get_by_role("listitem")
    entries.get_by_role("button", name="Delete", exact=True).dblclick()
    expect(entries).to_have_count(1)
    app.press("Delete for good")
    expect(entries).to_have_count(0)
