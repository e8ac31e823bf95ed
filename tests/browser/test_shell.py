"""The opening screen, room to work, the title, Recent, and a phone."""

import re
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect

from bayesboard.editor.packing import from_save
from inference import formats
from inference.examples import example_document
from tests.browser import hands
from tests.browser.test_keeping import recent

OLD_SAVE = (Path(__file__).parents[1] / "fixtures/format-1-browser-save.txt").read_text("utf-8").strip()
# Cards' states are buttons too, which lie unseen over the canvas. A table's cells are drawn on one.
CONTROLS = """() => {
  const all = (root) => [...(root?.querySelectorAll("*") ?? [])].flatMap((one) => [one, ...all(one.shadowRoot)]);
  const CONTROL = "a[href], button, input, select, textarea, summary, [role=tab], [role=radio], [role=switch]";
  const above = (one) => one.parentElement ?? one.getRootNode().host;
  const controls = all(document)
    .filter((one) => one.matches(CONTROL) && !one.closest("[inert], [aria-hidden=true], canvas"))
    .filter((one) => !/ = .*, /.test(one.ariaLabel ?? one.textContent))
    .map((one) => (one.matches("[type=checkbox], [type=radio]") ? one.closest("label") ?? one : one))
    .map((one) => one.closest('[data-testid="stSlider"]') ?? one)
    .filter((one) => one.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && one.offsetWidth > 1)
    // A list's arrow is part of the list.
    .filter((one) => !(one.matches("button") && one.parentElement.querySelector(":scope > [role=combobox]")));
  return controls.map((one) => {
    const { left, right } = one.getBoundingClientRect();
    let [from, to] = [0, innerWidth];
    for (let box = above(one); box; box = above(box)) {
      const { overflowX, position } = getComputedStyle(box);
      const edges = box.getBoundingClientRect();
      if (overflowX !== "visible") [from, to] = [Math.max(from, edges.left), Math.min(to, edges.right)];
      if (position === "fixed") break;
    }
    return { name: one.ariaLabel ?? one.innerText.trim(), left, cut: right > 0 && (left < from - 1 || right > to + 1) };
  });
}"""


def cut_off(app):
    return [control["name"] for control in app.settle().page.evaluate(CONTROLS) if control["cut"]]


def test_the_opening_screen_is_plain_and_folding_gives_the_table_room(app):
    page, table = app.open().page, app.page.get_by_test_id("stDataFrame")
    for part in (app.key("board"), table, hands.chart(app), page.get_by_role("button", name="Run")):
        expect(part).to_be_in_viewport(ratio=1)
    controls = page.evaluate(CONTROLS)
    names, links = [control["name"] for control in controls], sorted(controls[:7], key=lambda control: control["left"])
    assert [link["name"] for link in links] == [
        "Workbench",
        "Ask",
        "Step by step",
        "Decide",
        "Time",
        "Learn",
        "Lessons",
    ]
    assert 25 <= len(names) <= 35, names
    expect(page.get_by_text(re.compile("R-hat|Effective"))).to_have_count(0)

    run, samples = page.locator('.transport [data-do="play"]'), page.locator('[data-method="gibbs"] td').nth(1)
    places = [part.bounding_box() for part in (run, app.key("run-settings"))]
    page.evaluate("bayesboard.board.original = document.querySelector('.stDataFrame')")
    app.press("Run").page.wait_for_function("bayesboard.player.shown.count > 3")
    page.mouse.move(0, 0)
    expect(page.get_by_role("button", name="Reset")).to_be_visible()
    assert [part.bounding_box() for part in (run, app.key("run-settings"))] == places

    board = hands.fold(app).key("board").bounding_box()
    assert board["height"] > 640 and table.bounding_box()["x"] > board["width"] and run.bounding_box() == places[0]
    assert app.canvas("original.isConnected")
    count = page.evaluate("bayesboard.player.left.count")
    expect(app.open().key("stage")).to_have_count(0)
    hands.unfold(app)
    expect(samples).to_have_text(f"{count:,}")
    hands.fold(app).click_node("Rain", "T").settle().press("Run")
    page.wait_for_function("bayesboard.player.playing && bayesboard.player.shown?.count > 0")


def test_the_title_is_edited_in_place_and_recent_keeps_up(tab, server):
    app = tab(server)
    app.page.clock.install()
    page, title = app.open().page, app.key("title").get_by_role("button")
    page.evaluate(
        """(body) => Object.assign(localStorage, {"bayesboard:body:old": body,
          "bayesboard:about:old": JSON.stringify({title: "Old", summary: "", time: Date.UTC(2020, 5, 15)})})""",
        OLD_SAVE,
    )
    hands.describe(app, Title="Dropped").page.keyboard.press("Escape")
    hands.describe(app, Title="<i>Lawn</i>", Description="Why it is wet").page.keyboard.press("Enter")
    expect(app.settle().key("title").locator("b")).to_have_text("<i>Lawn</i>")
    page.keyboard.press("Control+Z")
    expect(title).to_contain_text("SprinklerWet grass makes")
    page.keyboard.press("Control+Y")
    expect(title).to_have_text("<i>Lawn</i>Why it is wet")

    asia = replace(example_document("asia"), evidence={"xray": "yes"})
    hands.upload(app.settle(), "week 3.json", formats.write(asia, ".json").data)
    expect(title).to_contain_text("Asia")  # No script runs while the file is on its way, so it may seem settled.
    rows = recent(app.settle().open())
    expect(rows).to_contain_text([re.compile("open now.*just now.*week 3.json", re.DOTALL), "Lawn", "2020"])
    paths = [rows.first.locator(f"path.{sort}") for sort in ("edge", "variable", "observed")]
    marks = [path.get_attribute("d").count("M") for path in paths]
    assert marks == [8, 7, 1]

    other = tab(server, beside=app).open().click_node("smoke", "yes").settle()
    expect(rows).to_contain_text([re.compile("2 findings.*week 3.json", re.DOTALL), "Lawn", "Old"])
    other.page.close()
    page.clock.fast_forward("05:00")
    expect(rows.filter(has_text="Lawn")).to_contain_text(re.compile("[5-9] min ago"))
    rows.last.get_by_role("button", name="Old").click()
    expect(title).to_contain_text(from_save(OLD_SAVE, "").document.title)


def test_no_tool_is_cut_off_on_a_phone(tab, server):
    app = tab(server, viewport={"width": 390, "height": 700}).open()
    assert hands.switch_predict(app).key("board").bounding_box()["y"] < 90
    app.press("Step").page.keyboard.press("Control+Z")
    expect(app.key("notice-info")).to_be_in_viewport(ratio=1)
    assert cut_off(app) == []
    for menu in ("Examples", "Open", "Present"):
        assert cut_off(app.press(menu)) == [], menu
        app.press(menu).settle()
    for path in ("/ask", "/sample", "/monte-carlo"):
        assert cut_off(app.open(path)) == [], path
    app.page.get_by_test_id("stExpandSidebarButton").click()
    app.page.get_by_role("link", name="Ask").click()
    expect(app.page).to_have_title("Ask · Bayesboard")
    expect(app.page.get_by_role("link", name="Decide")).not_to_be_in_viewport()
