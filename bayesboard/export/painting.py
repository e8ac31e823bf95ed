"""A figure as PNG or PDF, which vl-convert makes from its SVG, and a chart as SVG."""

import math
import sys
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired

from bayesboard.export import svg
from bayesboard.export.figure import Figure, Line, Text, page_scale
from inference import budget
from inference.errors import BadFile, TooLarge

SHARPNESS = 3
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 32_000
"""Pixels. Many programs open no more."""
MOST_SMOOTHED = 2_000_000
"""Pixels of all arcs together. Past that they are left jagged, since smoothing a million takes a second."""
MOST_MARKS = 400_000
"""Shapes and letters together."""

_BYTES_A_PIXEL, _BYTES_A_MARK = 5, 1500
# vl-convert holds the interpreter's lock and cannot be cancelled, so it gets a process of its own.
_PAINTER = """
import sys, vl_convert
def chart(spec): return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
convert = {"PNG": vl_convert.svg_to_png, "PDF": vl_convert.svg_to_pdf, "chart": chart}[sys.argv[1]]
sys.stdout.buffer.write(convert(sys.stdin.buffer.read().decode()))
"""


def png_scale(figure: Figure) -> float:
    area, side = figure.width * figure.height, max(figure.width, figure.height)
    return min(SHARPNESS, math.sqrt(MOST_PIXELS / area), LONGEST_SIDE / side)


def png(figure: Figure) -> bytes:
    scale = png_scale(figure)
    arcs = sum(abs(shape.route.end - shape.route.start) for shape in figure.shapes if isinstance(shape, Line))
    return _paint(figure, "PNG", scale, figure.width * figure.height * scale**2, arcs * scale > MOST_SMOOTHED)


def pdf(figure: Figure) -> bytes:
    return _paint(figure, "PDF", page_scale(figure))


def chart(spec: str) -> str:
    """Vega-Lite, with its data inside, as SVG."""
    return _convert(spec.encode(), "chart").decode()


def _paint(figure: Figure, kind: str, scale: float, pixels: float = 0, jagged_arcs: bool = False) -> bytes:
    marks = len(figure.shapes) + sum(len(shape.text) for shape in figure.shapes if isinstance(shape, Text))
    if marks > MOST_MARKS:
        raise TooLarge(
            f"The graph has {marks:,} shapes and letters; the limit for {kind} is {MOST_MARKS:,}. Export SVG instead."
        )
    with budget.reserve(_BYTES_A_PIXEL * pixels + _BYTES_A_MARK * marks, "The picture"):
        return _convert(svg.write(figure, scale, jagged_arcs), kind)


def _convert(drawing: bytes, kind: str) -> bytes:
    with Popen([sys.executable, "-P", "-c", _PAINTER, kind], stdin=PIPE, stdout=PIPE, stderr=PIPE) as painter:
        try:
            assert painter.stdin
            with suppress(BrokenPipeError):
                painter.stdin.write(drawing)
            while True:
                with suppress(TimeoutExpired):
                    picture, complaints = painter.communicate(timeout=0.1)
                    break
                budget.report()
        finally:
            painter.kill()
    if painter.returncode or not picture:
        cause = RuntimeError(complaints.decode(errors="replace"))
        raise BadFile(
            f"The {kind} could not be painted on this machine.{' Export SVG instead.' * (kind != 'chart')}"
        ) from cause
    return picture
