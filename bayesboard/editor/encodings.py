"""Reading a file that is not Unicode, in a way that lets the user try another encoding."""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from inference.errors import BadFile
from inference.formats.decoding import NAME_IT, SUCH_AS

Read = Callable[[str | None], object]
"""Takes a file in, in this encoding if one is named, and leaves its notes as the session's notice."""


@dataclass(frozen=True, kw_only=True)
class EncodingNotice(Notice):
    read: Read
    key: str = field(default_factory=lambda: f"encoding-{uuid4().hex}")


def read_with_choice(session: Session, read: Read, encoding: str | None = None) -> None:
    """The menu stays after a choice, since a wrong encoding often reads without a fault."""
    try:
        read(encoding)
    except BadFile as refusal:
        if not encoding and NAME_IT not in str(refusal):
            raise
        session.notice = EncodingNotice(str(refusal).replace(SUCH_AS, ""), read=read)
        return
    notice = session.notice or Notice("", "info")
    text = f"The file was read as {encoding}. {notice.text}".strip() if encoding else notice.text
    if encoding or NAME_IT in text:
        session.notice = EncodingNotice(text.replace(SUCH_AS, ""), "info", notice.action, read=read)
