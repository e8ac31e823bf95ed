"""Whatever is done in two tabs, no version that the user did not delete or edit is ever gone.

The app's own scripts run on Chromium's own storage, and talk to real sessions. Only Streamlit is left out, for speed:
the test carries the messages between them, and so can also hold one back as a busy server does.
"""

import json
import os
import random
from dataclasses import dataclass, field, replace
from itertools import count

import pytest

from bayesboard.editor import opening, packing
from bayesboard.editor.session import Session
from bayesboard.editor.setups.sample import Sample
from bayesboard.runtime.connection import Connection
from bayesboard.runtime.inbox import receive
from bayesboard.runtime.storage import browser as storage
from inference import formats
from tests import live
from tests.browser.hands import FILL_STORAGE

SOURCE = live.ROOT / "bayesboard/runtime"
EXAMPLES = {"Sprinkler": "sprinkler", "Asia": "asia"}


PAGE = f"""<!doctype html><meta charset="utf-8"><body data-test-connection-state="CONNECTED">
<div id="band">{(SOURCE / "storage/outbox.html").read_text("utf-8")}</div>
<div id="list">{(SOURCE / "storage/recents.html").read_text("utf-8")}</div>
<script type="module">
  import inbox from "./runtime/inbox.js";
  import outbox from "./runtime/storage/outbox.js";
  import recents from "./runtime/storage/recents.js";
  import keeper from "./runtime/storage/view.js";
  Object.assign(window, {{ inbox, outbox, recents, keeper }});
</script>
<script>
  const setTriggerValue = (_, mail) => (window.mail = JSON.stringify(mail));
  const listen = (restored) => inbox({{ data: {{ restored }}, setTriggerValue }});
  const rows = () => (recents({{ parentElement: list }}), [...list.querySelectorAll("li")]);
  const titleOf = (row) => row.querySelector("b").textContent;
</script>"""


@dataclass(eq=False)
class Tab:
    """A version is known by its title. `steps` is what undo must go through, ending with the version on show."""

    page: object
    connection: Connection = field(default_factory=lambda: Connection(Session()))
    steps: list[str] = field(default_factory=list)
    undone: list[str] = field(default_factory=list)
    borrowed: str | None = None
    """The version that it opened a copy of. Editing the copy is not editing that."""

    @property
    def shown(self):
        return self.steps[-1]

    def connect(self):
        self.connection = Connection(Session())
        self.page.evaluate("listen(false)")
        self.run()

    def run(self):
        """Until the browser has nothing more to say."""
        for _ in range(10):
            if mail := self.page.evaluate("() => [window.mail, (window.mail = null)][0]"):
                receive(self.connection, json.loads(mail))
            storage.save(self.connection)
            draw = "data => (listen(true), outbox({ data, parentElement: band }), bayesboard.events.length)"
            self.page.evaluate("data => keeper({ data })", storage._keeper.data)
            if not self.page.evaluate(draw, storage._outbox.data):
                return
        pytest.fail("A gesture is never acknowledged.")

    def warns(self):
        """Whether closing it would ask first."""
        return self.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


class TwoTabs:
    """Steps, each taken in the tab that it is given. `owed` is the versions that must be kept."""

    def __init__(self, pages, seed):
        self.rng, self.names = random.Random(seed), count(1)
        self.watcher, *self.spare = pages  # The watcher runs no script of the app.
        self.tabs, self.owed, self.copied = [], set(), []

    def stored(self):
        """The versions in localStorage, read from their bodies."""
        items = self.watcher.evaluate("""Object.keys(localStorage).filter((key) => key.includes(":about:"))
          .map((key) => localStorage[key.replace("about", "body")])""")
        return [packing.from_save(body, "").document.title for body in items if body]

    def opened(self, tab, title, borrowed=False):
        tab.steps, tab.undone, tab.borrowed = [title], [], title if borrowed else None
        self.owed |= set() if borrowed else {title} - set(EXAMPLES)

    def release(self, title):
        self.owed.discard(title)
        for tab in self.tabs:
            tab.borrowed = None if tab.borrowed == title else tab.borrowed

    def changed(self, tab, before):
        still_shown = {other.shown for other in self.tabs} & self.owed
        if before != tab.borrowed:
            self.release(before)
        self.owed |= {tab.shown, *still_shown} - set(EXAMPLES)

    def arrive(self):
        self.tabs.append(tab := Tab(self.spare.pop()))
        tab.page.goto("http://localhost/")
        tab.connect()
        return tab

    def new_tab(self, _):
        if self.spare:
            tab = self.arrive()
            self.opened(tab, tab.connection.session.document.title)

    def duplicate(self, tab):
        if self.spare:
            items = tab.page.evaluate("({ ...sessionStorage })")
            self.spare[-1].evaluate("items => void Object.assign(sessionStorage, items)", items)
            twin = self.arrive()
            twin.steps, twin.borrowed = [tab.shown], tab.borrowed

    def close(self, tab):
        if not tab.warns():
            tab.page.goto("http://localhost/blank")
            tab.page.evaluate("sessionStorage.clear()")
            self.tabs.remove(tab)
            self.spare.append(tab.page)

    def reload(self, tab):
        tab.page.reload()
        self.restart_server(tab)

    def restart_server(self, tab):
        seed = Sample(tab.connection.session).seed
        tab.connect()
        tab.steps, tab.undone = [tab.shown], []
        assert Sample(tab.connection.session).seed == seed

    def set_up(self, tab):
        """It neither adds to Recent nor reorders it."""
        before = tab.page.evaluate("rows().map(titleOf)")
        Sample(tab.connection.session).seed = next(self.names)
        tab.run()
        assert tab.warns() or tab.page.evaluate("rows().map(titleOf)") == before

    def edit(self, tab):
        """Another document may be opened before the browser has heard of the edit."""
        before, number = tab.shown, next(self.names)
        title = f"Version {number}"
        tab.connection.session.commit(
            replace(tab.connection.session.document, title=title, description=" ".join(map(str, range(number))))
        )
        tab.steps, tab.undone = [*tab.steps, title], []
        self.changed(tab, before)
        if self.rng.random() < 0.2:
            self.open_example(tab)
        tab.run()

    def undo(self, tab):
        self.travel(tab, "undo", tab.steps, tab.undone, stay=1)

    def redo(self, tab):
        self.travel(tab, "redo", tab.undone, tab.steps, stay=0)

    def travel(self, tab, key, source, target, stay):
        before = tab.shown
        for _ in range(self.rng.randint(1, 3)):
            tab.page.evaluate("type => bayesboard.send(type)", key)
            if len(source) > stay:
                target.append(source.pop())
        tab.run()
        if tab.shown != before:
            self.changed(tab, before)

    def open_example(self, tab):
        title = self.rng.choice(list(EXAMPLES))
        opening.open_example(tab.connection.session, EXAMPLES[title])
        tab.run()
        self.opened(tab, title)

    def original(self):
        """What one of the tabs shows, or showed when the last copy was made; and whether that is still kept."""
        self.copied = [self.rng.choice(self.tabs).connection.session.document, *self.copied[:1]]
        document = self.rng.choice(self.copied)
        return document, document.title in {*self.owed, *self.stored()}

    def open_link(self, tab):
        document, kept = self.original()
        follow = "hash => new Promise((done) => ((onhashchange = () => done()), (location.hash = hash)))"
        tab.page.evaluate(follow, packing.to_fragment(document))
        tab.run()
        self.opened(tab, document.title, borrowed=kept)

    def open_file(self, tab):
        document, kept = self.original()
        opening.open_upload(tab.connection.session, formats.write(document, ".json").data, "copy.json")
        tab.run()
        self.opened(tab, document.title, borrowed=kept)

    def click_recent(self, tab, button):
        click = """([share, button]) => {
          const others = rows().filter((row) => !row.querySelector(".remove").hidden);
          const row = others[Math.floor(share * others.length)];
          row?.querySelector(button).click();
          return row && titleOf(row);
        }"""
        title = tab.page.evaluate(click, [self.rng.random(), button])
        tab.run()
        return title

    def open_recent(self, tab):
        if title := self.click_recent(tab, ".open"):
            self.opened(tab, title)

    def delete_recent(self, tab):
        self.release(self.click_recent(tab, ".confirm"))

    def fill_storage(self, _):
        self.watcher.evaluate(FILL_STORAGE)
        keys = self.watcher.evaluate("Object.keys(localStorage).filter(Number)")
        for tab in self.tabs:  # Each tab reckons the quota from its own view of the storage.
            tab.page.wait_for_function("keys => keys.every((key) => key in localStorage)", arg=keys, polling=10)

    def free_storage(self, _):
        self.watcher.evaluate("for (const key of Object.keys(localStorage)) if (+key) localStorage.removeItem(key)")

    def check(self):
        assert [tab.connection.session.document.title for tab in self.tabs] == [tab.shown for tab in self.tabs]
        for _ in range(200):  # Tabs hear of each other's writes a moment later.
            unsaved = [title for tab in self.tabs if tab.warns() for title in tab.page.evaluate("rows().map(titleOf)")]
            if not (gone := self.owed - {*self.stored(), *unsaved}):
                break
            self.watcher.wait_for_timeout(20)
        assert not gone


STEPS = {
    **{"edit": 10, "undo": 4, "redo": 1, "open_link": 3, "open_file": 2, "open_example": 1, "open_recent": 3},
    **{"new_tab": 3, "duplicate": 2, "close": 2, "reload": 2, "restart_server": 1, "set_up": 4},
}
WHEN_FULL = {"delete_recent": 2, "fill_storage": 6, "free_storage": 2, "reload": 5}


class Outbox:
    def __call__(self, key, data):
        self.data = data


def serve(route):
    path = route.request.url.removeprefix("http://localhost/")
    if path.endswith(".js"):
        route.fulfill(path=SOURCE.parent / path)
    else:
        route.fulfill(body="" if path == "blank" else PAGE, content_type="text/html")


@pytest.fixture
def pages(browser, monkeypatch):
    monkeypatch.setattr(storage, "_outbox", Outbox())
    monkeypatch.setattr(storage, "_keeper", Outbox())
    context, errors = live.new_context(browser), []
    context.on("weberror", lambda failure: errors.append(failure.error.stack))
    context.route("**", serve)
    pages = [context.new_page() for _ in range(3)]
    for page in pages:
        page.goto("http://localhost/blank")
    yield pages
    context.close()
    assert errors == []


@pytest.mark.parametrize("seed", range(int(os.environ.get("BAYESBOARD_WALKS", 4))))
def test_no_version_is_ever_gone(pages, seed):
    world, odds = TwoTabs(pages, seed), STEPS | (WHEN_FULL if seed % 2 else {})
    for name in world.rng.choices(list(odds), list(odds.values()), k=60):
        tab = world.rng.choice(world.tabs) if world.tabs else None
        print(name, tab and (world.tabs.index(tab), tab.shown))  # Pytest shows the walk if it fails.
        getattr(world, name if tab else "new_tab")(tab)
        world.check()
