"""What matters, beside the graph; and the way back from impossible evidence."""

from functools import partial

from bayesboard.board.matters import curve, pane, words
from bayesboard.board.player.keyframes import Json
from bayesboard.editor import matters
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from inference import edits
from inference.errors import ImpossibleEvidence, Refusal


def data(session: Session, editable: bool) -> Json:
    """Nothing unless it is the open pane. A reader could not open it again, and so cannot close it."""
    if session.selection.pane != matters.PANE:
        return {}
    curve.spec(1.0)  # A page must carry it, though no bar has been chosen yet.
    return pane.data(session) | {"fixed": not editable}


def way_back(session: Session) -> Notice | None:
    try:
        session.exact()
    except ImpossibleEvidence:
        if (found := matters.conflicting(session)) and found.findings:
            name, label = words.retractions(found.findings)[0]
            return Notice(words.conflict(found), action=(label, partial(session.edit, edits.retract, [name])))
    except Refusal:
        pass
    return None
