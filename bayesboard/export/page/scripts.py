"""Everything in a page travels in one form, which works inline and, even from disk, as a file beside it."""

import gzip
from base64 import b64encode
from collections.abc import Mapping


def script(parts: Mapping[str, bytes]) -> str:
    """A line for each part, which hands it to boot.js. In Base64, nobody's text can end the script."""
    return "".join(
        f'bayesboard.supply("{name}","{b64encode(gzip.compress(data, 6, mtime=0)).decode()}");\n'
        for name, data in parts.items()
    )
