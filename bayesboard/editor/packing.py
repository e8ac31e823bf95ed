"""Documents and views as short URL-safe text, for links and for the browser's storage."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

from bayesboard.editor.history import Work
from inference import limits
from inference.document import Document
from inference.errors import BadFile, TooLarge
from inference.formats.native import from_json, to_json, view_from_json, view_to_json

LINK_PREFIX = "#model="
LESSON_PREFIX = "#view="
LINK_CHARACTERS = 1_000_000
_GZIP = 31  # Its CRC notices the small changes that zlib's own checksum can miss.


def _pack(text: str) -> str:
    level = 9 if len(text) < 50_000 else 2  # Large documents are packed after every edit.
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), level, _GZIP)).decode().rstrip("=")


def _unpack(packed: str, subject: str) -> str:
    inflater = zlib.decompressobj(_GZIP)
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), limits.FILE_BYTES + 1)
        text = data.decode() if inflater.eof else None
    except (ValueError, zlib.error):
        raise BadFile(f"{subject} is damaged: some of its characters have changed or are missing.") from None
    limits.check_file_size(len(data), f"{subject} holds a document that")
    if text is None:
        raise BadFile(f"{subject} is damaged: its end has been cut off.")
    return text


def _check_link(length: int) -> None:
    if length > LINK_CHARACTERS:
        raise TooLarge(f"The link has {length:,} characters; the limit is {LINK_CHARACTERS:,}. Share a file instead.")


def to_fragment(document: Document) -> str:
    fragment = LINK_PREFIX + _pack(to_json(document))
    _check_link(len(fragment))
    return fragment


def from_fragment(fragment: str) -> Document:
    _check_link(len(fragment))
    return from_json(_unpack(fragment.removeprefix(LINK_PREFIX), "The link"))


def lesson_fragment(view: Mapping[str, Any]) -> str:
    fragment = LESSON_PREFIX + _pack(view_to_json(view))
    _check_link(len(fragment))
    return fragment


def from_lesson_fragment(fragment: str) -> dict[str, Any]:
    _check_link(len(fragment))
    return view_from_json(_unpack(fragment.removeprefix(LESSON_PREFIX), "The link"))


def to_save(work: Work) -> str:
    """The document, a dot, then the unfinished cells. The view is kept apart, since it changes far more often."""
    text = to_json(work.document)
    limits.check_file_size(len(text.encode()), "The document")  # It could not be opened again.
    return f"{_pack(text)}.{_pack(json.dumps(work.drafts))}"


def from_save(saved: str, slot: str) -> Work:
    subject = "The saved document"
    packed_document, _, packed_drafts = saved.partition(".")
    document = from_json(_unpack(packed_document, subject))
    cells = _unpack(packed_drafts, subject)
    try:
        drafts = {
            name: {range(document.model.factors[name].table.size)[int(cell)]: str(text) for cell, text in draft.items()}
            for name, draft in json.loads(cells).items()
        }
    except (ValueError, LookupError, AttributeError, RecursionError):
        raise BadFile(f"{subject} is damaged: its unfinished cells do not fit its tables.") from None
    return Work(document, drafts, slot)
