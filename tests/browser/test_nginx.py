import socket
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from inference import formats
from inference.examples import example_document
from tests import live
from tests.browser import hands
from tests.proxy import NGINX, nginx

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


def request(url, cookie="", method="GET", path="/", body=None):
    """The status, and the port of the process that nginx tried last."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=live.PATIENCE_MS / 1000)) as connection:
        with suppress(BrokenPipeError):
            connection.request(method, path, body, {"Cookie": cookie})
        response = connection.getresponse()
        return response.status, response.headers["X-Process"].split(":")[-1]


def visits(url):
    """By enough browsers that every process in service gets some."""
    return {request(url, f"bayesboard={seat}") for seat in range(40)}


def served_by(*servers):
    return {(200, str(server.port)) for server in servers}


def test_each_process_serves_as_soon_as_it_is_back(tmp_path):
    first, second = live.Server(), live.Server()
    with nginx(tmp_path, [first, second]) as (url, _):
        assert request(url)[0] == 502
        with first:
            assert visits(url) == served_by(first)
            with second:
                assert visits(url) == served_by(first, second)


def test_a_refused_upload_gets_its_reason_and_puts_no_process_out(tmp_path):
    with live.Server() as first, live.Server() as second, nginx(tmp_path, [first, second]) as (url, _):
        large = bytes(30 * 2**20)  # Refused for want of a token, long before it has all been sent.
        uploads = [request(url, f"bayesboard={n}", "PUT", "/_stcore/upload_file/tab/file", large) for n in range(10)]
        assert visits(url) == served_by(first, second)
        assert {status for status, _ in uploads} == {403}


def test_a_cookie_leads_only_to_a_listed_process(tmp_path):
    first, second = live.Server(), live.Server()
    with socket.create_server(("127.0.0.1", 0)) as other, nginx(tmp_path, [first, second]) as (url, _):
        _, tried = request(url, f"bayesboard_process=127.0.0.1:{other.getsockname()[1]}")
        assert int(tried) in (first.port, second.port)


def test_stopping_one_process_in_mid_edit_loses_nothing(tab, tmp_path):
    with live.Server() as first, live.Server() as second, nginx(tmp_path, [first, second]) as (url, _):
        app = tab(first)
        app.url = url
        app.open().click_node("Cloudy").settle()
        hands.type_cell(app, 0, 0, "0.25")
        expect(hands.status(app)).to_contain_text("No answers until")
        app.settle()
        hands.start_typing(app, 1, 0, "0.7")

        port = int(app.page.request.get(url).headers["x-process"].split(":")[-1])
        before = app.page.evaluate("bayesboard.greetings")
        next(server for server in (first, second) if server.port == port).process.kill()
        app.page.wait_for_function(f"bayesboard.greetings > {before}")
        app.settle().page.keyboard.type("5")
        hands.finish_typing(app)

        wet = 0.25 * (0.1 * 0.8 * 0.99 + 0.1 * 0.2 * 0.9 + 0.9 * 0.8 * 0.9) + 0.75 * (
            0.1 * 0.99 + 0.4 * 0.9 + 0.1 * 0.9
        )
        expect(hands.status(app)).to_have_text(f"P(evidence) = {wet:.6g}")

        with live.Server(port=port):  # Its return does not draw the user's files away from the process that took over.
            hands.upload(app, "asia.bif", formats.write(example_document("asia"), ".bif").data)
            expect(hands.status(app)).to_have_text("P(evidence) = 1")
            assert (200, str(port)) in visits(url)
