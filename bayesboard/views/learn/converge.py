"""The Converge tab: cases stream from the open network, and the learned tables close in on its own."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.board.learn import converge
from bayesboard.board.learn.ridges import Lanes
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn_converge import Converge
from bayesboard.editor.timing import refuse_unfinished
from bayesboard.views import other_kind, quiz
from bayesboard.views.binding import bind, pager
from bayesboard.views.learn import shared
from bayesboard.views.learn.shared import Picture
from bayesboard.views.player import Player
from bayesboard.views.steps import frame
from inference.answer import Marginals, by_state
from inference.kinds import BAYES_NET, kind_of
from inference.learning.convergence import WEIGHING_CASES, Counting, Truth
from inference.structure import free_parameters


def show(session: Session) -> Picture:
    model, setup = session.document.model, Converge(session)
    if not kind_of(model).has_only_cpts or not model.variables:
        _offer_network(session)
        return Picture()
    refuse_unfinished(session)
    truth = session.memo("truth", model, lambda: Truth(model))
    if session.predict.is_revealed("everything") or quiz.predict(
        "the number of free parameters", free_parameters(model)
    ):
        _play(session, setup, truth)
    overlay = Overlay(
        roles=frame.lit("related", model.parents(setup.table)) | frame.lit("focus", [setup.table]),
        status="The cases ignore the evidence" * bool(session.document.evidence),
        exact=_marginals(session, truth),
        on_pick=partial(setup.set, "table"),
    )
    caption = "The cases come from this network." + frame.how(
        "" if session.projector else "Click a card for its table."
    )
    if not truth.is_exact:
        caption += (
            " It is too large for exact inference, so the divergence weighs each row by its share of "
            f"{WEIGHING_CASES:,} other cases."
        )
    return Picture(overlay, caption=caption)


def _play(session: Session, setup: Converge, truth: Truth) -> None:
    player = Player(setup, "Case")
    with player.settings:
        bind(st.selectbox, "Table", setup["table"], options=truth.model.titles)
    lanes = Lanes(truth, setup.table, session.scale)
    with player.row:
        pseudocount = shared.pseudocount(session)
    if lanes.pages > 1:
        with player.settings if session.projector else player.row:
            lanes = replace(lanes, page=pager("converge", lanes.pages, setup.table, max_visible_pages=1) - 1)
    look = setup.table, lanes.page, pseudocount, session.scale
    player.show(partial(Counting, truth), truth.model, converge.Picture(lanes, pseudocount, player.limit), look)


def _marginals(session: Session, truth: Truth) -> Marginals:
    if not truth.is_exact:
        return {}
    found = by_state(truth.model, {name: truth.table(truth.joint, name).sum(0) for name in truth.model.variables})
    return {name: belief for name, belief in found.items() if session.predict.shows(name)}


def _offer_network(session: Session) -> None:
    model = session.document.model
    lack = f"This is a {kind_of(model).title}." if model.variables else "This one has no variables yet."
    if other_kind.say(f"Watching tables converge needs a Bayes net to draw the cases from. {lack}"):
        if model.temporal_parents:
            other_kind.offer_unrolling(session)
        other_kind.offer_examples(session, BAYES_NET)
