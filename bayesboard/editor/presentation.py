"""Presenting a deck. Each scene is shown in a session of its own, so playing with it changes nothing that is kept."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bayesboard.editor import scenes
from bayesboard.editor.history import History, Work
from bayesboard.editor.layout import placed
from bayesboard.editor.likeness import scene_before
from bayesboard.editor.predict import Score
from bayesboard.editor.session import Session
from inference.document import Scene

_JUMPS = {"next": 1, "previous": -1}


@dataclass
class Trace:
    """What a page's stepper shows."""

    name: str
    start: int
    index: int
    count: int


@dataclass
class Run:
    """Playing it is its one step."""

    asked: bool = False
    moved: bool = False
    """Whether it has left the count that it began at, perhaps by the page's own buttons."""


class Presentation:
    """The presses "forward" and "back" go through a scene's own steps first. "next" and "previous" skip them.

    Under Predict, revealing the answer is a step forward.
    """

    def __init__(self, author: Session, index: int = 0) -> None:
        self.scenes, self.score, self._admit = author.document.scenes, Score(), author.admit
        self._held, self._admit_cases = author.held, author.admit_cases
        self.presses = deque[str]()
        """They wait for their scene to be drawn, since only its page knows what steps it has."""
        self._show(max(0, min(index, len(self.scenes) - 1)))

    @property
    def scene(self) -> Scene:
        return self.scenes[self.index]

    def _show(self, index: int) -> None:
        document = self.scenes[index].document
        history = History(Work(placed(replace(document, title=self.scenes[index].title, view={})), pristine=True))
        self.session = Session(history, score=self.score, admit=self._admit, projector=True)
        self.session.held, self.session.admit_cases = self._held, self._admit_cases
        self.session.scene_before = scene_before(self.scenes, index)
        self.session.view.page = scenes.take_view(self.session, document.view)
        self.index, self._is_drawn = index, False
        self.steps: Trace | Run | None = None
        self.questions: list[Hashable] = []

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Around the page, which calls `note_trace` or `note_run`, and adds the `questions` that it asks."""
        self._has_steps, self.questions = False, []
        try:
            yield
        except Exception:
            self.steps, self._is_drawn = None, True  # A page that fails must not hold up the rest of the talk.
            raise
        self.steps, self._is_drawn = self.steps if self._has_steps else None, True

    def note_trace(self, name: str, index: int, count: int) -> None:
        start = self.steps.start if isinstance(self.steps, Trace) and self.steps.name == name else index
        self.steps, self._has_steps = Trace(name, start, index, count), True

    def note_run(self) -> Run:
        run = self.steps if isinstance(self.steps, Run) else Run()
        self.steps, self._has_steps = run, True
        return run

    def follow_presses(self) -> bool:
        """As many as can be followed without drawing. Says whether the page is out of date."""
        waiting = len(self.presses)
        while self.presses and (self._is_drawn or self.presses[0] in _JUMPS):
            press = self.presses.popleft()
            if press in _JUMPS or not self._step(press):
                index = self.index + _JUMPS.get(press, 1 if press == "forward" else -1)
                if 0 <= index < len(self.scenes):
                    self._show(index)
        return len(self.presses) < waiting

    def _step(self, press: str) -> bool:
        """Says whether the scene had a step of its own that way."""
        hiding = self.session.predict
        if press == "forward" and (hidden := hiding.still_hidden(self.questions)):
            hiding.reveal(hidden[:1])
            self._is_drawn = False  # The answer may bring another question.
            return True
        match self.steps:
            case Trace(_, start, index, count):
                index = self.session.step_after_presses(index, count)
                if index in ((count - 1,) if press == "forward" else (0, start)):
                    return False
                self.session.presses.append(press)
                self._is_drawn = not hiding.on  # So may a step.
            case Run(False, False) as run if press == "forward":
                run.asked = True
            case Run(asked, moved) if press == "back" and (asked or moved):
                self._show(self.index)
            case _:
                return False
        return True


def start(author: Session, index: int = 0) -> None:
    author.cells.flush()
    if author.document.scenes:
        author.presentation, author.notice = Presentation(author, index), None


def press(author: Session, name: str) -> None:
    """Presses that come after "leave" have nowhere to go."""
    if name == "leave":
        author.presentation = None
    elif author.presentation:
        author.presentation.presses.append(name)
        author.presentation.follow_presses()
