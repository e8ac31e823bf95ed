"""In Chromium: time from a click until each ranking of "What matters" is painted, on a server that has never shown one.

The last variable is the one that is observed. The target is the other with most ancestors, which takes most work.
"""

import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import inference
from benchmarks import repaint
from inference.exact.problem import ancestral
from tests import live

CLICKS = 7

# Until the frame that has this ranking, for the evidence that the click leaves.
NEXT_RANKING = """(kind) => { window.ranked = new Promise((resolve) => addEventListener("pointerup", (event) => {
  const before = bayesboard.matters?.data;
  const check = () => {
    const { matters, board } = bayesboard;
    const isShown = matters && matters.data !== before && matters.data.subject === board.data.question
      && matters.ranking.querySelector(`.${kind} li`);
    if (isShown) setTimeout(() => resolve(Math.round(performance.now() - event.timeStamp)));
    else requestAnimationFrame(check);
  };
  requestAnimationFrame(check);
}, { once: true, capture: true })); }"""


def find(app, name):
    app.page.get_by_label("Find a variable").fill(name)
    app.page.keyboard.press("Enter")
    app.settle().page.wait_for_timeout(1000)


def timed(app, kind, click):
    app.page.evaluate(NEXT_RANKING, kind)
    click()
    milliseconds = app.page.evaluate("window.ranked")
    app.settle().page.wait_for_timeout(500)
    return milliseconds


def measure(browser, path):
    model = inference.load(path)
    observed = next(name for name in reversed(model.order) if len(model.variables[name]) <= 8)
    others = (name for name in model.order if name != observed)
    target = max(others, key=lambda name: len(ancestral(model, [name]).variables))
    marginal = inference.infer(model).marginals[observed]
    with live.Server(path) as server, live.new_context(browser) as context:
        app = live.App(context.new_page(), server.url).open()
        page = app.page

        def after_clicks(kind):
            point = app.point(observed, max(marginal, key=marginal.get))
            return median(timed(app, kind, lambda: page.mouse.click(*point)) for _ in range(CLICKS))

        find(app, target)
        page.mouse.click(*app.point(target), button="right")
        times = {"findings_first_ms": timed(app, "findings", page.get_by_role("menuitem", name="What matters").click)}
        find(app, observed)
        times["findings_after_click_ms"] = after_clicks("findings")
        times["entries_first_ms"] = timed(app, "tornado", page.get_by_role("button", name="Table entries").click)
        times["entries_after_click_ms"] = after_clicks("tornado")
        return {"model": path.name, "variables": len(model.variables), "target": target, **times}


if __name__ == "__main__":
    repaint.main(measure, __doc__)
