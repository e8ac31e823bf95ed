"""The notice about a file that is not Unicode, with a menu that reads the file again in another encoding."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import streamlit as st

from bayesboard.session import Notice, Session
from inference.errors import BadFile
from inference.formats.decoding import NAME_IT, SUCH_AS

Read = Callable[[str | None], object]
"""Takes a file in, in this encoding if one is named, and leaves its notes as the session's notice."""

_SCRIPTS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gbk": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese, Shift_JIS",
    "cp949": "Korean",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "mac_roman": "Western European, Mac",
    "cp850": "Western European, DOS",
    "iso-8859-2": "Central European, Unix",
    "koi8-r": "Cyrillic, Unix",
    "euc-jp": "Japanese, Unix",
    "gb18030": "Chinese",
    "utf-16-le": "Unicode",
    "utf-16-be": "Unicode",
}
_CHOICES = {f"{script} ({encoding})": encoding for encoding, script in _SCRIPTS.items()}
# The notice must not cover its own list, and on a phone the menu goes below the text.
_STYLE = """<style>
div.st-key-floating { z-index: 1000000; }
.st-key-floating [class*="st-key-notice-"] { flex-wrap: wrap; row-gap: 0.3rem; }
.st-key-floating [class*="st-key-notice-"] > :first-child { flex: 1 1 16rem; }
</style>"""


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


def show_menu(session: Session, notice: EncodingNotice) -> None:
    def choose() -> None:
        if choice := st.session_state[notice.key]:
            session.job = partial(read_with_choice, session, notice.read, _CHOICES[choice])
            session.halted = False

    st.html(_STYLE)
    st.selectbox(
        "Encoding",
        list(_CHOICES),
        index=None,
        key=notice.key,
        on_change=choose,
        placeholder="Another encoding",
        label_visibility="collapsed",
        width=170,
    )
