"""A box for one file, which the server lets go of as soon as it has been read."""

from collections.abc import Callable

import streamlit as st
from streamlit.typing import UploadedFile

from bayesboard.runtime import compat
from bayesboard.views.binding import act


def upload_box(label: str, name: str, on_file: Callable[[bytes, str], object]) -> None:
    """Any suffix is taken: the readers know better what is wrong with a file."""
    key = f"{name}-{st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        # During long work the old box is still on the page, and reports its file as deleted.
        if isinstance(file := st.session_state[key], UploadedFile):
            st.session_state.uploads += 1  # An empty box, so that the same file can be given again.
            compat.release_upload(file)
            on_file(file.getvalue(), file.name)

    st.file_uploader(label, key=key, on_change=act(take))
