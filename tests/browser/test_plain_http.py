"""At a classroom's address, where the browser withholds what it keeps for HTTPS and localhost."""

import pytest
from playwright.sync_api import expect

from inference import formats
from inference.examples import example_document
from tests import live
from tests.browser import hands


@pytest.fixture
def student(app, server):
    app.url = f"http://{live.CLASSROOM}:{server.port}"
    assert app.open().page.evaluate("isSecureContext") is False
    return app


@pytest.fixture
def notepad(student):
    """Another program, to copy from and paste into."""
    page = student.page.context.new_page()
    page.set_content("<textarea></textarea>")
    return page.locator("textarea")


def copy_the_link(student, notepad):
    student.press("Share")
    link = student.key("share").locator("pre code")
    link.hover()
    student.key("share").get_by_role("button", name="Copy to clipboard").click()
    notepad.clear()
    notepad.press("ControlOrMeta+V")
    expect(notepad).to_have_value(link.text_content())
    return notepad.input_value()


def test_share_copies_the_link(student, notepad):
    assert copy_the_link(student, notepad).startswith(f"{student.url}#model=")


def test_a_table_is_pasted_into_and_copied_from(student, notepad):
    notepad.fill("0.25\t0.75")
    notepad.press("ControlOrMeta+A")
    notepad.press("ControlOrMeta+X")
    hands.go_to_cell(student.click_node("Cloudy").settle(), 0, 0)
    student.page.keyboard.press("ControlOrMeta+V")
    expect(hands.cell(student, 1, 0)).to_have_text("0.75")

    student.settle().page.keyboard.press("ArrowRight")
    expect(hands.cell(student, 1, 0)).to_be_focused()
    student.page.keyboard.press("ControlOrMeta+C")
    notepad.press("ControlOrMeta+V")
    expect(notepad).to_have_value("0.75")
    assert "#model=" in copy_the_link(student, notepad)  # Pasting has left the clipboard in working order.


def test_a_file_is_opened_and_kept_over_a_reload(student):
    hands.upload(student, "asia.bif", formats.write(example_document("asia"), ".bif").data)
    student.page.wait_for_function("'xray' in bayesboard.board.data.exact")
    assert "xray" in student.settle().open().canvas("data.exact")
