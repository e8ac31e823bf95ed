// Some buttons act on something whose place the next thing then takes. A double-click on one counts once, and so
// does an impatient second click, made before the page has shown the first.
import { pageEnd } from "./bus.js";
import { TAG_BUTTON } from "./compat.js";

export function listenToDoubleClicks() {
  const DOUBLE_CLICK = 500; // Taps and keys are not counted by the browser, as clicks are.
  const KEYS = ["delete-node", "state-", "discard", "way-back", "notice-action", "scene-remove", "capture-"];
  const BUTTONS = `:is(${KEYS.map((key) => `[class*="st-key-${key}"]`)}) button, ${TAG_BUTTON}`;
  let last = {};

  addEventListener("click", (event) => {
    const button = event.isTrusted && event.target.closest?.(BUTTONS);
    if (!button) return;
    const { page } = pageEnd();
    const { x, y } = button.getBoundingClientRect();
    const again = Math.abs(x - last.x) < 40 && Math.abs(y - last.y) < 10;
    if (event.detail > 1 || (again && (event.timeStamp - last.at < DOUBLE_CLICK || (page && page === last.page)))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else last = { x, y, page, at: event.timeStamp };
  }, true);

  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && event.target.closest?.(BUTTONS)) event.preventDefault();
  }, true);
}
