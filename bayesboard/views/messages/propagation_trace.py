"""The engine's rounds of belief propagation, kept so that any message can be shown again."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesboard.views.messages.timeline import Timeline
from bayesboard.views.steps import maths, terms
from bayesboard.views.steps.terms import SumProduct, Term
from inference.answer import Answer
from inference.evidence import Evidence, weights
from inference.exact.potential import Potential, log, log_sum
from inference.factor import Table
from inference.model import Model
from inference.variational.belief_propagation import Propagation, Round, Send

KEPT_CELLS = 2**21
"""Of messages. Later rounds are run but, except for the last, not kept."""


@dataclass(frozen=True, eq=False)
class Moment:
    """The messages part of the way through `round`, when those in `sent` have gone."""

    round: Round
    sent: Sequence[Send]
    to_variable: Table
    to_factor: Table
    before: Sequence[Send] = ()
    """Those of the previous round."""

    @cached_property
    def sent_in(self) -> dict[Send, int]:
        """The round that each message's value is from, unless it is still at its start."""
        return dict.fromkeys(self.before, self.round.number - 1) | dict.fromkeys(self.sent, self.round.number)


class PropagationTrace:
    def __init__(self, model: Model, evidence: Evidence, damping: float, exact: Answer | None) -> None:
        self.model, self.evidence, self.damping = model, evidence, damping
        self.graph = graph = Propagation(model, evidence)
        truth = np.array([p for row in exact.marginals.values() for p in row.values()]) if exact else None
        self.rounds: list[Round] = []
        self.changes: list[float] = []
        self.errors: list[float] = []
        with graph.reserve():
            for latest in graph.rounds(damping):
                if len(self.rounds) > 3 and 2 * len(self.rounds) * latest.to_variable.size > KEPT_CELLS:
                    self.rounds.pop()
                self.rounds.append(latest)
                self.changes.append(latest.change)
                if truth is not None:
                    beliefs = np.concatenate(list(graph.beliefs(latest.to_variable).values()))
                    self.errors.append(float(np.abs(beliefs - truth).max()))
        self.answer = graph.answer(latest)
        self.timeline = Timeline([len(kept.sent) for kept in self.rounds], latest.number)

    def after_round(self, index: int) -> Moment:
        kept = self.rounds[index]
        return Moment(kept, (), kept.to_variable, kept.to_factor)

    def after_message(self, step: int) -> Moment:
        index, done = self.timeline.locate(step)
        if not done:
            return self.after_round(index)
        before, now = self.rounds[index - 1 : index + 1]
        sent = now.sent[:done]
        to_variable, to_factor = before.to_variable.copy(), before.to_factor.copy()
        for factor, name, forward in sent:
            slot = self.graph.slots[factor, name]
            (to_variable if forward else to_factor)[slot] = (now.to_variable if forward else now.to_factor)[slot]
        return Moment(now, sent, to_variable, to_factor, before.sent)

    def logs(self, messages: Moment | Round, send: Send) -> Table:
        """Unscaled on a tree; round loops, summing to 1."""
        logs = (messages.to_variable if send.to_variable else messages.to_factor)[self.graph.slots[send[:2]]]
        return logs if self.graph.is_tree else logs - log_sum(logs, 0)

    def prediction(self, number: int | None, send: Send) -> Hashable:
        """What Predict knows the message of that round by; None for one that is still at its start."""
        return number and ("bp", self.damping, number, send)

    def heard(self, moment: Moment, name: str) -> list[Hashable]:
        """The predictions of the messages that make up this variable's belief."""
        sends = (Send(factor, name, True) for factor in self.graph.factors_of[name])
        return [self.prediction(moment.sent_in[send], send) for send in sends if send in moment.sent_in]

    def calculation(self, moment: Moment) -> tuple[SumProduct, dict[str, Table]]:
        """How the last message sent comes about, and the further columns that lead to it round a loop."""
        factor, name, forward = send = moment.sent[-1]
        graph = self.graph
        summed = tuple(other for other in graph.scopes[factor] if other != name) if forward else ()
        if forward:
            table = Potential(graph.scopes[factor], log(graph.tables[factor]), factor, "factor")
            used = [terms.given(self.model, table, {})]
            incoming = [Send(factor, other, False) for other in summed]
        else:
            used = []
            if name in self.evidence:
                finding = log(weights(self.model.variables[name], self.evidence[name]))
                used = [terms.given(self.model, Potential((name,), finding, name, "finding"), {})]
            incoming = [Send(other, name, True) for other in graph.factors_of[name] if other != factor]
        used += [
            self._term(other, self.logs(moment, other), self.prediction(moment.sent_in.get(other), other))
            for other in incoming
        ]
        final = self.logs(moment, send)
        if graph.is_tree:
            return SumProduct(self.model, used, summed, self._term(send, final)), {}
        raw = terms.summed_onto(self.model, used, [name], summed).logs
        extra = {"normalised": final}
        if forward and self.damping and moment.round.number > 1:
            previous = self.logs(self.rounds[moment.round.number - 1], send)
            extra = {"normalised": raw - log_sum(raw, 0), "previous": previous, "damped": final}
        return SumProduct(self.model, used, summed, self._term(send, raw)), extra

    def _term(self, send: Send, logs: Table, made_by: Hashable = None) -> Term:
        variable = maths.name(send.variable)
        factor = f"P_{{{maths.name(send.factor)}}}" if send.factor in self.model.cpts else maths.symbol(send.factor)
        source, target = (factor, variable) if send.to_variable else (variable, factor)
        return terms.named(rf"\mu_{{{source} \to {target}}}", Potential((send.variable,), logs), source=made_by)
