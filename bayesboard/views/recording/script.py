"""The script that a Studio runs in place of app.py: the session's page, with nothing around it."""

import runpy

from bayesboard.runtime import launch
from bayesboard.runtime.connection import current
from bayesboard.runtime.server import app_script
from bayesboard.views.binding import refusals_shown
from inference import budget

if __name__ == "__main__":
    view = current().view
    with budget.allow(launch.memory()), view.drawing(), refusals_shown():
        runpy.run_path(str(app_script().parent / "pages" / f"{view.page}.py"))
