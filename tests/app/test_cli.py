import json
import math
import subprocess
import sys
import zipfile
from itertools import combinations

import numpy as np
import pytest

import inference
from bayesboard.cli import main
from inference import Do, Factor, FactorGraph, Variable, formats
from inference.evidence import Likelihood, OneOf
from tests.headless import ROOT
from tests.reference import MODELS, enumerate_posterior, largest_error, needs_models

FOUR = ["ve", "rejection", "likelihood-weighting", "gibbs"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("asia", "rusty-robot", "student", "clause-chain"):
        inference.save(inference.example(name), f"{name}.json")

    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return run


def answer(command, *words):
    status, out, _ = command("infer", *words, "--json", "--seed", 1)
    assert status == 0
    return json.loads(out)


@pytest.mark.parametrize("method", FOUR)
def test_rusty_robot(command, method):
    found = answer(command, "rusty-robot.json", "-e", "Rains=T", "-m", method)
    assert list(found)[:3] == ["method", "log_z", "marginals"]
    assert found["marginals"]["Rusty"]["T"] == pytest.approx(1056 / 2964, abs=1e-9 if method == "ve" else 0.015)


def test_z_of_the_rusty_robot(command):
    assert math.exp(answer(command, "rusty-robot.json")["log_z"]) == pytest.approx(11532)


@pytest.mark.parametrize("method", FOUR)
@pytest.mark.parametrize("public", [False, pytest.param(True, marks=needs_models)])
def test_asia(command, method, public):
    file = MODELS / "bnlearn/asia.bif" if public else "asia.json"
    found = answer(command, file, "-e", "xray=yes", "-e", "dysp=yes", "-m", method)
    assert found["marginals"]["lung"]["yes"] == pytest.approx(0.621253, abs=1e-6 if method == "ve" else 0.02)


@pytest.mark.parametrize("method", inference.METHODS)
def test_every_method_prints_a_report(command, method):
    status, out, _ = command("infer", "student.json", "-e", "Letter=weak", "-m", method, "-n", 5000, "--seed", 1)
    assert status == 0
    assert "Letter\n  weak    1" in out


@pytest.mark.parametrize(
    ("text", "finding"),
    [("Grade = B", "B"), ("Grade=A or C", OneOf(("A", "C"))), ("Grade=1:0,5:1/4", Likelihood((1, 0.5, 0.25))),
     ("do(Grade=B)", Do("B"))],
)  # fmt: skip
def test_each_kind_of_evidence(command, text, finding):
    _, expected = enumerate_posterior(inference.example("student"), {"Grade": finding})
    assert largest_error(answer(command, "student.json", "-e", text)["marginals"], expected) < 1e-12


def test_json_holds_the_intervals_and_diagnostics(command):
    found = answer(command, "asia.json", "-e", "xray=yes", "-e", "dysp=yes", "-m", "gibbs")
    lower, upper = found["intervals"]["lung"]["yes"]
    assert lower < 0.621253 < upper < lower + 0.02
    assert (found["title"], found["blocks"]) == ("Blocked Gibbs", [["tub", "lung", "either"]])
    assert (found["samples"], found["unchecked"]) == (100_000, [])
    assert 30 < found["effective_samples"] < 100_000
    assert found["r_hat"] == pytest.approx(1, abs=0.05)
    assert list(answer(command, "asia.json")) == ["method", "log_z", "marginals"]


def test_gibbs_is_named_for_what_it_did(command):
    out = command("infer", "asia.json", "-m", "gibbs", "--seed", 1)[1]
    assert "Method: Blocked Gibbs\nMoved together: tub, lung and either\n" in out
    out = command("infer", "student.json", "-m", "gibbs", "--seed", 1)[1]
    assert "Method: Gibbs\n" in out
    assert "Check: Held against exact inference, its largest error is 0.0" in out


def attracting(count):
    names = [f"V{i}" for i in range(count)]
    factors = {f"{a} {b}": Factor([a, b], [[5, 1], [1, 5]]) for a, b in combinations(names, 2)}
    return FactorGraph([Variable(name, ("0", "1")) for name in names], {**factors, "h": Factor(["V0"], [1.2, 1])})


@pytest.mark.parametrize("method", ["bp", "mean-field"])
def test_an_approximation_says_so_and_gives_its_error(command, method):
    inference.save(attracting(4), "four.json")
    found = answer(command, "four.json", "-m", method)
    error = largest_error(found["marginals"], enumerate_posterior(attracting(4))[1])
    assert (found["approximate"], found["converged"]) == (True, True)
    assert found["largest_error"] == pytest.approx(error)
    assert error > 0.4
    assert f", approximate\nLargest error: {error:.3g}, for V" in command("infer", "four.json", "-m", method)[1]
    inference.save(attracting(50), "fifty.json")
    assert "Largest error: unknown, since no exact check" in command("infer", "fifty.json", "-m", method)[1]


def test_belief_propagation_on_a_tree_is_not_called_approximate(command):
    assert "approxim" not in command("infer", "clause-chain.json", "-m", "bp")[1]


@pytest.mark.parametrize("several", [["--map"], ["--joint", "lung"], ["--draw", 3]])
@pytest.mark.parametrize("setting", [["--chains", 4], ["-n", 10], ["--damping", 0.1], ["--one-at-a-time"]])
def test_an_exact_question_refuses_a_samplers_settings(command, several, setting):
    status, out, err = command("infer", "asia.json", *setting, *several)
    assert (status, out) == (1, "")
    assert f"Leave out {setting[0].replace('-n', '--samples')}." in err


def test_a_setting_that_the_method_does_not_heed_gets_a_note(command):
    status, _, err = command("infer", "asia.json", "-m", "rejection", "--burn-in", 5, "--seed", 1)
    assert (status, err) == (0, "Note: Rejection makes no use of --burn-in.\n")


def test_joint_explanation_and_draws(command):
    _, out, _ = command("infer", "rusty-robot.json", "--joint", "Rains", "Rusty")
    assert f"{1056 / 11532:.6g}" in out
    _, out, _ = command("infer", "rusty-robot.json", "--map")
    assert f"{2700 / 11532:.6g}" in out
    _, out, _ = command("infer", "clause-chain.json", "--draw", 400, "--seed", 0)
    heading, *rows = out.replace('"', "").splitlines()
    assert (heading, len(rows), len(set(rows))) == ("A,B,C,D", 400, 8)
    assert not any("F,F" in row for row in rows)


def test_ask_count_and_convert(command):
    assert command("convert", "asia.json", "asia.NET")[0] == 0
    assert command("ask", "asia.NET", "P(lung=yes | xray=yes, dysp=yes)") == (0, "0.621253\n", "")
    assert command("count", "clause-chain.json") == (0, "8\n", "")


def test_ask_takes_arithmetic_and_prints_json(command):
    assert command("ask", "asia.json", "-log2(P(+smoke))", "-edo(xray=yes)") == (0, "1\n", "")
    assert command("ask", "asia.json", "E(lung)", "-e", "smoke=yes") == (0, "0.1\n", "")

    def answer(question):
        return json.loads(command("ask", "asia.json", question, "--json")[1])

    assert answer("H(smoke)") == {"question": "H(smoke)", "quantity": "entropy in bits", "axes": [], "value": 1}
    table = answer("P(+tub | either, +lung)")
    assert table["axes"] == [{"name": "either", "states": ["yes", "no"]}]
    assert table["value"] == [pytest.approx(0.0104), None] and table["log_value"][1] is None
    assert answer("MAP(lung)")["assignment"] == {"lung": "no"}
    assert command("ask", "asia.json", "P(+lung) > P(+tub)") == (0, "true: 0.055 > 0.0104\n", "")
    assert answer("P(+lung) > P(+tub)")["value"] is True
    table = answer("P(+tub | either, +lung) >= 0.5")
    assert table["value"][0] is False and table["value"][1] is None
    assert table["comparisons"] == [{"left": [pytest.approx(0.0104), None], "relation": ">=", "right": [0.5, 0.5]}]


def test_a_model_without_a_layout_gets_one_for_an_editor(command):
    status, out, notes = command("convert", "asia.json", "asia.xdsl")
    assert (status, out, notes.count("\n")) == (0, "", 1) and "aGrUM misreads" in notes
    assert len(set(formats.open_file("asia.xdsl").document.positions.values())) == 8


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["infer", "missing.bif"], "cannot be opened"),
        (["missing.bif"], "cannot be opened"),
        (["infer", "asia.json", "-e", "xary=yes"], "Did you mean “xray”"),
        (["infer", "asia.json", "-e", "xray"], "VAR=STATE"),
        (["infer", "asia.json", "-e", "xray=yes", "-e", "xray=no"], "given twice"),
        (["infer", "asia.json", "-e", "lung=yes", "-e", "either=no"], "impossible"),
        (["infer", "asia.json", "-m", "gibs"], "Did you mean “gibbs”"),
        (["infer", "asia.json", "-n", "0"], "whole number"),
        (["infer", "asia.json", "--chains", "2"], "not a setting"),
        (["ask", "asia.json", "P(9**9**9 > 1)"], "large"),
        (["convert", "asia.json", "asia.doc"], "cannot be saved"),
        (["infer", "dense.json"], "the limit is 4 GiB"),
        (["--port", "99999"], "Cannot listen"),
    ],
)
def test_a_refusal_is_one_line_and_status_1(command, words, cause):
    names = [f"V{i}" for i in range(60)]
    if "dense.json" in words:
        factors = {f"{a} {b}": Factor([a, b], np.eye(2) + 1) for a, b in combinations(names, 2)}
        inference.save(FactorGraph([Variable(name, ("0", "1")) for name in names], factors), "dense.json")
    status, out, err = command(*words)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_the_engine_loads_nothing_of_the_app():
    code = "import sys, inference; print(*{'streamlit', 'pyvis', 'altair', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == ""


def test_the_wheel_runs_the_app_from_another_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    code = """
from bayesboard.runtime.server import app_script
from streamlit.testing.v1 import AppTest
at = AppTest.from_file(str(app_script()), default_timeout=120).run()
assert not at.exception and at.get("bidi_component")
print(app_script())
"""
    script = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip()
    assert script == str(tmp_path / "bayesboard/site/app.py")
    assert (tmp_path / "bayesboard/site/.streamlit/config.toml").exists()
