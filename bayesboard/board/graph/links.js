// Lines that are not the model's own edges: highlights, fill edges, messages, learned arcs and the arc being drawn.
import { pill } from "./cards.js";
import { edgeKey } from "./pending.js";
import { reach, trace } from "./shapes.js";

// How far a line must bow, to its right if positive, so that it does not seem to stop at a node on the way.
// The exports have this rule too, in routes.py. A test compares the two.
function detour({ nodes, data }, from, to) {
  const { most, ends, overlap, clearance, widest } = data.look.bow;
  if (nodes.size > most) return 0;
  const [a, b] = [nodes.get(from), nodes.get(to)];
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  for (const { id, x, y, card } of nodes.values()) {
    const [along, aside] = [((x - a.x) * ux + (y - a.y) * uy) / length, (y - a.y) * ux - (x - a.x) * uy];
    const extent = (Math.abs(uy) * card.size[0] + Math.abs(ux) * card.size[1]) / 2;
    if (id !== from && id !== to && along > ends && along < 1 - ends && Math.abs(aside) < overlap * extent) {
      const bow = (extent + clearance - Math.abs(aside)) / (2 * along * (1 - along));
      return (aside > 0 ? -1 : 1) * Math.min(bow, widest * length);
    }
  }
  return 0;
}

// Left to end at its arrowhead, a bowed edge would take another way than from centre to centre.
export function bowing(graph, from, to) {
  const bow = detour(graph, from, to);
  return { smooth: { enabled: Boolean(bow), type: "curvedCW", roundness: bow }, arrowStrikethrough: Boolean(bow) };
}

// No option of vis-network's puts a control point where we want it, so our edges read their roundness as the bow.
export function bend(network) {
  for (const edge of Object.values(network.body.edges)) {
    if (edge.options.smooth.enabled) edge.edgeType._getViaCoordinates = () => control(edge.from, edge.to, edge.options.smooth.roundness);
  }
}

function aside(a, b, distance) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  return ({ x, y }) => ({ x: x + ((a.y - b.y) / length) * distance, y: y + ((b.x - a.x) / length) * distance });
}

const between = (a, b, t = 0.5) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });

export const control = (a, b, bow) => aside(a, b, bow)(between(a, b));
// The point of a curve at `s`; with another `t`, the control point of its part from `s` to `t`.
const blend = ([a, via, b], s, t = s) => between(between(a, via, s), between(via, b, s), t);

// Of a curve with any number of control points.
export const pointOf = (curve, t) => (curve.length > 1 ? pointOf(curve.slice(1).map((next, i) => between(curve[i], next, t)), t) : curve[0]);

// The share of a curve from a node's centre that lies within the node.
function leaving(curve) {
  const [node] = curve;
  let [inside, outside] = [0, 1];
  while (outside - inside > 1e-4) {
    const middle = (inside + outside) / 2;
    const { x, y } = blend(curve, middle);
    if (reach(node, x - node.x, y - node.y, 2) < 1) inside = middle;
    else outside = middle;
  }
  return outside;
}

// A curve from border to border, as [start, control point, end]. It follows the model's edge if there is one.
export function route(graph, from, to) {
  const free = typeof to !== "string";
  const [a, b] = [graph.boxOf(from), free ? { ...to, width: 0, height: 0 } : graph.boxOf(to)];
  const { edges } = graph.network.body;
  const edge = !free && (edges[edgeKey(from, to)] ?? edges[edgeKey(to, from)]);
  const bowed = edge?.options?.smooth.enabled && edge.edgeType.getViaNode();
  return clipped(a, bowed || control(a, b, free || edge ? 0 : detour(graph, from, to)), b);
}

// What shows of a curve between two nodes' centres.
export function clipped(a, via, b) {
  const [first, last] = [leaving([a, via, b]), 1 - leaving([b, via, a])];
  return [[first, first], [first, last], [last, last]].map(([s, t]) => blend([a, via, b], s, t));
}

// A curve has one control point or two. `arrow` may be the length of its head.
export function stroke(context, [a, ...controls], colour, width, dash = [], arrow = false) {
  const [b, via] = [controls.pop(), controls.at(-1)];
  const angle = Math.atan2(b.y - via.y, b.x - via.x);
  const back = (length, turn) => [b.x - length * Math.cos(angle + turn), b.y - length * Math.sin(angle + turn)];
  const head = arrow === true ? 6 + 2.2 * width : Number(arrow);
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dash);
  context.beginPath();
  context.moveTo(a.x, a.y);
  context[controls.length > 1 ? "bezierCurveTo" : "quadraticCurveTo"](...controls.flatMap(({ x, y }) => [x, y]), ...back(head * 0.8, 0));
  context.stroke();
  context.setLineDash([]);
  if (!arrow) return;
  context.beginPath();
  context.moveTo(b.x, b.y);
  context.lineTo(...back(head, 0.42));
  context.lineTo(...back(head, -0.42));
  context.fill();
}

// Where a line runs behind a card, it is dotted across it, so that it does not seem to start there.
function showThrough(graph, context, line, ends, colour, grow) {
  if (graph.nodes.size > graph.data.look.bow.most) return;
  context.save();
  context.beginPath();
  for (const id of graph.nodes.keys()) if (!ends.includes(id)) trace(graph, context, id);
  context.clip();
  stroke(context, line, `${colour}33`, 9 * grow);
  stroke(context, line, colour, 2 * grow, [3 * grow, 4 * grow]);
  context.restore();
}

// Arcs that are being learned. Each differs in more than its colour.
function drawArc({ data, theme }, context, line, style, grow) {
  const { roles, accent, rise } = data.look;
  const highlight = { added: roles.good, turned: rise }[style];
  if (highlight) return stroke(context, line, `${highlight}66`, 12 * grow);
  const [colour, width, head, dash = []] = {
    arc: [theme.ink, 1.6, 11],
    undecided: [roles.related, 2.2, 8, [7, 5]],
    imposed: [accent, 3.4, 13],
    removed: [roles.bad, 1.6, 8, [2, 4]],
  }[style];
  stroke(context, line, colour, width * grow, dash.map((length) => length * grow), head * grow);
}

export function drawLinks(graph, context, above) {
  const { data, theme } = graph;
  const grow = Math.max(1, 0.7 / graph.camera.zoom);
  const selected = [...graph.selectedEdges].filter((key) => !graph.lags.has(key)).map((key) => [...JSON.parse(key), "selected", ""]);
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
      if (style === "lit") showThrough(graph, context, line, [from, to], colour, grow);
      const { x, y } = shift(pointOf(line, 0.5));
      if (label && !graph.camera.zoomedOut) pill(context, theme, label, x, y, colour, 12);
    } else if (style === "lit" || style === "selected") stroke(context, line, `${colour}88`, 9 * grow);
    else if (style === "plain") stroke(context, line, colour, data.look.edge.width * grow);
    else if (style === "dashed") stroke(context, line, colour, 2.4 * grow, [7 * grow, 5 * grow]);
    else if (style === "old message") stroke(context, line, `${colour}99`, 1.5 * grow, [], true);
    else if (style !== "message") drawArc(graph, context, line, style, Math.sqrt(grow) * data.scale);
  }
  context.restore();
}
