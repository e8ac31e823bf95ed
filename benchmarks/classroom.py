"""A class on one machine: every user streams three samplers from their own seed, and clicks evidence every 2 s.

All are stand-ins but one more, which is Chromium.
"""

import argparse
import asyncio
import json
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path
from threading import Event

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import frames
from benchmarks.student import Student
from inference.examples import example_document
from tests import live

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


async def peak_memory(process, peaks):
    while True:
        peaks.append(process.memory_info().rss)
        await asyncio.sleep(0.25)


async def busy_share(process, seconds):
    before = sum(process.cpu_times()[:2])
    await asyncio.sleep(seconds)
    return (sum(process.cpu_times()[:2]) - before) / seconds


def in_chromium(server, seconds, ready, begun):
    """Frames painted a second, for a user who does the same."""
    example, variable, state = EXERCISES[0]
    with sync_playwright() as playwright:
        app = live.App(live.new_context(live.launch(playwright)).new_page(), server.url)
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


async def lesson(server, users, seconds):
    process, peaks, students, listeners = psutil.Process(server.process.pid), [], [], []
    watcher = asyncio.create_task(peak_memory(process, peaks))
    async with AsyncExitStack() as sockets:
        for number in range(users):
            address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
            socket = await sockets.enter_async_context(connect(address, max_size=None, proxy=None, compression=None))
            students.append(Student(socket, server.port, 2 + number, *EXERCISES[number % len(EXERCISES)]))
            listeners.append(asyncio.create_task(students[-1].listen()))
        await asyncio.wait_for(asyncio.gather(*(student.arrive() for student in students)), 120 + users)
        ready, begun = Event(), Event()
        browser = asyncio.create_task(asyncio.to_thread(in_chromium, server, seconds, ready, begun))
        await asyncio.to_thread(ready.wait, 120)
        begun.set()
        for student in students:
            student.run()
        start = time.monotonic()
        turns = [clicking(student, CLICK_SECONDS * i / users, start + seconds) for i, student in enumerate(students)]
        busy, *times = await asyncio.gather(busy_share(process, seconds), *turns)
        painted = await browser
        players = [student.player for student in students]
        errors = [f"a connection was lost: {listener.exception()!r}" for listener in listeners if listener.done()]
        errors += [f"a run failed: {task.exception()!r}" for task in players if task.done() and task.exception()]
        for task in [*listeners, *players]:
            task.cancel()
    await asyncio.sleep(1)
    idle = await busy_share(process, 2)
    watcher.cancel()
    rates = [sum(start <= frame <= start + seconds for frame in student.frames) / seconds for student in students]
    clicks = 1000 * np.concatenate(times)
    return [*errors, *(error for student in students for error in student.errors)], {
        "users": users,
        "slowest_fps": round(min(rates), 2),
        "median_fps": round(float(np.median(rates)), 2),
        "browser_fps": round(painted, 1),
        "click_ms_median": round(np.median(clicks)),
        "click_ms_p95": round(np.percentile(clicks, 95)),
        "rss_mb": round(max(peaks) / 1e6),
        "cpu_share": round(busy, 2),
        "cpu_share_after_closing": round(idle, 2),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=20)
    arguments = parser.parse_args()
    with live.Server() as server:
        errors, figures = asyncio.run(lesson(server, arguments.users, arguments.seconds))
    errors += ["the server logged a traceback"] * server.log.count("Traceback")
    for error in errors:
        print(error)
    print(json.dumps({"errors": len(errors), **figures}))


if __name__ == "__main__":
    main()
