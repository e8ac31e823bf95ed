import io
import re
import shutil
import socket
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from bayesboard.board import palette
from bayesboard.editor.metrics import BAR, CARD, SQUARE, card_size
from bayesboard.export import EXPORTS, Source, figure, painting
from inference import BayesNet, Do, Factor, FactorGraph, Refusal, TooLarge, Variable, budget
from inference.document import Document, Node
from inference.evidence import Likelihood, OneOf
from tests.reference import enumerate_posterior

GRAPHS = {export.suffix: export for export in EXPORTS if export.kind == "graph"}
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
AWKWARD = ["<b>x</b>", "$a_1$", "*x*", "a.b", "![i](u)", "50%", "雨", r"\N &amp; \l", 'it\'s "so"']
TABLES = {"A": Factor(["A"], [0.25, 0.75]), "B": Factor(["A", "B"], [[0.9, 0.1], [0.2, 0.8]])}
PAIR = Document(
    BayesNet([Variable("A", ("a0", "a1")), Variable("B", ("b0", "b1"), "Bee", "", ("on", "off"))], TABLES),
    {"B": "b0"},
    {Node("variable", "A"): (-500, -40), Node("variable", "B"): (-200, 60)},
)
BARS = Source(PAIR, enumerate_posterior(PAIR.model, PAIR.evidence)[1])  # P(a0 | b0) = 0.225 / 0.375


def named(names):
    model = FactorGraph([Variable(name, (name,)) for name in names], {name: Factor([name], [1]) for name in names})
    return Source(Document(model, title=names[0]), {name: {name: 1.0} for name in names})


def svg(source, tag):
    return ElementTree.fromstring(GRAPHS[".svg"].write(source)).findall(f"{{*}}{tag}")


def texts(source):
    return [element.text for element in svg(source, "text")]


def box(element):
    return [float(element.get(key)) for key in ("x", "y", "width", "height")]


def test_cards_stand_where_the_document_has_them_with_bars_in_proportion():
    assert texts(BARS) == ["A", "a0", "60.0%", "a1", "40.0%", "Bee", "observed", "on", "100%", "off", "0%"]
    a, b = (box(rect) for rect in svg(BARS, "rect") if rect.get("stroke"))
    assert tuple(a[2:]) == card_size(PAIR.model.variables["A"])
    assert [b[i] + b[i + 2] / 2 - a[i] - a[i + 2] / 2 for i in (0, 1)] == [300, 100]
    track, first, _, second = [box(rect)[2] for rect in svg(BARS, "rect") if box(rect)[3] == BAR.height][:4]
    assert (first / track, second / track) == pytest.approx((0.6, 0.4))
    (arrow,) = svg(BARS, "polygon")
    assert float(arrow.get("points").split(",")[0]) == pytest.approx(b[0])


@pytest.mark.parametrize(
    ("finding", "caption"),
    [
        ("b0", "Bee = on"),
        (Do("b1"), "do(Bee = off)"),
        (OneOf(("b0", "b1")), "Bee = on or off"),
        (Likelihood((1, 2)), "Bee (soft)"),
    ],
)
def test_without_bars_there_are_names_and_findings_alone(finding, caption):
    source = Source(replace(PAIR, evidence={"B": finding}))
    assert texts(source) == ["A", caption]
    assert bool(svg(source, "path")[0].get("stroke-dasharray")) == isinstance(finding, Do)


def test_factors_are_squares_and_unary_ones_can_be_hidden():
    source = Source(Document(FactorGraph(PAIR.model.variables.values(), {"f": TABLES["A"], "g": TABLES["B"]})))
    for hide, names, lines in ((False, ["f", "g"], 3), (True, ["g"], 2)):
        source = source._replace(hide_unary=hide)
        assert (texts(source), len(svg(source, "path")), svg(source, "polygon")) == ([*names, "A", "Bee"], lines, [])
        assert [box(rect)[2:] for rect in svg(source, "rect")].count([SQUARE.side] * 2) == len(names)


def test_an_arc_bows_round_a_card_in_its_way_and_stays_in_the_picture():
    model = BayesNet([*PAIR.model.variables.values(), Variable("C", ("c",))], TABLES | {"C": Factor(["C"], [1])})
    positions = {Node("variable", name): (0, 150 * i) for i, name in enumerate("ACB")}
    drawn = figure.draw(Document(model, {}, positions), enumerate_posterior(model)[1])
    (line,) = (shape for shape in drawn.shapes if isinstance(shape, figure.Line))
    cards = [shape for shape in drawn.shapes if isinstance(shape, figure.Box) and shape.stroke]
    for point in map(line.route.at, np.linspace(0.02, 1, 50)):
        assert 0 < point.real < drawn.width
        assert not any(0 < point.real - c.left < c.width and 0 < point.imag - c.top < c.height for c in cards)


def test_nodes_in_one_spot_can_be_drawn():
    assert texts(Source(replace(PAIR, positions=dict.fromkeys(PAIR.positions, (0, 0))))) == ["A", "Bee = on"]


def test_names_are_as_typed_in_svg_however_long():
    names = [*AWKWARD, "long " * 60 + "name"]
    assert [texts(named(names)).count(name) for name in names] == [3] * len(names)
    assert "a\ufffd\ufffd" in texts(named(["a\x07\ud800"]))


def test_states_past_the_last_row_are_counted():
    model = FactorGraph([Variable("N", tuple(map(str, range(100))))])
    assert texts(Source(Document(model), enumerate_posterior(model)[1]))[-2:] == ["70 more states", "mean 49.5 ± 28.9"]


def picture(source):
    return Image.open(io.BytesIO(GRAPHS[".png"].write(source))).convert("RGB")


def pdf_tool(source, *command):
    return subprocess.run(command, input=GRAPHS[".pdf"].write(source), capture_output=True, check=True).stdout.decode()


def test_the_png_shows_the_figure():
    drawn = figure.draw(PAIR, BARS.beliefs)
    image = picture(BARS)
    assert image.size == pytest.approx((3 * drawn.width, 3 * drawn.height), abs=1)
    left, top, width, _ = (round(3 * number) for number in [box(r) for r in svg(BARS, "rect") if r.get("stroke")][1])
    header = np.array(image.crop((left + 12, top + 12, left + width // 2, top + 3 * CARD.header - 6)))
    lettering = np.flatnonzero((header == 255).all(axis=2).any(axis=0))
    assert tuple(header[0, -1]) == ImageColor.getrgb(palette.OBSERVED)
    assert 10 < lettering.min() < 30 and lettering.max() < width / 3


def test_a_png_with_too_much_arc_to_smooth_keeps_its_arcs_and_all_the_rest(monkeypatch):
    source = Source(replace(PAIR, positions={Node("variable", "A"): (0, 0), Node("variable", "B"): (400, 300)}))
    smooth = np.array(picture(source), int)
    monkeypatch.setattr(painting, "MOST_SMOOTHED", 0)
    jagged = np.array(picture(source), int)
    on_the_arc = (smooth == ImageColor.getrgb(figure.GREY.line)).all(axis=2)
    assert on_the_arc.sum() > 3000 and (jagged[on_the_arc] == smooth[on_the_arc]).mean() > 0.99
    assert 0 < (jagged != smooth).any(axis=2).sum() < on_the_arc.sum()


@pytest.mark.parametrize(
    "name",
    [
        "W" * 14,
        "m" * 40,
        "ERRLOWOUTPUT_AND_MORE",
        "Дождь идёт весь день",
        "0123456789" * 4,
        "Widespread x₁ and x₂ or x₃",
    ],
)
def test_a_name_fills_its_header_and_stays_inside(name):
    model = FactorGraph([Variable("X", ("x",), name)])
    source = Source(Document(model), {"X": {"x": 1.0}})
    ((left, top, width, _),) = (box(rect) for rect in svg(source, "rect") if rect.get("stroke"))
    header = np.array(picture(source))[round(3 * top) : round(3 * (top + CARD.header))]
    ink = np.flatnonzero((header < 100).all(axis=2).any(axis=0)) / 3 - left
    assert 0.7 * width < ink.max() < width - 3


@needs_poppler
def test_names_are_as_typed_in_pdf():
    names = [*(name for name in AWKWARD if name != "雨"), "Größe", "Дождь", "βροχή", "x≤1"]  # 雨 needs a font.
    text = pdf_tool(named(names), "pdftotext", "-", "-")
    assert [text.count(name) for name in names] == [3] * len(names)


@needs_poppler
def test_the_pdf_has_the_figures_size_and_carries_its_fonts():
    drawn = figure.draw(PAIR, BARS.beliefs)
    size = re.search(r"([\d.]+) x ([\d.]+) pts", pdf_tool(BARS, "pdfinfo", "-")).groups()
    assert tuple(map(float, size)) == pytest.approx((drawn.width * 72 / 96, drawn.height * 72 / 96), abs=1)
    fonts = pdf_tool(BARS, "pdffonts", "-").splitlines()[2:]
    assert len(fonts) == 3 and all(re.search("(Helvetica|Arial|LiberationSans).* yes yes yes", font) for font in fonts)


@pytest.mark.parametrize(
    ("name", "font"),
    [("Größe ≤ Дождь", ""), ("雨", "CJK SC"), ("湿った草", "CJK JP"), ("비", "CJK KR"), ("x₁", "Arial Unicode")],
)
def test_each_script_asks_for_a_font_of_its_own(name, font):
    first = svg(named([name]), "text")[0].get("font-family", "").split(",")[0]
    assert font in first and bool(first) == bool(font)


def test_a_name_that_looks_like_a_picture_loads_nothing(tmp_path):
    Image.new("RGB", (9, 9), "#ff0000").save(tmp_path / "red.png")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = [tmp_path / "red.png", f"http://127.0.0.1:{listener.getsockname()[1]}/red.png"]
        source = named([f'</title></text><image href="{place}" width="999" height="999"/><text>' for place in places])
        assert not (np.array(picture(source)) == (255, 0, 0)).all(axis=2).any()
        assert b"/Subtype /Image" not in GRAPHS[".pdf"].write(source)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    tags = {element.tag.split("}")[1] for element in ElementTree.fromstring(GRAPHS[".svg"].write(source)).iter()}
    assert tags == {"svg", "title", "rect", "path", "text"}


@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_too_much_to_paint_is_refused(suffix):
    with pytest.raises(TooLarge, match=r"400,000\. Export SVG"):
        GRAPHS[suffix].write(named(["long " * 30_000]))
    with budget.allow(memory=2**20), pytest.raises(TooLarge, match="memory"):
        GRAPHS[suffix].write(named(["long " * 300]))


def test_a_cut_arc_across_a_vast_layout_has_few_dashes():
    positions = {Node("variable", "A"): (0, 0), Node("variable", "B"): (9e8, 9e8)}
    source = Source(Document(PAIR.model, {"B": Do("b0")}, positions))
    assert sum(map(float, svg(source, "path")[0].get("stroke-dasharray").split())) > 1e6
    assert GRAPHS[".pdf"].write(source).startswith(b"%PDF")


def test_a_vast_layout_fits_every_format():
    source = Source(replace(PAIR, positions={Node("variable", "A"): (0, 0), Node("variable", "B"): (9e8, 0)}))
    assert Image.open(io.BytesIO(GRAPHS[".png"].write(source))).width <= painting.LONGEST_SIDE
    assert "SVG" in GRAPHS[".png"].remark(source) and not GRAPHS[".png"].remark(BARS)
    assert GRAPHS[".pdf"].write(source).startswith(b"%PDF")
    coordinates = re.findall(rb"\(([\d.]+),", GRAPHS["-graph.tex"].write(source))
    assert 14_000 < max(map(float, coordinates)) < 16_384  # TeX's largest length.


def test_tikz_escapes_names_and_asks_for_the_engine_that_has_their_letters():
    plain, wide = (GRAPHS["-graph.tex"].write(named(names)).decode() for names in (["$a_1$", "50%", "é'"], ["雨"]))
    assert all(text in plain for text in (r"{\$a\_1\$}", r"{50\%}", r"{é\textquotesingle{}}", "program = pdflatex"))
    assert "{雨}" in wide and "program = lualatex" in wide


def test_painting_can_be_cancelled():
    def cancel(_):
        raise KeyboardInterrupt

    crowded = figure.Figure(
        "", 100, 100, [figure.Text(0, 0, str(i), 9, "#000000", "start", False) for i in range(9999)]
    )
    with budget.allow(watcher=cancel), pytest.raises(KeyboardInterrupt):
        painting.pdf(crowded)


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.name)
def test_an_empty_document_is_refused(export):
    source = Source(Document(BayesNet()))
    assert export.remark(source) == ""
    with pytest.raises(Refusal, match=r"nothing to|no \w+ to export"):
        export.write(source)
