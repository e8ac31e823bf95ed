from pathlib import Path

from playwright.sync_api import expect

from inference.examples import example_document
from tests.exact.reading import AWKWARD_NAMES, awkward


def test_the_rusty_robot_by_hand_as_the_first_request(first_app):
    app = first_app.open("/eliminate", example_document("rusty-robot"))
    made, arithmetic = app.key("table-made").locator("tbody tr"), app.key("arithmetic")
    app.click_node("Outside").settle().click_node("Rains").settle()
    expect(made).to_have_text(["T63", "F53"])
    assert app.canvas("data.badges")["v:Outside"] == "1"

    made.last.click()
    expect(arithmetic).to_contain_text("=53")
    expect(app.key("table-product").locator("tr.marked")).to_have_text(["FT11", "FF42"])
    app.key("table-product").locator("tbody tr").first.click()
    expect(arithmetic).to_contain_text("=1⋅21=21")

    for step in range(5, 9):
        app.settle().page.keyboard.press("ArrowRight")
        expect(app.key("transport")).to_contain_text(f"Step {step} of 8")
    expect(made).to_have_text(["11532"])
    with app.page.expect_download() as download:
        app.press("LaTeX")
    assert "sum out Outside" in Path(download.value.path()).read_text("utf-8")


def test_keys_count_before_the_buttons_have_loaded_and_however_quickly_they_come(app):
    held = []
    app.page.route("**/modules.js", lambda route: route.fulfill(body=""))  # Each is then fetched by itself.
    app.page.route("**/views/transport.js", lambda route: held.append(route))
    app.page.goto(f"{app.url}/eliminate", wait_until="commit")
    stepper = app.key("transport")
    app.page.wait_for_function("window.bayesboard?.resume")
    expect(stepper).to_be_attached()
    expect(stepper.get_by_role("button")).to_have_count(0)
    for key in ["ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight"]:
        app.page.keyboard.press(key)
    for route in held:
        route.continue_()
    expect(stepper).to_contain_text("Step 5 of")
    expect(stepper.get_by_role("button", name="Back")).to_be_enabled()
    stepper.get_by_role("button", name="Back").evaluate("button => [1, 2, 3].forEach(() => button.click())")
    expect(stepper).to_contain_text("Step 2 of")


def test_names_stay_text(app):
    app.open("/eliminate", awkward()).click_node(AWKWARD_NAMES[0]).settle()
    expect(app.key("table-product").locator("th")).to_contain_text([AWKWARD_NAMES[1], AWKWARD_NAMES[0]])
    expect(app.key("arithmetic").locator(".katex-html")).to_contain_text("$a_1$=*")
    expect(app.key("page").locator(".katex-error, img, a, b, em")).to_have_count(0)
