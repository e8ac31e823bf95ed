// The pane "What matters" as a Streamlit component.
import { MattersPanel } from "../../board/matters/panel.js";
import { bus } from "../../runtime/bus.js";
import { whenRemoved } from "../../runtime/compat.js";

const toTable = () => document.querySelector(".st-key-node-part").scrollIntoView({ block: "nearest" });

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
  parentElement.panel ??= new MattersPanel((type, fields) => bus.send(type, { ...fields, presented: parentElement.panel.data.presented }), toTable);
  const { panel } = parentElement;
  if (!panel.element.isConnected) parentElement.append(panel.element);
  panel.show(data);
  bus.matters = panel;
  followMatters();
  return whenRemoved(parentElement, () => {
    panel.destroy();
    if (bus.matters === panel) bus.matters = null;
    followMatters();
  });
}
