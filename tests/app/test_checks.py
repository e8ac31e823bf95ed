"""The checks themselves: none of them may pass by doing nothing."""

import os
import shutil
import subprocess
import sys

import pytest

import run

ROOT = run.ROOT


@pytest.mark.parametrize(("ci", "outcome"), [("", "3 skipped"), ("true", "1 failed, 1 skipped, 1 error")])
def test_a_missing_tool_fails_under_ci(tmp_path, ci, outcome):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    (tmp_path / "test_tools.py").write_text("""
import pytest

@pytest.mark.skipif(True, reason="TeX is not installed")
def test_a_program(): ...

def test_a_library():
    pytest.importorskip("no_such_library")

@pytest.mark.skipif(True, reason="BAYESBOARD_MODELS is not set")
def test_the_public_models(): ...
""")
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"CI": ci}, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1].startswith(outcome)


@pytest.mark.skipif(not shutil.which("npx"), reason="Node.js is not installed")
@pytest.mark.parametrize(("imports", "status"), [('import { bus } from "./bus.js";', 0), ("", 1)])
def test_a_new_script_must_import_what_it_uses(tmp_path, monkeypatch, imports, status):
    for name in ("biome.jsonc", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "new.js").write_text(f'{imports}bus.send("undo");')
    monkeypatch.setattr(run, "ROOT", tmp_path)
    assert run.lint_javascript() == status


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 1)])
def test_a_missing_linter_fails_under_ci(tmp_path, monkeypatch, ci, status):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    assert run.lint_javascript() == status
