"""The Structure tab: arcs from cases."""

from bayesboard.views.learn.structure.tab import show

__all__ = ["show"]
