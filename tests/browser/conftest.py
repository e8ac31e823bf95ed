import pytest
from playwright.sync_api import sync_playwright

from tests import live
from tests.browser.tabs import Reusable

ROOMY_HEAP = "--js-flags=--min-semi-space-size=64 --initial-old-space-size=256 --no-flush-bytecode"
"""A test's page lives for seconds, so collecting its garbage is wasted work."""


@pytest.fixture(scope="session")
def browser():
    if live.HEADLESS_SHELL is None:
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield live.launch(playwright, live.HEADLESS_SHELL, ROOMY_HEAP)


@pytest.fixture(scope="session")
def spare_tabs():
    """By the server that they are for."""
    return {}


@pytest.fixture(scope="session")
def server(browser, spare_tabs):
    with live.Server() as running:
        spare_tabs[running.url] = []
        yield running


@pytest.fixture
def tab(browser, spare_tabs):
    """Makes tabs on a server, each in a browser profile of its own unless it is to be `beside` another.

    On the shared server, the browser may have the app's files in its cache, unless the tab is `cold` or has options.
    """
    apps = []

    def new(server, beside=None, cold=False, **options):
        if beside or cold or options or server.url not in spare_tabs:
            context = beside.page.context if beside else live.new_context(browser, **options)
            apps.append(live.App(context.new_page(), server.url))
        else:
            spare = spare_tabs[server.url]
            apps.append(spare.pop() if spare else Reusable(browser, server.url))
        return apps[-1]

    yield new
    errors = [error for app in apps for error in app.errors]
    kept = [app for app in apps if isinstance(app, Reusable) and app.wipe()]
    for context in {app.page.context for app in apps} - {app.page.context for app in kept}:
        context.close()
    for app in reversed(kept):
        spare_tabs[app.url].append(app)
    assert errors == []


@pytest.fixture
def app(tab, server):
    return tab(server)


@pytest.fixture
def first_app(tab):
    """On a server that has had no request yet."""
    with live.Server() as fresh:
        yield tab(fresh)
    assert "Traceback" not in fresh.log
