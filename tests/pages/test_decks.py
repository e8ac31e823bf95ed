"""The shipped decks: every topic of the lectures has a scene, which opens as written and shows the right figures."""

import html
import json
import math
import re
from itertools import pairwise

import pytest

from bayesboard.decks import DECKS, deck_document
from bayesboard.editor import presentation
from bayesboard.editor.view import Setup
from inference import formats, infer
from inference.errors import Refusal
from tests.exact.reading import tables, words
from tests.headless import canvas, control, open_page, run, sent, stream

PLACES = {scene.title: (name, index) for name in DECKS for index, scene in enumerate(deck_document(name).scenes)}


def through(*corners):
    return f"{sum(math.dist(*leg) for leg in pairwise(corners)):.2f}"


# Each topic of the lectures, by its scene, with what must show by the last step or the end of the run.
# The tables' and counts' figures were worked out apart from the engine. tests/lessons/ checks the lessons' own.
TOPICS = {
    "One variable": ['"Rain": ["20.0%", "80.0%"]'],
    "An arc and its table": [f'"Wet grass": ["{0.2 * 0.9 + 0.8 * 0.1:.1%}"'],
    "The joint is a product": [r"0.2 \cdot 0.9 = 0.18"],
    "Adding up the joint": ["T T 0.18 T F 0.02 F T 0.08 F F 0.72", "0.18 + 0.08 = 0.26"],
    "Evidence": [f'"Rain": ["{0.18 / 0.26:.1%}"', "69.2%"],
    "Bayes’ rule, by counting": [f"9 of the {9 + round(990 * 0.09)}"],
    "Bayes’ rule, as a formula": [f"{0.009 / (0.009 + 0.99 * 0.09):.6g}"],
    # Wet with both causes, with rain alone, and with the sprinkler alone: 0.0198, 0.162 and 0.072.
    "Two causes": [f'"Rain": ["{0.1818 / 0.2538:.1%}"', f'"Sprinkler": ["{0.0918 / 0.2538:.1%}"'],
    "Explaining away": [f'"Rain": ["{0.0198 / 0.0918:.1%}"'],
    "Independent causes": ["By the graph: d-separated", "By the numbers: independent", "T T 0.1 0.2 0.02 0.02"],
    "Observing a collider opens it": ["By the graph: not d-separated", "By the numbers: dependent"],
    "Observing the middle of a chain blocks it": ["the middle of a chain", "By the numbers: independent"],
    "d-separation": ["the middle of a fork", "is a collider", "By the numbers: independent"],
    "Why draw a network?": [f"Free parameters: {1 + 2 + 2 + 4}", f"would need {2**4 - 1}"],
    # 1 - H(0.8) for the sky, and 1 - 0.6471 H(0.7079) - 0.3529 H(0.1187) for the grass.
    "Where to look next": ["Cloudy 0.278", "Wet grass 0.251"],
    "Seeing": [f'"Rain": ["{(0.1 * 0.8 + 0.5 * 0.2) / (0.1 + 0.5):.1%}"'],
    "Doing": ['"Rain": ["50.0%"', '"Cloudy": ["50.0%"'],
    "Configuration space": [through((1, 1.2), (2.2, 4.68), (4, 4.68), (8.8, 3.08), (9.6, 3.08), (10, 3.88), (11, 6.8))],
    "The visibility graph and the Voronoi diagram": ["grazes the corners", "keeps to the middle"],
    "Cell decomposition": [
        through((1, 1.2), (2.6, 4.4), (3.6, 4.4), (8.8, 3.6), (9.6, 3.6), (11, 6.8)),
        "cell to cell",
    ],
    "Adaptive cells and parti-game": ["Both find a path"],
    "A rapidly exploring random tree": ["Without cross-links it never improves"],
    "Both ends, and cross-links": [
        through((6, 4), (3, 5.28), (2.6, 6.08), (2.6, 6.68), (8.4, 6.68), (10.6, 4)),
        "cross-links go on shortening it",
    ],
    "A narrow passage": [
        through((1, 6.8), (3.6, 2.6), (5.9, 2.6), (6.1, 5.4), (8.4, 5.4), (11, 1.2)),
        "the tree has not found it",
    ],
    "A joint table": ["A A 0.21 A A- 0.17 A B+ 0.07 A- A 0.17 A- A- 0.15 A- B+ 0.06 B+ A 0.07 B+ A- 0.06 B+ B+ 0.04"],
    "Marginals and total probability": ["0.21 + 0.17 + 0.07 = 0.45"],
    "Conditioning": ["A 0.411765 A- 0.352941 B+ 0.235294"],
    "Events with and, or, not": ["0.21 + 0.17 + 0.07 + 0.17 = 0.62"],
    "Bayes’ rule": ["0.411765", "0.352941", "0.235294"],
    "Bayes’ rule in a context": [r"P(Rain=T \mid Wet grass=T, Cloudy=T)", "0.975845"],
    "Independence": ["By the numbers: independent", "rain down 0.7 0.2 0.14 0.14"],
    "A condition of probability zero": ["the answer is undefined"],
    "A hard constraint": ["Z = 0 + 0 + 0 + 0 + 0 + 1 + 0 + 1 + 1 = 3"],
    "A soft constraint": ["Z = 1 + 1 + 1 + 1 + 1 + 3 + 1 + 3 + 3 = 15"],
    "A factor graph": ["Z = 11532"],
    "Evidence in a factor graph": ["2964", "35.6%"],
    "The probability of an event": [r"\frac45011532"],
    "One event given another": [r"\frac10562964"],
    "The most probable assignment": ["Rains=F, Outside=T, Wet=F, Metal=T, Rusty=F", "= 2700"],
    "Drawing configurations": ["Independent draws"],
    "Drawing given an event": [r"\mid Rains=T"],
    "Satisfiability: is Z > 0?": ["A solution is found"],
    "The support of a factor": ["3 solutions among 9"],
    "Counting with DPLL": ["Every branch is done", "8 solutions among 16"],
    "Counting by dynamic programming": ["T 3 F 2", "5 + 3 = 8"],
    "A chain of 100 variables": ["927372692193078999176"],
    "Uniform solutions": ["Different ones so far: 8"],
    "Variable elimination": ["T 63 F 53", "Z = 11532"],
    "Stopping partway": ["P(Wet, Rusty)", "11532"],
    "Dividing for a conditional": ["1056 + 1908 = 2964"],
    "Width and treewidth": ["Treewidth of the model: 3", "NP-complete"],
    "Belief propagation": ["the beliefs are **exact**", "11532"],
    "Belief propagation with loops": ["off by up to"],
    "The junction tree": ["2 cliques, width 2"],
    "Forward sampling": ["**accepted**"],
    "Rejection sampling": ["**accepted**", "**rejected**"],
    "What rejection wastes": ["Rejection 100,000 0.2%"],
    "Likelihood weighting": ["= 0.45"],
    "The Markov blanket": ["**Parents:** smoke", "**Children:** either", "other parents:** tub"],
    "Gibbs sampling": ["in turn", "the latest states of its Markov blanket"],
    "Gibbs in random order": ["update next: **Rain**", "update next: **Cloudy**"],
    "Three samplers race": ["Rejection", "Likelihood weighting", "Gibbs"],
    "Gibbs can get stuck": ["The chains disagree"],
    "A density": ["0.6446"],
    "Density as a limit": ["tends to the density, 0.4036"],
    "One value has probability zero": ["A single point has probability 0"],
    "Generators": ["Passing so far: Twister. Caught: Logistic map, Congruential."],
    "The logistic map before chaos": ["Not chaotic"],
    "The logistic map in chaos": ["Chaotic: the gap grew"],
    "Transforming uniform numbers": ["The x follow the density"],
    "Rejection under an envelope": ["The envelope covers the density"],
    "Uniform and importance sampling": ["Uniform sampling needs"],
    "A poor proposal": ["importance sampling needs"],
    "High dimensions": ["up to d = 20 from Q"],
    "Self-normalised importance sampling": ["2.507 2.507", "More repeats never remove the bias"],
    "A robot’s pose": ["Quadrature"],
    "A stationary distribution": ["the stationary distribution is the posterior"],
    "Metropolis-Hastings": ["**Accepted.**", "**Rejected"],
    "A random walk": ["The chain mixes"],
    "How long a step?": ["Best so far 2.4"],
    "The Hastings correction": ["Without the correction the chain tends to P × Q"],
    "Inference as optimisation": ["No Gaussian centred in the range does better"],
    "The direction of the divergence": ["By KL(q ‖ p) −2.50 0.50", "By KL(p ‖ q) −0.50 2.50"],
    "A factorised q": ["q 0.436 0.436"],
    "Mean field": ["**Converged**"],
    "Chance, choice and utility": ["Maximum expected utility = 70", '"texts": ["35", "70"]'],
    "Expected utility": [r"0.7 \times 20 + 0.3 \times 70 = 35", "so choose **leave**"],
    "Where the choice flips": [f"{8 / 15:.3g}"],
    "Evidence changes the choice": ['"Weather": ["28.0%", "72.0%"]', '"texts": ["56", "28"]'],
    "A policy": ["**take** if Forecast is rainy", "Expected utility 77", "rainy take 56 28 25.0%"],
    "The value of information": ["Weather 21", "Forecast 7", "77 - 70 = 7"],
    "Two decisions": ["Maximum expected utility = 22.5", '"texts": ["22.5", "20"]'],
    "Backward induction": ["87.5", f"{11.5 / 0.35:.6g}", f"{12.5 / 0.41:.6g}", "22.5"],
    "Folding back the tree": ["at each circle", "(22.5, 20) = 22.5"],
    "What a test is worth": ["32.5 - 20 = 12.5", f"Oil {0.3 * 50 + 0.2 * 200 - 20:g}"],
    "Nothing is forgotten": ['["v:First result", "v:Purchase"]', f"= {493 / 15:.4g}"],
    "A policy that remembers": ["**buy** if First result is no defect", f"Expected utility {493 / 15:.4g}"],
    "An average is not a promise": ["10,000 plays", "more than luck. Its exact lead is 2.5"],
    "A Markov chain": ['"Weather": ["80.0%", "20.0%", "0%"]'],
    "A forecast and its limit": ["Filtered 1 0.800 0.680 0.608", "limit 0.500"],
    "The start is forgotten": ["Filtered 0 0.200 0.320", "limit 0.500"],
    "A hidden Markov model": [f'"Rain": ["{0.45 / 0.55:.1%}"'],
    "Filtering": ["Filtered 0.818 0.883 0.191"],
    "Predict, then update": [f"{6.9 / 11:.6g}", "0.883357"],
    "Forecasting": ["Filtered 0.818 0.883 0.653 0.561 0.525", "limit 0.500"],
    "Smoothing": ["Filtered 0.818 0.883 0.191 0.731 0.867", "Smoothed 0.867 0.820 0.307 0.820 0.867"],
    "The backward pass": ["0.69", "0.41", "0.883357"],
    "The most likely path": ["Smoothed 0.148 0.554 0.148", "path false false false", "In slice 1 the path leaves"],
    "The Viterbi trellis": ["0.515455", "0.123709", "0.0210429", "0.0115736"],
    "A lost robot": [f"Filtered tie {0.9 / 3.15:.3f} tie 0.262 tie 0.236"],
    "Three guesses become one": ["0.236 5 0.568 6 0.519", "10 0.869"],
    "One round of a particle filter": ["3.1", f"{2.7 / 3.1:.6g}"],
    "Resampling to the rescue": ["Particle filter", "collapsed"],
    "Maximum likelihood is counting": [r"\dfrac34 = 0.75", "3 rows behind the count"],
    "A count of zero": [r"\dfrac04 = 0"],
    "Laplace smoothing": [f"= {1 / 6:.4}", "Dirichlet(1, 5)", f"to {1 - 0.025 ** (1 / 5):.3}"],
    "Naive Bayes": [f'"Spam": ["{100 / 432 / (100 / 432 + 42 / 768):.1%}"'],
    "A posterior as cases arrive": ["100 cases"],
    "The tables close in": ["100,000 cases"],
    "EM counts what it expects": ["= 0.6124", "from −2044.26 to −2021.03"],
    "More than one peak": ["The starts disagree", f"to −{80 * math.log(8):.6}"],
    "A Chow-Liu tree": ["3 arcs"],
    "Hill climbing": ["5 arcs"],
    "Arcs are not causes": ["4 arcs", "2 of undecided direction"],
    "A fair test": ["Log-loss"],
}
ANSWERS = {
    "Exercise: one entry of the joint": "0.04",
    "Exercise: a positive test": "90/981",
    "Exercise: follow every path": "Dependent",
    "Exercise: a bucket of water": "1/2",
    "Exercise: condition the other way": "21/45",
    "Exercise: observe a soft constraint": "1/7",
    "Exercise: one more clause": "13",
    "Exercise: the width of an order": "4",
    "Exercise: what rejection keeps": "297/927",
    "Exercise: weigh a sample": "0.099",
    "Exercise: a wetter climate": "50",
    "Exercise: a perfect forecast": "21",
    "Exercise: a dearer test": "20",
    "Exercise: two days after rain": "0.32",
    "Exercise: after a dry start": "31/90",
    "Exercise: weigh the particles": "1.9",
    "Exercise: a stronger prior": "3/10",
    "Exercise: an expected count": "1.69",
    "Exercise: score a structure": "your network",
}
MOST_STEPS = 12
"""A scene with more keeps the next one too many presses away."""


def present(title):
    name, index = PLACES[title]
    at = open_page(document=deck_document(name))
    presentation.start(at.session_state.session, index)
    return run(at), at.session_state.session.presentation


def forward(at):
    presentation.press(at.session_state.session, "forward")
    return run(at)


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<.*?>", " ", markup)).split())


def on_screen(at):
    cells = [cell for table in tables(at) for row in table for cell in row]
    return " ".join([words(at), *cells, *(plain(element.proto.body) for element in at.get("html"))])


def played(at):
    """All that the scene shows, from where it opens to its end."""
    components = {element.proto.component_name.rpartition("_")[2] for element in at.get("bidi_component")}
    seen = [on_screen(at), json.dumps(canvas(at)) if "canvas" in components else ""]
    if "stage" in components:
        playback = stream(at).playback
        seen += map(plain, playback.keyframe_at(playback.limit)["texts"].values())
    elif "transport" in components and (steps := sent(at, "transport")["steps"]):
        assert steps["count"] - steps["index"] <= MOST_STEPS
        seen += [on_screen(forward(at)) for _ in range(steps["index"] + 1, steps["count"])]
    if "matters" in components:
        seen.append(plain(sent(at, "matters")["ranking"]))
    if "sensitivity" in components:
        seen.append(json.dumps(sent(at, "sensitivity")))
    if "population" in components:
        seen.append(json.dumps(sent(at, "population")))
    if "timeline" in components:
        seen += read_out(sent(at, "timeline")["timeline"])
    return "\n".join(seen)


def read_out(timeline):
    for row in timeline["estimates"]:
        yield " ".join(
            [row["title"], *(cell[part] for cell in row["cells"] for part in ("text", "under") if part in cell)]
        )
        yield f"limit {row.get('limit', {}).get('text')}"
    yield from (remark["text"] for remark in timeline["remarks"])


def test_every_topic_has_its_scene_in_the_order_of_the_lectures():
    scenes = [scene for name in DECKS for scene in deck_document(name).scenes]
    assert [scene.title for scene in scenes if not scene.document.view["predict"]] == list(TOPICS)
    assert [scene.title for scene in scenes if scene.document.view["predict"]] == list(ANSWERS)


@pytest.mark.parametrize("title", PLACES)
def test_a_scene_opens_as_written_and_shows_its_figures(title, monkeypatch):
    at, talk = present(title)
    page, first_read, get = talk.scene.document.view["page"], {}, Setup.get
    written = talk.scene.document.view["setups"][page]

    def note(setup, name):
        if setup.session is talk.session:
            value = get(setup, name)
            stored = setup.fields[name].stored(value, setup)
            first_read.setdefault(setup.address(name), value if stored is None else stored)
        return get(setup, name)

    monkeypatch.setattr(Setup, "get", note)
    run(at)  # A second time, since a step that the page has had to clamp shows only now.
    assert talk.session.view.page == page
    assert not at.error
    for name, value in written.items():
        if isinstance(value, float):  # A slider moves a value to its nearest stop.
            assert control(at, f"{page}-{name.replace('.', '-')}").value == value, name

    if title in TOPICS:
        shown = played(at)
        assert [figure for figure in TOPICS[title] if figure not in shown] == []
    else:
        [box] = [box for box in [*at.text_input, *at.segmented_control] if re.match("Predict|Your predict", box.label)]
        run(box.set_value(ANSWERS[title]))
        assert str(talk.score) == "1 of 1 right"
    assert talk.scene.title == title
    assert json.loads(json.dumps({name: first_read.get((page, name)) for name in written})) == written


def test_the_introduction_quotes_only_percentages_that_its_graphs_show():
    """A note may also compare with wet grass alone."""
    for scene in deck_document("introduction").scenes:
        if quoted := set(re.findall(r"\d+\.\d%", scene.note)):
            model = scene.document.model
            answers = [infer(model, evidence) for evidence in (scene.document.evidence, {"Wet grass": "T"})]
            assert quoted <= {f"{belief['T']:.1%}" for answer in answers for belief in answer.marginals.values()}


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_survives_a_file(name):
    def outline(deck):
        return [
            (s.title, s.note, s.document.view, s.document.evidence, s.document.positions, vars(s.document.timeline))
            for s in deck.scenes
        ]

    deck = deck_document(name)
    assert outline(formats.read(formats.write(deck, ".json").data, "deck.json").document) == outline(deck)


def test_an_unknown_deck_is_refused_with_a_suggestion():
    with pytest.raises(Refusal, match="exact-inference"):
        deck_document("exact-inferense")
