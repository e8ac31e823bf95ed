// One vis.Network for as long as the canvas is on the page, brought up to date by differences.
import vis from "../vendor/vis.js";
import { drawNode, entry, isFactor, LABEL_ZOOM, nameOf } from "./cards.js";
import { drawLinks, smoothness } from "./links.js";
import { edgeKey, withPending } from "./pending.js";
import { Pointer } from "./pointer.js";
import { Toolbar } from "./toolbar.js";

const MARGIN = 16;

export class Graph {
  nodes = new Map();
  selection = new Set();
  selectedEdges = new Set();
  linking = false;
  source = null;
  zoom = 1;
  paints = 0;
  items = { nodes: new vis.DataSet(), edges: new vis.DataSet() };
  drawn = { nodes: new Map(), edges: new Map() };

  constructor(root, send, { pending = [], camera = {} } = {}) {
    this.post = send;
    this.pending = [...pending];
    this.camera = camera;
    this.paper = root.querySelector(".paper");
    this.frame = root.querySelector(".board");
    this.pointer = new Pointer(this);
    this.toolbar = new Toolbar(this, root);
    this.frame.ontransitionend = () => this.sync();
    document.fonts.ready.then(() => this.redraw());
  }

  start(options) {
    const renderer = ({ ctx, id, x, y }) => {
      const [width, height] = this.sizeOf(id);
      return { drawNode: () => this.nodes.has(id) && drawNode(this, ctx, id, x, y), nodeDimensions: { width, height } };
    };
    this.network = new vis.Network(this.paper, this.items, { ...options, nodes: { ctxRenderer: renderer } });
    this.network.on("beforeDrawing", (context) => {
      this.zoom = this.network.getScale();
      if (!this.syncing) drawLinks(this, context, false);
    });
    this.network.on("afterDrawing", (context) => {
      if (this.syncing) return;
      drawLinks(this, context, true);
      this.pointer.draw(context);
      this.painted = this.data;
      this.paints += 1;
      // Arrowheads are placed before nodes are measured, so a change of size takes a second pass.
      if (this.resized || this.wasZoomedOut !== this.zoomedOut) requestAnimationFrame(() => this.redraw());
      [this.resized, this.wasZoomedOut] = [false, this.zoomedOut];
    });
    for (const type of ["zoom", "dragEnd"]) this.network.on(type, () => this.remember(false));
    this.observer = new ResizeObserver(() => {
      if (!this.paper.clientWidth) return;
      this.network.setSize("100%", "100%");
      if (this.view.fitted) this.fit();
      else this.network.moveTo(this.view);
      this.network.redraw();
    });
    this.observer.observe(this.paper);
  }

  destroy() {
    this.observer?.disconnect();
    this.network?.destroy();
    this.network = null;
  }

  update(data) {
    const before = this.data;
    this.data = data;
    if (data.scene !== before?.scene) this.scene = JSON.parse(data.scene);
    if (!this.network) this.start(this.scene.options);
    this.sync();
    if (data.selected !== this.followed && !this.pending.length) {
      this.followed = data.selected;
      if (before && !this.selection.has(data.selected) && this.nodes.has(data.selected) && !this.removed) {
        this.selection = new Set([data.selected]);
        this.toolbar.update();
      }
    }
    this.removed &&= this.pending.length > 0;
    this.view ??= this.camera.view;
    if (this.view?.fit !== data.fit || (this.view.fitted && data.hideUnary !== before?.hideUnary)) this.fit();
    else if (!before) this.network.moveTo(this.view);
    if (before && data.jumps !== before.jumps && !data.focus) this.jumpTo(data.selected);
    const lit = Object.keys(data.roles).find((id) => data.roles[id] === "focus" && this.nodes.has(id));
    const unseen = lit && !this.view.fitted && !this.isInView(this.boxOf(lit));
    if (unseen && before?.roles[lit] !== "focus") this.jumpTo(lit, this.zoom);
  }

  sync() {
    const { data } = this;
    const style = getComputedStyle(this.frame);
    const [ink, paper, border] = ["ink", "paper", "border"].map((name) => style.getPropertyValue(`--board-${name}`));
    this.theme = { ink, paper, border, line: "#7d8697", faint: "#8890a0", font: style.fontFamily };
    this.pending = this.pending.filter(({ number }) => number > data.answered);
    const { nodes, edges } = withPending(this.scene, this.pending, data);
    this.nodes = nodes;
    const styled = edges.map((edge) => {
      const cut = data.network && entry(data.findings, nameOf(edge.to))?.tag === "do";
      const dim = cut || [edge.from, edge.to].some((id) => data.roles[id] === "faded");
      const color = { color: this.theme.line, opacity: dim ? 0.25 : 1 };
      const smooth = smoothness(nodes, edge.from, edge.to);
      return { ...edge, id: edgeKey(edge.from, edge.to), color, smooth, dashes: cut, width: 1.6 * data.scale };
    });
    this.syncing = true; // vis-network redraws after each change, before it has all the nodes.
    this.resized = this.replace("nodes", [...nodes.values()]) || this.resized;
    this.replace("edges", styled);
    this.syncing = false;
    this.selection = new Set([...this.selection].filter((id) => nodes.has(id)));
    this.selectedEdges = new Set([...this.selectedEdges].filter((id) => this.drawn.edges.has(id)));
    if (!nodes.has(this.pointer.hover?.id)) this.pointer.hover = null;
    this.toolbar.update();
    this.redraw();
  }

  replace(kind, items) {
    const [before, after] = [this.drawn[kind], new Map(items.map((item) => [item.id, JSON.stringify(item)]))];
    const gone = [...before.keys()].filter((id) => !after.has(id));
    const changed = items.filter(({ id }) => before.get(id) !== after.get(id));
    this.drawn[kind] = after;
    if (gone.length) this.items[kind].remove(gone);
    if (changed.length) this.items[kind].update(changed.map(({ card, ...item }) => item));
    if (kind === "nodes") for (const { id, x, y } of changed) this.place(id, x, y);
    return changed.length > 0;
  }

  send(type, fields) {
    this.removed ||= type === "remove"; // What is selected in its place must not fall to a second press of Delete.
    if (["move", "add"].includes(type)) this.remember(false);
    this.pending.push({ ...fields, type, number: this.post(type, fields) });
    if (type !== "observe") this.sync(); // That one has nothing to show yet, and drawing would hold it up.
  }

  redraw() {
    this.network?.body.emitter.emit("_requestRedraw"); // Once a frame, however often it is asked for.
  }

  // Geometry

  get zoomedOut() {
    return this.zoom < LABEL_ZOOM;
  }

  sizeOf(id) {
    const { size, states } = this.nodes.get(id)?.card ?? { size: [1, 1], states: [] };
    return this.zoomedOut && states.length ? [size[0] + 14, 50] : size;
  }

  boxOf(id) {
    const { x, y } = this.network.body.nodes[id];
    const [width, height] = this.sizeOf(id);
    return { x, y, width, height };
  }

  place(id, x, y) {
    Object.assign(this.network.body.nodes[id], { x, y });
  }

  // Where on the page a node's title, or one of its states, is. Tests and benchmarks click there.
  locate(id, state) {
    const { x, y, height } = this.boxOf(id);
    const { header, row, padding } = this.data.look;
    const index = this.nodes.get(id).card.states.indexOf(state);
    const point = this.network.canvasToDOM({ x, y: y - height / 2 + (index < 0 ? header / 2 : header + padding + (index + 0.5) * row) });
    const frame = this.paper.getBoundingClientRect();
    return [frame.left + point.x, frame.top + point.y];
  }

  isInView(point) {
    const { x, y } = this.network.canvasToDOM(point);
    return x > 30 && y > 20 && x < this.paper.clientWidth - 30 && y < this.paper.clientHeight - 20;
  }

  freeSpot() {
    const centre = this.network.getViewPosition();
    const boxes = [...this.nodes.values()];
    for (let turn = 0; ; turn += 1) {
      const reach = 26 * Math.sqrt(turn);
      const [x, y] = [centre.x + 1.7 * reach * Math.cos(2.4 * turn), centre.y + reach * Math.sin(2.4 * turn)];
      const covers = (node) => Math.abs(node.x - x) < node.card.size[0] / 2 + 110 && Math.abs(node.y - y) < node.card.size[1] / 2 + 70;
      if (!boxes.some(covers)) return { x, y };
    }
  }

  // The view

  remember(fitted) {
    this.zoom = this.network.getScale();
    this.view = { fit: this.data.fit, fitted, scale: this.zoom, position: this.network.getViewPosition() };
    this.camera.view = this.view;
  }

  fit() {
    const nodes = [...this.nodes.values()];
    const room = [this.paper.clientWidth, this.paper.clientHeight];
    const [[x, across], [y, down]] = ["x", "y"].map((axis, i) => {
      const half = (node) => node.card.size[i] / 2 + (isFactor(node.id) ? 16 : 0);
      const low = Math.min(...nodes.map((node) => node[axis] - half(node)));
      const high = Math.max(...nodes.map((node) => node[axis] + half(node)));
      return nodes.length ? [(low + high) / 2, (room[i] - 2 * MARGIN) / (high - low)] : [0, 1];
    });
    const scale = Math.max(1e-3, Math.min(across, down, this.data.scale > 1 ? 2 : 1.2));
    this.network.moveTo({ position: { x, y }, scale });
    this.remember(true);
  }

  zoomBy(factor) {
    this.network.moveTo({ scale: Math.min(Math.max(this.zoom * factor, 1e-3), 5) });
    this.remember(false);
  }

  jumpTo(id, scale = Math.max(this.zoom, 0.9)) {
    if (!this.nodes.has(id)) return;
    const { x, y } = this.nodes.get(id);
    this.network.moveTo({ position: { x, y }, scale });
    this.remember(false);
  }

  // Editing

  get current() {
    return [...this.selection].at(-1) ?? this.data.selected;
  }

  select(nodes, edges = []) {
    if (!this.data.editable && !this.data.selected) return;
    [this.selection, this.selectedEdges] = [new Set(nodes), new Set(edges)];
    const last = [...this.selection].at(-1);
    if (last && (last !== this.data.selected || this.pending.length)) this.send("select", { node: last });
    else this.sync();
  }

  setLinking(on, source = null) {
    [this.linking, this.source] = [on, source];
    this.paper.style.cursor = on ? "crosshair" : "";
    this.toolbar.update();
  }

  link(from, to) {
    this.setLinking(false);
    this.send("link", { from, to });
  }

  addVariable(point, from) {
    let number = Number(this.data.freeName.slice(1));
    while (this.nodes.has(`v:X${number}`)) number += 1;
    const node = `v:X${number}`;
    [this.selection, this.selectedEdges] = [new Set([node]), new Set()];
    this.send("add", { node, from, x: Math.round(point.x), y: Math.round(point.y) });
    if (!this.isInView(point) || this.zoomedOut) this.jumpTo(node);
    this.toolbar.rename(node);
  }
}
