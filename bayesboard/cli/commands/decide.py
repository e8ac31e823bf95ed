"""`bayesboard decide`: a decision network's options, policy and value of information."""

from argparse import ArgumentParser, Namespace

from bayesboard.cli import decisions
from bayesboard.cli.files import open_problem, tell_of
from bayesboard.cli.notes import note
from bayesboard.cli.options import add_evidence, add_file, positive
from bayesboard.cli.progress import progress
from inference.decisions.solution import decide
from inference.errors import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_evidence(parser)
    parser.add_argument("--order", nargs="+", metavar="DECISION", help="all of them, where the arcs leave it open")
    about = f"value the options of these, or of all; default: the first {decisions.VALUED}"
    parser.add_argument("--options", nargs="*", metavar="DECISION", help=about)
    about = "the value of seeing each chance node, or these together"
    parser.add_argument("--information", nargs="*", metavar="VAR", help=about)
    parser.add_argument("--before", metavar="DECISION", help="when that is seen; default: the first open one")
    about = f"of each policy; default {decisions.ROWS}, or {decisions.JSON_ROWS:,} with --json"
    parser.add_argument("--rows", type=positive, metavar="N", help=about)
    parser.add_argument("--json", action="store_true")


def run(arguments: Namespace) -> None:
    if arguments.before is not None and arguments.information is None:
        raise Refusal("--before says when information arrives, so it needs --information.")
    opened, evidence = open_problem(arguments)
    with progress("Solving"):
        solution = decide(opened.document.model, evidence, arguments.order)
    valued, asked = decisions.valued(solution, arguments.options), arguments.information
    with progress("Valuing information"):
        information = None if asked is None else decisions.information(solution, asked, arguments.before)
    most = arguments.rows or (decisions.JSON_ROWS if arguments.json else decisions.ROWS)
    with progress("Valuing options"):
        text = (decisions.as_json if arguments.json else decisions.as_text)(solution, valued, information, most)
    tell_of(opened)
    note(*decisions.notes(solution, most, arguments.order is not None, arguments.options is not None))
    print(text)
