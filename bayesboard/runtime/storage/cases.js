// Keeps the cases to learn from for a reload. They go to this tab's storage only, and so end with the tab.
import { bus } from "../bus.js";

const KEY = "bayesboard:cases";

let kept;
let hasFailed = false;

export default function ({ data }) {
  if (data === kept) return;
  kept = data;
  try {
    sessionStorage.removeItem(KEY); // A failed write must not leave older cases to be restored.
    if (data) sessionStorage.setItem(KEY, data);
    hasFailed = false;
  } catch {
    if (data && !hasFailed) bus.send("cases-unkept"); // Once, and not again at each correction.
    hasFailed = Boolean(data);
  }
}
