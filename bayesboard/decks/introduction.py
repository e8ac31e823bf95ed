"""A first lecture for those who have never seen a Bayes net: one garden, grown a variable at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bayesboard.decks.writing import ask, deck, exercise, on
from bayesboard.editor.setups.workbench import FOLDED
from inference import edits
from inference.document import Document, Node, Scene
from inference.evidence import Do, Evidence
from inference.examples import example_document

_WET = {"Wet grass": "T"}


def lecture() -> Document:
    return deck(
        "What is a Bayes net?",
        "From one variable to evidence, explaining away, independence, and seeing against doing.",
        *_tables(),
        *_bayes_rule(),
        *_explaining_away(),
        *_independence(),
        *_doing(),
    )


def _garden(chances: Mapping[str, Sequence[float]]) -> Document:
    """These variables of the Sprinkler example, each with its probability of T in each row of its table."""
    whole = example_document("sprinkler")
    garden = edits.remove(whole, [Node("variable", name) for name in whole.model.variables if name not in chances])
    for name, column in chances.items():
        rows = np.array([[p, round(1 - p, 12)] for p in column])
        garden = edits.set_table(garden, name, rows.reshape(garden.model.factors[name].table.shape))
    return garden


def _chain(chances: Mapping[str, Sequence[float]]) -> Document:
    """Each below the last."""
    return edits.move(_garden(chances), {Node("variable", name): (0, 125 * i) for i, name in enumerate(chances)})


def _beside(table: str, network: str | Document, evidence: Evidence, **setup: Any) -> Document:
    """The graph, with one variable's table beside it."""
    return on("workbench", network, evidence, chosen=["variable", table], pane=FOLDED, **setup)


def _tables() -> list[Scene]:
    lawn, autumn = (_chain({"Rain": [rain], "Wet grass": [0.9, 0.1]}) for rain in (0.2, 0.6))
    return [
        Scene(
            "One variable",
            _beside("Rain", _garden({"Rain": [0.2]}), {}),
            "Did it rain last night? A **variable** is something uncertain. Its **states** are the possible answers, "
            "here true and false, and their probabilities add up to 1.",
        ),
        Scene(
            "An arc and its table",
            _beside("Wet grass", lawn, {}),
            "An **arc** says that wet grass depends on rain, its **parent**. The **table** says how, with a row for "
            "each state of the parent: wet 9 times in 10 after rain, and 1 in 10 without.",
        ),
        Scene(
            "The joint is a product",
            ask("entry", lawn, marked={"Rain": "T", "Wet grass": "T"}),
            "A morning can go four ways: that is the **joint** distribution. For each, multiply one entry from every "
            r"table. Rain and wet grass: $0.2 \times 0.9 = 0.18$.",
        ),
        Scene(
            "Exercise: one entry of the joint",
            exercise(ask("entry", autumn, marked={"Rain": "F", "Wet grass": "T"})),
            "In autumn it rains 6 nights in 10. Without rain, the grass is still wet 1 morning in 10. "
            "How likely is a morning with no rain and wet grass?",
        ),
        Scene(
            "Adding up the joint",
            ask("question", lawn, text="P(Wet grass=T)"),
            "Back to rain 1 night in 5. The grass can be wet with rain or without, so add the two: "
            "$0.18 + 0.08 = 0.26$. Every bar on a card is such a sum.",
        ),
        Scene(
            "Evidence",
            _beside("Wet grass", lawn, _WET),
            "We look out, and the grass is wet: that is **evidence**. Of the 0.26 that remains possible, 0.18 has "
            "rain. So Rain goes from 20% to 69.2%, against the direction of the arc.",
        ),
    ]


def _bayes_rule() -> list[Scene]:
    test = {"hypothesis": "Disease", "observation": "Test", "seen": "positive"}
    return [
        Scene(
            "Exercise: a positive test",
            exercise(_beside("Test", "rare-disease", {"Test": "positive"}, question="Disease = present")),
            "One person in 100 has a disease. A test is positive for 90% of the ill, and for 9% of the healthy. "
            "Yours is positive: how likely is it that you are ill?",
        ),
        Scene(
            "Bayes’ rule, by counting",
            ask("bayes", "rare-disease", **test, show="picture", step=0),
            "Of 1,000 people, 10 are ill, and 9 of those test positive. So do about 89 of the 990 who are healthy. "
            "Only 9 of the 98 positives are ill.",
        ),
        Scene(
            "Bayes’ rule, as a formula",
            ask("bayes", "rare-disease", **test, show="working", step=0),
            "Multiply the **prior** by the **likelihood**, and divide by the total, to get the **posterior**. "
            "A network does this whenever you observe something.",
        ),
    ]


def _two_causes() -> Document:
    return _garden({"Sprinkler": [0.1], "Rain": [0.2], "Wet grass": [0.99, 0.9, 0.9, 0]})


def _explaining_away() -> list[Scene]:
    return [
        Scene(
            "Two causes",
            _beside("Wet grass", _two_causes(), _WET),
            "A sprinkler runs one night in ten. With two parents, the table has four rows. "
            "Wet grass makes both causes likelier: Rain is at 71.6%, and Sprinkler at 36.2%.",
        ),
        Scene(
            "Explaining away",
            _beside("Wet grass", _two_causes(), {**_WET, "Sprinkler": "T"}),
            "Now we learn that the sprinkler ran. That accounts for the wet grass, and Rain falls from 71.6% to "
            "21.6%, nearly where it began. It has been **explained away**.",
        ),
    ]


def _independence() -> list[Scene]:
    causes = {"x": "Sprinkler", "y": "Rain"}
    chain = _chain({"Cloudy": [0.5], "Rain": [0.35, 0.05], "Wet grass": [0.9, 0.1]})
    ends = {"x": "Cloudy", "y": "Wet grass", "given": ["Rain"]}
    return [
        Scene(
            "Independent causes",
            ask("independence", _two_causes(), **causes),
            "Until we see the grass, the sprinkler tells us nothing about rain: they are **independent**. "
            "Where two arrowheads meet, at a **collider**, the path is blocked.",
        ),
        Scene(
            "Observing a collider opens it",
            ask("independence", _two_causes(), **causes, given=["Wet grass"]),
            "Given their common effect, the two causes depend on each other. "
            "This is explaining away, read off the graph.",
        ),
        Scene(
            "Observing the middle of a chain blocks it",
            ask("independence", chain, **ends),
            "Clouds bring rain, and rain wets the grass. Once we know whether it rained, "
            "the clouds tell us nothing more about the grass.",
        ),
        Scene(
            "d-separation",
            ask("independence", "sprinkler", **causes, given=["Cloudy"]),
            "In this wetter garden, clouds also keep the sprinkler off. A common cause blocks its path once it is "
            "given. With every path blocked, two variables are **d-separated**, and so independent.",
        ),
        Scene(
            "Exercise: follow every path",
            exercise(ask("independence", "sprinkler", **ends)),
            "We know whether it rained. In this garden, is the wet grass independent of the clouds?",
        ),
        Scene(
            "Why draw a network?",
            ask("factorisation", "sprinkler", blanket="Rain"),
            "Missing arcs save numbers: these tables need 9, and the joint 15. With 30 such variables and two "
            "parents each, it would be at most 120 against a billion.",
        ),
        Scene(
            "Where to look next",
            on("workbench", "sprinkler", {}, pane="matters", **{"matters.target": ["Rain", "T"]}),
            "Did it rain? We may look at one thing. The sky would tell us most, a little more than the grass. "
            "Click a state of Cloudy, and see what is still worth a look: the sprinkler is then d-separated from Rain.",
        ),
    ]


def _doing() -> list[Scene]:
    return [
        Scene(
            "Seeing",
            _beside("Sprinkler", "sprinkler", {"Sprinkler": "T"}),
            "We **see** the sprinkler running. It seldom runs under clouds, so the sky was probably clear, "
            "and Rain falls from 50% to 30%.",
        ),
        Scene(
            "Doing",
            _beside("Sprinkler", "sprinkler", {"Sprinkler": Do("T")}),
            "Now we turn it on ourselves, whatever the sky. This is **do**(Sprinkler = T), and it cuts the arc from "
            "Cloudy. Rain is back at 50%: a tap cannot change the weather.",
        ),
        Scene(
            "Exercise: a bucket of water",
            exercise(_beside("Rain", "sprinkler", {"Wet grass": Do("T")}, question="Rain = T")),
            "It rains half the time, and seeing wet grass would raise that to 70.8%. "
            "This time we wet the grass ourselves. How likely is it that it rained?",
        ),
    ]
