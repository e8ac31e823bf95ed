"""The gallery's prepared lectures, each a document with scenes."""

from collections.abc import Callable
from functools import cache

from bayesboard.decks import approximate, decisions, exact, introduction, learning, time
from inference.document import Document
from inference.errors import unknown

DECKS: dict[str, Callable[[], Document]] = {
    "introduction": introduction.lecture,
    "exact-inference": exact.lecture,
    "approximate-inference": approximate.lecture,
    "decisions": decisions.lecture,
    "time": time.lecture,
    "learning": learning.lecture,
}


@cache
def deck_document(name: str) -> Document:
    if name not in DECKS:
        raise unknown("a deck", name, DECKS)
    return DECKS[name]()
