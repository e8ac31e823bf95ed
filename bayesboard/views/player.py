"""Run, Pause, Step and Reset, with speed, limit and seed: the same controls over every kind of run."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Generic

import streamlit as st

from bayesboard.board.playback import SPEEDS, Playback, R
from bayesboard.runtime import launch, pacer
from bayesboard.runtime.connection import current
from bayesboard.runtime.jobs import Watcher
from bayesboard.runtime.scheduler import turn
from bayesboard.views.binding import refusals_shown
from inference import budget
from inference.errors import Refusal

MOST_SAMPLES = 100_000_000


@dataclass
class _Intent:
    """What the buttons asked for. It outlives a run, so new evidence restarts without a second click on Run."""

    playing: bool = False
    steps: int = 0
    resets: int = 0
    finished: bool = False
    """Whether the run on screen is at its end. Run and Step then begin it again."""

    def play(self, on: bool) -> None:
        if on and self.finished:
            self.reset()
        self.playing = on

    def step(self) -> None:
        if self.finished:
            self.reset()
        self.playing = False
        self.steps += 1

    def reset(self) -> None:
        self.playing = self.finished = False
        self.resets += 1


class Player(Generic[R]):
    """Draws the controls where it is made; `stream` then draws the frames.

    `start(seed)` makes the run, again whenever the seed changes. `settings` adds to the folded panel.
    """

    def __init__(
        self,
        key: str,
        start: Callable[[int], R],
        *,
        limit: int = 100_000,
        most: int = MOST_SAMPLES,
        unit: str = "Sample",
        disabled: bool = False,
    ) -> None:
        self.key, self.start, self.disabled = key, start, disabled
        self.intent: _Intent = st.session_state.setdefault(f"{key}-intent", _Intent())
        self.playback: Playback[R] | None = None
        self.row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"player-{key}")
        self._buttons(disabled)
        projector = current().projector
        beside = None if projector else self.row.container(width=140)
        self.settings = self.row.popover("Settings", icon=":material/tune:", key=f"{key}-settings")
        self.speed = (beside or self.settings).selectbox(
            "Speed",
            list(SPEEDS),
            index=2,
            key=f"{key}-speed",
            label_visibility="visible" if projector else "collapsed",
            icon=":material/speed:",
            filter_mode=None,
            persist_state="session",
        )
        with self.settings.container(horizontal=True, width=round(340 * current().scale)):
            self.limit = st.number_input(
                f"{unit} limit", 1, most, limit, step=max(1, limit // 10), key=f"{key}-limit", persist_state="session"
            )
            self.seed = st.number_input("Seed", 0, 2**32 - 1, 1, key=f"{key}-seed", persist_state="session")

    def _buttons(self, disabled: bool) -> None:
        intent, key = self.intent, self.key
        for name in current().take_presses():
            if name == "play" and not disabled:
                intent.play(not intent.playing)
            elif name == "forward" and not disabled:
                intent.step()
        playing = intent.playing and not disabled
        label, icon = ("Pause", ":material/pause:") if playing else ("Run", ":material/play_arrow:")
        width = round(88 * current().scale)
        self.row.button(
            label,
            f"{key}-play",
            None,
            intent.play,
            (not playing,),
            icon=icon,
            type="primary",
            disabled=disabled,
            width=width,
        )
        self.row.button("Step", f"{key}-step", on_click=intent.step, icon=":material/skip_next:", disabled=disabled)
        self.row.button("Reset", f"{key}-reset", on_click=intent.reset, icon=":material/replay:", disabled=disabled)

    def stream(self, draw: Callable[[R], object], subject: Hashable) -> None:
        """Call `draw(run)` now and for every frame. A change in `subject` restarts the run."""
        intent, session = self.intent, current()
        try:
            # One run at a time for each user, whatever the page.
            playback = self.playback = session.memo(
                "playback",
                (self.key, subject, self.seed, intent.resets),
                lambda: Playback(self.start(self.seed), self.limit, SPEEDS[self.speed]),
            )
        except Refusal:
            intent.steps = 0
            raise
        playback.limit, playback.duration = self.limit, SPEEDS[self.speed]
        playback.owed, intent.steps = playback.owed + intent.steps, 0
        if intent.playing and not playback.playing and not self.disabled:
            playback.play()
        playback.playing = intent.playing and not self.disabled

        def on_tick() -> None:
            playback.due = True

        @st.fragment
        def frame() -> None:
            with turn() if playback.due else nullcontext():  # The answer to a click does not queue behind frames.
                paint()

        def paint() -> None:
            pacer.catch_up()
            was_playing = playback.playing
            body, watcher = st.container(gap="xsmall"), Watcher(session)
            with budget.allow(launch.memory(), watcher), session.refusals():
                try:
                    playback.advance(pacer.work_seconds(not playback.duration) if playback.due else 0.05)
                except Refusal:
                    playback.playing = False
                    raise
            intent.finished = playback.finished
            if was_playing and not playback.playing:
                intent.playing = False
                st.rerun()  # Pause turns back into Run.
            watcher.finish()
            with body, refusals_shown():
                draw(playback.run)
            pacer.ask_again(self.key, pacer.FRAME_SECONDS if playback.playing else None, on_tick)

        frame()
