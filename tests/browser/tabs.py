"""Tabs that serve one test after another. The app opens in half the time where its scripts are already compiled."""

import re

from tests import live

_LASTING = re.compile(r"on|once|down|install|pause_at|new_cdp_session|(route|add_|expose_|set_|emulate_).*")
"""Playwright's methods whose effect outlasts a page."""


class Reusable(live.App):
    """In a browser profile of its own. Between tests it keeps nothing but the browser's caches."""

    def __init__(self, browser, url):
        context = live.new_context(browser)
        super().__init__(context.new_page(), url)
        self._origin, self._spoilt, self._devtools = url, False, context.new_cdp_session(self.page)
        self.page.on("framenavigated", self._note_address)
        for part in (self.page, self.page.keyboard, context, context.clock):
            for name in filter(_LASTING.fullmatch, dir(part)):
                setattr(part, name, self._spoiling(getattr(part, name)))

    def _note_address(self, frame):
        self._spoilt |= frame.url.startswith("http") and not frame.url.startswith(f"{self._origin}/")

    def _spoiling(self, method):
        def call(*arguments, **options):
            self._spoilt = True
            return method(*arguments, **options)

        return call

    def wipe(self):
        """Says whether it is as new again."""
        page, context = self.page, self.page.context
        if self._spoilt or page.is_closed():
            return False
        for other in context.pages:
            if other is not page:
                other.close()
        page.goto(f"{self._origin}/_stcore/health")  # The same site keeps the process, and this page runs no script.
        page.mouse.up()
        page.mouse.move(0, 0)
        page.evaluate("sessionStorage.clear(), localStorage.clear()")
        self._devtools.send("Storage.clearDataForOrigin", {"origin": self._origin, "storageTypes": "all"})
        self._devtools.send("Page.resetNavigationHistory")
        context.clear_permissions()
        self.url, self.errors = self._origin, []
        return True
