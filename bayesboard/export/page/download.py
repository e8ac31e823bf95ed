"""Fetches a pinned file into the user's cache folder, whole and right or not at all."""

import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from inference.errors import Refusal

PATIENCE_SECONDS = 10.0
"""Without a byte. A socket's own timeout would begin again for each of a host's many addresses."""
_CHUNK = 2**14


class NoDownload(Refusal):
    """A file could not be fetched, or was not the pinned one."""


class Download(NamedTuple):
    title: str
    url: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def cached(self) -> bytes | None:
        with suppress(OSError):
            if sha256(data := (cache() / self.name).read_bytes()).hexdigest() == self.sha256:
                return data
        return None


def cache() -> Path:
    return user_cache_path("bayesboard") / "runtime"


class _Transfer(Thread):
    """Apart from its caller, who can then give up on a silent network. It is its own progress bar for pooch."""

    def __init__(self, download: Download, folder: str) -> None:
        super().__init__(daemon=True)
        self.download, self.folder = download, folder
        self.received, self.heard, self.wanted = 0, time.monotonic(), True
        self.failure: Exception | None = None

    def run(self) -> None:
        import pooch  # Slow to import, and needed once in a user's life.

        pooch.get_logger().setLevel("WARNING")
        self.heard = time.monotonic()
        downloader = pooch.HTTPDownloader(progressbar=self, chunk_size=_CHUNK)
        try:
            pooch.retrieve(self.download.url, self.download.sha256, "file", self.folder, downloader=downloader)
        except Exception as failure:
            self.failure = failure

    def update(self, count: int) -> None:
        if not self.wanted:
            raise InterruptedError
        self.received, self.heard = self.received + count, time.monotonic()

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass

    def cause(self) -> str:
        host, response = self.download.host, getattr(self.failure, "response", None)
        if response is not None:
            return f"{host} answered with error {response.status_code}"
        if type(self.failure) is ValueError:
            return f"{host} sent a file whose hash is not the pinned one"
        if type(self.failure) is OSError and self.failure.strerror:
            return f"{cache()} cannot be written ({self.failure.strerror})"
        return f"the connection to {host} broke off" if self.received else f"{host} cannot be reached"


def fetch(download: Download, progress: Callable[[int], object]) -> bytes:
    """`progress` hears often how many bytes have come, and cancels by raising."""
    try:
        cache().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="partial-", dir=cache(), ignore_cleanup_errors=True) as folder:
            _await(_Transfer(download, folder), progress)
            data = Path(folder, "file").read_bytes()
            Path(folder, "file").replace(cache() / download.name)
    except OSError as error:
        raise NoDownload(f"{download.title} cannot be kept in {cache()}: {error.strerror}.") from None
    return data


def _await(transfer: _Transfer, progress: Callable[[int], object]) -> None:
    transfer.start()
    try:
        while transfer.is_alive() and time.monotonic() - transfer.heard < PATIENCE_SECONDS:
            transfer.join(0.1)
            progress(min(transfer.received, transfer.download.size))
    finally:
        transfer.wanted = False
    if transfer.is_alive() or transfer.failure:
        raise NoDownload(f"{transfer.download.title} was not downloaded: {transfer.cause()}.")
