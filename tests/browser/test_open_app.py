import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
from playwright.sync_api import expect

from tests import live

OPEN = """
import bayesboard, inference
print(bayesboard.open_app(inference.example("asia"), {"xray": "yes"}, browser=False).url, flush=True)
"""


@contextmanager
def program(script):
    """With its first address and the app's process, which must be gone once the program is."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], cwd=live.ROOT, text=True, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            [app] = psutil.Process(process.pid).children()
            yield process, url, app
        finally:
            process.kill()
        process.communicate(timeout=live.PATIENCE_MS / 1000)  # They share standard error, so this waits for both.


def test_a_script_keeps_its_models_open_until_it_is_interrupted(tab):
    second = 'print(bayesboard.open_app(inference.example("sprinkler"), browser=False).url, flush=True)'
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # A background job has none.
    with program(handler + OPEN + second) as (process, url, app):
        other = process.stdout.readline().strip()
        while "Ctrl+C stops it" not in (line := process.stderr.readline()):
            assert line
        assert [c.laddr.ip for c in app.net_connections() if c.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
        first = tab(SimpleNamespace(url=url)).open("")
        expect(first.page.get_by_role("button", name="lung = yes, 48.9%")).to_be_attached()
        beside = tab(SimpleNamespace(url=other), beside=first).open("")
        expect(beside.page.get_by_role("button", name="Rain = T, 50.0%")).to_be_attached()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        assert not app.is_running()


def test_the_app_ends_with_a_program_that_is_killed():
    with program(OPEN + "input()") as (_, url, _):
        assert url.startswith("http://127.0.0.1:")


def test_a_prompt_does_not_wait_for_the_app():
    with program("import sys; sys.ps1 = '>>> '" + OPEN + "input()") as (process, _, app):
        print(file=process.stdin, flush=True)
        assert process.wait(live.PATIENCE_MS / 1000) == 0
        assert not app.is_running()
