"""Held cases as text: for the tab's own storage, and for the set-up if the user keeps them with the document."""

import base64
import json
import math
import zlib
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from bayesboard.editor.learn.held import Held
from inference import limits
from inference.errors import BadFile, TooLarge
from inference.learning.cases.matching import Correction, Matching
from inference.learning.writing import write_sheet

if TYPE_CHECKING:
    from bayesboard.editor.session import Session

KEPT_CHARACTERS = 200_000
KEPT = "Cases kept with the document"
_RELOAD_CHARACTERS = 1_000_000
"""A fifth of a tab's storage. The rest is for the work."""
_RELOAD_BYTES = 16_000_000
_DAMAGED = "The saved cases are damaged."


def _said(held: Held) -> dict[str, Any]:
    corrections = {heading: asdict(correction) for heading, correction in held.corrections.items()}
    return {"columns": corrections, "namesakes": sorted(held.namesakes)}


def _correction(stored: Any) -> Correction:
    match stored:
        case {"use": None | "variable" | "counts" | "out" as use, "variable": str(name), "meanings": dict(meanings)}:
            edges = None if stored["edges"] is None else tuple(sorted(set(map(float, stored["edges"]))))
            states = {key: None if state is None else str(state) for key, state in meanings.items()}
            if all(map(math.isfinite, edges or ())) and len(edges or ()) < limits.STATES:
                return Correction(use, name.strip() and name, states, edges, stored.get("apart") is True)
    raise ValueError


def _with_said(held: Held, said: Any) -> Held:
    corrections = {heading: _correction(stored) for heading, stored in said["columns"].items()}
    namesakes = frozenset((str(name), tuple(map(str, states))) for name, states in said["namesakes"])
    return replace(held, corrections=corrections, namesakes=namesakes)


def for_document(held: Held, matching: Matching) -> tuple[str, str]:
    """The cases and their corrections. Columns that are left out, such as people's names, stay out of it."""
    kept = matching.used_as("known", "new", "counts")
    columns = [match.column for match in kept]
    if not columns:
        raise BadFile("Every column is left out, so there is nothing to keep.")
    fits = len(columns) * len(held.sheet.rows) <= KEPT_CHARACTERS
    if not fits or len(text := write_sheet(replace(held.sheet, columns=columns))) > KEPT_CHARACTERS:
        raise TooLarge(f"A document can keep {KEPT_CHARACTERS:,} characters of cases, and these have more.")
    # Without the other columns, one that is in use could be taken for another thing.
    used = {
        match.column.heading: replace(held.said(match.column.heading), use="variable" if match.variable else "counts")
        for match in kept
    }
    return text, json.dumps(_said(replace(held, corrections=used)))


def from_document(text: str, corrections: str) -> Held:
    """Links are untrusted. Corrections that do not fit are left out."""
    if len(text) > KEPT_CHARACTERS:
        raise TooLarge(f"A document can keep {KEPT_CHARACTERS:,} characters of cases, and this one has more.")
    clean: dict[str, Any] = {"header": 1, "skip": []} if corrections else {}
    held = replace(Held.read(text.encode(errors="replace"), KEPT, "utf-8", **clean), kept_as=text)
    try:
        return _with_said(held, json.loads(corrections))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return held


def for_reload(session: "Session") -> str:
    """Empty if there are none, or too many."""
    if not (held := session.held) or len(held.data) > _RELOAD_BYTES:
        return ""
    body = session.memo("cases: packed", held.sheet, lambda: base64.b64encode(zlib.compress(held.data, 3)).decode())
    if len(body) > _RELOAD_CHARACTERS:
        return ""
    about = {"name": held.name, "options": held.options, "kept_as": held.kept_as}
    return session.memo("cases: stored", held, lambda: json.dumps(about | _said(held) | {"body": body}))


def from_reload(session: "Session", text: str) -> Held:
    try:
        stored = json.loads(text)
        data = zlib.decompressobj().decompress(base64.b64decode(stored["body"]), _RELOAD_BYTES)
        held = _with_said(Held.read(data, str(stored["name"]), **stored["options"]), stored)
        held = replace(held, kept_as=str(stored["kept_as"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError, zlib.error):
        raise BadFile(_DAMAGED) from None
    session.admit_cases(held.sheet, held.size)
    return held
