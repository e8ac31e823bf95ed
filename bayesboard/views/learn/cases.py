"""The Cases tab."""

from bayesboard.editor.session import Session
from bayesboard.views.learn.shared import Picture


def show(session: Session) -> Picture:
    return Picture()
