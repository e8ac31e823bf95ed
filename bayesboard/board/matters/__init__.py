"""What matters, drawn: three rankings as HTML, and one entry's curve. The pane and the report share them."""

from pathlib import Path

STYLE = Path(__file__).with_name("matters.css")
"""For whatever lies in an element of the class `matters`."""
