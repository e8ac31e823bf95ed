// The buttons, keys and hints around the graph.
import { isFactor } from "./cards.js";
import { turnings } from "./decisions.js";
import { timings } from "./lags.js";
import { isInTime } from "./slices.js";

const ICONS = {
  add: "M8 3v10M3 8h10",
  link: "M3 13L13 3M7 3h6v6",
  factor: "M4 4h8v8H4zM1 8h3M12 8h3",
  remove: "M3 4.5h10M6 4.5V2.5h4v2M4.5 4.5l.5 9h6l.5-9",
  turn: "M1.5 1.5h7v6h-7zM10.5 7l4.5 4-4.5 4L6 11z",
  time: "M13 5.5A5.5 5.5 0 1013.5 8M13.5 2v3.5H10M8 5.5V8l2 1.2",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H6",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h4",
  more: "M3 8h.1M8 8h.1M13 8h.1",
  out: "M3 8h10",
  in: "M8 3v10M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
};
const KEYS = { Delete: "remove", Backspace: "remove", "+": "in", "=": "in", "-": "out", 0: "fit" };
const NAMING = {
  chance: "States follow a colon, as in Flow: low, medium, high.",
  decision: "Options follow a colon, as in Umbrella: take, leave.",
  utility: "Name it, and then draw arcs into it from what it depends on.",
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// How far an arrow key moves the selection.
export const stepOf = ({ key, shiftKey }) => ARROWS[key]?.map((step) => step * (shiftKey ? 50 : 10));

// Writing the same words again would lay the page out again, and a screen reader would repeat them.
function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export class Toolbar {
  constructor(graph, root) {
    this.graph = graph;
    this.part = (selector) => root.querySelector(selector);
    this.buttons = {};
    for (const button of root.querySelectorAll("button[data-do]")) {
      const name = button.dataset.do;
      if (ICONS[name]) button.insertAdjacentHTML("afterbegin", `<svg viewBox="0 0 16 16"><path d="${ICONS[name]}"/></svg>`);
      button.onclick = () => this.press(name);
      this.buttons[name] = button;
    }
    graph.paper.addEventListener("keydown", (event) => this.key(event));
    addEventListener("keydown", (event) => graph.awaitsFirstKey && this.key(event), { capture: true, signal: graph.alive.signal });
    graph.paper.addEventListener("blur", () => graph.paper.classList.remove("clicked"));
    // The press that takes the focus from an open menu has closed it by the time it is a click.
    for (const name of ["more", "turn", "time"]) this.buttons[name].onpointerdown = () => Object.assign(this, { closing: graph.menu.isOpen && this.opener === name });
  }

  dropDown(name, open) {
    const { left, bottom } = this.buttons[name].getBoundingClientRect();
    if (!this.closing) open({ x: left, y: bottom + 2 });
    [this.closing, this.opener] = [false, name];
  }

  press(name) {
    const { graph } = this;
    const selected = [...graph.selection];
    const actions = {
      add: () => graph.addVariable(graph.freeSpot()),
      link: () => graph.setLinking(!graph.linking && "link"),
      all: () => graph.select(graph.nodes.keys()),
      more: () => this.dropDown(name, (at) => graph.showMenu(at)),
      turn: () => this.dropDown(name, (at) => graph.menu.open(turnings(graph, selected), at)),
      time: () => this.dropDown(name, (at) => graph.menu.open(this.timings, at)),
      factor: () => graph.send("add-factor", { nodes: selected.filter((id) => !isFactor(id)) }),
      remove: () => graph.send("remove", { nodes: selected, edges: [...graph.selectedEdges].map((key) => JSON.parse(key)) }),
      focus: () => graph.send("focus", { node: graph.current }),
      unfocus: () => graph.send("focus", { node: null }),
      unary: () => graph.send("hide-unary"),
      implied: () => graph.send("show-implied"),
      in: () => graph.camera.zoomBy(1.3),
      out: () => graph.camera.zoomBy(1 / 1.3),
      fit: () => graph.camera.fit(),
    };
    (actions[name] ?? (() => graph.send(name)))();
  }

  get timings() {
    return timings(this.graph, [...this.graph.selection], [...this.graph.selectedEdges]);
  }

  isFocused() {
    return this.graph.data.focus?.node === this.graph.current;
  }

  key(event) {
    const { graph } = this;
    const name = KEYS[event.key];
    const { editable, movable } = graph.data;
    const selected = [...graph.selection];
    if (event.key.length === 1) event.stopPropagation();
    if (graph.ask("key", event).length) return event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      if (editable && event.key === "a") this.press("all");
      else if (editable && event.key === "d" && selected.length) graph.send("duplicate", { nodes: selected });
      else return;
    } else if (name) {
      if (name !== "remove" || this.buttons.remove.checkVisibility()) this.press(name);
    } else if (editable && !event.altKey && /^[\p{L}"]$/u.test(event.key)) return graph.naming.find.focus(); // The letter goes there.
    else if (event.key === "Escape") {
      graph.pointer.cancel();
      graph.setLinking(false);
      graph.select([]);
    } else if (["Enter", "F2"].includes(event.key) && editable && selected.length === 1) graph.naming.rename(selected[0]);
    else if (ARROWS[event.key] && editable && movable && selected.length) {
      const [dx, dy] = stepOf(event);
      const moved = selected.map((id) => [id, [graph.nodes.get(id).x + dx, graph.nodes.get(id).y + dy]]);
      graph.send("move", { positions: Object.fromEntries(moved) });
    } else return;
    event.preventDefault();
  }

  // A graph that fits needs only the button that zooms in.
  followCamera() {
    this.part(".zoom").toggleAttribute("data-fitted", Boolean(this.graph.camera.view?.fitted));
  }

  hint() {
    const { data, linking, source, pointer, camera, naming } = this.graph;
    const { hover } = pointer;
    const join = data.network ? "add an arc" : "join them";
    let text = "";
    if (!naming.input.hidden) text = `${NAMING[this.graph.kindOf(naming.id)]} Tab: the next variable.`;
    else if (linking === "give-table") text = "Now click the node that is to have this table.";
    else if (linking === "lag") text = "Now click the node that depends on it, one step later.";
    else if (linking) text = source ? `Now click the other node${this.graph.takesLags ? ", or this one again for a loop in time" : ""}.` : `Click one node, then another, to ${join}.`;
    else if (hover && (pointer.offer || hover.layer)) text = pointer.offer?.text ?? "";
    else if (camera.zoomedOut && data.reading) text = "Click a name to zoom in.";
    else if (hover && camera.zoomedOut && !data.picking) text = "Double-click to zoom in.";
    else if (!hover && data.focus && !data.focus.optional) text = "Too large to draw whole: this is one node’s neighbourhood.";
    else if (!hover || !(data.editable || data.selected)) text = "";
    else if (hover.handle) text = `Drag to another node to ${join}, or to free space for a new one.${this.graph.takesLags ? " Out and back: a loop in time." : ""}`;
    else if (hover.state !== undefined && isInTime(data, hover.id)) text = `Click to observe or retract in slice ${data.slices.at}.`;
    else if (hover.state !== undefined) text = `Click to observe or retract. Shift-click: “or”.${data.network && !data.slices ? " Alt-click: do()." : ""}`;
    else if (!data.editable) text = "Click to see its table.";
    else text = `Drag to move; drop on another node to ${join}. Right-click for more.`;
    write(this.part(".hint"), text);
  }

  update() {
    const { graph, buttons, part } = this;
    const { data, selection, nodes } = graph;
    const waiting = graph.pending.length > 0;
    graph.frame.toggleAttribute("data-inert", Boolean(data.inert));
    graph.frame.dataset.directed = data.network;
    part(".tools").hidden = !data.editable;
    part(".empty").hidden = nodes.size > 0;
    if (!data.editable) write(part(".empty"), "The model is empty. Draw one on the workbench, or choose one under Examples.");
    // Unless it is first laid out empty, Firefox may size it without its ::first-line and cut the text short.
    if (part("output").textContent !== data.status) Object.assign(part("output"), { textContent: "" }).getBoundingClientRect();
    write(part("output"), data.status);
    part("output").classList.toggle("alarm", Boolean(data.alarm));
    graph.paper.toggleAttribute("data-arrows", data.editable && (selection.size > 0 || graph.ask("hasSelection").length > 0));
    write(buttons.link.lastChild, data.network ? "Arc" : "Join");
    buttons.link.title = `${data.network ? "Add an arc" : "Join two nodes"} (or drag one onto the other)`;
    for (const [name, on] of Object.entries({ link: graph.linking === "link", unary: data.hideUnary, implied: data.decisions?.showImplied })) {
      buttons[name].setAttribute("aria-pressed", Boolean(on));
    }
    const hidden = {
      factor: data.network,
      remove: !selection.size && !graph.selectedEdges.size,
      turn: !turnings(graph, [...selection]).length,
      time: !this.timings.length,
      implied: data.inert || !data.decisions?.hasImplied,
      unary: data.inert || !data.hasUnary,
      retract: data.inert || !(Object.keys(data.findings).length || data.slices?.observed),
      unfocus: !data.focus?.optional,
    };
    const disabled = {
      link: nodes.size < (graph.takesLags ? 1 : 2),
      factor: [...selection].every(isFactor),
      undo: !data.undo && !waiting,
      redo: !data.redo,
    };
    for (const [name, button] of Object.entries(buttons)) {
      button.hidden = Boolean(hidden[name]);
      button.disabled = Boolean(disabled[name]);
    }
    this.hint();
  }
}
