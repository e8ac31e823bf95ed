"""A run on a page: its transport bar and settings, and the stage that plays its keyframes."""

from collections.abc import Callable, Hashable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board.player.keyframes import Json
from bayesboard.board.player.playback import Playback, R
from bayesboard.editor.view import Setup
from bayesboard.runtime.components import component
from bayesboard.runtime.connection import connection, current, presentation
from bayesboard.runtime.streams import Stream
from bayesboard.views.binding import bind
from bayesboard.views.transport import on_screen, transport

_stage = component("views/stage.js", markup="board/player/stage")


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="player")


def folded_bar(setup: Setup, ready: bool) -> None:
    """Run alone, where a `Player` has it. It unfolds the run, and plays that if it is `ready`."""
    with _row():
        transport(setup["speed"].name, setup["speed"], folded="ready" if ready else "blocked")


class Player:
    """Draws the controls where it is made. `row` and both sorts of `settings` take more; `show` draws the stage."""

    def __init__(
        self, setup: Setup, unit: str = "Sample", bar: bool = True, length: int = 0, random: bool = True
    ) -> None:
        """`setup` has the fields of a `RunSetup`. Without the `bar`, only the settings are offered.

        A run that has a `length` of its own has no limit to set. If it is not `random` either, it has no settings.
        """
        self.setup, self.name = setup, setup["speed"].name
        self.most = length or setup["limit"].limits["max_value"]
        self.row = _row()
        with self.row:
            if bar:
                transport(self.name, setup["speed"])
            else:
                st.empty()  # The settings keep their place, and so stay open.
        self.limit, self.seed = length, 0
        if random:
            self._offer_settings(unit)

    def _offer_settings(self, unit: str) -> None:
        setup, limit = self.setup, self.setup["limit"]
        menu = self.row.popover("Settings", icon=":material/tune:", key="run-settings")
        panel = menu.container(width=round(400 * current().scale), gap="xsmall")
        self.settings, numbers = panel.container(gap="xsmall"), panel.container(horizontal=True)
        self.rare_settings = panel.container(gap="xsmall")
        with numbers:
            step = max(1, (limit.default or 1) // 10)
            self.limit = self.limit or bind(st.number_input, f"{unit} limit", limit, step=step)
            self.seed = bind(st.number_input, "Seed", setup["seed"])

    def show(
        self,
        start: Callable[[int], R],
        subject: Hashable,
        draw: Callable[[R, bool], Json],
        look: object,
        *,
        question: str = "",
        head_start: int = 0,
        on_drag: Callable[..., None] | None = None,
        on_move: Callable[[Json], None] | None = None,
        preview: Callable[[Json], Json] | None = None,
    ) -> R:
        """`start(seed)` makes the run, anew when `subject` changes. `look` stands for all else that `draw` depends on.

        Both are called outside this script, so they must not use Streamlit or the session. A run of the document
        names the `question`, so that it is never shown beside the graph of another.
        """
        setup, tab, subject = self.setup, connection(), (on_screen(self.name), subject, self.seed)
        count, first = setup.follow("samples", subject, min(head_start, self.limit)), None
        stream = tab.streams.get(setup.page)
        if stream is None or (stream.subject, stream.count) != (subject, count):
            stream = None
            tab.streams.pop(setup.page, None)
            playback = Playback(partial(start, self.seed), draw, self.limit, self.most)
            if count == setup["samples"].default:  # Else it may be far off, and the browser asks for it.
                first = playback.keyframe_at(count)
            stream = tab.streams[setup.page] = Stream(playback, subject, count, id(tab))
        stream.draw_as(draw, self.limit, look)
        run: R = stream.playback.run
        talk, idle = presentation(), run.settled and not run.samples  # As a race with no sampler is.
        presented = talk.note_run() if talk and not idle else None

        def rest(count: int) -> None:
            setup.set("samples", count)
            if presented:
                presented.moved = True

        stream.on_rest, stream.on_drag, stream.preview, tab.on_move = rest, on_drag, preview, on_move
        source = {"run": stream.token, "picture": stream.pictures, "count": count, "first": first, "question": question}
        data = {"name": on_screen(self.name), "presenting": current().projector, "source": source}
        _stage(key="stage", data=data | {"play": bool(presented and presented.asked)})
        return run
