"""What is drawn: the graph, the charts and the keyframes of a run, with the browser modules that show them."""
