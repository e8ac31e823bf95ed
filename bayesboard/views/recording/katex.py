"""KaTeX for a published page."""

from bayesboard.runtime import katex


def libraries() -> dict[str, bytes]:
    return {katex.PATH: katex.module()}
