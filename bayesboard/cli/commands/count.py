"""`bayesboard count`: the assignments of positive weight."""

from argparse import ArgumentParser, Namespace

from bayesboard.cli.files import open_question, tell_of
from bayesboard.cli.options import add_evidence, add_file
from bayesboard.cli.progress import progress
from inference import counting
from inference.distributions import distribution_of
from inference.errors import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_evidence(parser)
    about = f"checks of a variable's states that a search may make; default {counting.WORK:,}"
    parser.add_argument("--work", type=float, default=counting.WORK, metavar="N", help=about)


def run(arguments: Namespace) -> None:
    opened, evidence = open_question(arguments)
    model = distribution_of(opened.document.model, evidence)
    with progress("Counting, may end sooner"):
        try:
            total = counting.count(model, evidence, work=arguments.work)
        except counting.OutOfWork as refusal:
            raise Refusal(f"{refusal} Raise it with --work.") from None
    tell_of(opened)
    print(counting.digits(total))
