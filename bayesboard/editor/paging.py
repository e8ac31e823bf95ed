"""How much of a long table the step pages show at once."""

PAGE_ROWS = 16
PROJECTED_WHOLE, PROJECTED_ROWS = 10, 8
"""On the projector: the longest table that is shown whole, and a page of a longer one."""
RECORDED_WHOLE = 64
"""A published page has no pager, so it scrolls through this many."""
