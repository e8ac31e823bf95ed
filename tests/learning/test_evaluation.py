"""Predictions held against cases."""

import math
from dataclasses import replace

import numpy as np
import pytest

from inference import BayesNet, Factor, Variable, budget, example
from inference.errors import InvalidModel, NoEstimate, Refusal, UnknownName
from inference.learning import expectation, prediction
from inference.learning.evaluation import evaluate
from inference.learning.generating import generate
from inference.learning.splitting import split
from tests.learning.enumerated import dataset
from tests.reference import enumerate_posterior, random_model

ASIA = example("asia")
PAIR = BayesNet(
    [Variable("X", ("a", "b", "c", "never")), Variable("Y", ("y", "n"))],
    {
        "X": Factor(["X"], [0.5, 0.25, 0.25, 0]),
        "Y": Factor(["X", "Y"], [[0.8, 0.2], [0.5, 0.5], [1, 0], [0.5, 0.5]]),
    },
)


def pairs(*rows):
    return dataset(PAIR, [(weight, {k: v for k, v in (("X", x), ("Y", y)) if v}) for weight, x, y in rows])


@pytest.mark.parametrize("seed", range(120))
def test_every_figure_matches_enumeration(seed, monkeypatch):
    monkeypatch.setattr(expectation, "CHUNK_STATES", 200)
    rng = np.random.default_rng(seed)
    model, missing = random_model(rng), rng.choice([0, 0.3])
    target, *others = rng.permutation(list(model.variables)).tolist()
    names, states = [target, *others[seed % 3 == 0 :]], model.variables[target].states
    cases = [
        (
            rng.choice([1, 3, 0.5]),
            {n: str(rng.choice(model.variables[n].states)) for n in names if not row or rng.random() >= missing},
        )
        for row in range(40)
    ]
    loss, confusion = 0.0, np.zeros((len(states), len(states)))
    rows = {"unlabelled": [], "impossible": [], "ruled_out": []}
    for row, (weight, seen) in enumerate(cases, 2):
        _, marginals = enumerate_posterior(model, {name: state for name, state in seen.items() if name != target})
        if target not in seen or not marginals:
            rows["impossible" if target in seen else "unlabelled"].append(row)
            continue
        belief = marginals[target]
        rows["ruled_out"] += [row] * (not belief[seen[target]])
        loss += -weight * math.log(belief[seen[target]]) if belief[seen[target]] else math.inf
        best = [i for i, p in enumerate(belief.values()) if p > max(belief.values()) - 1e-12]
        confusion[states.index(seen[target]), best] += weight / len(best)
    if not confusion.any():
        with pytest.raises(NoEstimate, match="impossible"):
            evaluate(model, dataset(model, cases), target)
        return
    found = evaluate(model, dataset(model, cases), target)
    assert {name: getattr(found, name).tolist() for name in rows} == rows
    assert found.confusion == pytest.approx(confusion) and found.log_loss == pytest.approx(loss / confusion.sum())
    assert found.accuracy == pytest.approx(confusion.trace() / confusion.sum())
    shares = confusion.sum(1) / confusion.sum()
    assert found.baseline.log_loss == pytest.approx(-sum(p * math.log(p) for p in shares if p))


def test_what_is_not_scored_is_named_by_its_row():
    data = pairs((8, "a", "y"), (2, "b", "n"), (1, "a", None), (1, "never", "y"), (1, "c", "n"), (0, "c", "n"))
    data = replace(
        data, variables={**data.variables, "Z": Variable("Z", ("z",))}, codes={**data.codes, "Z": data.rows * 0}
    )
    found = evaluate(PAIR, data, "Y")
    assert found.notes == (
        "Row 4 is not scored, for lack of a value of “Y”.",
        "Row 5 is not scored: the model calls the values other than “Y” impossible.",
        "Row 6 is given probability 0 for the actual “Y”, which makes the log-loss infinite.",
        "In 2 of the cases, states tie for the likeliest. They share each such case equally.",
        "Not used, since the model has no such variable: “Z”.",
    )
    assert found.confusion.tolist() == [[8, 0], [2, 1]] and found.gain.value == -math.inf
    assert repr(found) == "<Evaluation of Y on 11 cases: log-loss inf, accuracy 81.8%>"


def test_calibration_and_margins_by_their_formulas():
    found = evaluate(PAIR, pairs((70, "a", "y"), (30, "a", "n"), (20, "c", "y")), "Y", training=pairs((3, "a", "y")))
    assert np.array(found.calibration("y")[:3]) == pytest.approx(np.array([[0.8, 1], [0.7, 1], [100, 20]]))
    assert np.array(found.calibration()[3:]) == pytest.approx(np.array([[0.6042, 0.8389], [0.7811, 1]]), abs=1e-4)
    assert found.calibration("n").predicted == pytest.approx([0, 0.2])
    gains = np.repeat([0, 0, -math.log(0.8)], [70, 30, 20])  # The baseline is 4 to 1 too.
    assert found.gain == pytest.approx((gains.mean(), 1.959964 * gains.std(ddof=1) / math.sqrt(120)))
    for common, rare in ((19, 10), (1000, 9)):
        assert math.isnan(evaluate(PAIR, pairs((common, "a", "y"), (rare, "a", "n")), "Y").gain.margin)


def test_the_margin_covers_the_true_gain_as_often_as_it_says():
    model = example("sprinkler")
    training = generate(model, 1000, seed=999)
    true = evaluate(model, generate(model, 500_000, seed=998), "Rain", training=training).gain.value
    gains = [evaluate(model, generate(model, 300, seed=s), "Rain", training=training).gain for s in range(300)]
    assert np.mean([abs(value - true) <= margin for value, margin in gains]) == pytest.approx(0.95, abs=0.035)


def test_complete_cases_need_no_inference_and_others_report_progress(monkeypatch):
    heard = []
    with budget.allow(watcher=heard.append):
        evaluate(ASIA, generate(ASIA, 500, missing=0.2), "lung")
    assert heard
    monkeypatch.delattr(prediction, "Batch")
    assert evaluate(ASIA, generate(ASIA, 500), "bronc").gain.value > 0.1


def test_a_file_is_read(tmp_path):
    (path := tmp_path / "cases.csv").write_text("Y,X\nn,a\ny,a\n,b\ny,?\n")
    found = evaluate(PAIR, path, "Y")
    assert found.log_loss == pytest.approx(-math.log(0.2 * 0.8 * 0.775) / 3) and found.unlabelled.tolist() == [4]


def test_refusals():
    with pytest.raises(UnknownName, match="lung"):
        evaluate(ASIA, generate(ASIA, 5), "lungs")
    for data in (generate(ASIA, 5, hidden=["lung"]), generate(ASIA, 5, missing=1), generate(ASIA, 0)):
        with pytest.raises(Refusal, match="None of these cases"):
            evaluate(ASIA, data, "lung")
    with pytest.raises(InvalidModel, match="policy"):
        evaluate(example("umbrella"), generate(example("umbrella"), 5).only(["Forecast"]), "Forecast")
    for cases, share in ((1, 0.3), (10, 0), (10, math.nan)):
        with pytest.raises(Refusal):
            split(generate(ASIA, cases), share)


def test_a_split_holds_out_its_share_and_loses_nothing():
    data = generate(ASIA, 200)
    training, held = split(data, 0.3)
    assert len(held) == 60 and held.weights is None and sorted([*training.rows, *held.rows]) == data.rows.tolist()
    assert held.rows.tolist() == split(data, 0.3)[1].rows.tolist() != split(data, 0.3, seed=2)[1].rows.tolist()
    assert [len(part) for part in split(generate(ASIA, 2), 0.05)] == [1, 1]


@pytest.mark.parametrize("weight", [1000, 999.5, 1e12])
def test_rows_of_counts_are_split_case_by_case(weight):
    data = pairs((weight, "a", "y"), (weight, "b", "n"), (0, "c", "y"))
    training, held = split(data, 0.25)
    assert held.rows.tolist() == training.rows.tolist() == [2, 3]
    assert held.total == pytest.approx(weight / 2, rel=1e-4) and held.weights == pytest.approx(weight / 4, rel=0.15)
    assert training.weights + held.weights == pytest.approx(weight)
