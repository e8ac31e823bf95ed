"""Both ways to start the app, in a process that cannot reach beyond this machine and tells when it tries."""

import signal
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from inference.examples import example_document
from tests import live

GUARDED = """
import runpy, socket, sys
from streamlit import cli_util

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1] and arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host not in (None, "127.0.0.1"):
        print("Tried to reach", host, flush=True)
        raise OSError("Blocked by the test.")

def bind(self, address, bind=socket.socket.bind):
    bind(self, ("127.0.0.1", address[1]))  # Even when told to serve a room.

sys.addaudithook(guard)
socket.socket.bind = bind
cli_util.open_browser = lambda url: print("Opened a browser at", url, flush=True)
del sys.argv[0]
runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
"""

STARTS = {
    "command": "bayesboard --port={}",
    "command for a room": "bayesboard --host=0.0.0.0 --no-browser --port={}",
    "streamlit": "streamlit run app.py --server.headless=false --server.port={}",
    "streamlit for a room": "streamlit run app.py --server.address=0.0.0.0 --server.headless=true --server.port={}",
}


def guarded(start):
    server = live.Server()
    server.command = [sys.executable, "-c", GUARDED, *STARTS[start].format(server.port).split()]
    return server


def connect_from_another_site(server):
    """Streamlit compares an origin that it does not know with this machine's addresses."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://elsewhere.invalid", proxy=None, open_timeout=live.PATIENCE_MS / 1000)


@pytest.mark.parametrize("start", STARTS)
def test_a_server_that_has_drawn_no_page_looks_up_nothing_and_says_where_it_is(start):
    with guarded(start) as server:
        connect_from_another_site(server)
    assert "Tried to reach" not in server.log and "Traceback" not in server.log
    assert server.log.count(f"Bayesboard is at {server.url} ") == 1
    assert server.log.count("Anyone on the network can now use it") == ("room" in start)
    assert server.log.count(f"Opened a browser at {server.url}\n") == ("room" not in start)


def test_nothing_is_looked_up_after_a_deep_link_as_the_first_visit(tab):
    with guarded("streamlit") as server:
        app = tab(server).open("/eliminate")
        assert app.page.title() == "Eliminate · Bayesboard"
        connect_from_another_site(server)
    assert "Tried to reach" not in server.log


@pytest.mark.parametrize("endless", [False, True])
def test_ctrl_c_stops_the_command_quietly_while_samplers_run(tab, endless):
    with guarded("command") as server:
        view = {"setups": {"workbench": {"burn_in": 1_000_000, "chains": 4096} if endless else {}}}
        app = tab(server).open(document=replace(example_document("ising"), view=view)).press("Run")
        if endless:
            expect(app.page.get_by_text("Pause stops it")).to_be_visible()
        else:
            expect(app.page.locator('[data-method="gibbs"] td').nth(1)).not_to_have_text("0")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(live.PATIENCE_MS / 1000) == 0
    assert "Traceback" not in server.log and "Abort" not in server.log
