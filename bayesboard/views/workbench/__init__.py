"""The workbench: the canvas, the selected node's table, and methods racing beside the exact answer."""
