"""The notice about a file that is not Unicode, with a menu that reads the file again in another encoding."""

from functools import partial

import streamlit as st

from bayesboard.editor.encodings import EncodingNotice, read_with_choice
from bayesboard.editor.session import Session
from bayesboard.runtime.connection import connection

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


def show_menu(session: Session, notice: EncodingNotice) -> None:
    def choose() -> None:
        if choice := st.session_state[notice.key]:
            connection().job = partial(read_with_choice, session, notice.read, _CHOICES[choice])
            session.memo.halted = False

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
