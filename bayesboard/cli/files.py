"""Opening and saving a command's model, and what the user is told of it."""

import warnings
from argparse import Namespace
from collections.abc import Container, Sequence
from pathlib import Path

from bayesboard.cli import findings
from bayesboard.cli.notes import note
from bayesboard.editor import layout
from bayesboard.text import some_findings
from inference import formats
from inference.document import Document
from inference.errors import NeedsUnrolling
from inference.evidence import Evidence

_NEEDS_UNROLLING = (
    "This is a dynamic network. Use “bayesboard track”, or first make it a Bayes net: "
    "“bayesboard convert FILE OUT --unroll”."
)
_FIXED = "This is a decision network. Its open decisions follow the policy that is best under {}."
_DRAWN = (".net", ".oobn", ".xdsl", ".dne", ".dnet")
"""The formats of editors, in which nodes without positions would lie on one spot."""


def open_problem(arguments: Namespace) -> tuple[formats.Opened, Evidence]:
    opened = formats.open_file(arguments.file, arguments.encoding)
    if opened.document.model.temporal_parents:
        raise NeedsUnrolling(_NEEDS_UNROLLING)
    return opened, findings.parse(opened.document.model, arguments.evidence)


def open_question(arguments: Namespace, premises: str = "the evidence of -e") -> tuple[formats.Opened, Evidence]:
    """For a command that fixes a decision network's policy, and must say so."""
    opened, evidence = open_problem(arguments)
    if opened.document.model.decisions or opened.document.model.utilities:
        opened = opened._replace(notes=(*opened.notes, _FIXED.format(premises)))
    return opened, evidence


def tell_of(opened: formats.Opened) -> None:
    """After the work, so that a refusal stays the only line on standard error."""
    note(*opened.notes)
    if saved := {**opened.findings, **opened.document.evidence}:
        note(f"Evidence saved in the file is not applied: {some_findings(saved)}.")


def unapplied(opened: formats.Opened, evidence: Container[str]) -> list[str]:
    saved = {name: finding for name, finding in opened.findings.items() if name not in evidence}
    return [f"Findings saved in the file are not applied: {some_findings(saved)}."] * bool(saved)


def save(document: Document, out: Path) -> Sequence[str]:
    with warnings.catch_warnings(action="ignore", category=formats.FileNote):
        return formats.save(layout.placed(document) if out.suffix.lower() in _DRAWN else document, out)
