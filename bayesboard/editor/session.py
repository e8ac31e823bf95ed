"""One user's work: the document and its history, and what goes with them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bayesboard.editor import case_names, layout, renaming, setups
from bayesboard.editor.cells import Cells
from bayesboard.editor.drafts import Draft, carry
from bayesboard.editor.history import History, Work
from bayesboard.editor.learn import source
from bayesboard.editor.learn.held import Held
from bayesboard.editor.likeness import fingerprint
from bayesboard.editor.memo import Memo
from bayesboard.editor.notices import Notice
from bayesboard.editor.predict import Predict, Score
from bayesboard.editor.selection import Selection
from bayesboard.editor.setups.cases import Cases
from bayesboard.editor.setups.slices import Slices
from bayesboard.editor.sheet import Sheet
from bayesboard.editor.table_choice import TableChoice
from bayesboard.editor.view import View
from inference import edits
from inference.answer import Answer
from inference.decisions.fixing import with_payoffs
from inference.decisions.solution import Solution, decide
from inference.distributions import is_distribution, outline
from inference.document import Document, Node
from inference.errors import Refusal
from inference.evidence import Evidence
from inference.examples import example_document
from inference.kinds import kind_of
from inference.model import Model, refuse_dynamic
from inference.query import infer
from inference.temporal.tracking import Track, track

if TYPE_CHECKING:
    from bayesboard.editor.presentation import Presentation

FIRST_EXAMPLE = "sprinkler"


def _smoothed(found: Track, t: int) -> Answer:
    return Answer("exact", {name: series[t] for name, series in found.smoothed.items()}, found.log_z)


@dataclass(eq=False)
class Session:
    """Plain Python, so gestures are testable without a browser and no rerun can interrupt one halfway."""

    history: History = field(default_factory=lambda: History(Work(example_document(FIRST_EXAMPLE), pristine=True)))
    left: dict[str, Work] = field(default_factory=dict)
    """By slot: documents that were open before, until the browser says that it has their last version."""
    view: View = field(default_factory=View)
    destination: str | None = None
    """The page that a file or link has asked for, until the host has gone there."""
    cells: Cells = field(default_factory=Cells)
    memo: Memo = field(default_factory=Memo)
    notice: Notice | None = None
    score: Score = field(default_factory=Score)
    admit: Callable[[Document], None] = lambda _: None
    """The host may refuse a document that it has no room for."""
    admit_cases: Callable[[object, int], None] = lambda _, __: None
    """Or cases, which take so many bytes for as long as that object lives."""
    held: Held | None = None
    """Cases to learn from. They belong to the tab, so no link, file or scene has them."""
    projector: bool = False
    constraints: str | None = None
    """As typed on the Count page. They belong to no document, but the browser keeps them too."""
    on_mark: Callable[[str, str], object] | None = None
    on_pick: Callable[[str], object] | None = None
    presses: list[str | int] = field(default_factory=list)
    """Moves that wait for the page's stepper: "forward", "back" or the index of a step."""
    chosen_scene: int = 0
    scene_before: Document | None = None
    """In a scene: the one before it, if the bars begin with ghosts of its answers."""
    last_deck: Work | None = None
    """The last document with scenes that was open before, so that another model can be added to it."""
    presentation: "Presentation | None" = None
    """While there is one, its scene's session is on screen, and this one waits."""

    def __post_init__(self) -> None:
        self.selection = Selection(self)

    @property
    def work(self) -> Work:
        return self.history.present

    @property
    def document(self) -> Document:
        return self.work.document

    @property
    def predict(self) -> Predict:
        return Predict(self)

    @property
    def scale(self) -> float:
        """How much larger type and strokes are drawn."""
        return 1.5 if self.projector else 1.0

    @property
    def selected(self) -> Node | None:
        """The node whose table is shown: the chosen one while it exists, else the table with most to show."""
        document = self.document
        if self.selection.chosen in document.positions:
            return self.selection.chosen
        tables = document.model.factors
        if tables:
            name = max(tables, key=lambda name: min(tables[name].table.size, 8))
            self.selection.chosen = self.table_node(name)
            return self.selection.chosen
        return next(iter(document.positions), None)

    def table_node(self, name: str) -> Node:
        return kind_of(self.document.model).holder(self.document.model.node_of(name))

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

    def accept_offer(self) -> None:
        """Do what the notice offers."""
        notice, self.notice = self.notice, None
        if notice and notice.action:
            with self.refusals():
                notice.action[1]()

    def edit(self, change: Callable[..., Document], *arguments: object) -> None:
        """Apply `change(document, *arguments)` as one step of undo."""
        if self.notice and self.notice.tone == "error":
            self.notice = None  # Even if this changes nothing, it is not what was refused.
        self.cells.flush()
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
            self.admit(document)
            document = case_names.refreshed(self.document, document)
            work = replace(self.work, document=layout.placed(document), drafts=drafts, pristine=False)
            self._go(self.history.commit(work))

    def describe(self, title: str | None = None, description: str | None = None) -> None:
        """As one step of undo. A title cannot be blank."""
        old = self.document
        new = (title or "").strip() or old.title, old.description if description is None else description
        if new != (old.title, old.description):
            self.commit(replace(old, title=new[0], description=new[1]))

    def count_as_work(self) -> None:
        """An example is kept from now on, as if it had been edited. This is no step of undo."""
        if self.work.pristine:
            self.history = replace(self.history, present=replace(self.work, pristine=False))

    def sheet(self, name: str) -> Sheet:
        return Sheet(self.document.model, name, self.work.drafts.get(name, {}))

    def type_cells(self, name: str, cells: Draft) -> None:
        self.commit(self.document, {**self.work.drafts, name: {**self.sheet(name).draft, **cells}})

    def open(self, work: Work) -> None:
        """Another document, with its view. Undo starts afresh, and the last one goes to the browser's list."""
        self.cells.flush()
        for document in (work.document, *(scene.document for scene in work.document.scenes)):
            self.admit(document)
        view = work.document.view  # From now on it is the session's, and no business of undo.
        work = replace(work, document=layout.placed(replace(work.document, view={}) if view else work.document))
        if not self.work.pristine or self.history.future:
            self.set_aside(self.work)
        self.left.pop(work.slot, None)
        self.last_deck = None if work.document.scenes else self.work if self.document.scenes else self.last_deck
        self.chosen_scene, self.presentation = 0, None
        self._show(History(work))
        setups.adopt(self, view)
        self.destination = setups.page_of(view) if setups.page_of(view) in setups.PAGES else None

    def set_aside(self, work: Work) -> None:
        """For the browser to list among the recent documents."""
        self.left[work.slot] = work

    def step_after_presses(self, index: int, count: int) -> int:
        for press in self.presses:
            wanted = press if isinstance(press, int) else index + (1 if press == "forward" else -1)
            index = max(0, min(wanted, count - 1))
        return index

    def undo(self) -> None:
        if self.cells.unapplied:
            self.cells.unapplied.pop()
        elif self.history.past:
            self._go(self.history.undo())
        else:
            self.tell(["There is nothing to undo here. Earlier documents are under Open, Recent."])

    def redo(self) -> None:
        self._go(self.history.redo())

    def _go(self, history: History) -> None:
        work, before, cases, subject = self.work, self.document.model, list(self.document.cases), self.subject
        self._show(history)
        if self.document.model is not before:
            Cases(self).follow_names(cases)
        for change in renaming.between(before, self.document.model):
            setups.follow_renaming(self, change)
            source.follow_renaming(self, change)
        TableChoice(self).follow_edit(work)
        if self.subject != subject:
            setups.restart_positions(self, sparing=self.view.on_screen)

    def _show(self, history: History) -> None:
        self.history, self.notice, self.memo.halted = history, None, False

    @property
    def subject(self) -> Hashable:
        """Changes whenever the answers may: with the model, the evidence or the timeline, not with positions."""
        document = self.document
        return document.model, frozenset(document.evidence.items()), fingerprint(document.timeline)

    @property
    def slice(self) -> int:
        """The one that the cards show and the timeline marks. It is 0 unless the network is dynamic."""
        return min(Slices(self).slice, self.document.timeline.slices - 1) if self.document.model.temporal_parents else 0

    @slice.setter
    def slice(self, t: int) -> None:
        Slices(self).slice = max(0, min(t, self.document.timeline.slices - 1))

    @property
    def findings(self) -> Evidence:
        """What the cards show: the document's evidence, and what was observed in their slice."""
        return {**self.document.evidence, **self.document.timeline.at(self.slice)}

    @property
    def question(self) -> str:
        """The subject and the slice, as the browser can compare them."""
        return f"{hash((self.subject, self.slice)):x}"

    @property
    def distribution(self) -> Document:
        """What the algorithms take: the document or, only to be read, a decision network with its best policy fixed.

        Its model stays the same one for as long as the subject does. Raises a refusal if there is no such policy, and
        for a dynamic network.
        """
        document = self.document
        if is_distribution(document.model):
            return document
        refuse_dynamic(document.model)
        model = self.memo("fixed", self.subject, lambda: with_payoffs(document.model, self.solution().fixed))
        return self.memo("distribution", document, lambda: replace(document, cases={}).with_model(model))

    def lacks_distribution(self) -> Refusal | None:
        """Why there is none, so that no method can answer."""
        try:
            _ = self.distribution
        except Refusal as refusal:
            return refusal
        return None

    @property
    def outline(self) -> Model:
        """The distribution's variables, for set-ups and menus, which must work where nothing can be solved."""
        return outline(self.document.model)

    def exact(self) -> Answer:
        """The posterior of the distribution, or of the slice given all slices' evidence. Raises a refusal if none."""
        if self.document.model.temporal_parents:
            return self.memo("exact", (self.subject, self.slice), lambda: _smoothed(self.track(), self.slice))
        return self.memo("exact", self.subject, lambda: infer(self.distribution.model, self.distribution.evidence))

    def track(self) -> Track:
        """Of the dynamic network that is open. It, or a result that is read from it, raises a refusal if none."""
        document = self.document
        return self.memo(
            "track", self.subject, lambda: track(document.model, document.observations, document.timeline.slices)
        )

    def solution(self) -> Solution:
        """Of the decision network that is open. Raises a refusal if there is none."""
        return self.memo("solution", self.subject, lambda: decide(self.document.model, self.document.evidence))
