"""A new server gets ready while its first visitor's browser is still starting Streamlit."""

import gc
from functools import cache
from threading import Thread

from bayesboard.editor.session import Session


def _rehearse() -> None:
    """Draw the opening screen for nobody. That loads pyvis, Altair and pandas, and builds the race's charts."""
    gc.set_threshold(10_000)
    import bayesboard.views.workbench.page  # noqa: F401
    from bayesboard.board.standalone.host import Host

    list(Host(Session().document).changes())
    calm_the_collector()


_rehearsal = Thread(target=_rehearse, daemon=True)
start = _rehearsal.start


def wait() -> None:
    """Two threads that import one library may each see it half loaded."""
    if _rehearsal.is_alive():
        _rehearsal.join()


@cache
def calm_the_collector() -> None:
    """Once the libraries are loaded. Searching their objects for garbage would stop every user for 0.15 s at a time."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)
