"""A lesson is a few topics. Each turns the user's settings into a scene: a run, and a way to draw it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

from bayesboard.board.player import keyframes
from bayesboard.board.plots.figures import Figures
from bayesboard.board.plots.plot import Plot
from bayesboard.views.lessons.controls import Controls
from inference.runs import R

Drawing = Iterator[Plot | Figures]
"""The plots, and then what goes under them."""


@dataclass(frozen=True)
class Preset:
    title: str
    works: bool
    changes: Mapping[str, Any] = field(default_factory=dict)
    """How it differs from the topic's settings."""


@dataclass(frozen=True)
class Scene(Generic[R]):
    start: Callable[[int], R]
    """Makes the run from a seed."""
    draw: Callable[[R], Drawing]
    grid: str
    """A CSS grid template, in which the plots are a, b, c… in the order drawn."""
    on_drag: Callable[..., None] | None = None
    """Is given the ends of the stretch that was dragged over, for each of the plot's `drag` axes."""
    on_move: Callable[[keyframes.Json], None] | None = None
    """Is given the gesture "handle", once a map's handle is dropped, and "undo" and "redo"."""
    moved: Callable[[keyframes.Json], "Scene[R]"] | None = None
    """The scene that a move would make, to be shown on the way."""
    subject: Hashable = None
    """What the run depends on besides the topic's settings."""

    def picture(self, scale: float, run: R, _lit: bool) -> keyframes.Json:
        parts = list(self.draw(run))
        charts = {name: plot.chart(scale) for name, plot in zip("abcd", parts, strict=False) if isinstance(plot, Plot)}
        texts = {"outcome": "".join(part.html() for part in parts if isinstance(part, Figures))}
        return keyframes.picture("lesson", charts, texts, self.grid)


@dataclass(frozen=True)
class Topic:
    title: str
    look: str
    """What to look at, in two or three sentences."""
    scene: Callable[[Controls], Scene]
    settings: Mapping[str, Any]
    presets: tuple[Preset, ...]
    head_start: int
    """Samples taken before the first frame, so that it already shows something."""
    limit: int = 100_000
    most: int = 10_000_000
    unit: str = "Sample"
    to_try: str = ""
    """Follows `look` wherever the settings can be changed."""
    views: tuple[str, ...] = ()
    """Settings that only change how a run is shown, and so do not restart it."""
    by_hand: bool = False
    """Whether the settings place the run's starting point, which a head start would hide."""
    shared: bool = False
    """Whether a setting holds for all the lesson's topics that have one of its name."""
    random: bool = True
    """If not, there is no seed or limit to set."""
    speed: str = "Normal"

    @property
    def key(self) -> str:
        return self.title.lower().replace(" ", "-")

    def values(self, preset: Preset) -> dict[str, Any]:
        return {**self.settings, **preset.changes}
