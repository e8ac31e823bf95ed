"""The cards' answer to a click on a state, by a route of its own and ahead of the click itself.

Streamlit keeps the browser busy for some 40 ms on any rerun, so the cards are painted before it hears of the click.
Nothing is changed here: the click is tried on a copy of the session.
"""

import time
from collections.abc import Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bayesboard.board.graph.data import answers
from bayesboard.editor.gestures import GESTURES
from bayesboard.editor.history import History
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.session import Session
from bayesboard.runtime import launch
from bayesboard.runtime.connection import TABS, Connection
from inference import budget
from inference.errors import Refusal

_LONGEST_SECONDS = 0.5


def preview(tab: Connection, click: Mapping[str, str]) -> dict[str, Any] | None:
    """None where the page must answer: under Predict, for a refusal, or for work that needs a progress bar."""
    session, deadline = tab.session, time.monotonic() + _LONGEST_SECONDS
    twin = Session(History(session.work))
    if session.view.predict or twin.work.drafts or twin.question != click.get("question"):
        return None

    def hurry(_: float | None) -> None:
        if time.monotonic() > deadline:
            raise Cancelled("This needs a progress bar.")

    GESTURES["observe"](twin, {name: click.get(name, "") for name in ("node", "state", "mode")})
    try:
        with budget.allow(launch.memory(), hurry):
            twin.exact()
    except Refusal:
        return None
    tab.previewed = twin
    return None if twin.notice else {**answers(twin, like=session), "question": twin.question}


def _serve(request: Request) -> Response:
    tab = TABS.get(request.path_params["token"])
    return JSONResponse(preview(tab, request.query_params) if tab else None, headers={"Cache-Control": "no-store"})


ROUTE = Route("/{base:path}_preview/{token}", _serve)
