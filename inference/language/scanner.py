"""Reading text a piece at a time. What comes next depends on the names in use, so there is no token list."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from inference import limits
from inference.errors import BadFormula, Refusal, TooLarge
from inference.language.tree import FUNCTIONS

MAX_LENGTH = 20_000

_SPELLINGS = {
    "=": "= == is",
    "!=": "!= <> ≠",
    "<=": "<= ≤ ⩽ ≦",
    ">=": ">= ≥ ⩾ ≧",
    "and": "and & && ∧ ∩ /\\",
    "or": "or || ∨ ∪ \\/",
    "xor": "xor ⊕ ⊻",
    "implies": "implies -> => → ⇒",
    "iff": "iff <-> <=> ↔ ⇔",
    "¬": "¬ ! ~",
    "in": "in ∈",
    "not in": "∉",
    "|": "| ∣ given",
    "*": "* × · ⋅ ∗",
    "/": "/ ÷",
    "%": "% mod",
    "^": "^ **",
    **{symbol: symbol for symbol in ["not", "if", "else", "..", *"<>+-()[]{},;²³√"]},
}
_SYMBOLS = {spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_QUOTES = {'"': '"”', "'": "'’", "`": "`", "“": '”"“', "”": "”", "„": "“”", "‘": "’'", "「": "」", "«": "»"}
_LOOKALIKES = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # Full-width forms, as East Asian keyboards type them.
    | dict.fromkeys(map(ord, "\t\n\r\u00a0\u2009\u200b\u202f\u3000\ufeff"), ord(" "))
    | dict.fromkeys(map(ord, "−–‐‑"), ord("-"))
    | {ord("、"): ord(",")}
)
_NUMBER = re.compile(r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_TIME = re.compile(r" *\[ *t *(?:([+-]) *([0-9]+) *)?\]")
CONSTANTS = {"pi": 3.141592653589793, "π": 3.141592653589793, "e": 2.718281828459045}
TRUTHS = {"true": 1.0, "false": 0.0, "⊤": 1.0, "⊥": 0.0}


class Token(NamedTuple):
    kind: Literal["symbol", "number", "word", "quoted", "other", "end"]
    text: str
    start: int
    end: int

    @property
    def symbol(self) -> str | None:
        return self.text if self.kind in ("symbol", "end") else None


def _in_word(character: str) -> bool:
    return character == "_" or (character not in "²³" and unicodedata.category(character)[0] in "LMN")


def without_time(name: str) -> str:
    """Rain[t] and Rain[t-1] give Rain."""
    return re.sub(r"\[t(-1)?\]\Z", "", name)


def quote(name: str) -> str:
    """A variable's name as it can be typed anywhere: bare if it is a plain word, and otherwise in quotes."""
    word = without_time(name)
    reserved = word.lower() in _SYMBOLS or word.lower() in TRUTHS or word in FUNCTIONS or word in CONSTANTS
    plain = word[:1].isalpha() and all(map(_in_word, word)) and word == word.translate(_LOOKALIKES)
    return name if plain and not reserved else '"' + name.replace('"', '""') + '"'


def quote_state(state: str) -> str:
    """A state's name as it can be typed after `X =`."""
    return state if re.fullmatch(r"\w[\w.]*[+-]?", state) and state.lower() not in _SYMBOLS else quote(state)


class Names:
    """Finds known names in text, whatever characters they hold and however their accents are encoded."""

    def __init__(self, names: Iterable[str]) -> None:
        listed = list(names)
        self._names = {self._plain(name, form): name for name in listed for form in ("NFC", "NFD")}
        self._names |= {name: name for name in listed}
        self._lengths = sorted(set(map(len, self._names)), reverse=True)

    @staticmethod
    def _plain(text: str, form: Literal["NFC", "NFD"] = "NFC") -> str:
        return unicodedata.normalize(form, text).translate(_LOOKALIKES)

    def get(self, typed: str) -> str | None:
        return self._names.get(typed) or self._names.get(self._plain(typed))

    def at(self, text: str, start: int) -> Iterator[tuple[str, int]]:
        """Each name that stands at `start`, and where it ends; longest first."""
        for end in (start + length for length in self._lengths if start + length <= len(text)):
            splits_a_word = end < len(text) and _in_word(text[end - 1]) and _in_word(text[end])
            if not splits_a_word and (name := self.get(text[start:end])):
                yield name, end

    def from_token(self, text: str, token: Token) -> Iterator[tuple[str, int]]:
        """As `at`, but a quotation is one whole name or none."""
        if token.kind != "quoted":
            yield from self.at(text, token.start)
        elif name := self.get(token.text):
            yield name, token.end


class Scanner:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            limits.check_nesting(max(accumulate((c in "([") - (c in ")]") for c in text[:MAX_LENGTH])))
            raise TooLarge(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
        self.text = text
        self.position = 0
        self._plain = text.translate(_LOOKALIKES)

    def skip(self, position: int) -> int:
        """The first place from `position` on that is not a space."""
        while position < len(self.text) and self._plain[position].isspace():
            position += 1
        return position

    def peek(self, position: int | None = None) -> Token:
        """The token after `position`, read without regard to names."""
        text, start = self._plain, self.skip(self.position if position is None else position)
        if start == len(text):
            return Token("end", "", start, start)
        if number := _NUMBER.match(text, start):
            return Token("number", number[0], start, number.end())
        if text[start] in _QUOTES:
            return self._quoted(start)
        end = start
        while end < len(text) and _in_word(text[end]):
            end += 1
        if word := text[start:end]:
            symbol = _SYMBOLS.get(word.lower())
            return Token("symbol", symbol, start, end) if symbol else Token("word", word, start, end)
        for end in range(min(start + 3, len(text)), start, -1):
            if symbol := _SYMBOLS.get(text[start:end]):
                return Token("symbol", symbol, start, end)
        return Token("other", text[start], start, start + 1)

    def _quoted(self, start: int) -> Token:
        """A closing mark is doubled to stand for itself."""
        for mark in _QUOTES[self._plain[start]][:1], _QUOTES[self._plain[start]]:
            if match := re.compile(f"((?>(?:[^{mark}]|{mark[0] * 2})*))[{mark}]").match(self.text, start + 1):
                return Token("quoted", match[1].replace(mark[0] * 2, mark[0]), start, match.end())
        return Token("other", self._plain[start], start, start + 1)

    def time_at(self, position: int) -> tuple[str, int] | None:
        """A time in brackets, such as [t − 1]: how it is spelt in a name, and where it ends."""
        match = _TIME.match(self._plain, position)
        return match and (f"[t{match[1] or ''}{match[2] or ''}]", match.end())

    def take(self) -> Token:
        token = self.peek()
        self.position = token.end
        return token

    def accept(self, *symbols: str) -> Token | None:
        return self.take() if self.peek().symbol in symbols else None

    def expect(self, symbol: str) -> Token:
        if token := self.accept(symbol):
            return token
        raise self.unexpected(f"“{symbol}”" if symbol else "an operator or the end")

    def unexpected(self, wanted: str) -> Refusal:
        token = self.peek()
        if token.kind == "other" and token.text in _QUOTES:
            return self.error("This quotation mark is never closed.", token.start)
        if token.symbol == "," and re.fullmatch("[0-9],[0-9]", self._plain[token.start - 1 : token.end + 1]):
            return self.error("Write decimals with a point, as in 0.25.", token.start)
        found = f"“{self.excerpt(token.start, token.end)}”" if token.kind != "end" else "the end"
        return self.error(f"Expected {wanted}, but found {found}.", token.start)

    def excerpt(self, start: int, end: int) -> str:
        """A part of the text, short and on one line."""
        text = " ".join(self.text[start:end].split())
        return text if len(text) <= 60 else text[:60] + "…"

    def error(self, problem: str | Refusal, position: int) -> Refusal:
        """The refusal, with a mark at its place in the text."""
        start, end = max(position - 20, 0), position + 20
        place = (
            f"{'…' * (start > 0)}{self.text[start:position]}▸{self.text[position:end]}{'…' * (end < len(self.text))}"
        )
        kind = BadFormula if isinstance(problem, str) else type(problem)
        return kind(" ".join(f"{problem} At character {position + 1}: {place}".split()))
