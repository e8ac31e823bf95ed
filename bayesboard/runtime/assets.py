"""Serves the package's ES modules, under an address that changes whenever one of them does, and Streamlit's scripts."""

import gzip
import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from threading import Lock, Thread

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bayesboard import help
from bayesboard.board.modules import VENDORED, import_map, imported
from bayesboard.runtime import compat, katex

_LIBRARIES = {**VENDORED, katex.PATH: katex.module, help.MODULE: help.module}
PACKAGE = Path(__file__).parents[1]
_ENTRIES = [path for layer in ("runtime", "views") for path in (PACKAGE / layer).rglob("*.js")]
_USED = imported(path.relative_to(PACKAGE).as_posix() for path in _ENTRIES)
_OURS = {path: (PACKAGE / path).read_bytes() for path in sorted(_USED) if path not in _LIBRARIES}
_VERSIONS = [version(name) for name in ("pyvis", "vl-convert-python", "streamlit")]
_STAMP = hashlib.sha256(repr((_OURS, help.module(), *_VERSIONS)).encode()).hexdigest()[:12]
_TOGETHER = "modules.js"
"""All of ours in one file. Only a tab that was open while the server was upgraded asks for them one by one."""
_OURS[_TOGETHER] = import_map(_OURS).encode()
_HEADERS = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}


class _Script:
    """Compressed once, though a class that arrives together asks for it thirty times."""

    def __init__(self, source: bytes | Callable[[], bytes]) -> None:
        self._source, self._zipped, self._lock = source, b"", Lock()

    def zipped(self) -> bytes:
        with self._lock:
            if not self._zipped:
                self._zipped = gzip.compress(self._source() if callable(self._source) else self._source, 4)
            return self._zipped

    async def response(self) -> Response:
        zipped = self._zipped or await run_in_threadpool(self.zipped)
        return Response(zipped, headers=_HEADERS, media_type="text/javascript")


_MODULES = {path: _Script(source) for sources in (_OURS, _LIBRARIES) for path, source in sources.items()}
_STREAMLITS = {address: _Script(path.read_bytes) for address, path in compat.SCRIPTS.items()}


def address(path: str) -> str:
    """Relative to any page of the app."""
    return f"_board/{_STAMP}/{path}"


def prepare() -> None:
    """The libraries are made ready while the browser starts."""
    Thread(target=lambda: [_MODULES[path].zipped() for path in VENDORED], daemon=True).start()


async def _serve(request: Request) -> Response:
    script = _MODULES.get(request.path_params["path"])
    return await script.response() if script else Response(status_code=404)


def _compressing(app: ASGIApp) -> ASGIApp:
    """Streamlit would send its scripts as they are, which is megabytes more for each student on the room's Wi-Fi."""

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        script = scope["type"] == "http" and _STREAMLITS.get("/".join(scope["path"].split("/")[-3:]))
        await (await script.response() if script else app)(scope, receive, send)

    return respond


def _script_ahead(is_workbench: bool) -> str:
    """Runs once Streamlit has started. What the page will need then loads while it connects and waits for Python."""
    wanted = compat.scripts_of("BidiComponent", "Html")
    wanted += map(address, ["runtime/inbox.js", "views/canvas.js", help.MODULE])
    if is_workbench:
        wanted.append(address("board/vendor/vega.js"))
        wanted += compat.scripts_of("Button", "ButtonGroup", "MenuButton", "Selectbox", "DataFrame")
    imports = f"for (const path of {json.dumps(wanted)}) import(`./${{path}}`).catch(() => {{}});"
    return f'<script type="module">{imports}</script>'


def _preloading(app: ASGIApp) -> ASGIApp:
    """Adds to Streamlit's page, so that no script is found wanting only when the one before it has arrived."""
    ours = f'<script src="{address(_TOGETHER)}"></script><script'.encode()  # An import map precedes every module.
    ahead = {is_workbench: f"{_script_ahead(is_workbench)}</head>".encode() for is_workbench in (False, True)}

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("Accept", ""):
            await app(scope, receive, send)
            return
        del MutableHeaders(scope=scope)["Accept-Encoding"]  # The page is short, and we add to it.
        is_page = False

        async def with_scripts(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_download = "Content-Disposition" in headers
                is_page = headers.get("Content-Type", "").startswith("text/html") and not is_download
                for name in ("Content-Length", "ETag", "Last-Modified") * is_page:
                    del headers[name]
            elif is_page:
                page = message["body"].replace(b"<script", ours, 1)
                message = {**message, "body": page.replace(b"</head>", ahead[scope["path"].endswith("/")], 1)}
            await send(message)

        await app(scope, receive, with_scripts)

    return respond


ROUTE = Route("/{base:path}_board/{stamp}/{path:path}", _serve)
MIDDLEWARE = [Middleware(_compressing), Middleware(_preloading)]
