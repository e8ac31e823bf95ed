"""What we write, we and pyAgrum read with the same meaning."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from inference import BadFile, BayesNet, Factor, FactorGraph, Variable, formats
from inference.document import Document, Node
from inference.examples import EXAMPLES, example_document
from inference.factor import Formula
from inference.formats.table_csv import read_table, write_table
from inference.noisy import noisy_max, noisy_or
from tests.formats.awkward import documents
from tests.reference import enumerate_posterior, joint

WRITERS = [entry.suffixes[0] for entry in formats.FORMATS if entry.write]
NUMBERED = [".uai", ".fg"]
NAMED = [suffix for suffix in WRITERS if suffix not in {".json", *NUMBERED}]


def again(document, suffix):
    data, notes = formats.write(document, suffix)
    opened = formats.read(data, "model" + suffix)
    assert opened.notes == ()
    return opened.document, " ".join(notes)


def left_to_right(document):
    """Names and order may change, so variables are recognised by where they stand."""
    return sorted(document.model.variables.values(), key=lambda v: document.positions[Node("variable", v.name)])


def dense(model, variables):
    return list(joint(FactorGraph(variables, model.factors)).values())


@pytest.mark.parametrize("suffix", NAMED)
@settings(max_examples=60)
@given(documents(BayesNet, fewest_states=2))
def test_networks_keep_their_distribution_layout_and_text(suffix, document):
    back, notes = again(document, suffix)
    old, new = left_to_right(document), left_to_right(back)
    assert dense(back.model, new) == pytest.approx(dense(document.model, old), rel=1e-12, abs=0)
    places = [[d.positions[Node("variable", v.name)] for v in vs] for d, vs in ((document, old), (back, new))]
    assert not np.ptp(np.subtract(*places), axis=0).any()
    renamed = [(a.name, a.states) for a in old] != [(b.name, b.states) for b in new]
    assert renamed == ("cannot hold some names" in notes)
    for a, b in zip(old, new, strict=True):
        texts = [(v.label or v.name, v.description, *(v.state_labels or v.states)) for v in (a, b)]
        for before, after in zip(*texts, strict=True):
            if before.isprintable() and not ('"' in before and "Quotation marks" in notes):
                assert after.strip() == before.strip()


@pytest.mark.parametrize("suffix", NUMBERED)
@settings(max_examples=60)
@given(documents())
def test_numbered_formats_keep_every_weight(suffix, document):
    back, notes = again(document, suffix)
    old, new = document.model, back.model
    kept = suffix == ".fg" and set(old.variables) == set(new.variables)
    order = [new.variables[name] for name in (old.variables if kept else new.variables)]
    assert dense(new, order) == pytest.approx(list(joint(old).values()), rel=1e-12, abs=0)
    assert "no layout" in notes
    assert type(new) is (type(old) if suffix == ".uai" else FactorGraph)


@given(documents())
def test_json_keeps_everything_exactly(document):
    back, notes = again(document, ".json")
    assert (vars(back) | {"model": 0}, notes) == (vars(document) | {"model": 0}, "")
    assert list(back.model.variables.items()) == list(document.model.variables.items())
    assert joint(back.model) == joint(document.model)


@given(documents())
def test_csv_keeps_every_table_exactly(document):
    for name, factor in document.model.factors.items():
        table, notes = read_table(document.model, name, write_table(document.model, name))
        assert (table.tolist(), notes) == (factor.table.tolist(), ())


@pytest.mark.parametrize("suffix", [".bif", ".xmlbif", ".net"])
@settings(max_examples=40)
@given(documents(BayesNet, fewest_states=2))
def test_pyagrum_reads_our_files_to_the_same_answers(tmp_path_factory, suffix, document):
    gum = pytest.importorskip("pyagrum")
    path = tmp_path_factory.getbasetemp() / f"peer{suffix.replace('xmlbif', 'bifxml')}"
    path.write_bytes(formats.write(document, suffix).data)
    network = gum.loadBN(str(path))
    engine = gum.LazyPropagation(network)
    _, expected = enumerate_posterior(document.model)
    for old, new in zip(left_to_right(document), left_to_right(again(document, suffix)[0]), strict=True):
        assert network.variable(new.name).labels() == new.states
        assert engine.posterior(new.name).tolist() == pytest.approx(list(expected[old.name].values()), abs=1e-6)


@pytest.mark.parametrize("suffix", [".bif", ".bifxml", ".net", ".xdsl", ".uai"])
def test_we_read_pyagrums_networks_to_the_same_answers(tmp_path, suffix):
    gum = pytest.importorskip("pyagrum")
    gum.initRandom(1)
    network = gum.fastBN("A[2]->C[3]<-B[4];D[2]->C")
    gum.saveBN(network, str(path := tmp_path / f"peer{suffix}"))
    document, _, notes = formats.open_file(path)
    engine = gum.LazyPropagation(network)
    marginal = enumerate_posterior(document.model)[1]["1" if suffix == ".uai" else "C"]
    assert list(marginal.values()) == pytest.approx(engine.posterior("C").tolist(), abs=1e-5)
    assert ["aGrUM's order" in note for note in notes] == [True] * (suffix in {".xdsl", ".uai"})


def test_we_read_pyagrums_factor_graphs_to_the_same_answers(tmp_path):
    gum = pytest.importorskip("pyagrum")
    gum.initRandom(1)
    graph = gum.fastMRF("A[2]--B[3]--C[4];C--D[2]")
    gum.saveMRF(graph, str(path := tmp_path / "peer.uai"))
    engine = gum.ShaferShenoyMRFInference(graph)
    for name, marginal in enumerate_posterior(formats.open_file(path).document.model)[1].items():
        assert list(marginal.values()) == pytest.approx(engine.posterior(int(name)).tolist(), abs=1e-5)


def test_netica_gets_other_scripts_as_it_saves_them_itself():
    network = BayesNet([Variable("A", ("a", "b"), label="雨é")], {"A": Factor(["A"], [0.5, 0.5])})
    assert rb'title = "\FF\FE\E8\96\E9\00";' in formats.write(Document(network), ".dne").data


@pytest.mark.parametrize("suffix", NAMED)
def test_formats_for_networks_refuse_a_factor_graph(suffix):
    with pytest.raises(BadFile, match="holds only Bayes nets"):
        formats.write(example_document("grades"), suffix)


@pytest.mark.parametrize("suffix", [suffix for suffix in NAMED if suffix != ".xdsl"])
def test_one_state_and_tiny_entries_survive(suffix):
    tables = {"A": Factor(["A"], [1]), "B": Factor(["A", "B"], [[5e-324, 1]])}
    network = BayesNet([Variable("B", ("b", "c")), Variable("A", ("a",))], tables)
    back, notes = again(Document(network, {"B": "c"}), suffix)
    assert back.model.factors["B"].table.tolist() == [[5e-324, 1]]
    assert "evidence was not saved" in notes and not back.positions


def test_genie_refuses_one_state():
    with pytest.raises(BadFile, match="two states"):
        formats.write(Document(BayesNet([Variable("A", ("a",))], {"A": Factor(["A"], [1])})), ".xdsl")


@pytest.mark.parametrize(("strengths", "kept"), [([0, 0.8], True), ([0.8, 0], True), ([0.8, 0.1], False)])
def test_genie_keeps_noisy_parameters_when_a_parent_has_an_off_state(strengths, kept):
    recipe = noisy_or({"A": strengths}, leak=0.25)
    tables = {"A": Factor(["A"], [0.5, 0.5]), "B": noisy_max(recipe, ["A", "B"])}
    document = Document(BayesNet([Variable(name, ("on", "off")) for name in "BA"], tables))
    back, notes = again(document, ".xdsl")
    assert list(back.model.variables) == ["A", "B"]
    assert back.model.factors["B"].table[:, 1] == pytest.approx([0.75 * (1 - p) for p in strengths])
    assert (back.model.factors["B"].recipe, "plain numbers" in notes) == (recipe if kept else None, not kept)


@pytest.mark.parametrize(("recipe", "tag"), [(Formula("not A"), b"<deterministic"), (None, b"<cpt")])
def test_genie_has_a_deterministic_node_for_a_formula(recipe, tag):
    tables = {"A": Factor(["A"], [0.5, 0.5]), "B": Factor(["A", "B"], [[0, 1], [1, 0]], recipe)}
    document = Document(BayesNet([Variable(name, ("true", "false")) for name in "AB"], tables))
    assert tag + b' id="B"' in formats.write(document, ".xdsl").data
    assert joint(again(document, ".xdsl")[0].model) == joint(document.model)


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_survive_as_json(name):
    document = replace(example_document(name), view={"predict": True})
    back, _ = again(document, ".json")
    assert (back.evidence, back.positions, back.view) == (document.evidence, document.positions, document.view)
    assert [(f.scope, f.table.tolist(), f.recipe) for f in back.model.factors.values()] == [
        (f.scope, f.table.tolist(), f.recipe) for f in document.model.factors.values()
    ]
