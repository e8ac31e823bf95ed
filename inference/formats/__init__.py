"""Open and save models. FORMATS is the one list that menus, the command line and tests read."""

import gzip
import io
import os
import re
import shutil
import zlib
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePath
from uuid import uuid4

from inference import limits
from inference.document import Document
from inference.errors import BadFile, Refusal
from inference.formats.decoding import decode, decoding
from inference.formats.records import FileNote, Format, Opened, Written, warn_of
from inference.formats.text import listing, quote
from inference.formats.uai import read_evidence
from inference.kinds import BAYES_NET, DECISION_NETWORK, DYNAMIC_NETWORK, FACTOR_GRAPH, KINDS, Kind, kind_of
from inference.model import Model

__all__ = [
    "FORMATS",
    "FileNote",
    "Format",
    "Opened",
    "Written",
    "contents",
    "decode",
    "load",
    "open_file",
    "read",
    "read_evidence",
    "save",
    "write",
    "write_file",
]

UNROLL_IT = ", or unroll it first"


def _format(name: str, suffixes: tuple[str, ...], module: str, *kinds: Kind) -> Format:
    """The module is imported when it is first used. Its writer sees only the kinds that are listed for it."""

    def read(text: str) -> Opened:
        return import_module(f"{__name__}.{module}").read(text)

    def write(document: Document) -> Written:
        if (kind := kind_of(document.model)) not in kinds:
            held = listing([f"{other.title}s" for other in kinds], "and")
            advice = listing([other.suffixes[0] for other in FORMATS if kind in other.kinds], "or")
            advice += UNROLL_IT * bool(document.model.temporal_parents)
            raise BadFile(f"{name} holds only {held}. Save a {kind.title} as {advice}.")
        return import_module(f"{__name__}.{module}").write(document)

    return Format(name, suffixes, read, write if kinds else None, kinds)


FORMATS = (
    _format("Bayesboard", (".json",), "native", *KINDS.values()),
    _format("BIF", (".bif",), "bif", BAYES_NET),
    _format("XMLBIF", (".xmlbif", ".xml", ".bifxml", ".xbif"), "xmlbif", BAYES_NET, DECISION_NETWORK),
    _format("Hugin", (".net", ".oobn"), "hugin", BAYES_NET, DECISION_NETWORK),
    _format("GeNIe", (".xdsl",), "genie", BAYES_NET, DECISION_NETWORK, DYNAMIC_NETWORK),
    _format("Netica", (".dne", ".dnet"), "netica", BAYES_NET, DECISION_NETWORK),
    _format("UAI", (".uai",), "uai", BAYES_NET, FACTOR_GRAPH),
    _format("libDAI", (".fg",), "libdai", BAYES_NET, FACTOR_GRAPH),
    _format("DIMACS CNF", (".cnf", ".dimacs"), "dimacs"),
)

_BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes}
CASE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".cas")
_ON_CASES = "A file of cases holds no model. “learn” finds one for the cases, and “fit” gives a model their tables."
_ADVICE = {
    ".evid": "This is an evidence file. Open its model first.",
    **dict.fromkeys(CASE_SUFFIXES, _ON_CASES),
    ".csv": f"{_ON_CASES} If it holds one table or a sequence, upload it to that table or to Time.",
    ".neta": "Netica's binary files cannot be opened. In Netica, save the network as .dne.",
    ".hkb": "Hugin's binary files cannot be opened. In Hugin, save the network as .net.",
    ".dsl": "GeNIe's old .dsl files cannot be opened. In GeNIe, save the network as .xdsl.",
}


def own_name(filename: str) -> PurePath:
    """Without the .gz or .txt that a download may have added."""
    return PurePath(re.sub(r"(\.gz|\.txt)+$", "", filename, flags=re.I))


def holds_model(filename: str) -> bool:
    return own_name(filename).suffix.lower() in _BY_SUFFIX


def holds_cases(filename: str) -> bool:
    return own_name(filename).suffix.lower() in CASE_SUFFIXES


def read(data: bytes, filename: str, encoding: str | None = None) -> Opened:
    """The suffix gives the format."""
    limits.check_file_size(len(data))
    path = own_name(filename)
    suffix = path.suffix.lower()
    if suffix not in _BY_SUFFIX:
        known = (
            f"The format of {quote(PurePath(filename).name)} is unknown. These can be opened: {', '.join(_BY_SUFFIX)}."
        )
        raise BadFile(_ADVICE.get(suffix, known))
    if data.startswith(b"\x1f\x8b"):
        data = _inflate(data)
    with decoding(data, encoding) as (text, notes):
        opened = _BY_SUFFIX[suffix].read(text)
    opened = opened._replace(notes=(*notes, *opened.notes))
    if opened.document.title or suffix == ".json":
        return opened
    return opened._replace(document=replace(opened.document, title=path.stem.encode(errors="replace").decode()))


def _inflate(data: bytes) -> bytes:
    try:
        inflated = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise BadFile("The compressed file is damaged or truncated.") from None
    limits.check_file_size(len(inflated), "The unpacked file")
    return inflated


def writer(suffix: str) -> Callable[[Document], Written]:
    entry = _BY_SUFFIX.get("." + suffix.lower().removeprefix("."))
    if entry is None or entry.write is None:
        known = ", ".join(entry.suffixes[0] for entry in FORMATS if entry.write)
        raise BadFile(f"A model cannot be saved as {quote(suffix)}. End the name with one of: {known}.")
    return entry.write


def write(document: Document, suffix: str) -> Written:
    written = writer(suffix)(document)
    limits.check_file_size(len(written.data), "The saved file could not be opened again: it")
    return written


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadFile(f"“{path}” cannot be opened: {(error.strerror or 'unknown cause').lower()}.") from None


def open_file(path: str | os.PathLike[str], encoding: str | None = None) -> Opened:
    """As `read`. The findings of a UAI model are those of an evidence file beside it."""
    path = Path(path)
    opened = read(contents(path), path.name, encoding)
    beside = (path.with_name(path.name + ".evid"), path.with_suffix(".evid")) if path.suffix.lower() == ".uai" else ()
    for evidence in filter(Path.is_file, beside):
        try:
            return opened._replace(findings=read_evidence(contents(evidence), opened.document.model))
        except Refusal as error:
            return opened._replace(notes=(*opened.notes, f"{quote(evidence.name)} could not be read. {error}"))
    return opened


def load(path: str | os.PathLike[str], encoding: str | None = None) -> Model:
    """The model in a file. Whatever was changed or left out is reported as a `FileNote` warning."""
    opened = open_file(path, encoding)
    warn_of(opened.notes)
    return opened.document.model


def save(subject: Model | Document, path: str | os.PathLike[str]) -> tuple[str, ...]:
    """Write in the format of the suffix, all or nothing. The notes are returned, and are `FileNote` warnings too."""
    path = Path(path)
    data, notes = write(subject if isinstance(subject, Document) else Document(subject, title=path.stem), path.suffix)
    warn_of(notes)
    write_file(path, data)
    return notes


def write_file(path: Path, data: bytes) -> None:
    """All or nothing."""
    try:
        _replace(path.resolve(), data)
    except OSError as error:
        raise BadFile(f"“{path}” cannot be written: {(error.strerror or 'unknown cause').lower()}.") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # A read-only file refuses here; renaming would overwrite it.
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
