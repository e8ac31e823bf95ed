"""The search that the Structure tab is set up for, and what it finds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from bayesboard.editor import layout
from bayesboard.editor.learn import source
from bayesboard.editor.learn.columns import Aliases
from bayesboard.editor.learn.proposals import has_skeleton
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import LEARNED_ARCS
from bayesboard.editor.setups.learn_structure import LearnStructure
from inference.document import Document, Node
from inference.errors import Refusal
from inference.factor import Factor
from inference.learning.reading import observable
from inference.learning.structure.arcs import Arc
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.equivalence import are_equivalent
from inference.learning.structure.learning import Structure, find
from inference.learning.structure.scores import Criterion
from inference.learning.structure.scoring import Score, arcs_of, score_arcs, with_hidden
from inference.learning.structure.search import Search
from inference.model import BayesNet, Model, Variable

Rule = Literal["required", "forbidden"]


class Candidate(NamedTuple):
    arcs: frozenset[Arc]
    score: Score


def unconnected(variables: Iterable[Variable]) -> BayesNet:
    """For a canvas on which a page draws the arcs."""
    listed = list(variables)
    return BayesNet(listed, {v.name: Factor((v.name,), [1 / len(v)] * len(v)) for v in listed})


class Study:
    """A window on the session, like a set-up. Raises a refusal if the cases cannot be had."""

    def __init__(self, session: Session) -> None:
        self.session, self.setup, self.data = session, LearnStructure(session), source.dataset(session)
        self._aliases = Aliases(self.data.variables, session.document.model.variables)

    @cached_property
    def titles(self) -> Mapping[str, str]:
        """Of the columns."""
        return Model(self.data.variables.values()).titles

    @property
    def target(self) -> str:
        """By default, the last column that varies."""
        usual = max(reversed(list(self.data.variables)), key=lambda name: len(self.data.variables[name]) > 1)
        return self._aliases.column(self.setup.target) or usual

    def set_target(self, column: str) -> None:
        self.setup.target = self._aliases.of(column)

    def arcs(self, rule: Rule) -> tuple[Arc, ...]:
        pairs = (map(self._aliases.column, pair) for pair in self.setup.get(rule))
        return tuple(dict.fromkeys((parent, child) for parent, child in pairs if parent and child and parent != child))

    def set_arcs(self, rule: Rule, arcs: Iterable[Arc]) -> None:
        self.setup.set(rule, tuple(tuple(map(self._aliases.of, arc)) for arc in dict.fromkeys(arcs)))

    def add(self, rule: Rule, *arcs: Arc) -> None:
        """In place of any earlier wish that it contradicts. A cycle of required arcs is refused."""
        required, forbidden = ([arc for arc in self.arcs(old) if arc not in arcs] for old in ("required", "forbidden"))
        if rule == "required":
            required = [*(arc for arc in required if arc[::-1] not in arcs), *arcs]
            Constraints(frozenset(required)).check(self.data.variables)
        self.set_arcs("required", required)
        self.set_arcs("forbidden", [*forbidden, *arcs] if rule == "forbidden" else forbidden)

    @property
    def search(self) -> Search:
        setup = self.setup
        constraints = Constraints(frozenset(self.arcs("required")), frozenset(self.arcs("forbidden")))
        criterion = Criterion("bdeu", setup.sample_size) if setup.score == "bdeu" else Criterion()
        search = Search(setup.method, criterion, constraints, seed=setup.seed)
        if setup.method != "hill-climbing":
            return replace(search, target=self.target if setup.method == "naive-bayes" else None)
        limited = replace(constraints, max_parents=setup.max_parents)
        return replace(search, constraints=limited, tabu=setup.tabu, restarts=setup.restarts)

    @cached_property
    def found(self) -> Structure:
        search = self.search
        return self.session.memo("structure", (self.data, search), lambda: find(self.data, search))

    def network(self, pseudocount: float) -> BayesNet:
        """What was found, with tables. The document's variables keep their order."""
        found, known = self.found, self.session.document.model.variables
        order = tuple(name for name in {**known, **self.data.variables} if name in self.data.variables)
        return self.session.memo("structured", (found, order, pseudocount), lambda: found.network(order, pseudocount))

    @cached_property
    def hidden(self) -> tuple[Variable, ...]:
        """The open network's variables that have no column."""
        model = self.session.document.model
        return tuple(variable for variable in observable(model) if variable.name not in self.data.variables)

    @property
    def is_unrelated(self) -> bool:
        return self.data.variables.keys().isdisjoint(self.session.document.model.variables)

    def candidate(self, name: str) -> Candidate:
        """One of `COMPARED`. All are scored on the same cases, so a column that one lacks is a variable with no arc."""
        found = self.found
        if name == "learned":
            return Candidate(frozenset(found.arcs), found.parts)
        arcs, hidden = found.search.constraints.required, self.hidden if name == "yours" else ()
        if name == "yours":
            arcs = arcs_of(self.session.document.model)
            if self.is_unrelated:
                raise Refusal(
                    "The open network has no variable in common with the cases. "
                    "To score a drawing of your own, accept the learned network and change its arcs on the workbench."
                )

        def score() -> Score:
            if not hidden and are_equivalent(arcs, found.arcs):  # EM would stop a little to one side or the other.
                return found.parts
            data = found.scored
            return score_arcs(with_hidden(data, hidden) if hidden else data, arcs, found.search.criterion)[0]

        return Candidate(arcs, self.session.memo(f"score of {name}", (found, arcs, hidden), score))

    def drawing(self, arcs: Iterable[Arc], hidden: tuple[Variable, ...] = ()) -> Document:
        """The variables alone, placed to suit these arcs: as in the open network, if that joins the same pairs."""
        links = tuple((Node("variable", parent), Node("variable", child)) for parent, child in sorted(arcs))
        own = self.session.document

        def draw() -> Document:
            variables = sorted([*self.data.variables.values(), *hidden], key=lambda variable: variable.name)
            model = unconnected(variables)
            nodes = {Node("variable", variable.name) for variable in variables}
            is_drawn = LEARNED_ARCS not in own.description  # Or it was arranged for whole cards.
            if is_drawn and own.positions.keys() == nodes and has_skeleton(own.model, links):
                return Document(model, positions=own.positions)
            return Document(model, positions=layout.arrange(layout.node_sizes(model, plain=True), links, True))

        return self.session.memo("structure drawing", (tuple(self.data.variables.values()), links, hidden, own), draw)
