"""JupyterLab brings this package, which users of the app do not have and no schema of ours needs.

jsonschema imports it if it can, and building its grammar would add most of a second to every process that tests start.
"""

raise ImportError("Hidden by the tests.")
