"""At a classroom's address, where the browser withholds what it keeps for HTTPS and localhost."""

from contextlib import contextmanager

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


@contextmanager
def notepad(student):
    """Another program, to copy from and paste into. While it is in front, the app's tab draws too slowly to be used."""
    with student.page.context.new_page() as page:
        page.set_content("<textarea></textarea>")
        yield page.locator("textarea")
    student.page.bring_to_front()


def expect_on_clipboard(student, text):
    with notepad(student) as box:
        box.press("ControlOrMeta+V")
        expect(box).to_have_value(text)


def copy_the_link(student):
    link = student.press("Share").key("share").locator("pre code")
    student.key("share").get_by_role("button", name="Copy to clipboard").click()  # In view before the pointer comes.
    return link.text_content()


def test_share_copies_the_link(student):
    link = copy_the_link(student)
    assert link.startswith(f"{student.url}#model=")
    expect_on_clipboard(student, link)


def test_a_table_is_pasted_into_and_copied_from(student):
    with notepad(student) as box:
        box.fill("0.25\t0.75")
        box.press("ControlOrMeta+A")
        box.press("ControlOrMeta+X")
    hands.go_to_cell(student.click_node("Cloudy").settle(), 0, 0)
    student.page.keyboard.press("ControlOrMeta+V")
    expect(hands.cell(student, 1, 0)).to_have_text("0.75")

    student.settle().page.keyboard.press("ArrowRight")
    expect(hands.cell(student, 1, 0)).to_be_focused()
    student.page.keyboard.press("ControlOrMeta+C")
    expect_on_clipboard(student, "0.75")
    expect_on_clipboard(student, copy_the_link(student))  # Pasting has left Share's button in working order.


def test_a_file_is_opened_and_kept_over_a_reload(student):
    hands.upload(student, "asia.bif", formats.write(example_document("asia"), ".bif").data)
    student.page.wait_for_function("'xray' in bayesboard.board.data.exact")
    assert "xray" in student.settle().open().canvas("data.exact")
