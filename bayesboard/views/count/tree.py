"""DPLL's search tree as nested lists: a box for each choice, holding what it forces and how it ends."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import streamlit as st

from bayesboard.text import plural
from bayesboard.views.steps.integers import brief
from inference.counting.constraints import Problem, members
from inference.counting.dpll import Search, SearchNode

_STYLE = Path(__file__).with_name("tree.css").read_text("utf-8")
_MOST_LEAVES = 10
_MOST_LEVELS = 5
_MOST_LINES = 5
_MOST_SIBLINGS = 5


@dataclass(eq=False)
class _Box:
    parent: "_Box | None"
    depth: int
    lines: list[int] = field(default_factory=list)
    """Positions in the trace."""
    children: list["_Box"] = field(default_factory=list)
    solutions: int = 0


def narrowing(problem: Problem, step: SearchNode) -> str:
    variable = problem.variables[step.variable]
    states = [variable.states[s] for s in members(step.domain)]
    if len(states) == 1:
        return f"{variable.name} = {states[0]}"
    return f"{variable.name} ∈ {{{', '.join(states if len(states) <= 6 else [*states[:4], '…', states[-1]])}}}"


class Tree:
    """A small tree is laid out whole from the first step. Of a large one, only the current branch is open."""

    def __init__(self, search: Search) -> None:
        self.search, self.boxes = search, dict[SearchNode, _Box]()
        for position, step in enumerate(search.steps):
            above = self.boxes[step.parent] if step.parent else None
            box = above if above and step.kind != "choice" else _Box(above, above.depth + 1 if above else 0)
            if above and box is not above:
                above.children.append(box)
            box.lines.append(position)
            box.solutions += step.solutions
            self.boxes[step] = box
        boxes = list(dict.fromkeys(self.boxes.values()))
        for box in reversed(boxes):
            box.solutions += sum(child.solutions for child in box.children)
        self.whole = sum(not b.children for b in boxes) <= _MOST_LEAVES and max(b.depth for b in boxes) <= _MOST_LEVELS

    def show(self, position: int, hidden: bool) -> None:
        """As it stands after the step at `position`. With `hidden`, solutions are marked but not counted."""
        steps = self.search.steps
        summing_up = position == len(steps) == self.search.tally.total() and len(self.search.found) != 1
        branch = [self.boxes[steps[0 if summing_up else min(position, len(steps) - 1)]]]
        while branch[-1].parent and (self.whole or len(branch) < _MOST_LEVELS):
            branch.append(branch[-1].parent)
        if above := branch[-1].depth:
            st.caption(f"{plural(above, 'level')} of the tree above this part.")
        html = self._box(branch[-1], branch, position, hidden)
        st.html(f'<div class="search-tree"><ul>{html}</ul></div><style>{_STYLE}</style>')

    def _box(self, box: _Box, branch: list[_Box], position: int, hidden: bool) -> str:
        positions, children = box.lines, box.children
        if not self.whole:
            positions = [i for i in positions if i <= position]
            children = [child for child in children if child.lines[0] <= position][-_MOST_SIBLINGS:]
        lines = [self._line(i, position, hidden) for i in positions]
        if not self.whole and box not in branch:
            lines, children = [lines[0], self._outcome(box.solutions, hidden, "below")], []
        elif not self.whole and box is not branch[0] and len(lines) > 2:
            lines = [lines[0], f'<div class="forced">⇒ {len(lines) - 1:,} forced</div>']
        elif len(lines) > _MOST_LINES:
            end = max(_MOST_LINES, sum(i <= position for i in positions))
            lines = [lines[0], *["<div>⋮</div>"] * (end > _MOST_LINES), *lines[end - _MOST_LINES + 1 : end]]
        running = position < len(self.search.steps)
        style = " on" * (running and box in branch) + " now" * (running and box is branch[0])
        style += " untried" * (box.lines[0] > position)
        inner = "".join(self._box(child, branch, position, hidden) for child in children)
        below = f"<ul{_later(children[0].lines[0], position)}>{inner}</ul>" if children else ""
        return f'<li><div class="box{style}">{"".join(lines)}</div>{below}</li>'

    def _line(self, index: int, position: int, hidden: bool) -> str:
        step = self.search.steps[index]
        if step.kind in ("solution", "conflict"):
            html = self._outcome(step.solutions, hidden)
        else:
            text = "start" if step.kind == "start" else narrowing(self.search.problem, step)
            html = f'<div class="{step.kind}">{"⇒ " * (step.kind == "forced")}{escape(text)}</div>'
        return f"<div{_later(index, position)}>{html}</div>"

    @staticmethod
    def _outcome(solutions: int, hidden: bool, where: str = "") -> str:
        if not solutions:
            return f'<div class="conflict">✗ {"none" if where else "conflict"} {where}</div>'
        return f'<div class="solution">✓ {"?" if hidden else brief(solutions)} {where}</div>'


def _later(index: int, position: int) -> str:
    return ' class="later"' * (index > position)
