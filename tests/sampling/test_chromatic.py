"""Variables that are updated at once get just the states that they would get one at a time."""

import numpy as np
import pytest
from hypothesis import assume, given, settings

from inference.sampling import gibbs
from inference.sampling.adaptive.starts import Starts
from inference.sampling.chromatic import MOST_TOGETHER, by_colour
from inference.sampling.kernel import Kernel
from inference.sampling.metropolis import Move
from inference.sampling.target import Target
from inference.sampling.terms import generator
from tests.reference import joint, problems
from tests.sampling.models import clique, copy, graph

both_samplers = pytest.mark.parametrize("metropolis", [False, True])


def groups_that_match_the_textbook(model, evidence, metropolis):
    target = Target(model, evidence)
    kernel = Kernel(target, metropolis, "cyclic")
    groups = [update.variables for update in by_colour(kernel.updates)]
    order = [variable for group in groups for variable in group]
    assert sorted(order) == sorted(target.order)
    at_once = Starts(target).scattered(50, generator(0))
    in_turn, updates = at_once.copy(), gibbs.redraws(order, target.sizes, target.terms)
    if metropolis:
        updates = [Move(gibbs.Redraw(v, target.sizes[v], []), kernel.terms_of([v])) for v in order]
    for seed in range(3):
        accepted = kernel.sweep(at_once, generator(seed))
        one_by_one = gibbs.sweep(updates, "cyclic", in_turn, generator(seed))
        assert not metropolis or np.array_equal(accepted, one_by_one)
        np.testing.assert_array_equal(at_once, in_turn)
    return groups


@both_samplers
@settings(max_examples=60)
@given(problem=problems(size=6, zeros=0.2))
def test_a_sweep_by_colour_is_a_sweep_in_turn(metropolis, problem):
    assume(any(joint(*problem).values()))
    groups_that_match_the_textbook(*problem, metropolis)


@both_samplers
@pytest.mark.parametrize("seed", range(3))
def test_with_few_states_and_many_and_blankets_too_large_for_one_table(seed, metropolis):
    rng = np.random.default_rng(seed)
    sizes = {f"V{i}": int(size) for i, size in enumerate(rng.choice([2, 3, 4, 5, 9, 24, 40], 40))}
    pairs = [rng.choice(list(sizes), 2, replace=False) for _ in range(35)]
    model = graph(sizes, [(f"{a} {b}", rng.random((sizes[a], sizes[b]))) for a, b in pairs])
    assert len(groups_that_match_the_textbook(model, {}, metropolis)) < len(sizes)


@both_samplers
def test_a_long_path_takes_two_colours_and_a_clique_one_for_each_variable(metropolis):
    count = 4 * MOST_TOGETHER
    path = graph({f"V{i}": 2 for i in range(count)}, [(f"V{i} V{i + 1}", copy(0.3)) for i in range(count - 1)])
    assert list(map(len, groups_that_match_the_textbook(path, {}, metropolis))) == [MOST_TOGETHER] * 4
    assert list(map(len, groups_that_match_the_textbook(graph(*clique(5, copy(0.3))), {}, metropolis))) == [1] * 5
