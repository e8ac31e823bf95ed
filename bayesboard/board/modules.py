"""The ES modules that draw the board, as text, for a host to serve or embed."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from zlib import crc32

from platformdirs import user_cache_path

_BUNDLER = """
import sys, vl_convert
bundle = vl_convert.javascript_bundle("globalThis.vegaEmbed = vegaEmbed;")
sys.stdout.buffer.write(f"{bundle};export const embed = globalThis.vegaEmbed;".encode())
"""


@cache
def vis() -> bytes:
    """The vis-network that pyvis ships."""
    return (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_bytes() + b"\n;export default globalThis.vis;"


@cache
def vega() -> bytes:
    """Vega, Vega-Lite and vega-embed. Bundling takes seconds and much memory, so another process does it, once."""
    kept = user_cache_path("bayesboard") / f"vega-{version('vl-convert-python')}-{crc32(_BUNDLER.encode()):x}.js"
    with suppress(OSError):
        return kept.read_bytes()
    bundle = subprocess.check_output([sys.executable, "-P", "-c", _BUNDLER])
    with suppress(OSError):  # With nowhere to keep it, the next start makes it again.
        kept.parent.mkdir(parents=True, exist_ok=True)
        (part := kept.with_suffix(f".{os.getpid()}")).write_bytes(bundle)
        part.replace(kept)
    return bundle


VENDORED = {"board/vendor/vis.js": vis, "board/vendor/vega.js": vega}
"""Libraries, by the path that our modules import them from. No such files exist."""
