// Keys that work on every page, unless the control in focus has its own use for them.
import { pressOf } from "../board/player/transport.js";
import { bus } from "./bus.js";
import { GRID } from "./compat.js";

const waiting = [];

// The bar's place is on the page a moment before the bar is. Presses wait for it, in their order.
function press(...presses) {
  waiting.push(...presses);
  if (bus.transport?.element.isConnected) for (const one of waiting.splice(0)) bus.transport.driver.press(...one);
  else if (document.querySelector(".st-key-transport")) setTimeout(press, 20);
  else waiting.length = 0;
}

export function listenToKeys() {
  const TYPING = "input:not([type=checkbox], [type=radio], [type=range]), textarea, [contenteditable]";
  const ARROWS = `[role=slider], [type=range], [role=tab], [type=radio], [role=listbox], [role=menu], ${GRID}`;

  addEventListener("keydown", (event) => {
    const target = event.composedPath()[0];
    const within = (selector) => target.closest?.(selector);
    if ((within(TYPING) && !(within("input:not([aria-expanded=true])") && event.key.startsWith("Page"))) || event.altKey) return;
    const key = event.key.toLowerCase();
    let action;
    if (event.ctrlKey || event.metaKey) {
      if (key === "z" || key === "y") action = () => bus.send(key === "y" || event.shiftKey ? "redo" : "undo");
    } else {
      const projector = document.querySelector(".st-key-leave-projector");
      const free = !within(ARROWS) && !within("[data-arrows]") && !within("[role=dialog]");
      const pressed = document.querySelector(".st-key-transport") && !within(GRID) && pressOf(event, target, Boolean(projector));
      if (pressed) action = () => (event.repeat && pressed === "play") || press([pressed, event.repeat]);
      if (key === "escape" && free && projector) action = () => projector.querySelector("button").click();
    }
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === " ") target.blur?.(); // Or releasing the key would press the button in focus too.
    action();
  }, true);
}
