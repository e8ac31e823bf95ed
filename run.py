"""`python3 run.py` starts the app, and `python3 run.py test` checks it. Both make the environment that they need."""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BIOME = "@biomejs/biome@2.6.12"
WORKERS = "3"
"""For two cores, since a test in a browser spends part of its time waiting."""


def module(*arguments: str, folder: Path = ROOT) -> int:
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return subprocess.call([PYTHON, "-m", *arguments], cwd=folder, env={**os.environ, "PYTHONPATH": path})


def install(*lists: str) -> None:
    wanted = {name: (ROOT / name).read_text() for name in lists}
    if all((HOME / name).exists() and (HOME / name).read_text() == text for name, text in wanted.items()):
        return
    print(f"Installing what Bayesboard needs into {HOME}. This takes a minute, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    if module("pip", "install", "--quiet", "--disable-pip-version-check", *(f"--requirement={name}" for name in lists)):
        sys.exit("The installation failed; the reason is above.")
    for name, text in wanted.items():
        (HOME / name).write_text(text)


def lint_javascript() -> int:
    if npx := shutil.which("npx"):
        return subprocess.call([npx, "--yes", BIOME, "lint", "--error-on-warnings"], cwd=ROOT)
    print("Node.js is not installed, so the JavaScript was not linted.", file=sys.stderr)
    return 1 if os.environ.get("CI") else 0


def lint_imports() -> int:
    """The contracts in pyproject.toml. import-linter has a command, but no module to run."""
    return subprocess.call([PYTHON.with_name("lint-imports"), "--no-cache", "--no-logo"], cwd=ROOT)


def lint() -> list[int]:
    checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]
    return [lint_javascript(), lint_imports(), *(module(*check) for check in checks)]


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Bayesboard needs Python 3.11 or newer.")
    if arguments[:1] != ["test"]:
        install("requirements.txt")
        return module("bayesboard", *arguments, folder=Path.cwd())
    install("requirements.txt", "requirements-dev.txt")
    with ThreadPoolExecutor(1) as beside:
        linted = beside.submit(lint)
        tested = [module("tests.supply"), module("pytest", "-q", "-n", WORKERS, "--dist=worksteal", *arguments[1:])]
    return max(map(abs, [*linted.result(), *tested]))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
