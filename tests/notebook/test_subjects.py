import pytest

import inference
from bayesboard.notebook.subjects import document
from inference.evidence import OneOf
from inference.examples import example_document

ASIA = example_document("asia")


def test_evidence_takes_the_place_of_a_documents_own():
    assert document(ASIA, None).evidence == {"xray": "yes", "dysp": "yes"}
    assert document(ASIA, {}).evidence == {}
    assert document(ASIA.model, {"lung": {"no", "yes"}}).evidence == {"lung": OneOf(("yes", "no"))}


def test_a_file_opens_with_a_place_for_every_node(tmp_path):
    inference.save(ASIA.model, tmp_path / "asia.bif")
    assert len(document(str(tmp_path / "asia.bif"), None).positions) == 8


def test_mistakes_are_named(tmp_path):
    with pytest.raises(inference.UnknownName, match="Did you mean “xray”"):
        document(ASIA, {"xrays": "yes"})
    with pytest.raises(inference.BadFile, match="cannot be opened"):
        document(tmp_path / "missing.bif", None)
    with pytest.raises(TypeError, match="type dict"):
        document({}, None)
