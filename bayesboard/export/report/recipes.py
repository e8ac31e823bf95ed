"""The formula or the noisy-OR parameters behind a table."""

from html import escape

from bayesboard.board.tables import Row, table
from bayesboard.export.report.subject import MOST_STATES
from bayesboard.text import plain, states_of, title_of
from inference.factor import Formula, NoisyMax
from inference.model import Model
from inference.recipes import gives_table

MOST = 100
_MOST_CELLS = 100_000
"""Each table is filled again, to see that its numbers have not been changed since. These two bound that work."""


def behind(model: Model, name: str) -> str:
    """As HTML. Empty unless it still gives this table."""
    factor = model.factors[name]
    recipe = factor.recipe
    if recipe is None or factor.table.size > _MOST_CELLS or not gives_table(model, name):
        return ""
    if isinstance(recipe, Formula):
        return f'<p class="recipe">From the formula <code>{escape(recipe.text)}</code></p>'
    return _parameters(model, factor.scope, recipe)


def _parameters(model: Model, scope: tuple[str, ...], recipe: NoisyMax) -> str:
    *parents, child = (model.variables[name] for name in scope)
    causes = [
        (f"{title_of(parent)} = {state}", chances)
        for parent in parents
        for state, chances in zip(states_of(parent), recipe.causes[parent.name], strict=True)
        if any(chances[:-1])
    ]
    effects = states_of(child)[:-1][:MOST_STATES]
    rows = [*causes, ("No cause (the leak)", recipe.leak)]
    body = (Row([cause, *map(plain, chances[: len(effects)])]) for cause, chances in rows)
    grid = table(["Acting alone", *effects], body, labels=1, css_class="ruled")
    return f'<p class="recipe">From these noisy-{"OR" if len(child) == 2 else "MAX"} parameters:</p>{grid}'
