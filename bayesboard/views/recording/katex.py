"""KaTeX for a published page. It is the copy that the app itself sets formulas with, so nothing is downloaded."""

import json
from functools import cache

from bayesboard.runtime import compat


@cache
def _module() -> bytes:
    script, css = compat.katex()
    return f"{script}\nexport const sheet = new CSSStyleSheet();\nsheet.replaceSync({json.dumps(css)});".encode()


def libraries() -> dict[str, bytes]:
    """By the path that board/recorded/tex.js imports."""
    return {"board/vendor/katex.js": _module()}
