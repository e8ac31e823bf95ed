import base64
import json
import pickle
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from bayesboard.notebook import displays
from inference import BayesNet, Do, Factor, FactorGraph, Variable, example, infer
from inference.document import Document, Scene
from inference.examples import EXAMPLES, example_document
from inference.language.questions import ask
from tests.live import ROOT

ASIA = example("asia")


def page(value):
    """Without its style sheet. It must be well formed."""
    return fromstring(re.sub(r"(<img [^>]*)>", r"\1/>", value._repr_html_().partition("</style>")[2]))


def rows(value):
    return [["".join(cell.itertext()) for cell in row] for row in page(value).iter("tr")]


def pictured(value):
    image = page(value).find("img")
    return [] if image is None else [text.text for text in fromstring(b64decode(image.get("src").split(",")[1]))]


def coins(count):
    variables = [Variable(f"C{i}", ("h", "t")) for i in range(count)]
    return BayesNet(variables, {v.name: Factor([v.name], [0.5, 0.5]) for v in variables})


def test_a_model_is_its_graph_with_its_beliefs_and_tables():
    assert {"lung", "5.5%", "94.5%"} <= set(pictured(ASIA))
    assert ["smoke", "lung = yes", "lung = no"] in rows(ASIA)
    assert "48.9%" in pictured(Document(ASIA, {"xray": "yes"}))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_has_a_picture(name):
    assert pictured(example_document(name))


def test_impossible_evidence_leaves_the_names():
    texts = pictured(Document(ASIA, {"lung": "yes", "either": "no"}))
    assert "lung = yes" in texts
    assert not any("%" in (text or "") for text in texts)


def test_a_cpt_prints_as_in_a_textbook():
    assert str(ASIA.factors["lung"]).splitlines() == [
        "P(lung | smoke)",
        "smoke  lung = yes  lung = no",
        "yes    0.1         0.9",
        "no     0.01        0.99",
    ]
    assert repr(ASIA.factors["lung"]) == "<Factor(smoke, lung): 0.1, 0.9, 0.01, 0.99>"


def test_a_factor_borrows_names_for_its_states_only_while_its_models_agree():
    factor = Factor(["A"], [2, 3])
    numbered = [["A", "value"], ["#0", "2"], ["#1", "3"]]
    assert rows(factor) == numbered
    models = [FactorGraph([Variable("A", ("on", "off"))], {"f": factor})]
    assert rows(factor) == [["A", "value"], ["on", "2"], ["off", "3"]]
    assert factor.to_dataframe().values.tolist() == [["on", 2], ["off", 3]]
    models.append(FactorGraph([Variable("A", ("off", "on"))], {"f": factor}))
    assert rows(factor) == numbered
    assert factor.to_dataframe().values.tolist() == [[0, 2], [1, 3]]


def test_an_answer_has_a_row_and_a_bar_for_each_state():
    answer = infer(ASIA, {"xray": "yes"})
    assert ["lung", "yes", "0.488711"] in rows(answer)
    assert 'style="width:48.9%"' in answer._repr_html_()
    assert re.search(r"^lung +yes +0.488711$", repr(answer), re.MULTILINE)


def test_an_approximation_says_that_it_is_one():
    assert "approximate" in str(infer(ASIA, method="mean-field"))
    assert "Did not converge in 1 round" in str(infer(ASIA, {"dysp": "yes"}, "bp", max_rounds=1))
    assert rows(infer(coins(1), method="rejection", samples=1000, seed=1))[0][-1] == "95% interval"


def test_the_results_of_ask():
    assert str(ask(ASIA, "P(lung=yes)")) == "P(lung=yes): 0.055"
    assert str(ask(ASIA, "P(lung=yes)", {"smoke": Do("no")})) == "P(lung=yes), given do(smoke = no): 0.01"
    assert rows(ask(ASIA, "P(lung=yes | do(smoke))")) == [["do(smoke)", "probability"], ["yes", "0.1"], ["no", "0.01"]]
    assert ["no", "yes", "undefined"] in rows(ask(ASIA, "P(tub=yes | either, lung)"))
    assert rows(ask(ASIA, "Z(smoke=yes)")) == [["weight"], ["0.5"]]
    assert str(ask(ASIA, "MAP(lung)")).endswith("lung      no\nProbability 0.945")


def test_dataframes():
    frame = infer(ASIA, {"xray": "yes"}).to_dataframe()
    assert frame.shape == (16, 3)
    assert frame.set_index(["variable", "state"]).probability["lung", "yes"] == pytest.approx(0.488711, abs=1e-6)
    frame = infer(coins(1), method="rejection", samples=1000, seed=1).to_dataframe()
    assert ((frame.lower < frame.probability) & (frame.probability < frame.upper)).all()
    frame = ask(ASIA, "P(lung | smoke)").to_dataframe()
    assert list(frame) == ["smoke", "lung", "probability"]
    assert list(zip(frame.smoke, frame.lung, strict=True))[1] == ("yes", "no")
    assert list(frame.probability) == pytest.approx([0.1, 0.9, 0.01, 0.99])
    assert ask(ASIA, "P(lung=yes)").to_dataframe().values.tolist() == [[pytest.approx(0.055)]]
    assert ask(ASIA, "MAP(lung)").to_dataframe().values.tolist() == [["lung", "no"]]
    assert list(Factor(["value"], [2, 3]).to_dataframe()) == ["value", "value1"]


def everything(model):
    document = Document(model, title=(name := next(iter(model.variables))))
    parts = [model.variables[name], next(iter(model.factors.values())), document, Scene(name, document)]
    return [model, *parts, infer(model), ask(model, f'P("{name}")'), ask(model, "MPE()")]


def test_names_stay_text():
    name = "</table><script>$x$ & \x1b[2J"
    for value in everything(BayesNet([Variable(name, (name, "b"), description=name)], {name: Factor([name], [1, 0])})):
        shown = page(value)
        assert shown.find(".//script") is None
        assert "</table><script>$x$ &" in "".join(shown.itertext())
        assert {"tex2jax_ignore", "mathjax_ignore"} <= set(shown.get("class").split())
        assert "\x1b" not in repr(value) + str(value)


def test_huge_values_show_briefly():
    wide = [Variable(name, tuple(f"{'s' * 500}{i}" for i in range(1000))) for name in "AB"]
    dense = FactorGraph(wide, {"f": Factor("AB", np.ones((1000, 1000)))})
    for value in [*everything(coins(2000)), *everything(dense), ask(dense, "P(A, B)")]:
        assert max(len(repr(value)), len(str(value))) < 4000
        assert len(value._repr_html_()) < 100_000
    assert str(dense.factors["f"]).endswith("… 999,980 more rows")
    assert len(dense.factors["f"].to_dataframe()) == 1_000_000


def test_what_programs_read_is_still_plain_data():
    answer = infer(ASIA)
    assert type(answer.marginals) is type(answer.marginals["lung"]) is dict
    assert json.loads(json.dumps(answer.marginals)) == answer.marginals
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert repr(ASIA) == "<BayesNet of 8 variables>"


def test_nothing_is_loaded_before_it_is_needed():
    script = """
import sys
def loaded():
    print(*sorted({"altair", "anywidget", "bayesboard", "numpy", "pandas", "streamlit"} & set(sys.modules)))
import bayesboard
loaded()
del sys.modules["bayesboard"]
import inference
answer = inference.infer(model := inference.example("asia"))
str(model), str(answer)
loaded()
model._repr_html_()
loaded()
answer.to_dataframe()
loaded()
"""
    lines = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).splitlines()
    assert lines == ["bayesboard", "numpy", "bayesboard numpy", "bayesboard numpy pandas"]


def test_an_exercises_picture_has_no_answers():
    def percentages(document):
        return base64.b64decode(re.search(r'base64,([^"]+)', displays.still(document))[1]).count(b"%<")

    asia = example_document("asia")
    assert percentages(asia) == 16 and percentages(replace(asia, view={"predict": True})) == 0
