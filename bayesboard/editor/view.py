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

import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from bayesboard.editor.renaming import Renaming
from inference.errors import Refusal
from inference.model import Model

if TYPE_CHECKING:
    from bayesboard.editor.session import Session

T = TypeVar("T")
Options = Collection[str] | Callable[[Any], Collection[str]]
"""Given outright or as a function of the set-up. A mapping gives their titles."""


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


class Field(Generic[T]):
    """One value of a set-up. The default may be a function of the set-up."""

    of_model = False
    """Whether it means nothing in another model, and so is dropped when one is opened."""
    typed = False
    """Whether it is the user's own writing, which makes even an example worth keeping."""
    incidental = False
    """Whether it says only where the user is looking, so that the exercise is the same without it."""

    def __init__(self, default: T | Callable[[Any], T]) -> None:
        self._default = default

    def default(self, setup: "Setup") -> T:
        return self._default(setup) if callable(self._default) else self._default

    def read(self, stored: Any, setup: "Setup") -> T | None:
        """None if it does not fit."""
        raise NotImplementedError

    def stored(self, value: T, setup: "Setup") -> Any:
        """A choice that happens to equal a changing default is kept all the same."""
        if not callable(self._default) and value == self._default:
            return None
        return list(value) if isinstance(value, tuple) else value

    def limits(self, setup: "Setup") -> dict[str, Any]:
        return {}

    def renamed(self, stored: Any, renaming: Renaming, setup: "Setup") -> Any:
        """After a variable or a state has changed its name."""
        return stored

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def __get__(self, setup: "Setup", _: type) -> T:
        return setup.get(self.name)

    def __set__(self, setup: "Setup", value: T) -> None:
        setup.set(self.name, value)


F = TypeVar("F", bound=Field[Any])


def of_model(field: F) -> F:
    field.of_model = True
    return field


def typed(field: F) -> F:
    field.typed = True
    return field


def incidental(field: F) -> F:
    field.incidental = True
    return field


class Switch(Field[bool]):
    def read(self, stored: Any, setup: "Setup") -> bool | None:
        return stored if isinstance(stored, bool) else None


class Text(Field[str]):
    def __init__(self, default: str | Callable[[Any], str] = "") -> None:
        super().__init__(default)

    def read(self, stored: Any, setup: "Setup") -> str | None:
        return stored if isinstance(stored, str) else None


class Phrase(Text):
    """Text that names variables, and reads as the default once `parse(model, text)` refuses it.

    Text that was wrong when it was typed is stored as a draft instead. It stays, for the page to say what is wrong.
    """

    of_model = typed = True

    def __init__(self, parse: Callable[[Model, str], object], default: str | Callable[[Any], str] = "") -> None:
        super().__init__(default)
        self._parse = parse

    def _parses(self, text: str, setup: "Setup") -> bool:
        try:
            self._parse(setup.session.document.model, text)
        except Refusal:
            return False
        return True

    def read(self, stored: Any, setup: "Setup") -> str | None:
        match stored:
            case {"draft": str(text)}:
                return text
            case str(text) if self._parses(text, setup):
                return text
        return None

    def stored(self, value: str, setup: "Setup") -> Any:
        return super().stored(value, setup) if self._parses(value, setup) else {"draft": value}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


class Number(Field[T]):
    """Whole, unless the default is a float. A default of None stands for an empty box."""

    def __init__(self, default: T, low: float = -math.inf, high: float = math.inf) -> None:
        super().__init__(default)
        self.low, self.high = low, high

    def read(self, stored: Any, setup: "Setup") -> Any:
        if not (_is_number(stored) and self.low <= stored <= self.high):
            return None
        if isinstance(self._default, float):
            return float(stored)
        return int(stored) if stored == int(stored) else None

    def limits(self, setup: "Setup") -> dict[str, Any]:
        return {name: end for name, end in (("min_value", self.low), ("max_value", self.high)) if math.isfinite(end)}


class Numbers(Field[tuple[float, ...]]):
    """As many as the default has: a point, or the ends of a range."""

    def read(self, stored: Any, setup: "Setup") -> tuple[float, ...] | None:
        fits = isinstance(stored, list) and len(stored) == len(self.default(setup)) and all(map(_is_number, stored))
        return tuple(map(float, stored)) if fits else None


class _Among(Field[T]):
    def __init__(self, options: Options, default: T | Callable[[Any], T]) -> None:
        super().__init__(default)
        self._options = options

    def options(self, setup: "Setup") -> Collection[str]:
        return self._options(setup) if callable(self._options) else self._options

    def limits(self, setup: "Setup") -> dict[str, Any]:
        return {"options": self.options(setup)}


class Choice(_Among[str]):
    """One of the options; by default the first."""

    def __init__(self, options: Options, default: str | Callable[[Any], str] | None = None) -> None:
        if default is None:
            default = (lambda setup: next(iter(options(setup)), "")) if callable(options) else next(iter(options))
        super().__init__(options, default)

    def default(self, setup: "Setup") -> str:
        return self.read(super().default(setup), setup) or next(iter(self.options(setup)), "")

    def read(self, stored: Any, setup: "Setup") -> str | None:
        return stored if isinstance(stored, str) and stored in self.options(setup) else None


class Several(_Among[tuple[str, ...]]):
    """Some of the options, in the order chosen. Those that are gone are left out; if all are, it is the default."""

    def __init__(
        self,
        options: Options,
        default: tuple[str, ...] | Callable[[Any], tuple[str, ...]] = (),
        most: int | None = None,
    ) -> None:
        super().__init__(options, default)
        self.most = most

    def read(self, stored: Any, setup: "Setup") -> tuple[str, ...] | None:
        if not isinstance(stored, list):
            return None
        options = set(self.options(setup))
        chosen = tuple(dict.fromkeys(item for item in stored if isinstance(item, str) and item in options))
        return chosen[: self.most] if chosen or not stored else None

    def limits(self, setup: "Setup") -> dict[str, Any]:
        return super().limits(setup) | ({"max_selections": self.most} if self.most else {})


def _variables(setup: "Setup") -> list[str]:
    return list(setup.session.document.model.variables)


class Name(Choice):
    """A variable."""

    of_model = True

    def __init__(self, options: Options = _variables, default: Callable[[Any], str] | None = None) -> None:
        super().__init__(options, default)

    def renamed(self, stored: Any, renaming: Renaming, setup: "Setup") -> Any:
        return renaming.name(stored)


class Names(Several):
    """Variables."""

    of_model = True

    def __init__(
        self,
        options: Options = _variables,
        default: tuple[str, ...] | Callable[[Any], tuple[str, ...]] = (),
        most: int | None = None,
    ) -> None:
        super().__init__(options, default, most)

    def renamed(self, stored: Any, renaming: Renaming, setup: "Setup") -> Any:
        return list(map(renaming.name, stored)) if isinstance(stored, list) else stored


class Position(Number[int]):
    """A stepper's step or a run's count. Read it through `Setup.follow`, and clamp it to what there is."""

    of_model = incidental = True

    def __init__(self, most: float = math.inf) -> None:
        super().__init__(0, 0, most)

    def default(self, setup: "Setup") -> int:
        return setup.session.view.subjects.get(setup.address(self.name), (None, 0))[1]

    def stored(self, value: int, setup: "Setup") -> int | None:
        return None if value == self.default(setup) else value


def _field(name: str, given: Any) -> Field[Any]:
    kinds: dict[type, Callable[[Any], Field[Any]]] = {bool: Switch, str: Text, tuple: Numbers}
    made = given if isinstance(given, Field) else kinds.get(type(given), Number)(given)
    made.name = name
    return made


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
            self.fields = {name: _field(name, given) for name, given in fields.items()}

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
