"""Evidence as it is typed on the command line, and as a note lists it."""

import re
from collections.abc import Sequence

from inference.errors import InvalidModel
from inference.evidence import Do, Evidence, Likelihood, check_evidence
from inference.model import Model
from inference.numbers import parse_number

HELP = "also “VAR=A or B”, the likelihood VAR=0.8:0.2, or “do(VAR=STATE)”"


def parse(model: Model, texts: Sequence[str]) -> Evidence:
    given: dict[str, object] = {}
    for text in texts:
        name, finding = _finding(model, text)
        if given.setdefault(name, finding) != finding:
            raise InvalidModel(f"“{name}” is given twice. For either state, type “{name}=A or B”.")
    return check_evidence(model, given)


def _finding(model: Model, text: str) -> tuple[str, object]:
    # Names may hold “=”, “:” or “or” themselves, so a reading as one state of one variable comes first.
    splits = [(text[: sign.start()], text[sign.end() :]) for sign in re.finditer("=", text)]
    splits += [(name.strip(), state.strip()) for name, state in splits]
    for name, state in splits:
        if name in model.variables and state in model.variables[name].states:
            return name, state
    if not splits:
        raise InvalidModel(f"Evidence is typed as VAR=STATE, not “{text}”.")
    if forced := re.fullmatch(r"\s*do\s*\((.*)\)\s*", text):
        name, inner = _finding(model, forced[1])
        if not isinstance(check_evidence(model, {name: inner})[name], str):
            raise InvalidModel(f"An intervention sets one state: “{text}” does not.")
        return name, Do(str(inner))
    name, state = next((split for split in splits if split[0] in model.variables), splits[-1])
    if ":" in state:
        return name, Likelihood(tuple(map(parse_number, state.split(":"))))
    return name, re.split(r"\s+or\s+", state.strip())
