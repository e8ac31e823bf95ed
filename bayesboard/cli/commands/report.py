"""`bayesboard report`: one printable page."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bayesboard.cli import findings, sequences
from bayesboard.cli.files import unapplied
from bayesboard.cli.notes import note
from bayesboard.cli.options import add_file
from bayesboard.editor import layout
from bayesboard.export import report
from inference import formats
from inference.distributions import outline
from inference.document import Document
from inference.errors import BadFile, InvalidModel, NeedsUnrolling, Refusal
from inference.model import Model
from inference.temporal.observing import with_observations


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    sequences.add_arguments(parser)
    parser.add_argument("out", type=Path, help="NAME.html")
    parser.add_argument("--compare", nargs="+", default=[], metavar="VAR", help="compare the cases on these")
    parser.add_argument("--target", metavar="VAR[=STATE]", help="say what matters to this")


def run(arguments: Namespace) -> None:
    opened = layout.laid_out(formats.open_file(arguments.file, arguments.encoding), arguments.file.name)
    document, notes = opened.document, list[str]()
    if document.model.temporal_parents:
        evidence, slices, notes = sequences.given(document, arguments)
        document = with_observations(document, evidence, slices)
    elif arguments.observations or arguments.slices:
        raise Refusal("--observations and --slices are for a dynamic network, and this is none.")
    else:
        evidence = typed = findings.parse(document.model, arguments.evidence)
        document = replace(document, evidence={**document.evidence, **typed})
    notes += _write(document, arguments.compare, arguments.target, arguments.out)
    note(*opened.notes, *notes, *unapplied(opened, evidence))


def _write(document: Document, compared: Sequence[str], target: str | None, out: Path) -> list[str]:
    """Gives the notes for the user."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise BadFile(f"A report is a web page, so “{out}” must end in .html.")
    if document.model.temporal_parents and (compared or target):
        raise NeedsUnrolling("--compare and --target need a fixed set of variables. First use “convert --unroll”.")
    subject = report.Subject(
        document,
        compared=[document.model.variable(name).name for name in dict.fromkeys(compared)],
        target=None if target is None else _target(outline(document.model), target),
    )
    formats.write_file(out, report.write(subject))
    print(f"Wrote {out}.")
    unused = ["The file has no cases, so --compare has no use."] * bool(compared and not document.cases)
    return [*filter(None, [subject.posterior.problem]), *unused]


def _target(model: Model, text: str) -> tuple[str, str | None]:
    if text in model.variables or "=" not in text:
        return model.variable(text).name, None
    ((name, state),) = findings.parse(model, [text]).items()
    if not isinstance(state, str):
        raise InvalidModel(f"A target is one state of one variable, and “{text}” is not.")
    return name, state
