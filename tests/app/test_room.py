"""Nothing is cut off or covered: numbers in columns, headings, nodes and outlines."""

from itertools import combinations

import numpy as np
import pytest

from bayesboard.board import comparison
from bayesboard.board.comparison import Column, Comparison
from bayesboard.editor import alignment, layout
from bayesboard.editor.case_names import natural_name
from bayesboard.editor.metrics import Frame
from bayesboard.editor.outlines import outlines
from bayesboard.editor.sheet import Sheet
from bayesboard.export.report import recipes
from bayesboard.runtime import assets, components
from bayesboard.views.workbench import columns, grid
from inference import edits
from inference.document import Group, Node
from inference.examples import example_document
from inference.factor import NoisyMax
from inference.language.tables import fill
from inference.noisy import noisy_max

ASIA, SPRINKLER = example_document("asia"), example_document("sprinkler")


def overlap(positions, sizes):
    frames = [Frame.about(positions[node], size) for node, size in sizes.items()]
    return any(a.overlaps(b) for a, b in combinations(frames, 2))


def test_a_table_that_has_left_the_page_may_still_report_its_room(monkeypatch):
    monkeypatch.setattr(components.st, "session_state", state := {})
    grid._note_size("room")
    assert not state


def test_long_numbers_are_drawn_short_and_no_column_is_too_narrow_for_them():
    texts = ["7.07391368135e-05", "0.919605469821", "0.000661497734", "1.23456789012e+20", "0.123456", "1/3"]
    drawn = ["7.073…e-05", "0.9196…", "0.0006614…", "1.234…e+20", "0.123456", "1/3"]
    assert [columns.longest([text])[0] for text in texts] == drawn
    assert f"/{columns.LONG.pattern}/" in (assets.PACKAGE / "board/bars/brief.js").read_text("utf-8")
    longest = [columns.longest(["0.5"] * 99 + texts[:1]), ["0.5"]]
    for room in range(200, 700, 10):
        assert columns.measure(Sheet(SPRINKLER.model, "Wet grass", {}), longest, room, 1).numbers[0] >= 75


def test_headings_say_what_sets_a_case_apart():
    cases = [{"A": "a", "B": "b"}, {"A": "a", "B": "c"}, {"A": "a", "B": "c", "C": "c"}]
    found, notes = comparison.headings([*((natural_name(case), case) for case in cases), ("Mine", {"A": "a"})])
    assert found == ["B = b", "B = c", "+ C = c", "Mine"]
    assert "All have A = a." in notes


def test_a_difference_is_between_the_percentages_as_shown():
    both = [Column(str(p), {"Rain": {"T": p, "F": 1 - p}}) for p in (0.3204, 0.8146)]
    assert "81.5%<br><small>+49.5" in comparison.table(Comparison([SPRINKLER.model.variables["Rain"]], both))


def test_unconnected_parts_are_packed_to_suit_a_canvas():
    nodes = [Node("variable", str(i)) for i in range(16)]
    sizes = dict.fromkeys(nodes, (140, 71))
    positions = layout.arrange(sizes, [(nodes[1], nodes[2]), (nodes[9], nodes[10])], layered=True)
    width, height = np.ptp(list(positions.values()), axis=0) + np.array([140, 71])
    assert 1 < width / height < 2.5 and not overlap(positions, sizes)
    assert positions[nodes[1]][1] < positions[nodes[2]][1]


@pytest.mark.parametrize("side", ["left", "centre", "right", "top", "middle", "bottom"])
@pytest.mark.parametrize("count", [3, 8])
def test_aligned_nodes_cover_no_others(side, count):
    aligned = alignment.align(ASIA, list(ASIA.positions)[:count], side)
    assert not overlap(aligned.positions, layout.node_sizes(ASIA.model))


def test_an_outline_turns_a_corner_round_a_stranger():
    positions = {Node("variable", name): (200 * (i % 2), 150 * (i // 2)) for i, name in enumerate("ABCD")}
    [outline] = outlines([Group("L", ("A", "B", "C"))], positions, dict.fromkeys(positions, (140, 71)))
    assert len(outline.members) == 3
    assert not any(frame.overlaps(Frame.about((200, 150), (140, 71))) for frame in outline.frames)


def test_the_report_shows_a_recipe_while_it_gives_the_table():
    parameters = NoisyMax({"Cloudy": ((0.7, 0.3), (0.0, 1.0))}, (0.1, 0.9))
    for factor, words in (
        (fill(SPRINKLER.model, "Rain", "0.9 if Cloudy and 1 < 2 else 0.1"), "0.9 if Cloudy and 1 &lt; 2"),
        (noisy_max(parameters, ("Cloudy", "Rain")), "Cloudy = T</td><td>0.7"),
    ):
        filled = edits.set_table(SPRINKLER, "Rain", factor.table, factor.recipe)
        assert words in recipes.behind(filled.model, "Rain")
        assert not recipes.behind(edits.set_table(filled, "Rain", np.full(4, 0.5)).model, "Rain")
