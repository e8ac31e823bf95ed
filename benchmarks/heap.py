"""Does a run that is left on fill the browser? Prints Chromium's heap, after a collection, as a page streams."""

import argparse
import json
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import frames
from tests import live

AGAIN_AND_AGAIN = 'setInterval(() => bayesboard.player.playing || bayesboard.player.press("play"), 200)'


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--lesson", default="", help="its name in the URL, such as metropolis; else the workbench")
    options = parser.parse_args()
    seconds = 60 * options.minutes
    with sync_playwright() as playwright, live.Server() as server:
        context = live.new_context(live.launch(playwright))
        app = live.App(context.new_page(), server.url).open(f"/{options.lesson}")
        tools = context.new_cdp_session(app.page)
        frames.watch(app)
        app.page.evaluate(AGAIN_AND_AGAIN)
        start, readings, count = time.monotonic(), [], 0
        for _ in range(12):
            app.page.wait_for_timeout(1000 * seconds / 12)
            count += len(frames.painted(app))
            frames.watch(app)
            tools.send("HeapProfiler.collectGarbage")
            megabytes = tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            readings.append(((time.monotonic() - start) / 60, megabytes))
            print(f"{readings[-1][0]:5.1f} min  {count:>7} frames  {megabytes:6.1f} MB", flush=True)
    slope = np.polyfit(*zip(*readings[3:], strict=True), 1)[0]
    print(json.dumps({"heap_mb": round(readings[-1][1], 1), "growth_mb_a_minute": round(slope, 2)}))


if __name__ == "__main__":
    main()
