"""The proposal of importance sampling that looks ahead to the evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inference.errors import TooLarge
from inference.exact.potential import log_sum
from inference.sampling.adaptive.lookahead import mini_buckets
from inference.sampling.proposals import PRIOR, Proposal, in_turn, likelihood_weighting, prior
from inference.sampling.target import Target
from inference.sampling.terms import Term, generator, product, support
from inference.variational.belief_propagation import Propagation

BP_ROUNDS = 30
BP_TOLERANCE = 0.01
BP_DAMPING = 0.2
BP_DOUBT = 0.3
"""Round a loop, messages grow too sure of themselves. Each gets this much more, spread evenly."""
TRIAL = 256
MOST_WASTE = 3
"""Belief propagation gives way to a proposal that needs this many times fewer samples."""


def guided(target: Target) -> Proposal:
    try:
        proposal = _guided(target)
    except TooLarge:
        return prior(target)  # It needs no memory of its own, and its description says that it is used.
    # The barren variables come last, each from its CPT, which changes no weight.
    cpts = {variable: [target.cpt(variable)] for variable in target.barren}
    return replace(proposal, steps=[*proposal.steps, *target.forward], used={**proposal.used, **cpts})


def _guided(target: Target) -> Proposal:
    """As likelihood weighting, but a variable also hears, by belief propagation, from the factors it leaves open.

    It leaves out the barren variables.
    """
    model = target.model
    if model.cpts:
        kept = [name for name in model.variables if name in target.relevant]
        model = model.rebuilt((model.variables[name] for name in kept), {name: model.factors[name] for name in kept})
    graph = Propagation(model, target.evidence)
    if graph.is_tree:
        return _by_factors(target, graph)
    # Round tight loops the messages can mislead, so they must stand comparison.
    plain = likelihood_weighting(target, set(target.order) - target.barren)
    return _best(
        [_by_factors(target, graph), _by_clusters(target), replace(plain, description=plain.description or PRIOR)]
    )


def _by_factors(target: Target, graph: Propagation) -> Proposal:
    with graph.reserve():
        for last in graph.rounds(BP_DAMPING, BP_ROUNDS):
            if last.change < BP_TOLERANCE and not graph.is_tree:
                break
    order = [v for v in target.order if v not in target.barren]
    if graph.is_tree:  # Drawn outward through a tree, the proposal is the posterior itself.
        order = target.spreading_order(order)
    rank = {variable: i for i, variable in enumerate(order)}
    hints = []
    for name in graph.scopes:
        term = target.factors[name]
        while len(term.scope) > 1:
            latest = max(term.scope, key=rank.__getitem__)
            message = last.to_factor[graph.slots[name, target.names[latest]]]
            if not graph.is_tree:
                doubt = support(message) + np.log(BP_DOUBT / len(message))
                message = np.logaddexp(message - log_sum(message, 0), doubt)
            term = product([term, Term([latest], message)]).without(latest)
            hints.append(term)
    return _hinted(target, order, hints, "belief propagation's messages from the rest")


def _by_clusters(target: Target) -> Proposal:
    buckets = mini_buckets(target)
    hints = [message for bucket in buckets for message in bucket.messages]
    order = [bucket.variable for bucket in buckets]
    source = "the messages of clusters of the rest, which take in the loops"
    return replace(_hinted(target, order, hints, source), looks_ahead=True)


def _hinted(target: Target, order: Sequence[int], hints: Sequence[Term], source: str) -> Proposal:
    text = f"Proposal: each variable in turn, given those before it and {source}."
    return in_turn(target, order, [*target.bearing, *hints], text)


def _best(candidates: Sequence[Proposal]) -> Proposal:
    """The first whose weights vary not much more than any other's.

    Each is judged on the draws of all, since its own say nothing of the cases that it misses.
    """
    uniforms = generator(0)  # Not the run's seed, so that every run has the same proposal.
    states = np.hstack([candidate.draw(TRIAL, uniforms).states for candidate in candidates])
    logs = np.array([candidate.log_weights(states) for candidate in candidates])
    logs = logs[:, (logs > -np.inf).all(axis=0)]
    if not logs.size:
        return candidates[0]
    # The mean squared weight under Q is the mean weight under P, for which the pooled draws are weighted in turn.
    squares = log_sum(logs - log_sum(-logs, 0), 1)
    return candidates[int(np.argmax(squares <= squares.min() + np.log(MOST_WASTE)))]
