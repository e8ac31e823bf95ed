"""What some cases can say of a network's tables."""

from collections.abc import Collection, Mapping
from functools import cached_property

from inference.errors import InvalidModel
from inference.exact.problem import ancestral
from inference.factor import Factor, Table
from inference.formats.text import count, quote, some
from inference.kinds import kind_of
from inference.learning.counting import estimate
from inference.learning.dataset import Dataset, rows_are
from inference.learning.expectation import Expectation
from inference.model import Model, refuse_dynamic


def check_kind(model: Model) -> None:
    refuse_dynamic(model)
    if not (kind := kind_of(model)).has_only_cpts:
        raise InvalidModel(f"Only a Bayes net's tables can be learned from cases, and this is a {kind.title}.")


def is_column_of(model: Model, data: Dataset, name: str) -> bool:
    """A column may be a new variable that only shares its name with the model's."""
    return name in model.variables and model.variables[name].states == data.variables[name].states


class Task:
    """The tables in `keep` stay as they are. So do those of variables that are neither seen nor above any that is."""

    def __init__(self, model: Model, data: Dataset, keep: Collection[str] = ()) -> None:
        check_kind(model)
        keep = [keep] if isinstance(keep, str) else keep
        model.shape(keep)
        self.model, self.unused = model, [name for name in data.variables if not is_column_of(model, data, name)]
        data = data.only(name for name in data.variables if name not in self.unused).without_empty_rows()
        seen = [name for name in model.variables if name in data.variables and data.gaps.get(name, 0) < len(data)]
        if not seen:
            names = some(list(map(quote, model.variables)))
            raise InvalidModel(f"No case has a value for any of the network's variables: {names or 'it has none'}.")
        self.data, self.network = data.only(seen), ancestral(model, seen)
        self.hidden = [name for name in self.network.variables if name not in self.data.variables]
        self.uninformed = [name for name in model.variables if name not in self.network.variables]
        self.free = [name for name in self.network.variables if name not in keep]
        self.expectation = Expectation(self.network, self.data)

    @property
    def is_complete(self) -> bool:
        """Whether counting is enough."""
        return not self.expectation.inferred

    @cached_property
    def counts(self) -> dict[str, Table]:
        """Expected under the network's own tables. They are certain if the cases are complete."""
        return self.expectation(self.network)[0]

    def maximise(self, counts: Mapping[str, Table], pseudocount: float) -> Model:
        """EM's M step, which is all that complete cases need."""
        tables = {
            name: Factor(self.network.factors[name].scope, estimate(counts[name], pseudocount)) for name in self.free
        }
        return self.network.rebuilt(factors={**self.network.factors, **tables})

    def whole(self, network: Model) -> Model:
        """The model, with the tables of a learned `network`."""
        return self.model.rebuilt(factors={**self.model.factors, **network.factors}) if self.uninformed else network

    def remarks(self) -> list[str]:
        said = []
        if self.unused:
            said.append(f"The network has no variable for {count(len(self.unused), 'column')}: {_some(self.unused)}.")
        if len(self.data) > 1 and self.data.total < 1.5:
            said.append(f"The counts add up to {self.data.total:.3g}. If they are shares, use a pseudocount of 0.")
        if self.hidden:
            said.append(f"No case has a value for {_some(self.hidden)}, so EM treats that as hidden.")
        if self.uninformed:
            said.append(f"No case says anything of {_some(self.uninformed)}, so that keeps its table.")
        if self.is_complete and len(rows := self.expectation.impossible(self.network)):
            said.append(f"{rows_are(rows)} impossible under the old tables, and counted like any other.")
        return said


def _some(names: Collection[str]) -> str:
    return some(list(map(quote, names)))
