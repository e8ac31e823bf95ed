"""Each kind of exercise in the course, done as a student would: from an empty canvas, with the exercise's numbers.

The expected figures are worked out here, without the engine. test_decks.py has the lectures' topics.
"""

from itertools import product
from math import log

import numpy as np
import pytest
from scipy import stats
from scipy.special import xlogy

from bayesboard.editor.gestures import GESTURES
from bayesboard.views.recording.settings import WIDGETS
from inference import BayesNet, FactorGraph
from inference.document import Document, Node
from tests.exact.reading import column, tables, words
from tests.headless import go, open_page, run, sent, set_up


def close(expected, digits=6):
    return pytest.approx(expected, rel=10 ** (1 - digits))


class Student:
    """Types the structure in the graph's box, and then each node's table, row by row."""

    def __init__(self, structure, kind=BayesNet, **typed):
        self.at = open_page(document=Document(kind()))
        self.session = self.at.session_state.session
        for line in structure:
            self.gesture("find", text=line)
        for name, rows in typed.items():
            self.type_table(name, rows)

    def run(self):
        run(self.at)
        assert not self.session.notice or self.session.notice.tone != "error", self.session.notice.text
        return self

    def gesture(self, kind, **fields):
        GESTURES[kind](self.session, fields)
        return self.run()

    def type_table(self, name, rows):
        self.session.type_cells(name, dict(enumerate(map(str, np.ravel(rows)))))
        return self.run()

    def observe(self, name, state):
        return self.gesture("observe", node=f"v:{name}", state=state, mode="observe")

    def inspect(self, node, tab):
        self.session.selection.jump_to(node)
        self.session.selection.tab = tab
        return self.run()

    def visit(self, page, tab=None):
        """AppTest cannot click a tab."""
        if tab:
            self.session.view.put(page, "tab", tab)
        self.at.switch_page(f"pages/{page}.py")
        return self.run()

    def set(self, label, value):
        next(one for kind in WIDGETS for one in getattr(self.at, kind) if one.label == label).set_value(value)
        return self.run()

    def press(self, label):
        next(button for button in self.at.button if button.label == label).click()
        return self.run()

    def go(self, where, times=1):
        go(self.at, where, times)
        return self

    def give_cases(self, text):
        self.visit("learn", "cases").set("Where the cases come from", "paste")
        self.at.text_area("cases-text").set_value(text)
        return self.press("Read the cases")

    def numbers(self, heading):
        """The column of that heading, in the first table that has one."""
        table = next(table for table in tables(self.at) if heading in table[0])
        return [float(cell.replace("−", "-").partition("<")[0]) for cell in column(table, heading) if cell]

    @property
    def words(self):
        return words(self.at)


def normalised(weights):
    return weights / weights.sum(axis=-1, keepdims=True)


A, B, C = np.array([0.3, 0.7]), np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([[0.6, 0.4], [0.25, 0.75]])
JOINT = A[:, None, None] * B[:, :, None] * C


def chain():
    return Student(["A -> B -> C"], A=A, B=B, C=C)


def test_a_joint_entry_a_conditional_and_an_independence():
    student = chain().visit("ask", "entry").gesture("pick", node="v:B", state="F")
    assert student.numbers("entry") == [0.3, 0.1, 0.25]
    assert student.numbers("product so far")[-1] == close(JOINT[0, 1, 0])
    student.visit("ask", "question").set("Question", "P(A | B=F or C=T)")
    assert student.numbers("answer") == close(normalised(A - JOINT[:, 0, 1]))
    student.visit("ask", "independence").set("Is", "A").set("independent of", "C")
    assert "By the numbers: dependent" in student.words
    assert "By the numbers: independent" in student.set("given", ["B"]).words


def test_reversing_an_arc():
    student = chain().inspect(Node("variable", "B"), "graph").set("Reverse the arc from", "A")
    student.visit("ask", "entry")
    assert column(tables(student.at)[0], "table")[:2] == ["P(B = T)", "P(A = T | B = T)"]
    assert student.numbers("entry") == close([(A @ B)[0], A[0] * B[0, 0] / (A @ B)[0], C[0, 0]])


def test_operations_by_enumeration_and_by_elimination():
    student = chain().visit("eliminate").set("Query", ["C"]).go("last")
    assert student.numbers("probability") == close(A @ B @ C)
    [counts] = [part.proto.body for part in student.at.get("html") if 'class="operations"' in part.proto.body]
    # Twice a vector times a matrix; or eight products of three entries, and two sums of four.
    assert f"{2 * 4} multiplications and {2 * 2} additions" in counts
    assert f"{8 * 2} multiplications and {2 * 3} additions" in counts


def test_weighted_samples_from_given_random_numbers():
    student = chain().observe("C", "T").visit("sample").set("Sampler", "likelihood-weighting")
    student.set("Your random numbers", "0.1 0.5  0.4 0.5").go("last")  # So A and B are T and T, then F and F.
    assert student.numbers("weight") == [0.6, 0.25]
    assert student.set("Show", "estimate").numbers("estimate")[0] == close(0.6 / 0.85, 4)


def test_powers_of_a_transition_matrix():
    student = chain().observe("C", "T").visit("sample").set("Sampler", "gibbs").set("Show", "matrix")
    weights = JOINT[:, :, 0]
    sweep = np.einsum("bx,xy->bxy", normalised(weights.T), normalised(weights))  # A given B, then B given the new A.
    matrix = np.tile(sweep.reshape(2, 4), (2, 1))
    for power in (1, 3):
        shown = [row[-4:] for row in tables(set_up(student.at, power=power))[0][1:5]]
        assert np.array(shown, float) == close(np.linalg.matrix_power(matrix, power), 3)


def test_a_factor_graph_from_a_formula():
    student = Student(["X: 0..3", "Y: 0..2", "X -- Y"], FactorGraph).inspect(Node("factor", "f1"), "fill")
    student.at.text_input[-1].set_value("2 if X > Y else X == Y")
    weights = [2 if x > y else int(x == y) for x, y in product(range(4), range(3))]
    assert f"= {sum(weights)}" in student.press("Fill the table").visit("eliminate").go("last").words
    assert f"= **{np.count_nonzero(weights)}**" in student.visit("count").go("last").words


MARKET, GAIN = np.array([0.6, 0.4]), np.array([[100, 30], [-50, 15]])


def investor():
    structure = ["Market: up, down", "Invest: stock, bond", "Market -> <Gain> <- [Invest]"]
    return Student(structure, Market=MARKET, Gain=GAIN)


def test_expected_utilities_and_where_the_best_choice_flips():
    student = investor().visit("decide", "policy")
    assert student.numbers("EU(stock)") + student.numbers("EU(bond)") == close(MARKET @ GAIN)
    [history] = sent(student.visit("decide", "sensitivity").at, "sensitivity")["picture"]["histories"]
    assert "flips from bond to stock at 13/27" in history["remark"]  # 150 p - 50 = 15 p + 15.


def test_the_value_of_perfect_and_of_imperfect_information():
    student, blind = investor().visit("decide", "information"), max(MARKET @ GAIN)
    assert student.numbers("Value") == close([MARKET @ GAIN.max(axis=1) - blind])
    tested = (MARKET * [[0.9, 0.1], [0.1, 0.9]] @ GAIN).max(axis=1).sum()
    assert f"is worth **{tested - blind:g}**" in student.set("Accuracy in %", 90.0).words


def test_two_decisions_by_backward_induction():
    student, tip = investor(), np.array([[0.9, 0.1], [0.3, 0.7]])
    for line in ("Pay: yes, no", "Market -> Tip <- [Pay] -> <Fee>", "Tip -> Invest"):
        student.gesture("find", text=line)
    student.type_table("Tip", [[row, [0.5, 0.5]] for row in tip]).type_table("Fee", [-5, 0])
    advised, blind = (MARKET * tip.T @ GAIN).max(axis=1).sum() - 5, max(MARKET @ GAIN)
    student.visit("decide", "steps").go("last")
    assert rf"\max({advised:g}, {blind:g}) = {advised:g}$$, so choose **yes**" in student.words


START, MOVE, FEVER = np.array([0.2, 0.8]), np.array([[0.75, 0.25], [0.1, 0.9]]), np.array([[0.7, 0.3], [0.2, 0.8]])


def patient(days):
    student = Student(["Ill[t-1] -> Ill -> Fever"], Ill=START, Fever=FEVER).type_table("Ill[t]", MOVE)
    return student.visit("time", "timeline").gesture("paste-sequence", text=f"Fever: {days}")


def test_a_filtering_step_a_forecast_and_its_limit():
    student, predicted = patient("T, F, ?"), normalised(START * FEVER[:, 0]) @ MOVE
    filtered = normalised(predicted * FEVER[:, 1])
    row = sent(student.at, "timeline")["timeline"]["estimates"][0]
    assert row["cells"][2]["text"] == f"{(filtered @ MOVE)[0]:.3f}"
    assert row["limit"]["text"] == f"{0.1 / (0.1 + 0.25):.3f}"
    student.visit("time", "steps").go("first").go("forward", 3)
    assert student.numbers("predicted") == close(predicted) and student.numbers("filtered")[:2] == close(filtered)


def test_smoothing_and_the_viterbi_trellis():
    paths = np.einsum("a,a,ab,b,bc,c->abc", START, FEVER[:, 0], MOVE, FEVER[:, 0], MOVE, FEVER[:, 1])
    student = patient("T, T, F").visit("time", "steps").set("Working", "smoothing").go("last")
    assert student.numbers("smoothed")[:2] == close(normalised(paths.sum(axis=(1, 2))))
    best = " ".join("TF"[state] for state in np.unravel_index(paths.argmax(), paths.shape))
    assert f"Ill: **{best}**" in student.set("Working", "viterbi").go("last").words
    assert f"= {paths.max():.6g}" in student.words


def test_a_round_of_a_particle_filter():
    student = patient("?, T").visit("time", "steps").set("Working", "particles").set("Starting particles", "T F F")
    student.set("Your random numbers", "0.8 0.05 0.3  0.1 0.5 0.7").go("first").go("forward")
    assert column(tables(student.at)[0], "Ill at 1") == ["F", "T", "F"]
    assert student.go("forward").numbers("weight") == [0.2, 0.7, 0.2, 1.1]
    assert column(tables(student.go("forward").at)[0], "Ill at 1") == ["T", "T", "F"]  # T up to 0.7 / 1.1.


MAIL = "Spam,Free,Hello\nT,T,F\nT,T,F\nT,F,F\nF,F,T\nF,F,T\nF,T,T\nF,F,F\nF,F,T"
SPAM, FREE, HELLO = np.array([3, 5]), np.array([[2, 1], [1, 4]]), np.array([[0, 3], [4, 1]])


def test_counting_laplace_smoothing_and_a_beta_posterior():
    student = Student(["Free <- Spam -> Hello"]).give_cases(MAIL).press("Learn the tables").set("Table", "Free")
    for pseudocount in (0.0, 1.0):
        assert student.set("Pseudocount", pseudocount).numbers("T") == close(normalised(FREE + pseudocount)[:, 0], 4)
    assert "Dirichlet(3, 2)" in student.words
    student.visit("learn", "cases").press("Other cases").give_cases(MAIL + "\nT,T,T")
    student.press("Learn the tables").set("Table", "Free")
    assert "Dirichlet(4, 2)" in student.words
    assert "from {:.3} to {:.3}".format(*stats.beta(4, 2).interval(0.95)) in student.words


def test_naive_bayes_from_cases_alone():
    student = Student([]).give_cases(MAIL).press("Learn a network").set("Method", "naive-bayes").set("Class", "Spam")
    student.press("Accept").visit("ask", "question").set("Question", "P(Spam | Free=T, Hello=T)")
    posterior = normalised((SPAM + 1) * normalised(FREE + 1)[:, 0] * normalised(HELLO + 1)[:, 0])
    states = column(tables(student.at)[-1], "Spam")
    assert dict(zip(states, student.numbers("answer"), strict=True)) == close({"T": posterior[0], "F": posterior[1]})


def test_two_structures_by_their_scores():
    def fit(*counts):
        return sum(xlogy(table, normalised(table)).sum() for table in counts)

    student = Student(["Free <- Spam -> Hello"]).give_cases(MAIL).press("Learn a network")
    student.set("Show", "compare").set("With", "required")
    joined, apart = fit(SPAM, FREE, HELLO), fit(SPAM, FREE.sum(axis=0), HELLO.sum(axis=0))
    assert student.numbers("BIC") == close([joined - 5 / 2 * log(8), apart - 3 / 2 * log(8)], 4)


def test_one_iteration_of_em():
    student = Student(["A -> B"], A=A, B=B).give_cases("A,B\nT,T\nF,F\n?,T\n?,F").press("Learn the tables")
    student.set("Pseudocount", 0.0).set("Table", "B").go("first")
    expected = np.eye(2) + normalised(A * B.T).T
    assert student.numbers("T") == close(normalised(expected)[:, 0], 4)
    assert f"<small>{expected[0, 0]:.4}</small>" in column(tables(student.at)[0], "T")[0]
