// Keys that work on every page, unless the control in focus has its own use for them.
import { pressOf } from "../board/player/transport.js";
import { bus } from "./bus.js";
import { BUTTON, ELEMENT, GRID, isRunning } from "./compat.js";

// The bar's place is on the page a moment before the bar is.
function press(name, repeated) {
  if (bus.transport?.element.isConnected) bus.transport.driver.press(name, repeated);
  else if (document.querySelector(".st-key-transport")) setTimeout(press, 20, name, repeated);
}

export function listenToKeys() {
  const TYPING = "input:not([type=checkbox], [type=radio], [type=range]), textarea, [contenteditable]";
  const ARROWS = `[role=slider], [type=range], [role=tab], [type=radio], [role=listbox], [role=menu], ${GRID}`;
  const shown = (part) => document.querySelector(`[class*="st-key-${part}-"]`);

  addEventListener("keydown", (event) => {
    const target = event.composedPath()[0];
    const within = (selector) => target.closest?.(selector);
    if (within(TYPING) || event.altKey) return;
    const key = event.key.toLowerCase();
    let action;
    if (event.ctrlKey || event.metaKey) {
      if (key === "z" || key === "y") action = () => bus.send(key === "y" || event.shiftKey ? "redo" : "undo");
    } else {
      const projector = document.querySelector(".st-key-leave-projector");
      const free = !within(ARROWS) && !within("[data-arrows]") && !within("[role=dialog]");
      const stepper = shown("stepper");
      const pressed = document.querySelector(".st-key-transport") && !within(GRID) && pressOf(event, target, Boolean(projector));
      if (pressed) action = () => (event.repeat && pressed === "play") || press(pressed, event.repeat);
      const name = {
        " ": (projector || target === document.body) && stepper && "play",
        arrowright: free && stepper && "forward",
        arrowleft: free && stepper && "back",
        pagedown: projector && stepper && "forward", // What a presenter's remote sends.
        pageup: projector && stepper && "back",
      }[key];
      // A key that is held down goes no faster than the page is drawn.
      const early = event.repeat && (name === "play" || bus.events.length || isRunning());
      // Not a click on the button: that may be still loading or disabled, and Streamlit merges quick clicks.
      if (name) action = () => early || bus.send("press", { name });
      if (key === "escape" && free && projector) action = () => projector.querySelector("button").click();
    }
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === " ") target.blur?.(); // Or releasing the key would press the button in focus too.
    action();
  }, true);

  // For the same reason, clicks on Next and Back go the way of the keys.
  addEventListener("click", (event) => {
    const rows = document.querySelectorAll('[class*="st-key-stepper-"]');
    const holder = event.target.closest?.(`${BUTTON}:enabled`)?.closest(ELEMENT);
    const [, name] = holder?.className.match(/st-key-\S+-(forward|back)(?: |$)/) ?? [];
    if (!name || rows.length !== 1 || !rows[0].contains(holder)) return;
    event.stopImmediatePropagation();
    bus.send("press", { name: name === "back" ? "back" : "forward" });
  }, true);
}
