// What matters, on the graph: the target is ringed, and each variable is shaded by how much it would tell about it.
// The pane sets `graph.matters`, which is { target, shades, colour }, since its answer may come well after the cards'.
import { box, entry, isFactor, nameOf, pill, tint } from "./cards.js";

const DEEPEST = 0.52;

export class Shading {
  constructor(graph) {
    this.graph = graph;
  }

  // An observed variable has no more to tell, though the ranking may not have heard of it yet.
  shade(name) {
    const { matters, data } = this.graph;
    const share = matters && !["observed", "do"].includes(entry(data.findings, name)?.tag) && entry(matters.shades, name);
    return share && tint(matters.colour, DEEPEST * share);
  }

  above(context) {
    const { graph } = this;
    const id = graph.matters && `v:${graph.matters.target}`;
    if (!graph.nodes.has(id)) return;
    const [{ left, top, width, height }, { accent, card }] = [graph.frameOf(id), graph.data.look];
    const grow = Math.max(1, 0.7 / graph.camera.zoom);
    const [gap, size] = [3.5 * grow, 13 * grow];
    box(context, left - gap, top - gap, width + 2 * gap, height + 2 * gap, card.radius + gap, null, accent, 3.5 * grow);
    context.save();
    context.textBaseline = "middle";
    pill(context, { ...graph.theme, paper: accent, ink: "#fff" }, "target", left + width / 2, top - gap - 0.45 * size, accent, size);
    context.restore();
  }

  // With nothing selected, More offers it for the node whose table is open, so that it is there to be found.
  actions({ nodes, edges, hit, point }) {
    const { graph } = this;
    if (!graph.data.editable || hit?.layer || edges.length || nodes.length > 1 || (point && !nodes.length)) return [];
    const id = [...nodes, ...(nodes.length ? [] : [graph.data.selected, ...graph.nodes.keys()])].find((one) => graph.nodes.has(one) && !isFactor(one));
    const run = () => graph.send("what-matters", { variable: nameOf(id), state: hit?.state });
    return id ? [{ label: nodes.length ? "What matters for this?" : "What matters?", run }] : [];
  }
}
