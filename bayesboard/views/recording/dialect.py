"""The pages' Markdown as HTML. It has Streamlit's colours and icons, and two dollars set a formula within the line."""

import re
from functools import lru_cache

from markdown_it.rules_inline import StateInline

from bayesboard.export import prose

_DIRECTIVE = re.compile(r":(?:material/(\w+):|([a-z-]+)\[)")
_STYLES = ("green", "orange", "red", "gray", "small")
"""Classes of recorded.css."""
_ICONS = {"check_circle": "✓", "cancel": "✕", "warning": "⚠\ufe0e"}
"""Streamlit's font of icons is too large to carry."""


def _directive(state: StateInline, silent: bool) -> bool:
    """Users' text never has one, since text.markdown breaks it up."""
    if not (found := _DIRECTIVE.match(state.src, state.pos, state.posMax)):
        return False
    icon, style = found.groups()
    if icon not in _ICONS and style not in _STYLES:
        raise NotImplementedError(f"A published page cannot show {found[0]}")
    end = found.end() - 1 if icon else state.md.helpers.parseLinkLabel(state, found.end() - 1)
    if end < 0:
        return False
    if icon and not silent:
        state.push("text", "", 0).content = _ICONS[icon]
    elif not silent:
        state.push("span_open", "span", 1).attrs = {"class": style}
        limit, state.pos, state.posMax = state.posMax, found.end(), end
        state.md.inline.tokenize(state)
        state.posMax = limit
        state.push("span_close", "span", -1)
    state.pos = end + 1
    return True


_PARSER = prose.parser().disable("math_block")
_PARSER.inline.ruler.push("directive", _directive)
_PARSER.add_render_rule("math_inline_double", lambda _, tokens, i, *__: prose.tex(tokens[i].content))


@lru_cache(maxsize=1024)
def html(markdown: str) -> str:
    return str(_PARSER.render(markdown)).strip()


def inline_html(markdown: str) -> str:
    return str(_PARSER.renderInline(markdown))
