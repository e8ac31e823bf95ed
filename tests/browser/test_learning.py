import numpy as np
from playwright.sync_api import expect

from bayesboard.decks import deck_document
from bayesboard.editor import packing
from inference.formats.native import to_json
from tests.browser import hands
from tests.learning.test_reading import workbook


def link(app):
    address = app.settle().press("Share").settle().key("share").locator("pre code").inner_text()
    app.page.keyboard.press("Escape")
    return to_json(packing.from_fragment(address[address.index("#") :]))


def test_a_spreadsheet_becomes_a_model_that_answers_a_question(app):
    habits = [("yes", "yes")] * 79 + [("Yes ", "no")] * 19 + [("no", "yes")] * 10 + [("no", "no")] * 92
    ages = np.random.default_rng(1).integers(20, 80, len(habits)).tolist()
    rows = [[f"Patient{i}", *habit, age] for i, (habit, age) in enumerate(zip(habits, ages, strict=True))]
    hands.upload(app.open(), "clinic.xlsx", workbook(Cases=[["Survey"], [], ["Name", "Smoker", "Cough", "Age"], *rows]))
    expect(app.key("learn")).to_contain_text("200 cases")

    edge = app.settle().page.get_by_role("slider", name="Edge 1")
    box, bins = edge.bounding_box(), app.page.get_by_role("textbox", name="Edges")
    before = bins.input_value()
    hands.drag(app, (box["x"] + 12, box["y"] + 30), (box["x"] - 30, box["y"] + 30))
    expect(bins).not_to_have_value(before)
    moved = bins.input_value()
    assert not any(word in link(app) for word in ("Patient", "Smoker", "Cough", "clinic"))
    app.settle().page.reload()
    expect(bins).to_have_value(moved)

    app.press("Learn a network").settle()
    app.key("accept").get_by_role("button").click()
    app.settle().press("Go to the workbench")
    app.settle().click_node("Smoker", "yes")
    # With a pseudocount of 1, that is (79 + 1) / (98 + 2), whichever way the arc points.
    expect(app.page.get_by_role("button", name="Cough = yes, 80.")).to_have_count(1)
    assert "Patient" not in link(app)


def test_the_table_follows_a_dragged_pseudocount_but_not_into_the_next_scene(app):
    page = app.open("/", deck_document("learning")).page
    app.key("notice-action").get_by_role("button").click()
    first = app.settle().page.locator(".learned .entry").first
    expect(first).to_have_text("0.753")  # With its count.
    thumb = page.get_by_test_id("stSliderThumbValue").bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 400, y, steps=4)
    expect(first).to_have_text(f"{103 / 204:.4}3")
    page.mouse.up()
    app.settle().press("Next scene").settle()
    expect(page.locator(".learned .entry")).to_have_text(["00", "14", "0.66674", "0.33332"])
