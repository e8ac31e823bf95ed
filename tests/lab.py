"""A real JupyterLab on a loopback port, with settings of its own, that asks nothing of the network."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

import psutil

from tests import live

_OPTIONS = {
    "ServerApp.ip": "127.0.0.1",
    "ServerApp.port_retries": 0,
    "ServerApp.allow_root": True,
    "ServerApp.terminals_enabled": False,
    "LabApp.open_browser": False,
    "LabApp.news_url": None,
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
    "LabApp.expose_app_in_browser": True,
}


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


@contextmanager
def jupyterlab(folder, cells):
    """Gives the address of a notebook that has these cells."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"source": source} for source in cells],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    _write(folder / "test.ipynb", notebook)
    _write(
        folder / "config/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
        {"fetchNews": "false"},
    )
    port, token = live.free_port(), secrets.token_hex()
    homes = {f"JUPYTER_{name.upper()}_DIR": str(folder / name) for name in ("config", "data", "runtime")}
    environment = os.environ | homes | {"IPYTHONDIR": str(folder / "ipython"), "PYTHONPATH": str(live.ROOT)}
    options = _OPTIONS | {"ServerApp.port": port, "IdentityProvider.token": token}
    command = [sys.executable, "-m", "jupyterlab", *(f"--{name}={value}" for name, value in options.items())]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        live.wait_for_port(port, process)
        yield f"http://127.0.0.1:{port}/doc/tree/test.ipynb?token={token}"
    finally:
        if process.poll() is None:
            for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                each.kill()
        process.wait()


class Notebook:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'")

    def command(self, name, **arguments):
        script = "async ([name, rest]) => void await jupyterapp.commands.execute(name, rest)"
        self.page.evaluate(script, [name, arguments])

    def run(self, index):
        """Gives the cell's output."""
        self.page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index; }", index)
        self.command("notebook:run-cell")
        return self.output(index)

    def output(self, index):
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"] .jp-OutputArea')
