"""Which arcs the cases support."""
