"""A stand-in for one browser tab, speaking Streamlit's websocket protocol."""

import asyncio
import json
import re
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from bayesboard.editor.history import Work
from bayesboard.editor.packing import to_save
from inference.examples import example_document


def trigger(component, event, value):
    payload = json.dumps([{"event": event, "value": value}])
    return WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component}__events", json_trigger_value=payload)


class Student:
    """Opens an example, presses Run, asks for frames as the page does, and clicks one state on and off."""

    def __init__(self, socket, name, example, variable, state):
        self.socket, self.name, self.variable, self.state = socket, name, variable, state
        self.saved = {"slot": name, "body": to_save(Work(example_document(example)))}
        self.variables = set(example_document(example).model.variables)
        self.ids, self.cache, self.canvas, self.page_seen = {}, {}, None, None
        self.frames, self.errors = [], []
        self.clicks, self.saved_click, self.asked, self.ticker = 0, 0, 0.0, None
        self.finished = asyncio.Event()

    async def rerun(self, *widgets, fragment=""):
        message = BackMsg()
        message.rerun_script.widget_states.widgets.extend(widgets)
        message.rerun_script.page_script_hash = self.ids.get("page", "")
        message.rerun_script.fragment_id = fragment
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
                self.see(message.delta.new_element, message.delta.fragment_id)
            elif message.HasField("navigation"):
                self.ids["page"] = message.navigation.page_script_hash
            elif message.HasField("script_finished") and self.is_complete(message.script_finished):
                self.finished.set()

    def is_complete(self, status):
        if status == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY:
            return self.saved_click == self.clicks > 0
        return status == ForwardMsg.FINISHED_SUCCESSFULLY

    def see(self, element, fragment):
        if element.HasField("exception"):
            self.errors.append(f"{self.name} was shown an exception")
        elif end := re.search(r'data-page="(\d+)"', element.html.body):
            self.page_seen = int(end[1])
        elif element.button.id.endswith("race-play"):
            self.ids["run"] = element.button.id
        elif name := element.bidi_component.component_name.removeprefix("bayesboard_"):
            self.ids[name] = element.bidi_component.id
            if name == "canvas":
                self.canvas = json.loads(element.bidi_component.json)
            elif name == "outbox":
                self.saved_click = json.loads(element.bidi_component.json)["resume"]["acknowledged"][1]
            elif name == "pacer" and (interval := json.loads(element.bidi_component.json)["interval"]):
                self.frames.append(time.monotonic())
                if self.ticker:
                    self.ticker.cancel()
                self.ticker = asyncio.create_task(self.tick(interval / 1000, fragment))

    async def tick(self, interval, fragment):
        await asyncio.sleep(self.asked + interval - time.monotonic())
        while True:
            while self.saved_click < self.clicks:
                await asyncio.sleep(0.05)
            self.asked = time.monotonic()
            await self.rerun(trigger(self.ids["pacer"], "tick", str(self.asked)), fragment=fragment)
            await asyncio.sleep(4)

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
        await self.page(WidgetState(id=self.ids["run"], trigger_value=True))

    async def click(self):
        """Seconds until everything that this click changes has been sent."""
        self.clicks += 1
        event = {"type": "observe", "node": f"v:{self.variable}", "state": self.state, "mode": "observe"}
        start = time.monotonic()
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
