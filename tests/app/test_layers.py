"""What the lower layers load when they are imported. The contracts in pyproject.toml say what they may name."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import run

ROOT = run.ROOT
BARRED = "import sys; sys.modules.update(streamlit=None, pygraphviz=None)\n"


def printed(script):
    return subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()


def modules_of(layer):
    files = (ROOT / "bayesboard" / layer).rglob("*.py")
    return sorted(".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for file in files)


@pytest.mark.parametrize("layer", ["editor", "board"])
def test_a_lower_layer_imports_without_streamlit_or_graphviz(layer):
    modules = modules_of(layer)
    failed = printed(f"""{BARRED}
for name in {modules}:
    try:
        __import__(name)
    except ImportError:
        print(name)
""")
    assert len(modules) > 5
    assert failed == []


def test_the_editor_edits_and_answers_without_streamlit_or_graphviz():
    [belief] = printed(f"""{BARRED}
from bayesboard.editor import actions
from bayesboard.editor.session import Session
from inference.document import Node

session = Session()
actions.add_variable(session, "New", parent=Node("variable", "Rain"))
print(session.exact().marginals["New"]["T"])
""")
    assert float(belief) == pytest.approx(0.5)


def test_the_command_line_starts_without_the_heavy_libraries():
    commands = "ask, convert, count, decide, fit, infer, learn, serve, track"
    loaded = set(printed(f"import sys; from bayesboard.cli.commands import {commands}; print(*sys.modules)"))
    assert not loaded & {"altair", "networkx", "pandas", "pyarrow", "pygraphviz", "pyvis", "scipy", "streamlit"}


@pytest.mark.parametrize(
    ("file", "line", "status"),
    [
        ("bayesboard/views/new.py", "import bayesboard.editor.session", 0),
        ("bayesboard/editor/new.py", "import bayesboard.board.palette", 1),
        ("bayesboard/loose.py", "", 1),
        ("bayesboard/views/new.py", "import app", 1),
        ("bayesboard/views/new.py", "import pages.ask", 1),
        ("bayesboard/board/new.py", "import streamlit", 1),
        ("bayesboard/export/new.py", "import pygraphviz", 1),
        ("bayesboard/views/new.py", "import inference.continuous.density", 1),
        ("inference/new.py", "import pandas", 1),
        ("inference/new.py", "import bayesboard.notebook.displays", 1),
        ("inference/new.py", "import scipy", 1),
        ("inference/exact/new.py", "import inference.kinds", 1),
    ],
)
def test_the_contracts_catch_a_wrong_import(tmp_path, monkeypatch, file, line, status):
    for package in ("bayesboard", "inference", "pages"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / file).write_text(line)
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    assert run.lint_imports() == status
