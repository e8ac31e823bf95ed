// Lines that are not the model's own edges: highlights, fill edges, messages and the arc being drawn.
import { pill } from "./cards.js";
import { edgeKey } from "./pending.js";

const MOST_BOWED = 150;

// How far a line must bow, to its right if positive, so that it does not seem to stop at a node on the way.
function detour(nodes, from, to) {
  if (nodes.size > MOST_BOWED) return 0;
  const [a, b] = [nodes.get(from), nodes.get(to)];
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  for (const { id, x, y, card } of nodes.values()) {
    const [along, aside] = [((x - a.x) * ux + (y - a.y) * uy) / length, (y - a.y) * ux - (x - a.x) * uy];
    const reach = (Math.abs(uy) * card.size[0] + Math.abs(ux) * card.size[1]) / 2;
    if (id !== from && id !== to && along > 0.15 && along < 0.85 && Math.abs(aside) < 0.6 * reach) {
      return ((aside > 0 ? -1 : 1) * (reach + 14 - Math.abs(aside))) / (2 * along * (1 - along));
    }
  }
  return 0;
}

// The same bow in vis-network's terms, where the control point turns about the source.
export function smoothness(nodes, from, to) {
  const bow = detour(nodes, from, to);
  if (!bow) return { enabled: false };
  const length = Math.hypot(nodes.get(to).x - nodes.get(from).x, nodes.get(to).y - nodes.get(from).y);
  return { enabled: true, type: bow > 0 ? "curvedCCW" : "curvedCW", roundness: Math.min(0.5, Math.abs(bow) / length / 1.1) };
}

function aside(a, b, distance) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  return ({ x, y }) => ({ x: x + ((a.y - b.y) / length) * distance, y: y + ((b.x - a.x) / length) * distance });
}

const between = (a, b, t = 0.5) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });

// A curve from border to border, as [start, control point, end]. It follows the model's edge if there is one.
export function route(graph, from, to) {
  const free = typeof to !== "string";
  const [a, b] = [graph.boxOf(from), free ? { ...to, width: 0, height: 0 } : graph.boxOf(to)];
  const { edges } = graph.network.body;
  const edge = !free && (edges[edgeKey(from, to)] ?? edges[edgeKey(to, from)]);
  const bowed = edge?.options?.smooth.enabled && edge.edgeType.getViaNode();
  const via = bowed || aside(a, b, free || edge ? 0 : detour(graph.nodes, from, to))(between(a, b));
  const border = (end) => {
    const [across, down] = [(end.width / 2 + 2) / Math.abs(via.x - end.x), (end.height / 2 + 2) / Math.abs(via.y - end.y)];
    return between(end, via, Math.min(across, down, 2));
  };
  const [start, end] = [border(a), border(b)];
  const straight = Math.hypot(via.x - between(a, b).x, via.y - between(a, b).y) < 1;
  return [start, straight ? between(start, end) : via, end];
}

export function stroke(context, [a, via, b], colour, width, dash = [], arrow = false) {
  const angle = Math.atan2(b.y - via.y, b.x - via.x);
  const back = (length, turn) => [b.x - length * Math.cos(angle + turn), b.y - length * Math.sin(angle + turn)];
  const head = 6 + 2.2 * width;
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dash);
  context.beginPath();
  context.moveTo(a.x, a.y);
  context.quadraticCurveTo(via.x, via.y, ...back(arrow ? head * 0.8 : 0, 0));
  context.stroke();
  context.setLineDash([]);
  if (!arrow) return;
  context.beginPath();
  context.moveTo(b.x, b.y);
  context.lineTo(...back(head, 0.42));
  context.lineTo(...back(head, -0.42));
  context.fill();
}

export function drawLinks(graph, context, above) {
  const { data, theme } = graph;
  const grow = Math.max(1, 0.7 / graph.camera.zoom);
  const selected = [...graph.selectedEdges].map((key) => [...JSON.parse(key), "selected", ""]);
  const colours = { lit: data.look.roles.related, selected: data.look.accent, plain: theme.line, dashed: data.look.roles.bad };
  context.save();
  context.textBaseline = "middle";
  for (const [from, to, style, label] of [...data.links, ...selected]) {
    if (!graph.nodes.has(from) || !graph.nodes.has(to)) continue;
    const curve = route(graph, from, to);
    // Messages keep to the right of their edge, so that both directions show.
    const shift = aside(curve[0], curve[2], style.endsWith("message") ? 8 : 0);
    const line = curve.map(shift);
    const colour = colours[style] ?? data.colour;
    if (above) {
      if (style === "message") stroke(context, line, colour, 3.2 * grow, [], true);
      const { x, y } = shift(between(between(line[0], line[2]), line[1]));
      if (label && !graph.camera.zoomedOut) pill(context, theme, label, x, y, colour, 12);
    } else if (style === "lit" || style === "selected") stroke(context, line, `${colour}88`, 9 * grow);
    else if (style === "plain") stroke(context, line, colour, 1.6 * grow);
    else if (style === "dashed") stroke(context, line, colour, 2.4 * grow, [7 * grow, 5 * grow]);
    else if (style === "old message") stroke(context, line, `${colour}99`, 1.5 * grow, [], true);
  }
  context.restore();
}
