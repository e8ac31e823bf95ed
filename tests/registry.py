"""A server on loopback with a small, made-up runtime, to which the pinned addresses and hashes are turned."""

import io
import random
import tarfile
import threading
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bayesboard.export.page import download, runtime


def packed(files):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        for name, data in {"README.md": b"", **files}.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()


FILES = {name: random.Random(name).randbytes(40_000) for name in runtime.PYODIDE_FILES}
ARCHIVE, WHEEL = packed(FILES), random.Random(0).randbytes(100_000)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path[1:]
        data, fault = server.files[name], server.faults.get(name)
        server.requests.append(name)
        server.together.wait()
        self.send_response(404 if fault == "absent" else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write({None: data, "wrong": data[::-1]}.get(fault, data[: len(data) // 2]))
        if fault == "stall":
            server.stopped.wait()

    def log_message(self, *_):
        pass


class Registry(ThreadingHTTPServer):
    """`faults` has, by a file's name, "wrong", "cut", "absent" or "stall"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host, self.files, self.faults, self.requests = f"127.0.0.1:{self.server_port}", {}, {}, []
        self.together, self.stopped = threading.Barrier(1), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def offer(self, pinned, data):
        self.files[pinned.name] = data
        url = f"http://{self.host}/{pinned.name}"
        return pinned._replace(url=url, size=len(data), sha256=sha256(data).hexdigest())

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def registry(monkeypatch, tmp_path):
    server = Registry()
    monkeypatch.delenv("BAYESBOARD_RUNTIME")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(runtime, "PYODIDE", server.offer(runtime.PYODIDE, ARCHIVE))
    monkeypatch.setattr(runtime, "NUMPY", server.offer(runtime.NUMPY, WHEEL))
    monkeypatch.setattr(runtime, "PYODIDE_FILES", {name: sha256(data).hexdigest() for name, data in FILES.items()})
    yield server
    server.stop()
