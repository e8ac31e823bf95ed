"""The runtime that tests publish with. `python -m tests.supply` fills its folder as a user is told to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bayesboard.export.page import runtime

RUNTIME = Path(os.environ.get("BAYESBOARD_RUNTIME") or Path(sys.prefix, "runtime"))
needs_runtime = pytest.mark.skipif(not RUNTIME.is_dir(), reason="The runtime of published pages is not installed.")


def fill():
    if not (npm := shutil.which("npm")):
        print("Node.js is not installed, so published pages are not tested.", file=sys.stderr)
        return
    RUNTIME.mkdir(parents=True, exist_ok=True)
    for program, *arguments in map(str.split, runtime.COMMANDS):
        command = {"npm": [npm, "--silent"], "pip": [sys.executable, "-m", "pip", "--quiet"]}[program]
        subprocess.run([*command, *arguments], cwd=RUNTIME, check=True)
    runtime.load(RUNTIME)


if __name__ == "__main__":
    try:
        runtime.load(RUNTIME)
    except runtime.NoRuntime:
        fill()
