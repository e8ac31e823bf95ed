"""The commands `fit` and `learn`. Each gives the document to save, what to print, and its notes."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from bayesboard.text import plural
from inference import formats
from inference.document import Document
from inference.learning import fitting
from inference.learning.dataset import Dataset
from inference.learning.reading import read_cases
from inference.learning.structure import learning
from inference.learning.structure.scores import SCORES
from inference.learning.structure.search import METHODS
from inference.learning.task import check_kind
from inference.model import Model


class Outcome(NamedTuple):
    document: Document
    text: str
    notes: list[str]


def add_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument("cases", type=Path, help="CSV, .xlsx or .cas, with a column for each variable")
    parser.add_argument("out", type=Path, help="the learned network, in the format of its suffix")
    parser.add_argument("--pseudocount", type=float, default=1, metavar="K", help="added to every count; default 1")
    parser.add_argument("--counts", metavar="COLUMN", help="the column that says how many cases each row is")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook")
    parser.add_argument("--header", type=int, metavar="ROW", help="the row with the headings, or 0 for none")
    parser.add_argument("--skip", type=int, nargs="*", metavar="ROW", help="the rows that are no cases, such as totals")
    parser.add_argument("--leave-out", nargs="+", metavar="COLUMN", help="do not read these")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--restarts", type=int, metavar="N", help="of EM" if command == "fit" else "of hill climbing")
    if command == "fit":
        parser.add_argument("--max-iterations", type=int, default=200, metavar="N", help="of EM; default 200")
        parser.add_argument("--random-start", action="store_true", help="in place of the file’s tables")
        parser.add_argument("--keep", nargs="+", default=[], metavar="VAR", help="leave these tables as they are")
        return
    parser.add_argument("-m", "--method", default="hill-climbing", help=", ".join(METHODS))
    parser.add_argument("--score", default="bic", help=", ".join(SCORES))
    parser.add_argument("--target", metavar="COLUMN", help="the class of naive Bayes, or the root of the tree")
    parser.add_argument("--max-parents", type=int, metavar="N")
    for name in ("require", "forbid"):
        about = f"{name} this arc; may be repeated"
        parser.add_argument(f"--{name}", nargs=2, action="append", default=[], metavar=("PARENT", "CHILD"), help=about)


def fit(arguments: argparse.Namespace) -> Outcome:
    opened = formats.open_file(arguments.file, None if arguments.file.suffix == ".json" else arguments.encoding)
    check_kind(model := opened.document.model)
    data = _cases(arguments, model)
    given = _given(arguments, "pseudocount", "max_iterations", "restarts", "random_start", "seed", "keep")
    found = fitting.fit(model, data, **given)
    method = f"EM, in {plural(found.iterations, 'iteration')}" if found.iterations else "Counting"
    text = f"Cases: {data.total:,.12g}\nMethod: {method}\nLog-likelihood: {found.log_likelihood:.6f}"
    return Outcome(replace(opened.document, model=found.model), text, [*opened.notes, *data.notes, *found.notes])


def learn(arguments: argparse.Namespace) -> Outcome:
    data = _cases(arguments)
    given = _given(arguments, "method", "score", "target", "max_parents", "restarts", "pseudocount", "seed")
    given |= {"required": list(map(tuple, arguments.require)), "forbidden": list(map(tuple, arguments.forbid))}
    found = learning.learn(data, **given)
    undecided = set(found.undecided)
    lines = [f"{a} -> {b}" + "  (direction undecided)" * ((a, b) in undecided) for a, b in found.arcs] or ["No arcs"]
    lines += ["", f"Cases: {data.total:,.12g}", f"{SCORES[arguments.score]}: {found.score:.6f}"]
    return Outcome(Document(found.model, title=arguments.cases.stem), "\n".join(lines), [*data.notes, *found.notes])


def _cases(arguments: argparse.Namespace, model: Model | None = None) -> Dataset:
    return read_cases(
        arguments.cases, model, **_given(arguments, "encoding", "counts", "sheet", "header", "skip", "leave_out")
    )


def _given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
