"""What the Test tab tests, on which cases, and for which target."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bayesboard.editor.learn import source
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_test import TESTED, HeldOut
from bayesboard.editor.timing import refuse_unfinished
from bayesboard.editor.view import Setting
from inference.errors import Refusal
from inference.factor import Factor, normalise_rows
from inference.kinds import BAYES_NET, kind_of
from inference.learning.dataset import Dataset
from inference.learning.evaluation import Evaluation, evaluate
from inference.learning.fitting import fit
from inference.learning.splitting import split
from inference.learning.structure.learning import find
from inference.learning.structure.search import Search
from inference.model import Model


class Trial(NamedTuple):
    model: Model
    cases: Dataset
    """To test it on."""
    training: Dataset | None = None
    notes: tuple[str, ...] = ()
    """On how it was learned."""


def ways(session: Session) -> dict[str, str]:
    """Those of `TESTED` that the open network allows."""
    model = session.document.model
    kind, shares = kind_of(model), not model.variables.keys().isdisjoint(source.dataset(session).variables)
    allowed = {"tables": shares and kind is BAYES_NET, "structure": True, "network": shares and kind.is_distribution}
    return {name: title for name, title in TESTED.items() if allowed[name]}


def target(session: Session, tested: str) -> Setting[str]:
    """One of the variables that have values in the cases, and that the tested network has."""
    setup, model, data = HeldOut(session), session.document.model, source.dataset(session)
    columns = list(data.variables)
    options = {
        name: model.titles.get(name, name)
        for name in columns
        if data.gaps.get(name, 0) < len(data) and (tested == "structure" or name in model.variables)
    }
    if not options:
        raise Refusal("No case has a value of any variable that could be the target.")
    named = columns[setup.column - 1] if 0 < setup.column <= len(columns) else setup.target

    def choose(name: str) -> None:
        own = name in model.variables
        setup.update(target=name if own else "", column=0 if own else columns.index(name) + 1, calibrated=0)

    chosen = named if named in options else _usual_target(model, data, options)
    return Setting(setup["target"].name, chosen, choose, limits={"options": options})


def _usual_target(model: Model, data: Dataset, options: Mapping[str, str]) -> str:
    """The variable with most arcs, such as naive Bayes's class. Among equals the last, as in a spreadsheet."""

    def merit(name: str) -> tuple[bool, int]:
        arcs = len(model.children[name]) + len(model.parents(name)) if name in model.variables else 0
        return len(data.variables[name]) > 1, arcs

    return max(reversed(list(options)), key=merit)


def prepare(session: Session, tested: str) -> Trial:
    setup, model, data = HeldOut(session), session.document.model, source.dataset(session)
    if tested == "network":
        refuse_unfinished(session)
        return Trial(model, data)
    pseudocount, inputs = Learn(session).pseudocount, (data, setup.share, setup.seed)
    training, held = session.memo("split", inputs, lambda: split(data, setup.share / 100, setup.seed))
    if tested == "structure":
        search = Search()
        arcs = session.memo("tested arcs", (training, search), lambda: find(training, search))
        learned = session.memo(
            "tested structure", (arcs, pseudocount), lambda: arcs.network(data.variables, pseudocount)
        )
        return Trial(learned, held, training, arcs.notes)
    found = session.memo(
        "tested tables", (training, model, pseudocount), lambda: fit(_blank(model), training, pseudocount)
    )
    return Trial(found.model, held, training, found.notes)


def _blank(model: Model) -> Model:
    """EM would start from the open tables, which may have been learned from the very cases that are held out."""
    tables = {name: Factor(cpt.scope, normalise_rows(np.ones(cpt.table.shape))) for name, cpt in model.cpts.items()}
    return model.rebuilt(factors=tables)


def result(session: Session, trial: Trial, name: str) -> Evaluation:
    return session.memo(
        "evaluation", (trial, name), lambda: evaluate(trial.model, trial.cases, name, training=trial.training)
    )
