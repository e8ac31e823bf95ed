"""The second click of a double-click never falls on the next variable, state, parent or document."""

import pytest
from playwright.sync_api import expect

from inference.examples import example_document
from tests.browser import hands


def twice(app, button, counted=True):
    """The second click comes once the page has been redrawn. Taps and keys are not `counted` as double."""
    button.hover()
    mouse, page = app.page.mouse, app.page.locator(".page-end").get_attribute("data-page")
    mouse.down()
    mouse.up()
    if counted:
        expect(app.page.locator(".page-end")).not_to_have_attribute("data-page", page)
        app.settle()
    mouse.down(click_count=1 + counted)
    mouse.up(click_count=1 + counted)
    app.page.wait_for_timeout(300)
    return app.settle()


@pytest.mark.parametrize("counted", [True, False])
def test_delete_variable(app, counted):
    hands.tab(app.open().click_node("Rain").settle(), "Graph")
    button = app.page.get_by_role("button", name="Delete variable")
    assert list(twice(app, button, counted).canvas("data.exact")) == ["Cloudy", "Sprinkler", "Wet grass"]
    app.page.wait_for_timeout(500)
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
