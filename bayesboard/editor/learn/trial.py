"""What the Test tab tests, on which cases, and for which target."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from bayesboard.editor.learn import source
from bayesboard.editor.learn.columns import Aliases
from bayesboard.editor.learn.structure import Study
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_tables import LearnTables
from bayesboard.editor.setups.learn_test import TESTED, HeldOut
from bayesboard.editor.timing import refuse_unfinished
from bayesboard.editor.view import Setting
from inference.errors import Refusal
from inference.factor import Factor, normalise_rows
from inference.kinds import kind_of
from inference.learning.dataset import Dataset
from inference.learning.evaluation import Evaluation, evaluate
from inference.learning.fitting import fit
from inference.learning.splitting import split
from inference.learning.structure.learning import Structure, find
from inference.model import Model


class Trial(NamedTuple):
    model: Model
    cases: Dataset
    """To test it on."""
    training: Dataset | None = None
    notes: tuple[str, ...] = ()
    """On how it was learned."""
    structure: Structure | None = None
    """If its arcs were learned too."""


def ways(session: Session) -> dict[str, str]:
    """Those of `TESTED` that the open network allows."""
    model = session.document.model
    kind, shares = kind_of(model), not model.variables.keys().isdisjoint(source.dataset(session).variables)
    allowed = {"tables": shares and kind.has_only_cpts, "structure": True, "network": shares and kind.is_distribution}
    return {name: title for name, title in TESTED.items() if allowed[name]}


def target(session: Session, tested: str) -> Setting[str]:
    """One of the variables that have values in the cases, and that the tested network has."""
    setup, model, data = HeldOut(session), session.document.model, source.dataset(session)
    aliases = Aliases(data.variables, model.variables)
    options = {
        name: model.titles.get(name, name)
        for name in data.variables
        if data.gaps.get(name, 0) < len(data) and (tested == "structure" or name in model.variables)
    }
    if not options:
        raise Refusal("No case has a value of any variable that could be the target.")
    wished = aliases.column(setup.target), Study(session).search.target if tested == "structure" else None
    chosen = next((name for name in wished if name and name in options), None) or _usual_target(model, data, options)

    def choose(name: str) -> None:
        setup.update(target=aliases.of(name), calibrated=0)

    return Setting(setup["target"].name, chosen, choose, limits={"options": options})


def _usual_target(model: Model, data: Dataset, options: Mapping[str, str]) -> str:
    """Of those that their parents leave in doubt, the one with most arcs. Among equals, the last."""

    def merit(name: str) -> tuple[bool, int]:
        arcs = len(model.children[name]) + len(model.parents(name)) if name in model.variables else 0
        is_fixed = len(data.variables[name]) < 2 or (name in model.cpts and model.cpts[name].table.max(-1).min() == 1)
        return not is_fixed, arcs

    return max(reversed(list(options)), key=merit)


def prepare(session: Session, tested: str) -> Trial:
    setup, model, data = HeldOut(session), session.document.model, source.dataset(session)
    if tested == "network":
        refuse_unfinished(session)
        return Trial(model, data)
    pseudocount, inputs = Learn(session).pseudocount, (data, setup.share, setup.seed)
    training, held = session.memo("split", inputs, lambda: split(data, setup.share / 100, setup.seed))
    if tested == "structure":
        search = Study(session).search
        arcs = session.memo("tested arcs", (training, search), lambda: find(training, search))
        learned = session.memo(
            "tested structure", (arcs, pseudocount), lambda: arcs.network(data.variables, pseudocount)
        )
        return Trial(learned, held, training, arcs.notes, arcs)
    keep = LearnTables(session).keep
    found = session.memo(
        "tested tables",
        (training, model, pseudocount, keep),
        lambda: fit(_blank(model, keep), training, pseudocount, keep=keep),
    )
    return Trial(found.model, held, training, found.notes)


def _blank(model: Model, keep: Collection[str]) -> Model:
    """EM would start from the open tables, which may have been learned from the very cases that are held out."""
    tables = {name: Factor(cpt.scope, normalise_rows(np.ones(cpt.table.shape))) for name, cpt in model.cpts.items()}
    return model.rebuilt(factors=tables | {name: model.factors[name] for name in keep})


def result(session: Session, trial: Trial, name: str) -> Evaluation:
    return session.memo(
        "evaluation", (trial, name), lambda: evaluate(trial.model, trial.cases, name, training=trial.training)
    )
