"""A topic's settings. Presets, widgets and drags on a plot all change the one set-up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board.plots.figures import number
from bayesboard.editor.view import Setup
from bayesboard.runtime.connection import current
from bayesboard.views.binding import bind
from inference.continuous.density import Bell, Integrand, JointDensity, Target
from inference.continuous.formulas import read_target

T = TypeVar("T")
Number = TypeVar("Number", int, float)

Ranged = Integrand | JointDensity

_PREFERRED = (1, 1.2, 1.5, 1.8, 2, 2.4, 3, 3.5, 4, 5, 6, 7, 8, 9)
_FORMULA_HELP = (
    "Use + − * / ^, exp, log, sqrt, abs, sin, min, max, normal(x, mean, deviation) and conditions such as (x > 0). "
    "A density need not integrate to 1."
)


def fields(summary: str, key: str) -> DeltaGenerator:
    """A place for number fields. They are seldom needed, so they are folded away."""
    folded = st.popover(summary, icon=":material/edit:", key=f"chrome-{key}", width="stretch")
    return folded.container(horizontal=True, wrap=False, width=400)


class Controls:
    def __init__(self, setup: Setup) -> None:
        self._setup, self.change = setup, setup.update

    @property
    def values(self) -> dict[str, Any]:
        return self._setup.values()

    def _widget(self, widget: Callable[..., Any], name: str, label: str, value: Any = None, **options: Any) -> Any:
        """`value` is the nearest to the setting that the widget can show."""
        setting = self._setup[name]
        return bind(widget, label, setting if value is None else replace(setting, value=value), **options)

    def slider(self, name: str, label: str, low: float, high: float, step: float, help: str | None = None) -> Any:
        """For one number, or for a pair of them. Both its ends and its values are multiples of the step."""
        decimals = max(0, -math.floor(math.log10(step)))
        first, last = math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6)

        def allowed(value: float) -> float:
            return float(round(min(max(round(min(max(value, low), high) / step), first), last) * step, decimals))

        value = self.values[name]
        value = tuple(map(allowed, value)) if isinstance(value, tuple) else allowed(value)
        ends = {"min_value": allowed(low), "max_value": allowed(high)}
        return self._widget(st.slider, name, label, value, **ends, step=step, format=f"%.{decimals}f", help=help)

    def place(self, name: str, label: str, within: Ranged, help: str | None = None) -> float:
        step = 10.0 ** math.floor(math.log10((within.high - within.low) / 100))
        return self.slider(name, label, within.low, within.high, step, help)

    def scale(self, name: str, label: str, low: float, high: float, preferred: Sequence[float] = _PREFERRED) -> float:
        """A logarithmic slider over round numbers."""
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        numbers = (float(f"{digits}e{power}") for power in powers for digits in preferred)
        return self.among(name, label, [value for value in numbers if low <= value <= high])

    def among(self, name: str, label: str, options: Sequence[Number]) -> Number:
        wanted = max(self.values[name], options[0])
        nearest = min(options, key=lambda option: abs(math.log(option / wanted)))
        return self._widget(st.select_slider, name, label, nearest, options=options, format_func=number)

    def width(self, name: str, label: str, within: Ranged) -> float:
        span = within.high - within.low
        return self.scale(name, label, span / 500, span * 2)

    def bell(self, noun: str, within: Integrand) -> Bell:
        centre, width = self.place("centre", f"{noun} centre", within), self.width("width", f"{noun} width", within)
        return Bell(centre, width, within.low, within.high)

    def drag_bell(self, x: Sequence[float]) -> None:
        """The stretch dragged over becomes two standard deviations either side."""
        self.change(centre=(x[0] + x[1]) / 2, width=(x[1] - x[0]) / 4)

    def choice(self, name: str, label: str, options: Sequence[str]) -> str:
        return self._widget(st.selectbox, name, label, options=options, filter_mode=None)

    def switch(self, name: str, label: str) -> bool:
        return self._widget(st.toggle, name, label)

    def whole(self, name: str, label: str, low: int, high: int) -> int:
        return self._widget(st.number_input, name, label, min_value=low, max_value=high)

    def formula(self, label: str, read: Callable[[str, float, float], T]) -> T:
        """The user's own function and its range."""
        values = self.values
        with st.container(key="chrome-formula", gap="xsmall"):
            text = self._widget(st.text_input, "formula", label, help=_FORMULA_HELP)
            with fields(f"From {values['low']:.10g} to {values['high']:.10g}", "range"):
                low, high = (
                    self._widget(st.number_input, end, word, step=1.0, format="%g")
                    for end, word in (("low", "From"), ("high", "To"))
                )
        return current().memo("lesson-formula", (read, text, low, high), lambda: read(text, low, high))

    def target(self) -> Target:
        return self.formula("Density of x, or of x and y", read_target)
