// The pane "What matters" as a Streamlit component.
import { MattersPanel } from "../../board/matters/panel.js";
import { bus } from "../../runtime/bus.js";
import { whenRemoved } from "../../runtime/compat.js";

const PARTS = { graph: ".st-key-graph-part", table: ".st-key-node-part" };
const reveal = (part) => document.querySelector(PARTS[part]).scrollIntoView({ block: "nearest" });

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
  parentElement.panel ??= new MattersPanel((type, fields) => bus.send(type, { ...fields, presented: parentElement.panel.data.presented }), reveal);
  const { panel } = parentElement;
  if (!panel.element.isConnected) parentElement.append(panel.element);
  panel.show(data);
  // In one column, the pane opens out of sight.
  if (data.aims > aims && panel.questions.getBoundingClientRect().bottom > innerHeight) panel.element.scrollIntoView({ block: "nearest" });
  aims = data.aims;
  bus.matters = panel;
  followMatters();
  return whenRemoved(parentElement, () => {
    panel.destroy();
    if (bus.matters === panel) bus.matters = null;
    followMatters();
  });
}
