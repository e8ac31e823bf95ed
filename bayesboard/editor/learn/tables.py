"""The open network's tables, learned as the Tables tab is set up."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

import numpy as np

from bayesboard.editor.learn import proposals, source
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_tables import LearnTables
from inference.factor import Table
from inference.learning.em import EM, Ascent
from inference.learning.task import Task
from inference.model import Model

RESTARTS = 4
"""With hidden variables. Gaps alone seldom leave more than one peak."""


class Subject(NamedTuple):
    task: Task
    how: Hashable


class Learned(NamedTuple):
    """Tables, and the counts that gave them."""

    task: Task
    network: Model
    counts: Mapping[str, Table]
    pseudocount: float
    before: Model
    """Under which the counts are expected."""
    subject: Subject

    def unreached(self) -> dict[str, int]:
        """For each learned table that has any, the number of rows that no case reaches."""
        found = {name: np.count_nonzero(self.counts[name].sum(-1) == 0) for name in self.task.free}
        return {name: int(number) for name, number in found.items() if number}

    def changes(self, model: Model) -> bool:
        old = model.factors
        return any(np.abs(self.network.factors[name].table - old[name].table).max() > 1e-12 for name in self.task.free)


def task_of(session: Session) -> Task:
    """Tables that have just been accepted stay on screen, though EM from them would go further."""
    model, last = session.document.model, proposals.just_accepted(session)
    if last and isinstance(last.subject, Subject):
        model = last.subject.task.model
    inputs = model, source.dataset(session), LearnTables(session).keep
    return session.memo("learning task", inputs, lambda: Task(*inputs))


def counted(session: Session, task: Task) -> Learned:
    pseudocount = Learn(session).pseudocount
    network = session.memo("counted", (task, pseudocount), lambda: task.maximise(task.counts, pseudocount))
    return Learned(task, network, task.counts, pseudocount, task.network, Subject(task, pseudocount))


def em_of(session: Session, task: Task, on_iteration: Callable[[EM], object] = lambda _: None) -> EM:
    """Once cancelled, it has what it had found, and carries on from there if the user tries again."""
    setup = LearnTables(session)
    restarts = RESTARTS * bool(task.hidden) if setup.restarts is None else setup.restarts
    inputs = task, Learn(session).pseudocount, setup.most, restarts, setup.seed, setup.start == "random"
    em = session.memo("em", inputs, lambda: EM(*inputs, keep_all=True))
    if session.memo.halted and em.ascents:
        return em
    try:
        return em.run(on_iteration)
    except Cancelled:
        if em.ascents:
            return em
        raise


def at_iteration(ascent: Ascent, index: int) -> Learned:
    last, now = ascent.history[index - 1 : index + 1]
    return Learned(
        ascent.task, now.network, last.counts, ascent.pseudocount, last.network, Subject(ascent.task, (ascent, index))
    )
