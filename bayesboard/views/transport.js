// The transport bar as a Streamlit component, and the tab's one player, which views/stage.js gives its runs.
import { Player } from "../board/player/player.js";
import { Stage } from "../board/player/stage.js";
import { Stepper } from "../board/player/stepper.js";
import { Transport } from "../board/player/transport.js";
import { bus } from "../runtime/bus.js";
import { isRunning, whenRemoved } from "../runtime/compat.js";
import { answered, CAPTURES } from "../runtime/inbox.js";

const changed = () => bus.transport?.update();

export const stage = new Stage({
  onDrag: (stretches) => bus.send("drag", { run: player.source.run, stretches }),
  async onMove(move, done) {
    if (!player.source) return;
    if (!done) return player.preview(move);
    bus.send("handle", { move });
    await answered();
    player.endPreview();
  },
  onSample: (sample, seconds) => bus.board?.showSample(sample, seconds),
});

export const player = new Player(stage, {
  async fetch(run, request, signal) {
    const response = await fetch(`_run/${run}?${new URLSearchParams(request)}`, { signal });
    return response.json();
  },
  rest: (run, count) => bus.send("rest", { run, count }),
  answered,
  changed,
});
bus.player = player; // For tests and benchmarks.

const stepper = new Stepper({
  go: (name) => bus.send("press", { name }),
  isBusy: () => bus.events.length > 0 || isRunning(),
  changed,
});

// With the run folded away, the bar has only Run. The player plays the run that then comes.
const unfolder = {
  state: { playing: false, disabled: { play: false } },
  setSpeed() {},
  press(name) {
    if (name !== "play") return;
    bus.send("unfold");
    if (this.ready) player.play();
  },
};

function pause() {
  player.pause();
  stepper.stop();
  changed();
}
bus.pause = pause;

// Share and Save pause a run, so that what they give is what is on screen.
const MENUS = '[class*="st-key-chrome-menu-Share"], [class*="st-key-chrome-menu-Save"]';
addEventListener("click", ({ target }) => target.closest?.(MENUS) && player.state.playing && player.press("play"), true);

// So do the buttons that make a scene. They wait for Python to hear of it.
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, ({ target }) => target.closest?.(CAPTURES) && pause(), true);
}

let entered;

// On another page or topic, nothing goes on playing.
export function enter(name) {
  if (name === entered) return;
  entered = name;
  player.pause();
  stepper.stop();
}

export default function ({ data, parentElement }) {
  enter(data.name);
  if (data.steps) stepper.load(data.steps);
  const driver = data.steps ? stepper : data.folded ? unfolder : player;
  unfolder.ready = data.folded === "ready";
  if (driver === unfolder && parentElement.bar?.driver === player) player.pause(); // Python hears where it stood.
  parentElement.bar ??= new Transport(driver, (speed) => bus.send("speed", { speed }));
  parentElement.bar.driver = driver;
  if (!parentElement.bar.element.isConnected) parentElement.append(parentElement.bar.element);
  bus.transport = parentElement.bar;
  bus.transport.load(data);
  return whenRemoved(parentElement, () => bus.transport.element.isConnected || enter(null));
}
