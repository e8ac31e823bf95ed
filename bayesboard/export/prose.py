"""Markdown as HTML, for a page that has no Streamlit to do it. board/recorded/tex.js sets the formulas."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)


def tex(source: str, display: bool = False) -> str:
    """A formula, which reads as its source until it is set."""
    return f'<span class="tex{" display" * display}">{escape(source.strip())}</span>'


def _link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    tokens[index].attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return str(renderer.renderToken(tokens, index, options, env))


def parser(prices: bool = False) -> MarkdownIt:
    """HTML stays text, an image is its description, and a link leads only to the web or to mail.

    With `prices`, a dollar sign before a digit ends no formula, so “$5 and $10” is text.
    """
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=not prices, double_inline=True)
    markdown.validateLink = lambda url: bool(_SAFE_LINK.match(url))  # type: ignore[method-assign]
    markdown.add_render_rule("link_open", _link)
    markdown.add_render_rule("image", lambda _, tokens, i, *__: escape(tokens[i].content))
    markdown.add_render_rule("math_inline", lambda _, tokens, i, *__: tex(tokens[i].content))
    for rule in ("math_block", "math_inline_double"):
        markdown.add_render_rule(rule, lambda _, tokens, i, *__: tex(tokens[i].content, display=True))
    return markdown


_NOTES = parser(prices=True)


def note_html(markdown: str) -> str:
    """A user's note."""
    return str(_NOTES.render(markdown))
