import math
import pickle
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import inference
from inference import DecisionNetwork, Factor, Utility, Variable, decide, value_of_information
from inference.decisions import information, order, policies, stages, unseen
from inference.decisions.stages import plan_stages
from inference.evidence import Do, Likelihood, OneOf
from tests.decisions import brute
from tests.decisions.chains import bets, days, hidden_cause, maintenance

MOST_POLICIES = 300


def random_evidence(network, seed):
    """Of every kind, with some decisions taken, and none that is premature."""
    rng, evidence = np.random.default_rng(seed), {}
    for name in (*network.decisions, *network.cpts):
        states = network.variables[name].states
        state = str(rng.choice(states))
        kinds = [state, Do(state), OneOf(states[:2]), Likelihood(tuple(rng.integers(0, 4, len(states)).tolist()))]
        if rng.random() < 0.25:
            evidence[name] = state if name in network.decisions else kinds[rng.integers(4)]
    early = order.premature(network, evidence)
    while early:
        evidence = {name: finding for name, finding in evidence.items() if name not in early}
        early = order.premature(network, evidence)
    return evidence


def small_problems(seeds):
    for seed in seeds:
        network = brute.random_network(seed, chances=4 - seed % 2, decisions=1 + seed % 3, most_states=2 + seed % 2)
        evidence = random_evidence(network, seed) if seed % 5 else {}
        if brute.count_policies(network, evidence) <= MOST_POLICIES:
            yield seed, network, evidence


def test_the_value_and_the_policy_are_the_best_of_all_policies():
    solved = impossible = 0
    for seed, network, evidence in small_problems(range(240)):
        if (expected := brute.best_value(network, evidence)) is None:
            impossible += 1
            with pytest.raises(inference.ImpossibleEvidence):
                decide(network, evidence)
            continue
        solution, worlds = decide(network, evidence), brute.worlds(network, evidence)
        followed = {name: policy.choose for name, policy in solution.policy.items()}
        found = solution.expected_utility, brute.value(worlds, followed), sum(solution.shares.values())
        assert found == pytest.approx([expected] * 3, abs=1e-9), seed
        assert policies.evaluate(network, solution.rules, solution.evidence) == pytest.approx(expected, abs=1e-9), seed
        weight = sum(p for states, p, _ in worlds if all(states[d] == rule(states) for d, rule in followed.items()))
        assert math.exp(solution.log_z) == pytest.approx(weight), seed
        solved += 1
    assert solved > 150 and impossible > 3


def test_an_option_is_worth_what_taking_it_gives():
    checked = 0
    for seed, network, evidence in small_problems(range(300, 380)):
        if brute.worlds(network, evidence):
            for decision, values in decide(network, evidence).options.items():
                expected = {option: brute.best_value(network, {**evidence, decision: option}) for option in values}
                assert values == pytest.approx(expected, abs=1e-9), seed
                checked += len(values)
    assert checked > 200


def test_information_is_worth_what_the_best_informed_policy_gains():
    positive = undefined = 0
    for seed, network, evidence in small_problems(range(400, 520)):
        if (plain := brute.best_value(network, evidence)) is None:
            continue
        solution = decide(network, evidence)
        for name, value, _ in information.ranked(solution):
            if value is None:
                undefined += 1
                with pytest.raises(inference.Undecided, match="undefined"):
                    value_of_information(network, name, evidence)
            elif brute.count_policies(network, evidence, [name]) <= MOST_POLICIES:
                assert value == pytest.approx(brute.best_value(network, evidence, [name]) - plain, abs=1e-9), seed
                working = sum(o.probability * o.solution.expected_utility for o in information.outcomes(solution, name))
                assert working == pytest.approx(plain + value, abs=1e-9), seed
                positive += value > 0
    assert positive > 20 and undefined > 20


def test_histories_are_possible_exactly_when_some_policy_leads_to_them():
    impossible = 0
    for seed, network, evidence in small_problems(range(600, 680)):
        if worlds := brute.worlds(network, evidence):
            for policy in decide(network, evidence).policy.values():
                for row in policy.rows():
                    assert bool(row.best) == any(row.history.items() <= states.items() for states, _, _ in worlds), seed
                    impossible += not row.best
    assert impossible > 5


def two_guesses():
    """Blind guesses the coin too, if it comes after Informed, which sees it."""
    sides, match = ("heads", "tails"), np.eye(2)
    tables = {"Coin": Factor(["Coin"], [0.5, 0.5]), "A": Utility(["Coin", "Informed"], match)}
    variables = [Variable(name, sides) for name in ("Coin", "Informed", "Blind")]
    return DecisionNetwork(
        variables, {**tables, "B": Utility(["Coin", "Blind"], match)}, {"Informed": "Coin", "Blind": []}
    )


def test_an_open_order_is_the_one_listed_and_can_be_changed():
    network = two_guesses()
    assert order.is_open(network) and order.can_swap(network, 0)
    assert decide(network).expected_utility == 2
    assert decide(network, order=["Blind", "Informed"]).expected_utility == 1.5
    assert decide(network, {"Informed": "heads"}).expected_utility == 1.5, "What a taken decision saw is remembered."
    assert list(order.implied_arcs(network)) == [("Coin", "Blind"), ("Informed", "Blind")]


def test_exactly_the_orders_that_the_arcs_allow_are_taken():
    for seed in range(30):
        network = brute.random_network(seed, chances=5, decisions=3)
        below = {}
        for name in reversed(network.order):
            below[name] = {found for child in network.children[name] for found in (child, *below[child])}
        allowed = 0
        for wanted in permutations(network.decisions):
            if any(wanted[i] in below[later] for i in range(3) for later in wanted[i:]):
                with pytest.raises(inference.InvalidModel, match="cannot come before"):
                    order.reordered(network, wanted)
            else:
                allowed += 1
                assert order.reordered(network, wanted).decision_order == wanted
        assert order.is_open(network) == (allowed > 1)


def test_evidence_on_a_consequence_waits_for_its_decision():
    network = inference.example("oil-wildcatter")
    with pytest.raises(inference.Undecided, match="“Seismic” depends on the decision “Test”"):
        decide(network, {"Seismic": "closed"})
    solution = decide(network, {"Seismic": "closed", "Test": Do("yes")})
    assert solution.options == {"Test": {"yes": 77.5}, "Drill": {"yes": 77.5, "no": -10}}


def test_information_before_a_later_decision():
    # The test is then of no use, and the wildcatter drills all but dry holes: 0.3 × 50 + 0.2 × 200.
    assert value_of_information(inference.example("oil-wildcatter"), "Oil", before="Drill") == 55 - 22.5


def test_ties_survive_rounding_and_a_huge_penalty_makes_none():
    variables = [Variable("X", ("a", "b")), Variable("D", ("bet", "pass", "nearly", "never"))]
    table = [[70, 0, -1e-6, -1e30], [-30, 0, -1e-6, -1e30]]
    solution = decide(
        DecisionNetwork(variables, {"X": Factor(["X"], [0.3, 0.7]), "U": Utility(["X", "D"], table)}, {"D": []})
    )
    assert solution.best("D") == ("bet", "pass")
    assert solution.options["D"] == pytest.approx({"bet": 0, "pass": 0, "nearly": -1e-6, "never": -1e30}, abs=1e-12)


def test_a_thousand_findings_do_not_underflow():
    signs = [f"S{i}" for i in range(1000)]
    tables = {name: Factor(["X", name], [[0.01, 0.99], [0.0101, 0.9899]]) for name in signs}
    tables |= {"X": Factor(["X"], [0.5, 0.5]), "U": Utility(["X", "D"], np.eye(2))}
    network = DecisionNetwork([Variable(name, ("a", "b")) for name in ("X", "D", *signs)], tables, {"D": []})
    assert decide(network, dict.fromkeys(signs, "a")).options["D"]["a"] == pytest.approx(1 / (1 + 1.01**1000))


def test_long_chains_read_only_what_matters():
    umbrellas = decide(days(300))
    assert umbrellas.expected_utility == pytest.approx(300 * 77)
    assert {len(policy.given) for policy in umbrellas.policy.values()} == {1}

    network = maintenance(200)
    values, (move, reward) = np.zeros(3), (network.factors[name].table for name in ("S1", "U0"))
    for _ in range(200):
        values = (reward + move @ values).max(1)
    solution = decide(network)
    assert solution.expected_utility == pytest.approx(network.factors["S0"].table @ values)
    assert all(policy.given == (f"S{name[1:]}",) for name, policy in solution.policy.items())


def test_an_unseen_chain_is_summed_out_once_for_all_the_bets_on_it(monkeypatch):
    planned, plan = [], stages.plan_elimination
    monkeypatch.setattr(
        stages, "plan_elimination", lambda *given, keep: planned.append(given[1]) or plan(*given, keep=keep)
    )
    assert decide(bets(200, 200)).expected_utility == pytest.approx(sum(0.5 + 0.5 * 0.9**i for i in range(200)))
    assert 200 <= sum(map(len, planned)) <= 400


def test_averaging_an_unseen_part_ahead_changes_no_value(monkeypatch):
    monkeypatch.setattr(unseen, "FEWEST_SAVED", 0)
    monkeypatch.setattr(unseen, "shared_parts", unseen.shared_parts.__wrapped__)
    parts, average = [], unseen.average
    monkeypatch.setattr(unseen, "average", lambda part, *tables: parts.append(part) or average(part, *tables))
    for seed, network, evidence in small_problems(seed for seed in range(700, 1500) if seed % 3):
        if (expected := brute.best_value(network, evidence)) is not None:
            solution = decide(network, evidence)
            followed = brute.value(brute.worlds(network, evidence), {d: p.choose for d, p in solution.policy.items()})
            assert (solution.expected_utility, followed) == pytest.approx((expected, expected), abs=1e-9), seed
    assert len(parts) > 30 and sum(bool(part.seen) for part in parts) > 3


def test_a_hidden_cause_of_what_is_seen_does_not_join_the_decisions():
    assert decide(hidden_cause(100)).expected_utility == pytest.approx(100)


@pytest.mark.parametrize("steps", [17, 400])
def test_too_large_a_policy_is_refused_with_its_size(steps):
    with pytest.raises(inference.TooLarge, match=rf"“D{steps - 1}” depends on {2 * steps - 1} things.* rows.* memory"):
        decide(maintenance(steps, hidden=True))
    network = maintenance(steps, hidden=True)
    labelled = network.rebuilt([replace(v, label=v.name.replace("D", "Repair ")) for v in network.variables.values()])
    with pytest.raises(inference.TooLarge, match=f"“Repair {steps - 1}” depends"):
        decide(labelled)


def test_new_numbers_are_solved_on_the_same_plan():
    solution = decide(inference.example("umbrella"))
    misses = plan_stages.cache_info().misses
    assert solution.with_table("Weather", [0, 1]).expected_utility == 70
    assert plan_stages.cache_info().misses == misses


def test_a_policy_may_not_read_what_is_not_known():
    peeking = {"Umbrella": Factor(["Weather", "Umbrella"], [[0, 1], [1, 0]])}
    with pytest.raises(inference.InvalidModel, match="not known by then"):
        policies.evaluate(inference.example("umbrella"), peeking)


def test_a_network_survives_pickling_and_refuses_what_has_no_meaning():
    network = pickle.loads(pickle.dumps(inference.example("umbrella")))
    assert decide(network).expected_utility == 77
    for evidence, message in [
        ({"Comfort": "utility"}, "cannot be observed"),
        ({"Umbrella": ["take", "leave"]}, "take one"),
    ]:
        with pytest.raises(inference.InvalidModel, match=message):
            decide(network, evidence)
    with pytest.raises(inference.InvalidModel, match="no arc can lead"):
        network.rebuilt(decisions={"Umbrella": ["Comfort"]})
    with pytest.raises(inference.InvalidModel, match="nothing to decide"):
        decide(inference.example("asia"))
    with pytest.raises(inference.InvalidModel, match="only a decision network"):
        inference.FactorGraph([], {"U": Utility([], -1)})


def test_a_name_that_is_no_open_decision_is_explained():
    solution = decide(inference.example("oil-wildcatter"), {"Test": "no"})
    assert solution.policy.get("Test") is solution.options.get("Oil") is None
    with pytest.raises(inference.UnknownName, match="already taken"):
        solution.policy["Test"]
    with pytest.raises(KeyError, match="Did you mean “Drill”"):
        solution.options["drill"]
