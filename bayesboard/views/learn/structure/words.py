"""What the Structure tab's panes say alike, as Markdown."""

from collections.abc import Collection, Hashable, Iterable
from secrets import token_hex

from bayesboard.board.graph.overlay import Link
from bayesboard.editor.learn.structure import Study
from bayesboard.text import cut_short, markdown, title_of
from bayesboard.views.steps import frame
from inference.learning.structure.arcs import Arc
from inference.learning.structure.scores import SCORES

_LONGEST_TITLE = 40
_LEGEND = "**Dashed:** the cases do not decide the direction. **Solid:** they do, which is no proof of cause."


def title(study: Study, name: str) -> str:
    """As plain text."""
    variable = study.data.variables.get(name) or study.session.document.model.variables[name]
    return cut_short(title_of(variable), _LONGEST_TITLE)


def plain_arc(study: Study, arc: Arc) -> str:
    return " → ".join(title(study, end) for end in arc)


def arc(study: Study, shown: Arc) -> str:
    return markdown(plain_arc(study, shown))


def arcs(study: Study, shown: Iterable[Arc], most: int = 6) -> str:
    return frame.some([plain_arc(study, one) for one in shown], most)


def number(value: float, sign: str = "") -> str:
    return f"{round(value, 2) + 0.0:{sign},.2f}".replace("-", "−")


def score_name(study: Study) -> str:
    return SCORES[study.setup.score]


def definition(study: Study) -> str:
    if study.setup.score == "bic":
        return (
            "BIC is the log-likelihood, less ½ ln N for each free parameter. Logarithms are natural; higher is better."
        )
    return "BDeu is ln P(cases | arcs), with the tables averaged out under a Dirichlet prior. Higher is better."


def question(study: Study, about: Hashable) -> Hashable:
    """For Predict. It is another when the answer may be."""
    return study.session.memo("cases asked about", study.data, token_hex), study.search, about


def legend(links: Collection[Link]) -> str:
    styles = {link.style for link in links}
    return _LEGEND * bool(styles & {"arc", "undecided"}) + " **Thick:** your choice." * ("imposed" in styles)
