"""Damaged text gets an answer or a one-line refusal. BAYESBOARD_FUZZ sets the number of tries."""

import os
import random
import re

import numpy as np
import pytest

from inference.counting import count_solutions
from inference.errors import Refusal
from inference.factor import Factor
from inference.language import constraints as typed
from inference.language import tables
from inference.language.functions import real_function
from inference.language.questions import ask, format_result
from inference.language.rename import rename_state, rename_variable
from inference.model import BayesNet, Variable

STATES = {"X": "0 1 2", "Y": "0 1 2", "A": "T F", "7": "0 1", "Wet grass": "A- B+ <5", "One": "only"}
VARIABLES = [Variable(name, states.split()) for name, states in STATES.items()]
MODEL = BayesNet(VARIABLES, {v.name: Factor([v.name], np.ones(len(v)) / len(v)) for v in VARIABLES})
FORMULAS = ["3 if X + Y >= 3 else 1", "A or not Wet grass = B+", "max(X, 2Y)^2 / |X - 3|", "X in {0, 1} -> 7 = 1"]
QUESTIONS = [
    "P(X + Y, A | 7 = 1, do(Y = 2))",
    "MAP(X, A | Wet grass = A- or <5)",
    "Z(X / Y < 1)",
    "P(A=T | do(X), One)",
    "E[X * Y | A] - sqrt(Var(X + A | do(Y), 7 = 1))",
    "I(X, A = T; X + Y | One, Y > 0) / H(Wet grass | do(X)) + log2(P(X | A) / P(X))",
]
CONSTRAINTS = [
    "X, Y in 0..2\nX + 2Y >= 3 # sum",
    "C in {r, g}; (A or B)(B or C = r)",
    "a+b+c+d+e+f+g+h+i+j+k+l+m/3 <= 2",
]
PIECES = re.findall(r"\w+|\S", " ".join([*FORMULAS, *QUESTIONS, *CONSTRAINTS, "MPE xor iff true only gamma e pi"]))
PIECES += [*" \n\0\"'“”\\²√¬%*[]雨٣①\u0301\ud800", "1e308", "1e-320", "!=", "**", "0/0", "()", "not in"]


def renamed(text):
    return rename_variable(text, VARIABLES, "X", "x y"), rename_state(text, VARIABLES, "A", "T", "hot")


READERS = {
    "factor": (FORMULAS, lambda text: Factor(STATES, tables.weights(text, VARIABLES))),
    "cpt": (
        FORMULAS,
        lambda text: [Factor(STATES, tables.conditional(text, VARIABLES[i:] + VARIABLES[:i])) for i in (5, 3)],
    ),
    "rename": (FORMULAS, renamed),
    "density": (["exp(-X^2 / 2) * (Y > 0) + gamma(X)"], lambda text: real_function(text, "XY")([-1, 0, 2], 1)),
    "question": (QUESTIONS, lambda text: format_result(ask(MODEL, text))),
    "constraints": (CONSTRAINTS, lambda text: count_solutions(typed.read(text).problem)),
}


@pytest.mark.parametrize("reader", READERS)
def test_damaged_text(reader):
    (seeds, read), rng, refused = READERS[reader], random.Random(0), 0
    tries = int(os.environ.get("BAYESBOARD_FUZZ", 600))
    for _ in range(tries):
        pieces = re.findall(r"\w+|\W", rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(pieces) + 1)
            pieces[at : at + rng.choice([0, 1, 1, 2, 6])] = rng.choices(PIECES, k=rng.choice([0, 1, 1, 2]))
        text = "".join(pieces)
        try:
            read(text)
        except Refusal as refusal:
            assert len(str(refusal).splitlines()) == 1, text
            refused += 1
        except Exception as error:
            raise AssertionError(repr(text)) from error
    assert refused < tries
