"""Two ways through a text: tokens for the formats with braces, words for those that are only numbers."""

import re
from itertools import islice
from typing import Self

from inference.errors import BadFile, Refusal
from inference.factor import Table
from inference.formats.text import bad, entries, entry_fault, located, quote, whole_number

# Groups are atomic, (?>(...)*), since possessive ones, (...)*+, match wrongly before Python 3.11.5.
STRING = r'"(?>(?:[^"\\]++|\\[\s\S])*)"'
C_COMMENT = r"//[^\n]*+|/\*[\s\S]*?\*/"
TRUNCATED = "The file ends too soon: it may be truncated."


class Scanner:
    """Tokens on demand: a word, a quoted string or one sign. Inside `with`, refusals gain the current line."""

    def __init__(self, text: str, comment: str, word: str, string: str = STRING) -> None:
        self.text, self.position = text, 0
        self._blank = re.compile(rf"(?>(?:\s++|{comment})*)")
        self._token = re.compile(rf"{string}|{word}|\S|")
        self._counted, self._line = 0, 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Refusal):
            raise located(self.line, error) from None

    @property
    def line(self) -> int:
        """Of the last token taken or looked at."""
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consume what the pattern matches after any blanks and comments."""
        self._skip()
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def _skip(self) -> None:
        if blank := self._blank.match(self.text, self.position):
            self.position = blank.end()

    def peek(self) -> str:
        """The next token, or nothing at the end."""
        self._skip()
        found = self._token.match(self.text, self.position)
        return found[0] if found else ""

    def take(self) -> str:
        token = self.peek()
        if not token:
            raise BadFile(TRUNCATED)
        if token == '"' or self.text.startswith("/*", self.position):
            raise BadFile(
                f"A {'quotation' if token == chr(34) else 'comment'} is never closed. The file may be truncated."
            )
        self.position += len(token)
        return token

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.position += len(token) * found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f"“{token}”")

    def unexpected(self, wanted: str) -> BadFile:
        found = self.take()
        if not self.peek() and found not in "};":
            return BadFile(TRUNCATED)
        return BadFile(f"Expected {wanted}, but found {quote(found)}.")


class Words:
    """Blank-separated words; `#` starts a comment. Inside `with`, refusals gain the line of the last word taken."""

    def __init__(self, text: str) -> None:
        self._text = re.sub(r"#[^\n]*", "", text)
        self._words = self._text.split()
        self.taken = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Refusal):
            raise located(self.line(self.taken - 1), error) from None

    def line(self, index: int) -> int:
        word = next(islice(re.finditer(r"\S+", self._text), max(index, 0), None), None)
        return self._text.count("\n", 0, word.start() if word else 0) + 1

    @property
    def left(self) -> int:
        return len(self._words) - self.taken

    def take(self, number: int) -> list[str]:
        if number > self.left:
            self.taken = len(self._words)
            raise BadFile(TRUNCATED)
        self.taken += number
        return self._words[self.taken - number : self.taken]

    def integer(self, what: str) -> int:
        return whole_number(self.take(1)[0], what)

    def entries_since(self, start: int, step: int = 1, least: float = 0) -> Table:
        """Words that have been taken already, from this index on, as table entries."""
        words = self._words[start : self.taken : step]
        try:
            return entries(words, least)
        except BadFile as error:
            first = next(i for i, word in enumerate(words) if entry_fault(word, least))
            raise bad(self.line(start + first * step), str(error)) from None
