"""The second lecture: sampling a Bayes net, random numbers, Monte Carlo, Markov chains and variational inference."""

from bayesboard.decks.writing import ask, deck, exercise, lesson, on
from inference.document import Document, Scene

_SPRINKLING = {"Sprinkler": "T", "Wet grass": "T"}


def lecture() -> Document:
    return deck(
        "Approximate inference in Bayes nets",
        "From sampling a network to Monte Carlo, Metropolis-Hastings and variational inference.",
        *_sampling(),
        *_random_numbers(),
        *_monte_carlo(),
        *_markov_chains(),
        *_variational(),
    )


def _sampling() -> list[Scene]:
    return [
        Scene(
            "Forward sampling",
            on("sample", "sprinkler", {}, count=1),
            "Causes come before effects. Each uniform number $u$ picks a state from the row that the parents select.",
        ),
        Scene(
            "Exercise: explaining away",
            exercise(on("workbench", "sprinkler", _SPRINKLING, methods=["rejection"], question="Rain = T")),
            "Wet grass alone makes rain 71% likely. What if the sprinkler is on too? The samplers must find this.",
        ),
        Scene(
            "Rejection sampling",
            on("sample", "sprinkler", {"Sprinkler": "T"}, count=2),
            "Sample forward, and throw a sample away as soon as it contradicts the evidence.",
        ),
        Scene(
            "What rejection wastes",
            on("workbench", "burglary", methods=["rejection"]),
            "Both neighbours call on about 2 days in 1,000. Rejection throws all the other samples away.",
        ),
        Scene(
            "Likelihood weighting",
            on("sample", "sprinkler", _SPRINKLING, method="likelihood-weighting", count=1),
            "Fix the evidence, and draw only the rest. Each observed state multiplies the weight by its probability.",
        ),
        Scene(
            "Exercise: weigh a sample",
            exercise(on("sample", "sprinkler", _SPRINKLING, method="likelihood-weighting", count=1, weighed="F, T")),
            "This sample has rain and no clouds. What weight does the evidence give it?",
        ),
        Scene(
            "The Markov blanket",
            ask("factorisation", "asia", blanket="lung"),
            "Only the marked tables mention *lung*. Given the other variables in them, nothing else matters to it.",
        ),
        Scene(
            "Gibbs sampling",
            on("sample", "sprinkler", _SPRINKLING, method="gibbs", count=1),
            "Redraw each variable in turn, from its own table times its children’s. "
            "Its Markov blanket always has the **latest** values.",
        ),
        Scene(
            "Gibbs in random order",
            on("sample", "sprinkler", _SPRINKLING, method="gibbs", order="random", count=1, seed=18),
            "The next variable may also be picked at random. The chain tends to the same posterior.",
        ),
        Scene(
            "Three samplers race",
            on("workbench", "burglary"),
            "All three close in on the exact answer. With evidence this rare, Gibbs gets there first.",
        ),
        Scene(
            "Gibbs can get stuck",
            on("workbench", "asia", methods=["gibbs"], singly=True, watched=["tub", "lung", "either"]),
            "*either* is a logical OR, so it cannot change unless a cause changes with it. The chains never agree.",
        ),
    ]


def _random_numbers() -> list[Scene]:
    page = "random-numbers"
    return [
        Scene(
            "A density",
            lesson(page, "Density", interval=[-4.0, 1.0]),
            r"For a continuous variable, events are intervals such as $X \le 1$. Probability is area under the curve.",
        ),
        Scene(
            "Density as a limit",
            lesson(page, "Density", interval=[-1.05, -0.95]),
            "Shrink the interval, and its probability over its width tends to the height of the curve.",
        ),
        Scene(
            "One value has probability zero",
            lesson(page, "Density", interval=[-1.0, -1.0]),
            "The density is highest near $-1$, yet no sample ever lands exactly there.",
        ),
        Scene(
            "Generators",
            lesson(page, "Generators"),
            "A generator applies one function again and again to a seed. Only the Mersenne Twister shows no pattern.",
        ),
        Scene(
            "The logistic map before chaos",
            lesson(page, "Two seeds", r=3.54, gap=1e-3, samples=0),
            r"At $r = 3.54$, $x \to r x (1 - x)$ is not yet chaotic. Two nearby seeds fall into the same cycle.",
        ),
        Scene(
            "The logistic map in chaos",
            lesson(page, "Two seeds", r=3.6, gap=1e-5, samples=0),
            "From about $r = 3.57$ a tiny gap grows until the orbits part. They are still far from uniform.",
        ),
        Scene(
            "Transforming uniform numbers",
            lesson(page, "Inverse CDF", samples=0),
            "Draw $u$ uniformly and take $x = F^{-1}(u)$. Samples bunch where $F$ is steep, so they have density $F'$.",
        ),
        Scene(
            "Rejection under an envelope",
            lesson(page, "Rejection", samples=0),
            "Scatter points under the envelope, and keep those under the density. A closer fit wastes fewer.",
        ),
    ]


def _monte_carlo() -> list[Scene]:
    page = "monte-carlo"
    return [
        Scene(
            "Uniform and importance sampling",
            lesson(page, "Importance", samples=0),
            r"Average $f / Q$ over draws from $Q$. Both errors fall as $1 / \sqrt{N}$, "
            "but a $Q$ shaped like $f$ starts far lower.",
        ),
        Scene(
            "A poor proposal",
            lesson(page, "Importance", centre=6.5, width=0.8),
            "This $Q$ is small where $f$ is large. The few draws that matter almost never come.",
        ),
        Scene(
            "High dimensions",
            lesson(page, "Dimension"),
            "A uniform draw must hit the peak in every coordinate at once. Its estimate collapses as $d$ grows.",
        ),
        Scene(
            "Self-normalised importance sampling",
            lesson(page, "Self-normalised"),
            r"With $w = P / Q$, the mean weight estimates $Z$ without bias. The ratio $\sum w x / \sum w$ "
            "is biased until $N$ is large.",
        ),
        Scene(
            "A robot’s pose",
            lesson(page, "Robot", samples=0),
            "Draw poses from the prior, and weight each by the likelihood of reading 0.8. The heavy ones face a wall.",
        ),
    ]


def _markov_chains() -> list[Scene]:
    page = "metropolis"
    return [
        Scene(
            "A stationary distribution",
            on("sample", "sprinkler", _SPRINKLING, method="gibbs", count=1, show="matrix", step=2),
            "Gibbs is a Markov chain on these four states. The distribution that it leaves unchanged is the posterior.",
        ),
        Scene(
            "Metropolis-Hastings",
            on("sample", "sprinkler", _SPRINKLING, method="metropolis", count=1, seed=9),
            r"Propose $x'$, and accept with probability $\min(1, P(x') Q(x \mid x') / P(x) Q(x' \mid x))$. "
            "$Z$ cancels.",
        ),
        Scene(
            "A random walk",
            lesson(page, "The walk", samples=0),
            "Uphill steps are always accepted, and downhill ones sometimes. A rejected step repeats $x$.",
        ),
        Scene(
            "How long a step?",
            lesson(page, "Step size"),
            "Short steps are accepted but go nowhere. Long steps explore but are seldom accepted.",
        ),
        Scene(
            "The Hastings correction",
            lesson(page, "Hastings correction"),
            r"This proposal favours one side. Leave out $Q(x \mid x') / Q(x' \mid x)$, and so does the chain.",
        ),
    ]


def _variational() -> list[Scene]:
    page = "variational"
    return [
        Scene(
            "Inference as optimisation",
            lesson(page, "Fit a Gaussian", samples=0),
            r"Choose a simple $q$, here a Gaussian, and move it until $\mathrm{KL}(q \,\|\, p)$ is least.",
        ),
        Scene(
            "The direction of the divergence",
            lesson(page, "Two divergences", samples=0),
            r"$\mathrm{KL}(q \,\|\, p)$ settles inside one mode. $\mathrm{KL}(p \,\|\, q)$ spreads over both.",
        ),
        Scene(
            "A factorised q",
            lesson(page, "Factorised", samples=0),
            r"$q(x)\, q(y)$ cannot tilt. To stay inside a correlated $p$, it becomes too narrow.",
        ),
        Scene(
            "Mean field",
            on("messages", "sprinkler", _SPRINKLING, method="mean-field", field_by="sweep"),
            "The same idea on a discrete model: $q$ is a product of one table a variable. No sweep raises the KL.",
        ),
    ]
