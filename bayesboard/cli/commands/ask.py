"""`bayesboard ask`: one question of the language."""

from argparse import ArgumentParser, Namespace

from bayesboard.cli import printout
from bayesboard.cli.files import open_question, tell_of
from bayesboard.cli.options import add_evidence, add_file
from inference.language import questions

_QUESTION_HELP = "P(…), E(…), Var(…), H(…), I(…; …), Z(…), arithmetic on these, MAP(…) or MPE(…)"


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_evidence(parser)
    parser.add_argument("question", type=lambda text: text.removeprefix(" "), help=_QUESTION_HELP)
    parser.add_argument("--json", action="store_true")


def run(arguments: Namespace) -> None:
    opened, evidence = open_question(arguments, "the evidence of -e and any options taken by do(…)")
    result = questions.ask(opened.document.model, arguments.question, evidence)
    text = printout.result_as_json(result) if arguments.json else questions.format_result(result)
    tell_of(opened)
    print(text)
