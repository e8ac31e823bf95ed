"""The set-up of the Messages page."""

from bayesboard.editor.fields import Choice, Name, Number, Position
from bayesboard.editor.view import Setup
from inference.query import METHODS


class Messages(Setup, page="messages"):
    method = Choice({name: METHODS[name].title for name in ("bp", "exact", "mean-field")})
    step = Position()

    bp_by = Choice({"message": "By message", "round": "By round"})
    damping = Number(0.0, 0.0, 0.9)

    draw = Choice({"tree": "Draw the tree", "model": "Draw the model"})
    marginal = Name()

    field_by = Choice({"variable": "By variable", "sweep": "By sweep"})
