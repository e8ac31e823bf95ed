"""The graph as plain shapes, drawn as the canvas draws it. Every picture format only has to spell these."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from bayesboard.board import palette
from bayesboard.board.graph import decisions, lags, worth
from bayesboard.board.graph.labels import Label, labels
from bayesboard.board.graph.readings import colour_and_tag, summary
from bayesboard.board.graph.routes import Route, route
from bayesboard.editor import layout, metrics
from bayesboard.editor.metrics import (
    BAR,
    CARD,
    DECISION,
    DIAMOND,
    EDGE,
    GREY,
    GROUP,
    LAG,
    MOST_ROWS,
    NOTE,
    OPACITY,
    OVAL,
    SQUARE,
    TYPE,
    Frame,
    has_mean,
    label_size,
    last_row,
    node_size,
    note_frame,
    note_lines,
    shape_of,
    text_width,
)
from bayesboard.editor.outlines import outlines
from bayesboard.export import fonts
from bayesboard.text import in_words, percent, states_of, title_of
from inference import budget
from inference.answer import Marginals
from inference.decisions.solution import decide
from inference.document import Document, Group, Node, Note, Point
from inference.errors import InvalidModel
from inference.evidence import Do, Finding, Likelihood, weights
from inference.kinds import Edge, kind_of
from inference.listing import MOST_VALUED
from inference.model import Model, Variable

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
    shape: metrics.Shape = "rounded"
    """A diamond or an oval fills its frame."""

    @property
    def tips(self) -> tuple[Point, ...]:
        """Of a diamond."""
        x, y = Frame(*self[:4]).centre
        return (self.left, y), (x, self.top), (self.left + self.width, y), (x, self.top + self.height)


class Line(NamedTuple):
    route: Route | lags.Loop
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


def draw(
    document: Document,
    beliefs: Marginals | None = None,
    hide_unary: bool = False,
    show_implied: bool = False,
    at: int = 0,
) -> Figure:
    """Cards with bars if there are beliefs, otherwise names alone. The document's evidence is marked either way.

    A dynamic network's beliefs and observations are those of the slice `at`.
    """
    model, evidence = document.model, {**document.evidence, **document.timeline.at(at)}
    if not model.variables:
        raise InvalidModel("There is nothing to draw: the model has no variables.")
    sizes = layout.node_sizes(model, plain=beliefs is None)
    forms = {Node("variable", name): shape_of(model, name, plain=beliefs is None) for name in model.variables}
    if beliefs is None:
        for name in evidence:  # Room for the finding, but no more than its card takes.
            node, variable = Node("variable", name), model.variables[name]
            wanted = min(
                label_size(_caption(variable, evidence[name]), forms[node])[0],
                node_size(variable, forms[node], False)[0],
            )
            sizes[node] = max(sizes[node][0], wanted), sizes[node][1]
    kind = kind_of(model)
    if hide_unary and kind.has_factor_nodes:
        sizes = {n: size for n, size in sizes.items() if n.kind == "variable" or len(model.factors[n.name].scope) != 1}
    positions = layout.placed(document).positions
    centres = {node: complex(*positions[node]) for node in sizes}
    links = [(a, b) for a, b in kind.edges(model) if a in sizes]
    implied = decisions.implied(model, model.decision_order[: decisions.MOST_IN_FULL]) if show_implied else []
    pens = dict.fromkeys(implied, (_tint(GREY.line, OPACITY.implied), EDGE.implied))
    ways = {(a, b): way for a, b in [*implied, *links] if (way := route(a, b, centres, sizes, forms))}
    lagged = [lags.curve(arc, bend, centres, sizes) for arc, bend in lags.bends(model, positions, sizes).items()]
    lines = [Line(way, *(pens.get(arc) or _pen(document, arc[1]))) for arc, way in ways.items()]
    lines += [Line(way, lags.COLOUR, LAG.dashes, LAG.width) for way in lagged]
    values = _worth(document) if beliefs is not None and (model.decisions or model.utilities) else {}
    frames = {node: Frame.about(positions[node], size) for node, size in sizes.items()}
    names, groups = labels(positions, sizes, links, TYPE.small), outlines(document.groups, positions, sizes)
    tags, outside = list(_tags(model, frames, ways, lagged)), lags.outside(model)
    whole = _bounds(
        *frames.values(),
        *(label.frame(centres[node]) for node, label in names.items()),
        *(frame for outline in groups for frame in (*outline.frames, outline.tab)),
        *(tag.frame for tag in tags),
        *map(note_frame, document.notes),
        *(Frame(*xy(way.at(t)), 0, 0) for way, *_ in lines for t in (0.25, 0.35, 0.5, 0.65, 0.75)),
    )
    is_of_a_slice = model.temporal_parents and (beliefs is not None or document.timeline.at(at))
    caption = [_slice_caption(whole, at, document.timeline.slices)] if is_of_a_slice else []
    whole = whole._replace(height=whole.height + CARD.row * len(caption))

    def box(frame: Frame, radius: float) -> Box:
        return Box(frame.left - whole.left, frame.top - whole.top, frame.width, frame.height, radius, PAPER)

    shapes: list[Shape] = []
    for outline in groups:
        shapes += _outline([box(frame, GROUP.radius) for frame in outline.frames], outline.group)
    for note in document.notes:
        budget.report()
        shapes += _note(box(note_frame(note), NOTE.radius), note)
    for line in lines:
        shapes += _edge(line, complex(whole.left, whole.top), kind.directed)
    for node in sorted(sizes, key=lambda node: node.kind == "variable"):
        budget.report()
        shape, name = forms.get(node, "rounded"), node.name
        frame = box(frames[node], CARD.radius if shape == "rounded" else 0)._replace(shape=shape)
        own = palette.toned(document.colours[name]) if name in document.colours else None
        if node.kind == "factor":
            shapes += _factor(frame, names[node])
        elif beliefs is None or name in model.utilities:
            shapes += _name_only(frame, model, name, evidence.get(name), own, values.get(name))
        else:
            variable, finding = model.variables[name], evidence.get(name)
            shapes += _card(frame, model, name, finding, own)
            if name in model.decisions:
                shapes += _options(frame, variable, finding, own, values[name])
            else:
                shapes += _states(frame, variable, finding, own, beliefs[name])
    for node in outside:
        shapes.append(box(frames[node], CARD.radius)._replace(fill=None, stroke=GREY.line, thickness=LAG.border))
    for tag in tags:
        shapes.append(pill := box(tag.frame, tag.frame.height / 2)._replace(stroke=tag.colour, thickness=1.5))
        shapes.append(_text(*Frame(*pill[:4]).centre, tag.text, pill.width, TYPE.tiny, anchor="middle", bold=True))
    for outline in groups:
        shapes += _tab(box(outline.tab, GROUP.tab / 2), outline.group)
    return Figure(printable(document.title), whole.width, whole.height, [*shapes, *caption])


def _worth(document: Document) -> dict[str, worth.Worth]:
    model = document.model
    return worth.of_nodes(decide(model, document.evidence), model.variables, model.decision_order[:MOST_VALUED], "")


class _Tag(NamedTuple):
    """A word in a pill, on a card's corner or on an arc."""

    text: str
    centre: Point
    colour: str = GREY.line

    @property
    def frame(self) -> Frame:
        return Frame.about(self.centre, (text_width(self.text, TYPE.tiny, bold=True) + TYPE.tiny, 1.6 * TYPE.tiny))


def _tags(
    model: Model, frames: Mapping[Node, Frame], ways: Mapping[Edge, Route], lagged: list[Route | lags.Loop]
) -> Iterator[_Tag]:
    for name, turn in decisions.turns(model).items():
        card = frames[Node("variable", name)]
        yield _Tag(turn, (card.left, card.top - 0.4 * TYPE.tiny), palette.KINDS["decision"])
    for card in map(frames.__getitem__, lags.outside(model)):
        yield _Tag("outside time", (card.centre[0] + LAG.tag_at[0], card.top + LAG.tag_at[1]))
    yield from (_Tag("t−1", xy(way.at(0.5)), lags.COLOUR) for way in lagged)
    yield from (_Tag("last slice", xy(ways[arc].at(LAG.along))) for arc in lags.from_last_slice(model) if arc in ways)


def _slice_caption(whole: Frame, at: int, slices: int) -> Text:
    """Under all the rest."""
    text = f"Slice {at:,} of 0–{slices - 1:,}" if slices > 1 else "Slice 0"
    return _text(whole.width / 2, whole.height + 2, text, whole.width - _MARGIN, TYPE.small, anchor="middle")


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


def _pen(document: Document, end: Node) -> tuple[str, Dashes]:
    """For the edges into this node."""
    if end.name in document.model.decisions:
        return GREY.line, EDGE.information
    if isinstance(document.evidence.get(end.name), Do):
        return _tint(GREY.line, OPACITY.cut), EDGE.dashes
    return GREY.line, None


def _edge(line: Line, origin: complex, arrow: bool) -> Iterator[Shape]:
    way, colour, dashes, thickness = line
    way = type(way)(*(point - origin for point in way))
    # In a vast layout, millions of dashes would stall whatever paints them.
    stretch = max(1, abs(way.end - way.start) / sum(EDGE.dashes) / _MOST_DASHES)
    dashes = dashes and (stretch * dashes[0], stretch * dashes[1])
    back = EDGE.arrow * (way.via - way.end) / (abs(way.via - way.end) or 1)
    yield Line(way._replace(end=way.end + 0.8 * back) if arrow else way, colour, dashes, thickness)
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


def _factor(frame: Box, label: Label) -> Iterator[Shape]:
    centre = complex(frame.left + frame.width / 2, frame.top + frame.height / 2)
    yield Box(*label.frame(centre).grown(1), SQUARE.radius, PAPER)  # In a crowd, no place is clear of lines.
    yield frame._replace(radius=SQUARE.radius, fill=GREY.line)
    yield _text(
        centre.real + label.x, centre.imag + label.y, label.text, label.width + 1, TYPE.small, anchor=label.anchor
    )


def _caption(variable: Variable, finding: Finding) -> str:
    is_soft = isinstance(finding, Likelihood)
    return f"{title_of(variable)} (soft)" if is_soft else in_words(variable, finding)


def _border(frame: Box, usual: float) -> float:
    return {"rectangle": DECISION.border, "diamond": DIAMOND.border}.get(frame.shape, usual)


def _name_only(
    frame: Box, model: Model, name: str, finding: Finding | None, own: str | None, value: worth.Worth | None
) -> Iterator[Shape]:
    """A utility may have its `value` under its name."""
    variable, of_kind = model.variables[name], palette.KINDS.get(model.role(name))
    colour = None if finding is None else colour_and_tag(model, name, finding)[0]
    text = title_of(variable) if finding is None else _caption(variable, finding)
    fill = colour or (_tint(own, OPACITY.band) if own else _tint(of_kind, OPACITY.kind) if of_kind else PAPER)
    yield frame._replace(fill=fill, stroke=colour or own or of_kind or GREY.line, thickness=_border(frame, CARD.border))
    x, y = frame.left + frame.width / 2, frame.top + frame.height / 2
    room = frame.width * {"diamond": DIAMOND.room, "oval": OVAL.room}.get(frame.shape, 1 - 2 * BAR.inset / frame.width)
    yield _text(
        x, y - DIAMOND.line * bool(value), text, room, TYPE.title, PAPER if colour else INK, "middle", bold=True
    )
    if value:
        yield _text(x, y + DIAMOND.line, value.texts[0], room, anchor="middle")


def _sides(frame: Box) -> tuple[float, float]:
    """Of a card's text."""
    return frame.left + CARD.indent, frame.left + frame.width - CARD.indent


def _card(frame: Box, model: Model, name: str, finding: Finding | None, own: str | None) -> Iterator[Shape]:
    """Without its rows. `own` is the colour that the user gave it."""
    colour, tag = (None, "") if finding is None else colour_and_tag(model, name, finding)
    (left, right), of_kind = _sides(frame), palette.KINDS.get(model.role(name))
    usual = _tint(of_kind, OPACITY.kind) if of_kind else _tint(GREY.faint, OPACITY.header)
    band = frame._replace(height=CARD.header, fill=colour or (_tint(own, OPACITY.band) if own else usual))
    yield frame._replace(fill=_tint(own, OPACITY.wash)) if own else frame
    yield band
    yield band._replace(top=band.top + CARD.radius, height=CARD.header - CARD.radius, radius=0)
    yield frame._replace(
        fill=None,
        stroke=colour or own or of_kind or BORDER,
        thickness=_border(frame, CARD.finding if colour else CARD.border),
        dashes=CARD.dashes if isinstance(finding, Likelihood) else None,
    )
    middle, room = frame.top + CARD.header / 2, right - left - (text_width(tag, TYPE.tiny) + 3 if tag else 0)
    yield _text(left, middle, title_of(model.variables[name]), room, TYPE.title, PAPER if colour else INK, bold=True)
    if tag:
        yield _text(right, middle, tag, right - left, TYPE.tiny, PAPER, "end", italic=True)


def _rows(frame: Box, variable: Variable, own: str | None) -> Iterator[tuple[Box, float, str]]:
    """Each state's track, the height of its middle, and its label."""
    grey = _tint(own, 2 * OPACITY.wash) if own else _tint(GREY.faint, OPACITY.track)
    track = Box(frame.left + BAR.inset, 0, frame.width - 2 * BAR.inset, BAR.height, min(BAR.radius, frame.radius), grey)
    for i, (state, label) in enumerate(zip(variable.states[:MOST_ROWS], states_of(variable), strict=False)):
        middle = frame.top + CARD.header + CARD.padding + (i + 0.5) * CARD.row
        yield track._replace(top=middle - BAR.height / 2), middle, label or state


def _foot_middle(frame: Box) -> float:
    return frame.top + frame.height - CARD.padding - CARD.foot / 2 + 1


def _foot(frame: Box, variable: Variable, text: str, colour: str = INK) -> Iterator[Shape]:
    left, right = _sides(frame)
    if more := last_row(variable):
        middle = frame.top + CARD.header + CARD.padding + (MOST_ROWS + 0.5) * CARD.row
        yield _text(left, middle, more, right - left, TYPE.small, GREY.faint, italic=True)
    if text:
        yield _text((left + right) / 2, _foot_middle(frame), text, right - left, TYPE.small, colour, "middle")


def _states(
    frame: Box, variable: Variable, finding: Finding | None, own: str | None, belief: Mapping[str, float]
) -> Iterator[Shape]:
    left, right = _sides(frame)
    allowed = None if finding is None else weights(variable, finding) > 0
    bar = (
        _tint(palette.EXACT, OPACITY.bar)
        if finding is None
        else _tint(palette.FINDINGS[type(finding)][0], OPACITY.finding)
    )
    for i, (track, middle, label) in enumerate(_rows(frame, variable, own)):
        yield track
        if (length := track.width * (chance := belief[variable.states[i]])) > 0.1:
            yield track._replace(width=length, radius=min(BAR.radius, length / 2), fill=bar)
        bold = allowed is not None and bool(allowed[i])
        ink = INK if allowed is None or bold else GREY.faint
        yield _text(left, middle, label, right - left - CARD.number, colour=ink, bold=bold)
        yield _text(right, middle, percent(chance), CARD.number, colour=ink, anchor="end", bold=bold)
    yield from _foot(frame, variable, summary(variable, belief) if has_mean(variable) else "")


def _options(
    frame: Box, variable: Variable, finding: Finding | None, own: str | None, values: worth.Worth
) -> Iterator[Shape]:
    green = _tint(palette.BEST, OPACITY.best)
    for i, (track, middle, label) in enumerate(_rows(frame, variable, own)):
        best, taken = values.best[i], finding is not None and bool(weights(variable, finding)[i])
        wins = best and not values.informed
        yield track
        if (bar := values.bars[i]) and (length := track.width * (bar[1] - bar[0])) > 0.1:
            fill = green if wins else _tint(palette.EXACT, OPACITY.option)
            yield track._replace(left=track.left + track.width * bar[0], width=length, fill=fill)
        if taken:
            yield track._replace(fill=None, stroke=INK, thickness=1.4)
        if best:
            yield from _star(frame, middle, filled=wins)
        ink, bold = INK if finding is None or taken or best else GREY.faint, wins if finding is None else taken
        yield from _option(frame, middle, f"always {label}" if values.informed else label, values.texts[i], ink, bold)
    yield from _foot(frame, variable, "" if values.informed else values.note, GREY.faint)
    if values.informed:
        middle = _foot_middle(frame)
        yield track._replace(top=middle - CARD.foot / 2, height=CARD.foot, fill=green)
        yield from _star(frame, middle, filled=True)
        yield from _option(frame, middle, values.note, values.informed, INK, bold=True)


def _star(frame: Box, middle: float, filled: bool) -> Iterator[Shape]:
    centre = _sides(frame)[0] + DECISION.star
    for size, fill in [(DECISION.star, palette.BEST)] + [(0.6 * DECISION.star, PAPER)] * (not filled):
        yield Polygon(tuple((centre + size * x, middle + size * y) for x, y in DECISION.points), fill)


def _option(frame: Box, middle: float, label: str, value: str, ink: str, bold: bool) -> Iterator[Shape]:
    left, right = _sides(frame)
    number, start = min(text_width(value, TYPE.state, bold), DECISION.number), left + DECISION.indent
    yield _text(start, middle, label, right - start - number - 5, colour=ink, bold=bold)
    if value:
        yield _text(right, middle, value, DECISION.number, colour=ink, anchor="end", bold=bold)
