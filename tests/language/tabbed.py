"""A headless page with tabs, which AppTest cannot click."""

from dataclasses import replace

from bayesboard.editor.setups import ask, count
from inference.examples import example_document
from tests.exact.reading import labelled, tables, words
from tests.headless import go, open_page, run


class TabbedPage:
    name: str

    def __init__(self, document, tab=None, **changes):
        document = example_document(document) if isinstance(document, str) else document
        self.at, self.tab = open_page(f"pages/{self.name}.py", replace(document, **changes)), None
        if tab:
            self.open(tab)

    def open(self, tab):
        self.tab = tab
        return self.run()

    def run(self):
        if self.tab:
            [tab] = [name for name, title in (ask.TABS | count.TABS).items() if title == self.tab]
            self.at.session_state.session.view.put(self.name, "tab", tab)
        run(self.at)
        return self

    def set(self, label, value):
        kinds = ("text_input", "text_area", "selectbox", "multiselect", "toggle", "button_group")
        labelled([widget for kind in kinds for widget in getattr(self.at, kind)], label).set_value(value)
        return self.run()

    def guess(self, text):
        return self.set(next(box.label for box in self.at.text_input if box.label.startswith("Predict")), text)

    def press(self, key, times=1):
        for _ in range(times):
            self.at.button(key=key).click()
            self.run()
        return self

    def go(self, where, times=1):
        go(self.at, where, times)
        return self

    @property
    def words(self):
        return words(self.at)

    @property
    def tables(self):
        return tables(self.at)
