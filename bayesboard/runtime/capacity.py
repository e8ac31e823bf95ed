"""A bound on the tables that all users hold together, undo included. A small file can describe a very large model."""

import gc
from threading import Lock
from weakref import WeakValueDictionary

from bayesboard.runtime import launch
from inference.budget import MIB, format_bytes
from inference.errors import TooLarge
from inference.factor import Table
from inference.model import Model

_JOBS = 4
"""The bound, as a multiple of what one job may use."""
_SMALL = MIB
"""Always let in, so that one user's large models never stop another's homework."""

_held: WeakValueDictionary[int, Table] = WeakValueDictionary()
_lock = Lock()


def _used() -> int:
    return sum(table.nbytes for table in _held.values())


def admit(model: Model) -> None:
    """Count the model's tables for as long as anyone keeps them, or refuse it."""
    limit = _JOBS * launch.memory()
    with _lock:
        new = {id(factor.table): factor.table for factor in model.factors.values() if id(factor.table) not in _held}
        size = sum(table.nbytes for table in new.values())
        if size <= _SMALL:
            return
        if _used() + size > limit:
            gc.collect()  # Closed tabs may be waiting for the collector.
        if _used() + size > limit:
            raise TooLarge(
                f"The server has no room for {format_bytes(size)} more of tables: its users may hold "
                f"{format_bytes(limit)} together. Close tabs with large models, or start it with a higher --memory."
            )
        _held.update(new)
