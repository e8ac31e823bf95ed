// The graph as a Streamlit component.
import { Graph } from "../board/graph/graph.js";
import { bus } from "../runtime/bus.js";
import { whenRemoved } from "../runtime/compat.js";
import { player } from "./transport.js";

const cameras = new Map(); // By page, so that each is found as it was left.

export default function ({ data, parentElement }) {
  parentElement.querySelector(".board").style.height = data.height;
  const page = location.pathname;
  if (!cameras.has(page)) cameras.set(page, {});
  parentElement.graph ??= new Graph(parentElement, (type, fields) => bus.send(type, fields), {
    pending: bus.events,
    kept: cameras.get(page),
  });
  bus.board = parentElement.graph;
  bus.board.update({ ...data, answered: bus.answered(data.acknowledged) });
  player.follow(data.question);
  return whenRemoved(parentElement, () => parentElement.graph.destroy());
}
