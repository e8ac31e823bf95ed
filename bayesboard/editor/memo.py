"""Results that are kept until their inputs change."""

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar

from inference.errors import Refusal

T = TypeVar("T")

CANCELLED = "The computation was cancelled."


class Cancelled(Refusal):
    """The user stopped a long job."""


class Memo:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any, Refusal | None]] = {}
        self.halted = False
        """Long jobs stay cancelled until the document changes or the user resumes."""

    def __call__(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        """The last result (or refusal) kept under `name`, computed again only when `inputs` differ."""
        kept = self._kept.get(name)
        if kept is None or kept[0] != inputs or (isinstance(kept[2], Cancelled) and not self.halted):
            del kept
            self.forget(name)
            try:
                self._kept[name] = (inputs, compute(), None)
            except Refusal as refusal:
                self._kept[name] = (inputs, None, copy(refusal))  # Not its frames and their tables.
        _, result, refused = self._kept[name]
        if refused:
            raise copy(refused)
        return result

    def take_over(self, other: "Memo") -> None:
        """All that it has kept, in place of what is kept here under the same names."""
        self._kept |= other._kept

    def kept(self, name: str) -> object:
        return self._kept.get(name, (None, None))[1]

    @property
    def has_cancelled(self) -> bool:
        return any(isinstance(refusal, Cancelled) for _, _, refusal in self._kept.values())

    def forget(self, name: str) -> None:
        self._kept.pop(name, None)

    def forget_all(self, prefix: str) -> None:
        self._kept = {name: kept for name, kept in self._kept.items() if not name.startswith(prefix)}
