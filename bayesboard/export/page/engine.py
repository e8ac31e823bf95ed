"""What the worker runs: Pyodide, NumPy and our own Python."""

import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from bayesboard.export.page.runtime import Runtime

_OURS = re.compile(r"(inference/(?!continuous/).+|bayesboard/(__init__|text|editor/.+|board/(?!plots/).+))\.py")
_UNUSED = re.compile(
    r".*(/tests/|\.dist-info/|\.(pyi|pxd|h|a|ini|pc)$)|numpy/(f2py|testing|_pyinstaller|random/_examples)/"
)


def parts(runtime: Runtime) -> dict[str, bytes]:
    """In the order in which the worker needs them."""
    pyodide = runtime.pyodide
    packages = {
        name: data for wheel in runtime.wheels.values() for name, data in _members(wheel) if not _UNUSED.match(name)
    }
    return {
        "worker.js": (files(__package__) / "worker.js").read_bytes(),
        **{name: pyodide[name] for name in ("pyodide.asm.wasm", "pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json")},
        "python_stdlib.zip": _archive(dict(_members(pyodide["python_stdlib.zip"]))),
        "packages.zip": _archive(packages | dict(_ours())),
    }


def _ours() -> Iterator[tuple[str, bytes]]:
    for package in ("inference", "bayesboard"):
        root = Path(str(files(package)))
        for path in sorted(root.rglob("*.py")):
            if _OURS.fullmatch(name := path.relative_to(root.parent).as_posix()):
                yield name, path.read_bytes()


def _members(archive: bytes) -> Iterator[tuple[str, bytes]]:
    with ZipFile(BytesIO(archive)) as zipped:
        yield from ((name, zipped.read(name)) for name in zipped.namelist())


def _archive(members: Mapping[str, bytes]) -> bytes:
    """Uncompressed. Gzip does better over the whole, and the browser undoes it faster than Python would."""
    with ZipFile(data := BytesIO(), "w") as zipped:
        for name, content in members.items():
            zipped.writestr(ZipInfo(name), content)
    return data.getvalue()
