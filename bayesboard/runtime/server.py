"""Starting the app."""

import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from queue import SimpleQueue

from bayesboard.runtime import launch
from inference.errors import Refusal

DEFAULT_PORT = 8501
_LOOPBACK = ("127.0.0.1", "localhost", "::1")

addresses: SimpleQueue[str] = SimpleQueue()
"""Gets the app's own, once its port is open."""


def app_script() -> Path:
    """Inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return next(path for path in (package / "site/app.py", package.parent / "app.py") if path.exists())


def _listenable(host: str, port: int | None) -> int:
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + 50) if port is None else [port]:
        try:
            with socket.create_server((host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET):
                return candidate
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", error)).split(" (while")[0].rstrip(".").lower()
    raise Refusal(f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {cause}.")


def serve(file: Path | None, host: str, port: int | None, browser: bool, memory_mib: int | None) -> None:
    """The `bayesboard` command's way to say `streamlit run app.py`."""
    from bayesboard.runtime import compat  # Streamlit takes a while to import, and other commands do without it.

    port = _listenable(host, port)
    if file:
        os.environ[launch.FILE] = str(file.absolute())
    if memory_mib:
        os.environ[launch.MEMORY] = str(memory_mib)
    # Where Jupyter has installed it, Altair's jsonschema spends a second on this grammar, which no chart needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    signal.signal(signal.SIGINT, lambda *_: sys.exit())  # Ctrl+C is how it is meant to end, not a failure.
    compat.run(app_script(), {"server.address": host, "server.port": port, "server.headless": not browser})


@asynccontextmanager
async def lifespan(warm_up: Callable[[], None], _app: object) -> AsyncIterator[None]:
    """Entered once the port is open, and before any request is answered."""
    import streamlit as st

    from bayesboard.runtime import assets, compat, streams

    compat.never_look_up_our_address()
    compat.answer_without_delay()
    compat.leave_pages_directory()
    assets.prepare()
    streams.stop_with_server()
    url = _announce(st.get_option("server.address"), st.get_option("server.port"))
    addresses.put(url)
    if not st.get_option("server.headless"):
        compat.open_browser(url)
    warm_up()
    yield


def _announce(host: str, port: int) -> str:
    own = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    url = f"http://{f'[{own}]' if ':' in own else own}:{port}"
    print(f"Bayesboard is at {url} (Ctrl+C stops it).", flush=True)
    if host not in _LOOPBACK:
        file = launch.starting_file()
        print(
            f"Anyone on the network can now use it, with no password, at this machine's address and port {port}: "
            f"try http://{socket.gethostname()}:{port}" + (f". They will all see {file.name}." if file else ""),
            flush=True,
        )
    return url
