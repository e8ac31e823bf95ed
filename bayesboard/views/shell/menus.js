// Streamlit puts an open menu at the end of the page, dozens of tab stops from its button. This joins the two.
import { closeDrawerAfterLink } from "../../runtime/compat.js";

const OPENER = '[aria-haspopup="dialog"][aria-expanded="true"]';

// The browser's own Tab then goes on from the menu to its first control.
function enterMenu({ key, shiftKey, target }) {
  if (key !== "Tab" || shiftKey || !target.matches(OPENER)) return;
  const menu = [...document.querySelectorAll("[role=dialog]")].at(-1);
  if (!menu) return;
  menu.tabIndex = -1;
  menu.focus({ preventScroll: true });
}

export function listenToMenus() {
  addEventListener("keydown", enterMenu, true);
  addEventListener("click", closeDrawerAfterLink, true);
}
