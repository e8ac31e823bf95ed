"""Each lesson is opened as the first request after start-up."""

import re

from playwright.sync_api import expect
from pytest import approx
from scipy import stats

from tests.browser import hands

FRAME = """() => {
  const { view } = bayesboard.player.stage.charts.get("a");
  return { ...view.padding(), width: view.width(), height: view.height() };
}"""
TRACED = 'bayesboard.player.stage.charts.get("b").view.data("layer0").length'


def opened(app, path, plots):
    app.open(path)
    expect(app.page.locator(".run canvas")).to_have_count(plots)
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    assert_in_sight(app)
    return app.page.locator(".outcome")


def assert_in_sight(app):
    for part in app.page.locator(".run canvas, .outcome").all():
        expect(part).to_be_in_viewport(ratio=0.98)


def choose(app, topic, title):
    app.key("lesson-top").get_by_text(topic, exact=True).click()
    expect(app.page.locator(".caption").first).to_contain_text(title)
    expect(app.settle().page.locator(".draggable canvas")).to_be_visible()


def drag(app, start, end):
    """Between points of the first plot's frame, given as shares of its width and height."""
    canvas = app.page.locator(".draggable canvas").bounding_box()
    frame = app.page.evaluate(FRAME)
    box = {**frame, "x": canvas["x"] + frame["left"], "y": canvas["y"] + frame["top"]}
    (x, y), (x2, y2) = ((box["x"] + a * box["width"], box["y"] + b * box["height"]) for a, b in (start, end))
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    app.page.mouse.move(x2, y2, steps=4)
    app.page.mouse.up()


def figures(outcome, row):
    cells = outcome.locator("tr").nth(row).locator("td").all_inner_texts()[1:]
    return [float(cell.replace("−", "-").replace(",", "")) for cell in cells]


def test_random_numbers_take_a_dragged_interval_while_streaming(first_app):
    app = first_app
    outcome = opened(app, "/random-numbers", 2)
    expect(outcome).to_contain_text("Passing so far: Twister.")
    choose(app, "Density", "Drag an interval")
    hands.speed(app, "One by one")
    app.press("Run")
    expect(outcome).not_to_contain_text("10,000 samples")
    drag(app, (3 / 9, 0.5), (5.5 / 9, 0.5))  # From the middle of one hump to the middle of the other.
    expect(outcome).not_to_contain_text("0.2506")  # The first interval's probability ÷ width.
    app.press("Pause").settle()
    assert figures(outcome, 2)[1:] == approx([0.4986, 0.4986 / 2.5], abs=0.01)
    assert figures(outcome, 1)[1] == approx(0.4986, abs=0.04)


def test_monte_carlo_takes_a_typed_integrand_and_runs_to_its_limit(first_app):
    app = first_app
    outcome = opened(app, "/monte-carlo", 3)
    formula = app.page.get_by_role("textbox", name="Integrand f(x)")
    formula.fill("1 / (x - 3)^2")
    formula.press("Enter")
    expect(app.page.get_by_role("alert")).to_contain_text("grows without bound")
    formula.fill("5 normal(x, 3, 0.4)")
    formula.press("Enter")
    app.press("From 0 to 10")
    app.page.get_by_role("spinbutton", name="To").fill("8")
    app.page.keyboard.press("Enter")
    expect(app.key("lesson-side")).to_contain_text("From 0 to 8")
    app.page.get_by_role("spinbutton", name="From").fill("1")
    app.page.keyboard.press("Enter")
    expect(app.key("lesson-side")).to_contain_text("From 1 to 8")
    app.page.keyboard.press("Escape")
    hands.speed(app, "Flat out")
    app.press("Run")
    expect(outcome).to_contain_text("100,000 samples")
    assert figures(outcome, 2)[0] == approx(5, abs=0.02)


def test_metropolis_fits_a_projector_and_obeys_its_keys(first_app):
    app = first_app
    outcome = opened(app, "/metropolis", 4)
    app.page.set_viewport_size({"width": 1280, "height": 720})
    app.press("Present").press("Projector")
    expect(app.page.get_by_role("textbox")).to_have_count(0)
    app.settle()
    assert_in_sight(app)
    app.press("Reset")
    expect(outcome.locator("th").first).to_have_text("0 steps")
    app.page.keyboard.press("ArrowRight")
    expect(outcome).to_contain_text(re.compile("Proposed .*: (accepted|rejected)"))
    app.page.keyboard.press("Space")
    app.page.wait_for_function(f"{TRACED} > 4")


def test_variational_descends_from_where_q_is_dragged(first_app):
    app = first_app
    outcome = opened(app, "/variational", 2)
    choose(app, "Factorised", "Drag a box")
    drag(app, (0.5, 0.125), (0.75, 0.625))  # Two deviations either way: 0.5 in x and 1 in y.
    expect(outcome.locator("th").first).to_have_text("0 steps")
    assert figures(outcome, 1)[:2] == [0.5, round(stats.truncnorm(-5, 3).std(), 3)]  # The range cuts y off at 3 σ.
    hands.speed(app, "Flat out")
    app.press("Run")
    expect(outcome).to_contain_text("q has 44% of p's spread in x, and 44% in y.")  # √(1 − 0.9²)
    expect(app.page.get_by_role("button", name="Run")).to_be_visible()
