// All that our scripts know of Streamlit's private parts. tests/browser/test_compat.py fails if an upgrade moves one.
export const TEXT_BOX = ".stTextInput input, .stTextArea textarea";
export const BUTTON = ".stButton button";
export const DOWNLOAD_BUTTON = ".stDownloadButton button";
export const TAG_BUTTON = ".stMultiSelect [data-tag] button";
export const GRID = ".stDataFrame";
export const GRID_CANVAS = ".stDataFrame canvas";
export const GRID_HEADER = ".stDataFrame canvas + canvas";
export const GRID_SCROLLER = ".stDataFrame .dvn-scroller";
export const OPEN_CELL = ".gdg-clip-region";
export const CELL_EDITOR = ".gdg-input";

// The table editor reports a cell 150 ms late.
export const GRID_DELAY = 220;

export const isRunning = () => Boolean(document.querySelector('[data-test-script-state="running"]'));

export function whenReconnected(action) {
  const app = document.querySelector("[data-test-connection-state]");
  const changed = () => app.dataset.testConnectionState === "CONNECTED" && action();
  new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// On a phone the links to the pages are in a drawer, which would stay open over the page that was chosen.
export function closeDrawerAfterLink({ target }) {
  if (target.closest?.('[data-testid="stSidebarNavLink"]')) document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
}

// A component's clean-up also runs when newer data overtakes older, with the component still on the page.
export const whenRemoved = (element, action) => () => setTimeout(() => element.isConnected || action());

// The grid has no way to draw an editable cell other than as its text. In Safari it draws on canvases outside the body.
export function drawInGridAs(change) {
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    const changed = change(String(text));
    fillText.call(this, changed !== text && this.canvas.matches(`${GRID_CANVAS}, html > canvas`) ? changed : text, ...place);
  };
}

// Only a click selects a cell of the grid, and only once it has seen the pointer arrive. `cover` lies over the cell.
export async function selectInGrid(scroller, cover) {
  const point = (...types) => {
    const { left, top, height } = cover.getBoundingClientRect();
    const where = { bubbles: true, cancelable: true, pointerType: "mouse", clientX: left + 10, clientY: top + height / 2 };
    for (const type of types) scroller.dispatchEvent(new PointerEvent(type, where));
  };
  for (const types of [["pointermove", "mousemove"], ["pointerdown", "mousedown"], ["pointerup", "mouseup"]]) {
    point(...types);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 50)));
  }
}

// The grid reads the clipboard's API and not the event. Plain HTTP has no such API.
export function pasteIntoGrid(target, text) {
  Object.defineProperty(navigator, "clipboard", { value: { readText: async () => text }, configurable: true });
  target.dispatchEvent(new Event("paste", { bubbles: true }));
  delete navigator.clipboard;
}
