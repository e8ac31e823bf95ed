"""A class on one machine: every user streams three samplers from their own seed, and clicks evidence every 2 s.

All are stand-ins but one more, which is Chromium. Several processes stand behind nginx, as in docs/classroom.md.
A share is of one core. Stand-ins near 1 are themselves the limit, and so are shares that add up to the machine.
"""

import argparse
import asyncio
import json
import resource
import sys
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from threading import Event
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import frames
from benchmarks.student import Student
from inference.examples import example_document
from tests import live
from tests.proxy import nginx

EXERCISES = [("asia", "smoke", "yes"), ("burglary", "Earthquake", "F")]
CLICK_SECONDS = 2


async def clicking(student, delay, end):
    times, due = [], time.monotonic() + delay
    while due < end:
        await asyncio.sleep(due - time.monotonic())
        times.append(await student.click())
        due = max(due + CLICK_SECONDS, time.monotonic())
    await asyncio.sleep(end - time.monotonic())
    return times


async def peak_memory(processes, peaks):
    while True:
        peaks.append(sum(process.memory_info().rss for process in processes))
        await asyncio.sleep(0.25)


async def busy_shares(processes, seconds):
    def used():
        return np.array([sum(process.cpu_times()[:2]) for process in processes])

    before, start = used(), time.monotonic()
    await asyncio.sleep(seconds)
    return ((used() - before) / (time.monotonic() - start)).round(2).tolist()


def in_chromium(url, seconds, ready, begun):
    """Frames painted a second, for a user who does the same."""
    example, variable, state = EXERCISES[0]
    with sync_playwright() as playwright:
        app = live.App(live.new_context(live.launch(playwright)).new_page(), url)
        point = app.open(document=example_document(example)).point(variable, state)
        app.page.locator(".run canvas").last.wait_for()
        ready.set()
        begun.wait()
        app.press("Run")
        frames.watch(app)
        start = time.monotonic()
        while (left := start + seconds - time.monotonic()) > 0:
            time.sleep(min(CLICK_SECONDS, left))
            app.page.mouse.click(*point)
        return len(frames.painted(app)) / (time.monotonic() - start)


async def lesson(url, servers, proxies, users, seconds, with_browser):
    processes, peaks = [psutil.Process(server.process.pid) for server in servers], []
    watched = [psutil.Process(), *processes, *(psutil.Process(proxy.pid) for proxy in proxies)]
    watcher = asyncio.create_task(peak_memory(processes, peaks))
    students = [Student(urlsplit(url).port, 2 + i, *EXERCISES[i % len(EXERCISES)]) for i in range(users)]
    async with AsyncExitStack() as sockets:
        for student in students:
            await student.connect()
            sockets.push_async_callback(student.socket.close)
        listeners, start = [asyncio.create_task(student.listen()) for student in students], time.monotonic()
        await asyncio.wait_for(asyncio.gather(*(student.arrive() for student in students)), 120 + users)
        arrival, ready, begun = time.monotonic() - start, Event(), Event()
        if with_browser:
            browser = asyncio.create_task(asyncio.to_thread(in_chromium, url, seconds, ready, begun))
            await asyncio.to_thread(ready.wait, 120)
            begun.set()
        for student in students:
            student.run()
        start = time.monotonic()
        turns = [clicking(student, CLICK_SECONDS * i / users, start + seconds) for i, student in enumerate(students)]
        (own, *busy), *times = await asyncio.gather(busy_shares(watched, seconds), *turns)
        painted = round(await browser, 1) if with_browser else None
        players = [student.player for student in students]
        errors = [f"a connection was lost: {listener.exception()!r}" for listener in listeners if listener.done()]
        errors += [f"a run failed: {task.exception()!r}" for task in players if task.done() and task.exception()]
        for task in [*listeners, *players]:
            task.cancel()
    await asyncio.sleep(1)
    idle = await busy_shares(processes, 2)
    watcher.cancel()
    rates = [sum(start <= frame <= start + seconds for frame in student.frames) / seconds for student in students]
    clicks, shares = 1000 * np.concatenate(times), busy[: len(servers)]
    seats = [student.cookies.get("bayesboard_process", urlsplit(url).netloc) for student in students]
    return [*errors, *(error for student in students for error in student.errors)], {
        "users": users,
        "users_by_process": [seats.count(f"127.0.0.1:{server.port}") for server in servers],
        "arrival_seconds": round(arrival, 1),
        "slowest_fps": round(min(rates), 2),
        "median_fps": round(float(np.median(rates)), 2),
        "browser_fps": painted,
        "click_ms_median": round(np.median(clicks)),
        "click_ms_p95": round(np.percentile(clicks, 95)),
        "rss_mb": round(max(peaks) / 1e6),
        "cpu_share": round(sum(shares), 2),
        "cpu_share_by_process": shares,
        "cpu_share_nginx": sum(busy[len(servers) :]),
        "cpu_share_stand_ins": own,
        "cpu_share_after_closing": round(sum(idle), 2),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--no-browser", action="store_true", help="leave Chromium's core to the servers")
    arguments = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))  # Each user takes several sockets.
    with ExitStack() as running:
        servers = [running.enter_context(live.Server()) for _ in range(arguments.processes)]
        url, proxies = servers[0].url, []
        if arguments.processes > 1:
            folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
            url, *proxies = running.enter_context(nginx(folder, servers))
        errors, figures = asyncio.run(
            lesson(url, servers, proxies, arguments.users, arguments.seconds, not arguments.no_browser)
        )
    errors += ["a server logged a traceback"] * sum(server.log.count("Traceback") for server in servers)
    for error in errors:
        print(error)
    print(json.dumps({"errors": len(errors), **figures}))


if __name__ == "__main__":
    main()
