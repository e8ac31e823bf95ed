"""The stages of reading cases: a file becomes a sheet of text, whose columns are then matched to variables."""
