"""How fast every topic of the lessons streams for one user, in Chromium. Prints Markdown. Needs Linux.

python -m benchmarks.lessons [TOPIC ...] [--port N]
"""

import argparse
import math
import os
import time
from pathlib import Path

from playwright.sync_api import CDPSession, expect, sync_playwright

from bayesboard.editor.setups import LESSONS
from benchmarks import frames
from tests import live

TARGET = 55


def _cpu_seconds(server: live.Server, browser: CDPSession) -> tuple[float, float]:
    """Of the server's process, and of the tab's main thread."""
    ticks = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
    metrics = {metric["name"]: metric["value"] for metric in browser.send("Performance.getMetrics")["metrics"]}
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), metrics["ThreadTime"]


def _stream(app: live.App, server: live.Server, browser: CDPSession) -> tuple[float, list[float]]:
    """Frames a second over one whole run at normal speed, and the milliseconds of CPU that a frame took."""
    expect(app.page.locator(".run canvas").last).to_be_visible()
    app.press("Reset").settle().page.wait_for_timeout(1000)
    before = _cpu_seconds(server, browser)
    frames.watch(app)
    app.press("Run").page.wait_for_function("!bayesboard.player.playing", polling=500)
    times = frames.painted(app)
    spent = (end - start for start, end in zip(before, _cpu_seconds(server, browser), strict=True))
    return frames.rate(times), [1000 * seconds / len(times) for seconds in spent]


def _dragging(app: live.App) -> str:
    """Pictures a second, while a map's first handle is dragged to and fro for three seconds."""
    if not (handles := app.page.locator(".handles g")).count():
        return ""
    box, mouse = handles.first.bounding_box(), app.page.mouse
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    frames.watch(app)
    end = time.monotonic() + 3
    while (now := time.monotonic()) < end:
        mouse.move(x + 60 * math.sin(6 * now), y - 60 * math.cos(6 * now))
    rate = frames.rate(frames.painted(app))
    app.page.keyboard.press("Escape")
    mouse.up()
    return f"{rate:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--port", type=int)
    arguments = parser.parse_args()
    print(f"| Topic | Frames a second | ÷ target of {TARGET} | Server, ms a frame | Browser, ms a frame | Dragging |")
    print("|---|--:|--:|--:|--:|--:|")
    with sync_playwright() as playwright, live.Server(port=arguments.port) as server:
        context = live.new_context(live.launch(playwright))
        app = live.App(context.new_page(), server.url).open()
        for path in LESSONS:
            app.open(f"/{path}")
            browser = context.new_cdp_session(app.page)
            browser.send("Performance.enable")
            for button in app.key("lesson-top").get_by_role("radio").all():
                if (title := button.inner_text()) in (arguments.topics or [title]):
                    button.click()
                    rate, (serving, drawing) = _stream(app.settle(), server, browser)
                    costs = f"{serving:.1f} | {drawing:.1f} | {_dragging(app.settle())}"
                    print(f"| {title} | {rate:.1f} | {rate / TARGET:.2f} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
