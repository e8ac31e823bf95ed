"""From documents to web pages: the one way that the command and the app both take."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bayesboard.export import page
from bayesboard.export.page import runtime
from bayesboard.runtime import compat, katex
from bayesboard.text import markdown
from bayesboard.views import recording
from inference.document import Document, Scene

Stage = Callable[[str], object]
"""Hears what is being done. `budget`'s watcher hears how far that has come, and may cancel it."""
CHECKING, DOWNLOADING, RECORDING, PACKING = "Checking", "Downloading", "Working out the scenes", "Packing"


def deck(documents: Sequence[Document], title: str) -> Document:
    """Their scenes in order. One without scenes becomes a scene, with its description as the note."""
    if len(documents) == 1:
        return documents[0]
    scenes = [scene for one in documents for scene in one.scenes or [Scene(one.title, one, markdown(one.description))]]
    return replace(scenes[0].document, title=title, description="", scenes=tuple(scenes))


def single(document: Document, supplied: Path | None, stage: Stage, announce: Stage) -> bytes:
    """`supplied` is the runtime's folder. Without one, `announce` hears of any download before it begins."""
    engine, [recordings] = _prepare([document], supplied, stage, announce)
    return page.single(_only_scenes(document), engine, recordings, _libraries())


def folder(documents: Mapping[str, Document], supplied: Path | None, stage: Stage, announce: Stage) -> dict[str, bytes]:
    """By path: NAME.html for each, and the scripts that they share."""
    engine, recordings = _prepare(list(documents.values()), supplied, stage, announce)
    pages = {name: (_only_scenes(documents[name]), made) for name, made in zip(documents, recordings, strict=True)}
    return page.folder(pages, engine, _libraries())


def _libraries() -> page.Libraries:
    """What a page borrows from Streamlit, so that it looks as the app does."""
    return {katex.PATH: katex.module(), "board/vendor/typeface.js": f'export default "{compat.typeface()}";'.encode()}


def _only_scenes(document: Document) -> Document:
    """What else the author of a deck had open may be the solutions, and anyone can read a page's source."""
    first = page.scenes_of(document)[0].document
    return replace(first, title=document.title, description=document.description, scenes=document.scenes)


def _prepare(
    documents: Sequence[Document], supplied: Path | None, stage: Stage, announce: Stage
) -> tuple[runtime.Runtime, Sequence[page.Recordings]]:
    """In the order that refuses soonest: nothing is downloaded for a model that is too large."""
    stage(CHECKING)
    for document in documents:
        page.check(document)
    if download := runtime.announcement(supplied):
        announce(download)
        stage(DOWNLOADING)
    engine = runtime.load(supplied)
    stage(RECORDING)
    recordings = [recording.record(page.scenes_of(document)) for document in documents]
    stage(PACKING)
    return engine, recordings
