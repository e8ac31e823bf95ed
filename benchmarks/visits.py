"""In Chromium: the first visit, with an empty cache, and then the change to every page. Prints Markdown.

python -m benchmarks.visits FOLDER

FOLDER holds the bnlearn networks as BIF files. Each cell has the seconds until the page is drawn and, in brackets, the
server's processor seconds. Each network has a new server and a new browser. Learn has cases drawn from it.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

import inference
from bayesboard.editor import layout
from bayesboard.editor.setups import LESSONS, PAGES, learn
from benchmarks.markdown import print_head, print_row
from benchmarks.networks import persisting, treated
from inference import formats
from inference.document import Document
from inference.temporal.simulation import simulate
from inference.timeline import Timeline
from tests import live
from tests.browser import hands

NETWORKS = ["asia", "alarm", "andes"]
VISITS = 3
SLICES = 30
CASES = 1000

WATCH_FIRST_VISIT = """
window.seen = {};
const deep = (selector) => [...document.querySelectorAll(".stBidiComponent div")].flatMap(
  ({ shadowRoot }) => [...shadowRoot?.querySelectorAll(selector) ?? []]);
const parts = {
  graph: () => window.bayesboard?.board?.painted,
  charts: () => seen.graph && deep(".run canvas").length > 1,
};
const look = () => {
  for (const [name, isThere] of Object.entries(parts)) if (!seen[name] && isThere()) seen[name] = performance.now();
  if (!seen.charts) setTimeout(look, 10);
};
look();
"""
# A page is drawn when its script has ended, and the browser has done the last long frame that follows from it.
WATCH_CHANGES = """
addEventListener("click", (event) => (window.clicked = window.drawn = event.timeStamp), true);
const note = (time) => (window.drawn = Math.max(window.drawn ?? 0, time));
new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => note(performance.now()))))
  .observe(document, { subtree: true, attributeFilter: ["data-test-script-state"] });
new PerformanceObserver((list) => list.getEntries().forEach((frame) => note(frame.startTime + frame.duration)))
  .observe({ type: "long-animation-frame" });
"""


def processor_seconds(server: live.Server) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def first_visit(app: live.App, server: live.Server) -> list[float]:
    app.page.add_init_script(WATCH_FIRST_VISIT)
    before = processor_seconds(server)
    app.page.goto(server.url, wait_until="commit")
    app.page.wait_for_function("window.seen?.charts", polling=100)
    seen = app.page.evaluate("seen")
    return [seen["graph"] / 1000, seen["charts"] / 1000, processor_seconds(server) - before]


def first_visits(browser: Browser) -> None:
    cold, warm, starts = [], [], []
    for _ in range(VISITS):
        with live.new_context(browser) as first, live.new_context(browser) as second:
            server = live.Server()
            apps = [live.App(context.new_page(), server.url) for context in (first, second)]
            begun = time.monotonic()
            with server:
                starts.append(time.monotonic() - begun)
                for times, app in zip((cold, warm), apps, strict=True):
                    times.append(first_visit(app, server))
                    app.settle().page.close()
    print_head("The first visit", "Server", "To the graph, s", "To the histograms, s", "Server's processor, s")
    for name, times in {"Its port has just opened": cold, "It has had a visitor": warm}.items():
        print_row(name, *(f"{seconds:.2f}" for seconds in np.median(times, axis=0)))
    print(f"\nThe port opens {np.median(starts):.2f} s after the command. All are medians of {VISITS}.")


def change(app: live.App, server: live.Server, click: Callable[[], object]) -> str:
    before = processor_seconds(server)
    click()
    app.settle().page.wait_for_function("performance.now() - drawn > 250", polling=50)
    return f"{app.page.evaluate('drawn - clicked') / 1000:.2f} ({processor_seconds(server) - before:.2f})"


def tour(browser: Browser, document: Document, pages: list[str]) -> Iterator[tuple[str, str]]:
    """From the workbench through these pages and back to it, twice."""
    with tempfile.TemporaryDirectory() as folder, live.new_context(browser) as context:
        inference.save(layout.placed(document), path := Path(folder, "model.json"))
        with live.Server(path) as server:
            app = live.App(context.new_page(), server.url)
            app.page.add_init_script(WATCH_CHANGES)
            app.open().canvas("paints")
            for page in [*pages, "workbench"] * 2:
                title = (PAGES | LESSONS)[page]
                yield title, change(app, server, partial(hands.visit, app, title))
                first, *others = learn.TABS.values()
                for tab in [*others, first] * (page == "learn"):
                    cell = change(app, server, app.page.get_by_role("tab", name=tab, exact=True).click)
                    if tab != first:
                        yield f"{title}: {tab}", cell


def tours(browser: Browser, path: Path, lessons: bool) -> dict[str, list[str]]:
    """Decide and Time get the network as one of their kind."""
    view = {"setups": {"learn": {"cases.generated": CASES}}}
    document = replace(formats.open_file(path).document, view=view)
    dynamic = persisting(document.model)
    leaves = [name for name in dynamic.variables if not document.model.children[name]][:3]
    drawn = simulate(dynamic, SLICES, seed=1)
    own_kinds = {
        "decide": Document(treated(document.model, 1, seed=1)),
        "time": replace(Document(dynamic), timeline=Timeline(SLICES, {name: drawn[name] for name in leaves})),
    }
    cells: dict[str, list[str]] = {}
    others = [page for page in [*PAGES, *(LESSONS if lessons else ())] if page not in ("workbench", *own_kinds)]
    for opened, pages in [(document, others), *((opened, [page]) for page, opened in own_kinds.items())]:
        for title, cell in tour(browser, opened, pages):
            cells.setdefault(title, []).append(cell)
    return {title: row[:2] for title, row in cells.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only the first visit is timed")
    parser.add_argument("--networks", nargs="+", default=NETWORKS, help="the lessons are timed with the first")
    parser.add_argument("--no-first-visit", action="store_true")
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        browser, names = live.launch(playwright), arguments.networks
        if not arguments.no_first_visit:
            first_visits(browser)
        if arguments.folder:
            columns = [tours(browser, arguments.folder / f"{name}.bif", name == names[0]) for name in names]
            print_head("Changing page", "Page", *(f"{name}, {when}" for name in names for when in ("first", "again")))
            for title in columns[0]:
                print_row(title, *(cell for column in columns for cell in column.get(title, ["", ""])))


if __name__ == "__main__":
    main()
