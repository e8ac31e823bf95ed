// The mouse, pen or finger on nodes and edges. vis-network is left with panning and zooming.
import { box, isFactor } from "./cards.js";
import { route, stroke } from "./links.js";

const HANDLE = 8;
const SLACK = 4;

export class Pointer {
  hover = null; // { id, state, handle }
  drag = null;
  target = null;

  constructor(board) {
    this.board = board;
    const { paper } = board;
    paper.addEventListener("pointerdown", (event) => this.down(event), true);
    paper.addEventListener("pointermove", (event) => this.move(event));
    paper.addEventListener("pointerup", (event) => this.up(event));
    paper.addEventListener("pointercancel", () => this.cancel());
    paper.addEventListener("pointerleave", () => this.setHover(null));
    paper.addEventListener("dblclick", (event) => this.doubleClick(event));
  }

  locate(event) {
    const frame = this.board.paper.getBoundingClientRect();
    const screen = { x: event.clientX - frame.left, y: event.clientY - frame.top };
    return { screen, ...this.board.network.DOMtoCanvas(screen) };
  }

  handleOf(id) {
    const { x, y, width } = this.board.boxOf(id);
    return { x: x + width / 2 + (isFactor(id) ? 9 : 3), y };
  }

  hit(point, except) {
    const { board } = this;
    const { data } = board;
    const near = this.hover?.id;
    if (!except && data.editable && !board.zoomedOut && board.nodes.has(near)) {
      const handle = this.handleOf(near);
      if (Math.hypot(point.x - handle.x, point.y - handle.y) < HANDLE + 2) return { id: near, handle: true };
    }
    for (const [id, { card }] of [...board.nodes].reverse()) {
      const { x, y, width, height } = board.boxOf(id);
      if (except?.has(id) || Math.abs(point.x - x) > width / 2 + 2 || Math.abs(point.y - y) > height / 2 + 2) continue;
      const row = Math.floor((point.y - (y - height / 2) - data.look.header - data.look.padding) / data.look.row);
      return { id, state: board.zoomedOut ? undefined : card.states[row] };
    }
    return null;
  }

  setHover(hit) {
    if (JSON.stringify(hit) === JSON.stringify(this.hover)) return;
    const { board } = this;
    this.hover = hit;
    const card = hit && board.nodes.get(hit.id).card;
    const clickable = hit && (hit.state !== undefined || board.data.picking);
    board.paper.style.cursor = hit?.handle || board.linking ? "crosshair" : clickable ? "pointer" : hit ? "grab" : "";
    board.paper.title = card && hit.state === undefined ? [card.title, card.description].filter(Boolean).join("\n") : "";
    board.toolbar.hint();
    board.redraw();
  }

  down(event) {
    const { board } = this;
    if (event.button || !event.isPrimary) return;
    board.paper.classList.add("clicked");
    board.paper.focus({ preventScroll: true }); // This also ends a renaming, which may change what is hit.
    const point = this.locate(event);
    const hit = this.hit(point);
    const { editable, movable } = board.data;
    const links = editable && hit && (hit.handle || board.linking || !movable);
    const kind = links ? "link" : hit ? (movable ? "move" : "none") : event.shiftKey && editable ? "band" : "pan";
    this.drag = { kind, hit, start: point, point, moved: false };
    if (kind === "pan") return;
    event.stopPropagation();
    board.paper.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { board, drag } = this;
    const point = this.locate(event);
    if (!drag || !event.buttons) {
      this.cancel();
      return this.setHover(this.hit(point));
    }
    drag.point = point;
    drag.moved ||= Math.hypot(point.screen.x - drag.start.screen.x, point.screen.y - drag.start.screen.y) > SLACK;
    if (!drag.moved || drag.kind === "pan") return;
    if (drag.hit) {
      drag.ids ??= new Set(drag.kind === "move" && board.selection.has(drag.hit.id) ? board.selection : [drag.hit.id]);
      this.target = board.data.editable && drag.ids.size === 1 ? this.hit(point, drag.ids)?.id ?? null : null;
    }
    // Over another node, the dragged one goes home and an arc takes its place.
    if (drag.kind === "move") this.shift(this.target ? 0 : 1);
    board.redraw();
  }

  shift(share) {
    const { board, drag } = this;
    const positions = {};
    for (const id of drag.ids ?? []) {
      const node = board.nodes.get(id);
      if (!node) continue;
      positions[id] = ["x", "y"].map((axis) => Math.round(node[axis] + share * (drag.point[axis] - drag.start[axis])));
      board.place(id, ...positions[id]);
    }
    return positions;
  }

  cancel() {
    if (this.drag?.kind === "move") this.shift(0);
    if (this.drag) this.board.redraw();
    this.drag = this.target = null;
  }

  up(event) {
    const { board, drag, target } = this;
    if (!drag) return;
    const { kind, hit, point, start } = drag;
    const positions = kind === "move" && drag.moved && !target && this.shift(1);
    this.drag = this.target = null;
    if (!drag.moved) return this.click(hit, point, event);
    if (target) board.link(hit.id, target);
    else if (positions) {
      board.select(drag.ids);
      board.send("move", { positions });
    } else if (kind === "link" && !this.hit(point) && board.data.movable) {
      if (board.data.network || isFactor(hit.id)) board.addVariable(point, hit.id);
      else board.send("add-factor", { nodes: [hit.id], x: point.x, y: point.y });
    } else if (kind === "band") {
      const within = (node, axis) => (node[axis] - start[axis]) * (node[axis] - point[axis]) <= 0;
      board.select([...board.nodes.values()].filter((node) => within(node, "x") && within(node, "y")).map(({ id }) => id));
    }
    board.redraw();
  }

  click(hit, point, event) {
    const { board } = this;
    const { data } = board;
    const several = event.shiftKey || event.ctrlKey || event.metaKey;
    if (!hit) {
      const edge = data.editable && board.network.getEdgeAt(point.screen);
      board.select(several ? board.selection : [], edge ? [...(several ? board.selectedEdges : []), edge] : []);
      if (!edge) board.setLinking(false);
    } else if (data.picking) {
      if (!isFactor(hit.id)) board.send("pick", { node: hit.id });
    } else if (board.linking) {
      if (board.source && board.source !== hit.id) board.link(board.source, hit.id);
      else {
        board.setLinking(true, hit.id);
        board.select([hit.id]);
      }
    } else if (hit.state !== undefined) {
      board.send("observe", { node: hit.id, state: hit.state, mode: event.altKey ? "do" : several ? "or" : "observe" });
    } else if (several) {
      const others = [...board.selection].filter((id) => id !== hit.id);
      board.select(board.selection.has(hit.id) ? others : [...others, hit.id], board.selectedEdges);
    } else {
      board.select([hit.id]);
    }
  }

  doubleClick(event) {
    const { board } = this;
    const point = this.locate(event);
    const hit = this.hit(point);
    if (hit && board.zoomedOut) board.jumpTo(hit.id);
    else if (!board.data.editable || board.linking) return;
    else if (hit && hit.state === undefined) board.toolbar.rename(hit.id);
    else if (!hit && board.data.movable) board.addVariable(point);
  }

  draw(context) {
    const { board, drag, hover, target } = this;
    const { accent } = board.data.look;
    context.save();
    if (drag?.moved && drag.hit && board.nodes.has(drag.hit.id) && (drag.kind === "link" || target)) {
      stroke(context, route(board, drag.hit.id, target ?? drag.point), accent, 2.5, [], board.data.network);
    } else if (drag?.moved && drag.kind === "band") {
      const { start, point } = drag;
      box(context, start.x, start.y, point.x - start.x, point.y - start.y, 0, `${accent}22`, accent, 1 / board.zoom);
    } else if (!drag?.moved && board.nodes.has(hover?.id) && board.data.editable && !board.zoomedOut) {
      const { x, y } = this.handleOf(hover.id);
      box(context, x - HANDLE, y - HANDLE, 2 * HANDLE, 2 * HANDLE, HANDLE, accent);
      stroke(context, [-4, -3, 6].map((dx) => ({ x: x + dx, y })), "#fff", 0.6, [], true);
    }
    context.restore();
  }
}
