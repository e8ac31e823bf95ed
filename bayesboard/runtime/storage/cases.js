// Keeps the cases to learn from for a reload. They go to this tab's storage only, and so end with the tab.
const KEY = "bayesboard:cases";

let kept;

export default function ({ data }) {
  if (data === kept) return;
  kept = data;
  try {
    sessionStorage.removeItem(KEY); // A failed write must not leave older cases to be restored.
    if (data) sessionStorage.setItem(KEY, data);
  } catch {
    // Storage is switched off or full, which the work's own save reports.
  }
}
