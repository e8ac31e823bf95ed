"""Making a deck and presenting it, with mouse and keyboard."""

from playwright.sync_api import expect

from bayesboard.editor.packing import from_save
from tests.browser import hands

NOTE = """**Bold** $x^2$ ![a](http://127.0.0.1:9/a.png) ![b][r] <img src="http://127.0.0.1:9/c.png">
$\\includegraphics{http://127.0.0.1:9/d.png}$

[r]: http://127.0.0.1:9/b.png"""
TABLE_IS_REMADE = "bayesboard.table.data.rem === parseInt(getComputedStyle(document.documentElement).fontSize)"
"""In the projector's type, which takes a second run."""
SAVED = "[Object.entries(localStorage).sort(), sessionStorage['bayesboard:own'], sessionStorage['bayesboard:view']]"


def add_scene(app, button="Add scene"):
    app.settle().press("Present").page.get_by_role("button", name=button).click()
    app.settle()


def close_menu(app):
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def test_a_deck_is_made_and_presented_and_playing_changes_nothing(tab, server):
    app, requests = tab(server, viewport={"width": 1280, "height": 720}), []
    page, place = app.page, app.page.locator("output.place")
    page.on("request", lambda request: requests.append(request.url))

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
        app.settle()

    add_scene(app.open())
    page.get_by_role("textbox", name="Note").fill(NOTE)
    keys("Escape")  # It enters the text, and only a second one would close the menu.
    page.get_by_role("textbox", name="Title").fill("<b>First</b>")
    keys("Enter")
    close_menu(app)
    app.press("Examples").key("example-burglary").get_by_role("button").click()
    hands.visit(app, "Eliminate")
    add_scene(app.settle().press("Step"), "Add scene to")
    close_menu(app)
    page.get_by_role("link", name="Workbench").click()
    hands.switch_predict(app.settle())
    add_scene(app)
    saved = page.evaluate(SAVED)

    app.key("present").get_by_role("button").click()
    expect(page.get_by_role("heading")).to_have_text("<b>First</b>")
    expect(page.locator(".note .katex")).to_have_count(2)
    expect(page.get_by_role("link", name="Ask")).to_be_hidden()
    page.wait_for_function(TABLE_IS_REMADE)
    observed = app.settle().canvas("data.findings")
    for column in (2, 3):
        hands.type_cell(app, column, 0, "0.5")
    app.settle().key("board").scroll_into_view_if_needed()
    assert app.click_node("Cloudy", "F").settle().canvas("data.findings") != observed
    keys("ArrowRight")
    page.wait_for_function("bayesboard.player.playing && bayesboard.player.shown.count > 0")
    keys("ArrowRight", "PageDown", "ArrowRight", "ArrowRight", "ArrowLeft")
    expect(place).to_have_text("2 / 3")
    expect(page.get_by_role("group", name="Playback")).to_contain_text("Step 4 of")

    keys("Shift+ArrowRight")
    page.get_by_role("textbox", name="Predict").fill("0.284")  # Russell and Norvig's answer.
    keys("Enter")
    expect(page.locator("output.score")).to_have_text("1 of 1 right")
    assert (page.evaluate("bayesboard.player.playing"), page.evaluate(SAVED)) == (False, saved)
    page.reload()
    expect(place).to_have_text("3 / 3")
    page.get_by_role("button", name="Previous scene").dblclick()
    expect(place).to_have_text("1 / 3")
    assert app.settle().canvas("data.findings") == observed

    keys("Escape")
    expect(app.key("bar")).to_contain_text("3 scenes")
    deck = from_save(page.evaluate("JSON.parse(sessionStorage['bayesboard:own']).body"), "").document
    assert [next(iter(scene.document.model.variables)) for scene in deck.scenes] == ["Cloudy", "Burglary", "Burglary"]
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []
