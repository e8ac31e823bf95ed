"""The ES modules that draw the board, as text, for a host to serve or embed."""

from functools import cache
from importlib.resources import files


@cache
def vis() -> bytes:
    """The vis-network that pyvis ships."""
    return (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_bytes() + b"\n;export default globalThis.vis;"


VENDORED = {"board/vendor/vis.js": vis}
"""Libraries, by the path that our modules import them from. No such files exist."""
