"""Every sampler against enumeration, closed forms and the public models' answers."""

import math

import numpy as np
import pytest
from hypothesis import given, settings

import inference
from inference import ImpossibleEvidence, TooLarge, infer
from inference.evidence import Do, Likelihood, OneOf
from tests import reference
from tests.reference import enumerate_posterior, largest_error, problems
from tests.sampling.models import (
    CHAINS,
    METHODS,
    TRAPS,
    clique,
    colouring,
    copy,
    copy_chain,
    graph,
    network,
    witnesses,
)

VARIANTS = [
    *((method, {}) for method in METHODS),
    ("importance", {"proposal": "uniform"}),
    ("importance", {"proposal": "prior"}),
    ("gibbs", {"order": "random", "thinning": 2}),
    ("metropolis", {"order": "random", "chains": 400, "burn_in": 60}),
]


@pytest.mark.parametrize(("method", "options"), VARIANTS)
@settings(max_examples=30)
@given(problem=problems())
def test_agrees_with_enumeration(method, options, problem):
    z, expected = enumerate_posterior(*problem)
    if expected is None:
        with pytest.raises(ImpossibleEvidence):
            infer(*problem, method, 1000, 1, **options)
        return
    answer = infer(*problem, method, 20_000, 1, **options)
    tolerance = 2.5 / math.sqrt(answer.effective_samples)  # Five standard errors.
    assert largest_error(answer.marginals, expected) < tolerance
    assert all(answer.marginals[name][s] == 0 for name, row in expected.items() for s, p in row.items() if p == 0)
    assert answer.log_z is None if method in CHAINS else abs(answer.log_z - math.log(z)) < 2 * tolerance


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("trap", TRAPS)
def test_traps(trap, method):
    answer = infer(*TRAPS[trap], method, 200_000, 1)
    assert largest_error(answer.marginals, enumerate_posterior(*TRAPS[trap])[1]) < 0.01


@pytest.mark.parametrize("method", METHODS)
def test_the_lectures_figures(method):
    robot = infer(inference.example("rusty-robot"), {"Rains": "T"}, method, 100_000, 1)
    assert robot.marginals["Rusty"]["T"] == pytest.approx(1056 / 2964, abs=0.01)
    asia = infer(inference.example("asia"), {"xray": "yes", "dysp": "yes"}, method, 200_000, 1)
    assert asia.marginals["lung"]["yes"] == pytest.approx(0.621253, abs=0.015)


@pytest.mark.parametrize("method", METHODS)
def test_all_four_kinds_of_evidence_at_once(method):
    model = inference.example("student")
    (a, first), (b, second), (c, third), (d, fourth) = [(v.name, v.states) for v in model.variables.values()][:4]
    weights = Likelihood(tuple(0.2 + i for i in range(len(first))))
    evidence = {a: weights, b: Do(second[0]), c: OneOf(third[1:]), d: fourth[0]}
    answer = infer(model, evidence, method, 100_000, 1)
    assert largest_error(answer.marginals, enumerate_posterior(model, evidence)[1]) < 0.015


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("model", "evidence"),
    [
        (copy_chain(0), {"X0": "t", "X2": "f"}),
        (colouring(), {"A": "0", "B": "0"}),
        (graph(*clique(4, 1 - np.eye(3))), {}),
        (graph({"A": 2, "B": 2}, [("A B", copy(0)), ("A B", copy(1))]), {}),
        (copy_chain(0.1), {"X0": Likelihood((0, 0))}),
    ],
)
def test_impossible_evidence_is_named(model, evidence, method):
    with pytest.raises(ImpossibleEvidence):
        infer(model, evidence, method, 1000, 1)


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_state_far_below_the_smallest_float_comes_back(method):
    against, towards = [[0.001, 0.999], [0.9, 0.1]], [[0.9, 0.1], [0.001, 0.999]]
    model = witnesses([against] * 150 + [towards] * 150 + [copy(0.4)])
    answer = infer(model, {f"W{i}": "t" for i in range(301)}, method, 20_000, 1)
    assert answer.marginals["Class"]["t"] == pytest.approx(0.6, abs=0.02)
    if method not in CHAINS:
        assert answer.log_z == pytest.approx(150 * math.log(0.0009) + math.log(0.5), abs=0.02)


def test_a_chain_deeper_than_recursion_with_z_beyond_a_float():
    model = graph({f"X{i}": 2 for i in range(1100)}, [(f"X{i} X{i + 1}", [[9, 2], [2, 9]]) for i in range(1099)])
    answer = infer(model, {}, "importance", 500, 1)
    assert answer.log_z == pytest.approx(math.log(2) + 1099 * math.log(11))
    assert answer.effective_samples == pytest.approx(500)  # On a tree the proposal is the posterior.


@pytest.mark.parametrize("dense", [2, 24])  # Beside 24 variables all joined, elimination is no longer cheap.
def test_the_default_proposal_copes_with_tight_loops(dense):
    # Each link of the chain is written as 12 equal factors, whose messages would count the bias over and over.
    links = [(f"X{i} X{i + 1}", copy(0.4)) for i in range(13) for _ in range(12)]
    sizes, pairs = clique(dense, copy(0.49))
    model = graph({f"X{i}": 2 for i in range(14)} | sizes, [*links, *pairs, ("X0", [3, 1])])
    answer = infer(model, {}, "importance", 10_000, 1)
    assert answer.effective_samples > 5000
    assert answer.marginals["X13"]["0"] == pytest.approx(0.5 + 0.25 * math.tanh(6 * math.log(1.5)) ** 13, abs=0.02)


@pytest.mark.parametrize("method", CHAINS)
def test_a_tie_too_big_to_enumerate(method):
    answer = infer(copy_chain(0, 80), {"Seen": "t"}, method, 20_000, 1)
    assert answer.marginals["X0"]["t"] == pytest.approx(8 / 11, abs=0.02)


@pytest.mark.parametrize("method", CHAINS)
def test_many_mild_factors_that_hold_a_chain_as_fast_as_a_zero(method):
    model = graph(
        {"Hub": 2, **{f"L{i}": 2 for i in range(40)}}, [("Hub", [3, 1])] + [(f"Hub L{i}", copy(0.1)) for i in range(40)]
    )
    assert infer(model, {}, method, 20_000, 1).marginals["Hub"]["0"] == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_a_variable_of_many_states(method):
    prior = np.arange(1, 301) / 45150
    chance = np.linspace(0, 1, 300)
    model = network({"N": prior, "N E": np.c_[chance, 1 - chance]}, {"N": tuple(map(str, range(300)))})
    found = np.array(list(infer(model, {"E": "t"}, method, 40_000, 1).marginals["N"].values()))
    assert found[0] == 0
    assert np.abs(found.cumsum() - (prior * chance).cumsum() / (prior @ chance)).max() < 0.02


@pytest.mark.parametrize("method", METHODS)
def test_samplers_run_where_exact_inference_is_refused(method):
    sizes, pairs = clique(38, [[1.004, 1], [1, 1.004]])
    model = graph(sizes, [*pairs, ("K0", [3, 1])])
    with pytest.raises(TooLarge):
        infer(model)
    # By symmetry, the pairs favour neither state of K0.
    assert infer(model, {}, method, 15_000, 1).marginals["K0"]["0"] == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize("method", METHODS)
def test_samplers_run_under_any_memory_limit(method):
    answer = infer(copy_chain(0), {"Seen": "t"}, method, 20_000, 1, memory=100)
    assert answer.marginals["X0"]["t"] == pytest.approx(8 / 11, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_a_variable_of_one_state_below_a_tie(method):
    model = network({"A": [0.3, 0.7], "A B": copy(0), "B One": [[1], [1]]}, {"One": ("only",)})
    assert infer(model, {}, method, 10_000, 1).marginals["B"]["t"] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_model(method):
    assert infer(inference.BayesNet(), {}, method, 1000, 1).marginals == {}


def _public(folder, wanted):
    lines = [line for line in reference.reference_answers(folder) if wanted(line)]
    return [
        pytest.param(reference.MODELS / folder / line["file"], case, id=f"{line['file']}-{i}")
        for line in lines
        for i, case in enumerate(line["cases"])
    ]


@reference.needs_models
@pytest.mark.parametrize(("path", "case"), _public("traps", lambda line: line["samplers"]))
def test_public_traps(path, case):
    model = inference.load(path)
    for method in METHODS:
        if case.get("impossible"):
            with pytest.raises(ImpossibleEvidence):
                infer(model, case["evidence"], method, 200_000, 1)
        else:
            answer = infer(model, case["evidence"], method, 200_000, 1)
            assert largest_error(answer.marginals, case["marginals"]) < 0.025


NETWORKS = [f"bnlearn/{name}.bif" for name in ("alarm", "child", "insurance", "hailfinder", "win95pts")]


@reference.needs_models
@pytest.mark.parametrize("method", ["likelihood-weighting", "gibbs"])
@pytest.mark.parametrize(("path", "case"), _public("", lambda line: line["file"] in NETWORKS))
def test_public_networks(path, case, method):
    model = inference.load(path)
    for seed in range(3 if case["evidence"] else 1):
        answer = infer(model, case["evidence"], method, 200_000, seed)
        assert largest_error(answer.marginals, case["marginals"]) < 0.025
