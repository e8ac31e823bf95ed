"""Limits on what users supply, checked before anything is allocated."""

from collections.abc import Iterable

from inference.errors import TooLarge

FILE_BYTES = 64_000_000
VARIABLES = 20_000
STATES = 10_000
MODEL_STATES = 2_000_000
TABLE_CELLS = 10_000_000
MODEL_CELLS = 50_000_000
NESTING = 100
SCENES = 200
SLICES = 100_000
TIMELINE_CELLS = 5_000_000
"""Observed and simulated states, over all slices and variables."""
COLUMNS = 1_000
CASE_CELLS = 100_000_000
CASE_FILE_BYTES = 512_000_000
"""These three are for the cases that a model learns from."""
NOTES = 500
NOTE_CHARACTERS = 10_000
NOTE_WIDTH = 10_000
GROUPS = 500
CASES = 200
NAME_CHARACTERS = 200
"""Of a group or a case."""
FURTHEST = 1e9
"""The bound on a coordinate."""
UTILITY = 1e100
"""The bound on a utility's size, so that sums and squares of them are still numbers."""


def _check(count: int, limit: int, subject: str, unit: str) -> None:
    if count > limit:
        shown = f"{count:,}" if count < 10**18 else "more than a billion billion"
        raise TooLarge(f"{subject} has {shown} {unit}; the limit is {limit:,}.")


def check_file_size(size: int, subject: str = "The file") -> None:
    if size > FILE_BYTES:
        raise TooLarge(f"{subject} is larger than the limit of {FILE_BYTES // 10**6} MB.")


def check_variables(count: int) -> None:
    _check(count, VARIABLES, "The model", "variables")


def check_states(name: str, count: int) -> None:
    _check(count, STATES, f"Variable “{name}”", "states")


def check_model_states(count: int) -> None:
    """For files that only count their states, so that a few bytes could ask for an answer of gigabytes."""
    _check(count, MODEL_STATES, "The model", "states in all")


def check_table(sizes: Iterable[int], subject: str = "A table") -> int:
    """The number of cells of a table whose variables have these numbers of states."""
    cells = 1
    for size in sizes:
        cells = min(cells * size, 10**18)  # Capped, so a hostile header cannot make the product itself slow.
    _check(cells, TABLE_CELLS, subject, "cells")
    return cells


def check_model_cells(count: int) -> None:
    _check(count, MODEL_CELLS, "The model", "table cells")


def check_scenes(count: int) -> None:
    _check(count, SCENES, "The document", "scenes")


def check_timeline(slices: int, cells: int = 0) -> None:
    _check(slices, SLICES, "The timeline", "slices")
    _check(cells, TIMELINE_CELLS, "The timeline", "cells")


def check_cases(columns: int, rows: int = 0) -> None:
    _check(columns, COLUMNS, "The table of cases", "columns")
    _check(columns * rows, CASE_CELLS, "The table of cases", "cells")


def check_annotations(notes: int = 0, groups: int = 0, cases: int = 0) -> None:
    _check(notes, NOTES, "The document", "notes")
    _check(groups, GROUPS, "The document", "groups")
    _check(cases, CASES, "The document", "cases")


def check_note(text: str) -> None:
    _check(len(text), NOTE_CHARACTERS, "The note", "characters")


def check_name(name: str, what: str) -> None:
    _check(len(name), NAME_CHARACTERS, f"The name of the {what}", "characters")


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise TooLarge(f"The nesting is deeper than the limit of {NESTING} levels.")
