"""A module for each command, with `add_arguments(parser)` and `run(arguments)`. Only the one that runs is imported."""
