"""The runtime of published pages: from a folder, and from a server on loopback that stands in for the registries."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest

from bayesboard.board import modules
from bayesboard.editor.memo import Cancelled
from bayesboard.export.page import download, licences, runtime
from inference import budget
from tests.headless import ROOT
from tests.registry import ARCHIVE, FILES, WHEEL, packed
from tests.supply import RUNTIME, needs_runtime

WHEEL_NAME = "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
WHOLE = (FILES, {WHEEL_NAME: WHEEL})


def kept():
    return sorted(path.name for path in download.cache().rglob("*"))


def refusal(folder=None):
    with pytest.raises(runtime.NoRuntime) as caught:
        runtime.load(folder)
    for words in ("npm pack pyodide@314.0.8", "pip download numpy==2.6.0", "--runtime DIR", "BAYESBOARD_RUNTIME"):
        assert words in str(caught.value)
    return str(caught.value)


def test_it_is_announced_then_downloaded_once(registry):
    told, heard = runtime.announcement(None), []
    for words in ("Pyodide 314.0.8 (0.2 MB)", "NumPy 2.6.0 (0.1 MB)", registry.host):
        assert words in told
    assert registry.requests == []
    with budget.allow(watcher=heard.append):
        assert runtime.load() == WHOLE
    assert heard[-1] == 1
    assert kept() == [WHEEL_NAME, "pyodide-314.0.8.tgz"]
    assert (runtime.announcement(None), runtime.load()) == ("", WHOLE)
    assert len(registry.requests) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("wrong", "hash is not the pinned one"), ("cut", "broke off"), ("absent", "error 404"), ("stall", "broke off")],
)
def test_a_bad_download_is_not_kept_and_a_good_one_is_not_repeated(registry, monkeypatch, fault, cause):
    registry.faults[WHEEL_NAME] = fault
    with monkeypatch.context() as patch:
        if fault == "stall":
            patch.setattr(download, "PATIENCE_SECONDS", 1.5)
        assert re.match(f"NumPy 2.6.0 was not downloaded: .*{cause}", refusal())
    assert kept() == ["pyodide-314.0.8.tgz"]
    assert "Pyodide" not in runtime.announcement(None)
    registry.faults.clear()
    assert runtime.load() == WHOLE
    assert registry.requests == ["pyodide-314.0.8.tgz", WHEEL_NAME, WHEEL_NAME]


def test_with_no_network(registry):
    registry.stop()
    assert f"{registry.host} cannot be reached" in refusal()
    assert kept() == []


def test_a_download_is_cancelled_even_while_nothing_comes(registry):
    def cancel(done):
        if done:
            raise Cancelled("Stop.")

    registry.faults["pyodide-314.0.8.tgz"] = "stall"
    with budget.allow(watcher=cancel), pytest.raises(Cancelled):
        runtime.load()
    assert kept() == []


def test_a_damaged_cache_is_announced_and_mended(registry):
    runtime.load()
    (download.cache() / WHEEL_NAME).write_bytes(WHEEL[:-1])
    assert "NumPy" in runtime.announcement(None)
    assert runtime.load() == WHOLE


def test_a_cache_that_cannot_be_made(registry):
    download.cache().parent.mkdir(parents=True)
    download.cache().write_text("in the way")
    assert "cannot be kept in" in refusal()


def test_publishers_in_one_process_download_once(registry):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(runtime.load, [None] * 4)) == [WHOLE] * 4
    assert len(registry.requests) == 2


def test_publishers_that_share_only_the_cache_both_get_the_file(registry):
    registry.together = threading.Barrier(2)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(download.fetch, [runtime.NUMPY] * 2, [id] * 2)) == [WHEEL] * 2
    assert (kept(), runtime.NUMPY.cached()) == ([WHEEL_NAME], WHEEL)


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def under(place, files=FILES):
    return {f"{place}/{name}": data for name, data in files.items()}


OLDER = {**FILES, "pyodide.mjs": b"old", "package.json": json.dumps({"name": "pyodide", "version": "0.29.1"}).encode()}


@pytest.mark.parametrize(
    "files",
    [
        FILES,
        under("package"),
        under("node_modules/pyodide"),
        {"pyodide-314.0.8.tgz": ARCHIVE},
        {"pyodide-314.0.8.tgz": ARCHIVE, "pyodide-0.29.1.tgz": b"", **under("package", OLDER)},
    ],
    ids=["unpacked", "tar", "npm install", "npm pack", "beside older ones"],
)
def test_a_folder_in_any_layout_needs_no_download(registry, tmp_path, files):
    extras = {"networkx-3.6-py3-none-any.whl": b"", "numpy-2.5.0-cp311-cp311-win_amd64.whl": b"", "notes.txt": b""}
    folder = fill(tmp_path / "supplied", {**files, WHEEL_NAME: WHEEL, **extras})
    assert (runtime.announcement(folder), runtime.load(folder)) == ("", WHOLE)
    assert registry.requests == []


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "is not a folder"),
        ({WHEEL_NAME: WHEEL}, "has neither pyodide-314.0.8.tgz nor the files in it"),
        (dict(list(FILES.items())[:-1]), "lacks pyodide-lock.json"),
        ({**FILES, "pyodide.asm.wasm": b"", "package.json": b"[]"}, "pyodide.asm.wasm that is damaged"),
        (OLDER, "has Pyodide 0.29.1, and pages need 314.0.8"),
        ({"pyodide-0.29.1.tgz": packed(OLDER)}, "has Pyodide 0.29.1, and pages need 314.0.8"),
        ({"pyodide-314.0.8.tgz": ARCHIVE[:5000]}, "is damaged"),
        (FILES, f"lacks {WHEEL_NAME}."),
        ({**FILES, "numpy-2.6.0-cp314-cp314-win_amd64.whl": WHEEL}, "win_amd64.whl will not do"),
        ({**FILES, WHEEL_NAME: WHEEL[:-1]}, "is damaged"),
    ],
)
def test_what_is_wrong_with_a_folder_is_named(registry, tmp_path, files, cause):
    assert cause in refusal(fill(tmp_path / "supplied", files))
    assert registry.requests == []


def test_the_manual_gives_the_commands_that_fill_a_folder():
    assert "\n".join(runtime.COMMANDS) in (ROOT / "docs/publishing.md").read_text("utf-8")


@needs_runtime
def test_the_pins_are_those_of_what_npm_and_pip_supply():
    real = runtime.load(RUNTIME)
    assert len(real.wheels[WHEEL_NAME]) == runtime.NUMPY.size
    assert json.loads(real.pyodide["pyodide-lock.json"])["info"]["abi_version"] in WHEEL_NAME
    for archive in map(Path.read_bytes, RUNTIME.glob("pyodide-314.0.8.tgz")):
        assert (len(archive), sha256(archive).hexdigest()) == (runtime.PYODIDE.size, runtime.PYODIDE.sha256)


@needs_runtime
def test_the_licences_are_whole_and_of_the_embedded_versions():
    real = runtime.load(RUNTIME)
    text = licences.text(real)
    python = json.loads(real.pyodide["pyodide-lock.json"])["info"]["python"]
    vis = re.search(rb"@version (\S+)", modules.vis())[1].decode()
    for words in (
        *(f"Pyodide {runtime.PYODIDE_VERSION}", f"CPython {python}", f"vis-network {vis}", "github.com/pyodide"),
        *("Exhibit B", "PYTHON SOFTWARE FOUNDATION LICENSE", "Emscripten authors", "Rich Felker", "NumPy Developers"),
        *("pocketfft", "Interactive Data Lab", "Mike Bostock", "Khan Academy", "SIL OPEN FONT"),
    ):
        assert words in text
    assert "Reserved Font Name ‘Source’" in text
