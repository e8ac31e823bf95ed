"""`bayesboard convert`: a model in another format."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from bayesboard.cli import sequences
from bayesboard.cli.files import save
from bayesboard.cli.notes import note
from bayesboard.cli.options import add_file, positive
from inference import formats
from inference.temporal.unrolling import unrolled


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("out", type=Path, help="in the format of its suffix")
    about = "make a dynamic network a Bayes net of so many slices; default: those of its timeline"
    parser.add_argument("--unroll", nargs="?", type=positive, const=0, metavar="SLICES", help=about)


def run(arguments: Namespace) -> None:
    opened = formats.open_file(arguments.file, arguments.encoding)
    document, cut_off = opened.document, list[str]()
    if arguments.unroll is not None:
        cut_off = sequences.cut_off(document.timeline.observed, arguments.unroll or document.timeline.slices)
        document = replace(unrolled(document, arguments.unroll or None), view={})
    note(*opened.notes, *cut_off, *save(document, arguments.out))
    if opened.findings and opened.findings not in document.cases.values():
        note("The findings saved in the file are not part of the model, and were left out.")
