"""How the ES modules reach the browser."""

import re

import pytest

from bayesboard.runtime import assets

NGINX_HEADER_BYTES = 4096
FETCHED = "JSON.parse(JSON.stringify(performance.getEntriesByType('resource')))"


@pytest.fixture
def app(tab, server):
    return tab(server, cold=True)


def fetched(app):
    return [entry["name"] for entry in app.page.evaluate(FETCHED) if entry["responseStatus"] == 200]


@pytest.mark.parametrize("path", ["/", "/eliminate"])
def test_our_modules_come_in_one_request_and_each_library_in_another(app, path):
    app.open(path).canvas("paints")
    ours = [name.rpartition("/")[2] for name in fetched(app) if "/_board/" in name and "vega" not in name]
    assert sorted(ours) == ["help.js", "modules.js", "vis.js"]


def test_the_opening_screens_scripts_do_not_wait_for_python(app, tab, server):
    app.open().page.locator(".run canvas").last.wait_for()
    needed = {name for name in fetched(app) if name.endswith(".js")}
    unanswered = tab(server, cold=True)
    unanswered.page.route_web_socket("**/stream", lambda _: None)
    unanswered.page.goto(server.url)
    unanswered.page.wait_for_function(
        f"(all) => all.every((one) => {FETCHED}.some(({{ name }}) => name === one))", arg=[*needed]
    )
    assert len(needed) > 20
    scripts = [entry for entry in app.page.evaluate(FETCHED) if entry["name"] in needed]
    assert sum(entry["encodedBodySize"] for entry in scripts) < sum(entry["decodedBodySize"] for entry in scripts) / 2


def test_the_page_leaves_room_in_nginxs_buffer_for_headers(app):
    headers = app.page.goto(app.url).all_headers()
    assert len(str(headers)) < NGINX_HEADER_BYTES - 500


def test_the_board_imports_nothing_of_its_host():
    board = assets.PACKAGE / "board"
    for module in board.rglob("*.js"):
        text = module.read_text("utf-8")
        for path in re.findall(r'(?:from |import\()"(.+?)"', text):
            assert (module.parent / path).resolve().is_relative_to(board.resolve()), (module, path)
        assert "window.bayesboard" not in text
    assert [path for path in board.rglob("*.*s") if re.search(r"--st-|st-key-", path.read_text("utf-8"))] == []
