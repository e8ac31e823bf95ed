"""The Tables tab: counting or, where there are gaps, EM."""

from bayesboard.views.learn.tables.tab import show

__all__ = ["show"]
