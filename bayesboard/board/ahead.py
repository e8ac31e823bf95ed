"""pyvis and Altair do not run in a browser, so what a published page needs of them is made when it is published."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from hashlib import sha256
from typing import ParamSpec

P = ParamSpec("P")

supplied: dict[str, str] = {}
"""In a published page: what was collected."""
_collected: ContextVar[dict[str, str] | None] = ContextVar("collected", default=None)


def made_ahead(make: Callable[P, str]) -> Callable[P, str]:
    """For a function of plain data, which imports its library only when it is called."""

    @wraps(make)
    def made(*arguments: P.args, **options: P.kwargs) -> str:
        if not supplied and _collected.get() is None:
            return make(*arguments, **options)
        key = sha256(json.dumps([make.__module__, make.__name__, arguments, options]).encode()).hexdigest()
        text = supplied.get(key) or make(*arguments, **options)
        if (collected := _collected.get()) is not None:
            collected[key] = text
        return text

    return made


@contextmanager
def collecting() -> Iterator[dict[str, str]]:
    collected: dict[str, str] = {}
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
