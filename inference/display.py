"""How the engine's values print, and the one door from the engine to `bayesboard`, which draws them in a notebook.

Every import here waits until a value is shown, so the engine starts as quickly without it, and runs without the app.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame


class Displayed:
    """`repr` is brief, `str` is a table of the first rows, and a notebook gets a picture or a longer table."""

    def __repr__(self) -> str:
        from inference import printing

        return printing.brief(self)

    def __str__(self) -> str:
        from inference import printing

        return printing.text(self)

    def _repr_html_(self) -> str:
        from bayesboard.notebook import displays

        return displays.html(self)


class Tabular(Displayed):
    def to_dataframe(self) -> "DataFrame":
        """Every row, with the numbers unrounded. This imports pandas."""
        from bayesboard.notebook import frames

        return frames.dataframe(self)
