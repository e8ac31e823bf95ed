"""The board without Streamlit: graph, table, race and Predict. A notebook and a published page both show it."""

from bayesboard.board.standalone.host import Host

__all__ = ["Host"]
