"""`bayesboard tables`: every table as CSV."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bayesboard.cli.notes import note
from bayesboard.cli.options import add_file
from bayesboard.export import table_files
from bayesboard.text import plural
from inference import formats
from inference.errors import BadFile
from inference.model import Model


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("out", type=Path, help="NAME.zip, or a folder")


def run(arguments: Namespace) -> None:
    opened = formats.open_file(arguments.file, arguments.encoding)
    model, out = opened.document.model, arguments.out
    if out.suffix.lower() == ".zip":
        formats.write_file(out, table_files.archive(model))
    else:
        _fill_folder(out, model)
    print(f"Wrote {plural(len(model.factors), 'table')} to {out}.")
    note(*opened.notes, *filter(None, [table_files.remark(model)]))


def _fill_folder(folder: Path, model: Model) -> None:
    """A file that is there already may be a table that somebody has filled in."""
    if not folder.is_dir() and (folder.exists() or folder.suffix[1:].isalpha()):
        raise BadFile(f"“{folder}” is neither a folder nor a .zip file. End the command with one, such as tables.zip.")
    files = {folder / name: data for name, data in table_files.files(model).items()}
    try:
        if changed := [path for path, data in files.items() if path.exists() and path.read_bytes() != data]:
            raise BadFile(f"“{changed[0]}” holds something else, and would be overwritten. Name another folder.")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadFile(f"“{folder}” cannot be written: {(error.strerror or 'unknown cause').lower()}.") from None
    for path, data in files.items():
        formats.write_file(path, data)
