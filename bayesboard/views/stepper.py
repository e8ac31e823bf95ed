"""Back and forward through a trace, under the transport bar."""

from collections.abc import Hashable
from secrets import token_hex

from bayesboard.editor.fields import Choice
from bayesboard.editor.view import Setup
from bayesboard.views.transport import STEP_SECONDS, Steps, transport


def stepper(setup: Setup, name: str, count: int, subject: Hashable, *, start: int = 0, noun: str = "Step") -> int:
    """The index of the step to show, below `count`. It returns to `start` when `subject` changes."""
    session, step = setup.session, setup.position(name, count, subject, start)
    index = step.value
    for press in session.take_presses():
        wanted = press if isinstance(press, int) else index + (1 if press == "forward" else -1)
        index = max(0, min(wanted, count - 1))
    step.change(index)
    speed = Setup(session, setup.page, {"speed": Choice(list(STEP_SECONDS), "Normal")})["speed"]
    trace = session.memo("stepped trace", (step.name, subject), lambda: token_hex(4))
    transport(step.name, speed, Steps(index, count, noun, trace))
    return index
