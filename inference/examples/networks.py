"""The gallery's Bayes nets. Published numbers are credited in the description."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inference.document import Document, Node, Point
from inference.evidence import Evidence
from inference.factor import Factor, normalise_rows
from inference.model import BayesNet, Variable

TRUTH = ("T", "F")
YES_NO = ("yes", "no")


class Entry(NamedTuple):
    name: str
    states: tuple[str, ...]
    parents: Sequence[str]
    rows: ArrayLike
    position: Point


def binary_rows(*first: float) -> list[list[float]]:
    """Two-state rows from the probability of the first state in each."""
    return [[p, round(1 - p, 12)] for p in first]


def bayes_net(title: str, description: str, evidence: Evidence, *entries: Entry) -> Document:
    sizes = {entry.name: len(entry.states) for entry in entries}
    cpts = {}
    for entry in entries:
        scope = [*entry.parents, entry.name]
        cpts[entry.name] = Factor.from_flat(scope, [sizes[name] for name in scope], entry.rows)
    model = BayesNet([Variable(entry.name, entry.states) for entry in entries], cpts)
    positions = {Node("variable", entry.name): entry.position for entry in entries}
    return Document(model, evidence, positions, title, description)


def sprinkler() -> Document:
    return bayes_net(
        "Sprinkler",
        "Wet grass makes rain and the sprinkler both likelier; observe one, and the other is explained away "
        "(Russell and Norvig).",
        {"Wet grass": "T"},
        Entry("Cloudy", TRUTH, [], binary_rows(0.5), (0, 0)),
        Entry("Sprinkler", TRUTH, ["Cloudy"], binary_rows(0.1, 0.5), (-150, 110)),
        Entry("Rain", TRUTH, ["Cloudy"], binary_rows(0.8, 0.2), (150, 110)),
        Entry("Wet grass", TRUTH, ["Sprinkler", "Rain"], binary_rows(0.99, 0.9, 0.9, 0), (0, 220)),
    )


def rare_disease() -> Document:
    return bayes_net(
        "Rare disease",
        "A test that is right nine times in ten says that you are ill, yet you probably are not.",
        {"Test": "positive"},
        Entry("Disease", ("present", "absent"), [], binary_rows(0.01), (0, 0)),
        Entry("Test", ("positive", "negative"), ["Disease"], binary_rows(0.9, 0.09), (0, 140)),
    )


def burglary() -> Document:
    return bayes_net(
        "Burglary",
        "Both neighbours call, which is so rare that rejection throws away 998 samples in 1,000 "
        "(Pearl; Russell and Norvig).",
        {"JohnCalls": "T", "MaryCalls": "T"},
        Entry("Burglary", TRUTH, [], binary_rows(0.001), (-140, 0)),
        Entry("Earthquake", TRUTH, [], binary_rows(0.002), (140, 0)),
        Entry("Alarm", TRUTH, ["Burglary", "Earthquake"], binary_rows(0.95, 0.94, 0.29, 0.001), (0, 115)),
        Entry("JohnCalls", TRUTH, ["Alarm"], binary_rows(0.9, 0.05), (-140, 230)),
        Entry("MaryCalls", TRUTH, ["Alarm"], binary_rows(0.7, 0.01), (140, 230)),
    )


def asia() -> Document:
    return bayes_net(
        "Asia",
        "A chest clinic whose logical OR traps Gibbs when it moves one variable at a time "
        "(Lauritzen and Spiegelhalter).",
        {"xray": "yes", "dysp": "yes"},
        Entry("asia", YES_NO, [], binary_rows(0.01), (0, 0)),
        Entry("tub", YES_NO, ["asia"], binary_rows(0.05, 0.01), (0, 110)),
        Entry("smoke", YES_NO, [], binary_rows(0.5), (240, 0)),
        Entry("lung", YES_NO, ["smoke"], binary_rows(0.1, 0.01), (160, 110)),
        Entry("bronc", YES_NO, ["smoke"], binary_rows(0.6, 0.3), (320, 110)),
        Entry("either", YES_NO, ["lung", "tub"], binary_rows(1, 1, 1, 0), (80, 220)),
        Entry("xray", YES_NO, ["either"], binary_rows(0.98, 0.05), (0, 330)),
        Entry("dysp", YES_NO, ["bronc", "either"], binary_rows(0.9, 0.8, 0.7, 0.1), (240, 330)),
    )


def student() -> Document:
    grades = [[0.3, 0.4, 0.3], [0.05, 0.25, 0.7], [0.9, 0.08, 0.02], [0.5, 0.3, 0.2]]
    return bayes_net(
        "Student",
        "A poor grade reflects on the student until you learn that the course was hard (Koller and Friedman).",
        {"Grade": "C"},
        Entry("Difficulty", ("easy", "hard"), [], binary_rows(0.6), (0, 0)),
        Entry("Intelligence", ("low", "high"), [], binary_rows(0.7), (200, 0)),
        Entry("Grade", ("A", "B", "C"), ["Intelligence", "Difficulty"], grades, (100, 125)),
        Entry("SAT", ("low", "high"), ["Intelligence"], binary_rows(0.95, 0.2), (300, 125)),
        Entry("Letter", ("weak", "strong"), ["Grade"], binary_rows(0.1, 0.4, 0.99), (100, 250)),
    )


def monty_hall() -> Document:
    doors = ("1", "2", "3")
    allowed = [[opened not in pair for opened in doors] for pair in product(doors, doors)]
    return bayes_net(
        "Monty Hall",
        "You pick door 1 and the host opens door 3: switching wins two times in three.",
        {"Pick": "1", "Host opens": "3"},
        Entry("Prize", doors, [], [1 / 3] * 3, (-130, 0)),
        Entry("Pick", doors, [], [1 / 3] * 3, (130, 0)),
        Entry("Host opens", doors, ["Prize", "Pick"], normalise_rows(np.array(allowed, float)), (0, 160)),
    )


def hmm() -> Document:
    entries = []
    for day in range(1, 5):
        rain, x = f"Rain {day}", 180 * day
        before, rows = ([f"Rain {day - 1}"], binary_rows(0.7, 0.3)) if day > 1 else ([], binary_rows(0.5))
        entries.append(Entry(rain, TRUTH, before, rows, (x, 0)))
        entries.append(Entry(f"Umbrella {day}", TRUTH, [rain], binary_rows(0.9, 0.2), (x, 140)))
    return bayes_net(
        "Hidden Markov model",
        "The umbrella world, unrolled to four days: later umbrellas change what you believe about earlier rain "
        "(Russell and Norvig).",
        {"Umbrella 1": "T", "Umbrella 2": "T", "Umbrella 3": "F"},
        *entries,
    )
