"""A figure as SVG. Its text stays text, to be searched and edited."""

from html import escape

from bayesboard.export import fonts
from bayesboard.export.figure import PAPER, Box, Dashes, Figure, Line, Polygon, Shape, Text
from inference.document import Point

_JAGGED_ARCS = "<style>path { shape-rendering: crispEdges }</style>"


def _element(tag: str, content: str = "", **attributes: float | str | None) -> str:
    listed = "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else round(value, 2)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{listed}>{content}</{tag}>" if content else f"<{tag}{listed}/>"


def _pen(colour: str | None, thickness: float, dashes: Dashes) -> dict[str, float | str | None]:
    pattern = "{:g} {:g}".format(*dashes) if dashes else None
    return {"stroke": colour, "stroke_width": thickness, "stroke_dasharray": pattern} if colour else {}


def _points(corners: tuple[Point, ...]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in corners)


def _spell(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, radius, fill, stroke, thickness, dashes, form):
            pen = _pen(stroke, thickness, dashes)
            if form == "diamond":
                return _element("polygon", "", points=_points(shape.tips), fill=fill, **pen)
            if form == "oval":
                across, down = width / 2, height / 2
                return _element("ellipse", "", cx=x + across, cy=y + down, rx=across, ry=down, fill=fill, **pen)
            return _element("rect", "", x=x, y=y, width=width, height=height, rx=radius, fill=fill or "none", **pen)
        case Line(route, colour, dashes, thickness):
            start, *rest = (f"{point.real:.2f},{point.imag:.2f}" for point in route)
            path = f"M{start} {'Q' if len(rest) == 2 else 'C'}{' '.join(rest)}"
            return _element("path", "", d=path, fill="none", **_pen(colour, thickness, dashes))
        case Polygon(corners, fill):
            return _element("polygon", points=_points(corners), fill=fill)
    assert isinstance(shape, Text)
    x, y, text, size, colour, anchor, bold, italic = shape
    font = {
        "font_family": fonts.special(text),
        "font_weight": "bold" if bold else None,
        "font_style": "italic" if italic else None,
    }
    return _element("text", escape(text), x=x, y=y, font_size=size, fill=colour, text_anchor=anchor, **font)


def write(figure: Figure, scale: float = 1, jagged_arcs: bool = False) -> bytes:
    """Users' text is only ever the escaped content of an element, so it cannot name a file or an address."""
    paper = Box(0, 0, figure.width, figure.height, 0, PAPER)
    head = _element("title", escape(figure.title)) + _JAGGED_ARCS * jagged_arcs
    content = "\n".join(["", head, *map(_spell, [paper, *figure.shapes]), ""])
    picture = _element(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        width=max(figure.width * scale, 1),
        height=max(figure.height * scale, 1),
        viewBox=f"0 0 {figure.width:.2f} {figure.height:.2f}",
        font_family=fonts.USUAL,
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{picture}\n'.encode()
