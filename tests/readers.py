"""A reader of published pages, in Chromium or Firefox, with the network refused. Both are used in the same way.

Playwright drives only its own build of Firefox, so the system's is driven by Marionette.
"""

import json
import os
import shutil
import time
from contextlib import contextmanager

from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests import live

FIREFOX = os.environ.get("BAYESBOARD_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
WIDTH, HEIGHT = 1280, 800

# Every expression may use these. They look into shadow roots, and only at what is shown.
_HELPERS = """
  const within = (root) => [...(root?.querySelectorAll("*") ?? [])].flatMap((e) => [e, ...within(e.shadowRoot)]);
  const all = (selector) => within(document).filter((e) => e.matches(selector) && e.checkVisibility());
  const name = (e) => (e.getAttribute("aria-label") ?? (e.labels?.[0] ?? e).textContent).trim();
  const controls = (pattern, kinds = "button, a, input, summary") => all(kinds).filter((e) => name(e).match(pattern));
"""


class Reader:
    """`requests` has the addresses that pages tried to reach, and `errors` what they threw or were forbidden."""

    path = None

    def value(self, expression):
        return json.loads(self._run(f"{_HELPERS} return JSON.stringify(({expression}) ?? null);"))

    def until(self, look, expected=True):
        """Until a JavaScript expression or a Python function gives what is expected."""
        deadline = time.monotonic() + live.PATIENCE_MS / 1000
        while (found := look() if callable(look) else self.value(look)) != expected and time.monotonic() < deadline:
            self._pause(0.03)
        assert found == expected, f"{look}, with errors {self.errors}"

    def click(self, element):
        """With the mouse, in the middle of the element that this expression gives."""
        self.until(f"Boolean({element}) && !{element}.disabled")
        self.value(f"{element}.scrollIntoView({{ block: 'nearest', inline: 'nearest' }})")
        box = self.value(f"{element}.getBoundingClientRect()")
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def press(self, pattern):
        """The control whose name matches."""
        self.click(f"controls({json.dumps(pattern)})[0]")

    def choose(self, pattern, option):
        """In a list. Its own menu is the system's, where no test can click."""
        menu = f"controls({json.dumps(pattern)}, 'select')[0]"
        chosen = f"[...({menu} ?? [])].find((option) => option.text.match({json.dumps(option)}))"
        self.until(f"Boolean({chosen})")
        self.value(f"{chosen}.selected = true, {menu}.dispatchEvent(new Event('change'))")

    def open(self, path):
        self.path = path
        self._go(path.as_uri())

    def framed(self, page, width, height):
        """Open a page inside a frame of this size. From then on, expressions and clicks are the frame's."""
        slide = page.with_name("slide.html")
        style = f"position: fixed; inset: 0; border: 0; width: {width}px; height: {height}px"
        slide.write_text(f'<!doctype html><iframe src="{page.name}" style="{style}"></iframe>')
        self.open(slide)
        self._enter_frame()


class Chromium(Reader):
    def __init__(self, context, downloads):
        self.page, self.requests, self.errors = context.new_page(), [], []
        context.route(lambda url: url.startswith("http"), self._refuse)
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.downloads = downloads

    def forget(self):
        self.requests, self.errors = [], []

    def _pause(self, seconds):
        self.page.wait_for_timeout(1000 * seconds)

    def download(self, pattern):
        with self.page.expect_download() as download:
            self.press(pattern)
        download.value.save_as(path := self.downloads / download.value.suggested_filename)
        return path

    def _refuse(self, route):
        self.requests.append(route.request.url)
        route.abort()

    def _go(self, url):
        self.page.goto(url)
        self.frame = self.page.main_frame

    def _enter_frame(self):
        [self.frame] = self.frame.child_frames

    def _run(self, script):
        return self.frame.evaluate(f"() => {{ {script} }}")

    def click_at(self, x, y):
        self.page.mouse.click(x, y)

    def key(self, *keys):
        """Pressed together. They have Playwright's names."""
        self.page.keyboard.press("+".join(keys))

    def type(self, text):
        self.page.keyboard.type(text)

    def screenshot(self, path):
        self.page.screenshot(path=path)


# Firefox's own requests are refused too, but are not the page's doing.
_WATCH = """
  const seen = (window.seen = { requests: [], errors: [] });
  Services.obs.addObserver((subject) => {
    const channel = subject.QueryInterface(Ci.nsIHttpChannel);
    if (!channel.loadInfo.triggeringPrincipal.isSystemPrincipal) seen.requests.push(channel.URI.spec);
    channel.cancel(Cr.NS_ERROR_OFFLINE);
  }, "http-on-modify-request");
  Services.console.registerListener((message) => {
    if (message instanceof Ci.nsIScriptError && !message.flags && /^(file|data|blob):/.test(message.sourceName))
      seen.errors.push(`${message.errorMessage} (line ${message.lineNumber})`);
  });
"""
_KEYS = {
    "ArrowLeft": Keys.ARROW_LEFT,
    "ArrowRight": Keys.ARROW_RIGHT,
    "Control": Keys.CONTROL,
    "Enter": Keys.RETURN,
    "Escape": Keys.ESCAPE,
    "Tab": Keys.TAB,
}


class Firefox(Reader):
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self._in_chrome(_WATCH)

    def _in_chrome(self, script):
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(script)

    requests = property(lambda self: self._in_chrome("return window.seen.requests"))
    errors = property(lambda self: self._in_chrome("return window.seen.errors"))

    def forget(self):
        self._in_chrome("window.seen.requests.length = window.seen.errors.length = 0")

    def _pause(self, seconds):
        time.sleep(seconds)

    def download(self, pattern):
        """Firefox makes an empty file first, and puts the whole one in its place."""

        def whole():
            return {path for path in self.downloads.glob("*.json") if path.stat().st_size}

        before = whole()
        self.press(pattern)
        self.until(lambda: len(whole() - before), 1)
        return (whole() - before).pop()

    def _go(self, url):
        self.driver.navigate(url)

    def _enter_frame(self):
        self.driver.switch_to_frame(0)

    def _run(self, script):
        return self.driver.execute_script(script, sandbox=None)

    def click_at(self, x, y):
        self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(x, y).click().perform()

    def key(self, *keys):
        sequence, codes = self.driver.actions.sequence("key", "keyboard"), [_KEYS.get(key, key) for key in keys]
        for code in codes:
            sequence.key_down(code)
        for code in reversed(codes):
            sequence.key_up(code)
        sequence.perform()

    def type(self, text):
        self.driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def screenshot(self, path):
        path.write_bytes(self.driver.screenshot(format="binary", full=False))


@contextmanager
def chromium(browser, downloads):
    with live.new_context(browser, viewport={"width": WIDTH, "height": HEIGHT}, offline=True) as context:
        yield Chromium(context, downloads)


@contextmanager
def firefox(downloads):
    driver = Marionette(
        bin=FIREFOX,
        headless=True,
        port=live.free_port(),
        gecko_log=os.devnull,
        workspace=str(downloads.parent),  # For its profile.
        app_args=["--remote-allow-system-access"],
        prefs={
            "browser.download.dir": str(downloads),
            "browser.download.folderList": 2,
            "browser.download.alwaysOpenPanel": False,
            "network.dns.disabled": True,
        },
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=WIDTH, height=HEIGHT + 85)  # With the tabs and the address bar.
        yield Firefox(driver, downloads)
    finally:
        driver.quit(in_app=False, clean=True)
        driver.cleanup()
