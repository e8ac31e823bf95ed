"""Bytes to text, for every reader."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from inference.errors import BadFile
from inference.formats.text import bad, quote, reading

NAME_IT = "name its encoding"
"""In every note and refusal that another encoding could mend."""

SUCH_AS = ", such as gbk, cp1251 or shift_jis"

_FOR_EXAMPLE = NAME_IT + SUCH_AS
_ASSUMED = f"The file is not Unicode, so Western European (cp1252) was assumed. If that is wrong, {_FOR_EXAMPLE}."
# Latin-1 is declared by habit, and means at least its superset from Windows, so it settles nothing.
_DECLARED = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["'](?!iso-8859-1["'])([\w.-]+)""", re.IGNORECASE)


class Decoded(NamedTuple):
    text: str
    """Every line ends in LF."""
    notes: tuple[str, ...]


@contextmanager
def decoding(data: bytes, encoding: str | None = None) -> Iterator[Decoded]:
    """As `reading`, with the text. An assumed encoding may be the cause of a refusal inside, which then names it."""
    notes: tuple[str, ...] = ()
    try:
        with reading(len(data)):
            text, notes = decoded(data, encoding)
            if not text or text.isspace():
                raise BadFile("The file is empty.")
            yield Decoded(text, notes)
    except BadFile as error:
        raise BadFile(" ".join([str(error), *notes])) from None


def decoded(data: bytes, encoding: str | None = None) -> Decoded:
    """For a reader that has a size limit of its own."""
    text, notes = _unnamed(data) if encoding is None else _named(data, encoding)
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if (nul := text.find("\0")) >= 0:
        cause = f"A NUL character is not text. Remove it or, if the file is UTF-16, {NAME_IT}: utf-16-le."
        raise bad(text.count("\n", 0, nul) + 1, " ".join([cause, *notes]))
    return Decoded(text, notes)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text alone."""
    with decoding(data, encoding) as (text, _):
        return text


def _named(data: bytes, encoding: str) -> Decoded:
    try:
        text = data.decode(encoding)
        text.encode()  # UTF-7 can spell half a surrogate pair, which could never be saved or shown.
        return Decoded(text, ())
    except UnicodeError:
        raise BadFile(f"The file is not in {quote(encoding)}: {_FOR_EXAMPLE}.") from None
    except (LookupError, ValueError):
        raise BadFile(f"{quote(encoding)} is not a known encoding. To open the file, {_FOR_EXAMPLE}.") from None


def _unnamed(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes  # A published page has none, and reads no files.
    from charset_normalizer.utils import iana_name

    sure = ["utf_8", "utf_16", *(iana_name(name.decode(), strict=False) for name in _DECLARED.findall(data[:200]))]
    encodings = [*sure, "cp1252"]
    # Tables look nothing like prose, so the first encoding that fits wins, however odd the text seems.
    matches = from_bytes(data, cp_isolation=encodings, threshold=np.inf, preemptive_behaviour=False)
    if not matches:
        raise BadFile(f"The file is not text in Unicode or Western European (cp1252). If it is text, {_FOR_EXAMPLE}.")
    best = min(matches, key=lambda match: encodings.index(match.encoding))
    return Decoded(str(best), () if set(sure) & set(best.could_be_from_charset) else (_ASSUMED,))
