"""The first lecture: spatial planning, probability tables, factor graphs, counting, elimination and messages."""

from bayesboard.decks.writing import ask, deck, exercise, on, planning
from bayesboard.editor.setups.count import EXAMPLES as CONSTRAINTS
from inference.document import Document, Scene


def lecture() -> Document:
    return deck(
        "Uncertainty and inference in factor graphs",
        "A review of planning, then from probability tables to counting, elimination and belief propagation.",
        *_planning(),
        *_tables(),
        *_factor_graphs(),
        *_counting(),
        *_elimination(),
        *_messages(),
    )


def _planning() -> list[Scene]:
    return [
        Scene(
            "Configuration space",
            planning("Configuration space"),
            "Shrink the robot to a point, and grow the obstacles by as much. From here on, we plan for a point.",
        ),
        Scene(
            "The visibility graph and the Voronoi diagram",
            planning("Roadmaps"),
            "Both turn free space into a graph. One gives the shortest path, and the other the most clearance.",
        ),
        Scene(
            "Cell decomposition",
            planning("Roadmaps", beside="Cell decomposition", robot="Point"),
            "A vertical line through each corner leaves convex cells. Within one, any straight line is free.",
        ),
        Scene(
            "Adaptive cells and parti-game",
            planning("Quadtrees"),
            "Detail is needed only near obstacles, and only near those that are in the way.",
        ),
        Scene(
            "A rapidly exploring random tree",
            planning("Random tree", links=False),
            "Large Voronoi regions catch the most points, so they are split first. The first path is a poor one.",
        ),
        Scene(
            "Both ends, and cross-links",
            planning("Random tree", room="trap", both=True, regions=False),
            "Two trees meet sooner. Cross-links offer short cuts, and the path tends to the shortest.",
        ),
        Scene(
            "A narrow passage",
            planning("Random tree", room="bend", robot="Square"),
            "A random method finds a rare thing slowly. The same will hold for rare evidence.",
        ),
    ]


def _tables() -> list[Scene]:
    return [
        Scene(
            "A joint table",
            ask("question", "grades", text="P(Homework=A, Course=A)"),
            "Each pair of grades has one probability, and the nine add up to 1. Every other answer comes from them.",
        ),
        Scene(
            "Marginals and total probability",
            ask("question", "grades", text="P(Course)", step=0),
            r"To forget a variable, add over it: $P(c) = \sum_h P(h, c)$. Three rows give an A in the course.",
        ),
        Scene(
            "Conditioning",
            ask("question", "grades", text="P(Course | Homework=B+)", step=0),
            "Keep the rows with a B+ for homework, and divide by their sum. An A gets $0.07 / 0.17$.",
        ),
        Scene(
            "Exercise: condition the other way",
            exercise(ask("question", "grades", text="P(Homework=A | Course=A)")),
            "A student got an A in the course. How likely is an A for homework?",
        ),
        Scene(
            "Events with and, or, not",
            ask("question", "grades", text="P((Homework=A or Course=A) and not Homework=B+)", step=0),
            "An event is a set of rows, however it is described. Its probability is their sum.",
        ),
        Scene(
            "Bayes’ rule",
            ask("bayes", "grades", hypothesis="Course", observation="Homework", seen="B+", show="working", step=0),
            "Multiply prior by likelihood, then divide by the total. The answer is the one that conditioning gave.",
        ),
        Scene(
            "Bayes’ rule in a context",
            ask(
                "bayes",
                "sprinkler",
                hypothesis="Rain",
                observation="Wet grass",
                seen="T",
                given="Cloudy=T",
                show="working",
                step=2,
            ),
            "We already know that it is cloudy. The rule is the same, with that behind the bar in every term.",
        ),
        Scene(
            "Independence",
            ask("independence", "weather", x="Weather", y="Price"),
            "Compare the last two columns: the joint is the product of its marginals, in every row.",
        ),
        Scene(
            "A condition of probability zero",
            ask("question", "hard-constraint", text="P(Y | X=0)", step=1),
            r"Here $X + Y \ge 3$ must hold, so $X = 0$ never happens. Conditioning on it would divide 0 by 0.",
        ),
    ]


def _factor_graphs() -> list[Scene]:
    all_true = "P(Rains=T, Outside=T, Wet=T, Metal=T, Rusty=T)"
    return [
        Scene(
            "A hard constraint",
            ask("question", "hard-constraint", text="Z()"),
            r"The square is a factor: 1 where $X + Y \ge 3$, and 0 elsewhere. Three pairs are left, so $Z = 3$.",
        ),
        Scene(
            "A soft constraint",
            ask("question", "soft-constraint", text="Z()"),
            r"Now those three pairs weigh 3 and the other six weigh 1. Nothing is ruled out, and $Z = 15$.",
        ),
        Scene(
            "A factor graph",
            on("workbench", "rusty-robot", methods=[]),
            r"Multiply the factors and divide by the total: $P(x) = \prod_i f_i(x) / Z$. "
            "Here f1 favours getting wet outside in the rain, and f2 favours wet metal rusting.",
        ),
        Scene(
            "Evidence in a factor graph",
            on("workbench", "rusty-robot", {"Rains": "T"}, methods=[], hide_unary=True),
            "Drawings usually hide the one-variable factors, which still count. Rain takes Rusty from 33.2% to 35.6%.",
        ),
        Scene(
            "Exercise: observe a soft constraint",
            exercise(on("workbench", "soft-constraint", {"X": "2"}, methods=[], question="Y = 0")),
            r"Pairs with $X + Y \ge 3$ weigh 3, and the others 1. We see $X = 2$: how likely is $Y = 0$?",
        ),
        Scene(
            "The probability of an event",
            ask("question", "rusty-robot", text=all_true, step=1),
            "$P(E)$ is the weight of $E$ over the weight of everything. All five true weighs 450, out of 11532.",
        ),
        Scene(
            "One event given another",
            ask("question", "rusty-robot", text="P(Rusty=T | Rains=T)", whole=False, step=1),
            r"$P(E_1 \mid E_2)$ is a ratio of two weights, so $Z$ cancels: $1056 / 2964$.",
        ),
        Scene(
            "The most probable assignment",
            ask("explanation", "rusty-robot"),
            "Maximise where we summed. A dry metal robot, outside and free of rust, is heaviest at 2700.",
        ),
        Scene(
            "Drawing configurations",
            ask("draw", "rusty-robot", step=997),
            "Each draw is a whole assignment, as likely as its weight says. After 1,000, the shares are close to $P$.",
        ),
        Scene(
            "Drawing given an event",
            ask("draw", "rusty-robot", given="Rains=T", step=997),
            r"Draws from $P(\cdot \mid E)$ all agree with $E$: it rains in every row, and none is thrown away.",
        ),
    ]


def _counting() -> list[Scene]:
    def typed(constraints: str, **setup: object) -> Document:
        return on("count", "clause-chain", source="typed", constraints=constraints, **setup)

    return [
        Scene(
            "Satisfiability: is Z > 0?",
            on("count", "clause-chain", goal="one"),
            "A clause is a factor of ones and zeros. DPLL chooses states until every clause holds, so $Z > 0$.",
        ),
        Scene(
            "The support of a factor",
            on("count", "hard-constraint"),
            r"The support is where the product is positive, whatever the weights: here, where $X + Y \ge 3$.",
        ),
        Scene(
            "Counting with DPLL",
            on("count", "clause-chain", order="constrained"),
            "Go on after each solution, and add up the branches: 8 in all. A free variable doubles its branch.",
        ),
        Scene(
            "Counting by dynamic programming",
            on("count", "clause-chain", tab="tables"),
            "Keep one count for each state of the next variable. Up to C there are $3 + 2 = 5$ solutions, then 8.",
        ),
        Scene(
            "Exercise: one more clause",
            exercise(typed("(A or B)(B or C)(C or D)(D or E)", tab="tables", table_step=5)),
            "Of the 8 solutions, 5 have D true. Add the clause (D or E): how many are there now?",
        ),
        Scene(
            "A chain of 100 variables",
            typed(CONSTRAINTS["Clause chain of 100 variables"], tab="tables", table_step=99),
            "The search cannot finish, but the tables stay tiny. The count has more digits than a float can hold.",
        ),
        Scene(
            "Uniform solutions",
            on("count", "clause-chain", tab="draws", draw=197),
            "Choose each state in proportion to the solutions that it leaves. Each of the 8 is then equally likely.",
        ),
    ]


def _elimination() -> list[Scene]:
    order = ["Rains", "Outside", "Metal", "Rusty", "Wet"]
    return [
        Scene(
            "Variable elimination",
            on("eliminate", "rusty-robot", first=order),
            "Move each sum inward, and do the innermost first. Five small tables give $Z$, with no joint table.",
        ),
        Scene(
            "Stopping partway",
            on("eliminate", "rusty-robot", query=["Wet", "Rusty"], first=order[:3], step=4),
            "Leave two variables unsummed. What remains is their joint marginal, once it is divided by its sum.",
        ),
        Scene(
            "Dividing for a conditional",
            on("eliminate", "rusty-robot", {"Rains": "T"}, query=["Rusty"], step=4),
            r"Keep the rows that agree with the evidence, eliminate, and divide. Again it is $1056 / 2964$.",
        ),
        Scene(
            "Width and treewidth",
            on("eliminate", "ising", first=["S22"], compare=True),
            "Sum out the centre first, and five variables meet in one product: width 4. "
            "The best orders have width 3, which is the treewidth.",
        ),
        Scene(
            "Exercise: the width of an order",
            exercise(on("eliminate", "rusty-robot", first=["Wet"], compare=True)),
            "Suppose that Wet goes first. Which variables meet in its product, and so what is the width?",
        ),
    ]


def _messages() -> list[Scene]:
    return [
        Scene(
            "Belief propagation",
            on("messages", "rusty-robot", bp_by="round"),
            "Messages go in to a root and back out. On a tree, that gives every marginal for two eliminations’ work.",
        ),
        Scene(
            "Belief propagation with loops",
            on("messages", "ising", bp_by="round", step=70),
            "Round a loop, the same news is counted again. The beliefs settle, but are too sure of themselves.",
        ),
        Scene(
            "The junction tree",
            on("messages", "sprinkler", {}, method="exact", marginal="Wet grass"),
            "Merge variables into cliques until no loop is left. Messages are exact again, at the cost of the width.",
        ),
    ]
