import math
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import inference
from inference import budget
from inference.exact.batch import Batch
from inference.learning import dirichlet, sources
from inference.learning.em import EM
from inference.learning.expectation import findings
from inference.learning.fitting import fit
from inference.learning.generating import generate
from inference.learning.starts import shaken
from inference.learning.task import Task
from tests.exact.models import network
from tests.learning.enumerated import dataset, expected, maximised, random_cases, random_network


def assert_same_tables(found, wanted, tolerance=1e-10):
    assert list(found.variables.values()) == list(wanted.variables.values())
    for name, factor in wanted.factors.items():
        assert found.factors[name].scope == factor.scope
        np.testing.assert_allclose(found.factors[name].table, factor.table, atol=tolerance)


def with_gaps(seed):
    rng = np.random.default_rng(seed)
    model = random_network(rng, zeros=seed % 3 == 0)
    hidden = [name for name in list(model.variables)[1:] if rng.random() < 0.25]
    cases = random_cases(rng, model, rng.choice([0, 0.2, 0.6]), hidden)
    return model, cases, dataset(model, cases)


@pytest.mark.parametrize("pseudocount", [0, 1, 0.3])
def test_counting_matches_enumeration(pseudocount):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        model = random_network(rng, zeros=seed % 2)
        cases = random_cases(rng, model)
        found, counts = fit(model, dataset(model, cases), pseudocount), expected(model, cases)[0]
        assert_same_tables(found.model, maximised(model, counts, pseudocount))
        assert all(np.allclose(found.counts[name], counts[name]) for name in counts)
        assert found.log_likelihood == pytest.approx(expected(found.model, cases)[1], abs=1e-9)
        assert (found.iterations, found.converged) == (0, True)


@pytest.mark.parametrize("pseudocount", [0, 1])
def test_each_iteration_of_em_matches_enumeration(pseudocount):
    iterated = 0
    for seed in range(120):
        model, cases, data = with_gaps(seed)
        task = Task(model, data)
        if task.is_complete or shaken(task):
            continue
        found, wanted = fit(model, data, pseudocount, max_iterations=3), model
        for _ in range(found.iterations):
            wanted = maximised(wanted, expected(wanted, cases)[0], pseudocount, task.uninformed)
        counts, total = expected(wanted, cases)
        assert_same_tables(found.model, wanted)
        assert all(np.allclose(found.counts[name], counts[name]) for name in found.counts)
        assert found.log_likelihood == pytest.approx(total, abs=1e-9)
        iterated += found.iterations == 3
    assert iterated > 30


@pytest.mark.parametrize("pseudocount", [0, 2])
def test_the_log_likelihood_never_falls_without_a_prior_nor_the_posterior_with_one(pseudocount):
    rises = 0
    for seed in range(60):
        model, _, data = with_gaps(seed)
        for ascent in EM(Task(model, data), pseudocount, 20, restarts=1, seed=seed, keep_all=True).run().ascents:
            values = [one.objective if pseudocount else one.log_likelihood for one in ascent.history]
            assert all(after >= before - 1e-9 for before, after in pairwise(values))
            rises += sum(after > before + 1e-6 for before, after in pairwise(values))
    assert rises > 400


def test_the_shares_of_the_rows_behind_a_cell_add_up_to_its_count():
    for seed in range(25):
        model, cases, data = with_gaps(seed)
        counts = expected(model, cases)[0]
        for name, factor in model.factors.items():
            place = np.unravel_index(seed % factor.table.size, factor.table.shape)
            cell = dict(zip(factor.scope, place, strict=True))
            added = [data.weights[i] * sources.share(model, data, i, cell) for i in sources.agreeing(data, cell)]
            assert sum(added) == pytest.approx(counts[name][place], abs=1e-10)


def test_family_totals_pass_over_impossible_cases_and_survive_tiny_numbers():
    model = network(A=([], 1e-200), B=(["A"], [1e-200, 0.0]), C=(["B"], [1e-200, 0.5]), D=([], 1.0))
    cases = [(1, {"A": "t", "C": "t"}), (2, {"B": "t"}), (1, {"A": "f", "B": "t"}), (1, {"D": "f"})] * 5
    batch = Batch(model, findings(model, data := dataset(model, cases)))
    totals = batch.family_totals(data.weights)
    np.testing.assert_allclose(totals["B"], [[10, 5], [0, 0]], atol=1e-12)
    np.testing.assert_allclose(totals["D"], [15, 0])


CANDY = network(Bag=([], 0.6), Cherry=(["Bag"], [0.6, 0.4]), Red=(["Bag"], [0.6, 0.4]), Hole=(["Bag"], [0.6, 0.4]))
SWEETS = {"ttt": 273, "ttf": 93, "tft": 104, "tff": 90, "ftt": 79, "ftf": 100, "fft": 94, "fff": 167}
SWEET_CASES = [(n, dict(zip(["Cherry", "Red", "Hole"], states, strict=True))) for states, n in SWEETS.items()]


def test_one_iteration_on_russell_and_norvigs_two_bags():
    found = fit(CANDY, dataset(CANDY, SWEET_CASES), pseudocount=0, max_iterations=1)
    entries = np.concatenate([factor.table[..., 0].ravel() for factor in found.model.factors.values()])
    assert entries.round(4).tolist() == [0.6124, 0.6684, 0.3887, 0.6483, 0.3817, 0.6558, 0.3827]
    assert round(found.log_likelihood) == -2021
    assert not found.converged and "had not converged" in found.notes[-1]


def test_a_uniform_start_is_shaken_and_reaches_the_peak():
    uniform = network(Bag=([], 0.5), **{name: (["Bag"], [0.5, 0.5]) for name in ("Cherry", "Red", "Hole")})
    saturated = sum(n * math.log(n / 1000) for n in SWEETS.values())  # Seven parameters fit seven frequencies.
    for seed in range(4):
        found = fit(uniform, dataset(CANDY, SWEET_CASES), 0, 500, seed=seed)
        assert found.log_likelihood == pytest.approx(saturated, abs=0.01)


def test_restarts_escape_a_poor_peak_and_say_so():
    """Two pairs of copies. One hidden bit can explain either pair, and the first is the better copy."""
    pairs = [(2 * (9 if c == d else 1), {"A": a, "B": a, "C": c, "D": d}) for a in "tf" for c in "tf" for d in "tf"]
    blind, sharp = (["H"], [0.5, 0.5]), (["H"], [0.9, 0.1])
    model = network(H=([], 0.5), A=blind, B=blind, C=sharp, D=sharp)
    stuck, free = (fit(model, dataset(model, pairs), 0, restarts=restarts) for restarts in (0, 6))
    assert free.log_likelihood == pytest.approx(80 * math.log(1 / 8), abs=0.01)
    assert stuck.log_likelihood < free.log_likelihood - 20
    assert "The starts disagree" in free.notes[-1] and "disagree" not in stuck.notes[-1]


def test_starts_that_fit_equally_with_different_tables_are_told_from_those_that_agree():
    model = network(H=([], 0.5), X=(["H"], [0.9, 0.2]))
    unsettled = fit(model, dataset(model, [(30, {"X": "t"}), (10, {"X": "f"})]), 0, restarts=3)
    assert "do not settle" in unsettled.notes[-1]
    sprinkler = inference.example("sprinkler")
    assert fit(sprinkler, generate(sprinkler, 500, 0.1), restarts=3).notes == ()


def test_an_impossible_case_is_named_by_its_row():
    model = network(A=([], 0.5), B=(["A"], [1.0, 0.5]), C=(["B"], [1.0, 0.5]))
    cases = [(1, {"A": "f", "B": "t"}), (1, {"A": "t", "C": "f"}), (0, {"A": "t", "B": "f"}), (1, {"B": "t", "C": "f"})]
    with pytest.raises(inference.ImpossibleEvidence, match="Rows 3, 5 are impossible"):
        fit(model, dataset(model, cases))
    assert math.isfinite(fit(model, dataset(model, cases), random_start=True).log_likelihood)
    complete = dataset(model, [(1, {"A": "t", "B": "t", "C": "t"}), (1, {"A": "t", "B": "f", "C": "t"})])
    assert fit(model, complete).notes[0].startswith("Row 3 is impossible")


def test_tables_that_are_kept_or_that_no_case_informs_stay_as_they_are():
    model = network(A=([], 0.3), B=(["A"], [0.9, 0.2]), C=(["B"], [0.7, 0.1]))
    found = fit(model, dataset(model, [(3, {"A": "t", "B": "t"}), (1, {"A": "t", "B": "f"})]), keep=["A"])
    assert found.model.factors["A"] is model.factors["A"] and found.model.factors["C"] is model.factors["C"]
    np.testing.assert_allclose(found.model.factors["B"].table, [[4 / 6, 2 / 6], [0.5, 0.5]])
    assert found.iterations == 0 and "“C”" in found.notes[0]


def test_cases_with_their_states_in_another_order_give_the_same_tables():
    model = network(A=([], 0.3))
    turned = inference.BayesNet([inference.Variable("A", ("f", "t"))], model.factors)
    found = fit(model, dataset(turned, [(3, {"A": "t"}), (1, {"A": "f"})]), 0)
    assert found.model.factors["A"].table.tolist() == [0.75, 0.25]


def test_gaps_in_one_column_need_no_inference_over_the_rest():
    """A grid far too wide for elimination."""
    side = range(30)
    above = {(i, j): [f"{a},{b}" for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0] for i in side for j in side}
    grid = network(**{f"{i},{j}": (parents, np.full([2] * len(parents), 0.4)) for (i, j), parents in above.items()})
    data = generate(grid, 50)
    data.codes["15,15"][:10] = -1
    assert fit(grid, data).converged


def test_interrupted_em_carries_on_to_the_same_result():
    task, calls = Task(CANDY, dataset(CANDY, SWEET_CASES)), []

    def impatient(_):
        calls.append(1)
        if len(calls) % 25 == 0:
            raise InterruptedError

    em = EM(task, 1, 30, restarts=2)
    for _ in range(3):
        with pytest.raises(InterruptedError), budget.allow(watcher=impatient):
            em.run()
    assert_same_tables(em.run().best.last.network, EM(task, 1, 30, restarts=2).run().best.last.network, 0)


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        ("sprinkler", {"pseudocount": -1}, "pseudocount"),
        ("sprinkler", {"pseudocount": math.nan}, "pseudocount"),
        ("sprinkler", {"max_iterations": -1}, "whole number"),
        ("sprinkler", {"keep": ["rain"]}, "Did you mean “Rain”"),
        ("asia", {}, "No case has a value"),
        ("ising", {}, "this is a factor graph"),
        ("umbrella", {}, "this is a decision network"),
        ("umbrella-world", {}, "unroll"),
    ],
)
def test_refusals(model, options, words):
    with pytest.raises(inference.Refusal, match=words):
        fit(inference.example(model), generate(inference.example("sprinkler"), 20, 0.2), **options)


def test_intervals_and_densities_are_those_of_the_beta():
    low, high = dirichlet.interval(np.array([[3.0, 0, 0], [0, 0, 0]]), 1 / 2)
    assert (low[0, 0], high[0, 0]) == pytest.approx((0.025 ** (1 / 3.5), 0.975 ** (1 / 3.5)))  # Beta(a, 1) is xᵃ.
    assert (low[1, 1], high[1, 1]) == pytest.approx((0.025**2, 0.975**2))
    assert np.array(dirichlet.interval(np.array([[2.0, 0], [0, 0]]), 0)).tolist() == [
        [[1, 0], [0, 0]],
        [[1, 0], [1, 1]],
    ]
    points = np.linspace(0, 1, 5)
    np.testing.assert_allclose(dirichlet.density(4, 1, points), stats.beta(4, 1).pdf(points))
