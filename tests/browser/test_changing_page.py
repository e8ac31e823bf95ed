"""The server changes the page when a file or a scene names another. The browser hears of that a moment later."""

from dataclasses import replace

from playwright.sync_api import expect

from inference import formats
from inference.examples import example_document
from tests.browser import hands

KEEP_LAST_REQUEST = """
  const sendNow = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    window.repeatLast = () => this.send(copy);
    sendNow.call(this, message);
  };
"""


def expect_page(app, name):
    app.settle()
    expect(app.page).to_have_url(f"{app.url}/{name}", timeout=500)


def test_a_request_that_was_already_on_its_way_does_not_lead_back_but_the_user_can(app):
    app.page.add_init_script(KEEP_LAST_REQUEST)
    app.open("/sample").page.evaluate("void (window.late = repeatLast)")
    lecture = replace(example_document("burglary"), view={"page": "eliminate"})
    for way_back in (app.page.go_back, lambda: hands.visit(app, "Sample")):
        hands.upload(app, "lecture.json", formats.write(lecture, ".json").data)
        app.page.wait_for_url("**/eliminate")
        app.settle().page.evaluate("late()")
        expect_page(app, "eliminate")
        way_back()
        expect_page(app, "sample")
        app.page.keyboard.press("Escape")
        app.page.evaluate("late()")
        expect_page(app, "sample")
