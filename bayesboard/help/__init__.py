"""What Help says of each page: what it shows, its gestures and its terms.

pages/NAME.toml has a page's `about`, and picks its `gestures` from gestures.toml and its `terms` from glossary.toml.
All the words are Markdown. `about` names no control, since a published page shows it too.
The manual has the same words: after a change here, run `python -m docs.from_help`.
"""

import json
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from markdown_it import MarkdownIt

from bayesboard.editor.setups import LESSONS, PAGES

MODULE = "board/vendor/help.js"
STYLE = (files(__name__) / "help.css").read_text("utf-8")

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


@cache
def source(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{name}.toml").read_text("utf-8"))


def gestures_in_app(name: str) -> dict[str, Any]:
    group = source("gestures")[name]
    return group | {"to": group["to"] | group.get("in-app", {})}


@cache
def html(page: str) -> str:
    return _article(page, [gestures_in_app(name) for name in source(f"pages/{page}")["gestures"]])


@cache
def module() -> bytes:
    """Every page's help, which a browser fetches once."""
    articles = {page: html(page) for page in PAGES | LESSONS}
    return f"export default {json.dumps({'style': STYLE, 'articles': articles})};".encode()


def published(page: str) -> str:
    """A published page has controls of its own: the live board's for the workbench, and a recording's for the rest."""
    live = ["observe", "options", "dynamic", "board", "scenes", "look"]
    return _published(page, live if page == "workbench" else ["recorded", "scenes"])


def published_timeline() -> str:
    """For the live board of a dynamic network."""
    return _published("time", ["timeline", "dynamic", "scenes", "look"])


def _published(page: str, gestures: Sequence[str]) -> str:
    return _article(page, [source("gestures")[name] for name in gestures])


def _article(page: str, groups: Sequence[Mapping[str, Any]]) -> str:
    entry, glossary = source(f"pages/{page}"), source("glossary")
    return (
        f'<article class="help"><h2>{(PAGES | LESSONS)[page]}</h2>{_MARKDOWN.render(entry["about"])}'
        f'<div class="columns"><section><h3>Gestures</h3>{"".join(_group(one, one is groups[0]) for one in groups)}'
        f'</section><section class="terms"><h3>Terms</h3>{_list({term: glossary[term] for term in entry["terms"]})}'
        "</section></div></article>"
    )


def _group(group: Mapping[str, Any], is_open: bool) -> str:
    return f"<details{' open' * is_open}><summary>{group['title']}</summary>{_list(group['to'])}</details>"


def _list(entries: Mapping[str, str]) -> str:
    inline = _MARKDOWN.renderInline
    items = (f"<div><dt>{inline(name)}</dt> <dd>{inline(text)}</dd></div>" for name, text in entries.items())
    return f"<dl>{''.join(items)}</dl>"
