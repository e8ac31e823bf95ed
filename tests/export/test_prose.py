"""A scene's note as HTML."""

from html.parser import HTMLParser

import pytest

from bayesboard.export.prose import note_html


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(html)
    return found


def test_markdown_and_tex():
    html = note_html("**Explaining away**: $P(a_1 \\mid b) < *x*$ costs \\$5\n\n$$\n\\sum_x f(x)\n$$\n\n- one")
    assert "<strong>Explaining away</strong>" in html and "costs $5" in html and "<li>one</li>" in html
    assert '<span class="tex">P(a_1 \\mid b) &lt; *x*</span>' in html
    assert '<span class="tex display">\\sum_x f(x)</span>' in html


@pytest.mark.parametrize(
    "note",
    [
        "</script><script>alert(1)</script>",
        '<img src="https://example.org/a.png">',
        "![<b>a</b>](https://example.org/a.png)",
        "![a][b]\n\n[b]: https://example.org/a.png",
        "[a](javascript:alert(1)) [b](data:text/html,x) [c](file:///notes) [d](//example.org) <javascript:alert(1)>",
        "$</span><img src=x>$ $$<img src=x>$$",
    ],
)
def test_nothing_is_run_or_fetched(note):
    assert {name for name, _ in tags(note_html(note))} <= {"p", "span"}


def test_a_link_opens_in_a_new_tab():
    link = {"href": "https://example.org/?a=%22b", "target": "_blank", "rel": "noopener noreferrer"}
    assert tags(note_html('[notes](https://example.org/?a="b)')) == [("p", {}), ("a", link)]


def test_prices_are_not_formulas():
    assert note_html("From $5 to $10") == "<p>From $5 to $10</p>\n"
