"""The UAI competitions' models and evidence files. Variables and states are their numbers."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from inference import budget, limits
from inference.document import Document
from inference.errors import BadFile
from inference.factor import Factor
from inference.formats import agrum
from inference.formats.decoding import decoding
from inference.formats.draft import check_acyclic, normalised, raised_to_zero, rescaling_note, rounding_note
from inference.formats.naming import left_out, numbered, numbering_note
from inference.formats.records import Opened, Written
from inference.formats.scanner import Words
from inference.formats.text import ROUNDING, bad, count, quote, spell_rows
from inference.kinds import kind_of
from inference.model import BayesNet, FactorGraph, Model, Variable

_C_LINE = re.compile(r"^[ \t]*c(?![a-z]).*", re.MULTILINE)
"""A comment, in the format of the 2016 evaluation."""
_PGMPY_MISREADS = "pgmpy misreads a Bayes net in this format. Give it BIF instead."


def read(text: str) -> Opened:
    with Words(text := _C_LINE.sub("", text)) as words:
        kind = words.take(1)[0]
        if kind.upper() not in {"BAYES", "MARKOV"}:
            raise BadFile(f"Expected “BAYES” or “MARKOV”, but found {quote(kind)}.")
        directed, sizes = kind.upper() == "BAYES", _sizes(words)
        declared = [_scope(words, sizes) for _ in range(words.integer("the number of tables"))]
        limits.check_model_cells(sum(math.prod(sizes[v] for v in scope) for scope in declared))
        scopes, notes = (agrum.bayes_scopes if directed else agrum.markov_scopes)(text, declared)
        factors, starts, below_zero = [], [], list[str]()
        for i, scope in enumerate(scopes):
            budget.report(i / len(scopes))
            cells = math.prod(shape := [sizes[v] for v in scope])
            if (listed := words.integer("a table's size")) != cells:
                raise BadFile(f"Table {i} needs {count(cells, 'number')}, but declares {listed:,}.")
            starts.append(words.taken)
            words.take(cells)
            table = words.entries_since(starts[-1], least=-ROUNDING * directed)
            table = raised_to_zero(table, str(scope[-1] if scope else i), below_zero)
            factors.append(Factor.from_flat(list(map(str, scope)), shape, table))
    variables = numbered_variables({str(i): size for i, size in enumerate(sizes)})
    notes += [f"Ignored after the last table: {count(words.left, 'number')}."] * bool(words.left)
    notes += rounding_note(below_zero)
    model = _network(variables, factors, notes, lambda i: words.line(starts[i] - 1)) if directed else None
    model = model or FactorGraph(variables, {f"f{i}": factor for i, factor in enumerate(factors)})
    return Opened(Document(model, title=""), {}, tuple(notes))


def numbered_variables(sizes: Mapping[str, int]) -> list[Variable]:
    limits.check_model_cells(sum(sizes.values()))  # Even a variable in no table needs a cell for each state.
    limits.check_model_states(sum(sizes.values()))
    states, variables = numbered(max(sizes.values())), []
    for name, size in sizes.items():
        budget.report()
        variables.append(Variable(name, states[:size]))
    return variables


def _sizes(words: Words) -> list[int]:
    number = words.integer("the number of variables")
    limits.check_variables(number)
    if not number:
        raise BadFile("The file has no variables.")
    sizes = []
    for i in range(number):
        sizes.append(words.integer("a number of states"))
        check_size(str(i), sizes[-1])
    return sizes


def check_size(name: str, size: int) -> None:
    limits.check_states(name, size)
    if not size:
        raise BadFile(f"Variable “{name}” needs at least one state.")


def _scope(words: Words, sizes: Sequence[int]) -> list[int]:
    scope = [words.integer("a variable") for _ in range(words.integer("the size of a scope"))]
    if scope and max(scope) >= len(sizes):
        raise BadFile(f"There is no variable {max(scope)}: the file has {len(sizes):,}, numbered from 0.")
    if len(set(scope)) < len(scope):
        raise BadFile("This scope has a duplicate variable.")
    limits.check_table(sizes[v] for v in scope)
    return scope


def _sums_to_one(factor: Factor) -> bool:
    return not normalised(factor.table.reshape(-1, factor.table.shape[-1]))[1]


def _network(
    variables: list[Variable], factors: list[Factor], notes: list[str], line_of: Callable[[int], int]
) -> Model | None:
    """None for the competition files that have evidence folded into their tables, which only a product can hold."""
    tables, index, rescaled = {}, dict[str, int](), []
    for i, factor in enumerate(factors):
        if not factor.scope:
            raise bad(line_of(i), "A table in a BAYES file needs a variable.")
        if index.setdefault(child := factor.scope[-1], i) != i:
            raise bad(line_of(i), f"Variable “{child}” has a duplicate table.")
    check_acyclic({child: factors[i].scope[:-1] for child, i in index.items()}, lambda child: line_of(index[child]))
    if not all(map(_sums_to_one, factors)):
        turned = [Factor(factor.scope, factor.table.reshape(factor.table.shape[::-1]).T) for factor in factors]
        if all(map(_sums_to_one, turned)):
            factors = turned
            notes.append("The tables were read with the child slowest, as pgmpy writes them: only so do they sum to 1.")
    for child, factor in zip(index, factors, strict=True):
        rows = factor.table.reshape(-1, factor.table.shape[-1])
        if not rows.any(axis=1).all():
            notes.append(f"The table of “{child}” has a row of zeros, so the file was opened as a factor graph.")
            return None
        rows, changed = normalised(rows)
        tables[child] = Factor(factor.scope, rows.reshape(factor.table.shape))
        rescaled += [child] * changed
    notes += rescaling_note(rescaled)
    return BayesNet(variables, tables)


def read_evidence(data: bytes, model: Model, encoding: str | None = None) -> dict[str, str]:
    """`n v1 s1 …`, or the same after a count of samples. Numbers are positions in the model, unless they are names."""
    names = list(model.variables)
    by_name = all(name.isascii() and name.isdigit() for name in names) and "0" in model.variables
    evidence: dict[str, str] = {}
    with decoding(data, encoding) as (text, _), Words(_C_LINE.sub("", text)) as words:
        number = words.integer("the number of observations")
        if number and words.left != 2 * number:
            samples, number = number, words.integer("the number of observations")
            if samples != 1 or words.left != 2 * number:
                raise BadFile("Expected one set of evidence: a count, then that many pairs of variable and state.")
        for _ in range(number):
            index, state = words.integer("a variable"), words.integer("a state")
            if not by_name and index >= len(names):
                raise BadFile(f"There is no variable {index}: the model has {len(names):,}, numbered from 0.")
            variable = model.variable(str(index) if by_name else names[index])
            if state >= len(variable):
                raise BadFile(f"{quote(variable.name)} has no state {state}: it has {len(variable)}, numbered from 0.")
            if evidence.setdefault(variable.name, variable.states[state]) != variable.states[state]:
                raise BadFile(f"{quote(variable.name)} is observed in two different states.")
    return evidence


def _without_exponents(row: str) -> str:
    """pgmpy reads none in this format. Those of three digits stay, or the file would be mostly zeros."""
    return re.sub(r"(?<!\S)\S+e[-+]\d\d\b", lambda number: f"{Decimal(number[0]):f}", row) if "e" in row else row


def write(document: Document) -> Written:
    model = document.model
    number = {name: str(i) for i, name in enumerate(model.variables)}
    notes = left_out(document, "UAI") + numbering_note(document, "UAI", number)
    directed = kind_of(model).directed
    notes += agrum.misreading_note(model, ".uai")
    notes += [_PGMPY_MISREADS] * (directed and any(len(factor.scope) > 1 for factor in model.factors.values()))
    factors = [model.factors[name] for name in (model.variables if directed else model.factors)]
    lines = ["BAYES" if directed else "MARKOV", str(len(number))]
    lines += [" ".join(map(str, model.shape(number))), str(len(factors))]
    lines += [" ".join([str(len(factor.scope)), *map(number.__getitem__, factor.scope)]) for factor in factors]
    for factor in factors:
        lines += ["", str(factor.table.size), *map(_without_exponents, spell_rows(factor.table))]
    return Written("\n".join([*lines, ""]).encode(), tuple(notes))
