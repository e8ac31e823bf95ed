"""Our browser components, each made of files that lie beside the module that uses it."""

from pathlib import Path
from typing import Any

import streamlit as st

from bayesboard.runtime import assets

_COMMON = [Path(__file__).with_name(name) for name in ("bus.js", "clipboard.js")]


def component(module: str, name: str, *scripts: str, prelude: str = "") -> Any:
    """From `name`.js, and `name`.html and `name`.css if they exist. `scripts` and the bus come first in its scope."""
    folder = Path(module).parent
    paths = [*_COMMON, *(folder / f"{script}.js" for script in (*scripts, name))]
    parts = {kind: path.read_text("utf-8") for kind in ("html", "css") if (path := folder / f"{name}.{kind}").exists()}
    return st.components.v2.component(
        f"bayesboard_{name}",
        js="\n;".join([prelude, *(path.read_text("utf-8") for path in paths)]),
        html=parts.get("html"),
        css=parts.get("css"),
    )


def module_component(path: str, *, html: str | None = None, css: str | None = None, isolated: bool = True) -> Any:
    """A component that is the default export of an ES module. `path` is relative to the package."""
    load = f"export default (await import(new URL({assets.address(path)!r}, location.href))).default;"
    name = f"bayesboard_{Path(path).stem}"
    return st.components.v2.component(name, js=load, html=html, css=css, isolate_styles=isolated)
