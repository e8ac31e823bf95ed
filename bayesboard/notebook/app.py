"""The full app as a child process. One serves every call that a program makes, and it never outlives the program."""

import atexit
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from threading import Lock

from inference import formats
from inference.document import Document
from inference.errors import Refusal

_PACKAGES = Path(__file__).parents[2]


class _Server:
    """It ends when its input closes, which the system sees to even if this process is killed."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bayesboard.notebook.serving"],
            cwd=_PACKAGES,  # This very Bayesboard, and none of the user's files in place of a module.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            # Out of reach of Ctrl+C, which at a prompt or in a notebook is meant for something else.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def ask(self, request: object) -> dict[str, str] | None:
        """None if it has ended."""
        assert self.process.stdin and self.process.stdout
        try:
            print(json.dumps(request), file=self.process.stdin, flush=True)
            return json.loads(self.process.stdout.readline())
        except (OSError, ValueError):
            self.stop()
            return None
        except KeyboardInterrupt:
            self.stop()  # Its reply would be taken for the next request's.
            raise

    def stop(self) -> None:
        self.process.kill()  # It holds nothing: the work is in the browser.
        with suppress(OSError):
            self.process.__exit__(None, None, None)


@dataclass(frozen=True, repr=False)
class App:
    """A document that is open in the app."""

    url: str
    server: _Server

    def close(self) -> None:
        """Stop the app, for every tab that this program opened. Their work stays in the browser."""
        self.server.stop()

    def __repr__(self) -> str:
        return f"Bayesboard is at {self.url}"

    def _repr_html_(self) -> str:
        url = escape(self.url)
        return f'Bayesboard is at <a href="{url}" target="_blank" style="text-decoration: underline">{url}</a>'


_latest: App | None = None
_lock = Lock()


def open_document(document: Document, browser: bool) -> App:
    global _latest
    request = {"document": formats.write(document, ".json").data.decode(), "browser": browser}
    with _lock:
        for server in _servers():
            if reply := server.ask(request):
                break
        else:
            raise Refusal("The app did not start. Run “python -m bayesboard” to see why.")
        if "refusal" in reply:
            if not _latest or _latest.server is not server:
                server.stop()
            raise Refusal(reply["refusal"])
        if _latest is None:
            atexit.register(_finish, wait=not _is_interactive())
        _latest = App(reply["url"], server)
        return _latest


def _servers() -> Iterator[_Server]:
    """The one that was running, then new ones: another program may take the free port while one starts."""
    if _latest:
        yield _latest.server
    yield from (_Server() for _ in range(3))


def _is_interactive() -> bool:
    """Python's prompt sets `ps1`, and so do IPython and its kernels."""
    marimo = sys.modules.get("marimo")
    return bool(hasattr(sys, "ps1") or sys.flags.interactive or (marimo and marimo.running_in_notebook()))


def _finish(wait: bool) -> None:
    """A script is over in a moment, long before its user has seen the app."""
    assert _latest
    with suppress(KeyboardInterrupt):
        if wait and _latest.server.process.poll() is None:
            print(f"{_latest} (Ctrl+C stops it).", file=sys.stderr, flush=True)
            while _latest.server.process.poll() is None:  # On Windows, Ctrl+C cannot break an endless wait.
                with suppress(subprocess.TimeoutExpired):
                    _latest.server.process.wait(0.5)
    _latest.close()
