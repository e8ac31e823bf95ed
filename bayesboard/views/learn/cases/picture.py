"""What the canvas shows beside the cases."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace

import numpy as np

from bayesboard.board.graph.overlay import Overlay
from bayesboard.editor import layout
from bayesboard.editor.session import Session
from bayesboard.views.learn.shared import Picture
from bayesboard.views.steps import frame
from inference.answer import Marginals
from inference.document import Document
from inference.factor import Factor
from inference.learning.cases.matching import Matching
from inference.learning.reading import observable
from inference.model import BayesNet

_MOST_CARDS = 12


def of_model(
    session: Session,
    seen: Container[str] | None = None,
    lit: Iterable[str] = (),
    on_pick: Callable[[str], object] = lambda _: None,
) -> Picture:
    """Without its evidence, which has no bearing on cases. Variables that are not `seen` fade."""
    own, model = session.document, session.document.model
    document = session.memo("without evidence", own, lambda: replace(own, evidence={}, cases={}))
    unseen = [] if seen is None else [variable.name for variable in observable(model) if variable.name not in seen]
    caption = f"No column: {frame.some([model.titles[name] for name in unseen])}." if unseen else ""
    return Picture(
        Overlay(frame.lit("faded", unseen) | frame.lit("focus", lit), plain=True, status="", on_pick=on_pick),
        document,
        None,
        caption,
    )


def of_columns(session: Session, matching: Matching, lit: Iterable[str], on_pick: Callable[[str], object]) -> Picture:
    """Variables with no arcs yet. Their bars are the shares of the cases."""
    plain = len(matching.used_as("new")) > _MOST_CARDS
    document, shares = session.memo("cases: columns", matching, lambda: _unconnected(matching, plain))
    overlay = Overlay(frame.lit("focus", lit), plain=plain, status="", exact=shares, on_pick=on_pick)
    return Picture(overlay, document, hash(tuple(document.model.variables.values())), "The columns, with no arcs yet.")


def _unconnected(matching: Matching, plain: bool) -> tuple[Document, Marginals]:
    weights = matching.weights
    variables, tables = [], {}
    for match in matching.matches:
        if variable := match.variable:
            uses: np.ndarray = match.column.uses
            if weights is not None:
                uses = np.bincount(match.column.cells, np.where(weights > 0, weights, 0), len(uses))
            counts: np.ndarray = np.bincount(match.codes[match.codes >= 0], uses[match.codes >= 0], len(variable))
            counts = counts if counts.any() else np.ones(len(variable))
            variables.append(variable)
            tables[variable.name] = Factor([variable.name], counts / counts.sum())
    shares = {v.name: dict(zip(v.states, tables[v.name].table.tolist(), strict=True)) for v in variables}
    return layout.arranged(Document(BayesNet(variables, tables)), plain), shares
