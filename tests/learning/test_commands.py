import math

import numpy as np
import pytest

import inference
from bayesboard.cli import main
from inference import formats
from inference.examples import example_document

CASES = "Disease;Test;Count\n{sick};{positive};3\n{sick};{negative};1\n{well};{positive};2\n{well};{negative};34\n"


@pytest.fixture
def files(tmp_path):
    document = example_document("rare-disease")
    (sick, well), (positive, negative) = (variable.states for variable in document.model.variables.values())
    (tmp_path / "cases.csv").write_text(CASES.format(sick=sick, well=well, positive=positive, negative=negative))
    inference.save(document, tmp_path / "model.json")
    return [str(tmp_path / name) for name in ("model.json", "cases.csv", "out.json")]


LIKELIHOOD = sum(n * math.log(n / 40) for n in (3, 1, 2, 34))


def test_fit_saves_the_document_with_learned_tables(files, capsys):
    assert main(["fit", *files, "--pseudocount", "0"]) == 0
    said = capsys.readouterr()
    assert said.out == f"Cases: 40\nMethod: Counting\nLog-likelihood: {LIKELIHOOD:.6f}\n"
    assert "Count" in said.err
    saved = formats.open_file(files[2]).document
    assert saved.title == example_document("rare-disease").title
    np.testing.assert_allclose(saved.model.factors["Test"].table, [[3 / 4, 1 / 4], [2 / 36, 34 / 36]])


def test_learn_prints_its_arcs_and_their_score(files, capsys):
    assert main(["learn", *files[1:], "--require", "Test", "Disease"]) == 0
    bic = LIKELIHOOD - 3 / 2 * math.log(40)
    assert capsys.readouterr().out == f"Test -> Disease  (direction undecided)\n\nCases: 40\nBIC: {bic:.6f}\n"
    assert inference.load(files[2]).parents("Disease") == ("Test",)


def test_the_library_takes_a_path_and_warns_of_what_it_assumed(files):
    with pytest.warns(inference.FileNote, match="Count"):
        found = inference.fit(inference.load(files[0]), files[1], pseudocount=1, max_iterations=200)
    np.testing.assert_allclose(found.model.factors["Disease"].table, [5 / 42, 37 / 42])


@pytest.mark.parametrize(
    ("words", "refusal"),
    [
        ("learn {1} {1}", "cannot be saved as “.csv”"),
        ("learn {1} {2} --score aic", "“aic” is not"),
        ("fit {0} {1} {2} --pseudocount -1", "pseudocount"),
        ("fit {0} {1} {2} --counts Cont", "Did you mean “Count”"),
        ("fit {0} {1}", "required: out"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(files, tmp_path, capsys, words, refusal):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main([word.format(*files) for word in words.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert refusal in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
