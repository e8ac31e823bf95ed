"""The answers to the three questions, as HTML. They show at once, and a row that is `live` is a real button.

A button's value is the gesture that it stands for.
"""

import json
import math
from collections.abc import Iterable, Sequence
from html import escape

from bayesboard.board.matters import words
from bayesboard.editor.setups.matters import Cell
from bayesboard.text import plain
from inference.analysis import Entry, Sensitivity
from inference.evidence import describe

_NOTHING = 1e-12
"""Of the most that any variable tells. Less is rounding."""


def gesture(kind: str, **fields: object) -> str:
    return f'type="button" value="{escape(json.dumps({"type": kind, **fields}))}"'


def remark(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _span(css_class: str, text: str) -> str:
    return f'<span class="{css_class}">{escape(text)}</span>'


def _name(text: str, after: str = "") -> str:
    small = after and f" <small>{escape(after)}</small>"
    unbroken = escape(text).replace(" = ", "&nbsp;=&nbsp;")
    return f'<span class="name" title="{escape(text)}">{unbroken}{small}</span>'


def _track(*stretches: tuple[str, float, float], now: float | None = None) -> str:
    """Each stretch has a class and two ends. Those and `now` are shares of the track."""
    bars = "".join(
        f'<i class="{kind}" style="left:{min(ends):.2%};width:{max(ends) - min(ends):.2%}"></i>'
        for kind, *ends in stretches
    )
    mark = "" if now is None else f'<b style="left:{now:.2%}"></b>'
    return f'<span class="track">{bars}{mark}</span>'


def _row(cells: Iterable[str], button: str = "") -> str:
    tag = "button" if button else "div"
    return f'<li><{tag} class="line" {button}>{" ".join(cells)}</{tag}></li>'


def _list(kind: str, head: Sequence[str], rows: Iterable[str]) -> str:
    return f'<div class="ranking {kind}"><div class="line head">{"".join(head)}</div><ol>{"".join(rows)}</ol></div>'


def informative(found: Sensitivity) -> dict[str, float]:
    """The variables that would tell anything, with their bits."""
    most = max(found.findings.values(), default=0)
    return {name: bits for name, bits in found.findings.items() if bits > _NOTHING * most}


def findings(found: Sensitivity, count: int, live: bool = False) -> str:
    ranked = list(informative(found).items())[:count]
    if not ranked:
        return remark(f"No other finding would tell anything about {found.target}.")
    highest = max(found.ranges[name].high for name, _ in ranked)
    top = 10.0 ** math.ceil(math.log10(max(highest, 1e-300))) if 0 < highest < 1 else 1  # A rare target would not show.

    def row(name: str, bits: float) -> str:
        low, high, low_state, high_state = found.ranges[name]
        ends = "".join(
            f'<span title="{escape(state)}">{_span("state", state)}{words.level(p)}</span>'
            for state, p in ((low_state, low), (high_state, high))
            if state is not None
        )
        reach = _track(("reach", low / top, high / top), now=found.probability / top)
        cells = [
            _name(name),
            _track(("told", 0, bits / ranked[0][1])),
            _span("figure", words.bits(bits)),
            f'<span class="range">{reach}<span class="ends">{ends or "No effect on this state"}</span></span>',
        ]
        return _row(cells, gesture("show-variable", variable=name) * live)

    axis = "The target could become" if top == 1 else f"The target, 0 to {plain(100 * top)}%"
    head = [_span("", "Observe"), _span("wide", "Bits it would tell"), _span("", axis)]
    return _list("findings", head, (row(*each) for each in ranked))


def tornado(found: Sensitivity, entries: Sequence[Entry], chosen: Cell | None = None, live: bool = False) -> str:
    """`entries` are from `found.ranked`."""
    if not entries:
        return remark("No small change to one entry would move the target.")
    ends = [found.probability, *(end for entry in entries for end in (entry.at_low, entry.at_high))]
    least, span = min(ends), max(ends) - min(ends) or 1

    def row(entry: Entry) -> str:
        now, lowered, raised = ((p - least) / span for p in (found.probability, entry.at_low, entry.at_high))
        low, high = sorted((entry.at_low, entry.at_high))
        cells = [
            _name(words.entry(found.model, entry.table, entry.index), f"= {words.number(entry.value)}"),
            _span("figure", words.level(low)),
            _track(("lowered", now, lowered), ("raised", now, raised), now=now),
            _span("figure last", words.level(high)),
        ]
        pressed = f' aria-pressed="{json.dumps(chosen == entry[:2])}"'
        return _row(cells, (gesture("choose-entry", table=entry.table, place=entry.index) + pressed) * live)

    what = "odds" if found.model.cpts else "entry"
    key = f'<span class="wide key">{_span("lowered", f"{what} halved")}{_span("raised", "doubled")}</span>'
    return _list("tornado", [_span("", "Entry"), key], map(row, entries))


def changes(found: Sensitivity, goal: float, count: int, live: bool = False) -> str:
    """The smallest single changes that take the target to `goal`."""
    wanted = f"{plain(100 * goal)}%"
    if abs(found.probability - goal) <= 1e-7 * min(goal, 1 - goal):
        return remark(f"It is {wanted} now.")
    rows = []
    for table, index, value, new in found.changes(goal, count):
        name = words.entry(found.model, table, index)
        change = gesture("change-entry", table=table, place=index, goal=goal)
        apply = f'<button {change} aria-label="Apply to {escape(name)}">Apply</button>'
        rows.append(_row([_name(name), _span("figure", f"{words.number(value)} → {words.number(new)}"), apply * live]))
    return _list("changes", [], rows) if rows else remark(f"No change to one entry alone would make it {wanted}.")


def evidence(found: Sensitivity, count: int, live: bool = False) -> str:
    """The findings that move the target most come first."""
    now = found.probability
    ranked = sorted(found.left_out.items(), key=lambda item: -1 if math.isnan(item[1]) else -abs(item[1] - now))
    if not ranked:
        return remark("There is no evidence yet." + " Click a state on the graph to observe it." * live)
    top = max(now, *found.left_out.values()) or 1

    def row(name: str, without: float) -> str:
        if math.isnan(without):
            # Only this intervention makes the other findings possible.
            return _row([_name(describe(name, found.evidence[name])), _span("figure", "impossible")])
        points = round(100 * (now - without), 1)
        cells = [
            _name(describe(name, found.evidence[name])),
            _span("figure", words.level(without)),
            _track(("rose" if now > without else "fell", without / top, now / top), now=now / top),
            _span("figure", f"{points:+.1f}".replace("-", "−") if points else "0.0"),
        ]
        return _row(cells, gesture("show-variable", variable=name) * live)

    head = [_span("", "Finding"), _span("figure", "Without it"), _span("wide figure", "It adds, in points")]
    return _list("evidence", head, (row(*each) for each in ranked[:count]))
