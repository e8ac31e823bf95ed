"""Names that pgmpy, aGrUM and bnlearn write without quotes, though they hold spaces, commas or brackets."""

from collections.abc import Iterable, Sequence

from inference import budget
from inference.errors import BadFile
from inference.formats.text import quote

_BOUND = r'[^,;(){}\[\]"\n]++'
INTERVAL = rf"[(\[\]]{_BOUND}[,;]{_BOUND}[)\[\]]"
"""A state such as (0, 40] from pandas or R, or [0;1.5[ from aGrUM."""
_MOST_WORDS = 30


class SpacedNames:
    """Finds variables in a list that has spaces both between names and within them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {tuple(name.split()): name for name in names}
        self._lengths = {len(words) for words in self._names if len(words) <= _MOST_WORDS}

    def among(self, words: Sequence[str]) -> list[str]:
        """The words as they are, if no reading makes variables of them all."""
        if self._lengths <= {1}:
            return list(words)
        # For each place, the lengths of the names that start there and leave a rest that can be read.
        onward: dict[int, list[int]] = {len(words): []}
        for start in reversed(range(len(words))):
            budget.report()
            fitting = (n for n in self._lengths if start + n in onward)
            if lengths := [n for n in fitting if tuple(words[start : start + n]) in self._names]:
                onward[start] = lengths
        if 0 not in onward:
            return list(words)
        names, start = [], 0
        while start < len(words):
            if len(onward[start]) > 1:
                raise BadFile(f"{quote(' '.join(words))} can be split into variables in two ways. Rename one of them.")
            names.append(self._names[tuple(words[start : (start := start + onward[start][0])])])
        return names
