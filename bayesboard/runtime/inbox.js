// The one way from the browser to Python: greets a new server process with the saved work, then delivers gestures.
import { pasteLines } from "../board/graph/clipboard.js";
import { bus, pageEnd } from "./bus.js";
import { supplyClipboard } from "./clipboard.js";
import { BUTTON, CELL_EDITOR, DOWNLOAD_BUTTON, GRID, GRID_DELAY, isRunning, TEXT_BOX, whenReconnected } from "./compat.js";
import { listenToKeys } from "./keys.js";
import { listenToDoubleClicks } from "./once.js";
import { store } from "./storage/store.js";
import { listenToTyping } from "./typing.js";

const RETRY = 1500;
export const CAPTURES = '[class*="st-key-capture-"]'; // The buttons that make a scene of all that is on screen.

// A typed cell must arrive before what follows it.
const untilReported = () => (bus.typedAt ?? -Infinity) + GRID_DELAY - performance.now();

// A button waits for the cells typed, pasted or undone before it, and a download for the page that has the new title.
function clickAfterTyping(event) {
  const button = event.target.closest?.(`${BUTTON}, ${DOWNLOAD_BUTTON}`);
  if (!button) return;
  const stale = bus.edited?.page === pageEnd().page && performance.now() - bus.edited?.at < 2 * RETRY;
  const awaited = button.closest(CAPTURES) ? () => true : ({ type }) => ["paste", "undo", "redo"].includes(type);
  const pending = bus.events.some(awaited);
  if (untilReported() <= 0 && !pending && !(stale && button.matches(DOWNLOAD_BUTTON))) return;
  event.stopPropagation();
  setTimeout(() => button.click(), 30);
}

// Resolves once the page shows all that was typed or done to the document so far.
export async function answered() {
  const typed = untilReported() > 0 || (bus.edited?.page === pageEnd().page && performance.now() - bus.edited?.at < RETRY);
  if (!typed && bus.events.every(({ type }) => type === "rest")) return;
  if (typed) bus.send("redraw");
  do await new Promise((resolve) => setTimeout(resolve, 30));
  while (bus.events.length || isRunning());
}

function takeLink() {
  if (!/^#(model|view)=/.test(location.hash)) return;
  bus.send("follow", { fragment: location.hash });
  history.replaceState(history.state, "", location.pathname + location.search); // A reload keeps later edits.
}

function listen() {
  const noteGrid = (event) => {
    if (document.querySelector(CELL_EDITOR) || event.target.closest?.(GRID)) bus.typedAt = performance.now();
  };
  for (const type of ["keydown", "paste", "pointerdown"]) addEventListener(type, noteGrid, true);
  const noteText = ({ target }) => {
    if (target.matches(TEXT_BOX)) bus.edited = { page: pageEnd().page, at: performance.now() };
  };
  addEventListener("change", noteText, true);
  addEventListener("paste", (event) => event.target.closest?.('[class*="st-key-list-"]') && pasteLines(event, "\t"));
  addEventListener("hashchange", takeLink);
  // After a lost connection, Streamlit says nothing until the next click, which a new process would not understand.
  whenReconnected(() => bus.send("redraw"));
  supplyClipboard();
  listenToTyping();
  listenToKeys();
  listenToDoubleClicks();
  addEventListener("click", clickAfterTyping, true); // Last, so that it repeats no click that those have taken.
}

// With the data of that moment: by then the greeting may have been answered.
const deliverIn = (wait) => setTimeout(() => bus.deliver(), wait);

export default function ({ data, setTriggerValue }) {
  bus.deliver = () => {
    clearTimeout(bus.timer);
    if (bus.held) return;
    const wait = untilReported();
    if (wait > 0) {
      bus.timer = deliverIn(wait);
      return;
    }
    if (data.restored && !bus.events.length) return;
    const { page, grids } = pageEnd();
    const resume = bus.resume && { ...bus.resume, grids };
    const own = data.restored ? null : store.readOwn();
    const latest = data.restored || own ? null : store.read(store.entries()[0]?.id);
    const hello = data.restored
      ? null
      : {
          own,
          latest,
          view: store.readView(),
          lessons: store.readLessons(),
          constraints: store.readConstraints(),
          cases: store.fetch("sessionStorage", "cases"),
          presented: store.readPresented(),
          resume,
        };
    // While a long job runs, a repeat would only start it again.
    if (bus.sent !== bus.last || hello || !isRunning()) {
      setTriggerValue("mail", { client: bus.client, hello, page: Number(page ?? 0), events: bus.events });
    }
    bus.sent = bus.last;
    bus.timer = deliverIn(RETRY);
  };
  if (!bus.listening) {
    bus.listening = true;
    listen();
    takeLink();
  }
  if (data.restored) return;
  bus.greetings += 1;
  bus.deliver();
}
