"""A trace's numbered variables and terms, by the names that they have on the page."""

from collections.abc import Collection, Iterable, Sequence

from bayesboard.text import markdown
from bayesboard.views.steps import maths
from inference.kinds import kind_of
from inference.model import Variable
from inference.sampling.chains import Chains
from inference.sampling.steps import UNKNOWN, Assignment
from inference.sampling.target import listed
from inference.sampling.terms import Term
from inference.sampling.trace import Trace


class Words:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        # Rejection sampling draws from a target of its own: the prior.
        self.target = trace.target if isinstance(trace.sampler, Chains) else trace.sampler.target
        self.model, self.kind = self.target.model, kind_of(self.target.model)
        self.variables: list[Variable] = list(self.model.variables.values())
        self.factors = {term: name for name, term in self.target.factors.items()}
        self.findings = {term: name for name, term in self.target.findings.items()}

    def state(self, variable: int, states: Assignment) -> str:
        return "" if states[variable] == UNKNOWN else self.variables[variable].states[states[variable]]

    def states(self, states: Assignment, without: Collection[int] = ()) -> dict[str, str]:
        known = (v for v, state in enumerate(states.tolist()) if state != UNKNOWN and v not in without)
        return {self.variables[v].name: self.state(v, states) for v in known}

    def bold(self, variables: Iterable[int]) -> str:
        """Their names, for Markdown."""
        return f"**{markdown(listed(self.target.named(variables)))}**"

    def setting(self, variables: Sequence[int], states: Assignment) -> str:
        """“A = a, B = b”, for Markdown."""
        shown = [f"{self.variables[v].name} = {self.state(v, states)}" for v in variables[: maths.MOST_TERMS]]
        return f"**{markdown(', '.join(shown) + ', …' * (len(variables) > len(shown)))}**"

    def is_named(self, term: Term) -> bool:
        """Whether it is one of the model's tables or a finding, and not something a proposal made."""
        return term in self.factors or term in self.findings

    def scope(self, term: Term) -> tuple[str, ...]:
        """With the observed variables too."""
        return self.model.factors[self.factors[term]].scope if term in self.factors else self.target.named(term.scope)

    def typeset(self, term: Term, states: dict[str, str]) -> str:
        if term in self.factors:
            return maths.factor(self.model, self.factors[term], states)
        return rf"\lambda({maths.arguments([self.findings[term]], states)})"

    def header(self, term: Term) -> str:
        if term in self.findings:
            return f"λ({self.findings[term]})"
        name = self.factors[term]
        return f"P({name}{' | …' * (len(self.scope(term)) > 1)})" if name in self.model.cpts else name
