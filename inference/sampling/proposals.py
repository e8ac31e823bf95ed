"""Independent samples: each variable drawn in turn, then the whole sample weighted or put to a test."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inference import budget
from inference.evidence import Likelihood, weights
from inference.exact.buckets import Buckets
from inference.exact.potential import log
from inference.exact.problem import impossible
from inference.factor import Table
from inference.sampling.estimate import Batch
from inference.sampling.target import Target
from inference.sampling.terms import Conditional, States, Term, Uniforms, merge, support

IN_TURN = "each variable in turn, in proportion to the factors whose other variables are already known"
PRIOR = "Proposal: the prior, with the evidence held fixed, as in likelihood weighting."


@dataclass(frozen=True, eq=False)
class Proposal:
    """`steps` draw from Q. The `weights` add up to ln (P̃ / Q), which never exceeds `log_bound`."""

    target: Target
    steps: Sequence[Conditional]
    used: Mapping[int, Sequence[Term]]
    """What each variable is drawn in proportion to."""
    weights: Sequence[Callable[[States], Table]]
    log_bound: float
    description: str = ""
    rejects: bool = False
    """Whether a sample is kept with probability weight / bound, instead of being weighted."""
    gambles: bool = True
    """Whether keeping a sample can take a random number. It does not where all evidence is hard."""
    looks_ahead: bool = False
    """Whether it draws by the messages of mini-buckets."""

    def log_weights(self, states: States) -> Table:
        total = np.zeros(states.shape[1])
        for weight in self.weights:
            total += weight(states)
        return total

    def judge(self, states: States, uniforms: Uniforms) -> Batch:
        log_weights = self.log_weights(states)
        if self.rejects:
            chance = np.exp(log_weights - self.log_bound)
            kept = uniforms(len(chance)) < chance if self.gambles else chance > 0
            log_weights = np.where(kept, 0.0, -np.inf)
        return Batch(states, log_weights)

    def draw(self, count: int, uniforms: Uniforms) -> Batch:
        states = self.target.blank(count)
        for step in self.steps:
            step.draw(states, uniforms(count))
        return self.judge(states, uniforms)


def in_turn(target: Target, order: Sequence[int], steering: Iterable[Term], description: str) -> Proposal:
    """Each variable is drawn in proportion to the `steering` terms in which it is the last to be drawn.

    The `order` may leave out barren variables, which changes no weight.
    """
    drawn, own = set(order), set(target.terms)
    steering = dict.fromkeys(term for term in steering if term.scope and drawn.issuperset(term.scope))
    used = dict(Buckets(order[::-1], steering))
    # The weight takes in the target's other terms, and divides out those that only steered.
    tabled = [term for term in target.terms if term not in steering and drawn.issuperset(term.scope)]
    tabled += [term.mapped(_reciprocal) for term in steering if term not in own]
    steps, untabled = [], []
    cpts = target.factors if target.model.cpts else {}
    for i, variable in enumerate(order):
        if not i % 64:
            budget.report(i / len(order))
        terms = merge(used[variable]) or [Term([variable], np.zeros(target.sizes[variable]))]
        steps.append(step := Conditional(variable, target.sizes[variable], terms))
        if len(terms) > 1:
            untabled.append(step)
        elif terms[0] is not cpts.get(target.names[variable]):
            tabled.append(terms[0].without(variable).trimmed())
    tabled = merge(tabled)
    bound = sum(float(term.table.max()) for term in tabled) + sum(step.log_total_bound() for step in untabled)
    if bound == -np.inf:
        raise impossible(target.evidence)
    return Proposal(target, steps, used, [*tabled, *(step.log_total for step in untabled)], bound, description)


def _reciprocal(table: Table) -> Table:
    """Where a steering term is zero, so is the total that its variable is drawn from, which zeroes the weight."""
    return np.where(table > -np.inf, -table, 0.0)


def likelihood_weighting(target: Target, among: Container[int] | None = None) -> Proposal:
    """`among` may leave out barren variables."""
    if not target.model.cpts:
        text = f"Proposal: {IN_TURN}. The weight is the product of all factors over the probability of those draws."
        return in_turn(target, target.order, target.terms, text)
    order = [v for v in target.order if among is None or v in among]
    return in_turn(target, order, [*map(target.cpt, order), *target.findings.values()], "")


def rejection(target: Target) -> Proposal:
    if not target.model.cpts:
        text = f"Proposal: {IN_TURN}. A sample is kept with probability weight / M, where no weight exceeds M."
        return replace(likelihood_weighting(target), description=text, rejects=True)
    findings = [
        Term([target.numbers[name]], log(weights(target.model.variables[name], finding)))
        for name, finding in target.evidence.items()
    ]
    soft = any(isinstance(finding, Likelihood) for finding in target.evidence.values())
    text = "Proposal: the prior. A sample is kept with a probability in proportion to its likelihood." if soft else ""
    bound = sum(float(term.table.max()) for term in findings)
    forward = likelihood_weighting(Target(target.model, target.interventions))
    return replace(forward, weights=merge(findings), log_bound=bound, description=text, rejects=True, gambles=soft)


def uniform(target: Target) -> Proposal:
    allowed = (term.mapped(support) for term in target.findings.values())
    return in_turn(target, target.order, allowed, "Proposal: uniform over the states that the evidence allows.")


def prior(target: Target) -> Proposal:
    if target.model.cpts:
        return replace(likelihood_weighting(target), description=PRIOR)
    single = (term for term in target.terms if len(term.scope) == 1)
    return in_turn(target, target.order, single, "Proposal: each variable by itself, from its one-variable factors.")
