"""What matters, by mouse and keyboard."""

from playwright.sync_api import expect

from inference.examples import example_document


def test_a_target_is_chosen_followed_changed_and_put_away(app):
    page = app.open(document=example_document("asia")).page
    answer, first = page.locator(".matters output"), page.locator(".ranking li").first
    page.mouse.click(*app.point("lung", "yes"), button="right")
    page.get_by_role("menuitem", name="What matters for this?").click()
    expect(first).to_contain_text("either")
    pages = app.settle().page.locator(".page-end").get_attribute("data-page")
    expect(page.get_by_role("button", name="Next finding")).to_be_focused()
    first.locator("summary").click()
    first.get_by_role("button", name="yes").click()
    expect(first).to_contain_text("tub")
    assert app.settle().canvas("matters.shades.tub") == 1
    app.press("Table entries").settle()
    assert page.locator(".page-end").get_attribute("data-page") == pages  # Neither drew the whole page.

    first.get_by_role("button").press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".matters canvas")).to_be_visible()
    expect(page.locator(".marked-cell")).to_be_in_viewport()
    expect(page.locator(".tornado [aria-pressed=true]")).to_be_focused()
    app.press("Go to its cell")
    expect(page.locator("#glide-cell-1-0[aria-selected=true]")).to_be_focused()
    app.press("Apply")
    expect(answer).to_have_text("50.0%")
    app.settle().press("Close What matters").settle()
    assert not answer.count() and app.canvas("matters") is None
