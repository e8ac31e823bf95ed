"""Structure learning against plain counting, enumeration and pyAgrum."""

import math
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise, permutations, product

import networkx as nx
import numpy as np
import pytest

import inference
from inference import BayesNet, Factor, Variable, budget, limits
from inference.errors import Refusal, TooLarge
from inference.learning.dataset import GAP, Dataset
from inference.learning.generating import generate
from inference.learning.structure import scoring, tally
from inference.learning.structure.equivalence import are_equivalent, reversible
from inference.learning.structure.learning import learn
from inference.learning.structure.moves import after
from inference.learning.structure.scores import Criterion, Scorer
from inference.learning.structure.scoring import arcs_of, prepared, score_network
from inference.learning.structure.trees import arborescence
from inference.learning.writing import write_cases
from inference.structure import free_parameters

SEEDS = range(8)
METHODS = [{"restarts": 5}, {"score": "bdeu", "restarts": 5}, {"method": "chow-liu"}]
METHODS += [{"method": "naive-bayes", "target": "B"}]


def random_network(seed, count=5, sizes=(2, 2, 3, 4)):
    rng = np.random.default_rng(seed)
    names = rng.permutation(list("ABCDEFGH"[:count])).tolist()
    variables = {name: Variable(name, tuple(f"s{i}" for i in range(rng.choice(sizes)))) for name in names}
    tables = {}
    for i, name in enumerate(names):
        scope = [*(parent for parent in names[:i] if rng.random() < 0.45), name]
        *rows, states = (len(variables[member]) for member in scope)
        tables[name] = Factor(scope, rng.dirichlet([0.5] * states, rows))
    return BayesNet(variables.values(), tables)


def cases(seed, rows=300, missing=0.0, **options):
    return generate(random_network(seed, **options), rows, missing, seed=seed)


def table(weights=None, **columns):
    variables = {name: Variable(name, tuple(map(str, range(max(0, *own) + 1)))) for name, own in columns.items()}
    codes = {name: np.array(own, np.int16) for name, own in columns.items()}
    return Dataset(variables, codes, np.arange(len(next(iter(codes.values())))), weights)


def plain_family(data, child, parents, score="bic", sample_size=1.0):
    cells, rows = Counter(), Counter()
    columns = [data.codes[name].tolist() for name in (*parents, child)]
    for weight, *states in zip(data.row_weights.tolist(), *columns, strict=True):
        cells[tuple(states)] += weight
        rows[tuple(states[:-1])] += weight
    q, r = math.prod(len(data.variables[name]) for name in parents), len(data.variables[child])
    if score == "bdeu":
        a, b = sample_size / q, sample_size / q / r
        of_rows = sum(math.lgamma(a) - math.lgamma(a + n) for n in rows.values())
        return of_rows + sum(math.lgamma(b + n) - math.lgamma(b) for n in cells.values())
    fit = sum(n * math.log(n / rows[cell[:-1]]) for cell, n in cells.items() if n)
    return fit - (score == "bic") * math.log(data.total) / 2 * q * (r - 1)


def plain_score(data, arcs, *how):
    return sum(plain_family(data, name, [a for a, b in arcs if b == name], *how) for name in data.variables)


def is_acyclic(arcs):
    return nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs)))


def outcome(found):
    tables = {name: (factor.scope, factor.table.tolist()) for name, factor in found.model.factors.items()}
    return found.arcs, found.undecided, found.score, found.moves, tables


@pytest.mark.parametrize("score", ["bic", "bdeu"])
@pytest.mark.parametrize("seed", SEEDS)
def test_every_gain_is_a_difference_of_plain_scores(seed, score, monkeypatch):
    rng = np.random.default_rng(seed)
    data = cases(seed, sizes=(1, 2, 3, 9, 12))
    data = replace(data, weights=[None, rng.integers(0, 4, 300) * 1.0, rng.random(300), None][seed % 4])
    if seed >= 6:
        monkeypatch.setattr(tally, "_PIECE", 64)
    scorer = Scorer(prepared(data), Criterion(score, 2.5))
    for child, name in enumerate(scorer.names):
        others = [other for other in range(5) if other != child]
        parents = {other for other in others if rng.random() < 0.4}
        gains = scorer.gains(child, parents)
        own = plain_family(data, name, [scorer.names[p] for p in parents], score, 2.5)
        assert scorer.family(child, parents) == pytest.approx(own, abs=1e-5)
        for other in others:
            toggled = plain_family(data, name, [scorer.names[p] for p in parents ^ {other}], score, 2.5)
            assert gains[other] == pytest.approx(toggled - own, abs=1e-5)


def test_no_byte_overflows_in_a_long_run_of_equal_rows():
    data = table(A=[0] * 9000 + [1] * 7000, B=[1] * 15_999 + [0])
    expected = plain_family(data, "A", ["B"]) - plain_family(data, "A", [])
    assert Scorer(data, Criterion()).gains(0, ())[1] == pytest.approx(expected)


@pytest.mark.parametrize("score", ["bic", "bdeu"])
@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_pyagrum(seed, score, tmp_path):
    """Its BDeu agrees with math.lgamma only where each prior is whole hundredths, as in a tree of binary variables."""
    gum = pytest.importorskip("pyagrum")
    data = cases(seed, 3000, sizes=(2, 3, 4) if score == "bic" else (2,))
    (path := tmp_path / "cases.csv").write_bytes(write_cases(data))
    model = learn(inference.read_cases(path), "hill-climbing" if score == "bic" else "chow-liu").model
    learner = gum.BNLearner(str(path))
    learner.useNoPrior()
    learner.useScoreBIC() if score == "bic" else learner.useScoreBDeu()
    bits = sum(learner.score(name, list(model.parents(name))) for name in model.variables)
    assert score_network(model, path, score).total == pytest.approx(bits * math.log(2), rel=1e-6)


@pytest.mark.parametrize("options", [{"tabu": 0, "restarts": 0}, {"restarts": 10}, {"score": "bdeu", "restarts": 10}])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_moves_lead_to_a_local_optimum(seed, options):
    data, score = cases(seed, 150), options.get("score", "bic")
    found = learn(data, **options)
    arcs = set(found.arcs)
    assert arcs == arcs_of(found.model) == after(found.moves)
    assert found.score == pytest.approx(plain_score(data, arcs, score))
    for made, height in enumerate(found.heights):
        assert is_acyclic(so_far := after(found.moves[:made]))
        assert height == pytest.approx(plain_score(data, so_far, score))
    for arc in permutations(data.variables, 2):
        if is_acyclic(neighbour := (arcs - {arc[::-1]}) ^ {arc}):
            assert plain_score(data, neighbour, score) <= found.score + 1e-6


def test_tabu_and_restarts_lead_higher():
    scores = np.array(
        [
            [learn(data, tabu=tabu, restarts=more).score for tabu, more in [(0, 0), (10, 0), (10, 30)]]
            for data in (cases(seed, 3000, count=8) for seed in SEEDS)
        ]
    )
    assert (np.diff(scores) > -1e-6).all()
    assert (np.diff(scores).max(axis=0) > 1).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_chow_liu_is_the_likeliest_tree_that_the_constraints_allow(seed):
    data, rng = cases(seed), np.random.default_rng(seed)
    names = list(data.variables)
    pairs = list(permutations(names, 2))
    required, *forbidden = (pairs[i] for i in rng.permutation(len(pairs))[:6])
    fits = {(a, b): plain_family(data, b, [a], "fit") - plain_family(data, b, [], "fit") for a, b in pairs}
    undirected = [nx.from_prufer_sequence(code) for code in product(range(5), repeat=3)]
    trees = [{(names[a], names[b]) for a, b in nx.bfs_edges(tree, root)} for tree in undirected for root in range(5)]
    allowed = [tree for tree in trees if required in tree and tree.isdisjoint(forbidden)]
    for among, options in (trees, {}), (allowed, {"required": [required], "forbidden": forbidden}):
        found = learn(data, "chow-liu", **options)
        assert set(found.arcs) in among
        assert sum(map(fits.get, found.arcs)) == pytest.approx(max(sum(map(fits.get, tree)) for tree in among))
        assert found.undecided == found.arcs
    assert not learn(data, "chow-liu", target="C").model.parents("C")


@pytest.mark.parametrize("seed", range(30))
def test_the_arborescence_is_as_heavy_as_that_of_networkx(seed):
    weights = np.random.default_rng(seed).integers(1, 30, (13, 13)).astype(float)
    graph = nx.DiGraph((a, b, {"weight": weights[b, a]}) for a, b in permutations(range(13), 2) if b != 12)
    arcs = [(parent, child) for child, parent in enumerate(arborescence(weights))]
    assert nx.is_arborescence(nx.DiGraph(arcs))
    assert sum(weights[b, a] for a, b in arcs) == nx.maximum_spanning_arborescence(graph).size("weight")


def test_naive_bayes_is_counted():
    data = table(Spam=[0, 0, 1, 1, 1], Free=[0, 0, 1, 1, 0], Same=[0] * 5)
    found = learn(data, "naive-bayes", target="Spam")
    assert found.arcs == (("Spam", "Free"), ("Spam", "Same"))
    assert found.model.factors["Free"].table == pytest.approx(np.array([[3 / 4, 1 / 4], [2 / 5, 3 / 5]]))
    assert learn(data, "naive-bayes", target="Spam", required=[("Free", "Spam")]).arcs[0] == ("Free", "Spam")


def v_structures(arcs):
    joined = set(map(frozenset, arcs))
    return {(a, b, c) for (a, c), (b, d) in permutations(arcs, 2) if c == d and frozenset((a, b)) not in joined}


@pytest.mark.parametrize("seed", range(40))
def test_reversible_arcs_are_those_that_an_equivalent_network_turns(seed):
    arcs = sorted(arcs_of(random_network(seed, 6, (2,))))[:8]
    turned = set()
    for other in product(*((arc, arc[::-1]) for arc in arcs)):
        if is_acyclic(other):
            same = v_structures(other) == v_structures(arcs)
            assert are_equivalent(arcs, other) == same
            turned |= set(arcs).difference(other) if same else set()
    assert reversible(arcs) == turned


def test_a_constraint_is_no_decision_of_the_data():
    data = generate(inference.example("sprinkler"), 5000)
    found = learn(data)
    assert are_equivalent(found.arcs, arcs_of(inference.example("sprinkler")))
    decided, _ = sorted(set(found.arcs) - set(found.undecided))
    assert decided in learn(data, required=[decided]).undecided
    assert decided in learn(data, forbidden=[decided[::-1]]).undecided


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_columns_and_rows_does_not_show(seed, options, missing):
    rng, data = np.random.default_rng(seed), cases(seed, 80, missing, count=4)
    twin = replace(data.variables["A"], name="Twin")  # So that there are ties.
    data = Dataset({**data.variables, "Twin": twin}, {**data.codes, "Twin": data.codes["A"]}, data.rows)
    data = replace(data, weights=3 * rng.random(80)) if seed else data
    shuffled = data.take(rng.permutation(80)).only(rng.permutation(list(data.variables)).tolist())
    assert outcome(learn(shuffled, **options)) == outcome(learn(data, **options))


@pytest.mark.parametrize("missing", [0, 0.2])
def test_nor_does_it_in_a_file(missing, tmp_path):
    data, rng, found = cases(1, 100, missing), np.random.default_rng(0), []
    for path in tmp_path / "one.csv", tmp_path / "other.csv":
        path.write_bytes(write_cases(data.take(rng.permutation(100)).only(rng.permutation(list("ABCDE")).tolist())))
        found.append(outcome(learn(path, restarts=5)))
    assert found[0] == found[1]


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("options", METHODS)
def test_weights_are_repeated_rows(options, missing):
    data, weights = cases(2, 80, missing), np.random.default_rng(2).integers(0, 5, 80)
    repeated = data.take(np.repeat(np.arange(80), weights))
    assert outcome(learn(replace(data, weights=weights * 1.0), **options)) == outcome(learn(repeated, **options))


@pytest.mark.parametrize("seed", SEEDS)
def test_constraints_hold_at_every_move(seed):
    data, rng = cases(seed, 1000, 0.05 * (seed == 0), count=6), np.random.default_rng(seed)
    required = set(pairwise(rng.permutation(list(data.variables))[:3].tolist()))
    forbidden = set(learn(data, restarts=0).arcs[::2]) - required
    found = learn(data, required=required, forbidden=forbidden, max_parents=2, restarts=20)
    for made in range(len(required), len(found.moves) + 1):
        arcs = after(found.moves[:made])
        assert required <= arcs and not forbidden & arcs and is_acyclic(arcs)
        assert max(Counter(child for _, child in arcs).values()) <= 2


@pytest.mark.parametrize("method", ["hill-climbing", "chow-liu"])
def test_no_table_passes_the_limit(method, monkeypatch):
    data = cases(3, 3000, count=6, sizes=(3, 4))
    monkeypatch.setattr(limits, "TABLE_CELLS", 12)
    found = learn(data, method)
    assert found.arcs and max(factor.table.size for factor in found.model.factors.values()) <= 12
    with pytest.raises(TooLarge):
        learn(data, method, required=[("A", "C"), ("B", "C")])


def test_with_gaps_the_score_is_of_the_observed_cells():
    data = cases(4, 120, 0.3, count=4)
    found = learn(data, pseudocount=0)
    likelihood = 0.0
    for row in range(len(data)):
        choices = [range(len(v)) if (s := data.codes[n][row]) == GAP else [s] for n, v in data.variables.items()]
        wholes = (dict(zip(data.variables, states, strict=True)) for states in product(*choices))
        factors = found.model.factors.values()
        likelihood += math.log(sum(math.prod(f.table[tuple(map(w.get, f.scope))] for f in factors) for w in wholes))
    parameters = free_parameters(found.model)
    assert found.score == pytest.approx(likelihood - math.log(120) / 2 * parameters, abs=1e-3)
    assert score_network(found.model, data).total == found.score


def test_structural_em_needs_no_complete_row():
    model = inference.example("sprinkler")
    data = generate(model, 6000)
    codes = {name: np.where(data.rows % 4 == i, GAP, own) for i, (name, own) in enumerate(data.codes.items())}
    data = replace(data, codes={name: own.astype(np.int16) for name, own in codes.items()})
    assert are_equivalent(learn(data, restarts=10).arcs, arcs_of(model))


def test_bdeu_with_one_gap_is_near_the_sum_over_its_states():
    data = cases(5, 200, count=3)
    model = learn(data).model

    def with_first(state):
        return replace(data, codes={**data.codes, "A": np.array([state, *data.codes["A"][1:]], np.int16)})

    scores = [plain_score(with_first(state), arcs_of(model), "bdeu") for state in range(len(data.variables["A"]))]
    assert score_network(model, with_first(GAP), "bdeu").total == pytest.approx(np.logaddexp.reduce(scores), abs=0.3)


def test_past_exact_inference_the_filled_cases_are_scored(monkeypatch):
    monkeypatch.setattr(scoring, "_CHEAP_ROW", 0)
    monkeypatch.setattr(scoring, "_CHEAP_ITERATION", 0)
    found = learn(cases(1, 200, 0.1), restarts=0)
    assert "filled in" in found.notes[0] and found.score == pytest.approx(found.heights[-1])
    assert found.scored.total == pytest.approx(200)


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize(
    "data",
    [
        table(A=[1], B=[0]),
        table(B=[0, 1, 1]),
        table(B=[0, GAP, 1]),
        table(A=[0, 0, 0], B=[1, 1, 1]),
        table(A=[GAP] * 4, B=[0, 1, 0, 1], C=[0, 1, 0, 1]),
        table(A=[0, 1, 0, 1], B=[GAP] * 4),
        table(np.array([1e-9, 0, 2]), A=[0, 1, 1], B=[0, GAP, 1]),
        table(np.array([1e15, 1, 1e15]), A=[0, 1, 1], B=[0, GAP, 1]),
    ],
)
def test_degenerate_cases_give_a_network(data, options):
    found = learn(data, **options)
    assert list(found.model.variables) == list(data.variables) and math.isfinite(found.score)


def test_columns_that_say_nothing_get_no_arc():
    data = table(A=[0, 1] * 9, B=[0, 1] * 9, Empty=[GAP] * 18, Same=[1, GAP] * 9)
    for method in "hill-climbing", "chow-liu":
        found = learn(data, method)
        assert [set(arc) for arc in found.arcs] == [{"A", "B"}]
        assert "“Empty”, “Same”" in found.notes[0]


def test_variables_with_hundreds_of_states():
    rng = np.random.default_rng(0)
    towns = rng.integers(0, 300, 5000)
    data = table(Town=towns, Region=towns % 3, Number=np.arange(5000), Other=rng.integers(0, 400, 5000))
    found = learn(data)
    assert [set(arc) for arc in found.arcs] == [{"Town", "Region"}]
    assert found.score == pytest.approx(plain_score(data, found.arcs))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"method": "climbing"}, "hill-climbing"),
        ({"score": "likelihood"}, "bdeu"),
        ({"method": "naive-bayes"}, "needs a target"),
        ({"method": "naive-bayes", "target": "Z"}, "not a column"),
        ({"required": ("A", "B")}, "list of pairs"),
        ({"required": [("A", "Z")]}, "not a column"),
        ({"required": [("A", "B"), ("B", "A")]}, "cycle"),
        ({"required": [("A", "A")]}, "cycle"),
        ({"required": [("A", "B")], "forbidden": [("A", "B")]}, "both"),
        ({"required": list(combinations("ABC", 2)), "max_parents": 1}, "more parents"),
        ({"required": list(combinations("ABC", 2)), "method": "chow-liu"}, "only one parent"),
        ({"seed": -1}, "whole number"),
        ({"max_parents": 1.5}, "whole number"),
        ({"sample_size": 0}, "sample size"),
        ({"pseudocount": -1}, "pseudocount"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(Refusal, match=said):
        learn(cases(0, 20), **options)


def test_nothing_to_learn_from_is_refused():
    for data in cases(0, 20).take(slice(0)), table(A=[GAP]), table(np.zeros(2), A=[0, 1]):
        with pytest.raises(Refusal, match="to learn from"):
            learn(data)


def test_a_search_reports_its_progress_and_can_be_cancelled():
    heard = []

    def watch(done):
        heard.append(done)
        if done:
            raise KeyboardInterrupt

    with budget.allow(watcher=watch), pytest.raises(KeyboardInterrupt):
        learn(cases(0))
    assert len(heard) > 10
