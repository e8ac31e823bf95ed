// The pane "What matters" as a Streamlit component.
import { MattersPanel } from "../../board/matters/panel.js";
import { bus } from "../../runtime/bus.js";
import { whenRemoved } from "../../runtime/compat.js";

function reveal(part) {
  if (part === "graph") document.querySelector(".st-key-graph-part").scrollIntoView({ block: "nearest" });
  else bus.goingToCell = true; // Its table may have yet to come. See bars.js.
}

// The graph sends a finding, as it does for a click on a card, and so shows the answer early.
function send(type, fields) {
  if (type === "close-matters") bus.board.paper.focus();
  if (type === "observe") bus.board.send(type, fields);
  else bus.send(type, { ...fields, presented: bus.matters.data.presented });
}

let aims = 0;

// The graph and the pane are drawn apart, and either may come first.
export function followMatters() {
  const { board, matters } = bus;
  if (!board) return;
  matters?.fade(matters.data.subject !== board.data.question);
  if (board.matters === matters?.data.graph) return;
  board.matters = matters?.data.graph;
  board.redraw();
}

export default function ({ data, parentElement }) {
  if (!parentElement.isConnected) return;
  parentElement.panel ??= new MattersPanel(send, reveal);
  const { panel } = parentElement;
  if (!panel.element.isConnected) parentElement.append(panel.element);
  panel.show(data);
  if (data.aims > aims) panel.enter();
  aims = data.aims;
  bus.matters = panel;
  followMatters();
  return whenRemoved(parentElement, () => {
    panel.destroy();
    if (bus.matters === panel) bus.matters = null;
    followMatters();
  });
}
