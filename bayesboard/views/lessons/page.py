"""The frame of every lesson: topics and player above, presets and settings beside the plots."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor.memo import Cancelled
from bayesboard.runtime.connection import current
from bayesboard.text import markdown
from bayesboard.views.lessons.controls import Controls
from bayesboard.views.lessons.topic import Scene, Topic
from bayesboard.views.player import Player
from inference.continuous.runs import Run
from inference.errors import Refusal

_STYLE = Path(__file__).with_name("page.css").read_text("utf-8")


def show(lesson: str, *topics: Topic) -> None:
    st.html(f"<style>{_STYLE}</style>")
    top = st.container(key="lesson-top", horizontal=True, horizontal_alignment="distribute", gap="xsmall")
    by_title = {topic.title: topic for topic in topics}
    title = top.segmented_control(
        "Topic",
        list(by_title),
        default=topics[0].title,
        required=True,
        key=f"{lesson}-topic",
        label_visibility="collapsed",
        persist_state="session",
    )
    topic = by_title[title or topics[0].title]
    st.html(f'<p class="look">{topic.look}</p>')
    controls = Controls(topic.key, topic.settings)
    with st.container(key="projected-lesson" if current().projector else "lesson"):
        side, stage = st.container(key="lesson-side", gap="xsmall"), st.container(key="lesson-stage")
    try:
        with side:
            _presets(topic, controls)
            scene = topic.scene(controls)
        _play(topic, scene, controls, top, stage)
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


def _play(topic: Topic, scene: Scene, controls: Controls, top: DeltaGenerator, stage: DeltaGenerator) -> None:
    values = controls.values
    placed = topic.by_hand and values not in map(topic.values, topic.presets)

    def start(seed: int) -> Run:
        run = scene.start(seed)
        if not (was_reset or placed):
            run.advance(min(topic.head_start, player.limit))
        return run

    def draw(run: Run) -> None:
        with st.container(key="plots"):
            figures = scene.draw(run)
        st.html(figures.html())

    subject = tuple(value for name, value in values.items() if name not in topic.views)
    with top:
        player: Player[Run] = Player(topic.key, start, limit=topic.limit, most=topic.most, unit=topic.unit)
    seen = f"{topic.key}-resets-seen"
    was_reset, st.session_state[seen] = st.session_state.get(seen, 0) != player.intent.resets, player.intent.resets
    st.html(f"<style>.st-key-plots {{ grid-template: {scene.grid}; }}</style>")
    with stage:
        player.stream(draw, subject)
