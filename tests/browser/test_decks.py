"""A shipped lecture, presented from end to end."""

from playwright.sync_api import expect

from bayesboard.decks import deck_document
from bayesboard.editor.setups import LESSONS

DECK = "approximate-inference"  # It has every kind of scene: traces, races, lessons and exercises.

# The graph on the page is the live one, and a run is visible with every chart drawn.
DRAWN = """(hasGraph) => {
  const { board, player } = bayesboard;
  const graph = !hasGraph || (board.network && board.painted === board.data);
  const run = player.shown && !player.outdated && [...player.stage.charts.values()].every((chart) => chart.view);
  return graph && (run || !document.querySelector(".st-key-stage"));
}"""


def test_the_arrow_key_alone_presents_a_lecture(tab, server):
    app, scenes = tab(server, viewport={"width": 1280, "height": 720}), deck_document(DECK).scenes
    page, place = app.page, app.page.locator("output.place")
    app.open().press("Examples").key(f"deck-{DECK}").get_by_role("button").click()

    def forward():
        page.keyboard.press("ArrowRight")
        app.settle()

    for number, scene in enumerate(scenes, 1):
        view, here = scene.document.view, f"{number} / {len(scenes)}"
        expect(place).to_have_text(here)
        expect(page.get_by_role("heading")).to_have_text(scene.title)
        expect(page.locator(".note .katex")).to_have_count(scene.note.count("$") // 2)
        page.wait_for_function(DRAWN, arg=view["page"] not in LESSONS)
        expect(page.locator(".katex-error, [data-testid=stAlert]")).to_have_count(0)
        bar = page.get_by_role("group", name="Playback")
        if view["predict"]:
            forward()
            expect(page.get_by_role("button", name="Check")).to_have_count(0)
        if app.key("stage").count() and not view["predict"]:
            start = page.evaluate("bayesboard.player.shown.count")
            forward()
            page.wait_for_function("start => bayesboard.player.shown.count > start", arg=start)
        elif bar.count() and not app.key("stage").count():
            step, last = map(int, bar.get_by_role("status").inner_text().split()[1::2])
            for following in range(step + 1, last + 1):
                forward()
                expect(bar).to_contain_text(f"Step {following} of {last}")
        expect(place).to_have_text(here)
        forward()
    expect(place).to_have_text(f"{len(scenes)} / {len(scenes)}")
