"""The notices of all that a page embeds, in full. A wheel brings its own, and `notices/` has the rest."""

from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

from bayesboard.export.page.runtime import Runtime

_RULE = "=" * 80


def _notice(title: str, body: str) -> str:
    return f"{_RULE}\n{title}\n{_RULE}\n\n{body.rstrip()}\n"


def _of_wheel(name: str, wheel: bytes) -> Iterator[str]:
    with ZipFile(BytesIO(wheel)) as archive:
        for path in archive.namelist():
            if (within := path.partition(".dist-info/licenses/")[2]) and not within.endswith("/"):
                yield _notice(f"{' '.join(name.split('-')[:2])}: {within}", archive.read(path).decode())


def _kept(name: str) -> str:
    return (files(__package__) / "notices" / f"{name}.txt").read_text("utf-8")


def text(runtime: Runtime) -> str:
    return "\n\n".join(
        [
            "Beside Bayesboard and its author's models, this page holds the software below.\n",
            _kept("pyodide"),
            *(notice for name, wheel in runtime.wheels.items() for notice in _of_wheel(name, wheel)),
            *map(_kept, ["vis", "vega", "katex", "fonts"]),
        ]
    )
