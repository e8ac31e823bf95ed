"""The graph as plain shapes, drawn as the canvas draws it. Every picture format only has to spell these."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from bayesboard.board import palette
from bayesboard.board.graph.labels import Label, labels
from bayesboard.board.graph.readings import summary
from bayesboard.board.graph.routes import Route, route
from bayesboard.editor import layout
from bayesboard.editor.metrics import (
    BAR,
    CARD,
    EDGE,
    GREY,
    GROUP,
    MOST_ROWS,
    NOTE,
    OPACITY,
    SQUARE,
    TYPE,
    Frame,
    card_size,
    has_mean,
    label_size,
    last_row,
    note_frame,
    note_lines,
    text_width,
)
from bayesboard.editor.outlines import outlines
from bayesboard.export import fonts
from bayesboard.text import in_words, percent, title_of
from inference import budget
from inference.answer import Marginals
from inference.document import Document, Group, Node, Note, Point
from inference.errors import InvalidModel
from inference.evidence import Do, Finding, Likelihood, weights
from inference.kinds import kind_of
from inference.model import Variable

PAPER, INK, BORDER = "#ffffff", "#1f2430", "#c3c8d2"
"""The canvas takes these three from the page's theme."""
POINTS_PER_PIXEL = 0.75
LONGEST_PAGE = 14_400
"""Points: PDF's limit."""

_MARGIN, _MOST_DASHES = 10, 200
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Dashes = tuple[float, float] | None
"""The lengths of a dash and of a gap."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    radius: float
    fill: str | None
    stroke: str | None = None
    thickness: float = CARD.border
    dashes: Dashes = None


class Line(NamedTuple):
    route: Route
    colour: str
    dashes: Dashes
    thickness: float = EDGE.width


class Polygon(NamedTuple):
    corners: tuple[Point, ...]
    fill: str


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"]
    bold: bool
    italic: bool = False


Shape = Box | Line | Polygon | Text


class Figure(NamedTuple):
    """In pixels, from (0, 0) at the top left. Later shapes cover earlier ones."""

    title: str
    width: float
    height: float
    shapes: list[Shape]


def page_scale(figure: Figure) -> float:
    """Points for each pixel."""
    return min(POINTS_PER_PIXEL, LONGEST_PAGE / max(figure.width, figure.height))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def draw(document: Document, beliefs: Marginals | None = None, hide_unary: bool = False) -> Figure:
    """Cards with bars if there are beliefs, otherwise names alone. The document's evidence is marked either way."""
    model, evidence = document.model, document.evidence
    if not model.variables:
        raise InvalidModel("There is nothing to draw: the model has no variables.")
    sizes = layout.node_sizes(model, plain=beliefs is None)
    if beliefs is None:
        for name, finding in evidence.items():  # Room for the finding, but no more than its card takes.
            node, variable = Node("variable", name), model.variables[name]
            wanted = min(label_size(_caption(variable, finding))[0], card_size(variable)[0])
            sizes[node] = max(sizes[node][0], wanted), sizes[node][1]
    kind = kind_of(model)
    if hide_unary and kind.has_factor_nodes:
        sizes = {n: size for n, size in sizes.items() if n.kind == "variable" or len(model.factors[n.name].scope) != 1}
    positions = layout.placed(document).positions
    centres = {node: complex(*positions[node]) for node in sizes}
    links = [(a, b) for a, b in kind.edges(model) if a in sizes]
    routes = [(b, way) for a, b in links if (way := route(a, b, centres, sizes))]
    frames = {node: Frame.about(positions[node], size) for node, size in sizes.items()}
    names, groups = labels(positions, sizes, links, TYPE.small), outlines(document.groups, positions, sizes)
    whole = _bounds(
        *frames.values(),
        *(label.frame(centres[node]) for node, label in names.items()),
        *(frame for outline in groups for frame in (*outline.frames, outline.tab)),
        *map(note_frame, document.notes),
        *(Frame(*xy(way.at(t)), 0, 0) for _, way in routes for t in (0.25, 0.5, 0.75)),
    )

    def box(frame: Frame, radius: float) -> Box:
        return Box(frame.left - whole.left, frame.top - whole.top, frame.width, frame.height, radius, PAPER)

    shapes: list[Shape] = []
    for outline in groups:
        shapes += _outline([box(frame, GROUP.radius) for frame in outline.frames], outline.group)
    for note in document.notes:
        budget.report()
        shapes += _note(box(note_frame(note), NOTE.radius), note)
    for child, way in routes:
        cut = isinstance(evidence.get(child.name), Do)
        shapes += _edge(Route(*(point - complex(whole.left, whole.top) for point in way)), kind.directed, cut)
    for node in sorted(sizes, key=lambda node: node.kind == "variable"):
        budget.report()
        frame, name = box(frames[node], CARD.radius), node.name
        own = palette.toned(document.colours[name]) if name in document.colours else None
        if node.kind == "factor":
            shapes += _factor(frame, name, names[node])
        elif beliefs is None:
            shapes += _name_only(frame, model.variables[name], evidence.get(name), own)
        else:
            shapes += _card(frame, model.variables[name], evidence.get(name), own, beliefs[name])
    for outline in groups:
        shapes += _tab(box(outline.tab, GROUP.tab / 2), outline.group)
    return Figure(printable(document.title), whole.width, whole.height, shapes)


def xy(point: complex) -> Point:
    return point.real, point.imag


def _bounds(*frames: Frame) -> Frame:
    left, top = min(frame.left for frame in frames), min(frame.top for frame in frames)
    right, bottom = max(f.left + f.width for f in frames), max(f.top + f.height for f in frames)
    return Frame(left, top, right - left, bottom - top).grown(_MARGIN)


def _tint(colour: str, strength: float) -> str:
    """As seen through the canvas's transparency, which not every format has."""
    return "#" + "".join(f"{round(255 - (255 - channel) * strength):02x}" for channel in bytes.fromhex(colour[1:]))


def _text(
    x: float,
    middle: float,
    text: str,
    room: float,
    size: float = TYPE.state,
    colour: str = INK,
    anchor: Literal["start", "middle", "end"] = "start",
    bold: bool = False,
    italic: bool = False,
) -> Text:
    """A name that is too long is set smaller, never cut."""
    text = printable(text)
    size = max(size * min(1, room / max(text_width(text, size, bold) * fonts.widening(text), 1)), 0.5)
    return Text(x, middle + 0.35 * size, text, size, colour, anchor, bold, italic)


def _edge(way: Route, arrow: bool, cut: bool) -> Iterator[Shape]:
    colour = _tint(GREY.line, OPACITY.cut) if cut else GREY.line
    # In a vast layout, millions of dashes would stall whatever paints them.
    stretch = max(1, abs(way.end - way.start) / sum(EDGE.dashes) / _MOST_DASHES)
    dashes = (stretch * EDGE.dashes[0], stretch * EDGE.dashes[1]) if cut else None
    back = EDGE.arrow * (way.via - way.end) / (abs(way.via - way.end) or 1)
    yield Line(way._replace(end=way.end + 0.8 * back) if arrow else way, colour, dashes)
    if arrow:  # In vis-network's shape.
        yield Polygon(tuple(xy(way.end + back * offset) for offset in (0, 1 + 0.3j, 0.9, 1 - 0.3j)), colour)


def _note(frame: Box, note: Note) -> Iterator[Shape]:
    yield frame._replace(fill=_tint(palette.NOTE, OPACITY.note))
    for i, line in enumerate(note_lines(note)):
        if words := line.lstrip():
            indent = NOTE.padding + text_width(line.removesuffix(words), TYPE.state)
            middle = frame.top + NOTE.padding + (i + 0.5) * NOTE.line
            yield _text(frame.left + indent, middle, words, frame.width - indent - NOTE.padding)


def _outline(frames: list[Box], group: Group) -> list[Box]:
    """Where there are several, their fills cover the borders between them."""
    colour = palette.toned(group.colour)
    fills = [frame._replace(fill=_tint(colour, OPACITY.wash)) for frame in frames]
    if len(fills) == 1:
        return [fills[0]._replace(stroke=colour)]
    return [*(fill._replace(stroke=colour, thickness=2 * fill.thickness) for fill in fills), *fills]


def _tab(frame: Box, group: Group) -> Iterator[Shape]:
    yield frame._replace(fill=_tint(palette.toned(group.colour), OPACITY.band))
    room = frame.width - 2 * GROUP.indent + 1
    yield _text(frame.left + GROUP.indent, frame.top + frame.height / 2, group.name, room, TYPE.small, bold=True)


def _factor(frame: Box, name: str, label: Label) -> Iterator[Shape]:
    centre = complex(frame.left + frame.width / 2, frame.top + frame.height / 2)
    yield Box(*label.frame(centre).grown(1), SQUARE.radius, PAPER)  # In a crowd, no place is clear of lines.
    yield frame._replace(radius=SQUARE.radius, fill=GREY.line)
    yield _text(centre.real + label.x, centre.imag + label.y, name, label.width + 1, TYPE.small, anchor=label.anchor)


def _caption(variable: Variable, finding: Finding) -> str:
    is_soft = isinstance(finding, Likelihood)
    return f"{title_of(variable)} (soft)" if is_soft else in_words(variable, finding)


def _name_only(frame: Box, variable: Variable, finding: Finding | None, own: str | None) -> Iterator[Shape]:
    colour = None if finding is None else palette.FINDINGS[type(finding)][0]
    text = title_of(variable) if finding is None else _caption(variable, finding)
    yield frame._replace(fill=colour or (_tint(own, OPACITY.band) if own else PAPER), stroke=colour or own or GREY.line)
    x, y = frame.left + frame.width / 2, frame.top + frame.height / 2
    yield _text(x, y, text, frame.width - 2 * BAR.inset, TYPE.title, PAPER if colour else INK, "middle", bold=True)


def _card(
    frame: Box, variable: Variable, finding: Finding | None, own: str | None, belief: Mapping[str, float]
) -> Iterator[Shape]:
    """`own` is the colour that the user gave it."""
    colour, tag = (None, "") if finding is None else palette.FINDINGS[type(finding)]
    left, right = frame.left + CARD.indent, frame.left + frame.width - CARD.indent
    shade = _tint(own, OPACITY.band) if own else _tint(GREY.faint, OPACITY.header)
    band = frame._replace(height=CARD.header, fill=colour or shade)
    yield frame._replace(fill=_tint(own, OPACITY.wash)) if own else frame
    yield band
    yield band._replace(top=band.top + CARD.radius, height=CARD.header - CARD.radius, radius=0)
    yield frame._replace(
        fill=None,
        stroke=colour or own or BORDER,
        thickness=CARD.finding if colour else CARD.border,
        dashes=CARD.dashes if isinstance(finding, Likelihood) else None,
    )
    middle, room = frame.top + CARD.header / 2, right - left - (text_width(tag, TYPE.tiny) + 3 if tag else 0)
    yield _text(left, middle, title_of(variable), room, TYPE.title, PAPER if colour else INK, bold=True)
    if tag:
        yield _text(right, middle, tag, right - left, TYPE.tiny, PAPER, "end", italic=True)
    allowed = None if finding is None else weights(variable, finding) > 0
    grey = _tint(own, 2 * OPACITY.wash) if own else _tint(GREY.faint, OPACITY.track)
    track = Box(frame.left + BAR.inset, 0, frame.width - 2 * BAR.inset, BAR.height, BAR.radius, grey)
    bar = _tint(colour, OPACITY.finding) if colour else _tint(palette.EXACT, OPACITY.bar)
    middle = frame.top + CARD.header + CARD.padding + CARD.row / 2
    for i, state in enumerate(variable.states[:MOST_ROWS]):
        yield (track := track._replace(top=middle - BAR.height / 2))
        if (length := track.width * belief[state]) > 0.1:
            yield track._replace(width=length, radius=min(BAR.radius, length / 2), fill=bar)
        bold = allowed is not None and bool(allowed[i])
        ink = INK if allowed is None or bold else GREY.faint
        label = variable.state_labels[i] if variable.state_labels else state
        yield _text(left, middle, label or state, right - left - CARD.number, colour=ink, bold=bold)
        yield _text(right, middle, percent(belief[state]), CARD.number, colour=ink, anchor="end", bold=bold)
        middle += CARD.row
    if more := last_row(variable):
        yield _text(left, middle, more, right - left, TYPE.small, GREY.faint, italic=True)
    if has_mean(variable):
        middle = frame.top + frame.height - CARD.padding - CARD.foot / 2 + 1
        yield _text((left + right) / 2, middle, summary(variable, belief), right - left, TYPE.small, anchor="middle")
