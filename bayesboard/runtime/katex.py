"""KaTeX as an ES module, for notes. It is the copy that Streamlit sets formulas with, so nothing is downloaded."""

import json
from functools import cache

from bayesboard.runtime import compat

PATH = "board/vendor/katex.js"
"""As board/recorded/tex.js imports it."""


@cache
def module() -> bytes:
    script, css = compat.katex()
    return f"{script}\nexport const sheet = new CSSStyleSheet();\nsheet.replaceSync({json.dumps(css)});".encode()
