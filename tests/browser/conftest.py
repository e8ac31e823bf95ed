import pytest
from playwright.sync_api import sync_playwright

from tests import live

ROOMY_HEAP = "--js-flags=--min-semi-space-size=64 --initial-old-space-size=256 --no-flush-bytecode"
"""A test's tab lives for seconds, so collecting its garbage is wasted work."""


@pytest.fixture(scope="session")
def browser():
    if live.HEADLESS_SHELL is None:
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield live.launch(playwright, live.HEADLESS_SHELL, ROOMY_HEAP)


@pytest.fixture(scope="session")
def server(browser):
    with live.Server() as running:
        yield running


@pytest.fixture
def tab(browser):
    """Makes tabs on a server, each in a browser profile of its own unless it is to be `beside` another."""
    apps = []

    def new(server, beside=None, **options):
        context = beside.page.context if beside else live.new_context(browser, **options)
        apps.append(live.App(context.new_page(), server.url))
        return apps[-1]

    yield new
    for app in apps:
        app.page.context.close()
    assert [error for app in apps for error in app.errors] == []


@pytest.fixture
def app(tab, server):
    return tab(server)


@pytest.fixture
def first_app(tab):
    """On a server that has had no request yet."""
    with live.Server() as fresh:
        yield tab(fresh)
    assert "Traceback" not in fresh.log
