"""Pure edits: a document goes in and a new one comes out, keeping as much of the tables as still has meaning."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from inference import limits, ranges
from inference.document import Document, Node, Point
from inference.errors import InvalidModel
from inference.evidence import Do, Evidence, Finding, Likelihood, OneOf, check_evidence
from inference.factor import MAX_AXES, Factor, Formula, NoisyMax, Recipe, Table, normalise_rows
from inference.kinds import kind_of
from inference.language import rename
from inference.model import Decisions, Model, Variable, check_not_aliases, refuse_dynamic

NEW_STATES = ("T", "F")
_Value = TypeVar("_Value")


def _rebuilt(
    document: Document,
    variables: Iterable[Variable] | None = None,
    factors: Mapping[str, Factor] | None = None,
    decisions: Decisions | None = None,
) -> Document:
    return document.retimed(document.model.rebuilt(variables, factors, decisions))


def _with_variable(model: Model, name: str, variable: Variable) -> list[Variable]:
    return [variable if other.name == name else other for other in model.variables.values()]


def check_growth(model: Model, shapes: Mapping[str, Sequence[int]]) -> None:
    """Refuse tables of these shapes before they are allocated."""
    cells = model.cells
    for name, shape in shapes.items():
        subject = f"The table of “{model.titles.get(name, name)}”"
        cells += limits.check_table(shape, subject)
        cells -= model.factors[name].table.size if name in model.factors else 0
        if len(shape) > MAX_AXES:
            raise InvalidModel(f"{subject} would pass the limit of {MAX_AXES} variables.")
    limits.check_model_cells(cells)


def with_findings(document: Document, change: Callable[[Evidence], Evidence]) -> Document:
    """The present evidence and each pinned case."""
    cases = {name: change(evidence) for name, evidence in document.cases.items()}
    return replace(document, evidence=change(document.evidence), cases=cases)


def _following(document: Document, successor: Callable[[str], str | None]) -> Document:
    """What the document holds by variable goes to that variable's successor, or is dropped if it has none."""

    def followed(values: Mapping[str, _Value]) -> dict[str, _Value]:
        return {new: value for name, value in values.items() if (new := successor(name))}

    groups = [group._replace(members=tuple(filter(None, map(successor, group.members)))) for group in document.groups]
    return replace(
        with_findings(document, followed),
        timeline=document.timeline.following(successor),
        colours=followed(document.colours),
        groups=tuple(group for group in groups if group.members),
    )


# Evidence and positions


def observe(document: Document, name: str, finding: object) -> Document:
    """The finding goes last, so the evidence is in the order in which it was given."""
    checked = check_evidence(document.model, {name: finding})
    if document.model.node_of(name) in document.model.in_time:
        raise InvalidModel(f"“{name}” changes over time, so observe it in one slice of the timeline.")
    if document.evidence.get(name) == checked[name]:
        return document
    return replace(document, evidence={**retract(document, [name]).evidence, **checked})


def retract(document: Document, names: Container[str]) -> Document:
    evidence = {name: finding for name, finding in document.evidence.items() if name not in names}
    return document if len(evidence) == len(document.evidence) else replace(document, evidence=evidence)


def move(document: Document, positions: Mapping[Node, Point]) -> Document:
    if all(document.positions.get(node) == point for node, point in positions.items()):
        return document
    return replace(document, positions={**document.positions, **positions})


# Nodes and edges


def add_variable(document: Document, name: str, states: Sequence[str] = NEW_STATES) -> Document:
    return add_variables(document, [Variable(name, tuple(states))])


def add_variables(document: Document, variables: Sequence[Variable]) -> Document:
    model, first_tables = document.model, kind_of(document.model).first_tables
    check_not_aliases(model, (variable.name for variable in variables))
    tables = {name: table for variable in variables for name, table in first_tables(variable).items()}
    return _rebuilt(document, [*model.variables.values(), *variables], {**model.factors, **tables})


def add_factor(document: Document, name: str, scope: Sequence[str]) -> Document:
    return add_factors(document, {name: scope})


def add_factors(document: Document, scopes: Mapping[str, Sequence[str]]) -> Document:
    """Factors of ones, which change no answer until they are filled in."""
    model = document.model
    if not (kind := kind_of(model)).has_factor_nodes:
        raise InvalidModel(f"A {kind.title} has one table for each variable. Convert it to add factors.")
    for name in scopes.keys() & model.factors.keys():
        raise InvalidModel(f"“{name}” is a duplicate factor name.")
    check_growth(model, {name: model.shape(scope) for name, scope in scopes.items()})
    ones = {name: Factor(scope, np.ones(model.shape(scope))) for name, scope in scopes.items()}
    return _rebuilt(document, factors={**model.factors, **ones})


def extend_scope(document: Document, name: str, variable: str) -> Document:
    """Table `name` comes to mention `variable`, with its old numbers for each state. In a Bayes net, an arc."""
    model = document.model
    model.inputs(name)
    model.variable(variable)
    if variable in model.utilities:
        raise InvalidModel(f"“{variable}” is a utility, so no arc can lead from it to “{name}”.")
    if kind_of(model).directed and variable not in model.aliases:
        _refuse_cycle(model, variable, model.node_of(name))
    return extend_scopes(document, {name: [variable]})


def extend_scopes(document: Document, additions: Mapping[str, Iterable[str]]) -> Document:
    model, scopes, informed = document.model, {}, {}
    for name, variables in _in_every_slice(model, additions).items():
        own = model.decisions[name] if name in model.decisions else model.factor(name).scope
        if not (added := [variable for variable in dict.fromkeys(variables) if variable not in own]):
            continue
        if name in model.decisions:
            informed[name] = [*own, *added]
        else:
            scopes[name] = [*own[:-1], *added, name] if name in model.cpts else [*own, *added]
    check_growth(model, {name: model.shape(scope) for name, scope in scopes.items()})
    factors = {name: widened(model.factors[name], scope, model.shape(scope)) for name, scope in scopes.items()}
    if not factors and not informed:
        return document
    return _rebuilt(document, None, {**model.factors, **factors}, {**model.decisions, **informed})


def _in_every_slice(model: Model, additions: Mapping[str, Iterable[str]]) -> Mapping[str, Iterable[str]]:
    """An ordinary arc enters the first slice's table and the later slices' alike."""
    if not model.temporal_parents:
        return additions
    spread: dict[str, list[str]] = {}
    for name, variables in additions.items():
        for variable in variables:
            for table in (name,) if variable in model.aliases else model.tables_of(model.node_of(name)):
                spread.setdefault(table, []).append(variable)
    return spread


def widened(factor: Factor, scope: Sequence[str], shape: Sequence[int]) -> Factor:
    """Over a scope that contains its own, with the same numbers whatever the new variables' states."""
    recipe = factor.recipe
    if isinstance(recipe, NoisyMax):
        inert = (0.0,) * (len(recipe.leak) - 1) + (1.0,)
        causes = {cause: (inert,) * size for cause, size in zip(scope[:-1], shape, strict=False)}
        recipe = replace(recipe, causes={**causes, **recipe.causes})
    return factor.like(scope, np.broadcast_to(factor.aligned(scope), shape), recipe)


def _refuse_cycle(network: Model, parent: str, child: str) -> None:
    import networkx as nx  # Slow to import, and a published page has no use for it.

    graph = nx.DiGraph(network.children)
    if nx.has_path(graph, child, parent):
        cycle = " → ".join([parent, *nx.shortest_path(graph, child, parent)])
        raise InvalidModel(f"That arc would close a cycle: {cycle}.")


def _averaged(factor: Factor, gone: Container[str]) -> Factor:
    """Without those variables. Where the table did not depend on them, its numbers stay exactly as they were."""
    axes = tuple(axis for axis, name in enumerate(factor.scope) if name in gone)
    if not axes:
        return factor
    lowest = factor.table.min(axis=axes, keepdims=True)
    table = lowest.squeeze(axes) + ((factor.table - lowest) / (factor.table.size // lowest.size)).sum(axis=axes)
    recipe = factor.recipe
    if isinstance(recipe, NoisyMax):
        recipe = replace(recipe, causes={name: rows for name, rows in recipe.causes.items() if name not in gone})
    return factor.like([name for name in factor.scope if name not in gone], table, recipe)


def remove(document: Document, nodes: Iterable[Node] = (), links: Iterable[tuple[str, str]] = ()) -> Document:
    """Remove nodes, and links given as (table, variable). A table that loses a variable is averaged over it."""
    model, gone = document.model, set(nodes)
    cut = {(model.node_of(table), variable) for table, variable in links}
    variables = {name for kind, name in gone if kind == "variable"}
    tables = {node.name for node in filter(kind_of(model).has_table, gone)}
    factors = {}
    for name, factor in model.factors.items():
        node = model.node_of(name)
        lost = {v for v in factor.scope if model.node_of(v) in variables or (node, v) in cut}
        if node in tables or (lost and len(lost) == len(factor.scope) and name not in model.utilities):
            gone.add(Node("factor", name))
        elif name == node or any(v in model.aliases and v not in lost for v in factor.scope[:-1]):
            factors[name] = _averaged(factor, lost)
    decisions = {  # Listed in their order, so that it holds even if the arcs that gave it go.
        name: tuple(seen for seen in model.decisions[name] if seen not in variables and (name, seen) not in cut)
        for name in model.decision_order
        if name not in variables
    }
    if factors == model.factors and decisions == model.decisions and variables.isdisjoint(model.variables):
        return document
    edited = _rebuilt(document, [v for v in model.variables.values() if v.name not in variables], factors, decisions)
    positions = {node: point for node, point in document.positions.items() if node not in gone}
    return replace(_following(edited, lambda name: None if name in variables else name), positions=positions)


def set_table(document: Document, name: str, table: Table, recipe: Recipe | None = None) -> Document:
    """New numbers. The last recipe is kept, to be edited again, unless another is given."""
    old = document.model.factor(name)
    new = old.like(old.scope, np.reshape(table, old.table.shape), recipe or old.recipe)
    if new.recipe == old.recipe and np.array_equal(new.table, old.table):
        return document
    return _rebuilt(document, factors={**document.model.factors, name: new})


def to_factor_graph(document: Document) -> Document:
    """Every kind comes down to one in the end, but nothing is unrolled unasked."""
    refuse_dynamic(document.model)
    while reduction := kind_of(document.model).reduction:
        document = reduction.apply(document)
    return document


# Names


def _scope(model: Model, factor: Factor) -> list[Variable]:
    return list(map(model.variable, factor.scope))


def rename_factor(document: Document, old: str, new: str) -> Document:
    document.model.factor(old)
    if new != old and new in document.model.factors:
        raise InvalidModel(f"“{new}” is a duplicate factor name.")
    return document if new == old else rename_nodes(document, {Node("factor", old): new})


def rename_variable(document: Document, old: str, new: str) -> Document:
    document.model.variable(old)
    if new != old and new in document.model.variables:
        raise InvalidModel(f"“{new}” is a duplicate variable name.")
    return document if new == old else rename_nodes(document, {Node("variable", old): new})


def rename_nodes(document: Document, names: Mapping[Node, str]) -> Document:
    """To names that are free. A variable's label goes, as a state's does: it would be shown in place of the name."""
    model, holder, factors = document.model, kind_of(document.model).holder, {}
    check_not_aliases(model, names.values())

    def renamed(name: str) -> str:
        node = model.node_of(name)
        return names.get(Node("variable", node), node) + name.removeprefix(node)

    variables = {
        old: v if renamed(old) == old else replace(v, name=renamed(old), label="") for old, v in model.variables.items()
    }
    for name, factor in model.factors.items():
        scope, recipe = _scope(model, factor), factor.recipe
        changed = [(i, old) for i, old in enumerate(factor.scope) if renamed(old) != old]
        for i, old in changed:
            if isinstance(recipe, Formula):
                recipe = Formula(rename.rename_variable(recipe.text, scope, old, renamed(old)))
            scope[i] = replace(scope[i], name=renamed(old), label="")
        if isinstance(recipe, NoisyMax):
            recipe = replace(recipe, causes={renamed(parent): rows for parent, rows in recipe.causes.items()})
        factors[renamed(name) if name in model.cpts else names.get(holder(name), name)] = (
            factor.like([v.name for v in scope], factor.table, recipe) if changed else factor
        )
    positions = {node._replace(name=names.get(node, node.name)): point for node, point in document.positions.items()}
    decisions = {renamed(name): list(map(renamed, seen)) for name, seen in model.decisions.items()}
    return replace(_following(_rebuilt(document, variables.values(), factors, decisions), renamed), positions=positions)


def annotate(document: Document, name: str, field: Literal["label", "description"], text: str) -> Document:
    old = document.model.variable(name)
    new = replace(old, label=text.strip()) if field == "label" else replace(old, description=text)
    return document if new == old else _rebuilt(document, _with_variable(document.model, name, new))


# States


def check_has_states(model: Model, name: str) -> None:
    if name in model.utilities:
        raise InvalidModel(f"“{name}” is a utility, so it has no states.")


def add_state(document: Document, name: str, state: str) -> Document:
    states = document.model.variable(name).states
    return with_states(document, name, [*states, state], [*range(len(states)), None])


def remove_state(document: Document, name: str, state: str) -> Document:
    check_has_states(document.model, name)
    variable = document.model.variable(name)
    variable.index(state)
    return reorder_states(document, name, [other for other in variable.states if other != state])


def reorder_states(document: Document, name: str, states: Sequence[str]) -> Document:
    variable = document.model.variable(name)
    return with_states(document, name, states, [variable.index(state) for state in states])


def rename_state(document: Document, name: str, old: str, new: str) -> Document:
    variable = document.model.variable(name)
    variable.index(old)
    return with_states(document, name, [new if s == old else s for s in variable.states], range(len(variable)))


def successors(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """What each old name has become: itself if it stays. Those that go are taken, in order, for those that come."""
    kept = set(old) & set(new)
    renamed = zip((name for name in old if name not in kept), (name for name in new if name not in kept), strict=False)
    return {name: name for name in kept} | dict(renamed)


def with_states(document: Document, name: str, states: Sequence[str], sources: Sequence[int | None]) -> Document:
    """State i takes over the numbers of old state `sources[i]`, or is new if that is None."""
    model, old = document.model, document.model.variables[name]
    if tuple(states) == old.states:
        return document
    check_has_states(model, name)
    labels = [
        old.state_labels[i] if i is not None and old.states[i] == state else state
        for state, i in zip(states if old.state_labels else (), sources, strict=False)
    ]
    variable = replace(old, states=tuple(states), state_labels=tuple(labels), levels=())
    if old.levels and None not in sources and (set(states) <= set(old.states) or not ranges.scale_of(variable)):
        variable = replace(variable, levels=tuple(old.levels[i or 0] for i in sources))  # Unless new names are numbers.
    named = {name, *(alias for alias, node in model.aliases.items() if node == name)}
    touched = {key: factor for key, factor in model.factors.items() if not named.isdisjoint(factor.scope)}
    check_growth(
        model,
        {key: [len(variable if v in named else model.variable(v)) for v in f.scope] for key, f in touched.items()},
    )
    factors = dict(model.factors)
    for key, factor in touched.items():
        table, recipe, scope = factor.table, factor.recipe, _scope(model, factor)
        for axis in (axis for axis, v in enumerate(factor.scope) if v in named):
            own = key == factor.scope[axis] and key in model.cpts  # There a new state is impossible.
            table = _pick(table, axis, sources, 0.0 if own else blank_row(model, key, table, axis))
            if own and len(variable) < len(old):
                table = normalise_rows(table)
            new = replace(variable, name=factor.scope[axis])
            recipe, scope[axis] = _recipe_with_states(recipe, scope, scope[axis], new, sources), new
        factors[key] = factor.like(factor.scope, table, recipe)
    edited = _rebuilt(document, _with_variable(model, name, variable), factors)
    successor = {old.states[i]: state for state, i in zip(states, sources, strict=True) if i is not None}

    def carried(evidence: Evidence) -> Evidence:
        if name in evidence and (finding := _carried(evidence[name], successor.get, sources)):
            return {**evidence, **check_evidence(edited.model, {name: finding})}
        return {other: finding for other, finding in evidence.items() if other != name}

    return replace(with_findings(edited, carried), timeline=edited.timeline.restated(name, successor))


def blank_row(model: Model, name: str, table: Table, axis: int) -> Table | float:
    """For a new state on that axis. It says nothing about a child, is neutral in a product, and wins no utility."""
    if name in model.utilities:
        return np.asarray(table.min(axis, keepdims=True))
    return 1 / len(model.variable(name)) if name in model.cpts else 1.0


def _pick(table: Table, axis: int, sources: Sequence[int | None], fill: Table | float) -> Table:
    picked = np.take(table, [source or 0 for source in sources], axis=axis)
    is_new = np.array([source is None for source in sources])
    np.copyto(picked, fill, where=is_new.reshape(-1, *[1] * (table.ndim - axis - 1)))
    return picked


def _recipe_with_states(
    recipe: Recipe | None, scope: Sequence[Variable], old: Variable, new: Variable, sources: Sequence[int | None]
) -> Recipe | None:
    renamed_only = list(sources) == list(range(len(old)))
    if isinstance(recipe, Formula):
        text = recipe.text
        for before, after in [
            (old.states[i], state) for state, i in zip(new.states, sources, strict=True) if i is not None
        ]:
            if before != after:
                text = rename.rename_state(text, scope, old.name, before, after)
                old = replace(old, states=tuple(after if state == before else state for state in old.states))
                scope = [old if variable.name == old.name else variable for variable in scope]
        return Formula(text)
    if not isinstance(recipe, NoisyMax) or renamed_only:
        return recipe
    if old.name not in recipe.causes:
        return None  # The child's order of states is what the parameters mean.
    inert = (0.0,) * (len(recipe.leak) - 1) + (1.0,)
    rows = tuple(inert if i is None else recipe.causes[old.name][i] for i in sources)
    return replace(recipe, causes={**recipe.causes, old.name: rows})


def _carried(finding: Finding, successor: Callable[[str], str | None], sources: Sequence[int | None]) -> Finding | None:
    match finding:
        case Likelihood(weights):
            return Likelihood(tuple(max(weights) if i is None else weights[i] for i in sources))
        case OneOf(states):
            kept = tuple(filter(None, map(successor, states)))
            return OneOf(kept) if kept else None
        case Do(state):
            return Do(forced) if (forced := successor(state)) else None
    return successor(finding)
