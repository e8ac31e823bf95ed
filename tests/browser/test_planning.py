import math

from playwright.sync_api import expect


def test_the_path_follows_a_drag_and_the_keys_and_outlives_a_reload(tab, server):
    app = tab(server).open("/planning")
    page, outcome = app.page, app.page.locator(".outcome")

    def handle(name):
        return page.get_by_role("button", name=name).first

    for left in (3, 2, 1):
        handle("Obstacle 2").press("Delete")
        expect(page.locator(".a .handles g")).to_have_count(left + 2)
    box, room = handle("Obstacle 1").bounding_box(), page.locator(".a .handles").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - room["height"] / 8 * 3.6, steps=4)  # To the far wall, out of the way.
    straight = f"{math.hypot(10, 5.6):.2f}"
    expect(outcome).to_contain_text(straight)
    page.mouse.up()
    expect(handle("Obstacle 1, from 2.6, 3.6")).to_be_visible()
    handle("Goal").focus()
    for _ in range(6):
        page.keyboard.press("ArrowDown")
    expect(handle("Goal, at 11, 6.2")).to_be_focused()
    expect(outcome).to_contain_text(f"{math.hypot(10, 5):.2f}")
    app.settle().open("/planning")
    expect(outcome).to_contain_text(f"{math.hypot(10, 5):.2f}")
