"""One whole job with no pointer."""

from playwright.sync_api import expect

from tests.browser import hands

NEARBY = 6
"""Presses of Tab. What the user has just opened, or needs next, is no further than this."""
HAS_FOCUS = "found => found.some((element) => element.matches(':focus-within'))"


def test_a_network_is_built_asked_run_and_shared_by_keyboard_alone(tab, server):
    app = tab(server).open()
    page, keys = app.page, app.page.keyboard

    def go_to(control, key="Tab", most=NEARBY):
        expect(control.first).to_be_attached()
        for _ in range(most):
            if control.evaluate_all(HAS_FOCUS):
                break
            keys.press(key)
        assert control.evaluate_all(HAS_FOCUS), control

    def press(name, **way):
        go_to(page.get_by_role("button", name=name), **way)
        keys.press("Enter")

    press("New", most=15)
    press("New Bayes net")
    expect(page.get_by_text("Double-click anywhere to add a variable")).to_be_visible()
    app.settle()
    keys.type("Rain -> Wet\n")
    expect(hands.cell(app, 1, 1)).to_be_attached()
    app.settle()

    go_to(page.get_by_test_id("stDataFrame"), most=10)
    expect(hands.cell(app, 0, 0)).to_be_focused()
    keys.press("ArrowRight")
    expect(hands.cell(app, 1, 0)).to_be_focused()
    hands.touch_type(app, "0.9\t0.1\t0.3\t0.7\n", delay=30)
    expect(page.get_by_role("button", name="Wet = T, 60.0%")).to_be_attached()
    app.settle()

    press("Wet = T, 60.0%", key="Shift+Tab", most=15)
    expect(page.get_by_role("button", name="Rain = T, 75.0%")).to_be_attached()  # 0.45 / (0.45 + 0.15)
    app.settle()

    press("Run", most=15)
    page.wait_for_function("bayesboard.player?.shown?.count > 0")
    press("Pause")
    app.settle()

    press("Share", key="Shift+Tab", most=30)
    go_to(app.key("share").get_by_role("button", name="Copy"))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    keys.press("Enter")
    link = page.evaluate("navigator.clipboard.readText()")
    keys.press("Escape")
    expect(page.get_by_role("button", name="Share")).to_be_focused()

    reader = tab(server).open(link.removeprefix(server.url))
    expect(reader.page.get_by_role("button", name="Rain = T, 75.0%")).to_be_attached()
