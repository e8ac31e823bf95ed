// Saves what Python sends at the end of each run, and says at once when it cannot.
import { bus } from "../bus.js";
import { CELL_EDITOR, TEXT_BOX } from "../compat.js";
import { store } from "./store.js";

const CAUSES = {
  QuotaExceededError: "This browser’s storage is full. Delete old documents under Open.",
  TooLarge: "The model is too large for a browser to keep.",
};

function save(constraints, alarm) {
  let failure;
  try {
    store.write();
    store.writeConstraints(constraints);
  } catch (error) {
    failure = error.name;
  }
  const [earlier] = store.unsaved().filter(({ slot }) => slot !== store.open);
  failure = store.held.get(store.open).failure ?? (earlier ? null : failure);
  const cause = CAUSES[failure ?? earlier?.failure] ?? "This browser does not let the page store anything.";
  if (failure) alarm.textContent = `Your work is not being saved. ${cause} Use Save to download it.`;
  else if (earlier) alarm.textContent = `“${earlier.title}” is not saved. ${cause} It is under Open, Recent, until this tab is closed.`;
  else alarm.textContent = "";
  bus.unsaved = Boolean(failure || earlier);
  bus.onSaved?.();
}

// Unless storage is persistent, a browser may clear it: Safari does after a week without a visit. Firefox puts the
// request to the user, so it waits until there is work to keep. Plain HTTP has no `navigator.storage`.
async function askToPersist() {
  const advise = (safe) => document.documentElement.classList.toggle("evictable", !safe && bus.hasOwnWork);
  if (!bus.hasOwnWork) return advise(true);
  bus.persistent ??= await navigator.storage?.persisted();
  advise(bus.persistent);
  if (bus.persistent) return;
  bus.request ??= navigator.storage?.persist();
  bus.persistent = await bus.request;
  advise(bus.persistent);
}

// Saves again if another tab has replaced the version that this one shows, or made room. A failed write there does
// neither, or two tabs would retry in turn for ever.
function followOtherTab({ key, oldValue, newValue }) {
  const { body, failure } = store.held.get(store.open);
  const concerned = key?.startsWith("bayesboard:about:") ? newValue === null : !failure && body === oldValue;
  if (!concerned) return;
  // Every tab retries at this moment, and storage has no lock. So each takes new entries.
  for (const { slot } of store.unsaved()) store.places.delete(slot);
  bus.saveAgain();
}

// Text reaches Python only when it is entered, or its box is left.
function noteUnentered({ type, target, key, ctrlKey, metaKey }) {
  if (!target.matches?.(TEXT_BOX)) return;
  const entered = type === "focusout" || (key === "Enter" && (target.matches("input") || ctrlKey || metaKey));
  if (entered || type === "input") bus.unentered = entered ? null : target;
}

const NO_WORK = ["redraw", "press", "present", "rest", "speed", "unfold", "taken", "cases-unkept"];

function wouldLoseWork() {
  const typing = bus.unentered?.isConnected || document.querySelector(`${CELL_EDITOR}:enabled`);
  return bus.unsaved || typing || bus.events.some(({ type }) => !NO_WORK.includes(type));
}

export default function ({ data, parentElement }) {
  const first = !bus.saveAgain;
  if (first) {
    addEventListener("storage", followOtherTab);
    for (const type of ["input", "keydown", "focusout"]) addEventListener(type, noteUnentered, true);
    addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());
  }
  bus.saveAgain = () => save(data.constraints, parentElement.querySelector("p"));
  const changed = store.take([...data.left, data.save]);
  if (first || changed || bus.unsaved || data.constraints !== store.constraints) bus.saveAgain();
  bus.hasOwnWork = data.own;
  askToPersist();
  store.writePresented(data.presented);
  bus.presenting = data.presented !== null;
  bus.resume = data.resume;
  bus.events = bus.events.filter(({ number }) => number > bus.answered(data.resume.acknowledged));
  const slots = data.left.filter(({ body }) => body).map(({ slot }) => slot);
  if (slots.length && !bus.events.some(({ type }) => type === "taken")) bus.send("taken", { slots });
}
