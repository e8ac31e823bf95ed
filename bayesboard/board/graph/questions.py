"""What Predict can ask about the graph. Each right guess uncovers one variable."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from bayesboard.board.graph.readings import normaliser_name
from bayesboard.editor.setups.workbench import question_key
from bayesboard.text import states_of, title_of
from inference.answer import Answer
from inference.document import Document

_MOST_QUESTIONS = 2000


class Question(NamedTuple):
    label: str
    answer: float | None
    uncovers: Hashable


def of_graph(document: Document, exact: Answer | None) -> dict[str, Question]:
    """By the key that the workbench's set-up stores."""
    given = " | evidence" if document.evidence else ""
    questions: dict[str, Question] = {}
    for name, variable in document.model.variables.items():
        if not isinstance(document.evidence.get(name), str) and len(questions) < _MOST_QUESTIONS:
            for state, label in zip(variable.states, states_of(variable), strict=True):
                answer = exact.marginals[name][state] if exact else None
                questions[question_key(name, state)] = Question(
                    f"P({title_of(variable)} = {label}{given})", answer, ("marginal", name)
                )
    log_z = exact.log_z if exact else None
    z = math.exp(log_z) if log_z is not None and abs(log_z) < 700 else None
    return questions | {"Z": Question(normaliser_name(document), z, ("marginal", None))}
