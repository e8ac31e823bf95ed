"""Programs that follow the docs of a release keep working."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

from tests.docs import examples

RELEASED = (Path(__file__).parents[1] / "fixtures/examples-0.1.0.md").read_text("utf-8")
PAGES = dict(section.split("\n", 1) for section in RELEASED.split("\n## ")[1:])

PATHS = {
    "bayesboard.export": "EXPORTS Source",
    "inference": "BayesNet Do Factor FactorGraph FileNote ImpossibleEvidence NoEstimate TooLarge UnknownName Variable "
    "example infer load save",
    "inference.continuous.density": "Bell",
    "inference.continuous.formulas": "read_integrand",
    "inference.continuous.integration": "IntegralRun",
    "inference.counting": "count",
    "inference.evidence": "check_evidence",
    "inference.exact.queries": "conditional draw joint log_z marginal_map most_probable_explanation",
    "inference.formats": "FORMATS open_file",
    "inference.formats.table_csv": "read_table write_table",
    "inference.language.questions": "ask format_result",
    "inference.noisy": "noisy_max noisy_or",
    "inference.sampling.run": "Run",
}


@pytest.mark.parametrize("name", PAGES)
def test_released_examples_still_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples.run(PAGES[name], name)


@pytest.mark.parametrize("path", PATHS)
def test_a_released_path_is_the_home_of_its_code_or_its_packages_front_door(path):
    module = import_module(path)
    assert module.__name__ == path
    for name in PATHS[path].split():
        member = getattr(module, name)
        if inspect.isclass(member) or inspect.isfunction(member):
            assert f"{member.__module__}.".startswith(f"{path}."), name
