"""Pages run without a browser, by Streamlit's AppTest."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest

from bayesboard.editor.history import Work
from bayesboard.editor.session import Session
from bayesboard.runtime.connection import Connection

ROOT = Path(__file__).parents[1]


def open_page(script="pages/workbench.py", document=None):
    """The whole app, on that page, after one run. Its session is `at.session_state.session`."""
    at = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    at.session_state.session = session = Session()
    if document:
        session.open(Work(document))
    at.session_state.connection = Connection(session, restored=True)
    return run(at.switch_page(script))


def run(at):
    """Takes an AppTest or one of its widgets."""
    at = at.run()
    assert not at.exception, "\n".join([at.exception[0].message, *at.exception[0].stack_trace])
    return at


def canvas(at):
    """What was sent to the canvas."""
    [element] = [element for element in at.get("bidi_component") if element.proto.component_name.endswith("canvas")]
    return json.loads(element.proto.json)
