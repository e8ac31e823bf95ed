"""The fonts to ask for. The first that is installed is used.

For a letter that this font lacks, vl-convert takes any that has it, be it serif or bold. So other scripts ask by name.
"""

import re

USUAL = "Helvetica, Arial, sans-serif"
"""vl-convert brings Liberation Sans, which has their widths."""

_SCRIPTS = {
    r"[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]": "Noto Sans CJK KR, Apple SD Gothic Neo, Malgun Gothic",
    r"[\u3040-\u30ff]": "Noto Sans CJK JP, Hiragino Sans, Yu Gothic",
    r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]": "Noto Sans CJK SC, PingFang SC, Hiragino Sans GB, Microsoft YaHei",
    # All but Latin, Greek, Cyrillic and the commonest signs.
    r"[^ -\u017f\u0384-\u03ce\u0400-\u045f–—‘’“”•…€←↑→↓−√∞≈≠≤≥]": "Arial Unicode MS, Segoe UI, DejaVu Sans",
}


def special(text: str) -> str | None:
    """None if the usual fonts have every letter."""
    wanted = [families for letters, families in _SCRIPTS.items() if re.search(letters, text)]
    return ", ".join([*wanted, USUAL]) if wanted else None
