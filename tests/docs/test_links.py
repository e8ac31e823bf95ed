"""Every relative link leads to a file, and to a heading in it, and every page can be reached."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = [text for token, text in pairwise(tokens(page)) if token.type == "heading_open"]
    words = ["".join(part.content for part in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in words}


def links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    for address in filter(None, (child.attrGet("href") or child.attrGet("src") for child in inline)):
        if not (parts := urlsplit(address)).scheme:
            yield (page.parent / unquote(parts.path)).resolve() if parts.path else page, unquote(parts.fragment)


def broken(page):
    return [(file, name) for file, name in links(page) if not file.exists() or (name and name not in anchors(file))]


def test_every_link_resolves():
    assert [f"{page.name}: {file.name}#{name}" for page in PAGES for file, name in broken(page)] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set((ROOT / "docs").rglob("*.md")) <= {file for file, _ in links(ROOT / "README.md")}
    assert set((ROOT / "docs/images").iterdir()) <= {file for page in PAGES for file, _ in links(page)}


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Bayes' `rule`\n\n[a](#bayes-rule) [b](page.md#other) ![c](gone.png) `[d](code.md)`")
    assert broken(page) == [(page, "other"), (tmp_path / "gone.png", "")]
