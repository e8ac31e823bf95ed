"""Independence both ways: from the paths of the graph, and from the numbers."""

from collections.abc import Hashable
from contextlib import suppress

import numpy as np
import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.editor.guesses import State
from bayesboard.editor.session import Session
from bayesboard.editor.setups.ask import Independent
from bayesboard.runtime.connection import current, is_recorded, presentation
from bayesboard.text import markdown, plain, plural
from bayesboard.views import quiz, stepper
from bayesboard.views.ask import cards, controls, implied, paths, premises, typeset
from bayesboard.views.ask.cards import Picture
from bayesboard.views.binding import bind
from bayesboard.views.steps import frame, maths, tables
from bayesboard.views.steps.terms import multiplied
from inference import structure
from inference.errors import Refusal
from inference.evidence import Evidence
from inference.kinds import kind_of
from inference.language.question_parser import Question
from inference.model import Model
from inference.probability import Independence, independence


def show(session: Session) -> Picture:
    setup = Independent(session)
    if setup.show == "implied":
        with frame.row():
            bind(st.selectbox, "About", setup["about"])
            controls.view(setup)
        model = premises.distribution(session, {})
        return Picture(implied.show(setup, model), model)
    with frame.row():
        x, y = bind(st.selectbox, "Is", setup["x"]), bind(st.selectbox, "independent of", setup["y"])
        given = bind(st.multiselect, "given", setup["given"], placeholder="Click in the graph")
        evidence = controls.evidence(setup, apart_from=[x, y])
        controls.view(setup)

    def toggle(name: str) -> None:
        setup.given = tuple(n for n in setup.given if n != name) if name in setup.given else (*setup.given, name)

    # The other findings may follow from a decision, so that stays taken.
    model = premises.distribution(session, evidence and {**premises.options_taken(session), **evidence})
    subject = (session.document.model, x, y, given, frozenset(evidence.items()))
    found = session.memo("separation", subject, lambda: structure.separation(model, x, y, given, evidence))
    roles = frame.lit("related", [*given, *evidence]) | frame.lit("focus", [x, y])
    badges = dict.fromkeys(frame.lit("related", [*given, *evidence]), "given")

    def numbers() -> Independence:
        return session.memo("independence", subject, lambda: independence(model, x, y, given, evidence))

    if session.predict.on:
        holds = found.separated
        with suppress(Refusal):
            holds = numbers().holds
        if not _guessed(holds, subject):
            return cards.given(session, model, Overlay(roles, badges, on_pick=toggle), Question(""), evidence)
    links = []
    if path := _show_paths(setup, model, found, subject):
        links = paths.links([path])
        roles = frame.lit("good", [j.name for j in path.junctions if not path.blockers]) | roles
        roles |= (blockers := frame.lit("bad", [junction.name for junction in path.blockers]))
        badges |= dict.fromkeys(blockers, "blocks")
    try:
        _show_numbers(model, numbers(), [*given, x, y], evidence, found.separated)
    except Refusal as refusal:
        st.markdown(f"**By the numbers: not known.** {markdown(refusal)}")
    return cards.given(session, model, Overlay(roles, badges, links, on_pick=toggle), Question(""), evidence)


def _guessed(holds: bool, subject: Hashable) -> bool:
    if is_recorded():
        return quiz.predict("whether they are independent", State(("yes", "no"), int(not holds)), subject)
    options, key = ["Independent", "Dependent"], f"ask-guess-{hash(subject):x}"

    def score() -> None:
        current().score.note(subject, (st.session_state[key] == options[0]) == holds)

    if current().predict.is_revealed(subject):
        return True
    if guess := st.segmented_control("Your prediction", options, key=key, on_change=score):
        right = (guess == options[0]) == holds
        st.markdown(":green[:material/check_circle: Right.]" if right else ":orange[:material/cancel: Not right.]")
    elif talk := presentation():
        talk.questions.append(subject)
    return bool(guess)


def _show_paths(
    setup: Independent, model: Model, found: structure.Separation, subject: Hashable
) -> structure.Path | None:
    prefix = "d-" if kind_of(model).directed else ""
    if not found.separated:
        st.markdown(f"**By the graph: not {prefix}separated.** A path is active, so they may be dependent.")
    else:
        reason = "Every path is blocked" if found.paths else "No path joins them"
        st.markdown(f"**By the graph: {prefix}separated.** {reason}, so they are independent whatever the numbers.")
    if not found.paths:
        return None
    count = len(found.paths)
    path = found.paths[stepper.stepper(setup, "path", count, subject, noun="Path", brief=True) if count > 1 else 0]
    with st.container(key="arithmetic", gap="xxsmall"):
        st.markdown(f"{'Blocked' if path.blockers else 'Active'}: {markdown(paths.written(model, path))}")
        if reasons := [_reason(junction) for junction in (path.blockers or path.junctions)[:6]]:
            st.caption(markdown(" ".join(reasons)))
    if not found.complete:
        st.caption(f"The search lists {plural(len(found.paths), 'path')}; the verdict covers them all.")
    return path


def _reason(junction: structure.Junction) -> str:
    name, kind, blocks, opened_by = junction
    if kind != "collider":
        role = "" if kind == "undirected" else f", the middle of a {kind},"
        return f"{name}{role} is {'given, so it blocks' if blocks else 'not given'}."
    if blocks:
        return f"{name} is a collider with nothing given at or below it, so it blocks."
    return f"{name} is a collider, opened because {'it' if opened_by == name else opened_by} is given."


def _show_numbers(model: Model, found: Independence, names: list[str], evidence: Evidence, separated: bool) -> None:
    *given, x, y = map(maths.name, names)
    context, holds = typeset.context(evidence), found.holds
    joint, first, second = (context.probability(event, given) for event in ([x, y], [x], [y]))
    equation = maths.inline(" ".join([multiplied([joint]), "=" if holds else r"\neq", multiplied([first, second])]))
    if holds:
        remark = "" if separated else " The graph does not promise this: it comes from these particular numbers."
        st.markdown(f"**By the numbers: independent.** {equation} in every row.{remark}")
    else:
        gap = np.nanmax(np.abs(np.exp(found.joint) - np.exp(found.product)))
        st.markdown(f"**By the numbers: dependent.** {equation} in the marked rows, by up to {plain(gap, 3)}.")
    rest = " | …" * bool(given or evidence)
    columns = {f"P({names[-2]}{rest})": found.of_x, f"P({names[-1]}{rest})": found.of_y}
    tables.show_table(
        "independence",
        [model.variables[name] for name in names],
        columns | {"product": found.product, "joint": found.joint},
        logs=True,
        marked=found.differs,
        page_rows=12,
    )
