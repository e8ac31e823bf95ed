"""Scenes in our own JSON."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bayesboard import cli
from bayesboard.editor import packing
from bayesboard.editor.history import Work
from inference import BadFile, TooLarge, edits, formats, infer, limits
from inference.document import Node, Scene
from inference.examples import example_document
from inference.formats.native import from_json, to_json

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-2-scenes.json"
TEXT = FIXTURE.read_text()
ASIA = example_document("asia")


def deck(*documents):
    return replace(ASIA, scenes=tuple(Scene(f"Scene {i}", document) for i, document in enumerate(documents)))


def test_scenes_of_format_2():
    document = from_json(TEXT)
    prior, wet, coin, lesson = (scene.document for scene in document.scenes)
    assert (document.scenes[0].title, document.scenes[0].note) == ("The prior", "Before we look, $P(R) = 0.2$.")
    assert prior.model is wet.model is document.model and coin.model is lesson.model
    assert (prior.evidence, prior.view, wet.view["setups"], coin.evidence) == ({}, {}, {"eliminate": {"step": 1}}, {})
    assert infer(wet.model, wet.evidence).marginals["Rain"]["yes"] == pytest.approx(0.18 / (0.18 + 0.16))
    assert lesson.positions[Node("factor", "bias")] == (0, 100)
    assert to_json(document) == TEXT


def test_scenes_survive_links_saves_and_conversion(tmp_path):
    document = from_json(TEXT)
    assert to_json(packing.from_fragment(packing.to_fragment(document))) == TEXT
    assert to_json(packing.from_save(packing.to_save(Work(document)), "slot").document) == TEXT
    cli.main(["convert", str(FIXTURE), str(tmp_path / "copy.json")])
    assert (tmp_path / "copy.json").read_text() == TEXT


def test_a_network_is_written_only_where_its_content_changes():
    copy = from_json(to_json(ASIA))
    moved = edits.move(copy, {Node("variable", "tub"): (1, 2)})
    edited = edits.set_table(ASIA, "smoke", [0.1, 0.9])
    renamed = replace(ASIA, title="Chest clinic")
    text = to_json(deck(copy, edits.observe(ASIA, "xray", "yes"), moved, moved, edited, ASIA, renamed))
    assert ["network" in scene for scene in json.loads(text)["scenes"]] == [
        False,
        False,
        True,
        False,
        True,
        True,
        False,
    ]
    read = from_json(text)
    assert [scene.document.model is read.model for scene in read.scenes] == [True] * 4 + [False, True, True]
    assert to_json(read) == text


def test_an_edit_leaves_the_scenes_as_they_were():
    edited = from_json(to_json(edits.to_factor_graph(edits.rename_variable(deck(ASIA), "tub", "TB"))))
    kept = replace(edited.scenes[0].document, title=ASIA.title, description=ASIA.description)
    assert "TB" in edited.model.variables and to_json(kept) == to_json(ASIA)


def test_two_hundred_scenes_cost_one_network_and_more_are_refused():
    text = to_json(deck(*[ASIA] * 200))
    assert text.count('"variables"') == 1 and len({scene.document.model for scene in from_json(text).scenes}) == 1
    with pytest.raises(TooLarge, match="201 scenes; the limit is 200"):
        deck(*[ASIA] * 201)
    with pytest.raises(TooLarge, match="201 scenes; the limit is 200"):
        from_json(json.dumps(json.loads(TEXT) | {"scenes": [None] * 201}))


def test_scenes_past_the_size_limit_are_not_written(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(TooLarge, match="With its scenes"):
        to_json(deck(*[ASIA, example_document("burglary")] * 100))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"title":"The prior",', "", "Line 11: .*a scene has no “title”"),
        ('"title":"The prior"', '"title":3', "Line 11: .*a scene's title must be text"),
        ('"note":', '"scenes":', "Line 11: .*unknown field “scenes”"),
        ('{"Wet":"yes"}', '{"Side":"heads"}', "Line 12: “Side” is not"),
        ("[3.0,1.0]", "[3.0]", "Line 13: The table of “bias” needs 2 numbers"),
        ('"kind":"factor-graph",', "", "Line 13: .*network has no “kind”"),
    ],
)
def test_a_broken_scene_is_refused_with_its_line(old, new, cause):
    with pytest.raises(BadFile, match=cause):
        from_json(TEXT.replace(old, new))


@pytest.mark.parametrize("suffix", [entry.suffixes[0] for entry in formats.FORMATS[1:] if entry.write])
def test_other_formats_say_that_scenes_are_left_out(suffix):
    assert "The scenes were not saved: only .json holds them." in formats.write(deck(ASIA), suffix).notes
