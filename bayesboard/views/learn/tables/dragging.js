// Streamlit reports a slider only when it is let go. Until then, the cells show what Python made ready for each stop.
import { whenRemoved } from "../../../runtime/compat.js";

export default function ({ data, parentElement }) {
  const tab = document.querySelector(".st-key-learn");
  const follow = () => {
    const stop = tab.querySelector("input[aria-label=Pseudocount]")?.getAttribute("aria-valuetext");
    const texts = data.stops[stop];
    // The slider also moves when another scene or table arrives, which may be before the new data does.
    const table = tab.querySelector(`[data-about="${data.about}"]`);
    if (!texts || !table) return;
    tab.toggleAttribute("data-dragging", stop !== data.now);
    for (const cell of table.querySelectorAll("td[data-row]")) {
      cell.firstChild.nodeValue = texts[cell.dataset.row] ?? cell.firstChild.nodeValue;
    }
  };
  const stop = () => {
    parentElement.watching?.disconnect();
    tab.removeAttribute("data-dragging");
  };
  stop();
  parentElement.watching = new MutationObserver(follow);
  parentElement.watching.observe(tab, { subtree: true, attributeFilter: ["aria-valuetext"] });
  return whenRemoved(parentElement, stop);
}
