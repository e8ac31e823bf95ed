"""Figures, tables and numbers for slides and homework. EXPORTS is the one list that the menu and tests read."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from bayesboard.export import figure, painting, report, sheets, svg, table_files, tables, tikz
from inference.answer import Answer, Marginals
from inference.document import Document
from inference.errors import NoEstimate
from inference.listing import MOST_VALUED
from inference.sampling.run import Run
from inference.temporal.tracking import Track

__all__ = ["EXPORTS", "Export", "Source"]


class Source(NamedTuple):
    """Everything that an export may draw on. Each kind reads the document and its own fields."""

    document: Document
    beliefs: Marginals | None = None
    """Graph: the bars. Without them, nodes show their names alone."""
    hide_unary: bool = False
    """Graph: leave out the factors of one variable."""
    tables: Sequence[str] | None = None
    """Tables: which ones, if not all."""
    answers: Sequence[Answer] = ()
    """Results."""
    run: Run | None = None
    """Samples."""
    hidden: bool = False
    """Report: leave out the answers."""
    compared: Sequence[str] = ()
    """Report: the variables on which to compare the cases, if not those that change most."""
    target: tuple[str, str] | None = None
    """Report: the variable and state of "What matters"."""
    goal: float | None = None
    """Report: the probability that single changes are to give that target."""
    show_implied: bool = False
    """Graph: add the arcs that no-forgetting implies."""
    slice: int = 0
    """Graph: the one that a dynamic network's beliefs are of."""
    track: Track | None = None
    """Results, of a dynamic network."""


class Export(NamedTuple):
    name: str
    kind: Literal["report", "graph", "tables", "results", "samples"]
    suffix: str
    mime: str
    write: Callable[[Source], bytes]
    remark: Callable[[Source], str] = lambda _: ""
    """What the user should know before downloading, if anything. It is quick, even where `write` is not."""


def _figure(source: Source) -> figure.Figure:
    return figure.draw(source.document, source.beliefs, source.hide_unary, source.show_implied, source.slice)


def _png_remark(source: Source) -> str:
    small = bool(source.document.model.variables) and painting.png_scale(_figure(source)) < 1
    return "A PNG cannot hold this graph at full size. SVG and PDF keep every name readable." * small


def _results(source: Source) -> bytes:
    document = source.document
    return sheets.over_time(document, source.track) if source.track else sheets.results(document, source.answers)


def _results_remark(source: Source) -> str:
    is_long = len(source.document.model.decisions) > MOST_VALUED
    return f"Options are valued for the first {MOST_VALUED} decisions." * is_long


def _samples(source: Source) -> bytes:
    if source.run is None:
        raise NoEstimate("There are no samples to export yet.")
    return sheets.samples(source.run)


def _samples_remark(source: Source) -> str:
    if source.run and (count := sheets.samples_that_fit(source.run)) < source.run.samples:
        return (
            f"The file holds the first {count:,} of the {source.run.samples:,} samples, so that spreadsheets open it."
        )
    return ""


def _report(source: Source) -> bytes:
    return report.write(report.Subject(source.document, source.hidden, source.compared, source.target, source.goal))


def _report_remark(source: Source) -> str:
    return "Predict hides the answers, so the report leaves them out." * source.hidden


EXPORTS = (
    Export("Report", "report", "-report.html", "text/html", _report, _report_remark),
    Export(
        "Tables as CSV",
        "tables",
        "-tables.zip",
        "application/zip",
        lambda s: table_files.archive(s.document.model, s.tables),
        lambda s: table_files.remark(s.document.model, s.tables),
    ),
    Export("Graph as SVG", "graph", ".svg", "image/svg+xml", lambda s: svg.write(_figure(s))),
    Export("Graph as PNG", "graph", ".png", "image/png", lambda s: painting.png(_figure(s)), _png_remark),
    Export("Graph as PDF", "graph", ".pdf", "application/pdf", lambda s: painting.pdf(_figure(s))),
    Export("Graph as TikZ", "graph", "-graph.tex", "application/x-tex", lambda s: tikz.write(_figure(s))),
    Export(
        "Tables as LaTeX", "tables", "-tables.tex", "application/x-tex", lambda s: tables.write(s.document, s.tables)
    ),
    Export("Results as CSV", "results", "-results.csv", "text/csv", _results, _results_remark),
    Export("Samples as CSV", "samples", "-samples.csv", "text/csv", _samples, _samples_remark),
)
