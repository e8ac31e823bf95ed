// Asks for the next frame only when the last has arrived, so an overloaded server slows down and never stalls.
import { bus } from "./bus.js";
import { whenRemoved } from "./compat.js";

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.pacer ??= { asked: 0 };
  const state = parentElement.pacer;
  const ask = () => {
    if (bus.events.length) {
      state.timer = setTimeout(askAfterPaint, 50); // A tick would cut its answer short.
      return;
    }
    state.asked = performance.now();
    setTriggerValue("tick", data.frame);
    state.timer = setTimeout(askAfterPaint, 4000); // A tick can be swallowed by another rerun.
  };
  const askAfterPaint = () => {
    state.request = requestAnimationFrame(ask); // Never fires in a hidden tab, which then costs the server nothing.
  };
  const stop = () => {
    clearTimeout(state.timer);
    cancelAnimationFrame(state.request);
  };
  stop();
  if (data.interval !== null) {
    if (!state.asked) state.asked = performance.now();
    const wait = state.asked + data.interval - 8 - performance.now();
    // Behind time, the server works on the next frame while this one is painted.
    if (wait < 0 && !document.hidden) ask();
    else state.timer = setTimeout(askAfterPaint, wait);
  } else {
    state.asked = 0;
  }
  return whenRemoved(parentElement, stop);
}
