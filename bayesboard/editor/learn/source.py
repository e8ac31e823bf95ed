"""The cases that the Learn page works on: those kept with the document, else generated ones, else the tab's own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bayesboard.editor.learn import storing
from bayesboard.editor.learn.held import Held, signature
from bayesboard.editor.renaming import Renaming
from bayesboard.editor.setups.learn_cases import LearnCases
from inference.errors import Refusal, TooLarge
from inference.formats import own_name
from inference.learning.cases.files import read_sheet
from inference.learning.cases.matching import Correction, Matching, match
from inference.learning.cases.sheet import Sheet
from inference.learning.dataset import Dataset
from inference.learning.generating import generate
from inference.learning.writing import write_cases
from inference.model import Variable

if TYPE_CHECKING:
    from bayesboard.editor.session import Session

PASTED = "Pasted cases"
_GENERATED_CELLS = 25_000_000


def has_cases(session: "Session") -> bool:
    return bool(LearnCases(session).kept or is_generated(session) or session.held)


def is_generated(session: "Session") -> bool:
    setup = LearnCases(session)
    return bool(setup.generated and not setup.kept and session.document.model.variables)


def brought(session: "Session") -> Held | None:
    """The cases in use, unless they are generated. Raises a refusal if a document's own cannot be read."""
    setup, held = LearnCases(session), session.held
    if not (text := setup.kept):
        return None if is_generated(session) else held
    if held and held.kept_as == text:
        return held
    said = setup.corrections
    return session.memo("cases: kept", (text, said), lambda: storing.from_document(text, said))


def matching(session: "Session", held: Held) -> Matching:
    inputs = _inputs(session, held)
    return session.memo("cases: matching", inputs, lambda: match(*inputs))


def _inputs(session: "Session", held: Held) -> tuple[Sheet, tuple[Variable, ...], Mapping[str, Correction]]:
    return held.sheet, held.candidates(session.document.model), held.corrections


def dataset(session: "Session") -> Dataset:
    """The same one until the cases or their matching change. Raises a refusal if a value has yet to be matched."""
    if held := brought(session):
        matched, last = matching(session, held), session.memo.kept("cases: dataset")
        return session.memo("cases: dataset", matched, lambda: _unless_same(matched.dataset(), last))
    if not is_generated(session):
        raise Refusal("There are no cases to learn from yet.")
    setup, model = LearnCases(session), session.document.model
    recipe = model, setup.generated, setup.missing, setup.hidden, setup.seed, setup.slices

    def draw() -> Dataset:
        cells = setup.generated * (len(model.variables) + len(model.in_time) * (setup.slices - 1))
        if cells > _GENERATED_CELLS:
            raise TooLarge(
                f"That is {cells:,} cells; the app generates up to {_GENERATED_CELLS:,}. Ask for fewer cases."
            )
        drawn = generate(*recipe)
        session.admit_cases(drawn, 2 * cells + drawn.rows.nbytes)
        return drawn

    return session.memo("cases: dataset", recipe, draw)


def _unless_same(new: Dataset, last: object) -> Dataset:
    """Accepting a network makes new variables the model's. What was learned from the cases then still holds."""
    if (
        isinstance(last, Dataset)
        and np.array_equal(last.rows, new.rows)
        and list(last.variables.values()) == list(new.variables.values())
        and np.array_equal(np.asarray(last.weights), np.asarray(new.weights))
        and all(np.array_equal(last.codes[name], codes) for name, codes in new.codes.items())
    ):
        return last
    return new


def title(session: "Session") -> str:
    """What to call a network that is learned from them."""
    if not (held := brought(session)) or held.name == storing.KEPT:
        return session.document.title
    name = own_name(held.name)
    return (name.stem if name.suffix else "") or "Learned network"


def hold(session: "Session") -> None:
    """Before the model changes, so that cases which were generated from it stay as they are."""
    if is_generated(session):
        data = write_cases(drawn := dataset(session))
        held = Held(
            data,
            f"Cases drawn from {session.document.title}",
            {"header": 1, "skip": []},
            read_sheet(data, header=1, skip=()),
        )
        session.admit_cases(held.sheet, held.size)
        columns = zip(held.sheet.columns, drawn.variables, strict=True)
        said = {column.heading: Correction("variable", name, edges=()) for column, name in columns}
        session.held, LearnCases(session).generated = replace(held, corrections=said), 0
    elif (own := brought(session)) and own.namesakes:
        learned = set(map(signature, dataset(session).variables.values()))
        put(session, replace(own, namesakes=own.namesakes - learned))


def take(session: "Session", data: bytes, name: str, encoding: str | None = None) -> None:
    """In place of any others, whose corrections hold for columns of the same heading. A refusal changes nothing."""
    held = Held.read(data, name.encode(errors="replace").decode(), encoding)
    with suppress(Refusal):
        if last := brought(session):
            headings = {column.heading for column in held.sheet.columns}
            held = replace(held, corrections={h: said for h, said in last.corrections.items() if h in headings})
    take_held(session, held)


def way_back(session: "Session") -> tuple[str, Callable[[], None]]:
    """A notice's offer to bring back the present cases. Undo does not cover them."""
    held, setup = session.held, LearnCases(session)
    before = {name: setup.get(name) for name in ("kept", "corrections", "generated")}

    def put_back() -> None:
        remove(session)
        session.held = held
        setup.update(**before)

    return "Put them back", put_back


def take_held(session: "Session", held: Held) -> None:
    session.admit_cases(held.sheet, held.size)
    found = matching(session, held)
    known, new = found.used_as("known"), found.used_as("new")
    if len(known) <= len(new):  # The open model is about something else, so states that differ are no fault.
        unlike = (match.variable for match in known if found.problem(match))
        held = replace(held, namesakes=frozenset(map(signature, filter(None, unlike))))
    remove(session)
    session.held = held
    if not held.namesakes:
        session.memo("cases: matching", _inputs(session, held), lambda: found)


def notes_on_file(session: "Session") -> tuple[str, ...]:
    return held.sheet.notes if (held := brought(session)) else ()


def remove(session: "Session") -> None:
    setup, session.held = LearnCases(session), None
    for name in ("kept", "corrections", "generated", "column"):
        setup.reset(name)
    # What was made from them would keep them, and their room on the server.
    session.memo.forget_all("cases: ")


def put(session: "Session", held: Held, keep: bool | None = None) -> None:
    """The cases in use, corrected. If they are kept with the document, so is the correction."""
    setup = LearnCases(session)
    keep = bool(setup.kept) if keep is None else keep
    text, said = storing.for_document(held, matching(session, held)) if keep else ("", "")
    session.held = replace(held, kept_as=text)
    setup.update(kept=text, corrections=said, generated=0)


def follow_renaming(session: "Session", change: Renaming) -> None:
    """Not if the numbers changed too: that is a learned network coming or going, and no new name."""
    tables = zip(change.before.factors.values(), session.document.model.factors.values(), strict=False)
    with session.refusals():
        held = brought(session)
        is_renamed = held and all(np.array_equal(old.table, new.table) for old, new in tables)
        if held and is_renamed and (renamed := held.renamed(change)) is not held:
            put(session, renamed)
