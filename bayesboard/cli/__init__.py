"""The `bayesboard` command: which of `commands/` runs, and how it ends."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from bayesboard.cli.notes import say
from bayesboard.cli.options import positive
from inference import budget
from inference.errors import Refusal
from inference.formats.decoding import SUCH_AS

_COMMANDS = {
    "infer": "print every variable's marginal",
    "ask": "answer a question such as “P(lung=yes | xray=yes)” or “I(lung; xray)”",
    "decide": "solve a decision network: its options’ values, its policy and the value of information",
    "track": "follow a dynamic network over time: filtering, smoothing and the most likely path",
    "fit": "learn a Bayes net’s tables from cases, by counting or by EM",
    "learn": "learn a Bayes net’s arcs and tables from cases",
    "count": "count the assignments of positive weight",
    "convert": "save a model in the format of another suffix",
    "report": "write one printable web page on a model, its evidence and its cases",
    "tables": "save every table as CSV",
    "publish": "write web pages that need no server",
}
_NEGATED = re.compile(r"-(?!-|e(?!xp\(|rf\()).*[(\[]")
"""A question such as -log2(P(A=a)), and not an option such as -edo(A=a). A space before it tells argparse so."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def _parser(prog: str, about: str, **layout: Any) -> _Parser:
    parser = _Parser(prog=prog, description=f"{about[0].upper()}{about[1:]}.", **layout)
    parser.add_argument("--encoding", help=f"of a file that is not Unicode{SUCH_AS}")
    return parser


def _serve(words: Sequence[str]) -> None:
    from bayesboard.cli.commands import serve

    others = "other commands:\n" + "\n".join(f"  bayesboard {name:<8} {about}" for name, about in _COMMANDS.items())
    parser = _parser("bayesboard", "start the app", epilog=others, formatter_class=argparse.RawDescriptionHelpFormatter)
    serve.add_arguments(parser)
    serve.run(parser.parse_args(words))


def _run(name: str, words: Sequence[str]) -> None:
    command, parser = import_module(f"{__name__}.commands.{name}"), _parser(f"bayesboard {name}", _COMMANDS[name])
    parser.add_argument("--memory", type=positive, metavar="MIB", help=f"default {budget.DEFAULT_MEMORY // budget.MIB}")
    command.add_arguments(parser)
    arguments = parser.parse_args([" " * bool(name == "ask" and _NEGATED.match(word)) + word for word in words])
    with budget.allow((arguments.memory or 0) * budget.MIB):
        command.run(arguments)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Names come out as typed, whatever the locale.
    try:
        if words and words[0] in _COMMANDS:
            _run(words[0], words[1:])
        else:
            _serve(words)
    except Refusal as refusal:
        say(" ".join(str(refusal).splitlines()))
        return 1
    except MemoryError:
        print("The job needs more memory than this machine could supply.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    return 0
