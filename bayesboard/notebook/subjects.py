"""What a program may hand to Bayesboard: a model, a document, or the path of a file."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace

from bayesboard.editor import layout
from bayesboard.text import some_findings
from inference import formats
from inference.document import Document
from inference.evidence import check_evidence
from inference.kinds import kind_of
from inference.model import Model

Subject = Model | Document | str | os.PathLike[str]


def document(subject: Subject, evidence: Mapping[str, object] | None) -> Document:
    """Evidence, if given, takes the place of the document's own."""
    match subject:
        case Model():
            found = Document(subject, title=kind_of(subject).heading)
        case Document():
            found = subject
        case str() | os.PathLike():
            opened = layout.laid_out(formats.open_file(subject), os.fspath(subject))
            found, notes = opened.document, list(opened.notes)
            if opened.findings and evidence is None:
                notes.append(f"The findings saved in the file are not applied: {some_findings(opened.findings)}.")
            for note in notes:
                warnings.warn(note, formats.FileNote, stacklevel=3)
        case _:
            raise TypeError(f"Give a model, a document or a file's path, not a value of type {type(subject).__name__}.")
    return with_evidence(found, found.evidence if evidence is None else evidence)


def with_evidence(found: Document, evidence: object) -> Document:
    if not isinstance(evidence, Mapping | None):
        raise TypeError(f"Evidence is a dictionary, not a value of type {type(evidence).__name__}.")
    findings = check_evidence(found.model, evidence)
    return found if findings == found.evidence else replace(found, evidence=findings)
