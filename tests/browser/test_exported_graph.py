"""What the canvas paints, beside the shapes that the exports spell."""

import numpy as np
import pytest

from bayesboard.export import figure
from inference import BayesNet, Factor, Variable, infer
from inference.document import Document, Node
from inference.evidence import Likelihood

RECORD_A_FRAME = """() => {
  const [boxes, texts, pen] = [[], [], CanvasRenderingContext2D.prototype];
  const { roundRect, fillText } = pen;
  pen.roundRect = function (...box) {
    boxes.push(box.flat().slice(0, 5));
    roundRect.apply(this, box);
  };
  pen.fillText = function (text, x, y, most) {
    texts.push([text, x, y, Number(this.font.match(/([\\d.]+)px/)[1]), this.font.includes("italic")]);
    fillText.call(this, text, x, y, most);
  };
  bayesboard.board.network.redraw();
  Object.assign(pen, { roundRect, fillText });
  return [boxes, texts];
}"""
CURVES = """() => Object.values(bayesboard.board.network.body.edges).map(({ from, to, edgeType, options }) => {
  const straight = [from, { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, to];
  const curve = options.smooth.enabled ? [edgeType.fromPoint, edgeType.getViaNode(), edgeType.toPoint] : straight;
  return curve.map(({ x, y }) => [x, y]);
})"""


def network(parents, places, evidence):
    tables = {
        name: Factor([*causes, name], np.broadcast_to([0.3, 0.7], [2] * (len(causes) + 1)))
        for name, causes in parents.items()
    }
    model = BayesNet([Variable(name, ("on", "off")) for name in parents], tables)
    return Document(model, evidence, {Node("variable", name): at for name, at in zip(parents, places, strict=True)})


def exported(document):
    """The shapes, and the offset that takes them to the canvas's coordinates."""
    shapes = figure.draw(document, infer(document.model, document.evidence).marginals).shapes
    first = next(shape for shape in shapes if isinstance(shape, figure.Box))
    centre = complex(first.left + first.width / 2, first.top + first.height / 2)
    return shapes, complex(*next(iter(document.positions.values()))) - centre


def test_cards_have_the_same_boxes_and_type(app):
    document = network({"Rain": [], "Wet grass today": ["Rain"]}, [(0, 0), (200, 40)], {"Rain": Likelihood((1, 2))})
    app.open("/", document).canvas("paints")
    boxes, texts = app.page.evaluate(RECORD_A_FRAME)
    shapes, offset = exported(document)
    for box in (shape for shape in shapes if isinstance(shape, figure.Box) and shape.radius):
        wanted = [box.left + offset.real, box.top + offset.imag, box.width, box.height, box.radius]
        assert pytest.approx(wanted, abs=0.1) in boxes
    written = [shape for shape in shapes if isinstance(shape, figure.Text)]
    assert len(written) == len(texts) == 11
    for text, (words, x, middle, size, italic) in zip(written, texts, strict=True):
        assert (text.text, text.x + offset.real, text.size, text.italic) == (words, pytest.approx(x), size, italic)
        assert text.baseline + offset.imag == pytest.approx(middle + size / 3, abs=1.5)


def test_arcs_take_the_same_ways(app):
    parents = {"A": "", "B": "A", "C": "AB", "D": "ABC", "E": "ABCD", "F": "ABCDE", "G": "ACF"}
    places = [(0, 0), (15, 90), (-10, 190), (20, 420), (230, 230), (430, 440), (470, 200)]
    document = network(parents, places, {})
    app.open("/", document).canvas("paints")
    curves = [[complex(*point) for point in curve] for curve in app.page.evaluate(CURVES)]
    shapes, offset = exported(document)
    lines = [shape.route for shape in shapes if isinstance(shape, figure.Line)]
    tips = [complex(*shape.corners[0]) for shape in shapes if isinstance(shape, figure.Polygon)]
    assert sum(abs(via - (start + end) / 2) > 50 for start, via, end in curves) >= 4
    t = np.linspace(0, 1, 2000)
    for line, tip, (start, via, end) in zip(lines, tips, curves, strict=True):
        painted = (1 - t) ** 2 * start + 2 * t * (1 - t) * via + t**2 * end
        for point in (line.start, line._replace(end=tip).at(0.5), tip):
            assert abs(painted - point - offset).min() < 1
