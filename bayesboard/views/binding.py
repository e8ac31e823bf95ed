"""The one way in which a widget shows and changes a value. The value lives in the view or the document, never in it.

bind(st.toggle, "Prune", setup["prune"], help=hint)                     # a set-up; see editor/view.py
bind(row.slider, "Step", setup["step"], min_value=low, max_value=high)  # bounds that change
bind(st.text_input, "Title", Setting("title", document.title, retitle))  # anything else
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor.view import Setting, position
from bayesboard.runtime import launch
from bayesboard.runtime.connection import connection, current
from bayesboard.text import markdown
from inference import budget
from inference.errors import Refusal

T = TypeVar("T")


@contextmanager
def refusals_shown() -> Iterator[None]:
    """A refusal takes the place of what was being drawn. Each fragment needs this: no error passes out of one."""
    try:
        yield
    except Refusal as refusal:
        st.warning(markdown(refusal))


def act(change: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A widget callback. Cells typed just before it go first, and a refusal becomes a notice."""

    def callback() -> None:
        session = current()
        connection().is_drawn = False  # A gesture may overtake the run that would have drawn this change.
        session.cells.flush()
        with budget.allow(launch.memory()), session.refusals():
            change(*arguments)

    return callback


redraw_page = act(lambda: None)
"""For a widget that has nothing to change. With no callback, a gesture that came with it could draw too little."""


@dataclass
class _Shown:
    """The widget that now stands for a setting."""

    value: Any
    owner: object
    bounds: object
    version: int = 0
    first: Any = None


def bind(widget: Callable[..., Any], label: str, setting: Setting[T], **options: Any) -> T:
    """Draw `widget(label, **options)` for this setting, and return its value.

    Options and bounds come from the setting unless they are given here. Then a value outside them is shown, and
    returned, as the nearest bound or the default option. Options in a mapping are shown by their titles.
    """
    options = {**setting.limits, **options}
    if isinstance(titles := options.get("options"), Mapping):
        options.setdefault("format_func", titles.__getitem__)
    titles = list(titles.values()) if isinstance(titles, Mapping) else None  # The browser knows options by these.
    if "options" in options:
        options["options"] = list(options["options"])
    value = _within(setting, options)
    several = widget.__name__ == "multiselect" or options.get("selection_mode") == "multi"
    shown = list(value) if several else value
    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = None if value is None else options["options"].index(value)
    else:
        options["default" if several or widget.__name__ in ("segmented_control", "pills") else "value"] = shown
    change: Callable[[Any], object] = (lambda new: setting.change(cast(T, tuple(new)))) if several else setting.change
    bounds = [titles, *map(options.get, ("options", "min_value", "max_value", "step"))]
    widget(label, **options, **_keyed(setting.name, shown, change, setting.owner, bounds))
    return cast(T, value)


def choose(parent: DeltaGenerator, label: str, setting: Setting[str], **options: Any) -> str:
    """One of a few options, side by side."""
    return bind(parent.segmented_control, label, setting, required=True, label_visibility="collapsed", **options)


def open_tab(parent: DeltaGenerator, setting: Setting[str]) -> DeltaGenerator:
    """Draw a tab for each option, and return the open one."""
    options = setting.limits["options"]
    names = {options[name] if isinstance(options, Mapping) else name: name for name in options}
    index = list(options).index(setting.value)
    title = list(names)[index]
    control = _keyed(setting.name, title, lambda new: setting.change(names[new]), None, list(names))
    shown = st.session_state["shown"][setting.name]
    if control["key"] not in st.session_state:  # Another default would make the tabs anew, and lose the focus.
        shown.first = title
    return parent.tabs(list(names), default=shown.first, **control)[index]


def pager(name: str, pages: int, subject: Hashable = None, first: int = 1, **options: Any) -> int:
    """The number of the page to show. It turns to `first` when that, the number of pages or `subject` changes."""
    shown = position(current(), f"pages.{name}", pages, (pages, first, subject), first - 1)
    number = shown.value + 1
    st.pagination(
        pages, default=number, **options, **_keyed(shown.name, number, lambda new: shown.change(new - 1), None, pages)
    )
    return number


def _within(setting: Setting[Any], options: Mapping[str, Any]) -> Any:
    value, low, high = setting.value, options.get("min_value", -math.inf), options.get("max_value", math.inf)
    if value is None:
        return None
    if among := options.get("options"):
        if isinstance(value, tuple):
            return tuple(item for item in value if item in among)
        return next(item for item in (value, setting.default, among[0]) if item in among)
    if "min_value" in options or "max_value" in options:
        return tuple(min(max(v, low), high) for v in value) if isinstance(value, tuple) else min(max(value, low), high)
    return value


def _keyed(
    name: str, value: Any, change: Callable[[Any], object], owner: object = None, bounds: object = None
) -> dict[str, Any]:
    """A widget's key and callback. It is made anew when its owner or bounds change, or its value does by other means.

    Otherwise it keeps the focus, and text that was refused stays to be mended. Writing to the widget's own state would
    not do: if that run were cut short, the browser would never hear of it.
    """
    state, owner = st.session_state, (owner, current().view.token)  # Each presented scene has a view of its own.
    shown = state.setdefault("shown", {}).setdefault(name, _Shown(value, owner, bounds))
    moved = value not in (shown.value, state.get(f"{name}-v{shown.version}", shown.value))
    shown.version += moved or (owner, bounds) != (shown.owner, shown.bounds)
    shown.value, shown.owner, shown.bounds = value, owner, bounds
    version, key = shown.version, f"{name}-v{shown.version}"

    def changed() -> None:
        replaced = version != shown.version and owner == shown.owner  # Its last value may still be on its way.
        if replaced or state[key] == (shown.value if version == shown.version else value):
            return
        before = current().notice
        change(state[key])
        if (notice := current().notice) is before or not notice or notice.tone != "error":
            shown.value = state[key]

    return {"key": key, "on_change": act(changed)}


def clear(name: str) -> None:
    """From a callback that has emptied a text box's value: the box is not made anew, so typing in it carries on."""
    shown = st.session_state["shown"].get(name)
    if shown and shown.value and st.session_state.get(key := f"{name}-v{shown.version}") == shown.value:
        st.session_state[key] = ""
