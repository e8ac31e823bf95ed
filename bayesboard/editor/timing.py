"""What each gesture on the timeline does."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.editor.setups.time import Time
from inference import edits
from inference.errors import NoEstimate
from inference.formats import sequences
from inference.table_names import quoted
from inference.temporal.edits import observe_at, set_slices, with_timeline
from inference.temporal.simulation import simulate
from inference.timeline import Timeline

Event = dict[str, Any]


def refuse_unfinished(session: Session) -> None:
    """The table's last complete numbers would give answers that are out of date."""
    for name in session.work.drafts:
        raise NoEstimate(f"No answers until the table of {quoted(session.document.model, name)} is complete.")


def _observe(session: Session, event: Event) -> None:
    if event["slice"] is not None:
        session.slice = event["slice"]
    session.edit(observe_at, event["variable"], event["slice"] or 0, event["state"])


def _resize(session: Session, event: Event) -> None:
    before = session.document.timeline
    session.edit(set_slices, event["slices"])
    slices = session.document.timeline.slices
    if any(len(row) > slices for row in before.observed.values()):
        session.tell([f"What was observed after slice {slices - 1:,} is gone. Undo brings it back."])


def _mark(session: Session, event: Event) -> None:
    session.slice = event["slice"]
    if "asked" in event:
        Time(session).asked = event["asked"]


def _follow(session: Session, event: Event) -> None:
    setup = Time(session)
    setup.variable = event["variable"]
    if event.get("state") is None:
        setup.reset("state")
    else:
        setup.state = event["state"]


def clear(session: Session) -> None:
    """All that was observed or simulated. The slices stay."""
    document = session.document
    if document.observations or document.timeline.truth:
        session.edit(lambda old: with_timeline(edits.retract(old, old.evidence), Timeline(old.timeline.slices)))
        session.notice = Notice("The timeline is cleared.", "info", ("Undo", session.undo))


def simulate_truth(session: Session, slices: int | None = None) -> None:
    """Draw a history, and observe its sensors in place of all that was observed. Each time it is another history."""
    session.cells.flush()
    document, setup = session.document, Time(session)
    model, slices = document.model, slices or document.timeline.slices
    truth = simulate(model, slices, setup.seed)
    observed = {name: truth[name] for name in setup.sensors if name in model.in_time}
    evidence = {name: truth[name][0] for name in setup.sensors if name in model.outside_time}
    session.commit(with_timeline(replace(document, evidence=evidence), Timeline(slices, observed, truth)))
    setup.seed += 1
    if document.observations and not document.timeline.truth:  # They were the user's own.
        session.notice = Notice("The simulation replaces what was observed.", "info", ("Undo", session.undo))


def read_sequence(session: Session, text: str | bytes) -> None:
    """In place of the timeline. Text that is refused changes nothing."""
    session.cells.flush()
    observed, slices, notes = sequences.read(text, session.document.model)
    session.commit(with_timeline(session.document, Timeline(slices, observed)))
    session.tell(notes)


REPEATABLE: dict[str, Callable[[Session, Event], None]] = {
    "observe-at": _observe,
    "set-slices": _resize,
    "mark-slice": _mark,
    "follow-variable": _follow,
    "clear-timeline": lambda session, _: clear(session),
}
"""Twice is the same as once, so a host may try them ahead without knowing which it has applied."""
GESTURES: dict[str, Callable[[Session, Event], None]] = {
    **REPEATABLE,
    "simulate": lambda session, _: simulate_truth(session),
    "paste-sequence": lambda session, event: read_sequence(session, event["text"]),
}
