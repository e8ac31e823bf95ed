"""A plot of a place: it keeps its proportions, has no axes, and may have things on it that the user can move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayesboard.board.player import keyframes
from bayesboard.board.plots.plot import Axis, Layer, Plot


class Handle(NamedTuple):
    """handles.js lays it over the plot, and tells of a move by `name`, or of a corner's by that and its index."""

    name: str
    label: str
    outline: ArrayLike
    corners: ArrayLike = ()


class Map(Plot):
    def __init__(self, title: str, size: tuple[float, float], *layers: Layer, handles: Sequence[Handle] = ()) -> None:
        x, y = (Axis("", 0, length, hidden=True) for length in size)
        super().__init__(title, x, y, *layers)
        self.size, self.handles = size, handles

    def chart(self, scale: float) -> keyframes.Json:
        handles = [
            one._asdict() | {part: np.round(getattr(one, part), 3).tolist() for part in ("outline", "corners")}
            for one in self.handles
        ]
        return super().chart(scale) | {"extent": list(self.size), "handles": handles}
