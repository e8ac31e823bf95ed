from playwright.sync_api import expect

from inference.examples import example_document
from tests.browser import hands


def test_the_clause_chain_as_the_first_request(first_app):
    app = first_app.open("/count", example_document("clause-chain"))
    verdict, tree = app.page.locator(".count-verdict"), app.page.locator(".search-tree")
    expect(verdict).to_contain_text("8 solutions among 16")
    app.page.keyboard.press("ArrowRight")
    expect(tree.locator(".choice:visible")).to_have_text(["A = T"])
    hands.step(app, "Last step")
    expect(tree.locator(".solution:visible")).to_have_text(["✓ 2", "✓ 1", "✓ 2", "✓ 2", "✓ 1"])

    app.page.get_by_text("Typed constraints").click()
    app.settle().press("Start from").page.get_by_text("Clause chain of 100 variables").click()
    expect(verdict).to_contain_text("927372692193078999176 solutions")

    box = app.settle().page.get_by_role("textbox", name="Constraints")
    box.fill('"<b>x</b>" or "$a_1$"\nnot "$a_1$"')
    box.press("Control+Enter")
    expect(verdict).to_contain_text("1 solution among 4")
    hands.step(app.settle(), "Last step")
    expect(tree.locator(".forced:visible")).to_have_text(["⇒ $a_1$ = F", "⇒ <b>x</b> = T"])
    app.page.get_by_role("tab", name="Dynamic programming").click()
    expect(app.key("table-made")).to_be_visible()
    expect(app.key("page").locator(".katex-error")).to_have_count(0)

    app.open("/count").page.get_by_text("Typed constraints").click()
    expect(verdict).to_contain_text("1 solution among 4")
