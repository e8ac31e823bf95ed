"""Tables and structure from cases."""
