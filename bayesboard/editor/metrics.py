"""The measures of cards, factors and edges, in pixels. The layout, the canvas and the exports all read them here."""

from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from bayesboard.text import plural
from inference.model import Variable

Size = tuple[float, float]

MOST_ROWS = 30
"""States on a card. A last row says how many more there are."""


class Card(NamedTuple):
    narrowest: float = 132
    widest: float = 280
    header: float = 25
    row: float = 19
    padding: float = 4
    """Above the first row and below the last."""
    radius: float = 7
    indent: float = 9
    """From the card's sides to its text."""
    tag: float = 22
    """Room in the header for a finding's tag, such as "soft"."""
    number: float = 45
    """Room in a row for its percentage."""
    border: float = 1
    finding: float = 1.6
    """The border of a card that has one."""
    dashes: tuple[float, float] = (5, 3)
    """Of the border, for soft evidence."""


class Bar(NamedTuple):
    height: float = 17
    inset: float = 5
    radius: float = 3


class Square(NamedTuple):
    """A factor."""

    side: float = 26
    radius: float = 2
    gap: float = 12
    """From the square to the middle of a name below it."""
    name: float = 170
    """Room for that name."""


class Edge(NamedTuple):
    width: float = 1.6
    arrow: float = 15
    dashes: tuple[float, float] = (5, 5)
    """Of an arc that an intervention cuts."""


class Bow(NamedTuple):
    """An edge bows round a node that it would seem to stop at."""

    most: int = 150
    """Nodes. A larger graph has straight edges only."""
    ends: float = 0.15
    """Nodes within this share of the edge from either end are let be."""
    overlap: float = 0.6
    """So are those whose centre is farther from the edge than this share of their reach towards it."""
    clearance: float = 14
    widest: float = 1.2
    """The most that the control point stands aside, in lengths of the edge."""


class Type(NamedTuple):
    title: float = 14
    state: float = 13
    small: float = 12


class Grey(NamedTuple):
    """Each reads on light and on dark."""

    line: str = "#7d8697"
    faint: str = "#8890a0"


class Opacity(NamedTuple):
    header: float = 0.15
    track: float = 0.07
    bar: float = 0.44
    finding: float = 0.3
    """Of the bars on a card that has one."""
    cut: float = 0.25


CARD, BAR, SQUARE, EDGE, BOW, TYPE, GREY, OPACITY = Card(), Bar(), Square(), Edge(), Bow(), Type(), Grey(), Opacity()

LOOK = {type(group).__name__.lower(): group._asdict() for group in (CARD, BAR, SQUARE, EDGE, BOW, TYPE, GREY, OPACITY)}
"""For the canvas, where `CARD.row` is `look.card.row`."""

# In ems, near Helvetica's. The exports are set in that or its like, and the canvas in a narrower font.
_LETTERS = {" !',./:;I[\\]fijlt|": 0.28, '"()-`r{}': 0.35, "Jcksvxyz": 0.5, "w&": 0.72, "%Mm": 0.85, "@W": 0.97}
_BOLD = 1.08


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    if combining(letter):
        return 0
    usual = 1 if east_asian_width(letter) in "WF" else 0.71 if letter.isupper() else 0.57
    return next((width for letters, width in _LETTERS.items() if letter in letters), usual)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """An estimate, the same on every machine."""
    return sum(map(_letter_width, text)) * size * (_BOLD if bold else 1)


def card_size(variable: Variable) -> Size:
    """A header over one row a state. The width leaves room for a tag, and for an estimate beside each percentage."""
    title = text_width(variable.label or variable.name, TYPE.title, bold=True) + CARD.tag
    states = (variable.state_labels or variable.states)[:MOST_ROWS]
    row = max(text_width(state, TYPE.state) for state in states) + 2 * CARD.number
    width = min(max(CARD.narrowest, max(title, row) + 2 * CARD.indent), CARD.widest)
    return round(width), CARD.header + CARD.row * min(len(variable), MOST_ROWS + 1) + 2 * CARD.padding


def last_row(variable: Variable) -> str:
    """Empty if every state has a row."""
    more = len(variable) - MOST_ROWS
    return plural(more, "more state") if more > 0 else ""


def label_size(text: str) -> Size:
    """Of a variable that shows its name alone."""
    return round(min(max(44, text_width(text, TYPE.title, bold=True) + 24), 320)), 34
