"""Shorthand for a deck's scenes. Keywords are the fields of a page's set-up, as JSON holds them."""

from dataclasses import replace
from typing import Any

from bayesboard.editor.setups.workbench import FOLDED
from inference.document import Document, Scene
from inference.evidence import Evidence
from inference.examples import example_document
from inference.model import BayesNet


def deck(title: str, description: str, *scenes: Scene) -> Document:
    """Outside the presentation, it shows the first of its networks on whatever page is open."""
    first = next(scene.document for scene in scenes if scene.document.model.variables)
    return replace(first, title=title, description=description, view={}, scenes=scenes)


def on(page: str, example: str | Document, evidence: Evidence | None = None, /, **setup: Any) -> Document:
    """An example, or a network of the deck's own, on a page. Without `evidence`, it has the example's own."""
    document = example_document(example) if isinstance(example, str) else example
    view = {"page": page, "predict": False, "setups": {page: setup}}
    shown = document.evidence if evidence is None else evidence
    return Document(
        document.model, shown, document.positions, view=view, timeline=document.timeline, **document.annotations
    )


def beside(name: str, example: str | Document, evidence: Evidence | None = None, **setup: object) -> Document:
    """The workbench, with that node's table beside the graph."""
    return on("workbench", example, evidence, pane=FOLDED, chosen=["variable", name], **setup)


def ask(tab: str, example: str | Document, /, **setup: Any) -> Document:
    """A tab of the Ask page, with nothing observed in the graph."""
    return on("ask", example, {}, tab=tab, **_under(tab, setup))


def decide(tab: str, example: str | Document, /, **setup: Any) -> Document:
    """A tab of the Decide page, with nothing observed or taken."""
    return on("decide", example, {}, tab=tab, **_under(tab, setup))


def over_time(tab: str, example: str | Document, /, **setup: Any) -> Document:
    """A tab of the Time page."""
    return on("time", example, tab=tab, **_under(tab, setup))


def learn(
    tab: str, example: str | Document, cases: dict[str, Any] | None = None, pseudocount: float = 1, /, **setup: Any
) -> Document:
    """A tab of the Learn page, with nothing observed. `cases` is the set-up of the Cases tab."""
    shared = _under("cases", cases or {}) | ({} if pseudocount == 1 else {"pseudocount": pseudocount})
    return on("learn", example, {}, tab=tab, **shared, **_under(tab, setup))


def in_slice(t: int, document: Document) -> Document:
    setups = document.view["setups"]
    setups = {**setups, "workbench": {**setups.get("workbench", {}), "slice": t}}
    return replace(document, view={**document.view, "setups": setups})


def lesson(page: str, topic: str, /, **setup: Any) -> Document:
    setup = {"topic": topic, **_under(topic.lower().replace(" ", "-"), setup)}
    return Document(BayesNet(), view={"page": page, "predict": False, "setups": {page: setup}})


def planning(topic: str, **settings: Any) -> Document:
    """At the start of its run. The topics share their settings."""
    document = lesson("planning", topic, samples=0)
    document.view["setups"]["planning"].update(settings)
    return document


def exercise(document: Document) -> Document:
    return replace(document, view={**document.view, "predict": True})


def _under(prefix: str, setup: dict[str, Any]) -> dict[str, Any]:
    return {f"{prefix}.{name}": value for name, value in setup.items()}
