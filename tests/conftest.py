import gc
import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Where tests/supply.py puts it. With this set, nothing that a test publishes can begin the real download.
os.environ["BAYESBOARD_RUNTIME"] = os.environ.get("BAYESBOARD_RUNTIME") or str(Path(sys.prefix, "runtime"))
# Packages that are hidden from the tests and from the processes that they start.
sys.path.insert(0, absent := str(Path(__file__).with_name("absent")))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [absent, os.environ.get("PYTHONPATH")]))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The modules and tests that are collected last to the end, so the garbage collector need never walk them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(10_000)
        gc.enable()


def require_tools(report):
    """CI installs every tool, so there a test that lacks one fails. The second wording is `importorskip`'s."""
    if os.environ.get("CI") and report.skipped and re.search("is not installed|could not import", str(report.longrepr)):
        report.outcome, report.longrepr = "failed", f"CI may not skip this. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return require_tools((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return require_tools((yield))
