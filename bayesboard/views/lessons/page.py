"""The frame of every lesson: topics and player above, presets and settings beside the plots."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board.player.keyframes import Json
from bayesboard.editor.fields import Choice, Number, Position, incidental
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.setups.run import RunSetup
from bayesboard.editor.speeds import SPEEDS
from bayesboard.editor.view import Setup
from bayesboard.runtime import styles
from bayesboard.runtime.connection import current
from bayesboard.text import markdown
from bayesboard.views.binding import choose
from bayesboard.views.lessons.controls import Controls
from bayesboard.views.lessons.topic import Scene, Topic
from bayesboard.views.player import Player
from bayesboard.views.steps.frame import how
from inference.errors import Refusal

_STYLE = Path(__file__).with_name("page.css")


def show(lesson: str, *topics: Topic) -> None:
    styles.add(_STYLE)
    top = st.container(key="lesson-top", horizontal=True, horizontal_alignment="distribute", gap="xsmall")
    by_title = {topic.title: topic for topic in topics}
    topic = by_title[choose(top, "Topic", Setup(current(), lesson, {"topic": Choice(list(by_title))})["topic"])]
    st.html(f'<p class="look">{topic.look}{how(topic.to_try)}</p>')
    controls = Controls(Setup(current(), lesson, topic.settings, "" if topic.shared else f"{topic.key}."))
    with st.container(key="projected-lesson" if current().projector else "lesson"):
        side, stage = st.container(key="lesson-side", gap="xsmall"), st.container(key="lesson-stage")
    try:
        with side:
            _presets(topic, controls)
            scene = topic.scene(controls)
        _play(lesson, topic, scene, controls.values, top, stage)
    except Cancelled:
        raise
    except Refusal as refusal:
        stage.error(markdown(refusal), icon=":material/error:")


def _presets(topic: Topic, controls: Controls) -> None:
    for works, kind in ((True, "works"), (False, "fails")):
        with st.container(key=f"presets-{kind}", gap=None):
            st.html(f'<p class="{kind}">This {kind}</p>')
            for number, preset in enumerate(topic.presets):
                if preset.works == works:
                    values = topic.values(preset)
                    st.button(
                        preset.title,
                        f"preset-{topic.key}-{number}",
                        on_click=controls.change,
                        kwargs=values,
                        type="secondary" if values == controls.values else "tertiary",
                        width="stretch",
                    )


def _play(
    lesson: str, topic: Topic, scene: Scene, values: dict[str, Any], top: DeltaGenerator, stage: DeltaGenerator
) -> None:
    session = current()
    fields = {**RunSetup.fields, "limit": Number(topic.limit, 1, topic.most), "samples": Position(topic.most)}
    fields["speed"] = incidental(Choice(list(SPEEDS), topic.speed))
    with top:
        setup = Setup(session, lesson, fields, f"{topic.key}.")
        player = Player(setup, topic.unit, length=0 if topic.random else topic.limit, random=topic.random)
    placed = topic.by_hand and values not in map(topic.values, topic.presets)
    subject = scene.subject, *(value for name, value in values.items() if name not in topic.views)
    draw, head_start = partial(scene.picture, session.scale), 0 if placed else topic.head_start
    preview = scene.moved and partial(_preview, scene.moved, player.seed, min(head_start, player.limit), session.scale)
    with stage:
        player.show(
            scene.start,
            subject,
            draw,
            (values, session.scale),
            head_start=head_start,
            on_drag=scene.on_drag,
            on_move=scene.on_move,
            preview=preview,
        )


def _preview(moved: Callable[[Json], Scene], seed: int, count: int, scale: float, move: Json) -> Json:
    scene = moved(move)
    run = scene.start(seed)
    run.advance(count)
    return scene.picture(scale, run, False)
