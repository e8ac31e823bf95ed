"""Learn's Converge tab."""

import json
from dataclasses import replace

import numpy as np
import pytest

from bayesboard.board.learn.converge import Picture
from bayesboard.board.learn.ridges import Lanes
from bayesboard.decks.writing import exercise, on
from inference import BayesNet, Factor, Variable, example
from inference.document import Document
from inference.errors import TooLarge
from inference.learning import convergence
from inference.learning.convergence import Counting, Truth
from tests import headless
from tests.export.test_recording import HANDS_ON, frames, html, recorded, words
from tests.learning.enumerated import random_network


def converging(network, pseudocount=1, **setup):
    values = {f"converge.{name}": value for name, value in setup.items()}
    return on("learn", network, tab="converge", pseudocount=pseudocount, **values)


def opened(*arguments, **setup):
    return headless.open_page("pages/learn.py", converging(*arguments, **setup))


def said(keyframe):
    return words(keyframe["texts"]["outcome"])


def texts(keyframe):
    return [text for rows in keyframe["charts"]["a"]["data"].values() for text in rows["columns"].get("text", ())]


def wide(parents, states):
    variables = [Variable(f"P{i}", ("<b>on", "off")) for i in range(parents)]
    tables = {variable.name: Factor([variable.name], [0.3, 0.7]) for variable in variables}
    tables["C"] = Factor([*tables, "C"], np.random.default_rng(0).dirichlet(np.ones(states), [2] * parents))
    return BayesNet([*variables, Variable("C", tuple(map(str, range(states))), "<img>")], tables)


def test_cases_come_one_by_one_and_light_the_graph():
    at = opened("sprinkler", table="Cloudy")
    assert "No cases yet" in said(headless.keyframe(at)) and "0.50 (0.03–0.97)" in texts(headless.keyframe(at))
    lit = headless.stream(at).playback.keyframe_at(1, lit=True)
    estimate = "0.33 (0.01–0.84)" if lit["sample"]["draws"][0]["states"]["Cloudy"] else "0.67 (0.16–0.99)"
    assert {"1", estimate} <= set(texts(lit))
    end = said(headless.keyframe(headless.rest_at(at, 1_000_000)))
    assert "All tables 9 of 9" in end and "about as many as expected. Not counted: 1 entry of exactly 0 or 1" in end


def test_the_cards_show_the_true_network_without_the_evidence():
    canvas = headless.canvas(opened("sprinkler"))
    assert canvas["exact"]["Rain"] == ["50.0%", "50.0%"] and not canvas["findings"] and "ignore" in canvas["status"]


def test_another_table_or_pseudocount_keeps_the_run():
    at = headless.rest_at(opened("asia"), 40)
    token = headless.stream(at).token
    at.session_state.session.on_pick("xray")
    keyframe = headless.keyframe(headless.set_up(headless.run(at), pseudocount=0.0))
    assert headless.stream(at).token == token and keyframe["count"] == 40
    assert "P(xray = yes | either)" in keyframe["charts"]["a"]["caption"] and "is infinite" in said(keyframe)
    assert "too few" in said(headless.keyframe(headless.set_up(at, pseudocount=100.0)))


@pytest.mark.parametrize(("parents", "states", "scale"), [(6, 2, 1), (3, 3, 1.5), (1, 40, 1)])
def test_the_pages_of_a_large_table_show_each_entry_once(parents, states, scale):
    lanes = Lanes(Truth(wide(parents, states)), "C", scale)
    pages = [replace(lanes, page=page) for page in range(lanes.pages)]
    cells = [cell for page in pages for cell in zip(*page.cells, strict=True)]
    assert cells == list(np.ndindex(2**parents, states if states > 2 else 1)) and len(pages[0].levels) <= 16
    keyframe = Picture(pages[-1], 1, 100)(Counting(lanes.truth, 1), False)
    assert f"of {2**parents}" in keyframe["charts"]["a"]["caption"]
    assert "<img>" not in keyframe["charts"]["a"]["caption"] + keyframe["texts"]["outcome"]


@pytest.mark.parametrize("seed", range(12))
def test_any_network_is_drawn_with_one_spec_throughout(seed):
    truth = Truth(random_network(np.random.default_rng(seed), zeros=True))
    lanes = Lanes(truth, truth.model.order[-1], 1)
    picture, run, specs = Picture(lanes, (0, 0.01, 1, 1e6)[seed % 4], 1000), Counting(truth, seed), set()
    for cases in (0, 1, 999):
        run.advance(cases)
        keyframe = json.loads(json.dumps(picture(run, True), allow_nan=False))
        specs |= {chart["spec"] for chart in keyframe["charts"].values()}
        assert "nan" not in " ".join(texts(keyframe)) + said(keyframe)
    assert len(specs) == 3


def test_it_says_when_the_divergence_is_not_exact(monkeypatch):
    def refuse(*_):
        raise TooLarge("Too wide.")

    monkeypatch.setattr(convergence, "Batch", refuse)
    at = headless.rest_at(opened("asia"), 100)
    assert any("100,000 other cases" in caption.value for caption in at.caption)
    assert "All tables" in said(headless.keyframe(at))


@pytest.mark.parametrize("network", ["grades", "umbrella", "umbrella-world", Document(BayesNet())])
def test_other_kinds_are_offered_a_bayes_net(network):
    at = opened(network)
    assert "needs a Bayes net" in at.info[0].value
    assert headless.keyframe(headless.run(at.button(key="learn-asia").click()))["count"] == 0


def test_predict_asks_first_and_keeps_the_cards_hidden():
    at = headless.open_page("pages/learn.py", exercise(converging("asia")))
    assert not at.session_state.connection.streams
    [guess] = [box for box in at.text_input if "free parameters" in box.label]
    headless.run(guess.set_value("18"))
    assert headless.keyframe(at) and not headless.canvas(at)["exact"]


def test_it_is_recorded():
    run, asked = recorded(converging(Document(wide(5, 2)), limit=30, samples=4), exercise(converging("asia", limit=2)))
    assert run["start"] == 4 and frames(run)[-1]["count"] == 30 and "Pseudocount 1" in words(html(run["tree"]))
    assert not HANDS_ON.search(html(run["tree"]) + "".join(map(said, frames(run))))
    assert [question["label"] for question in asked["asks"]] == ["the number of free parameters"]
    assert example("asia").variables.keys().isdisjoint(json.loads(asked["hiddenGraph"].get("exact", "{}")))
