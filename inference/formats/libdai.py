"""libDAI's factor graphs. Tables are sparse, and their first variable is fastest."""

import re
from typing import NamedTuple

import numpy as np

from inference import budget, limits
from inference.document import Document
from inference.errors import BadFile
from inference.factor import Factor, Table
from inference.formats.naming import left_out, numbering_note
from inference.formats.records import Opened, Written
from inference.formats.scanner import Words
from inference.formats.text import count, quote, spell, whole_number
from inference.formats.uai import check_size, numbered_variables
from inference.kinds import kind_of
from inference.model import FactorGraph


class _Sparse(NamedTuple):
    scope: list[str]
    shape: list[int]
    cells: int
    places: list[int]
    values: Table

    def factor(self) -> Factor:
        budget.report()
        table = np.zeros(self.cells)
        table[self.places] = self.values
        backwards = Factor.from_flat(self.scope[::-1], self.shape[::-1], table)
        return Factor(backwards.scope[::-1], backwards.table.T)


def read(text: str) -> Opened:
    sizes: dict[str, int] = {}
    tables, cells = [], 0
    with Words(text) as words:
        declared = words.integer("the number of factors")
        for i in range(declared):
            budget.report(i / declared)
            tables.append(_sparse(words, sizes))
            cells += tables[-1].cells
            limits.check_model_cells(cells)
        if words.left:
            words.take(1)
            raise BadFile(f"The file declares {count(declared, 'factor')}, but goes on after them.")
    if not sizes:
        raise BadFile("The file has no variables.")
    variables = numbered_variables({label: sizes[label] for label in sorted(sizes, key=lambda s: (len(s), s))})
    model = FactorGraph(variables, {f"f{i}": table.factor() for i, table in enumerate(tables)})
    return Opened(Document(model, title=""), {}, ())


def _sparse(words: Words, sizes: dict[str, int]) -> _Sparse:
    arity = words.integer("a factor's number of variables")
    limits.check_variables(arity)
    scope = []
    for _ in range(arity):
        whole_number(label := words.take(1)[0], "a variable's label")
        scope.append(label.lstrip("0") or "0")
    if len(set(scope)) < arity:
        raise BadFile("This factor has a duplicate variable.")
    for label in scope:
        check_size(label, size := words.integer("a number of states"))
        if sizes.setdefault(label, size) != size:
            raise BadFile(f"Variable {quote(label)} has {count(size, 'state')} here, but {sizes[label]:,} before.")
    limits.check_variables(len(sizes))
    shape = [sizes[label] for label in scope]
    cells = limits.check_table(shape, "This factor")
    if (listed := words.integer("the number of entries")) > cells:
        raise BadFile(f"This factor has {count(cells, 'cell')}, but declares {listed:,} entries.")
    start, places = words.taken, dict[int, None]()
    for _ in range(listed):
        if (place := words.integer("an entry's index")) >= cells:
            raise BadFile(f"There is no entry {place}: this factor has {cells:,}, numbered from 0.")
        if place in places:
            raise BadFile(f"Entry {place} is a duplicate.")
        places[place] = None
        words.take(1)
    return _Sparse(scope, shape, cells, list(places), words.entries_since(start + 1, step=2))


def write(document: Document) -> Written:
    model = document.model
    keep = all(re.fullmatch(r"0|[1-9][0-9]{0,8}", name) for name in model.variables)
    label = {name: name if keep else str(i) for i, name in enumerate(model.variables)}
    notes = left_out(document, "libDAI") + numbering_note(document, "libDAI", label)
    if kind_of(model).directed:
        notes.append("libDAI has no arcs, so the network was saved as a factor graph with the same distribution.")
    # A variable exists only through its factors, so a loose one is given a factor of ones.
    used = {name for factor in model.factors.values() for name in factor.scope}
    loose = [Factor([name], np.ones(len(variable))) for name, variable in model.variables.items() if name not in used]
    lines = [str(len(model.factors) + len(loose))]
    for factor in (*model.factors.values(), *loose):
        budget.report()
        values = factor.table.ravel(order="F")
        places = np.flatnonzero(values)
        lines += ["", str(len(factor.scope)), " ".join(label[name] for name in factor.scope)]
        lines += [" ".join(map(str, factor.table.shape)), str(len(places))]
        lines += map("{} {}".format, places.tolist(), spell(values[places].tolist()).split())
    return Written("\n".join([*lines, ""]).encode(), tuple(notes))
