"""The list of a folder's pages."""

import re
from collections.abc import Mapping
from html import escape, unescape
from urllib.parse import quote

NAME = "index.html"
HEAD_BYTES = 2**14
"""So much of a page says whose it is."""
_MARK = '<meta name="generator" content="Bayesboard">'
_STYLE = "body { font: 1.1rem/1.8 system-ui, sans-serif; max-width: 40rem; margin: 2rem auto; padding: 0 1rem; }"


def title_of(head: bytes) -> str | None:
    """None unless these are the first bytes of a page that we made."""
    found = re.search(f"{_MARK}.*?<title>([^<]*)", head[:HEAD_BYTES].decode(errors="replace"), re.DOTALL)
    return unescape(found[1]) if found else None


def write(title: str, pages: Mapping[str, str]) -> bytes:
    """`pages` has titles by file name. Where two are alike, the names tell them apart."""
    titles = list(pages.values())
    items = "".join(
        f'<li><a href="{quote(name)}">{escape(text if titles.count(text) == 1 else f"{text} ({name})")}</a></li>\n'
        for name, text in pages.items()
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
{_MARK}
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
<ul>
{items}</ul>
</html>
""".encode()
