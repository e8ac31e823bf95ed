"""The controls of the Sample page, and where its parts stand."""

from bisect import bisect_right
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board.graph.overlay import NOTHING, Overlay
from bayesboard.editor.session import Session
from bayesboard.runtime.connection import current
from bayesboard.text import markdown, plural
from bayesboard.views import canvas, quiz, stepper
from bayesboard.views.binding import refusals_shown
from bayesboard.views.sample import lighting, matrix, results, story, typed
from bayesboard.views.sample.words import Words
from bayesboard.views.steps import frame
from inference.evidence import Do
from inference.query import METHODS
from inference.sampling.chains import Chains
from inference.sampling.run import SAMPLERS
from inference.sampling.settings import Settings
from inference.sampling.steps import UNKNOWN, Decide, Draw, Finish, Weigh
from inference.sampling.trace import MOST_SAMPLES, Trace

KEY = "sample"
CHAINS = ("gibbs", "metropolis")
PROPOSALS = {"uniform": "Uniform proposal", "prior": "Prior", "bp": "Belief propagation"}
_STYLE = Path(__file__).with_name("page.css")


@dataclass(frozen=True)
class Choices:
    method: str
    settings: Settings
    count: int
    seed: int
    first: tuple[str, ...]
    numbers: str
    sample: str


def show() -> None:
    session = current()
    if not frame.begin("There is nothing to sample yet."):
        return
    st.html(_STYLE)
    row = st.container(horizontal=True, vertical_alignment="center", gap="small", key="sample-controls")
    left, right = st.columns([42, 58])
    side = left.container(gap="xsmall")
    board, boxes = side.container(), side.container(horizontal=True, gap="xsmall")
    choices = _choose(session, row, boxes)
    subject, overlay = (session.subject, choices), NOTHING
    with right, st.container(gap="xsmall"), refusals_shown():
        given = _read_sample(session, choices.sample, side)
        words = session.memo("sample trace", subject, lambda: Words(_trace(session, choices, given)))
        overlay, sampler = _show_trace(words, choices, subject), words.trace.sampler
        if description := (sampler.kernel if isinstance(sampler, Chains) else sampler).description:
            side.caption(markdown(description))
    with board:
        canvas.show(overlay, height=frame.height(18.5, 48, least=280))


def _choose(session: Session, row: DeltaGenerator, boxes: DeltaGenerator) -> Choices:
    model = session.document.model
    method = frame.choose(row, "Sampler", {name: METHODS[name].title for name in SAMPLERS}, "sample-method")
    settings = Settings()
    if method == "importance":
        settings = Settings(proposal=frame.choose(row, "Proposal", PROPOSALS, "sample-proposal"))
    elif method in CHAINS:
        order = frame.choose(row, "Order", {"cyclic": "Cyclic", "random": "Random"}, "sample-order")
        hint = "Keep to the textbook’s sampler even where it gets stuck. Otherwise tied variables then move together."
        singly = row.toggle("One variable at a time", key="sample-singly", help=hint, persist_state="session")
        settings = Settings(order=order, blocks=not singly)
    with row.container(width="content", key="chrome-sample-settings").popover("Settings", icon=":material/tune:"):
        count = st.number_input("Samples", 1, MOST_SAMPLES, 20, key="sample-count", persist_state="session")
        seed = st.number_input("Seed", 0, 2**31, 1, key="sample-seed", persist_state="session")
        first = st.multiselect(
            "Take these variables first",
            list(model.variables),
            key="sample-leading",
            help="To match an exercise. When drawing forward, parents still come before their children.",
            persist_state="session",
        )
    numbers = boxes.text_input(
        "Your random numbers",
        key="sample-numbers",
        placeholder="0.31, 0.58, 0.04, …",
        help="They are used in order, one for each draw or decision. Leave empty for those of the seed.",
        persist_state="session",
    )
    example = ", ".join(f"{v.name}={v.states[0]}" for v in list(model.variables.values())[:2])
    sample = boxes.text_input(
        "Start the chain at" if method in CHAINS else "A sample to weigh",
        # What was typed for one model means nothing for the next.
        key=f"sample-given-{method in CHAINS}-{session.work.slot}",
        placeholder=f"{example}, …",
        help="Name the variables, or list their states in the order of the table of samples. Others are drawn.",
        persist_state="session",
    )
    return Choices(method, settings, count, seed, tuple(n for n in first if n in model.variables), numbers, sample)


def _read_sample(session: Session, text: str, side: DeltaGenerator) -> dict[str, str]:
    """Bare states go by the model's own order, not that of drawing. The page says whose they were taken for."""
    model, evidence = session.document.model, session.document.evidence
    unobserved = [name for name in model.variables if not isinstance(evidence.get(name), str | Do)]
    given = typed.read_sample(model, text, unobserved)
    if given and "=" not in text:
        side.caption(f"Read as {frame.some([f'{name} = {state}' for name, state in given.items()])}.")
    return given


def _trace(session: Session, choices: Choices, given: dict[str, str]) -> Trace:
    model, evidence = session.document.model, session.document.evidence
    if choices.first:
        model = model.rebuilt(map(model.variable, dict.fromkeys([*choices.first, *model.variables])))
    numbers = typed.read_numbers(choices.numbers)
    count = MOST_SAMPLES if numbers else choices.count
    return Trace(model, evidence, choices.method, count, choices.seed, choices.settings, numbers, given)


def _show_trace(words: Words, choices: Choices, subject: Hashable) -> Overlay:
    trace = words.trace
    weighing = bool(choices.sample.strip()) and choices.method not in CHAINS
    index = stepper.stepper(KEY, len(trace.steps), subject, start=len(trace.steps) if weighing else 0)
    ends = [sample.step for sample in trace.samples]
    following = [end for end in ends if end > index][:1]
    row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center", gap="xsmall")
    views = ["Steps", "Estimate", *["Traces", "Transition matrix"] * (choices.method in CHAINS)]
    view = frame.choose(row, "Show", views, f"sample-view-{len(views)}")
    row.button(
        "Next sample",
        "sample-skip",
        on_click=stepper.go_to,
        args=(KEY, *following),
        icon=":material/fast_forward:",
        disabled=not following,
    )
    # Whatever was chosen comes first, since there may be no room on the screen for both.
    upper, lower = st.container(gap="xsmall"), st.container(gap="xsmall")
    earlier = [(choices, i) for i in range(index) if current().predict.on and story.asks(words, trace.steps[i])]
    awaited = next(
        (i for _, i in earlier if _builds_on(trace, index, i) and not current().predict.is_revealed((choices, i))), None
    )
    for_step, for_results = (upper, lower) if view == "Steps" or awaited is not None else (lower, upper)
    with for_step, st.container(gap="xsmall", key="sample-step", border=True):
        if awaited is not None:
            _wait_for(awaited, earlier)
            index, revealed = awaited, False  # The graph and the results go no further either.
        elif revealed := story.show(words, trace.steps[index], (choices, index)):
            current().predict.reveal(earlier)
        if index == len(trace.steps) - 1 and trace.ran_out:
            st.caption("Your random numbers end here. Type more to go on.")
        elif index == len(trace.steps) - 1 and trace.capped:
            st.caption(f"The trace is cut off after {plural(len(trace.steps), 'step')}. The workbench runs further.")
    step = trace.steps[index]
    states = step.states.copy()
    if isinstance(step, Draw) and not revealed:
        states[step.variable] = UNKNOWN
    elif isinstance(step, Decide) and not revealed:
        states = step.current
    shown = index - (not revealed)
    count = bisect_right(ends, shown)
    with for_results:
        if view == "Steps":
            results.show_samples(words, count, states if step.sample == count else None)
        elif view == "Estimate":
            results.show_estimate(words, count, choices)
        elif view == "Traces":
            results.show_traces(words, count)
        elif isinstance(trace.sampler, Chains):
            matrix.show(words, trace.sampler.kernel, shown, choices)
    return lighting.overlay(words, step, states, revealed)


def _builds_on(trace: Trace, index: int, earlier: int) -> bool:
    """Each step shows the states and weights so far, except that a sample's whole weight can be predicted at once."""
    step, before = trace.steps[index], trace.steps[earlier]
    return not (isinstance(step, Finish) and isinstance(before, Weigh) and before.sample == step.sample)


def _wait_for(index: int, earlier: Collection[Hashable]) -> None:
    st.markdown(f"This step builds on **step {index + 1:,}**, which is still to be predicted.")
    with frame.row():
        st.button(f"Go to step {index + 1:,}", "sample-awaited", None, stepper.go_to, (KEY, index), type="primary")
        quiz.offer_earlier(earlier, KEY)
