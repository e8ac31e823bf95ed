"""A dynamic network's evidence on the command line: the file's own, a CSV's, and that of -e."""

import csv
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bayesboard.cli import findings
from bayesboard.cli.options import add_evidence, positive
from inference import formats
from inference.document import Document
from inference.errors import InvalidModel, Refusal
from inference.evidence import Evidence, Finding
from inference.formats import sequences
from inference.listing import few
from inference.model import Model

_HELP = "over time, a state for each slice, with nothing for a gap: Umbrella=true,,false"

Rows = Mapping[str, Sequence[Finding | None]]


class Given(NamedTuple):
    evidence: Mapping[str, object]
    """As `track` takes it."""
    slices: int
    notes: list[str]


def add_arguments(parser: ArgumentParser) -> None:
    add_evidence(parser, f"{_HELP}; {findings.HELP}")
    about = "a column for each observed variable and a row for each slice, in place of the file’s own timeline"
    parser.add_argument("--observations", type=Path, metavar="CSV", help=about)
    parser.add_argument("--slices", type=positive, metavar="N", help="more than are observed make a forecast")


def given(document: Document, arguments: Namespace) -> Given:
    """A CSV takes the place of the saved timeline, and -e that of one variable's evidence.

    Without --slices there are as many as the document has or, once any are given, as the longest sequence has.
    """
    network, timeline, notes = document.model, document.timeline, list[str]()
    once, typed = _parse(network, arguments.evidence)
    saved: Rows = timeline.observed
    read: Rows = {}
    length = max(map(len, typed.values()), default=0)
    if arguments.observations:
        data = formats.contents(arguments.observations)
        read, slices, said = sequences.read(data, network, encoding=arguments.encoding)
        saved, length, notes = {}, max(length, slices), list(said)
    rows = {**saved, **read, **typed}
    slices = arguments.slices or (max([length, *map(len, rows.values())]) if length else timeline.slices)
    if kept := [name for name in (*document.evidence, *saved) if name not in once and name not in typed]:
        notes.append(f"The evidence saved in the file is applied for {few(kept, len(kept))}.")
    notes += cut_off(rows, slices)
    return Given({**document.evidence, **once, **{name: row[:slices] for name, row in rows.items()}}, slices, notes)


def cut_off(rows: Rows, slices: int) -> list[str]:
    """A note, if so many slices do not hold all the observations."""
    return [f"Observations after slice {slices - 1:,} are left out."] * any(any(row[slices:]) for row in rows.values())


def _parse(network: Model, texts: Sequence[str]) -> tuple[Evidence, Rows]:
    plain, rows = [], {}
    for text in texts:
        name, typed = next((s for s in findings.splits(text) if s[0] in network.variables), ("", ""))
        if name not in network.in_time:
            plain.append(text)
        elif name in rows:
            raise InvalidModel(f"“{name}” is given twice. Give all its slices at once, with commas between them.")
        else:
            rows[name] = _row(network, name, typed)
    once = findings.parse(network, plain)
    for name in once.keys() - set(network.outside_time):
        raise InvalidModel(f"“{name}” changes over time, so type it as VAR=STATE,STATE,… with one for each slice.")
    return once, rows


def _row(network: Model, name: str, text: str) -> Sequence[Finding | None]:
    """Findings with commas between them or, as in a file, any list of states."""
    try:
        return _findings(network, name, text)
    except Refusal:
        with suppress(Refusal, KeyError):
            return sequences.read(text, network, name).observed[name]
        raise


def _findings(network: Model, name: str, text: str) -> list[Finding | None]:
    """A state's name may hold a comma, if it is in double quotes or stands alone."""
    states = network.variables[name].states
    entries = [text] if text in states else next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    meanings: dict[str, Finding | None] = {}
    for t, entry in enumerate(entries):
        if entry not in meanings:
            is_gap = entry.strip() in ("", "?", "-") and entry.strip() not in states
            try:
                meanings[entry] = None if is_gap else findings.parse(network, [f"{name}={entry}"])[name]
            except Refusal as refusal:
                raise type(refusal)(f"In slice {t:,}: {refusal}") from None
    return [meanings[entry] for entry in entries]
