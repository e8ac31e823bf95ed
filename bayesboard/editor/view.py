"""What is on screen, as plain data: the page, Predict, and each page's set-up. Reloads, links and files store it.

A page declares its set-up once. Only values that differ from their defaults are kept:

    class Eliminate(Setup, page="eliminate"):
        query = Names(most=6)
        rule = Choice(RULES)
        prune = Switch(True)
        step = Position()

    setup = Eliminate(session)
    setup.rule = "min-degree"
    bind(st.toggle, "Prune", setup["prune"])        # views/binding.py
    setup.follow("step", subject)                   # back to the start if the subject is new

Several classes may name one page. A set-up can also be made from a dict of fields or bare defaults, with a prefix
that keeps it apart from others on its page:

    setup = Setup(session, "metropolis", {"step": 1.0, "start": (0.0, 0.0), "target": Choice(TARGETS)}, "walk.")
    setup.update(step=2.4)
    setup.values()

Links are untrusted, and the model changes under a view. So each value is checked as it is read: one that does not fit
reads as its default. It stays stored, and comes back if undo makes it fit again.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from bayesboard.editor.fields import Field, Position, as_field

if TYPE_CHECKING:
    from bayesboard.editor.session import Session

T = TypeVar("T")


@dataclass(eq=False)
class View:
    page: str = "workbench"
    predict: bool = False
    setups: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By page and name, as JSON holds them."""
    subjects: dict[tuple[str, str], tuple[Hashable, int]] = field(default_factory=dict)
    """What each position is a position in, and its start. This is not stored."""
    on_screen: set[tuple[str, str]] = field(default_factory=set)
    """The positions that the open page shows, and so will hold against their subjects when it is next drawn."""
    revision: int = 0
    """Goes up with every change that is stored."""
    token: str = field(default_factory=lambda: token_hex(8))
    """Tells these revisions from those of an earlier server process."""
    _followed: set[tuple[str, str]] = field(default_factory=set)

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Around a whole page. If it is cut short, what was on screen is taken to be there still."""
        self._followed = set()
        yield
        self.on_screen = set(self._followed)

    def note_shown(self, address: tuple[str, str]) -> None:
        self.on_screen.add(address)
        self._followed.add(address)

    def stored(self, page: str, name: str) -> Any:
        return self.setups.get(page, {}).get(name)

    def load(self, data: Mapping[str, Any], pages: Collection[str]) -> None:
        """Replace the set-ups of these pages by those of a stored view."""
        setups = data.get("setups")
        for page in pages:
            values = setups.get(page) if isinstance(setups, dict) else None
            self.setups[page] = dict(values) if isinstance(values, dict) else {}
        self.subjects = {address: kept for address, kept in self.subjects.items() if address[0] not in pages}
        self.revision += 1

    def put(self, page: str, name: str, value: Any) -> None:
        """None leaves the default."""
        values = self.setups.setdefault(page, {})
        self.revision += values.get(name) != value
        if value is None:
            values.pop(name, None)
        else:
            values[name] = value


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A value that a widget can show and change, whether it lives in a set-up or in the document."""

    name: str
    value: T
    change: Callable[[T], object]
    owner: object = None
    """Whose value it is, where one widget serves several in turn."""
    limits: Mapping[str, Any] = field(default_factory=dict)
    """Options and bounds, by the names that widgets give them."""
    default: T | None = None


class Setup:
    """A window on one page's part of the session's view. It holds nothing itself, so make one wherever needed."""

    declared: ClassVar[list[type["Setup"]]] = []
    page: str
    fields: Mapping[str, Field[Any]]
    prefix: str = ""

    def __init_subclass__(cls, page: str, prefix: str = "") -> None:
        cls.page, cls.prefix = page, prefix
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        cls.fields = {name: member for name, member in members.items() if isinstance(member, Field)}
        Setup.declared.append(cls)

    def __init__(
        self, session: "Session", page: str = "", fields: Mapping[str, Any] | None = None, prefix: str = ""
    ) -> None:
        self.session = session
        if fields is not None:
            self.page, self.prefix = page, prefix
            self.fields = {name: as_field(name, given) for name, given in fields.items()}

    def address(self, name: str) -> tuple[str, str]:
        return self.page, self.prefix + name

    def get(self, name: str) -> Any:
        stored = self.session.view.stored(*self.address(name))
        value = None if stored is None else self.fields[name].read(stored, self)
        return self.fields[name].default(self) if value is None else value

    def set(self, name: str, value: Any) -> None:
        self.session.view.put(*self.address(name), self.fields[name].stored(value, self))
        if self.fields[name].typed and value:
            self.session.count_as_work()

    def reset(self, name: str) -> None:
        self.session.view.put(*self.address(name), None)

    def values(self) -> dict[str, Any]:
        return {name: self.get(name) for name in self.fields}

    def update(self, **values: Any) -> None:
        for name, value in values.items():
            self.set(name, value)

    def __getitem__(self, name: str) -> Setting[Any]:
        kind, key = self.fields[name], "-".join(self.address(name)).replace(".", "-")
        return Setting(key, self.get(name), partial(self.set, name), None, kind.limits(self), kind.default(self))

    def follow(self, name: str, subject: Hashable, start: int = 0) -> int:
        """A `Position`, which returns to `start` when `subject` changes.

        A view that has just been loaded has no subjects yet, so its positions are adopted as they are.
        """
        subjects, address = self.session.view.subjects, self.address(name)
        if address in subjects and subjects[address][0] != subject:
            self.reset(name)
        subjects[address] = (subject, start)
        self.session.view.note_shown(address)
        value: int = self.get(name)
        return value

    def position(self, name: str, count: int, subject: Hashable, start: int = 0) -> Setting[int]:
        """As `follow`, for a widget that chooses among `count` places."""
        place = max(0, min(self.follow(name, subject, min(start, count - 1)), count - 1))
        return replace(self[name], value=place, limits={})


def position(session: "Session", name: str, count: int, subject: Hashable, start: int = 0) -> Setting[int]:
    """For a widget that several pages use: the position is kept in the set-up of the open one."""
    return Setup(session, session.view.page, {name: Position()}).position(name, count, subject, start)
