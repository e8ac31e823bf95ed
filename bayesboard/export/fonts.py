"""The fonts to ask for. The first that is installed is used.

For a letter that this font lacks, vl-convert takes any that has it, be it serif or bold. So other scripts ask by name.
"""

import re

USUAL = "Helvetica, Arial, sans-serif"
"""vl-convert brings Liberation Sans, which has their widths."""

_EAST_ASIAN = {
    r"[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]": "Noto Sans CJK KR, Apple SD Gothic Neo, Malgun Gothic",
    r"[\u3040-\u30ff]": "Noto Sans CJK JP, Hiragino Sans, Yu Gothic",
    r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]": "Noto Sans CJK SC, PingFang SC, Hiragino Sans GB, Microsoft YaHei",
}
# All but Latin, Greek, Cyrillic and the commonest signs.
_UNUSUAL = re.compile(r"[^ -\u017f\u0384-\u03ce\u0400-\u045f–—‘’“”•…€←↑→↓−√∞≈≠≤≥]")
_BROAD = "Arial Unicode MS, Segoe UI, DejaVu Sans"


def special(text: str) -> str | None:
    """None if the usual fonts have every letter."""
    return ", ".join([*_east_asian(text), _BROAD, USUAL]) if _UNUSUAL.search(text) else None


def widening(text: str) -> float:
    """How much wider than in the usual fonts the text may come out. DejaVu Sans is a wide font."""
    return 1.2 if _UNUSUAL.search(text) and not _east_asian(text) else 1


def _east_asian(text: str) -> list[str]:
    return [families for letters, families in _EAST_ASIAN.items() if re.search(letters, text)]
