"""A stand-in for one browser tab, speaking Streamlit's websocket protocol and asking for keyframes."""

import asyncio
import json
import re
import time
from collections import deque
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from bayesboard.editor.history import Work
from bayesboard.editor.packing import to_save
from inference.examples import example_document

AHEAD, BATCH = 0.35, 0.5
"""As in board/player/player.js."""


def trigger(component, event, value):
    payload = json.dumps([{"event": event, "value": value}])
    return WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component}__events", json_trigger_value=payload)


class Student:
    """Opens an example, sets a seed of its own, plays keyframes as the page does, and clicks one state on and off."""

    def __init__(self, port, seed, example, variable, state):
        self.port, self.seed, self.variable, self.state = port, seed, variable, state
        self.name = name = f"user{seed}"
        self.saved = {"slot": name, "body": to_save(Work(example_document(example)))}
        self.variables = set(example_document(example).model.variables)
        self.ids, self.cache, self.canvas, self.page_seen = {}, {}, None, None
        self.frames, self.errors = [], []
        """When each keyframe comes on screen. Those that a click made needless are not counted."""
        self.clicks, self.saved_click, self.source, self.player, self.idle = 0, 0, None, None, deque()
        self.finished, self.cookies = asyncio.Event(), {}

    async def connect(self):
        """Behind nginx, the first answer gives it a seat, and the connection's says which process has it."""
        await self.get("/_stcore/host-config")
        address, headers = f"ws://127.0.0.1:{self.port}/_stcore/stream", {"Cookie": self.cookie}
        options = {"max_size": None, "proxy": None, "compression": None, "ping_interval": None, "open_timeout": 60}
        self.socket = await connect(address, additional_headers=headers, **options)
        self.keep_cookies(str(self.socket.response.headers))

    def keep_cookies(self, head):
        self.cookies |= re.findall(r"(?i)set-cookie: (bayesboard\w*)=([^;]*)", head)

    @property
    def cookie(self):
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    async def rerun(self, *widgets):
        message = BackMsg()
        message.rerun_script.widget_states.widgets.extend(widgets)
        message.rerun_script.page_script_hash = self.ids.get("page", "")
        message.rerun_script.cached_message_hashes.extend(self.cache)
        await self.socket.send(message.SerializeToString())

    async def listen(self):
        async for data in self.socket:
            message = ForwardMsg.FromString(data)
            if message.ref_hash:
                message = self.cache[message.ref_hash]
            elif message.metadata.cacheable:
                self.cache[message.hash] = message
            if message.delta.HasField("new_element"):
                self.see(message.delta.new_element)
            elif message.HasField("navigation"):
                self.ids["page"] = message.navigation.page_script_hash
            elif message.HasField("script_finished") and self.is_complete(message.script_finished):
                self.finished.set()

    def is_complete(self, status):
        if status == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY:
            return self.saved_click == self.clicks > 0
        return status == ForwardMsg.FINISHED_SUCCESSFULLY

    def see(self, element):
        if element.HasField("exception"):
            self.errors.append(f"{self.name} was shown an exception")
        elif end := re.search(r'data-page="(\d+)"', element.html.body):
            self.page_seen = int(end[1])
        elif element.number_input.label == "Seed":
            self.ids["seed"], self.seed_shown = element.number_input.id, element.number_input.default
        elif name := element.bidi_component.component_name.removeprefix("bayesboard_"):
            self.ids[name] = element.bidi_component.id
            if name == "canvas":
                self.canvas = json.loads(element.bidi_component.json)
            elif name == "outbox":
                self.saved_click = json.loads(element.bidi_component.json)["resume"]["acknowledged"][1]
            elif name == "stage":
                before, self.source = self.source, json.loads(element.bidi_component.json)["source"]
                if self.player and before["run"] != self.source["run"]:
                    self.run()

    def run(self):
        now = time.monotonic()
        if self.player:
            self.player.cancel()
        self.frames = [*(shown for shown in self.frames if shown <= now), now]
        self.player = asyncio.create_task(self.play(self.source["run"], self.source["count"]))

    async def play(self, run, count):
        ends, due = time.monotonic(), [(0, count)]
        while True:
            await asyncio.sleep(ends - AHEAD - time.monotonic())
            now = time.monotonic()
            shown = max(count for when, count in due if when <= now)
            seconds = min(BATCH, 0.15 + 2 * max(ends - now, 0))
            answer = await self.get(f"/_run/{run}?after={count}&shown={shown}&speed=Normal&seconds={seconds}")
            keyframe = {}
            for patch in answer["keyframes"] if answer else ():
                keyframe |= patch
                count, begins = keyframe["count"], max(ends, time.monotonic())
                self.frames.append(begins)
                due.append((begins, count))
                ends = begins + keyframe["seconds"]
            if not answer:
                return  # A click has replaced the run, and the new one is on its way.
            if keyframe["finished"]:
                await asyncio.sleep(ends - time.monotonic())
                count, due = 0, [(0, 0)]

    async def get(self, path):
        """By hand, since a library's client would take a good part of the second core. None if it is not found."""
        while self.idle and self.idle[0][0].at_eof():  # The server closes those that have long been idle.
            self.idle.popleft()[1].close()
        reader, writer = self.idle.popleft() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {self.cookie}\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            body = await reader.readexactly(int(re.search(r"(?i)content-length: (\d+)", head)[1]))
        except asyncio.CancelledError:
            writer.close()
            raise
        except (asyncio.IncompleteReadError, ConnectionResetError):  # It did so just now. A browser asks again too.
            writer.close()
            return await self.get(path)
        self.idle.append((reader, writer))
        self.keep_cookies(head)
        return None if head.split()[1] == "404" else json.loads(body)

    async def page(self, *widgets):
        self.finished.clear()
        await self.rerun(*widgets)
        await self.finished.wait()

    def mail(self, **content):
        return trigger(
            self.ids["inbox"],
            "mail",
            {"client": self.name, "page": self.page_seen, "events": [], **content},
        )

    async def arrive(self):
        await self.page()
        await self.page(self.mail(hello={"own": self.saved}))
        await self.page(WidgetState(id=self.ids["seed"], double_value=self.seed))
        if self.seed_shown != self.seed:
            self.errors.append(f"{self.name} could not set a seed")

    async def click(self):
        """Seconds until everything that this click changes has been sent."""
        self.clicks += 1
        event = {"type": "observe", "node": f"v:{self.variable}", "state": self.state, "mode": "observe"}
        start = time.monotonic()
        await self.get(
            f"/_preview/{self.canvas['preview']}?{urlencode({**event, 'question': self.canvas['question']})}"
        )
        while self.canvas["acknowledged"][1] < self.clicks or not self.finished.is_set():
            try:
                await asyncio.wait_for(self.page(self.mail(events=[{**event, "number": self.clicks}])), 30)
            except TimeoutError:
                self.errors.append(f"{self.name} got no answer to a click")
                break
        observed = self.variable in self.canvas["findings"]
        if set(self.canvas["exact"]) != self.variables or observed != self.clicks % 2:
            self.errors.append(f"{self.name} was shown the wrong document")
        return time.monotonic() - start
