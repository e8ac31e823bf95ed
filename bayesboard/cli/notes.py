"""What a command says on standard error."""

import sys

from inference import formats
from inference.formats.decoding import NAME_IT


def say(text: str) -> None:
    for advice, option in ((NAME_IT, "--encoding"), (formats.UNROLL_IT, "--unroll")):
        text = text.replace(advice, f"{advice} with {option}")
    print(text, file=sys.stderr)


def note(*texts: object) -> None:
    for text in texts:
        say(f"Note: {text}")
