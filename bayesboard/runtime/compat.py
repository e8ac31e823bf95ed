"""All that our Python knows of Streamlit's private parts. tests/app/test_compat.py fails if an upgrade moves one."""

import asyncio
import json
import math
import re
import socket
import sys
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import streamlit
from streamlit import cli_util, net_util
from streamlit.navigation.page import StreamlitPage
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.typing import UploadedFile
from streamlit.web import cli

_STATIC = Path(streamlit.__file__).parent / "static/static"
SELECTORS = dict(re.findall(r"@custom-selector (\S+) (.+);", Path(__file__).with_suffix(".css").read_text("utf-8")))
SCRIPTS = {f"static/js/{path.name}": path for path in _STATIC.glob("js/*.js")}
"""Streamlit's own, by their addresses relative to any page. Each name changes with the file's contents."""
_LED_TO = "led to"
GRID_PINNED_SHARE = 0.6
"""If pinned columns would take more of a table editor's width, it pins none."""


def with_selectors(css: str) -> str:
    """Browsers do not know custom selectors yet, so those of compat.css are written out."""
    return re.sub(r":--[\w-]+", lambda name: SELECTORS[name[0]], css)


def katex() -> tuple[str, str]:
    """The KaTeX in Streamlit's bundle: an ES module with it as the default export, and its CSS with the fonts inside.

    The chunk that is named katex is Mermaid's, a later version that does not fit this CSS.
    """
    [chunk] = (path.read_text("utf-8") for path in _STATIC.glob("js/rehype-katex.*.js"))
    [made] = re.finditer(r"([\w$]+)=\{version:`[\d.]+`,render:.*?LineNode:[\w$]+\}\}", chunk)
    script = re.sub(r"^(import\{.*?\}from\".*?\";)+", "", chunk[: made.end()])
    sheets = "".join(path.read_text("utf-8") for path in sorted(_STATIC.glob("css/*.css")))
    rules = "".join(rule for rule in re.findall(r"[^{}]+\{[^{}]*\}", sheets) if re.search("katex|KaTeX_", rule))
    css = re.sub(r"\.\./(media/[\w.-]+\.woff2)", lambda font: _data_address(_STATIC / font[1]), rules)
    return f"{script};export default {made[1]};", css


def scripts_of(*elements: str) -> list[str]:
    """Streamlit fetches an element's script when it first meets one."""
    return [address for address, path in SCRIPTS.items() if path.name.partition(".")[0] in elements]


def typeface() -> str:
    """Streamlit's Source Sans, which cards are measured for, as a data: address."""
    [font] = _STATIC.glob("media/SourceSansVF-Upright.*.woff2")
    return _data_address(font)


def _data_address(font: Path) -> str:
    return f"data:font/woff2;base64,{b64encode(font.read_bytes()).decode()}"


def app_test(script: Path) -> Any:
    """An AppTest that waits for its script, and does not first search every installed package for components."""
    from streamlit.components.v2.component_manager import BidiComponentManager
    from streamlit.testing.v1 import AppTest

    app = AppTest.from_file(script, default_timeout=math.inf)
    app._bidi_component_manager = BidiComponentManager()
    return app


class Box(NamedTuple):
    """How a container or column of an AppTest lays out what it holds. Words are those of `st.container`."""

    horizontal: bool
    wrap: bool
    gap: str
    border: bool
    centred: bool
    width: str


def box_of(block: Any) -> Box:
    outer = block.proto
    if block.type == "column":
        return Box(False, False, "small", outer.show_border, False, "stretch")
    inner = outer.flex_container
    gaps = inner.gap_config.DESCRIPTOR.fields_by_name["gap_size"].enum_type.values_by_number
    gap, width = (
        gaps[inner.gap_config.gap_size].name.lower(),
        "content" if outer.width_config.use_content else "stretch",
    )
    return Box(
        inner.direction == inner.HORIZONTAL, inner.wrap, gap, inner.border, inner.align == inner.ALIGN_CENTER, width
    )


def component_of(element: Any) -> tuple[str, Any]:
    """The name and data of a component in an AppTest."""
    return element.proto.component_name, json.loads(element.proto.json)


def chart_of(element: Any) -> tuple[dict[str, Any], dict[str, bytes], str]:
    """The spec, the data sets in Arrow's stream format, and the description of a Vega-Lite chart in an AppTest."""
    chart = element.proto
    return json.loads(chart.spec), {rows.name: rows.data.data for rows in chart.datasets}, chart.alt


def run(script: Path, options: dict[str, object]) -> None:
    """`streamlit run` in this process."""
    sys.argv = ["streamlit", "run", str(script), *(f"--{name}={value}" for name, value in options.items())]
    cli.main()


def open_browser(url: str) -> None:
    """Unlike the standard library, it keeps a Linux browser's chatter out of the terminal."""
    cli_util.open_browser(url)


def never_look_up_our_address() -> None:
    """Streamlit would ask a website for it whenever a page of another origin connects. It has no switch."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def answer_without_delay() -> None:
    """Nagle's algorithm holds small answers back for 40 ms. asyncio turns it off only on a socket that says it is TCP.

    Streamlit's does not, so this must be called before the server takes that socket.
    """
    loop = asyncio.get_running_loop()
    create: Callable[..., Any] = loop.create_server

    def create_server(*arguments: Any, sock: socket.socket | None = None, **options: Any) -> Any:
        if sock and sock.family in (socket.AF_INET, socket.AF_INET6):
            sock = socket.fromfd(sock.fileno(), sock.family, sock.type, socket.IPPROTO_TCP)
        return create(*arguments, sock=sock, **options)

    vars(loop)["create_server"] = create_server


def leave_pages_directory() -> bool:
    """Says whether Streamlit was still running the files in pages/ by themselves, without app.py."""
    was, PagesManager.uses_pages_directory = PagesManager.uses_pages_directory, False
    return bool(was)


def switch_page(page: StreamlitPage) -> None:
    """Until the browser hears of this, its requests name the page that it shows, and would lead back there."""
    _redirect_late_requests()
    streamlit.session_state[_LED_TO] = page._script_hash
    streamlit.switch_page(page)


@cache
def _redirect_late_requests() -> None:
    """Those that only ask to stay go to the page that we led to, until the user follows a link or goes back."""
    request_rerun = AppSession.request_rerun

    def redirected(session: AppSession, client_state: ClientState | None) -> None:
        if client_state and _LED_TO in session.session_state:
            page = session._pages_manager.get_pages().get(client_state.page_script_hash)
            asked = page.get("url_pathname") if page else None
            if asked == client_state.context_info.url.rpartition("/")[2] and not client_state.is_history_navigation:
                client_state.page_script_hash = session.session_state[_LED_TO]
            else:
                del session.session_state[_LED_TO]
        request_rerun(session, client_state)

    AppSession.request_rerun = redirected  # type: ignore[method-assign, assignment]


def release_upload(file: UploadedFile) -> None:
    """Streamlit would hold every upload until the tab is closed."""
    if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


@cache
def finish_callbacks() -> None:
    """Streamlit abandons a callback at any use of `st.session_state` once a newer request waits, and never repeats it.

    That would lose a click or an edit. There is no switch, so the request is made to wait for the callbacks.
    """
    call_back: Callable[..., None] = SafeSessionState.on_script_will_rerun

    def uninterrupted(state: SafeSessionState, *arguments: Any, **options: Any) -> None:
        give_way = state._yield_callback
        vars(state)["_yield_callback"] = lambda: None
        try:
            call_back(state, *arguments, **options)
        finally:
            vars(state)["_yield_callback"] = give_way

    SafeSessionState.on_script_will_rerun = uninterrupted  # type: ignore[method-assign, assignment]
