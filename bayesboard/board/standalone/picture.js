// The graph in a shadow root of its own, as tall as its element.
import graphStyle from "../graph/graph.css";
import graphMarkup from "../graph/graph.html";
import { Graph } from "../graph/graph.js";
import { make, shadowOf } from "./dom.js";

export function graphIn(element, send) {
  const root = shadowOf(element, graphStyle, ".board { height: 100%; } .empty span + span { display: none; }");
  root.append(make("template", { innerHTML: graphMarkup }).content);
  // It lies in somebody's page, which the wheel scrolls until the graph has been clicked.
  element.addEventListener("wheel", (event) => event.ctrlKey || root.activeElement || event.stopPropagation(), true);
  return new Graph(root, send);
}
