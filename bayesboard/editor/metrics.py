"""The measures of all that the graph shows, in pixels. The layout, the canvas and the exports all read them here."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from bayesboard.text import plural, states_of, title_of
from inference import ranges
from inference.document import Note, Point
from inference.model import Variable

Size = tuple[float, float]

MOST_ROWS = 30
"""States on a card. A last row says how many more there are."""


class Frame(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def about(cls, centre: Point, size: Size) -> "Frame":
        return cls(centre[0] - size[0] / 2, centre[1] - size[1] / 2, *size)

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def grown(self, margin: float) -> "Frame":
        return Frame(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)

    def overlaps(self, other: "Frame") -> bool:
        return -other.width < other.left - self.left < self.width and -other.height < other.top - self.top < self.height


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
    tag: float = 36
    """Spare room in the header. A finding's word takes it, and a long title gives way by the little that is missing."""
    mark: float = 16
    """Room in the header for the mark of a description."""
    foot: float = 16
    """Under the rows, for the mean and deviation."""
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
    name: float = 170
    """Room for the name beside it."""


class Paper(NamedTuple):
    """A note."""

    usual: float = Note._field_defaults["width"]
    narrowest: float = 60
    widest: float = 1200
    padding: float = 9
    line: float = 17
    radius: float = 4


class Fence(NamedTuple):
    """The outline of a group. Its name is on a tab across the top edge."""

    margin: float = 11
    above: float = 22
    radius: float = 11
    tab: float = 18
    """The tab's height."""
    indent: float = 8
    """From the outline's side to the tab, and from there to the name."""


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
    tiny: float = 11


class Grey(NamedTuple):
    """Each reads on light and on dark."""

    line: str = "#7d8697"
    faint: str = "#8890a0"


class Opacity(NamedTuple):
    header: float = 0.15
    track: float = 0.07
    bar: float = 0.44
    finding: float = 0.24
    """Of the bars on a card that has one."""
    cut: float = 0.25
    band: float = 0.38
    """Of a colour, on a card's header and a group's tab."""
    wash: float = 0.09
    """Of a colour, on the rest of a card and within a group's outline."""
    note: float = 0.2


CARD, BAR, SQUARE, EDGE, BOW, TYPE, GREY, OPACITY = Card(), Bar(), Square(), Edge(), Bow(), Type(), Grey(), Opacity()
NOTE, GROUP = Paper(), Fence()

LOOK = {type(part).__name__.lower(): part._asdict() for part in (CARD, BAR, SQUARE, EDGE, BOW, TYPE, GREY, OPACITY)}
"""For the canvas, where `CARD.row` is `look.card.row`."""
LOOK |= {"note": NOTE._asdict(), "group": GROUP._asdict()}

# In ems, near Helvetica's. The exports are set in that or its like, and the canvas in a narrower font.
_LETTERS = {" !',./:;I[\\]fijlt|": 0.28, '"()-`r{}': 0.35, "Jcksvxyz": 0.5, "w&": 0.72, "%Mm": 0.85, "@W…": 0.97}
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
    title = text_width(title_of(variable), TYPE.title, bold=True) + CARD.tag
    title += CARD.mark if variable.description.strip() else 0
    states = states_of(variable)[:MOST_ROWS]
    row = max(text_width(state, TYPE.state) for state in states) + 2 * CARD.number
    width = min(max(CARD.narrowest, max(title, row) + 2 * CARD.indent), CARD.widest)
    foot = CARD.foot if has_mean(variable) else 0
    return round(width), CARD.header + CARD.row * min(len(variable), MOST_ROWS + 1) + 2 * CARD.padding + foot


def has_mean(variable: Variable) -> bool:
    scale = ranges.scale_of(variable)
    return scale is not None and scale.closed is not None


def last_row(variable: Variable) -> str:
    """Empty if every state has a row."""
    more = len(variable) - MOST_ROWS
    return plural(more, "more state") if more > 0 else ""


def label_size(text: str) -> Size:
    """Of a variable that shows its name alone."""
    return round(min(max(44, text_width(text, TYPE.title, bold=True) + 24), 320)), 34


def _note_width(note: Note) -> float:
    return max(note.width, NOTE.narrowest)


@lru_cache(maxsize=1024)
def _wrapped(text: str, room: float) -> tuple[str, ...]:
    lines = []
    for paragraph in text.splitlines() or [""]:
        line, used = "", 0.0
        for word in re.findall(r"\s*\S+", paragraph):
            for piece in word if text_width(word.lstrip(), TYPE.state) > room else [word]:
                if line and used + text_width(piece, TYPE.state) > room:
                    lines.append(line)
                    line, used, piece = "", 0, piece.lstrip()
                line, used = line + piece, used + text_width(piece, TYPE.state)
        lines.append(line)
    return tuple(lines)


def note_lines(note: Note) -> tuple[str, ...]:
    """Broken between words, and within a word that no line can hold."""
    return _wrapped(note.text, _note_width(note) - 2 * NOTE.padding)


def note_frame(note: Note) -> Frame:
    return Frame(*note.corner, _note_width(note), len(note_lines(note)) * NOTE.line + 2 * NOTE.padding)
