"""The steps of a trace whose rounds are each made of messages or updates."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate


class Timeline:
    """Step 0 is the start and the last is the end. Between them come the parts of each round before any gap."""

    def __init__(self, sizes: Sequence[int], last_round: int) -> None:
        """`sizes` are the numbers of parts in the kept rounds: the first few, from round 0, and then `last_round`."""
        self.skipped = last_round + 1 - len(sizes)
        self._ends = list(accumulate(sizes[: -1 if self.skipped else None]))

    def __len__(self) -> int:
        return self._ends[-1] + 2

    def locate(self, step: int) -> tuple[int, int]:
        """Which kept round it is in, and how many of that round's parts are then done: 0 at the start and the end."""
        if not 0 < step <= self._ends[-1]:
            return -1 if step else 0, 0
        index = bisect_left(self._ends, step)
        return index, step - self._ends[index - 1]
