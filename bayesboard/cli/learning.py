"""What the commands `fit` and `learn` share: the file of cases, and its options."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from inference.learning.dataset import Dataset
from inference.learning.reading import read_cases
from inference.model import Model


def add_arguments(parser: ArgumentParser, restarted: str) -> None:
    parser.add_argument("cases", type=Path, help="CSV, .xlsx or .cas, with a column for each variable")
    parser.add_argument("out", type=Path, help="the learned network, in the format of its suffix")
    parser.add_argument("--pseudocount", type=float, default=1, metavar="K", help="added to every count; default 1")
    parser.add_argument("--counts", metavar="COLUMN", help="the column that says how many cases each row is")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook")
    parser.add_argument("--header", type=int, metavar="ROW", help="the row with the headings, or 0 for none")
    parser.add_argument("--skip", type=int, nargs="*", metavar="ROW", help="the rows that are no cases, such as totals")
    parser.add_argument("--leave-out", nargs="+", metavar="COLUMN", help="do not read these")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--restarts", type=int, metavar="N", help=f"of {restarted}")


def cases(arguments: Namespace, model: Model | None = None) -> Dataset:
    options = given(arguments, "encoding", "counts", "sheet", "header", "skip", "leave_out")
    return read_cases(arguments.cases, model, **options)


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
