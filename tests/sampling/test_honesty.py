"""Error bars cover the truth, and a run that cannot be trusted says so."""

import numpy as np
import pytest

import inference
from inference import NoEstimate, infer
from inference.counting import solving
from inference.sampling.run import Run
from inference.sampling.settings import Settings
from tests.reference import enumerate_posterior
from tests.sampling.models import CHAINS, METHODS, clique, copy, copy_chain, graph, network, witnesses

ASIA = inference.example("asia"), {"xray": "yes", "dysp": "yes"}
SLUGGISH = copy_chain(0.12, 4), {"Seen": "t"}
"""Nothing is tied, yet successive sweeps are strongly correlated."""


def run(problem, method, samples, seed=1, **options):
    made = Run(*problem, method, seed, Settings(**options))
    made.advance(samples)
    return made


@pytest.mark.parametrize(
    ("problem", "method", "samples", "options"),
    [
        *((ASIA, method, 4000, {}) for method in METHODS),
        ((inference.example("rusty-robot"), {}), "importance", 2000, {"proposal": "uniform"}),
        (SLUGGISH, "gibbs", 4000, {}),
        (SLUGGISH, "gibbs", 1600, {"chains": 16}),
    ],
)
def test_intervals_cover_the_truth_about_95_times_in_100(problem, method, samples, options):
    truth = np.array([p for row in enumerate_posterior(*problem)[1].values() for p in row.values()])
    open_states = (truth > 0) & (truth < 1)
    estimates = [run(problem, method, samples, seed, **options).estimate() for seed in range(200)]
    covered = np.array([(found.lower <= truth) & (truth <= found.upper) for found in estimates])
    assert 0.92 < covered[:, open_states].mean() < 0.98
    assert covered[:, ~open_states].all()


@pytest.mark.parametrize("thinning", [1, 4])
def test_effective_samples_account_for_autocorrelation(thinning):
    # Gibbs on two variables that agree with probability a has autocorrelation ρ^k, where ρ = (2a - 1)².
    problem, rho = (graph({"A": 2, "B": 2}, [("A B", copy(0.1))]), {}), 0.64**thinning
    found = [run(problem, "gibbs", 30_000, seed, thinning=thinning).estimate() for seed in range(8)]
    assert np.mean([f.effective_samples for f in found]) == pytest.approx(30_000 * (1 - rho) / (1 + rho), rel=0.12)


def test_effective_samples_account_for_weights():
    found = run((witnesses([copy(0.1)]), {"W0": "t"}), "likelihood-weighting", 100_000).estimate()
    assert found.effective_samples == pytest.approx(100_000 * 0.5**2 / 0.41, rel=0.01)


def test_r_hat_is_the_textbooks():
    made = run(SLUGGISH, "gibbs", 8 * 64, chains=8)
    draws = np.array([batch.states for batch in made.replay()], float)[:, [0, 1, 2, 3, 5]]
    halves = np.concatenate([draws[:32], draws[32:]], axis=2)
    within, between = halves.var(axis=0, ddof=1).mean(axis=1), halves.mean(axis=0).var(axis=1, ddof=1)
    assert made.estimate().r_hat == pytest.approx(np.sqrt((31 / 32 * within + between) / within).max())


def test_acceptance_rates():
    coin = network({"A": [0.2, 0.8]})
    assert run((coin, {"A": "t"}), "rejection", 50_000).estimate().acceptance_rate == pytest.approx(0.2, abs=0.01)
    # Only t proposed from f can be refused: 0.8 × 1/2 × (1 - 0.2 / 0.8) of all proposals.
    assert run((coin, {}), "metropolis", 50_000).estimate().acceptance_rate == pytest.approx(0.7, abs=0.01)


def test_no_accepted_sample_is_no_estimate():
    problem = network({"A": [1e-12, 1 - 1e-12]}), {"A": "t"}
    found = run(problem, "rejection", 1000).estimate()
    assert (found.probabilities, found.acceptance_rate) == (None, 0)
    with pytest.raises(NoEstimate, match="No sample of 1,000 was accepted"):
        infer(*problem, "rejection", 1000)


def test_a_few_heavy_samples_are_no_estimate():
    model = graph({f"X{i}": 2 for i in range(60)}, [(f"X{i}", [9, 1]) for i in range(60)])
    with pytest.raises(NoEstimate, match="Too few effective samples"):
        infer(model, {}, "importance", 5000, 1, proposal="uniform")


def test_weights_with_a_heavy_tail_are_an_answer_whose_intervals_hold():
    rng = np.random.default_rng(1)
    sizes, pairs = clique(24, np.eye(2))
    model = graph(sizes, [(scope, np.exp(rng.normal(0, 0.33) * (table - 0.5))) for scope, table in pairs])
    answers = [infer(model, {}, "importance", 20_000, seed, proposal="uniform", memory=2**20) for seed in range(6)]
    # Flipping every variable changes no weight, so each marginal is a half.
    assert np.mean([row["0"][0] < 0.5 < row["0"][1] for answer in answers for row in answer.intervals.values()]) > 0.9


def test_a_cause_too_rare_to_be_drawn_is_not_reported_as_absent():
    problem = network({"Cause": [1e-8, 1 - 1e-8], "Cause Sign": [[0.9, 0.1], [1e-9, 1 - 1e-9]]}), {"Sign": "t"}
    with pytest.raises(NoEstimate, match=r"off by 0\.9 for “Cause = t”"):
        infer(*problem, "likelihood-weighting", 20_000, 1)
    for method in ["importance", *CHAINS]:
        assert infer(*problem, method, 20_000, 1).marginals["Cause"]["t"] == pytest.approx(0.9, abs=0.02)


def test_a_rare_cause_is_noticed_also_where_elimination_is_too_costly():
    tables = {"Cause": [1e-8, 1 - 1e-8], "Cause Sign": [[0.9, 0.1], [1e-9, 1 - 1e-9]]}
    tables |= {f"K{i}": [0.5, 0.5] for i in range(22)}
    tables |= {f"K{i} K{j} E{i}-{j}": [copy(0.49), copy(0.51)] for i in range(22) for j in range(i)}
    model = network(tables)
    evidence = {name: "t" for name in model.variables if name[0] in "SE"}
    with pytest.raises(NoEstimate, match=r"off by 0\.9 for “Cause = t”"):
        infer(model, evidence, "likelihood-weighting", 5000, 1, memory=2**20)
    assert infer(model, evidence, "importance", 5000, 1).marginals["Cause"]["t"] == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize("method", CHAINS)
@pytest.mark.parametrize("chains", [None, 1, 2])
@pytest.mark.parametrize("problem", [ASIA, (copy_chain(1e-6), {"Seen": "t"})])
def test_one_variable_at_a_time_gets_stuck_and_says_why(problem, chains, method):
    made = run(problem, method, 300 * (chains or 32), blocks=False, chains=chains)
    assert made.blocks == ()
    assert made.estimate().probabilities is not None
    assert "lung, tub and either" in made.stuck or "Entries near zero" in made.stuck
    with pytest.raises(NoEstimate, match=r"disagree"):
        made.answer()


def test_one_variable_at_a_time_is_an_answer_where_it_mixes():
    problem = inference.example("sprinkler"), {"Wet grass": "T"}
    answer = run(problem, "gibbs", 100_000, blocks=False).answer()
    assert answer.marginals["Rain"]["T"] == pytest.approx(enumerate_posterior(*problem)[1]["Rain"]["T"], abs=0.015)


@pytest.mark.parametrize("method", CHAINS)
def test_zeros_that_a_chain_can_walk_round_are_not_said_to_trap_it(method):
    assert Run(inference.example("sprinkler"), {"Wet grass": "T"}, method, 1, Settings(blocks=False)).stuck == ""
    assert "never leave" in Run(*ASIA, method, 1, Settings(blocks=False)).stuck
    # The way from (0, 0) to (1, 1) is open, but through a state of very low probability.
    detour = Run(graph({"A": 2, "B": 2}, [("A B", [[1, 1e-6], [0, 1]])]), {}, method, 1, Settings(blocks=False))
    assert "seldom" in detour.stuck


def test_chains_in_modes_that_no_block_can_join_are_no_estimate():
    model = graph(*clique(32, [[2, 1], [1, 2]]))
    with pytest.raises(NoEstimate, match="chains disagree"):
        infer(model, {}, "gibbs", 1000, 1, burn_in=10)


@pytest.mark.parametrize("method", CHAINS)
def test_a_narrow_mode_that_no_random_start_finds(method):
    # Six signs bring a rare disease to even odds. With it, sixty unobserved symptoms would nearly all be present.
    symptoms = {f"Disease S{i}": [[0.95, 0.05], [0.5, 0.5]] for i in range(60)}
    signs = {f"Disease E{i}": [[0.5, 0.5], [0.05, 0.95]] for i in range(6)}
    model = network({"Disease": [1e-6, 1 - 1e-6], **symptoms, **signs})
    answer = infer(model, {f"E{i}": "t" for i in range(6)}, method, 20_000, 1)
    assert answer.marginals["Disease"]["t"] == pytest.approx(0.5, abs=0.02)


def test_a_narrow_mode_behind_a_tangle_of_zeros():
    # Switch = 1 leaves the others one state each, and its prize gives that corner nearly all the weight.
    sizes, pairs = clique(4, 1 - np.eye(12))
    sizes |= {f"L{i}": 12 for i in range(30)} | {"Switch": 2, "Prize": 2}
    forced = [(f"Switch {name}", [np.ones(12), np.eye(12)[0]]) for name in ["K0", *(f"L{i}" for i in range(30))]]
    model = graph(sizes, [*pairs, *forced, ("Switch", [1, 1e-9]), ("Switch Prize", [[1, 0], [0, 1e60]])])
    assert infer(model, {}, "gibbs", 1000, 1, memory=10_000, burn_in=10).marginals["Switch"]["1"] == 1
    with pytest.raises(NoEstimate, match="disagree"):
        infer(model, {}, "gibbs", 1000, 1, memory=10_000, burn_in=10, blocks=False)


def test_a_search_for_a_start_that_does_not_exist_ends(monkeypatch):
    monkeypatch.setattr(solving, "REPAIR_WORK", 5000)
    monkeypatch.setattr(solving, "SEARCH_WORK", 5000)
    with pytest.raises(NoEstimate, match="cannot start"):
        infer(graph(*clique(10, 1 - np.eye(9))), {}, "gibbs", 1000, 1)
