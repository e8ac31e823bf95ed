"""What runs the engine in a browser: Pyodide and NumPy, from a folder that the user supplies or from one download."""

import json
import tarfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from bayesboard.export.page.download import Download, NoDownload, fetch
from inference import budget
from inference.errors import Refusal

PYODIDE_VERSION, NUMPY_VERSION = "314.0.8", "2.6.0"
_PYTHON, _PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"

PYODIDE = Download(
    f"Pyodide {PYODIDE_VERSION}",
    f"https://registry.npmjs.org/pyodide/-/pyodide-{PYODIDE_VERSION}.tgz",
    6_487_361,
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY = Download(
    f"NumPy {NUMPY_VERSION}",
    "https://files.pythonhosted.org/packages/03/bb/0b255999cbec85fd50dbfcbc231f2a4c2ad074e5684621e172ecb3740c42/"
    f"numpy-{NUMPY_VERSION}-cp314-cp314-{_PLATFORM}.whl",
    5_494_273,
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
PYODIDE_FILES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
COMMANDS = (
    f"npm pack pyodide@{PYODIDE_VERSION}",
    f"pip download numpy=={NUMPY_VERSION} --only-binary :all: --python-version {_PYTHON} --platform {_PLATFORM}",
)
"""They fill the folder that they are run in."""
HOW_TO_SUPPLY = (
    f"To supply the runtime, run “{COMMANDS[0]}” and “{COMMANDS[1]}” in an empty folder, on any machine with a "
    "network. Then give that folder as --runtime DIR, or as BAYESBOARD_RUNTIME."
)
_PLACES = (".", "package", "pyodide", "node_modules/pyodide")
"""Where tar and npm leave the package's files."""

_downloading = Lock()


class Runtime(NamedTuple):
    """Files, by their names."""

    pyodide: Mapping[str, bytes]
    wheels: Mapping[str, bytes]


class NoRuntime(Refusal):
    """The runtime can be neither found nor fetched. The message ends with HOW_TO_SUPPLY."""


def _lacking(cause: str) -> NoRuntime:
    return NoRuntime(f"{cause} {HOW_TO_SUPPLY}")


def announcement(folder: Path | None) -> str:
    """What `load` would download, if anything. The user is told this first."""
    wanted = [] if folder else [download for download in (PYODIDE, NUMPY) if not download.cached()]
    parts = " and ".join(f"{each.title} ({each.size / 1e6:.1f} MB) from {each.host}" for each in wanted)
    return parts and f"A page carries its own Python. Publishing downloads {parts}. This happens once."


def load(folder: Path | None = None) -> Runtime:
    """From the folder, or else from the cache, which is filled first. `budget`'s watcher hears of a download."""
    if folder is None:
        with budget.holding(_downloading):  # A class that publishes at once downloads once.
            archive, wheel = _downloaded()
        return Runtime(_unpacked(archive), {NUMPY.name: wheel})
    try:
        if not folder.is_dir():
            raise _lacking(f"The runtime “{folder}” is not a folder.")
        return Runtime(_pyodide_in(folder), {NUMPY.name: _wheel_in(folder)})
    except OSError as error:
        raise _lacking(f"“{error.filename}” cannot be read: {error.strerror}.") from None


def _downloaded() -> list[bytes]:
    try:
        files = {download: download.cached() for download in (PYODIDE, NUMPY)}
        total, done = sum(download.size for download, data in files.items() if not data), 0

        def progress(received: int) -> None:
            budget.report((done + received) / total)

        for download, data in files.items():
            if not data:
                files[download] = fetch(download, progress)
                done += download.size
        return list(filter(None, files.values()))
    except NoDownload as failure:
        raise _lacking(str(failure)) from None


def _unpacked(archive: bytes) -> dict[str, bytes]:
    with tarfile.open(fileobj=BytesIO(archive), mode="r|gz") as members:
        files = {
            name: file.read()
            for member in members
            if (name := member.name.removeprefix("package/")) in PYODIDE_FILES and (file := members.extractfile(member))
        }
    return {name: files[name] for name in PYODIDE_FILES if name in files}


def _pyodide_in(folder: Path) -> dict[str, bytes]:
    """The first copy that is the pinned one, since an older one may lie beside it."""
    copies = [folder / place for place in _PLACES if any((folder / place / name).exists() for name in PYODIDE_FILES)]
    faults = []
    for copy in [*copies, *sorted(folder.glob("pyodide-*.tgz"), key=lambda path: path.name != PYODIDE.name)]:
        files = _files_of(copy)
        if absent := [name for name in PYODIDE_FILES if name not in files]:
            fault = f"lacks {', '.join(absent)}" if copy.is_dir() else f"is damaged, or is not {PYODIDE.title}"
        elif other := [name for name, pin in PYODIDE_FILES.items() if sha256(files[name]).hexdigest() != pin]:
            fault = f"has a {other[0]} that is damaged, or is not that of {PYODIDE.title}"
        else:
            return files
        if (version := _version_of(copy)) not in (None, PYODIDE_VERSION):
            fault = f"has Pyodide {version}, and pages need {PYODIDE_VERSION}"
        faults.append(f"“{copy}” {fault}.")
    raise _lacking(faults[0] if faults else f"“{folder}” has neither {PYODIDE.name} nor the files in it.")


def _files_of(copy: Path) -> dict[str, bytes]:
    if copy.is_dir():
        return {name: (copy / name).read_bytes() for name in PYODIDE_FILES if (copy / name).is_file()}
    try:
        return _unpacked(copy.read_bytes())
    except (tarfile.TarError, zlib.error, EOFError):
        return {}


def _version_of(copy: Path) -> str | None:
    if not copy.is_dir():
        return copy.stem.removeprefix("pyodide-")
    with suppress(OSError, ValueError, LookupError, TypeError):
        package = json.loads((copy / "package.json").read_bytes())
        return str(package["version"]) if package["name"] == "pyodide" else None
    return None


def _wheel_in(folder: Path) -> bytes:
    wheels = [path for place in (*_PLACES, "wheels") for path in sorted((folder / place).glob("numpy-*.whl"))]
    for path in wheels:
        if path.name == NUMPY.name:
            if sha256(data := path.read_bytes()).hexdigest() != NUMPY.sha256:
                raise _lacking(f"“{path}” is damaged: its hash is not the pinned one.")
            return data
    raise _lacking(f"“{folder}” lacks {NUMPY.name}{f', and {wheels[0].name} will not do' if wheels else ''}.")
