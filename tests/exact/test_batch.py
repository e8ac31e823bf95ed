"""Batches of evidence, families and derivatives against enumeration, on trees of every shape."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

from inference import Factor, FactorGraph, ImpossibleEvidence, Refusal, budget, example, infer
from inference.evidence import Do
from inference.exact import batch, junction_tree, pairing, queries
from tests import reference
from tests.exact.models import factor_graph


def enumerated(model, rows, case, without=None):
    """The weight of each assignment, with an axis for each variable."""
    names = list(model.variables)
    weights = np.ones(model.shape(names))
    for states in itertools.product(*map(range, weights.shape)):
        at = dict(zip(names, states, strict=True))
        weights[states] = math.prod(
            [f.table[tuple(at[v] for v in f.scope)] for name, f in model.factors.items() if name != without]
            + [rows[name][case, at[name]] for name in rows]
        )
    return weights


def onto(model, weights, scope):
    return np.einsum(weights, range(weights.ndim), [list(model.variables).index(name) for name in scope])


def random_rows(rng, model, count):
    cases = [reference.random_evidence(rng, model) for _ in range(count)]
    return batch.rows_of(model, [{n: f for n, f in case.items() if not isinstance(f, Do)} for case in cases])


@pytest.fixture(params=[(4096, 2048), (8, 1), (0, 1)], ids=["merged", "partly merged", "rotated"])
def any_tree(request, monkeypatch):
    """Small models get the kinds of tree that large ones have."""
    merged, large = request.param
    pair_up = pairing.pair_up
    monkeypatch.setattr(pairing, "LARGE_CELLS", large)
    monkeypatch.setattr(
        "inference.exact.contraction_tree.pair_up", lambda sizes, scopes, _, keep: pair_up(sizes, scopes, merged, keep)
    )
    junction_tree.forget()
    yield
    junction_tree.forget()


@pytest.mark.parametrize("count", [2, 20])
def test_every_result_of_a_batch(any_tree, count):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        model = reference.random_model(rng, size=5)
        rows = random_rows(rng, model, count)
        found = batch.Batch(model, rows)
        for case in (0, count - 1):
            weights = enumerated(model, rows, case)
            with np.errstate(invalid="ignore"):
                posterior = weights / weights.sum()
            assert np.exp(found.log_z[case]) == approx(weights.sum(), rel=1e-9, abs=0)
            for name in model.variables:
                assert found.marginals[name][case] == approx(onto(model, posterior, [name]), nan_ok=True)
            for name, factor in model.factors.items():
                assert found.families[name][case] == approx(onto(model, posterior, factor.scope), nan_ok=True)
                derivatives = onto(model, enumerated(model, rows, case, without=name), factor.scope)
                assert np.exp(found.log_derivatives[name][case]) == approx(derivatives, rel=1e-9, abs=0)


def test_single_queries_on_every_kind_of_tree(any_tree):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        model = reference.random_model(rng, size=7)
        evidence = reference.random_evidence(rng, model)
        z, expected = reference.enumerate_posterior(model, evidence)
        if not z:
            with pytest.raises(ImpossibleEvidence):
                infer(model, evidence)
            continue
        assert reference.largest_error(infer(model, evidence).marginals, expected) < 1e-12
        names = rng.permutation(list(model.variables))[:3].tolist()
        joint = np.exp(queries.log_joint(model, names, evidence))
        assert joint.reshape(len(joint), -1).sum(1) == approx(z * np.array(list(expected[names[0]].values())))


@pytest.mark.parametrize("tilt", [1e-3, 1e-200], ids=["scaled", "in logarithms"])
def test_each_case_has_a_scale_of_its_own(tilt):
    """A class and 400 effects. Case i sees 20 i of them, so Z runs from 1 to far below the smallest float."""
    effects = [f"E{i}" for i in range(400)]
    table = [[tilt, 1 - tilt], [1.001 * tilt, 1 - 1.001 * tilt]] if tilt > 1e-9 else [[tilt, 1], [0.5, 0.5]]
    model = factor_graph(dict.fromkeys(["C", *effects], 2), (["C"], [0.5, 0.5]), *((["C", e], table) for e in effects))
    found = batch.Batch(model, batch.rows_of(model, [dict.fromkeys(effects[: 20 * i], "0") for i in range(21)]))
    logs = math.log(0.5) + np.outer(20 * np.arange(21), np.log([table[0][0], table[1][0]]))
    assert found.log_z == approx(np.logaddexp(*logs.T), abs=1e-9)
    assert found.families["f0"] == approx(np.exp(logs - found.log_z[:, None]))
    assert found.log_derivatives["f0"] == approx(logs - math.log(0.5), abs=1e-9)


def test_many_cases_go_in_batches_that_fit():
    rng = np.random.default_rng(0)
    table, rows = rng.random((30, 40)), {"A": rng.random((500, 30))}
    model = factor_graph({"A": 30, "B": 40}, (["A", "B"], table))
    with budget.allow(budget.MIB):
        batches = list(batch.in_batches(model, rows))
        counts = sum(part.families["f0"].sum(0) for part in batches)
    joints = rows["A"][:, :, None] * table
    assert len(batches) > 1
    assert counts == approx((joints / joints.sum((1, 2), keepdims=True)).sum(0))


def test_a_model_with_no_variables():
    found = batch.Batch(FactorGraph([], {"f": Factor([], 3)}), {})
    assert (np.exp(found.log_z), found.marginals, found.log_derivatives["f"]) == (approx([3]), {}, [0])


def test_logarithms_near_zero_are_never_rescaled():
    """The first table is too wide for a scale, and the chain is long enough that a scale would have been tidied."""
    links = [([f"X{i}", f"X{i + 1}"], [[1, 1e-30], [0.5, 0.5]]) for i in range(999)]
    model = factor_graph({f"X{i}": 2 for i in range(1000)}, (["X0"], [1, 1e-300]), *links)
    answer = infer(model, {"X999": "0"})
    assert answer.log_z == approx(0)
    assert [row["0"] for row in answer.marginals.values()] == approx([1] * 1000)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"xray": [[1, 0], [0, 1]], "smoke": [[1, 0]]}, r"“smoke” needs a row for each case.*\(2, 2\), not \(1, 2\)"),
        ({"xray": [0, 1, 1, 0]}, "a column for each state"),
        ({"xray": [[-1, 2]]}, "finite numbers"),
        ({"xray": [[math.nan, 1]]}, "finite numbers"),
        ({"xrey": [[1, 1]]}, "Did you mean “xray”"),
    ],
)
def test_malformed_rows_are_refused(rows, message):
    with pytest.raises(Refusal, match=message):
        batch.Batch(example("asia"), rows)


def test_rows_take_findings_as_infer_does_but_no_intervention():
    rows = batch.rows_of(example("asia"), [{"xray": {"yes": 0.8, "no": 0.1}}, {"xray": {"no"}}, {}])
    assert rows["xray"].tolist() == [[0.8, 0.1], [0, 1], [1, 1]]
    with pytest.raises(Refusal, match="no interventions"):
        batch.rows_of(example("asia"), [{"xray": Do("yes")}])
