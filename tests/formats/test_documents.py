"""Saved documents of format 1, which every later version must open; and `load` and `save`."""

import math
from pathlib import Path

import pytest

from inference import BadFile, BayesNet, Do, FactorGraph, FileNote, Variable, example, formats, infer, load, save
from inference.document import Node
from inference.evidence import Likelihood, OneOf
from inference.factor import Formula, NoisyMax
from tests.formats.samples import changed
from tests.reference import joint

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_bayes_net_of_format_1():
    document, _, notes = formats.open_file(FIXTURES / "format-1-bayes-net.json")
    model = document.model
    assert (type(model), document.title, document.view, notes) == (BayesNet, "Wet grass, 雨", {"predict": True}, ())
    assert document.description.startswith("Every kind of evidence and recipe.\n")
    assert document.evidence == {
        "Season": OneOf(("spring", "summer")),
        "Sprinkler": Do("on"),
        "Wet": Likelihood((0.8, 0.2)),
        "Slippery": "yes",
    }
    assert model.variables["Rain"] == Variable("Rain", ("yes", "no"), "Rain <today>", "At least 1 mm.", ("雨", "晴"))
    assert document.positions[Node("variable", "Rain")] == (-110.5, 0)
    causes = {"Rain": ((0.8, 0.2), (0, 1)), "Sprinkler": ((0.5, 0.5), (0, 1))}
    assert model.factors["Wet"].recipe == NoisyMax(causes, (0.1, 0.9))
    assert model.factors["Slippery"].recipe == Formula("Wet = yes")
    rain, dry = 0.25 * (0.5 + 0.1) * 0.91, 0.25 * (0.5 + 0.9) * 0.55
    assert infer(model, document.evidence).marginals["Rain"]["yes"] == pytest.approx(rain / (rain + dry))


def test_a_factor_graph_of_format_1():
    document = formats.open_file(FIXTURES / "format-1-factor-graph.json").document
    assert (type(document.model), document.view) == (FactorGraph, {})
    assert [document.positions[Node(kind, "X")] for kind in ("variable", "factor")] == [(-150, 0), (-150, -110)]
    assert document.model.factors["X + Y ≥ 2"].recipe == Formula("3 if X + Y >= 2 else 1")
    z = 0.5 * (2 * (1 + 3 * 0.5) + 1 * (3 + 3 * 0.5))
    assert infer(document.model, document.evidence).log_z == pytest.approx(math.log(z))


def test_save_and_load_go_by_the_suffix(tmp_path):
    assert save(example("asia"), str(tmp_path / "Asia.JSON")) == ()
    assert joint(load(str(tmp_path / "Asia.JSON"))) == joint(example("asia"))


def test_notes_are_warnings(tmp_path):
    with pytest.warns(FileNote) as warned:
        notes = save(example("asia"), tmp_path / "asia.uai")
    assert [str(warning.message) for warning in warned] == list(notes) and "no names" in notes[0]
    (tmp_path / "weights.bif").write_bytes(changed(".bif", "0.25 0.75", "1 3"))
    with pytest.warns(FileNote, match="normalised"):
        load(tmp_path / "weights.bif")


@pytest.mark.parametrize(("name", "cause"), [("a.bif", "only Bayes nets"), ("a.cnf", "cannot be saved as")])
def test_a_refused_save_leaves_the_old_file(tmp_path, name, cause):
    (tmp_path / name).write_text("precious")
    with pytest.raises(BadFile, match=cause):
        save(example("grades"), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_paths_that_do_not_work(tmp_path):
    with pytest.raises(BadFile, match="cannot be opened: no such file"):
        load(tmp_path / "absent.bif")
    with pytest.raises(BadFile, match="cannot be written: no such file"):
        save(example("asia"), tmp_path / "absent" / "asia.json")


@pytest.mark.parametrize("name", ["m.uai.evid", "m.evid"])
def test_evidence_beside_a_uai_file_is_offered_but_not_applied(tmp_path, name):
    (tmp_path / "m.uai").write_bytes(changed(".uai"))
    (tmp_path / name).write_text("1 2 0")
    opened = formats.open_file(tmp_path / "m.uai")
    assert (opened.findings, opened.document.evidence) == ({"2": "0"}, {})
