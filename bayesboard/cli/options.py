"""The arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from pathlib import Path

from bayesboard.cli import findings


def whole(text: str, least: int = 0) -> int:
    with suppress(ValueError):
        if int(text) >= least:
            return int(text)
    raise ArgumentTypeError(f"“{text}” is not a whole number, {least} or more")


def positive(text: str) -> int:
    return whole(text, least=1)


def add_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a model")


def add_evidence(parser: ArgumentParser, about: str = findings.HELP) -> None:
    parser.add_argument("-e", "--evidence", action="append", default=[], metavar="VAR=STATE", help=about)


def add_runtime(parser: ArgumentParser) -> None:
    about = "a folder with Pyodide and NumPy for web pages, in place of their download"
    parser.add_argument("--runtime", type=Path, metavar="DIR", help=about)
