"""The `bayesboard` command."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from bayesboard.cli import decisions, findings, learning, printout, sequences, tracking
from bayesboard.editor import layout
from bayesboard.runtime import launch, server
from bayesboard.text import some_findings
from inference import budget, counting, formats
from inference.decisions.solution import decide
from inference.distributions import distribution_of
from inference.document import Document
from inference.errors import NeedsUnrolling, Refusal
from inference.evidence import Evidence
from inference.exact import queries
from inference.formats.decoding import NAME_IT, SUCH_AS
from inference.formats.spreadsheet import as_text, to_csv
from inference.kinds import kind_of
from inference.language import questions
from inference.language.scanner import quote
from inference.model import Model
from inference.query import DEFAULT_SAMPLES, METHODS, infer
from inference.sampling.settings import ORDERS, PROPOSALS
from inference.temporal import tracking as temporal
from inference.temporal.observing import with_observations
from inference.temporal.unrolling import unrolled

_OPTIONS = {
    **{name: f"--{name}" for name in ("samples", "seed", "proposal", "order", "thinning", "chains", "damping")},
    "burn_in": "--burn-in",
    "blocks": "--one-at-a-time",
}
_ENCODING_HELP = f"of a file that is not Unicode{SUCH_AS}"
_RUNTIME_HELP = "a folder with Pyodide and NumPy for web pages, in place of their download"
_QUESTION_HELP = "P(…), E(…), Var(…), H(…), I(…; …), Z(…), arithmetic on these, MAP(…) or MPE(…)"
_NEGATED = re.compile(r"-(?!-|e(?!xp\(|rf\()).*[(\[]")
"""A question such as -log2(P(A=a)), and not an option such as -edo(A=a). A space before it tells argparse so."""
_DRAWN = (".net", ".oobn", ".xdsl", ".dne", ".dnet")
"""The formats of editors, in which nodes without positions would lie on one spot."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def _whole(text: str, least: int = 0) -> int:
    with suppress(ValueError):
        if int(text) >= least:
            return int(text)
    raise argparse.ArgumentTypeError(f"“{text}” is not a whole number, {least} or more")


def _positive(text: str) -> int:
    return _whole(text, least=1)


def _say(text: str) -> None:
    for advice, option in ((NAME_IT, "--encoding"), (formats.UNROLL_IT, "--unroll")):
        text = text.replace(advice, f"{advice} with {option}")
    print(text, file=sys.stderr)


def _note(text: object) -> None:
    _say(f"Note: {text}")


@contextmanager
def _progress(name: str) -> Iterator[None]:
    from bayesboard.cli.progress import Progress

    with closing(Progress(name, delay=1)) as progress, budget.allow(watcher=progress):
        yield


def _problem(arguments: argparse.Namespace) -> tuple[formats.Opened, Evidence]:
    opened = formats.open_file(arguments.file, arguments.encoding)
    if opened.document.model.temporal_parents:
        raise NeedsUnrolling(tracking.NEEDS_UNROLLING)
    return opened, findings.parse(opened.document.model, arguments.evidence)


def _question(arguments: argparse.Namespace, premises: str = "the evidence of -e") -> tuple[formats.Opened, Evidence]:
    """For a command that fixes a decision network's policy, and must say so."""
    opened, evidence = _problem(arguments)
    if opened.document.model.decisions or opened.document.model.utilities:
        opened = opened._replace(notes=(*opened.notes, decisions.FIXED.format(premises)))
    return opened, evidence


def _notes(opened: formats.Opened) -> None:
    """After the work, so that a refusal stays the only line on standard error."""
    for note in opened.notes:
        _note(note)
    if saved := {**opened.findings, **opened.document.evidence}:
        _note(f"Evidence saved in the file is not applied: {some_findings(saved)}.")


def _infer(arguments: argparse.Namespace) -> None:
    opened, evidence = _question(arguments)
    model = distribution_of(opened.document.model, evidence)
    given = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    if arguments.joint or arguments.map is not None or arguments.draw:
        unfit = ["--method"] * (arguments.method != "exact") + ["--json"] * arguments.json
        unfit += [_OPTIONS[name] for name in given if name != "seed" or not arguments.draw]
        if unfit:
            raise Refusal(f"--joint, --map and --draw are exact, and print text. Leave out {' and '.join(unfit)}.")
        text = _about_several(model, evidence, arguments)
        _notes(opened)
        print(text)
        return
    answer = infer(model, evidence, arguments.method, **given)
    error, method = printout.error_of(answer, model, evidence), METHODS[answer.method]
    _notes(opened)
    if idle := [_OPTIONS[name] for name in given if name not in method.settings]:
        _note(f"{method.title} makes no use of {' and '.join(idle)}.")
    if answer.converged is False:
        _note(f"{method.title} did not converge in {answer.iterations} rounds.")
    print((printout.as_json if arguments.json else printout.as_text)(answer, error))


def _about_several(model: Model, evidence: Evidence, arguments: argparse.Namespace) -> str:
    if arguments.draw:
        with budget.reserve(64 * arguments.draw * len(model.variables), "The table of draws"):
            states = [list(map(as_text, variable.states)) for variable in model.variables.values()]
            draws = queries.draw(model, evidence, arguments.draw, arguments.seed).tolist()
            rows = ([names[i] for names, i in zip(states, draw, strict=True)] for draw in draws)
            return "\n".join(to_csv([list(map(as_text, model.variables)), *rows]).decode("utf-8-sig").splitlines())
    names = ", ".join(quote(model.variable(name).name) for name in arguments.joint or arguments.map)
    question = f"P({names})" if arguments.joint else f"MAP({names})" if names else "MPE()"
    return questions.format_result(questions.ask(model, question, evidence))


def _ask(arguments: argparse.Namespace) -> None:
    opened, evidence = _question(arguments, "the evidence of -e and any options taken by do(…)")
    result = questions.ask(opened.document.model, arguments.question, evidence)
    text = printout.result_as_json(result) if arguments.json else questions.format_result(result)
    _notes(opened)
    print(text)


def _decide(arguments: argparse.Namespace) -> None:
    if arguments.before is not None and arguments.information is None:
        raise Refusal("--before says when information arrives, so it needs --information.")
    opened, evidence = _problem(arguments)
    with _progress("Solving"):
        solution = decide(opened.document.model, evidence, arguments.order)
    valued, asked = decisions.valued(solution, arguments.options), arguments.information
    with _progress("Valuing information"):
        information = None if asked is None else decisions.information(solution, asked, arguments.before)
    most = arguments.rows or (decisions.JSON_ROWS if arguments.json else decisions.ROWS)
    with _progress("Valuing options"):
        text = (decisions.as_json if arguments.json else decisions.as_text)(solution, valued, information, most)
    _notes(opened)
    for note in decisions.notes(solution, most, arguments.order is not None, arguments.options is not None):
        _note(note)
    print(text)


def _track(arguments: argparse.Namespace) -> None:
    opened = formats.open_file(arguments.file, arguments.encoding)
    network, particles = opened.document.model, arguments.samples or temporal.DEFAULT_PARTICLES
    if not network.temporal_parents:
        raise Refusal(f"This {kind_of(network).title} has no arc from the previous step, so there is no time to track.")
    shown = list(dict.fromkeys(network.node_of(network.variable(name).name) for name in arguments.show))
    evidence, slices, notes = sequences.given(opened.document, arguments)
    with _progress("Tracking"):
        track = temporal.track(network, evidence, slices, arguments.method, particles, arguments.seed)
        if arguments.json or arguments.csv:
            text = (tracking.as_json if arguments.json else tracking.as_csv)(track, shown)
        else:
            text = tracking.as_text(track, shown, arguments.rows or tracking.ROWS, particles)
    idle = [f"--{name}" for name in ("samples", "seed") if getattr(arguments, name) is not None]
    notes += [f"Exact tracking makes no use of {' and '.join(idle)}."] * bool(idle and track.method == "exact")
    for note in (*opened.notes, *notes, *_unapplied(opened, evidence)):
        _note(note)
    print(text)


def _unapplied(opened: formats.Opened, evidence: Container[str]) -> list[str]:
    saved = {name: finding for name, finding in opened.findings.items() if name not in evidence}
    return [f"Findings saved in the file are not applied: {some_findings(saved)}."] * bool(saved)


def _count(arguments: argparse.Namespace) -> None:
    opened, evidence = _question(arguments)
    model = distribution_of(opened.document.model, evidence)
    with _progress("Counting, may end sooner"):
        try:
            total = counting.count(model, evidence, work=arguments.work)
        except counting.OutOfWork as refusal:
            raise Refusal(f"{refusal} Raise it with --work.") from None
    _notes(opened)
    print(counting.digits(total))


def _save(document: Document, out: Path) -> Sequence[str]:
    with warnings.catch_warnings(action="ignore", category=formats.FileNote):
        return formats.save(layout.placed(document) if out.suffix.lower() in _DRAWN else document, out)


def _learn(work: Callable[[argparse.Namespace], learning.Outcome], arguments: argparse.Namespace) -> None:
    formats.writer(arguments.out.suffix)  # A bad suffix is refused before the long work.
    with _progress("Learning"):
        document, text, notes = work(arguments)
    for note in (*notes, *_save(document, arguments.out)):
        _note(note)
    print(text)


def _convert(arguments: argparse.Namespace) -> None:
    opened = formats.open_file(arguments.file, arguments.encoding)
    document, cut_off = opened.document, list[str]()
    if arguments.unroll is not None:
        cut_off = sequences.cut_off(document.timeline.observed, arguments.unroll or document.timeline.slices)
        document = replace(unrolled(document, arguments.unroll or None), view={})
    for note in (*opened.notes, *cut_off, *_save(document, arguments.out)):
        _note(note)
    if opened.findings and opened.findings not in document.cases.values():
        _note("The findings saved in the file are not part of the model, and were left out.")


def _publish(arguments: argparse.Namespace) -> None:
    from bayesboard.cli import publish  # It takes a while to import, and other commands do without it.

    publish.run(arguments.file, arguments.out, arguments.encoding, arguments.runtime or launch.runtime(), _note)


def _report(arguments: argparse.Namespace) -> None:
    from bayesboard.cli import exports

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
    notes += exports.write_report(document, arguments.compare, arguments.target, arguments.out)
    for note in (*opened.notes, *notes, *_unapplied(opened, evidence)):
        _note(note)


def _tables(arguments: argparse.Namespace) -> None:
    from bayesboard.cli import exports

    opened = formats.open_file(arguments.file, arguments.encoding)
    for note in (*opened.notes, *exports.write_tables(opened.document.model, arguments.out)):
        _note(note)


def _serve(arguments: argparse.Namespace) -> None:
    if arguments.runtime:
        from bayesboard.export.page import runtime

        runtime.load(arguments.runtime)  # A bad folder is refused now, and not in front of the class.
        os.environ[launch.RUNTIME] = str(arguments.runtime.absolute())
    if arguments.file:
        launch.prepare(arguments.file, arguments.encoding)
    elif arguments.encoding:
        raise Refusal("--encoding needs a file to open.")
    server.serve(arguments.file, arguments.host, arguments.port, not arguments.no_browser, arguments.memory)


_COMMANDS: dict[str, tuple[Callable[[argparse.Namespace], None], str]] = {
    "infer": (_infer, "print every variable's marginal"),
    "ask": (_ask, "answer a question such as “P(lung=yes | xray=yes)” or “I(lung; xray)”"),
    "decide": (_decide, "solve a decision network: its options’ values, its policy and the value of information"),
    "track": (_track, "follow a dynamic network over time: filtering, smoothing and the most likely path"),
    "fit": (partial(_learn, learning.fit), "learn a Bayes net’s tables from cases, by counting or by EM"),
    "learn": (partial(_learn, learning.learn), "learn a Bayes net’s arcs and tables from cases"),
    "count": (_count, "count the assignments of positive weight"),
    "convert": (_convert, "save a model in the format of another suffix"),
    "report": (_report, "write one printable web page on a model, its evidence and its cases"),
    "tables": (_tables, "save every table as CSV"),
    "publish": (_publish, "write web pages that need no server"),
}


def _app_parser() -> _Parser:
    parser = _Parser(
        prog="bayesboard",
        description="Start the app.",
        epilog="other commands:\n" + "\n".join(f"  bayesboard {n:<8} {about}" for n, (_, about) in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, help="a model to open")
    parser.add_argument("--encoding", help=_ENCODING_HELP)
    parser.add_argument("--port", type=_positive, help=f"default: the first free one from {server.DEFAULT_PORT}")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves everyone on the network")
    parser.add_argument("--no-browser", action="store_true")
    parser.add_argument("--memory", type=_positive, metavar="MIB", help=f"for one job; default {launch.APP_MEMORY_MIB}")
    parser.add_argument("--runtime", type=Path, metavar="DIR", help=_RUNTIME_HELP)
    return parser


def _command_parser(command: str) -> _Parser:
    about = _COMMANDS[command][1]
    parser = _Parser(prog=f"bayesboard {command}", description=f"{about[0].upper()}{about[1:]}.")
    if command != "learn":
        parser.add_argument("file", type=Path, nargs="+" if command == "publish" else None)
    parser.add_argument("--encoding", help=_ENCODING_HELP)
    parser.add_argument(
        "--memory", type=_positive, metavar="MIB", help=f"default {budget.DEFAULT_MEMORY // budget.MIB}"
    )
    if command in ("fit", "learn"):
        learning.add_arguments(parser, command)
        return parser
    if command == "publish":
        parser.add_argument("out", type=Path, help="NAME.html for one file; else a folder with a page for each model")
        parser.add_argument("--runtime", type=Path, metavar="DIR", help=_RUNTIME_HELP)
        return parser
    if command in ("convert", "tables"):
        parser.add_argument("out", type=Path, help="NAME.zip, or a folder" if command == "tables" else None)
        if command == "convert":
            about = "make a dynamic network a Bayes net of so many slices; default: those of its timeline"
            parser.add_argument("--unroll", nargs="?", type=_positive, const=0, metavar="SLICES", help=about)
        return parser
    is_timed = command in ("track", "report")
    about = f"{sequences.HELP}; " * is_timed + findings.HELP
    parser.add_argument("-e", "--evidence", action="append", default=[], metavar="VAR=STATE", help=about)
    if is_timed:
        about = "a column for each observed variable and a row for each slice, in place of the file’s own timeline"
        parser.add_argument("--observations", type=Path, metavar="CSV", help=about)
        parser.add_argument("--slices", type=_positive, metavar="N", help="more than are observed make a forecast")
    if command == "track":
        parser.add_argument("-m", "--method", default="exact", help=", ".join(temporal.METHODS))
        parser.add_argument(
            "-n", "--samples", type=_positive, help=f"particles; default {temporal.DEFAULT_PARTICLES:,}"
        )
        parser.add_argument("--seed", type=_whole)
        parser.add_argument("--show", nargs="+", default=[], metavar="VAR", help="only these variables")
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--rows", type=_positive, metavar="N", help=f"of each table; default {tracking.ROWS}")
        form.add_argument("--json", action="store_true")
        form.add_argument("--csv", action="store_true", help="a row for each slice")
    if command == "report":
        parser.add_argument("out", type=Path, help="NAME.html")
        parser.add_argument("--compare", nargs="+", default=[], metavar="VAR", help="compare the cases on these")
        parser.add_argument("--target", metavar="VAR[=STATE]", help="say what matters to this")
    if command == "count":
        about = f"checks of a variable's states that a search may make; default {counting.WORK:,}"
        parser.add_argument("--work", type=float, default=counting.WORK, metavar="N", help=about)
    if command == "decide":
        parser.add_argument("--order", nargs="+", metavar="DECISION", help="all of them, where the arcs leave it open")
        about = f"value the options of these, or of all; default: the first {decisions.VALUED}"
        parser.add_argument("--options", nargs="*", metavar="DECISION", help=about)
        about = "the value of seeing each chance node, or these together"
        parser.add_argument("--information", nargs="*", metavar="VAR", help=about)
        parser.add_argument("--before", metavar="DECISION", help="when that is seen; default: the first open one")
        about = f"of each policy; default {decisions.ROWS}, or {decisions.JSON_ROWS:,} with --json"
        parser.add_argument("--rows", type=_positive, metavar="N", help=about)
        parser.add_argument("--json", action="store_true")
    if command == "ask":
        parser.add_argument("question", type=lambda text: text.removeprefix(" "), help=_QUESTION_HELP)
        parser.add_argument("--json", action="store_true")
    if command == "infer":
        parser.add_argument("-m", "--method", default="exact", help=", ".join(METHODS))
        parser.add_argument("-n", "--samples", type=_positive, help=f"default {DEFAULT_SAMPLES:,}")
        parser.add_argument("--seed", type=_whole)
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--proposal", choices=PROPOSALS, help="for importance sampling")
        parser.add_argument("--damping", type=float, help="for belief propagation")
        several = parser.add_argument_group("in place of the marginals").add_mutually_exclusive_group()
        several.add_argument("--joint", nargs="+", metavar="VAR", help="their joint table")
        several.add_argument("--map", nargs="*", metavar="VAR", help="the most probable states of these, or of all")
        several.add_argument("--draw", type=_positive, metavar="N", help="exact draws from the posterior, as CSV")
        chains = parser.add_argument_group("Gibbs and Metropolis")
        chains.add_argument("--order", choices=ORDERS)
        chains.add_argument("--burn-in", type=int)
        chains.add_argument("--thinning", type=_positive)
        chains.add_argument("--chains", type=_positive)
        chains.add_argument("--one-at-a-time", dest="blocks", action="store_false", default=None)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Names come out as typed, whatever the locale.
    try:
        if words and words[0] in _COMMANDS:
            if words[0] == "ask":
                words = [" " * bool(_NEGATED.match(word)) + word for word in words]
            arguments = _command_parser(words[0]).parse_args(words[1:])
            with budget.allow((arguments.memory or 0) * budget.MIB):
                _COMMANDS[words[0]][0](arguments)
        else:
            _serve(_app_parser().parse_args(words))
    except Refusal as refusal:
        _say(" ".join(str(refusal).splitlines()))
        return 1
    except MemoryError:
        print("The job needs more memory than this machine could supply.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    return 0
