"""`bayesboard learn`: a Bayes net's arcs and tables from cases."""

from argparse import ArgumentParser, Namespace

from bayesboard.cli import learning
from bayesboard.cli.files import save
from bayesboard.cli.notes import note
from bayesboard.cli.progress import progress
from inference import formats
from inference.document import Document
from inference.learning.structure.learning import learn
from inference.learning.structure.scores import SCORES
from inference.learning.structure.search import METHODS


def add_arguments(parser: ArgumentParser) -> None:
    learning.add_arguments(parser, "hill climbing")
    parser.add_argument("-m", "--method", default="hill-climbing", help=", ".join(METHODS))
    parser.add_argument("--score", default="bic", help=", ".join(SCORES))
    parser.add_argument("--target", metavar="COLUMN", help="the class of naive Bayes, or the root of the tree")
    parser.add_argument("--max-parents", type=int, metavar="N")
    for name in ("require", "forbid"):
        about = f"{name} this arc; may be repeated"
        parser.add_argument(f"--{name}", nargs=2, action="append", default=[], metavar=("PARENT", "CHILD"), help=about)


def run(arguments: Namespace) -> None:
    formats.writer(arguments.out.suffix)  # A bad suffix is refused before the long work.
    given = learning.given(arguments, "method", "score", "target", "max_parents", "restarts", "pseudocount", "seed")
    given |= {"required": list(map(tuple, arguments.require)), "forbidden": list(map(tuple, arguments.forbid))}
    with progress("Learning"):
        data = learning.cases(arguments)
        found = learn(data, **given)
    note(*data.notes, *found.notes, *save(Document(found.model, title=arguments.cases.stem), arguments.out))
    undecided = set(found.undecided)
    lines = [f"{a} -> {b}" + "  (direction undecided)" * ((a, b) in undecided) for a, b in found.arcs] or ["No arcs"]
    print(*lines, "", f"Cases: {data.total:,.12g}", f"{SCORES[arguments.score]}: {found.score:.6f}", sep="\n")
