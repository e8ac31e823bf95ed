"""A bound on what all users hold together, undo included. A small file can describe a very large model."""

import gc
from threading import Lock
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from bayesboard.runtime import launch
from inference.budget import MIB, format_bytes
from inference.document import Document
from inference.errors import TooLarge
from inference.factor import Table
from inference.timeline import Timeline, timeline_bytes

_JOBS = 4
"""The bound, as a multiple of what one job may use."""
_SMALL = MIB
"""Always let in, so that one user's large models never stop another's homework."""

_held: WeakValueDictionary[int, Table] = WeakValueDictionary()
_timelines: WeakSet[Timeline] = WeakSet()
_cases: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_lock = Lock()


def _used() -> int:
    return sum(table.nbytes for table in _held.values()) + timeline_bytes(_timelines) + sum(_cases.values())


def admit(document: Document) -> None:
    """Count its tables and its timeline for as long as anyone keeps them, or refuse it. Its scenes are not counted."""
    model, timeline = document.model, document.timeline
    with _lock:
        new = {id(factor.table): factor.table for factor in model.factors.values() if id(factor.table) not in _held}
        if (size := sum(table.nbytes for table in new.values())) > _SMALL:
            _make_room(size, "tables")
            _held.update(new)
        if timeline not in _timelines and timeline_bytes([timeline]) > _SMALL:
            if (size := timeline_bytes([timeline], beyond=_timelines)) > _SMALL:
                _make_room(size, "timelines")
            _timelines.add(timeline)


def admit_cases(holder: object, size: int) -> None:
    with _lock:
        if size > _SMALL and holder not in _cases:
            _make_room(size, "cases")
            _cases[holder] = size


def _make_room(size: int, what: str) -> None:
    limit = _JOBS * launch.memory()
    if _used() + size > limit:
        gc.collect()  # Closed tabs may be waiting for the collector.
    if _used() + size > limit:
        raise TooLarge(
            f"The server has no room for {format_bytes(size)} more of {what}: its users may hold "
            f"{format_bytes(limit)} together. Close tabs with large models, or start it with a higher --memory."
        )
