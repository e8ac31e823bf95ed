"""No test may meet what an earlier one left in its tab."""

from tests.browser.tabs import Reusable

LEAVE = "localStorage.a = sessionStorage.b = 1, new Promise((done) => (indexedDB.open('c').onsuccess = () => done()))"
LEFT = "indexedDB.databases().then((all) => [localStorage.length, sessionStorage.length, all.length])"


def test_a_tab_is_wiped_or_given_up(browser, server):
    app = Reusable(browser, server.url)
    with app.page.context as context:
        app.page.goto(f"{server.url}/_stcore/health")
        app.page.evaluate(LEAVE)
        context.new_page()
        assert app.page.evaluate(LEFT) == [1, 1, 1]
        assert app.wipe()
        assert (app.page.evaluate(LEFT), context.pages) == ([0, 0, 0], [app.page])
        app.page.add_init_script("window.changed = true")
        assert not app.wipe()
