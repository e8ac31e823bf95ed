// Drawing one node: a card with a bar for each state, a bare label when zoomed out, or a factor's square.
import { trace } from "./shapes.js";

const POINTS = 32; // Room in a row for a change.
const MARK = 5.5; // The radius of a description's mark.

export const isFactor = (id) => id.startsWith("f:");
export const nameOf = (id) => id.slice(2);
export const entry = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined); // A name may be "constructor".
// Tenths of a percent, as a number was rounded for showing: what reads "<0.1%" is nearer 0 than 0.1.
export const tenths = (percentage) => ({ "<": 0, ">": 1000 })[percentage[0]] ?? Math.round(10 * parseFloat(percentage));
export const tint = (colour, opacity) => colour + Math.round(255 * opacity).toString(16).padStart(2, "0");

export function box(context, x, y, width, height, radius, fill, stroke, lineWidth = 1) {
  context.beginPath();
  context.roundRect(x, y, width, height, radius);
  paintPath(context, fill, stroke, lineWidth);
}

// In a node's own shape, `gap` outside it.
export function outline(graph, context, id, gap, fill, stroke, lineWidth = 1) {
  context.beginPath();
  trace(graph, context, id, gap);
  paintPath(context, fill, stroke, lineWidth);
}

function paintPath(context, fill, stroke, lineWidth) {
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  if (stroke) {
    context.strokeStyle = stroke;
    context.lineWidth = lineWidth;
    context.stroke();
  }
}

// Text that is longer than `most` is squeezed a little, and beyond that `cut`.
export function write(context, text, x, y, colour, align = "left", most = Infinity, cut = true) {
  if (cut && most < Infinity && context.measureText(text).width > most * 1.25) {
    const letters = [...text.slice(0, 120)];
    while (letters.length > 1 && context.measureText(`${letters.join("")}…`).width > most) letters.pop();
    text = `${letters.join("")}…`;
  }
  context.fillStyle = colour;
  context.textAlign = align;
  context.fillText(text, x, y, most < Infinity ? most : undefined);
}

function pillWidth(context, theme, text, size) {
  context.font = `600 ${size}px ${theme.font}`;
  return Math.max(size * 1.6, context.measureText(text).width + size);
}

export function pill(context, theme, text, x, y, colour, size = 11) {
  const width = pillWidth(context, theme, text, size);
  box(context, x - width / 2, y - size * 0.8, width, size * 1.6, size * 0.8, theme.paper, colour, 1.5);
  write(context, text, x, y + 0.5, theme.ink, "center");
}

export const contains = ({ left, top, width, height }, { x, y }) => x >= left && x <= left + width && y >= top && y <= top + height;

// Towards the ink, so that small figures read on light and on dark.
export const blend = (colour, ink) => `color-mix(in srgb, ${colour} 66%, ${ink})`;

// For colours of the theme, which may be written in any way.
export function faintly(context, opacity, paint) {
  context.save();
  context.globalAlpha *= opacity;
  paint();
  context.restore();
}

// A finding is solid, and an observation is in ink: neither a selection's ring nor a user's tint can be taken for one.
function colours(graph, id) {
  const { data, theme } = graph;
  const finding = entry(data.findings, nameOf(id));
  const observed = ["observed", "taken"].includes(finding?.tag);
  const [solid, lettering] = observed ? [theme.ink, theme.paper] : [finding?.colour, finding ? "#fff" : theme.ink];
  const [shade] = graph.ask("shade", nameOf(id));
  return { finding, solid, lettering, strength: observed ? 0.88 : 1, own: shade ? undefined : entry(data.colours, nameOf(id)), shade };
}

// While `sampling`, the bars are the rows that a sample is drawn from.
const readings = (graph) => graph.lights.rows ?? graph.data;

// Of a factor's name: see labels.py. One that Python has yet to hear of goes below.
export function labelOf({ data }, id, x, y) {
  const [dx, dy, anchor, width, height, text = nameOf(id)] = data.labels[id] ?? [0, data.look.square.side, "middle", data.look.square.name, data.look.type.small];
  const [align, share] = { start: ["left", 0], middle: ["center", 0.5], end: ["right", 1] }[anchor];
  return { x: x + dx, y: y + dy, align, share, left: x + dx - share * width, top: y + dy - height / 2, width, height, text };
}

// The centre of the mark that says that a card has a description, if it shows one.
export function markOf(graph, id) {
  const { card } = graph.nodes.get(id);
  if (!card.description || card.plain || graph.camera.zoomedOut) return null;
  const [{ left, top, width }, { indent, header }] = [graph.frameOf(id), graph.data.look.card];
  return { x: card.kind === "utility" ? left + width / 2 : left + width - indent - MARK + 2, y: top + header / 2 + (card.kind === "utility" ? 2 : 0) };
}

export function drawNode(graph, context, id, x, y) {
  const { data, theme } = graph;
  const { card } = graph.nodes.get(id);
  const [width, height] = graph.sizeOf(id);
  const [left, top] = [x - width / 2, y - height / 2];
  const role = data.roles[id];
  const grow = Math.max(1, 0.7 / graph.camera.zoom);
  context.save();
  context.textBaseline = "middle";
  if (role === "faded") {
    outline(graph, context, id, 0, theme.surface); // Edges run on to its centre, and must not show through.
    context.globalAlpha = 0.3;
  }
  const chosen = graph.selection.has(id) || graph.pointer.target === id;
  const halo = data.look.roles[role] ?? ((chosen || id === data.selected) && data.editable && data.look.accent);
  if (halo) {
    const gap = (role || card.kind ? 5 : 3.5) * grow;
    const stroke = role || chosen ? halo : `${halo}55`;
    outline(graph, context, id, gap, role && `${halo}55`, stroke, 2 * grow);
  }
  if (isFactor(id)) {
    box(context, left, top, width, height, data.look.square.radius, theme.line);
    if (!graph.camera.zoomedOut) drawLabel(graph, context, labelOf(graph, id, x, y));
  } else if (graph.camera.zoomedOut || !card.states.length) drawName(graph, context, id, grow);
  else drawCard(graph, context, id, left, top);
  context.restore();
}

// A card's is on its corner, and moves in if the edge of the paper would cut it. A factor's keeps away from its name.
export function drawBadges(graph, context) {
  const { theme, data } = graph;
  const size = 12 * Math.max(1, 0.7 / graph.camera.zoom);
  const edge = graph.network.DOMtoCanvas({ x: (graph.camera.view?.size[0] ?? Infinity) - 3, y: 3 });
  for (const [id, text] of Object.entries(data.badges)) {
    if (!text || !graph.nodes.has(id)) continue;
    const [{ left, top, width, height }, role] = [graph.frameOf(id), data.roles[id]];
    const below = isFactor(id) && labelOf(graph, id, 0, 0).y < 0;
    faintly(context, role === "faded" ? 0.3 : 1, () => {
      context.textBaseline = "middle";
      const farthest = Math.max(edge.x, left + width) - pillWidth(context, theme, text, size) / 2;
      const x = isFactor(id) || graph.kindOf(id) === "utility" ? left + width / 2 : Math.min(left + width - 4, farthest);
      const above = Math.min(Math.max(top - 5, edge.y + 0.8 * size), top + 5);
      pill(context, theme, text, x, below ? top + height + 5 : above, data.look.roles[role] ?? theme.line, size);
    });
  }
}

function drawLabel({ theme }, context, { text, x, y, align, share, width, height }) {
  context.font = `${height}px ${theme.font}`;
  const written = Math.min(context.measureText(text).width, width);
  // In a crowd, or while a node is dragged, no place is clear of lines.
  box(context, x - share * written - 2, y - height / 2 - 1, written + 4, height + 2, 3, theme.surface);
  write(context, text, x, y, theme.ink, align, width);
}

// A diamond has its value under its name, unless it is plain or zoomed out.
function drawName(graph, context, id, grow) {
  const { theme, camera } = graph;
  const { look } = graph.data;
  const { type, opacity, bar, diamond } = look;
  const [{ card }, { shape, x, y, width }] = [graph.nodes.get(id), graph.boxOf(id)];
  const { solid, lettering, strength, own, shade } = colours(graph, id);
  const [ofKind, valued] = [look.kinds[card.kind], !card.plain && !camera.zoomedOut];
  const whole = (...paint) => outline(graph, context, id, 0, ...paint);
  const border = own ?? ofKind ?? (camera.zoom < 0.15 || shape === "oval" ? theme.line : theme.border);
  whole(theme.paper, border, grow * ({ rectangle: look.decision.border, diamond: diamond.border }[shape] ?? 1));
  if (solid || own || ofKind) faintly(context, solid ? strength : own ? opacity.band : opacity.kind, () => whole(solid ?? own ?? ofKind));
  if (shade && !solid) whole(shade);
  const size = camera.zoomedOut && !card.plain ? Math.min(type.state / camera.zoom, 30) : type.title;
  const room = look[shape]?.room ? width * look[shape].room : width - 2 * bar.inset;
  context.font = `600 ${size}px ${theme.font}`;
  if (size * camera.zoom > 3.5) write(context, card.title, x, y + 1 - (valued ? diamond.line : 0), lettering, "center", room);
  if (!valued) return;
  const mark = markOf(graph, id);
  if (mark) faintly(context, 0.7, () => drawMark(context, mark, lettering));
  graph.ask("figures", context, id);
}

function drawCard(graph, context, id, left, top) {
  const { data, theme } = graph;
  const { type, opacity, card: look } = data.look;
  const { header, row, padding, indent } = look;
  const { card } = graph.nodes.get(id);
  const [width, height] = card.size;
  const [name, start, end] = [nameOf(id), left + indent, left + width - indent];
  const { finding, solid, lettering, strength, own, shade } = colours(graph, id);
  const larger = data.scale > 1 && !entry(data.beliefs, name) ? 3 : 0;
  const [radius, ofKind] = card.kind ? [0, data.look.kinds[card.kind]] : [look.radius];
  const band = (fill) => box(context, left, top, width, header, [radius, radius, 0, 0], fill);
  box(context, left, top, width, height, radius, theme.paper);
  if (own) box(context, left, top + header, width, height - header, [0, 0, radius, radius], tint(own, opacity.wash));
  faintly(context, strength, () => {
    band(solid ?? (own ? tint(own, opacity.band) : ofKind ? tint(ofKind, opacity.kind) : tint(theme.faint, opacity.header)));
    if (shade && !solid) band(shade);
    if (finding?.tag === "soft") context.setLineDash(look.dashes);
    const thickness = ofKind ? data.look.decision.border : solid ? look.finding : look.border;
    box(context, left, top, width, height, radius, null, solid ?? own ?? ofKind ?? theme.border, thickness);
  });

  const [mark, middle, tagType] = [markOf(graph, id), top + header / 2 + 1, `italic ${type.tiny}px ${theme.font}`];
  const tagEnd = end - (mark ? look.mark : 0);
  context.font = tagType;
  const tagRoom = finding ? context.measureText(finding.tag).width + 3 : 0;
  context.font = `600 ${type.title + (finding ? larger / 3 : larger)}px ${theme.font}`;
  write(context, card.title, start, middle, lettering, "left", tagEnd - start - tagRoom);
  context.font = tagType;
  if (finding) write(context, finding.tag, tagEnd, middle, lettering, "right");
  if (mark) faintly(context, 0.7, () => drawMark(context, mark, lettering));

  if (!graph.ask("figures", context, id).length) drawRows(graph, context, id, left, top + header + padding, larger);
  context.font = `italic ${type.small}px ${theme.font}`;
  if (card.more) write(context, card.more, start, top + header + padding + (card.states.length + 0.5) * row, theme.faint);
  if (!card.numeric || readings(graph).sampling) return;
  context.font = `${type.small + larger / 2}px ${theme.font}`;
  const mean = entry(data.exact, name) ? entry(data.means, name) : `mean ${data.blank ?? "–"}`;
  if (mean) write(context, mean, left + width / 2, top + height - padding - look.foot / 2 + 1, theme.ink, "center", end - start, false);
}

function drawMark(context, { x, y }, colour) {
  box(context, x - MARK, y - MARK, 2 * MARK, 2 * MARK, MARK, null, colour, 1);
  box(context, x - 0.7, y - 3.4, 1.4, 1.5, 0.7, colour);
  box(context, x - 0.7, y - 1, 1.4, 4.4, 0.5, colour);
}

function drawRows(graph, context, id, left, top, larger) {
  const { data, theme } = graph;
  const { bar, type, opacity, card: look } = data.look;
  const { card } = graph.nodes.get(id);
  const [name, start, end] = [nameOf(id), left + look.indent, left + card.size[0] - look.indent];
  const [x, track] = [left + bar.inset, card.size[0] - 2 * bar.inset];
  const { finding, solid } = colours(graph, id);
  const shown = readings(graph);
  const [exact, beliefs, mark] = [shown.exact, data.beliefs, data.marks].map((table) => entry(table, name));
  const [changes] = shown.sampling ? [] : graph.ask("changes", name);
  const fill = shown.sampling ? shown.colour : solid;
  card.states.forEach((state, i) => {
    const y = top + i * look.row;
    const [middle, change] = [y + look.row / 2 + 0.5, changes?.[i]];
    const strip = (length, ...paint) => box(context, x, y + (look.row - bar.height) / 2, length, bar.height, bar.radius, ...paint);
    const excluded = finding?.weights[i] === 0;
    const hovered = graph.pointer.hover?.id === id && graph.pointer.hover.state === state && !data.picking;
    const ring = mark === state ? data.colour : hovered && data.look.accent;
    const reach = (kind, percentages) => track * graph.glide.length(`${kind} ${i} ${name}`, tenths(percentages[i]) / 1000);
    strip(track, tint(theme.faint, opacity.track));
    const length = exact && reach("exact", exact);
    if (exact) faintly(context, fill ? opacity.finding : opacity.bar, () => strip(length, fill ?? data.look.exact));
    if (beliefs) box(context, x, y + look.row - 4.5, reach("belief", beliefs), 3.5, 1.5, data.colour);
    const trend = change && blend(change.rose ? data.look.rise : data.look.fall, theme.ink);
    if (change) drawGhost(context, x + (track * tenths(change.was)) / 1000, x + length, y + (look.row - bar.height) / 2, bar.height, trend);
    if (ring) strip(track, mark === state && `${ring}44`, ring, mark === state ? 2 : 1);
    const ink = excluded ? theme.faint : theme.ink;
    context.font = `${mark === state || (finding && !excluded) ? 600 : 400} ${type.state + larger}px ${theme.font}`;
    const numbers = end - look.number - 1.5 * larger; // Where the percentage's room begins.
    write(context, card.labels[i] ?? state, start, middle, ink, "left", numbers - start - (beliefs ? look.number : change ? POINTS + larger : 0));
    write(context, exact?.[i] ?? shown.blank ?? "–", end, middle, ink, "right");
    context.font = `600 ${type.small + larger / 2}px ${theme.font}`;
    if (change) write(context, `${change.rose ? "+" : "−"}${change.points}`, numbers + 2, middle, trend, "right");
    if (!beliefs) return;
    const [chipEnd, chip] = [end - look.number + 3, look.number - 5];
    for (const coat of [theme.paper, `${data.colour}55`]) box(context, chipEnd - chip, y + 1, chip, look.row - 5, bar.radius, coat);
    write(context, beliefs[i], chipEnd - 2, middle - 1.5, theme.ink, "right", chip - 3);
  });
}

// A notch where a bar ended, and a line from there to its end. What it lost stays as a shade. Nothing crosses the words.
function drawGhost(context, was, now, top, height, colour) {
  const [left, width] = [Math.min(was, now), Math.abs(was - now)];
  if (was > now) faintly(context, 0.12, () => box(context, left, top, width, height, 0, colour));
  box(context, left, top + height - 1, width, 1.5, 0, colour);
  box(context, was - 1, top + height - 3, 2, 4, 0, colour);
}
