"""`bayesboard` with no command: the app."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bayesboard.cli.options import add_runtime, positive
from bayesboard.runtime import launch, server
from inference.errors import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="a model to open")
    parser.add_argument("--port", type=positive, help=f"default: the first free one from {server.DEFAULT_PORT}")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves everyone on the network")
    parser.add_argument("--no-browser", action="store_true")
    parser.add_argument("--memory", type=positive, metavar="MIB", help=f"for one job; default {launch.APP_MEMORY_MIB}")
    add_runtime(parser)


def run(arguments: Namespace) -> None:
    if arguments.runtime:
        from bayesboard.export.page import runtime

        runtime.load(arguments.runtime)  # A bad folder is refused now, and not in front of the class.
        os.environ[launch.RUNTIME] = str(arguments.runtime.absolute())
    if arguments.file:
        launch.prepare(arguments.file, arguments.encoding)
    elif arguments.encoding:
        raise Refusal("--encoding needs a file to open.")
    server.serve(arguments.file, arguments.host, arguments.port, not arguments.no_browser, arguments.memory)
