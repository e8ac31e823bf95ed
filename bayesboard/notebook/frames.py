"""Results and factors as DataFrames: a column for each thing that names a row, then the numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from inference.analysis import Range, Sensitivity
from inference.answer import Answer
from inference.exact.queries import Explanation
from inference.factor import Factor, Table
from inference.language.results import Quantity
from inference.listing import states_of
from inference.model import fresh_name


def dataframe(value: object) -> pd.DataFrame:
    match value:
        case Answer():
            return _answer(value)
        case Quantity():
            return _cells(value.headings, [v.states for v in value.variables], value.quantity, value.table)
        case Sensitivity():
            rows = [(name, bits, *value.ranges[name]) for name, bits in value.findings.items()]
            return pd.DataFrame(rows, columns=["variable", "bits", *Range._fields])
        case Factor():
            return _cells(value.scope, states_of(value) or list(map(range, value.table.shape)), "value", value.table)
    assert isinstance(value, Explanation)
    return pd.DataFrame(list(value.assignment.items()), columns=["variable", "state"])


def _answer(answer: Answer) -> pd.DataFrame:
    rows = [
        (name, state, p, *(answer.intervals[name][state] if answer.intervals else ()))
        for name, marginal in answer.marginals.items()
        for state, p in marginal.items()
    ]
    bounds = ["lower", "upper"] if answer.intervals else []
    return pd.DataFrame(rows, columns=["variable", "state", "probability", *bounds])


def _cells(names: Sequence[str], states: Sequence[Sequence[object]], quantity: str, table: Table) -> pd.DataFrame:
    """States are categories, which keeps their order and keeps a large table small."""
    columns: dict[str, object] = {}
    for axis, (name, labels) in enumerate(zip(names, states, strict=True)):
        codes = np.arange(len(labels), dtype=np.int32).reshape(-1, *[1] * (table.ndim - axis - 1))
        columns[name] = pd.Categorical.from_codes(np.broadcast_to(codes, table.shape).ravel(), list(labels))
    columns[fresh_name(columns, quantity) if quantity in columns else quantity] = table.ravel()
    return pd.DataFrame(columns)
