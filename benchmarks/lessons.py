"""How fast every topic of the lessons streams for one user, in Chromium. Prints Markdown. Needs Linux.

python -m benchmarks.lessons [TOPIC ...] [--port N]
"""

import argparse
import os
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--port", type=int)
    arguments = parser.parse_args()
    print(f"| Topic | Frames a second | ÷ target of {TARGET} | Server, ms a frame | Browser, ms a frame |")
    print("|---|--:|--:|--:|--:|")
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
                    print(f"| {title} | {rate:.1f} | {rate / TARGET:.2f} | {serving:.1f} | {drawing:.1f} |", flush=True)


if __name__ == "__main__":
    main()
