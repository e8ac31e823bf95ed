"""`bayesboard track`: a dynamic network over time."""

from argparse import ArgumentParser, Namespace

from bayesboard.cli import sequences, tracking
from bayesboard.cli.files import unapplied
from bayesboard.cli.notes import note
from bayesboard.cli.options import add_file, positive, whole
from bayesboard.cli.progress import progress
from inference import formats
from inference.errors import Refusal
from inference.kinds import kind_of
from inference.temporal import tracking as temporal


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    sequences.add_arguments(parser)
    parser.add_argument("-m", "--method", default="exact", help=", ".join(temporal.METHODS))
    parser.add_argument("-n", "--samples", type=positive, help=f"particles; default {temporal.DEFAULT_PARTICLES:,}")
    parser.add_argument("--seed", type=whole)
    parser.add_argument("--show", nargs="+", default=[], metavar="VAR", help="only these variables")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--rows", type=positive, metavar="N", help=f"of each table; default {tracking.ROWS}")
    form.add_argument("--json", action="store_true")
    form.add_argument("--csv", action="store_true", help="a row for each slice")


def run(arguments: Namespace) -> None:
    opened = formats.open_file(arguments.file, arguments.encoding)
    network, particles = opened.document.model, arguments.samples or temporal.DEFAULT_PARTICLES
    if not network.temporal_parents:
        raise Refusal(f"This {kind_of(network).title} has no arc from the previous step, so there is no time to track.")
    shown = list(dict.fromkeys(network.node_of(network.variable(name).name) for name in arguments.show))
    evidence, slices, notes = sequences.given(opened.document, arguments)
    with progress("Tracking"):
        track = temporal.track(network, evidence, slices, arguments.method, particles, arguments.seed)
        if arguments.json or arguments.csv:
            text = (tracking.as_json if arguments.json else tracking.as_csv)(track, shown)
        else:
            text = tracking.as_text(track, shown, arguments.rows or tracking.ROWS, particles)
    idle = [f"--{name}" for name in ("samples", "seed") if getattr(arguments, name) is not None]
    notes += [f"Exact tracking makes no use of {' and '.join(idle)}."] * bool(idle and track.method == "exact")
    note(*opened.notes, *notes, *unapplied(opened, evidence))
    print(text)
