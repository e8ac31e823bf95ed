"""Scenes of step pages and lessons, worked out in advance for a published page. board/recorded/ shows them."""

from bayesboard.views.recording.katex import libraries

__all__ = ["libraries"]
