"""`bayesboard infer`: marginals by any method, or a joint table, the most probable states or exact draws."""

from argparse import ArgumentParser, Namespace

from bayesboard.cli import printout
from bayesboard.cli.files import open_question, tell_of
from bayesboard.cli.notes import note
from bayesboard.cli.options import add_evidence, add_file, positive, whole
from inference import budget
from inference.distributions import distribution_of
from inference.errors import Refusal
from inference.evidence import Evidence
from inference.exact import queries
from inference.formats.spreadsheet import as_text, to_csv
from inference.language import questions
from inference.language.scanner import quote
from inference.model import Model
from inference.query import DEFAULT_SAMPLES, METHODS, infer
from inference.sampling.settings import ORDERS, PROPOSALS

_OPTIONS = {
    **{name: f"--{name}" for name in ("samples", "seed", "proposal", "order", "thinning", "chains", "damping")},
    "burn_in": "--burn-in",
    "blocks": "--one-at-a-time",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_evidence(parser)
    parser.add_argument("-m", "--method", default="exact", help=", ".join(METHODS))
    parser.add_argument("-n", "--samples", type=positive, help=f"default {DEFAULT_SAMPLES:,}")
    parser.add_argument("--seed", type=whole)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--proposal", choices=PROPOSALS, help="for importance sampling")
    parser.add_argument("--damping", type=float, help="for belief propagation")
    several = parser.add_argument_group("in place of the marginals").add_mutually_exclusive_group()
    several.add_argument("--joint", nargs="+", metavar="VAR", help="their joint table")
    several.add_argument("--map", nargs="*", metavar="VAR", help="the most probable states of these, or of all")
    several.add_argument("--draw", type=positive, metavar="N", help="exact draws from the posterior, as CSV")
    chains = parser.add_argument_group("Gibbs and Metropolis")
    chains.add_argument("--order", choices=ORDERS)
    chains.add_argument("--burn-in", type=int)
    chains.add_argument("--thinning", type=positive)
    chains.add_argument("--chains", type=positive)
    chains.add_argument("--one-at-a-time", dest="blocks", action="store_false", default=None)


def run(arguments: Namespace) -> None:
    opened, evidence = open_question(arguments)
    model = distribution_of(opened.document.model, evidence)
    given = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    if arguments.joint or arguments.map is not None or arguments.draw:
        unfit = ["--method"] * (arguments.method != "exact") + ["--json"] * arguments.json
        unfit += [_OPTIONS[name] for name in given if name != "seed" or not arguments.draw]
        if unfit:
            raise Refusal(f"--joint, --map and --draw are exact, and print text. Leave out {' and '.join(unfit)}.")
        text = _about_several(model, evidence, arguments)
        tell_of(opened)
        print(text)
        return
    answer = infer(model, evidence, arguments.method, **given)
    error, method = printout.error_of(answer, model, evidence), METHODS[answer.method]
    tell_of(opened)
    if idle := [_OPTIONS[name] for name in given if name not in method.settings]:
        note(f"{method.title} makes no use of {' and '.join(idle)}.")
    if answer.converged is False:
        note(f"{method.title} did not converge in {answer.iterations} rounds.")
    print((printout.as_json if arguments.json else printout.as_text)(answer, error))


def _about_several(model: Model, evidence: Evidence, arguments: Namespace) -> str:
    if arguments.draw:
        with budget.reserve(64 * arguments.draw * len(model.variables), "The table of draws"):
            states = [list(map(as_text, variable.states)) for variable in model.variables.values()]
            draws = queries.draw(model, evidence, arguments.draw, arguments.seed).tolist()
            rows = ([names[i] for names, i in zip(states, draw, strict=True)] for draw in draws)
            return "\n".join(to_csv([list(map(as_text, model.variables)), *rows]).decode("utf-8-sig").splitlines())
    names = ", ".join(quote(model.variable(name).name) for name in arguments.joint or arguments.map)
    question = f"P({names})" if arguments.joint else f"MAP({names})" if names else "MPE()"
    return questions.format_result(questions.ask(model, question, evidence))
