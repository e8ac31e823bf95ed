"""One browser tab's state: the document and its history, what is selected, and results worth keeping."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NoReturn, TypeVar

import streamlit as st

from bayesboard import capacity, layout
from bayesboard.drafts import Draft, carry
from bayesboard.history import History, Work
from bayesboard.sheet import Sheet
from inference import edits
from inference.answer import Answer
from inference.document import Document, Node
from inference.errors import Refusal
from inference.examples import example_document
from inference.query import infer

FIRST_EXAMPLE = "sprinkler"

T = TypeVar("T")


class Cancelled(Refusal):
    """The user stopped a long job."""


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Literal["info", "error"] = "error"
    action: tuple[str, Callable[[], object]] | None = None


def refuse_paste(_: str) -> NoReturn:
    raise Refusal("Nothing was pasted, since the table had to be drawn again. Paste once more.")


@dataclass(eq=False)
class Handle:
    """Follows a node through a change of name, so that its controls carry on."""

    node: Node


@dataclass(eq=False)
class Session:
    """Plain Python, so gestures are testable without a browser and no rerun can interrupt one halfway."""

    history: History = field(default_factory=lambda: History(Work(example_document(FIRST_EXAMPLE), pristine=True)))
    left: dict[str, Work] = field(default_factory=dict)
    """By slot: documents that were open before, until the browser says that it has their last version."""
    chosen: Node | None = None
    inspected: Handle | None = None
    notice: Notice | None = None
    projector: bool = False
    restored: bool = False
    """Whether the browser has said what it had saved."""
    has_library: bool = False
    """Whether the browser has said that it has the canvas's code."""
    halted: bool = False
    """Long jobs stay cancelled until the document changes or the user resumes."""
    focus: Node | None = None
    constraints: str | None = None
    """As typed on the Count page. They belong to no document, but the browser keeps them too."""
    tab: str = "Table"
    hide_unary: bool = False
    fits: int = 0
    """Goes up when the canvas should fit the whole graph again."""
    jumps: int = 0
    """Goes up when the canvas should bring the selected node into view."""
    grids: int = 0
    """Goes up when the table editor must be made anew."""
    acknowledged: tuple[str, int] = ("", 0)
    """The page load that is sending gestures, and the number of the last one applied."""
    pages: int = 0
    """Counts the times that the whole page was drawn."""
    shortcut: bool = False
    """Whether the last of them allows a change of evidence to redraw only the answers."""
    on_pick: Callable[[str], object] | None = None
    presses: list[str] = field(default_factory=list)
    """Keys that wait for the page's stepper or player: "forward", "back" or "play"."""
    job: Callable[[], object] | None = None
    """Slow work that a callback has left for the next run, where it can show its progress."""
    flush: Callable[[], object] = lambda: None
    """Takes in cells that were typed just before another action."""
    paste: Callable[[str], None] = refuse_paste
    """Takes in a block that was pasted into the table on show."""
    unapplied: list[Draft] = field(default_factory=list)
    """Each entry into a table of parameters on show. They are not yet in the document, so undo takes them first."""
    _memos: dict[str, tuple[object, Any, Refusal | None]] = field(default_factory=dict)

    @property
    def work(self) -> Work:
        return self.history.present

    @property
    def document(self) -> Document:
        return self.work.document

    @property
    def scale(self) -> float:
        """How much larger type and strokes are drawn."""
        return 1.5 if self.projector else 1.0

    @property
    def selection(self) -> Node | None:
        """The node whose table is shown: the chosen one while it exists, else the table with most to show."""
        document = self.document
        if self.chosen in document.positions:
            return self.chosen
        tables = document.model.factors
        if tables:
            name = max(tables, key=lambda name: min(tables[name].table.size, 8))
            self.chosen = self.table_node(name)
            return self.chosen
        return next(iter(document.positions), None)

    def inspect(self, node: Node) -> Handle:
        if self.inspected is None or self.inspected.node != node:
            self.inspected = Handle(node)
        return self.inspected

    def table_node(self, name: str) -> Node:
        return Node("factor", name) if Node("factor", name) in self.document.positions else Node("variable", name)

    def jump_to(self, node: Node) -> None:
        self.chosen = node
        self.focus = self.focus and node
        self.jumps += 1

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """A refusal inside becomes a notice, and changes nothing."""
        try:
            yield
        except Refusal as refusal:
            self.notice = Notice(str(refusal))

    def tell(self, notes: Sequence[str]) -> None:
        if notes:
            self.notice = Notice(" ".join(notes), "info")

    def edit(self, change: Callable[..., Document], *arguments: object) -> None:
        """Apply `change(document, *arguments)` as one step of undo."""
        self.flush()
        with self.refusals():
            self.commit(change(self.document, *arguments))

    def commit(self, document: Document, drafts: Mapping[str, Draft] | None = None) -> None:
        """Typed cells that make their table valid go into it. Others are kept as they were typed."""
        drafts = dict(carry(self.work.drafts, self.document.model, document.model) if drafts is None else drafts)
        for name, draft in list(drafts.items()):
            if not (sheet := Sheet(document.model, name, draft)).problems:
                document = edits.set_table(document, name, sheet.values)
                del drafts[name]
        if document is not self.document or drafts != self.work.drafts:
            capacity.admit(document.model)
            work = replace(self.work, document=layout.placed(document), drafts=drafts, pristine=False)
            self._go(self.history.commit(work))

    def sheet(self, name: str) -> Sheet:
        return Sheet(self.document.model, name, self.work.drafts.get(name, {}))

    def type_cells(self, name: str, cells: Draft) -> None:
        self.commit(self.document, {**self.work.drafts, name: {**self.sheet(name).draft, **cells}})

    def open(self, work: Work) -> None:
        """Another document. Undo starts afresh, and the last one goes to the browser's list."""
        self.flush()
        capacity.admit(work.document.model)
        work = replace(work, document=layout.placed(work.document))
        if not self.work.pristine or self.history.future:
            self.left[self.work.slot] = self.work
        self.left.pop(work.slot, None)
        self._go(History(work))
        self.chosen = self.focus = None

    def take_presses(self) -> list[str]:
        presses, self.presses = self.presses, []
        return presses

    def undo(self) -> None:
        if self.unapplied:
            self.unapplied.pop()
        elif self.history.past:
            self._go(self.history.undo())
        else:
            self.tell(["There is nothing to undo here. Earlier documents are under Open, Recent."])

    def redo(self) -> None:
        self._go(self.history.redo())

    def _go(self, history: History) -> None:
        self.history, self.notice, self.halted = history, None, False

    @property
    def subject(self) -> Hashable:
        """Changes whenever the answers may: with the model or the evidence, not with positions."""
        return self.document.model, frozenset(self.document.evidence.items())

    def memo(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        """The last result (or refusal) kept under `name`, computed again only when `inputs` differ."""
        kept = self._memos.get(name)
        if kept is None or kept[0] != inputs or (isinstance(kept[2], Cancelled) and not self.halted):
            del kept
            self.forget(name)
            try:
                self._memos[name] = (inputs, compute(), None)
            except Refusal as refusal:
                self._memos[name] = (inputs, None, type(refusal)(*refusal.args))  # Not its frames and their tables.
        _, result, refused = self._memos[name]
        if refused:
            raise type(refused)(*refused.args)
        return result

    def kept(self, name: str) -> object:
        return self._memos[name][1] if name in self._memos else None

    def forget(self, name: str) -> None:
        self._memos.pop(name, None)

    def exact(self) -> Answer:
        """The current exact posterior. Raises a refusal if there is none."""
        return self.memo("exact", self.subject, lambda: infer(self.document.model, self.document.evidence))


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
    return st.session_state.session
