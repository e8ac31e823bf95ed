"""A network's tables from cases: by counting or, where there are gaps, by EM."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from inference.errors import InvalidModel
from inference.factor import Table
from inference.formats.records import warn_of
from inference.formats.text import count, quote
from inference.learning.counting import check_pseudocount, log_likelihood
from inference.learning.dataset import GAP, Dataset
from inference.learning.em import EM
from inference.learning.reading import read_cases
from inference.learning.task import Task, check_kind
from inference.model import Model

Cases = str | os.PathLike[str] | Dataset


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    model: Model
    log_likelihood: float
    """Of the cases under `model`, as a natural logarithm."""
    iterations: int
    """Of EM. Counting takes none."""
    converged: bool
    counts: Mapping[str, Table]
    """Shaped like the tables. With gaps, they are expected under `model`."""
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        method = f"EM in {count(self.iterations, 'iteration')}" if self.iterations or not self.converged else "counting"
        return f"<Fit by {method}: log-likelihood {self.log_likelihood:,.4f}>"


def fit(
    model: Model,
    cases: Cases,
    pseudocount: float = 1,
    max_iterations: int = 200,
    *,
    restarts: int = 0,
    random_start: bool = False,
    seed: int = 1,
    keep: Collection[str] = (),
    encoding: str | None = None,
) -> Fit:
    """EM starts from the model's tables, and then from `restarts` random ones. The tables in `keep` stay as they are.

    Given a file, the notes are `FileNote` warnings too.
    """
    check_kind(model)
    check_pseudocount(pseudocount)
    task = Task(model, as_dataset(cases, model, encoding), keep)
    found = (
        _counted(task, pseudocount)
        if task.is_complete
        else _best(EM(task, pseudocount, max_iterations, restarts, seed, random_start))
    )
    if not isinstance(cases, Dataset):
        warn_of(found.notes)
    return found


def _counted(task: Task, pseudocount: float) -> Fit:
    network = task.maximise(task.counts, pseudocount)
    total = sum(log_likelihood(task.counts[name], factor.table) for name, factor in network.factors.items())
    return Fit(task.whole(network), total, 0, True, task.counts, tuple(task.remarks()))


def _best(em: EM) -> Fit:
    best, task = em.run().best, em.task
    unfinished = f"EM had not converged after {count(best.iterations, 'iteration')}." * (not best.converged)
    notes = tuple(filter(None, [*task.remarks(), unfinished, em.disagreement()]))
    last = best.last
    return Fit(task.whole(last.network), last.log_likelihood, best.iterations, best.converged, last.counts, notes)


def as_dataset(cases: Cases, model: Model | None = None, encoding: str | None = None) -> Dataset:
    """With the model's states in the model's order. The reader's notes become `FileNote` warnings."""
    if not isinstance(cases, Dataset):
        cases = read_cases(cases, model, encoding)
        warn_of(cases.notes)
    own = model.variables if model else {}
    for name in [
        name for name, variable in cases.variables.items() if own.get(name, variable).states != variable.states
    ]:
        if foreign := [state for state in cases.variables[name].states if state not in own[name].states]:
            raise InvalidModel(f"The cases give {quote(name)} a state that the model does not: {quote(foreign[0])}.")
        places = np.array([*map(own[name].index, cases.variables[name].states), GAP], np.int16)
        codes = {**cases.codes, name: places[cases.codes[name]]}
        cases = replace(cases, variables={**cases.variables, name: own[name]}, codes=codes)
    return cases
