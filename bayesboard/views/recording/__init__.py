"""Scenes of step pages and lessons, worked out in advance for a published page. board/recorded/ shows them.

The real pages are drawn, with no browser, and what they drew is kept. So a new page can be published as it is.
"""

from bayesboard.views.recording.process import record

__all__ = ["record"]
