"""In Chromium, on the Time page: time from a click on a cell until the new beliefs are painted, and the race's frames.

python -m benchmarks.timeline
"""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import inference
from benchmarks import frames
from benchmarks.markdown import print_head, print_row
from inference.examples import example_document
from inference.temporal.simulation import simulate
from inference.timeline import Timeline
from tests import live

CLICKS = 11
CASES = [
    ("umbrella-world", "Umbrella", 60),
    ("umbrella-world", "Umbrella", 1000),
    ("umbrella-world", "Umbrella", 100_000),
    ("corridor-robot", "Sensor", 60),
    ("corridor-robot", "Sensor", 1000),
]

NEXT_BELIEFS = """() => { window.believed = new Promise((resolve) => addEventListener("pointerup", (event) => {
  const { numbers } = bayesboard.timeline.estimates;
  const before = numbers.textContent;
  const check = () => numbers.textContent !== before
    ? setTimeout(() => resolve(performance.now() - event.timeStamp)) : requestAnimationFrame(check);
  requestAnimationFrame(check);
}, { once: true, capture: true })); }"""


def measure(browser, path: Path, cell: str) -> list[str]:
    with live.Server(path) as server, live.new_context(browser) as context:
        app = live.App(context.new_page(), server.url).open("/time")
        times = []
        for _ in range(CLICKS):
            app.settle().page.wait_for_timeout(700)
            app.page.evaluate(NEXT_BELIEFS)
            app.page.get_by_role("button", name=cell, exact=True).click()
            times.append(app.page.evaluate("window.believed"))
        app.settle().page.get_by_role("tab", name="Race").click()
        frames.watch(app.settle())
        app.press("Run").page.wait_for_timeout(8000)
        return [f"{median(times):.0f} ms", f"{max(times):.0f} ms", f"{frames.rate(frames.painted(app)):.1f}"]


def main() -> None:
    print_head("The Time page", "Network", "Slices", "Click to repaint, median", "Worst", "Frames a second, racing")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, path = live.launch(playwright), Path(folder, "model.json")
        for name, sensor, slices in CASES:
            document = example_document(name)
            seen = simulate(document.model, slices, seed=1)[sensor]
            inference.save(replace(document, timeline=Timeline(slices, {sensor: seen})), path)
            print_row(document.title, f"{slices:,}", *measure(browser, path, f"{sensor} = {seen[2]} in slice 2"))


if __name__ == "__main__":
    main()
