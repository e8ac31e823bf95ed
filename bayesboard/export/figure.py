"""The graph as plain shapes, drawn as the canvas draws it. Every picture format only has to spell these."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from bayesboard.board import palette
from bayesboard.editor import layout
from bayesboard.export.routes import Route, route
from bayesboard.text import percent
from inference import budget
from inference.answer import Marginals
from inference.document import Document, Node, Point
from inference.errors import InvalidModel
from inference.evidence import Do, Finding, Likelihood, OneOf, describe, weights
from inference.kinds import kind_of
from inference.model import Variable

PAPER, INK, FAINT, LINE, BORDER = "#ffffff", "#1f2430", "#8890a0", "#7d8697", "#c3c8d2"
_MARGIN, _RADIUS, _ARROW = 10, 7, 11
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    radius: float
    fill: str | None
    stroke: str | None = None
    thickness: float = 1


class Line(NamedTuple):
    route: Route
    colour: str
    dashed: bool
    thickness: float = 1.6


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


Shape = Box | Line | Polygon | Text


class Figure(NamedTuple):
    """In pixels, from (0, 0) at the top left. Later shapes cover earlier ones."""

    title: str
    width: float
    height: float
    shapes: list[Shape]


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
            wanted = min(_width(_caption(variable, finding), 14, bold=True) + 20, layout.card_size(variable)[0])
            sizes[node] = max(sizes[node][0], wanted), sizes[node][1]
    kind = kind_of(model)
    if hide_unary and kind.has_factor_nodes:
        sizes = {n: size for n, size in sizes.items() if n.kind == "variable" or len(model.factors[n.name].scope) != 1}
    positions = layout.placed(document).positions
    centres = {node: complex(*positions[node]) for node in sizes}
    routes = [(b, way) for a, b in kind.edges(model) if a in sizes and (way := route(a, b, centres, sizes))]
    corner, extent = _bounds(centres, sizes, [way for _, way in routes])
    shapes: list[Shape] = []
    for child, way in routes:
        cut = isinstance(evidence.get(child.name), Do)
        shapes += _edge(Route(*(point - corner for point in way)), kind.directed, cut)
    for node, (across, down) in sorted(sizes.items(), key=lambda item: item[0].kind == "variable"):
        budget.report()
        frame = Box(*xy(centres[node] - corner - complex(across, down) / 2), across, down, _RADIUS, PAPER)
        if node.kind == "factor":
            shapes += _factor(frame, node.name)
        elif beliefs is None:
            shapes += _name_only(frame, model.variables[node.name], evidence.get(node.name))
        else:
            shapes += _card(frame, model.variables[node.name], evidence.get(node.name), beliefs[node.name])
    return Figure(printable(document.title), *xy(extent), shapes)


def xy(point: complex) -> Point:
    return point.real, point.imag


def _bounds(
    centres: Mapping[Node, complex], sizes: Mapping[Node, layout.Size], routes: Iterable[Route]
) -> tuple[complex, complex]:
    """The top left corner of the figure, and its size."""
    points = [way.at(t) for way in routes for t in (0.25, 0.5, 0.75)]
    for node, (width, height) in sizes.items():
        below = 0j
        if node.kind == "factor":
            width, below = max(width, min(_width(node.name, 12), 150) + 6), 20j
        points += centres[node] - complex(width, height) / 2, centres[node] + complex(width, height) / 2 + below
    xs, ys = zip(*map(xy, points), strict=True)
    corner, margin = complex(min(xs), min(ys)), complex(_MARGIN, _MARGIN)
    return corner - margin, complex(max(xs), max(ys)) - corner + 2 * margin


def _tint(colour: str, strength: float) -> str:
    """As seen through the canvas's transparency, which not every format has."""
    return "#" + "".join(f"{round(255 - (255 - channel) * strength):02x}" for channel in bytes.fromhex(colour[1:]))


def _width(text: str, size: float, bold: bool = False) -> float:
    return layout.text_width(text) * size / (14 if not bold else 13)


def _text(
    x: float,
    middle: float,
    text: str,
    room: float,
    size: float = 13,
    colour: str = INK,
    anchor: Literal["start", "middle", "end"] = "start",
    bold: bool = False,
) -> Text:
    """A name that is too long is set smaller, never cut."""
    text = printable(text)
    size = max(size * min(1, room / max(_width(text, size, bold), 1)), 0.5)
    return Text(x, middle + 0.35 * size, text, size, colour, anchor, bold)


def _edge(way: Route, arrow: bool, cut: bool) -> Iterator[Shape]:
    colour = _tint(LINE, 0.4) if cut else LINE
    back = _ARROW * (way.via - way.end) / (abs(way.via - way.end) or 1)
    yield Line(way._replace(end=way.end + 0.8 * back) if arrow else way, colour, dashed=cut)
    if arrow:
        yield Polygon(tuple(xy(way.end + back * offset) for offset in (0, 1 + 0.4j, 1 - 0.4j)), colour)


def _factor(frame: Box, name: str) -> Iterator[Shape]:
    x, y = frame.left + frame.width / 2, frame.top + frame.height + 11
    width = min(_width(name, 12), 150) + 4
    yield Box(x - width / 2, y - 7, width, 14, 2, PAPER)  # Keeps lines off the name.
    yield frame._replace(radius=2, fill=LINE)
    yield _text(x, y, name, 150, 12, anchor="middle")


def _caption(variable: Variable, finding: Finding) -> str:
    labels = dict(zip(variable.states, variable.state_labels or variable.states, strict=True))
    match finding:
        case str():
            finding = labels[finding]
        case OneOf(states):
            finding = OneOf(tuple(labels[state] for state in states))
        case Do(state):
            finding = Do(labels[state])
        case Likelihood():
            return f"{variable.label or variable.name} (soft)"
    return describe(variable.label or variable.name, finding)


def _name_only(frame: Box, variable: Variable, finding: Finding | None) -> Iterator[Shape]:
    colour = None if finding is None else palette.FINDINGS[type(finding)][0]
    text = (variable.label or variable.name) if finding is None else _caption(variable, finding)
    yield frame._replace(fill=colour or PAPER, stroke=colour or LINE)
    x, y = frame.left + frame.width / 2, frame.top + frame.height / 2
    yield _text(x, y, text, frame.width - 12, 14, PAPER if colour else INK, "middle", bold=True)


def _card(frame: Box, variable: Variable, finding: Finding | None, belief: Mapping[str, float]) -> Iterator[Shape]:
    colour, tag = (None, "") if finding is None else palette.FINDINGS[type(finding)]
    left, right, band = frame.left, frame.left + frame.width, colour or _tint(FAINT, 0.15)
    yield frame
    yield frame._replace(height=layout.HEADER, fill=band)
    yield frame._replace(top=frame.top + _RADIUS, height=layout.HEADER - _RADIUS, radius=0, fill=band)
    yield frame._replace(fill=None, stroke=colour or BORDER, thickness=1.6 if colour else 1)
    middle, room = frame.top + layout.HEADER / 2, frame.width - (44 if tag else 18)
    yield _text(left + 9, middle, variable.label or variable.name, room, 14, PAPER if colour else INK, bold=True)
    if tag:
        yield _text(right - 8, middle, tag, 30, 12, PAPER, "end")
    allowed = None if finding is None else weights(variable, finding) > 0
    track = Box(left + 5, 0, frame.width - 10, layout.ROW - 2, 3, _tint(FAINT, 0.07))
    bar = _tint(colour, 0.3) if colour else _tint(palette.EXACT, 0.5)
    middle = frame.top + layout.HEADER + layout.PADDING + layout.ROW / 2
    for i, state in enumerate(variable.states[: layout.MOST_ROWS]):
        yield (track := track._replace(top=middle - track.height / 2))
        if (length := track.width * belief[state]) > 0.1:
            yield track._replace(width=length, radius=min(3, length / 2), fill=bar)
        bold = allowed is not None and bool(allowed[i])
        ink = INK if allowed is None or bold else FAINT
        label = variable.state_labels[i] if variable.state_labels else state
        yield _text(left + 9, middle, label or state, track.width - 58, colour=ink, bold=bold)
        yield _text(right - 9, middle, percent(belief[state]), 50, colour=ink, anchor="end", bold=bold)
        middle += layout.ROW
    if (more := len(variable) - layout.MOST_ROWS) > 0:
        yield _text(left + 9, middle, f"and {more:,} more", track.width, 12, FAINT)
