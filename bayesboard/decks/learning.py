"""The lecture on learning: counting, priors, EM, and the search for arcs."""

from dataclasses import replace
from typing import Any

from bayesboard.decks.writing import beside, deck, exercise, learn
from inference.document import Document, Scene
from inference.examples.networks import YES_NO, Entry, bayes_net, binary_rows
from inference.learning.fitting import fit
from inference.learning.reading import read_cases

_MESSAGES = """Spam,Offer,Meeting
yes,yes,no
no,no,yes
no,no,yes
yes,yes,no
no,yes,no
no,no,yes
yes,no,no
no,no,no
yes,yes,no
no,no,yes
"""
_SWEETS = """Flavour,Wrapper,Hole,Count
cherry,red,yes,273
cherry,red,no,93
cherry,green,yes,104
cherry,green,no,90
lime,red,yes,79
lime,red,no,100
lime,green,yes,94
lime,green,no,167
"""
_MORNINGS = "Rain,Wet grass\nyes,yes\nno,no\nno,no\n?,yes\n"
_PUPILS = """Algebra,Geometry,French,Latin,Count
yes,yes,yes,yes,18
yes,yes,yes,no,2
yes,yes,no,yes,2
yes,yes,no,no,18
no,no,yes,yes,18
no,no,yes,no,2
no,no,no,yes,2
no,no,no,no,18
"""
_PLACES = {
    1: [(0, 150)],
    2: [(-90, 150), (90, 150)],
    3: [(-105, 140), (0, 260), (105, 140)],
    4: [(-90, -150), (90, -150), (-90, 150), (90, 150)],
}
"""Of so many effects, about their cause."""


def lecture() -> Document:
    return deck(
        "Learning from cases",
        "From counting and Laplace smoothing to EM, the search for arcs, and a fair test.",
        *_counting(),
        *_converging(),
        *_em(),
        *_structure(),
    )


def _fan(cause: Entry, *effects: tuple[str, tuple[str, ...], float, float]) -> Document:
    """Each effect has its states, and the probability of the first under each of the cause's."""
    below = (
        Entry(name, states, [cause.name], binary_rows(*chances), place)
        for (name, states, *chances), place in zip(effects, _PLACES[len(effects)], strict=True)
    )
    return bayes_net("Untitled", "", {}, cause, *below)


def _cause(name: str, chance: float = 0.5, states: tuple[str, ...] = YES_NO) -> Entry:
    return Entry(name, states, [], binary_rows(chance), (0, 0))


def _filter() -> Document:
    return _fan(_cause("Spam"), ("Offer", YES_NO, 0.5, 0.5), ("Meeting", YES_NO, 0.5, 0.5))


def _counted(pseudocount: float, table: str, **setup: Any) -> Document:
    return learn("tables", _filter(), {"kept": _MESSAGES}, pseudocount, table=table, **setup)


def _counting() -> list[Scene]:
    blank = _filter()
    trained = replace(blank, model=fit(blank.model, read_cases(_MESSAGES.encode(), blank.model)).model)
    return [
        Scene(
            "Maximum likelihood is counting",
            _counted(0, "Offer"),
            "Of these ten messages four are spam, and three of those make an offer. "
            "No entry makes them likelier than 3/4.",
        ),
        Scene(
            "A count of zero",
            _counted(0, "Meeting"),
            "No spam so far mentions a meeting. Taken at its word, that makes it impossible, "
            "and one such word would get any spam through.",
        ),
        Scene(
            "Laplace smoothing",
            _counted(1, "Meeting"),
            "Pretend to have seen each state once more. The entry is then the mean of its posterior under a uniform "
            "prior, and the curve shows how little four cases settle.",
        ),
        Scene(
            "Exercise: a stronger prior",
            exercise(_counted(2, "Offer", cell=2)),
            "Add 2 to every count. How likely is an offer in a message that is not spam?",
        ),
        Scene(
            "Naive Bayes",
            beside("Meeting", trained, {"Offer": "yes", "Meeting": "no"}),
            "With the smoothed tables, the network sorts a new message. It takes the words to be independent given "
            r"the class: $\frac{5}{12} \cdot \frac46 \cdot \frac56$ against "
            r"$\frac{7}{12} \cdot \frac28 \cdot \frac38$.",
        ),
    ]


def _converging() -> list[Scene]:
    return [
        Scene(
            "A posterior as cases arrive",
            learn("converge", "sprinkler", table="Cloudy", limit=100),
            "The cases come from a network that we know. Each adds 1 to a count, and the Beta posterior leans its way "
            "and narrows.",
        ),
        Scene(
            "The tables close in",
            learn("converge", "burglary", table="Alarm", limit=100_000, speed="Normal"),
            "Ten times the cases give a tenth of the divergence. A row learns only from the cases that reach it, "
            "so we may never know what a burglary in an earthquake does.",
        ),
    ]


def _em() -> list[Scene]:
    garden = _fan(_cause("Rain", 0.2), ("Wet grass", YES_NO, 0.9, 0.1))
    looks = {"Flavour": ("cherry", "lime"), "Wrapper": ("red", "green"), "Hole": YES_NO}
    bags = _fan(_cause("Bag", 0.6, ("first", "second")), *((name, states, 0.6, 0.4) for name, states in looks.items()))
    subjects = {"Algebra": (0.5, 0.5), "Geometry": (0.5, 0.5), "French": (0.9, 0.1), "Latin": (0.9, 0.1)}
    pupils = _fan(_cause("Gifted"), *((name, YES_NO, *chances) for name, chances in subjects.items()))
    return [
        Scene(
            "EM counts what it expects",
            learn("tables", bags, {"kept": _SWEETS}, 0, table="Bag", most=10, restarts=0, iteration=0),
            "A thousand sweets from two bags have been mixed (Russell and Norvig). Share each sweet between the bags "
            "by the present tables, count, and go round again. The log-likelihood never falls.",
        ),
        Scene(
            "Exercise: an expected count",
            exercise(learn("tables", garden, {"kept": _MORNINGS}, 0, table="Rain", most=2)),
            "Rain has 0.2, and wets the grass with 0.9. Without rain, it is wet with 0.1. "
            "On one of four mornings nobody noted the weather.",
        ),
        Scene(
            "More than one peak",
            learn("tables", pupils, {"kept": _PUPILS}, 0, table="Algebra", most=20),
            "One hidden gift can explain who passes in mathematics or who passes in languages, but not both. "
            "EM climbs the nearest peak, so start it several times.",
        ),
    ]


def _structure() -> list[Scene]:
    return [
        Scene(
            "Exercise: score a structure",
            exercise(learn("structure", _filter(), {"kept": _MESSAGES}, pane="compare", second="required")),
            r"BIC charges $\frac12 \ln N$ for each free parameter. Of 4 spam messages, 3 make an offer and none names "
            "a meeting. Of 6 others, 1 and 4 do. Do they pay for the two arcs of naive Bayes?",
        ),
        Scene(
            "A Chow-Liu tree",
            learn("structure", "sprinkler", {"generated": 2000}, method="chow-liu"),
            "Join the pairs with the most mutual information, and close no loop. "
            "No other tree fits the cases better, but a tree gives no variable two causes.",
        ),
        Scene(
            "Hill climbing",
            learn("structure", "sprinkler", {"generated": 2000}, tabu=0, restarts=0, step=0),
            "Add, remove or turn whichever arc raises the score most, until none does. "
            "It stops at five arcs, though four made the cases.",
        ),
        Scene(
            "Arcs are not causes",
            learn("structure", "sprinkler", {"generated": 2000}, step=5),
            "A restart goes down from that peak, and finds a higher one. The cases direct only the collider: "
            "the sprinkler does not make clouds.",
        ),
        Scene(
            "A fair test",
            learn("test", "asia", {"generated": 5000}, target="bronc"),
            "A network flatters the cases that it was learned from. Hold some out, predict one variable from the "
            "rest, and see whether what it calls 80% happens four times in five.",
        ),
    ]
