"""`bayesboard publish`: which files it writes."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesboard.cli.notes import note
from bayesboard.cli.options import add_runtime
from bayesboard.cli.progress import Progress
from bayesboard.editor import layout
from bayesboard.export.page import index
from bayesboard.runtime import launch
from bayesboard.text import plural
from bayesboard.views import publishing
from inference import budget, formats
from inference.errors import BadFile, Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, nargs="+", help="models")
    parser.add_argument("out", type=Path, help="NAME.html for one file; else a folder with a page for each model")
    add_runtime(parser)


def run(arguments: Namespace) -> None:
    files, out, runtime = arguments.file, arguments.out, arguments.runtime or launch.runtime()
    _check(out)
    opened, target = [_open(file, arguments.encoding, named=len(files) > 1) for file in files], out.resolve()
    documents, notes = [one.document for one in opened], [text for one in opened for text in one.notes]
    with _writing(out, target) as draft, closing(Progress()) as progress, budget.allow(watcher=progress):
        if _is_single(out):
            deck = publishing.deck(documents, out.stem)
            made = {target.name: publishing.single(deck, runtime, progress.stage, progress.announce)}
            _move_in(made, draft, target.parent)
        else:
            named = dict(zip(_names(files), documents, strict=True))
            listing = _index(out, {f"{name}.html": one.title for name, one in named.items()})
            made = publishing.folder(named, runtime, progress.stage, progress.announce) | listing
            _move_in(made, draft, target)
            notes += [f"“{out / index.NAME}” was not made by Bayesboard, and is left as it is."] * (not listing)
    note(*notes)
    pages = "" if _is_single(out) else f"{plural(len(files), 'page')} in "
    print(f"Wrote {pages}{out} ({sum(map(len, made.values())) / 1e6:.1f} MB).")


def _is_single(out: Path) -> bool:
    return out.suffix.lower() in (".html", ".htm")


def _check(out: Path) -> None:
    """If OUT was forgotten, it is the last of the models."""
    if _is_single(out):
        if out.is_dir():
            raise BadFile(f"“{out}” is a folder. Name a file in it, or a folder that does not end in .html.")
    elif not out.is_dir() and (out.exists() or out.suffix[1:].isalpha()):
        raise BadFile(f"“{out}” is neither a web page nor a folder. End the command with one, such as lecture.html.")


def _open(file: Path, encoding: str | None, named: bool) -> formats.Opened:
    """Among several files, what is said of one begins with its name."""
    name = f"{file}: " * named
    try:
        opened = layout.laid_out(formats.open_file(file, encoding), file.name)
    except Refusal as refusal:
        raise BadFile(f"{name * (str(file) not in str(refusal))}{refusal}") from None
    left_out = ["The findings saved in the file are not part of the model, and were left out."] * bool(opened.findings)
    return opened._replace(notes=tuple(name + text for text in (*opened.notes, *left_out)))


def _index(folder: Path, titles: Mapping[str, str]) -> dict[str, bytes]:
    """It also lists the pages that were published there before. The folder may be a course's site, with its own."""
    present = {path.name: _title_of(path) for path in sorted(folder.glob("*.html"))}
    for name in titles:
        if (folder / name).exists() and _title_of(folder / name) is None:
            raise BadFile(f"“{folder / name}” was not made by Bayesboard, and would be overwritten.")
    if present.pop(index.NAME, "") is None:
        return {}
    earlier = {name: title for name, title in present.items() if title is not None}
    return {index.NAME: index.write(folder.resolve().name, earlier | dict(titles))}


def _title_of(path: Path) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        return index.title_of(file.read(index.HEAD_BYTES))
    return None


def _names(files: Sequence[Path]) -> Iterator[str]:
    """Apart even on a disk that ignores case."""
    taken = {Path(index.NAME).stem}
    for file in files:
        stem = formats.own_name(file.name).stem
        name = next(one for n in count(1) if (one := f"{stem}-{n}" if n > 1 else stem).casefold() not in taken)
        taken.add(name.casefold())
        yield name


@contextmanager
def _writing(out: Path, target: Path) -> Iterator[Path]:
    """A place for drafts on the same disk. Making it first shows whether OUT can be written at all."""
    try:
        if target.is_file():
            target.open("ab").close()
        near = target.parent if _is_single(out) else next(path for path in (target, *target.parents) if path.exists())
        with TemporaryDirectory(prefix=".bayesboard-", dir=near) as scratch:
            yield Path(scratch, "draft")
    except OSError as error:
        raise BadFile(f"“{out}” cannot be written: {(error.strerror or 'unknown cause').lower()}.") from None


def _move_in(files: Mapping[str, bytes], draft: Path, folder: Path) -> None:
    for name, data in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        with (draft / name).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)
        return
    for name in sorted(files, key=lambda name: name.endswith(".html")):  # No page is ever without its scripts.
        (folder / name).parent.mkdir(exist_ok=True)
        if (folder / name).exists():
            shutil.copymode(folder / name, draft / name)
        (draft / name).replace(folder / name)
