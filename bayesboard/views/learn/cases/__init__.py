"""The Cases tab: getting cases, and seeing how they are read."""

from bayesboard.views.learn.cases.tab import show

__all__ = ["show"]
