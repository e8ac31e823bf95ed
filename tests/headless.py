"""Pages run without a browser, by Streamlit's AppTest."""

import base64
import json
import re
from pathlib import Path

import numpy as np

from bayesboard.editor.history import Work
from bayesboard.editor.session import Session
from bayesboard.runtime import compat
from bayesboard.runtime.connection import Connection
from bayesboard.views.recording.settings import WIDGETS

ROOT = Path(__file__).parents[1]
PREDICT = {"predict": True}


def open_page(script="pages/workbench.py", document=None):
    """The whole app, on that page, after one run. Its session is `at.session_state.session`."""
    at = compat.app_test(ROOT / "app.py")
    at.default_timeout = 120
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


def control(at, name):
    """The widget that is bound to this setting, such as "sample-seed"."""
    [found] = {
        w.key: w for kind in WIDGETS for w in getattr(at, kind) if re.fullmatch(rf"{name}-v\d+", w.key or "")
    }.values()
    return found


def set_up(at, **values):
    """Work the open page's controls, one after another."""
    for name, value in values.items():
        run(control(at, f"{at.session_state.session.view.page}-{name}").set_value(value))
    return at


def sent(at, component):
    """The data of one of our components."""
    [element] = [element for element in at.get("bidi_component") if element.proto.component_name.endswith(component)]
    return json.loads(element.proto.json)


def canvas(at):
    return sent(at, "canvas")


def go(at, where, times=1):
    """Press "forward", "back", "first" or "last" on the stepper's bar."""
    for _ in range(times):
        ends = {"first": 0, "last": sent(at, "transport")["steps"]["count"] - 1}
        at.session_state.session.presses.append(ends.get(where, where))
        run(at)
    return at


def stream(at):
    """The run on the page's stage."""
    token = sent(at, "stage")["source"]["run"]
    return next(stream for stream in at.session_state.connection.streams.values() if stream.token == token)


def keyframe(at):
    """What the stage shows."""
    return stream(at).playback.keyframe_at(sent(at, "stage")["source"]["count"])


def rest_at(at, count):
    """As when the browser has played or stepped to that count."""
    stream(at).receive({"type": "rest", "count": count})
    return run(at)


def step(at):
    return rest_at(at, keyframe(at)["count"] + 1)


def columns(rows):
    """Of one data set of a keyframe's chart."""
    return {
        name: column if isinstance(column, list) else np.frombuffer(base64.b64decode(column))
        for name, column in rows["columns"].items()
    }


def keep_open(at, menu):
    """For the next run. AppTest forgets that a menu of the bar is open."""
    at.session_state[f"chrome-menu-{menu}-{at.session_state.get('menus closed', 0)}"] = True
    return at


def switch_predict(at, on):
    """It is switched on under Present, and off on the bar."""
    if on:
        keep_open(run(keep_open(at, "Present")), "Present")
    [switch] = [toggle for toggle in at.toggle if toggle.label == "Predict"]
    return run(switch.set_value(on))
