"""The graph: its cards, what they read, and what a page lays over them."""
