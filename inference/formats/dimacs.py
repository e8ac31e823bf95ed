"""DIMACS CNF. Each clause becomes a factor that is 0 where the clause fails and 1 elsewhere."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from inference import budget, limits
from inference.document import Document
from inference.errors import BadFile
from inference.factor import Factor
from inference.formats.records import Opened
from inference.formats.scanner import TRUNCATED
from inference.formats.text import at, bad, count, quote, whole_number
from inference.model import FactorGraph, Variable

_EXTENSION = re.compile(r"^[ \t]*(?:w|c[ \t]+(?:weights|ind|p[ \t]+(?:weight|show)))[ \t]+[-0-9]", re.MULTILINE)


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for line, content in enumerate(text.split("\n"), 1):
        words = content.split()
        if words and words[0].startswith("%"):  # SATLIB's last line, a lone 0, would be an empty clause.
            return
        if words and words[0][0] not in "cC" and words[0] != "w":
            yield line, words


def read(text: str) -> Opened:
    lines = _lines(text)
    line, header = next(lines, (1, []))
    with at(line):
        if len(header) != 4 or [word.lower() for word in header[:2]] != ["p", "cnf"]:
            raise BadFile(f"Expected “p cnf variables clauses”, but found {quote(' '.join(header))}.")
        declared, promised = (whole_number(word, "each count") for word in header[2:])
        limits.check_variables(declared)
    clauses: list[list[int]] = [[]]
    size, cells = declared, 0
    for line, words in lines:
        budget.report()
        with at(line):
            for word in words:
                if number := whole_number(word.removeprefix("-"), "a literal"):
                    limits.check_variables(size := max(size, number))
                    clauses[-1].append(-number if word[0] == "-" else number)
                else:
                    limits.check_model_cells(cells := cells + _cells(clauses))
                    clauses.append([])
    if not clauses[-1]:
        clauses.pop()
    elif len(clauses) < promised:
        raise bad(line, TRUNCATED)
    else:  # The last clause may go without its 0.
        with at(line):
            limits.check_model_cells(cells + _cells(clauses))
    if not size:
        raise BadFile("The file has no variables.")
    notes = []
    if size > declared:
        notes.append(f"The header declares {count(declared, 'variable')}, but the clauses use {size:,}.")
    if len(clauses) != promised:
        doubt = " It may be truncated." * (len(clauses) < promised)
        notes.append(f"The header declares {count(promised, 'clause')}, but the file has {len(clauses):,}.{doubt}")
    if _EXTENSION.search(text):
        notes.append("Literal weights and projections were ignored: every satisfying assignment counts as 1.")
    variables = [Variable(str(i), ("false", "true")) for i in range(1, size + 1)]
    model = FactorGraph(variables, {f"c{i}": _factor(clause) for i, clause in enumerate(clauses, 1)})
    return Opened(Document(model, title=""), {}, tuple(notes))


def _cells(clauses: Sequence[Sequence[int]]) -> int:
    return limits.check_table([2] * len(set(map(abs, clauses[-1]))), f"The table of clause {len(clauses):,}")


def _factor(clause: Sequence[int]) -> Factor:
    budget.report()
    failing = {abs(literal): int(literal < 0) for literal in clause}
    table = np.ones([2] * len(failing))
    if len(set(clause)) == len(failing):  # Otherwise it has a variable and its negation, and always holds.
        table[tuple(failing.values())] = 0
    return Factor(list(map(str, failing)), table)
