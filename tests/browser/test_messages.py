from playwright.sync_api import expect

from inference.examples import example_document
from tests.browser import hands


def test_three_methods_on_a_loop_as_the_first_request(first_app):
    app = first_app.open("/messages", example_document("sprinkler"))
    page, methods = app.key("page"), app.key("messages-controls")
    app.press("To convergence")
    expect(page).to_contain_text("off by up to")
    expect(app.key("curves").locator("svg.marks")).to_be_visible()
    assert app.settle().canvas("data.beliefs") != app.canvas("data.exact")

    methods.get_by_text("Junction tree").click()
    expect(page).to_contain_text("2 cliques, width 2")
    hands.step(app.settle(), "Step")
    expect(page).to_contain_text("Inward pass")
    assert ["v:C1", "v:C2", "plain", "Sprinkler, Rain"] in app.settle().canvas("data.links")

    methods.get_by_text("Mean field").click()
    expect(page).to_contain_text("Mean field fits")
    app.settle().press("Run")
    expect(page).to_contain_text("Sweep 1: update")
    expect(page.locator(".katex-error")).to_have_count(0)
