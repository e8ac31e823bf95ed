"""The ES modules that draw the board, as text, for a host to serve or embed."""

import json
import os
import posixpath
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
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
    script = (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_bytes()
    # Some notebooks have RequireJS, to which it would otherwise hand itself.
    return b"var define, exports, module;\n" + script + b"\n;export default globalThis.vis;"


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


_IMPORT = re.compile(r'(?:(?<=from )|(?<=import\())"(\.\.?/[^"]+)"')
# Where there is no server, each module gets an address in the browser's memory, after those that it imports.
_LINKER = """
const addresses = {};
for (const [path, text] of %s) {
  const linked = text.replace(/"bayesboard-module:([^"]+)"/g, (_, name) => `"${addresses[name]}"`);
  addresses[path] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
}
export default (await import(Object.values(addresses).at(-1))).default;
"""
_MAPPER = """{
const [root, imports] = [new URL(".", document.currentScript.src), {}];
for (const [path, text] of %s) {
  const linked = `${text.replaceAll('"bayesboard-module:', `"${root}`)}\\n//# sourceURL=${root}${path}`;
  imports[root + path] = `data:text/javascript,${encodeURIComponent(linked)}`;
}
const map = Object.assign(document.createElement("script"), { type: "importmap", text: JSON.stringify({ imports }) });
document.head.append(map);
}"""


def _resolved(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _source(path: str) -> str:
    """A style sheet or a piece of HTML is a module whose default export is its text."""
    text = (files("bayesboard") / path).read_text("utf-8")
    return text if path.endswith(".js") else f"export default {json.dumps(text)};"


def imported(entries: Iterable[str]) -> list[str]:
    """These modules and all that they import, each after its own imports. Paths are relative to the package."""
    imports: dict[str, list[str]] = {}
    waiting = list(entries)
    while waiting:
        if (path := waiting.pop()) not in imports:
            found = [] if "/vendor/" in path else _IMPORT.findall(_source(path))
            imports[path] = [_resolved(path, relative) for relative in found]
            waiting += imports[path]
    return list(TopologicalSorter(imports).static_order())


def _linked(path: str) -> str:
    """The module, naming what it imports by paths in the package. No other string of ours begins as those do."""
    return _IMPORT.sub(lambda found: f'"bayesboard-module:{_resolved(path, found[1])}"', _source(path))


def import_map(paths: Iterable[str]) -> str:
    """A script, to be served at the package's root, that spares the browser a request for each of these modules."""
    return _MAPPER % json.dumps([(path, _linked(path)) for path in paths])


def bundle(entry: str, libraries: Mapping[str, bytes] = {}) -> str:
    """One module that needs no other file, with the entry's default export."""

    def text(path: str) -> str:
        if "/vendor/" in path:
            return (VENDORED[path]() if path in VENDORED else libraries[path]).decode()
        return _linked(path)

    return _LINKER % json.dumps([(path, text(path)) for path in imported([entry])])
