"""What other tools fill in where the author gave no title or label. It must not hide a real name."""

import re

_TITLE = re.compile(
    r"(?:sub|network|untitled|unnamed|unknown|new_?network|mynetwork|internal[-_]?network"
    r"|agrum_bn|anonymousbn|fastprototype|no_name(?:_network)?|bn_model)(?:_?[0-9]+)?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"(?:Node|[Ss]tate)[0-9]+")


def first_title(*candidates: str) -> str:
    """Nothing if all are placeholders, and then the file's name serves."""
    return next((title for title in candidates if title.strip() and not _TITLE.fullmatch(title.strip())), "")


def shown(name: str, label: str) -> str:
    return name if not label or _LABEL.fullmatch(label) else label
