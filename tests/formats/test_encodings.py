"""Files that are not Unicode: what was assumed is said, and another encoding can be named."""

import gzip
import json
import os
import re

import pytest

import inference
from bayesboard.cli import main
from bayesboard.runtime import launch, server
from inference import BadFile, FileNote, formats
from inference.formats.table_csv import read_table
from tests.formats.samples import NAMED, SAMPLES, XMLBIF, weather

WORDS = {"gbk": ("天气", "晴", "雨"), "cp1251": ("Дождь", "да", "нет"), "shift_jis": ("天気", "晴れ", "曇り")}
WESTERN = [suffix for suffix in SAMPLES if not SAMPLES[suffix].isascii()]


@pytest.mark.parametrize("encoding", WORDS)
def test_a_named_encoding(tmp_path, recwarn, encoding):
    name, *states = WORDS[encoding]
    (path := tmp_path / "x.bif").write_bytes(weather(*WORDS[encoding]).encode(encoding))
    answer = inference.infer(inference.load(path, encoding=encoding))
    assert answer.marginals[name] == pytest.approx(dict(zip(states, [0.3, 0.7], strict=True)))
    assert not recwarn


@pytest.mark.parametrize("encoding", ["gbk", "cp1251"])
def test_load_warns_of_the_assumption(tmp_path, encoding):
    (path := tmp_path / "x.bif").write_bytes(weather(*WORDS[encoding]).encode(encoding))
    with pytest.warns(FileNote, match="not Unicode.*cp1252.*assumed.*name its encoding"):
        inference.load(path)


@pytest.mark.parametrize("suffix", WESTERN)
def test_every_format_says_what_was_assumed(suffix):
    notes = formats.read(gzip.compress(SAMPLES[suffix].encode("cp1252")), f"x{suffix}.gz").notes
    assert ["cp1252" in note for note in notes] == [True]
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert formats.read(SAMPLES[suffix].encode(encoding), "x" + suffix).notes == ()


@pytest.mark.parametrize("encoding", ["cp932", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("suffix", NAMED)
def test_a_named_encoding_overrides_a_declared_one(suffix, encoding):
    text = SAMPLES[suffix].replace("Tür", "表").replace("Größe", "ソ")  # In cp932, both end in a backslash's byte.
    document, _, notes = formats.read(text.encode(encoding), "x" + suffix, encoding)
    assert (document.title, document.model.variables["A"].label, notes) == ("表", "ソ", ())


@pytest.mark.parametrize(
    ("declared", "told"), [("windows-1252", False), ("ISO-8859-15", False), ("UTF-8", True), ("x", True)]
)
def test_a_declaration_that_fits_is_no_assumption(declared, told):
    opened = formats.read(XMLBIF.replace("ISO-8859-1", declared).encode("cp1252"), "x.xml")
    assert (opened.document.title, len(opened.notes)) == ("Tür", told)


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (weather(*WORDS["shift_jis"]).encode("shift_jis"), None, "not text in Unicode or Western European"),
        (weather("ボ", "a", "b").encode("shift_jis"), None, r"Line \d: .*cp1252.* was assumed"),  # It ends in a brace.
        (weather("A", "a", "b").encode("utf-16-le"), None, "Line 1: A NUL character"),
        (weather(*WORDS["gbk"]).encode("gbk"), "utf-8", "not in “utf-8”"),
        (weather("+2AA-", "a", "b").encode(), "utf-7", "not in “utf-7”"),
        *((b"network", name, "not a known encoding") for name in ("gkb", "zlib", "", "\0")),
    ],
)
def test_refusals_name_the_cause_and_the_way_out(data, encoding, cause):
    with pytest.raises(BadFile, match=f"{cause}.*name its encoding"):
        formats.read(data, "x.bif", encoding)


@pytest.mark.parametrize("data", [b"", "\n".encode("utf-16"), " ".encode("utf-8-sig")])
def test_every_reader_says_that_a_file_is_empty(data):
    model = inference.example("asia")
    with pytest.raises(BadFile, match="empty"):
        formats.read(data, "x.json")
    with pytest.raises(BadFile, match="empty"):
        formats.read_evidence(data, model)
    with pytest.raises(BadFile, match="empty"):
        read_table(model, "lung", data)


def test_a_table_as_csv():
    model = formats.read(weather(*WORDS["gbk"]).encode(), "x.bif").document.model
    data = "雨,晴\n0.1,0.9\n".encode("gbk")
    with pytest.raises(BadFile, match=r"No row has the headings.*cp1252.*name its encoding"):
        read_table(model, "天气", data)
    assert read_table(model, "天气", data, "gbk").table.tolist() == [0.9, 0.1]
    notes = read_table(inference.example("asia"), "smoke", "yes,no,Größe\n0.1,0.9,x".encode("cp1252")).notes
    assert ["cp1252" in note for note in notes] == [False, True]


@pytest.fixture
def chinese(tmp_path):
    (path := tmp_path / "x.bif").write_bytes(weather(*WORDS["gbk"]).encode("gbk"))
    return path


def test_the_commands_take_an_encoding(chinese, capsys):
    file, out = [str(chinese), "--encoding", "gbk"], chinese.with_suffix(".json")
    assert main(["infer", *file, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["marginals"]["天气"]["晴"] == pytest.approx(0.3)
    assert (main(["ask", *file, "P(天气=雨)"]), main(["count", *file]), main(["convert", *file, str(out)])) == (0, 0, 0)
    assert capsys.readouterr() == ("0.7\n2\n", "")
    assert list(inference.load(out).variables) == ["天气"]
    assert main(["count", str(chinese)]) == 0
    assert re.search("cp1252.*name its encoding with --encoding, such as", capsys.readouterr().err)


def test_the_app_is_told_the_encoding_of_its_file(chinese, monkeypatch, capsys):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(server, "serve", lambda *_: None)
    assert main([str(chinese), "--encoding", "gbk"]) == 0
    assert list(launch.read(chinese).document.model.variables) == ["天气"]
    assert main(["--encoding", "gbk"]) == 1
    assert "needs a file" in capsys.readouterr().err
