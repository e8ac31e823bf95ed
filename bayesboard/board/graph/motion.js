// Bars on their way to new values.
const GLIDE_MS = 200;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const mayMove = () => !stillness.matches;

export class Glide {
  bars = new Map(); // key -> { from, to, start }
  changed = -Infinity;
  moving = false;

  // New values have come. A bar that is first drawn much later, off the screen till then, has already arrived.
  begin() {
    this.changed = mayMove() ? performance.now() : -Infinity;
  }

  forget() {
    this.bars.clear();
  }

  // Before each painting. After it, `moving` says whether another is needed.
  tick() {
    this.now = performance.now();
    this.moving = false;
  }

  // How long to draw the bar whose true length is `to`.
  length(key, to) {
    let bar = this.bars.get(key);
    if (bar?.to !== to) {
      bar = { from: bar ? this.#along(bar) : to, to, start: this.changed };
      this.bars.set(key, bar);
    }
    const length = this.#along(bar);
    this.moving ||= length !== to;
    return length;
  }

  #along({ from, to, start }) {
    return to + (from - to) * Math.max(0, 1 - (this.now - start) / GLIDE_MS) ** 2;
  }
}
