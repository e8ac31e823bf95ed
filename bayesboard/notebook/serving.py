"""The process that app.py starts. For each line that brings a document, it answers with the address that opens it."""

import json
import os
import sys
from threading import Thread
from typing import IO, TextIO

from bayesboard.runtime import compat, launch, server
from inference import formats
from inference.errors import Refusal


def _answer(requests: IO[str], replies: IO[str]) -> None:
    try:
        address = server.addresses.get()
        for request in map(json.loads, requests):
            try:
                name = launch.hand_over(formats.read(request["document"].encode(), "model.json"))
                reply = {"url": f"{address}/?{launch.HANDED}={name}"}
            except Refusal as refusal:
                reply = {"refusal": str(refusal)}
            print(json.dumps(reply), file=replies, flush=True)
            if request["browser"] and "url" in reply:  # With no desktop, this may wait on a text browser.
                Thread(target=compat.open_browser, args=[reply["url"]], daemon=True).start()
    finally:
        os._exit(0)  # The program has gone. Nothing here needs saving.


def _take(stream: TextIO, mode: str) -> IO[str]:
    """For our use alone: Streamlit's messages and a browser's get the null device in its place."""
    taken = os.fdopen(os.dup(stream.fileno()), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), stream.fileno())
    return taken


if __name__ == "__main__":
    Thread(target=_answer, args=[_take(sys.stdin, "r"), _take(sys.stdout, "w")], daemon=True).start()
    server.serve(None, "127.0.0.1", None, browser=False, memory_mib=None)
