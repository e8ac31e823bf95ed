import re

import pytest
from playwright.sync_api import expect

from bayesboard.board.palette import METHOD_COLOURS
from inference import infer
from inference.examples import EXAMPLES, example_document
from tests.browser import hands
from tests.gallery import fixed_example

# For every frame from now on: the count that is printed, the heights of the bars, and what is on the cards.
RECORD = """() => {
  window.seen = [];
  const look = () => {
    const { stage } = bayesboard.player;
    const bars = stage.charts.get("histograms")?.view?.data("bars");
    const count = stage.element.querySelector("[data-method] td + td")?.textContent.replaceAll(",", "");
    if (bars?.length) seen.push([Number(count), bars.map(({ p }) => p), bayesboard.board.painted.status]);
    requestAnimationFrame(() => setTimeout(look));
  };
  look();
}"""
HAS_COLOUR = """(canvas, colour) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const wanted = colour.match(/\\w\\w/g).map((pair) => parseInt(pair, 16));
  let count = 0;
  for (let i = 0; i < data.length; i += 4)
    count += data[i + 3] > 200 && wanted.every((v, j) => Math.abs(v - data[i + j]) < 25);
  return count;
}"""


def counter(app):
    return app.page.locator('[data-method="likelihood-weighting"] td').nth(1)


def count(app):
    return int(counter(app).inner_text().replace(",", ""))


def run_past(app, samples):
    app.press("Run").page.wait_for_function(f"bayesboard.player.shown?.count > {samples}")
    return app


def error_at(samples):
    document = example_document("sprinkler")
    exact = infer(document.model, document.evidence).marginals
    found = infer(document.model, document.evidence, "likelihood-weighting", samples=samples, seed=1).marginals
    return f"{max(abs(p - exact[name][state]) for name in found for state, p in found[name].items()):.4f}"


def test_pause_rests_on_a_real_count_which_steps_and_visits_go_on_from(app):
    page, error = app.open().page, app.page.locator('[data-method="likelihood-weighting"] td').last
    hands.speed(app, "Fast")
    paused = count(run_past(app, 200).press("Pause"))
    page.evaluate(RECORD)
    page.wait_for_function("seen.length > 20")
    assert len(page.evaluate("[...new Set(seen.map(String))]")) == 1
    assert (count(app), error.inner_text()) == (paused, error_at(paused))
    for _ in range(3):
        app.press("Step")
    expect(counter(app)).to_have_text(f"{paused + 3:,}")
    for name in ("Eliminate", "Workbench"):
        hands.visit(app, name)
        expect(page).to_have_title(re.compile(name))
        app.settle()
    expect(counter(app)).to_have_text(f"{paused + 3:,}")
    expect(error).to_have_text(error_at(paused + 3))


def test_step_on_a_finished_run_adds_to_it_and_run_begins_again(app):
    hands.speed(app.open(), "Flat out")
    expect(counter(app.press("Run"))).to_have_text("100,000")
    expect(counter(app.press("Step"))).to_have_text("100,001")
    hands.speed(app, "One by one")
    expect(counter(app.press("Run"))).to_have_text(re.compile(r"^\d$"))


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_bars_ease_between_keyframes_unless_motion_is_reduced(tab, server, motion):
    app = tab(server, reduced_motion=motion).open()
    hands.speed(app, "Slow")
    expect(hands.chart(app)).to_be_visible()
    app.page.evaluate(RECORD)
    seen = run_past(app, 5).press("Pause").page.evaluate("seen")
    pictures, counts = {tuple(bars) for _, bars, _ in seen}, {count for count, _, _ in seen}
    assert len(pictures) <= len(counts) if motion == "reduce" else len(pictures) > 2 * len(counts)


def test_no_frame_of_the_old_run_follows_new_evidence_and_it_plays_on(app):
    run_past(app.open(), 100).page.evaluate(RECORD)
    app.click_node("Rain", "T").page.wait_for_function("seen.filter((frame) => frame[2].includes('4581')).length > 40")
    counts = [count for count, _, status in app.page.evaluate("seen") if "0.4581" in status]
    restart = counts.index(min(counts))
    assert set(counts[:restart]) <= set(counts[:1])  # The cards may be painted first. The old run then stands still.
    assert counts[restart:] == sorted(counts[restart:]) and counts[restart] < 5 and counts[-1] > counts[restart]


def test_numbers_can_be_scrolled_under_their_header_while_it_runs(app):
    hands.switch(app.open(document=example_document("ising")), "Numbers")
    numbers = run_past(app, 3).page.locator(".numbers")
    numbers.evaluate("box => box.scrollTop = 60")
    app.page.wait_for_function(f"bayesboard.player.shown.count > {count(app) + 10}")
    top, header = numbers.evaluate("box => [box.scrollTop, box.querySelector('th').getBoundingClientRect().top]")
    assert top == 60 and header == pytest.approx(numbers.bounding_box()["y"], abs=1)


def test_a_line_shows_through_the_one_that_lies_on_it(app):
    hands.speed(app.open().press("Retract all").settle(), "Flat out")
    expect(counter(app.press("Run"))).to_have_text("100,000")
    app.page.wait_for_function("!bayesboard.player.playing")
    lines = app.page.locator(".convergence canvas")
    for method in ("rejection", "likelihood-weighting", "gibbs"):
        assert lines.evaluate(HAS_COLOUR, METHOD_COLOURS[method]) > 40, method


def test_four_methods_and_their_errors_fit_a_projector_on_every_example(tab, server):
    app = tab(server, viewport={"width": 1280, "height": 720}).open()
    hands.switch(app, "Importance", "Diagnostics")
    app.settle().press("Present").press("Projector")
    for name in EXAMPLES:
        if example_document(name).model.temporal_parents:
            app.open("/", fixed_example(name))
        else:
            app.settle().press("Examples").key(f"example-{name}").get_by_role("button").click()
        expect(counter(app.settle())).to_have_text("0")
        expect(counter(app.press("Step"))).to_have_text("1")
        rows = app.page.locator("[data-method]")
        expect(rows).to_have_count(4)
        for part in (*rows.all(), hands.chart(app), hands.chart(app, 1)):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert hands.chart(app).bounding_box()["height"] > 200, name
    for _ in ("on", "off"):
        hands.switch_predict(app)
        expect(app.settle().page.locator("[data-method]").last).to_be_in_viewport(ratio=0.99)
    app.page.wait_for_function("bayesboard.player.stage.element.getBoundingClientRect().bottom > innerHeight - 30")


def test_a_link_made_in_mid_run_opens_at_the_count_on_screen(app, tab, server):
    before = count(run_past(app.open(), 20))
    link = app.press("Share").key("share").locator("pre code").inner_text()
    expect(app.page.get_by_role("button", name="Run")).to_be_visible()
    assert before <= count(app) == count(tab(server).open(link.removeprefix(server.url)))


def test_a_run_plays_on_from_its_place_in_and_out_of_the_projector(app):
    run_past(app.open(), 30).page.evaluate(RECORD)
    app.press("Present")
    for key in ("projector", "leave-projector"):
        app.key(key).click()
        app.settle().page.wait_for_function(f"bayesboard.player.shown?.count > {count(app) + 20}")
    counts = [count for count, _, _ in app.page.evaluate("seen")]
    assert counts == sorted(counts)


def test_keys_work_after_a_click_but_a_control_reached_by_keyboard_keeps_its_own(app):
    page, pause = app.open().page, app.page.get_by_role("button", name="Pause")
    clicks = [
        lambda: app.click_node("Rain", "T"),
        lambda: hands.step(app, "Reset"),
        lambda: hands.switch(app, "Importance"),
    ]
    for click in clicks:
        click()
        app.settle().page.keyboard.press("ArrowRight")
        expect(counter(app)).to_have_text("1")
        page.keyboard.press("Space")
        expect(pause).to_be_visible()
        page.keyboard.press("Space")
        expect(pause).to_be_hidden()
    app.press("Step").page.keyboard.press("Tab")
    page.keyboard.press("Space")  # On Reset.
    expect(counter(app)).to_have_text("0")
    expect(pause).to_be_hidden()


def test_a_chart_follows_a_box_that_shrinks_by_just_its_padding(app):
    canvas = hands.chart(app.open())
    expect(canvas).to_be_visible()
    height = app.page.evaluate(
        """() => {
          const [{ element, view }] = bayesboard.player.stage.charts.values();
          Object.assign(element.style, { minHeight: 0, height: `${view.height()}px` });
          return view.height();
        }"""
    )
    expect(canvas).to_have_css("height", f"{height}px")
