"""Bayesboard from Python: displays, the live board in a notebook, and the way to the full app."""
