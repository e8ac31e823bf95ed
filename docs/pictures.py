"""`python -m docs.pictures` makes the tutorial's pictures and the README's animation, by using the real app.

It takes the steps of tutorial.md, and fails if the app does not show the numbers that the tutorial gives.
"""

import io
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Locator, expect, sync_playwright

from tests import live
from tests.browser import hands

IMAGES = Path(__file__).parent / "images"
WINDOW = {"width": 1280, "height": 720}
GLIDE_MS = 800
POINTER = np.array([(0, 0), (0, 21), (5, 17), (9, 25), (13, 23), (9, 15), (15, 15)])

Point = tuple[float, float]


def screen(app: live.App) -> Image.Image:
    return Image.open(io.BytesIO(app.page.screenshot())).convert("RGB")


def with_few_colours(picture: Image.Image) -> Image.Image:
    return picture.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)


def keep(app: live.App, name: str) -> None:
    app.page.mouse.move(0, 0)
    app.page.wait_for_timeout(GLIDE_MS)
    with_few_colours(screen(app)).save(IMAGES / f"{name}.png", optimize=True)


def shows(app: live.App, *beliefs: str) -> None:
    for belief in beliefs:
        expect(app.page.get_by_role("button", name=belief)).to_be_attached()


def button(app: live.App, name: str) -> Locator:
    return hands.transport(app).get_by_role("button", name=name, exact=True)


# The tutorial


def draw(app: live.App) -> None:
    hands.new(app.open(), "Bayes net")
    hands.describe(app, Title="The car will not start").page.keyboard.press("Enter")
    keep(app.settle(), "empty")
    box = app.page.get_by_role("combobox", name="Find a variable")
    box.fill("Flat battery -> No start <- Empty tank")
    box.press("Enter")
    shows(app.settle(), "No start = T, 50.0%")


def fill_tables(app: live.App) -> None:
    for name, parents, numbers in [
        ("Flat battery", 0, "0.1 0.9"),
        ("Empty tank", 0, "0.05 0.95"),
        ("No start", 2, "1 0 0.9 0.1 1 0 0.02 0.98"),
    ]:
        app.click_node(name).settle()
        hands.go_to_cell(app, parents, 0)
        hands.touch_type(app, numbers.replace(" ", "\t") + "\n", delay=50)
        app.page.wait_for_timeout(GLIDE_MS)
        app.settle()
    shows(app, "Flat battery = T, 10.0%", "Empty tank = T, 5.0%", "No start = T, 15.3%")
    keep(app, "tables")


def observe(app: live.App) -> None:
    app.click_node("No start", "T").settle()
    shows(app, "Flat battery = T, 59.3%", "Empty tank = T, 32.8%")
    expect(hands.status(app)).to_have_text("P(evidence) = 0.1526")
    keep(app, "observed")
    app.click_node("Empty tank", "T").settle()
    shows(app, "Flat battery = T, 10.0%")
    app.click_node("Empty tank", "T").settle()


def run(app: live.App) -> None:
    button(app, "Run").click()
    expect(app.page.get_by_text("100,000").first).to_be_visible(timeout=10 * live.PATIENCE_MS)
    expect(button(app, "Run")).to_be_visible()
    keep(app.settle(), "run")


def ask(app: live.App) -> None:
    box = hands.visit(app, "Ask").settle().page.get_by_role("textbox", name="Question")
    box.fill("P(Flat battery=T | No start=T)")
    box.press("Enter")
    expect(app.settle().page.locator("main, [role=main]").first).to_contain_text("0.593054")
    keep(app, "ask")
    hands.visit(app, "Workbench").settle()


def add_scene(app: live.App, title: str, note: str, picture: str = "") -> None:
    app.press("Present").page.get_by_role("button", name="Add scene").click()
    for label, text, enter in [("Note", note, "Control+Enter"), ("Title", title, "Enter")]:
        box = app.settle().page.get_by_role("textbox", name=label)
        box.fill(text)
        box.press(enter)
    if picture:
        keep(app.settle(), picture)
    app.settle().page.keyboard.press("Escape")
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def make_scenes(app: live.App) -> None:
    add_scene(app, "The car will not start", "The battery is the likelier cause.")
    app.click_node("Empty tank", "T").settle()
    add_scene(app, "The tank is empty", "That explains it, so the battery is back at its prior.", picture="scenes")


def publish(app: live.App) -> None:
    hands.choose(app.press("Save"), "Save", "Web page")
    app.settle().press("Make the web page")
    download = app.page.get_by_role("button", name=re.compile(r"Download.*MB\)"))
    expect(download).to_be_visible(timeout=10 * live.PATIENCE_MS)
    with app.page.expect_download() as made, tempfile.TemporaryDirectory() as folder:
        download.click()
        made.value.save_as(page := Path(folder, "page.html"))
        app.page.goto(page.as_uri())
        shows(app, "Flat battery = T, 59.3%")
        app.page.keyboard.press("Shift+ArrowRight")
        shows(app, "Flat battery = T, 10.0%")
        expect(app.page.get_by_text("Starting")).to_be_hidden(timeout=10 * live.PATIENCE_MS)
        keep(app, "published")


def tutorial(app: live.App) -> None:
    for step in (draw, fill_tables, observe, run, ask, make_scenes, publish):
        step(app)


# The animation


class Film:
    """Frames are taken one by one, so the film has the same pace however busy the machine is."""

    def __init__(self, app: live.App, pointer: Point):
        self.app, self.pointer = app, pointer
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def add(self, picture: Image.Image, ms: int) -> None:
        """A screenshot has no pointer, so one is drawn."""
        frame = picture.copy()
        ImageDraw.Draw(frame).polygon((POINTER + self.pointer).ravel().tolist(), fill="black", outline="white")
        self.frames.append(frame)
        self.durations.append(ms)

    def hold(self, ms: int) -> None:
        self.app.settle().page.wait_for_timeout(GLIDE_MS)
        self.add(screen(self.app), ms)

    def way_to(self, end: Point, steps: int) -> Iterator[Point]:
        for x, y in np.linspace(self.pointer, end, steps + 1)[1:].round().tolist():
            self.pointer = (x, y)
            yield self.pointer

    def move(self, end: Point) -> None:
        still = screen(self.app)
        for _ in self.way_to(end, 10):
            self.add(still, 40)
        self.app.page.mouse.move(*end)

    def click(self, point: Point) -> None:
        self.move(point)
        self.app.page.mouse.click(*point)

    def drag(self, start: Point, pixels: int) -> None:
        self.move(start)
        self.app.page.mouse.down()
        for point in self.way_to((start[0] + pixels, start[1]), 12):
            self.app.page.mouse.move(*point)
            self.app.page.wait_for_timeout(GLIDE_MS / 2)
            self.add(screen(self.app), 90)
        self.app.page.mouse.up()

    def time_lapse(self, while_visible: Locator, count: int) -> None:
        expect(while_visible).to_be_visible()
        shots = []
        while while_visible.is_visible():
            shots.append(self.app.page.screenshot())
        for index in np.linspace(0, len(shots) - 1, count).round().astype(int):
            self.add(Image.open(io.BytesIO(shots[index])).convert("RGB"), 100)

    def save(self, path: Path) -> None:
        """With one palette, what stands still is stored once."""
        palette = with_few_colours(Image.fromarray(np.vstack([np.asarray(one) for one in self.frames[::12]])))
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True)


def animation(app: live.App) -> None:
    app.open().press("Skip").settle()
    film = Film(app, pointer=(640, 200))
    film.hold(400)
    box = button(app, "Run").bounding_box()
    assert box
    film.click((box["x"] + box["width"] - 10, box["y"] + box["height"] - 10))
    film.time_lapse(app.page.get_by_role("button", name="Pause", exact=True), 50)
    film.hold(1500)
    film.click(app.point("Sprinkler", "T"))
    film.hold(1600)
    film.drag(app.point("Cloudy", "T"), 42)
    film.hold(1200)
    film.save(IMAGES / "workbench.gif")


def main(names: list[str]) -> None:
    """Name `tutorial` or `animation` to make only that."""
    with sync_playwright() as playwright, live.Server() as server, live.launch(playwright) as browser:
        for make in (tutorial, animation):
            if make.__name__ in names or not names:
                with live.new_context(browser, viewport=WINDOW) as context:
                    # As in a browser that keeps the site's storage, where no warning stands on the bar.
                    context.add_init_script("navigator.storage.persisted = async () => true")
                    make(live.App(context.new_page(), server.url))


if __name__ == "__main__":
    main(sys.argv[1:])
