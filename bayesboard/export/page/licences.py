"""The notices of all that a page embeds, in full. `notices/` has those that come with no installed package."""

from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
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


def _of_installed(name: str) -> Iterator[str]:
    package = distribution(name)
    for path in package.files or ():
        if path.parts[0].endswith("-info") and path.name.startswith("LICENSE"):
            yield _notice(f"{package.name} {package.version}", path.read_text())


def _kept(name: str) -> str:
    return (files(__package__) / "notices" / f"{name}.txt").read_text("utf-8")


def text(runtime: Runtime, with_katex: bool, installed: Iterable[str] = ()) -> str:
    """Plain text. `installed` names the packages that the page takes from this environment."""
    return "\n\n".join(
        [
            "Beside Bayesboard and its author's models, this page holds the software below.\n",
            _kept("pyodide"),
            *(notice for name, wheel in runtime.wheels.items() for notice in _of_wheel(name, wheel)),
            *(notice for name in installed for notice in _of_installed(name)),
            *map(_kept, ["vis", "vega", *["katex"] * with_katex]),
        ]
    )
