"""In Chromium, from disk: a published page's size, its times to the graph and the engine, clicks and frames."""

import argparse
import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import inference
from bayesboard import cli
from benchmarks import frames
from tests import live

OPENINGS, CLICKS = 5, 11

# The engine is live once it has answered a click that was made as soon as the graph was there.
OPENING = """window.opening = new Promise((resolve) => {
  const times = {};
  const look = () => {
    const { board } = window.bayesboard?.page ?? {};
    if (board?.graph.paints && !times.graph) {
      times.graph = performance.now();
      board.graph.send("retract");
    }
    if (board?.graph.painted?.answered > 1) resolve({ ...times, engine: performance.now() });
    else setTimeout(look, 10);
  };
  look();
})"""

NEXT_REPAINT = """() => { window.repaint = new Promise((resolve) => addEventListener("pointerup", (event) => {
  const { board } = bayesboard.page;
  const number = board.last + 1;
  const check = () => board.graph.painted.answered >= number
    ? setTimeout(() => resolve(performance.now() - event.timeStamp)) : requestAnimationFrame(check);
  requestAnimationFrame(check);
}, { once: true, capture: true })); }"""

LOCATE = """([id, state]) => {
  const { graph } = bayesboard.page.board;
  graph.camera.jumpTo(id);
  return graph.locate(id, state);
}"""


def clicks(page, point):
    times = []
    for _ in range(CLICKS):
        page.evaluate(NEXT_REPAINT)
        page.mouse.click(*point)
        times.append(page.evaluate("window.repaint"))
        page.wait_for_timeout(700)
    return round(median(times))


def measure(playwright, path, out):
    if cli.main(["publish", str(path), str(out)]):
        sys.exit(1)
    model, openings = inference.load(path), []
    name = next(name for name in reversed(model.order) if len(model.variables[name]) <= 8)
    marginal = inference.infer(model).marginals[name]
    for turn in range(OPENINGS):
        with live.launch(playwright) as browser:  # A new one, which has compiled nothing.
            page = live.new_context(browser).new_page()
            page.wait_for_timeout(1500)
            page.add_init_script(OPENING)
            page.goto(out.as_uri(), wait_until="commit")
            openings.append(page.evaluate("window.opening"))
            if turn < OPENINGS - 1:
                continue
            point = page.evaluate(LOCATE, [f"v:{name}", max(marginal, key=marginal.get)])
            page.wait_for_timeout(2000)
            click, app = clicks(page, point), live.App(page, "")
            frames.watch(app)
            page.get_by_role("button", name="Run", exact=True).click()
            page.wait_for_timeout(12_000)
            fps, running = frames.rate(frames.painted(app)), clicks(page, point)
    return {
        "model": path.name,
        "megabytes": round(out.stat().st_size / 1e6, 1),
        **{f"{to}_ms": round(median(times[to] for times in openings)) for to in ("graph", "engine")},
        "click_ms": click,
        "click_in_run_ms": running,
        "fps": round(fps, 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="Bayes nets")
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        for path in parser.parse_args().files:
            print(json.dumps(measure(playwright, path.resolve(), Path(folder, "page.html"))), flush=True)


if __name__ == "__main__":
    main()
