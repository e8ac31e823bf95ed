from xml.etree.ElementTree import fromstring

from bayesboard.board.tables import Cell, Note, Row, table


def test_every_part_of_a_table():
    rows = [
        Row([Cell("Gibbs", swatch="#123456"), Cell("0.25", small="[0.2, 0.3]")], "marked", {"row": 3}, focusable=True),
        Row(["Exact", "0.26"]),
        Note("7 more"),
    ]
    assert table(["Method", "P"], rows, labels=1, css_class="figures") == (
        '<table class="figures"><thead><tr><th class="label">Method</th><th>P</th></tr></thead><tbody>'
        '<tr data-row="3" tabindex="0" class="marked">'
        '<td class="label"><span class="swatch" style="background:#123456"></span>Gibbs</td>'
        "<td>0.25<br><small>[0.2, 0.3]</small></td></tr>"
        '<tr><td class="label">Exact</td><td>0.26</td></tr>'
        '<tr class="note"><td colspan="2">7 more</td></tr></tbody></table>'
    )


def test_text_stays_text_wherever_it_stands():
    name = """"><b x='1'>&amp;"""
    html = table([name], [Row([name], data={"name": name}), Row([Cell(name, small=name)]), Note(name)])
    parsed = fromstring(html.replace("<br>", ""))
    assert list(parsed.itertext()) == [name] * 5
    assert parsed.find("tbody/tr").attrib == {"data-name": name}
