"""`bayesboard fit`: a Bayes net's tables from cases."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from bayesboard.cli import learning
from bayesboard.cli.files import save
from bayesboard.cli.notes import note
from bayesboard.cli.options import add_file
from bayesboard.cli.progress import progress
from bayesboard.text import plural
from inference import formats
from inference.learning.fitting import fit
from inference.learning.task import check_kind


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    learning.add_arguments(parser, "EM")
    parser.add_argument("--max-iterations", type=int, default=200, metavar="N", help="of EM; default 200")
    parser.add_argument("--random-start", action="store_true", help="in place of the file’s tables")
    parser.add_argument("--keep", nargs="+", default=[], metavar="VAR", help="leave these tables as they are")


def run(arguments: Namespace) -> None:
    formats.writer(arguments.out.suffix)  # A bad suffix is refused before the long work.
    given = learning.given(arguments, "pseudocount", "max_iterations", "restarts", "random_start", "seed", "keep")
    with progress("Learning"):
        opened = formats.open_file(arguments.file, None if arguments.file.suffix == ".json" else arguments.encoding)
        check_kind(model := opened.document.model)
        data = learning.cases(arguments, model)
        found = fit(model, data, **given)
    note(*opened.notes, *data.notes, *found.notes, *save(replace(opened.document, model=found.model), arguments.out))
    method = f"EM, in {plural(found.iterations, 'iteration')}" if found.iterations else "Counting"
    print(f"Cases: {data.total:,.12g}\nMethod: {method}\nLog-likelihood: {found.log_likelihood:.6f}")
