"""The Ask page: questions with their working, and what the graph says about them."""
