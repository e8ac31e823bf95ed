"""The real app on a loopback port, and a browser to use it with. Benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

from bayesboard.editor.packing import to_fragment

ROOT = Path(__file__).parents[1]
CHROMIUM = os.environ.get("BAYESBOARD_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
HEADLESS_SHELL = os.environ.get("BAYESBOARD_CHROMIUM") or shutil.which("chromium-headless-shell") or CHROMIUM
"""The same engine without the windows, whose making is a fifth of a test's work. Benchmarks use the whole browser."""
PATIENCE_MS = int(os.environ.get("BAYESBOARD_PATIENCE_MS", 40_000))
CLASSROOM = "classroom.test"
"""Loopback under a name that the browser trusts no more than a laptop's address on the network."""
SECTION = '[data-testid="stTopNavSection"]'

expect.set_options(timeout=PATIENCE_MS)

# A busy server may take a while to begin the run that a click asked for. Until then the page looks idle.
_NOTE_REQUESTS = """
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    window.askedAt = performance.now();
    this.addEventListener("message", () => (window.askedAt = -Infinity), { once: true });
    send.call(this, message);
  };
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"The server ended with status {process.returncode}.")


class Server:
    """`with Server() as server:` has served no request yet. Arguments go to the `bayesboard` command."""

    def __init__(self, *arguments, port=None, root=ROOT):
        self.port, self.root = port or free_port(), root
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [sys.executable, "-m", "bayesboard", *map(str, arguments), "--no-browser", f"--port={self.port}"]

    def __enter__(self):
        self.output = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(self.command, cwd=self.root, stdout=self.output, stderr=subprocess.STDOUT)
        wait_for_port(self.port, self.process)
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.output.seek(0)
        self.log = self.output.read()
        self.output.close()
        if "Traceback" in self.log:
            print(self.log, file=sys.stderr)


def launch(playwright, browser=CHROMIUM, *more_flags):
    flags = ["--disable-gpu", "--disable-background-networking", f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1"]
    return playwright.chromium.launch(executable_path=browser, args=[*flags, *more_flags])


def new_context(browser, **options):
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
    context.set_default_timeout(PATIENCE_MS)
    return context


class App:
    """One tab. `page` is Playwright's; the rest knows the app's own parts."""

    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        page.add_init_script(_NOTE_REQUESTS)
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))

    def open(self, path="/", document=None):
        self.page.goto(self.url + path + (to_fragment(document) if document else ""))
        self.page.wait_for_function("window.bayesboard?.resume && document.querySelector('.page-end')")
        return self.settle()

    def settle(self):
        """Until gestures are answered, no script runs and the widgets have loaded. While streaming, use `expect`."""
        self.page.wait_for_function(
            """() => {
              const busy = bayesboard.events.length || document.querySelector('[data-testid="stSkeleton"]')
                || performance.now() - window.askedAt < 3000
                || !document.querySelector('[data-test-script-state="notRunning"]');
              if (busy || !window.quietSince) window.quietSince = performance.now();
              return performance.now() - window.quietSince > 120 && !(window.quietSince = 0);
            }""",
            polling=15,
        )
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=500)
        return self

    def key(self, key):
        """The element that has this Streamlit key."""
        return self.page.locator(f".st-key-{key}")

    def press(self, name):
        """The first button that has this in its name, other than the navigation's: see `hands.visit`."""
        buttons = self.page.get_by_role("button", name=name).and_(self.page.locator(f":not({SECTION})"))
        buttons.locator("visible=true").first.click()
        return self

    def canvas(self, expression="data"):
        """Something of the canvas as it was last painted, such as `data.roles`."""
        self.page.wait_for_function("bayesboard.board?.network && bayesboard.board.painted === bayesboard.board.data")
        return self.page.evaluate(f"bayesboard.board.{expression}")

    def point(self, name, state=None, kind="v"):
        self.canvas("paints")
        return self.page.evaluate("([id, state]) => bayesboard.board.locate(id, state)", [f"{kind}:{name}", state])

    def click_node(self, name, state=None, kind="v"):
        self.page.mouse.click(*self.point(name, state, kind))
        return self
