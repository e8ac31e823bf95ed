"""Counting what Chromium paints, without taking the player's word for it."""

from tests import live

# Vega clears a chart's canvas each time that it draws on it. A frame counts if that has happened since the one before.
_WATCH = """() => {
  const prototype = CanvasRenderingContext2D.prototype;
  if (!window.painted) {
    const clear = prototype.clearRect;
    let drawn = false;
    prototype.clearRect = function (...area) {
      drawn ||= Boolean(this.canvas.closest(".run"));
      clear.apply(this, area);
    };
    const look = (now) => {
      if (drawn) window.painted.push(now);
      drawn = false;
      requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }
  window.painted = [];
}"""


def watch(app: live.App) -> None:
    app.page.evaluate(_WATCH)


def painted(app: live.App) -> list[float]:
    """The times, in seconds, of the frames since `watch`."""
    return [time / 1000 for time in app.page.evaluate("window.painted")]


def rate(times: list[float]) -> float:
    """From the first frame to the last, so that a stall between them counts against it."""
    return (len(times) - 1) / (times[-1] - times[0])
