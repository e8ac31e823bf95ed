// The timeline and its plots, in every host. timeline.py says what they show, and timeline.css how.
import { button, make } from "../standalone/dom.js";
import { Cells, grouped, part, write } from "./cells.js";
import { Estimates } from "./estimates.js";
import { Overview } from "./overview.js";

const COLUMN_EM = { least: 3.15, forNames: 6, most: 12, letter: 0.53 };
const LABEL_EM = { least: 5.8, name: 6, usual: 10.5, most: 16 }; // A row's name, with its states' beside it.
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class Timeline {
  pending = []; // Gestures that Python has yet to answer. The cells and the mark show them at once.
  columns = { first: 0, count: 0 };
  markedColumn = 0;
  alive = new AbortController();
  ahead = part("band ahead", null, make("span", {}, "forecast"));
  mark = part("band mark");
  wall = part("band wall");
  obstacle = make("p", { className: "obstacle", role: "alert" }, make("span"));
  remarks = make("div", { className: "said", role: "status" });

  // `send(type, fields)` returns the gesture's number. `peek(slice)`, if given, shows the data about a slice that is
  // only dragged past.
  constructor(send, peek = () => {}) {
    this.deliver = send;
    const act = (type, fields) => this.send(type, fields);
    [this.cells, this.estimates] = [new Cells(act), new Estimates(act)];
    this.overview = new Overview((slice) => act("mark-slice", { slice }), peek);
    const { choice, stage, numbers } = this.estimates;
    this.sheet = part("sheet", null, this.ahead, this.mark, this.wall, this.cells.element, this.obstacle, choice, stage.element, numbers);
    const parts = [part("top", null, this.makeTools(), this.overview.element), this.sheet, this.remarks, this.cells.chooser.element];
    this.element = make("div", { className: "timeline", tabIndex: -1 }, ...parts);
    this.visit = this.obstacle.appendChild(button("", () => act("mark-slice", { slice: this.data.obstacle.slice })));
    this.element.addEventListener("keydown", (event) => {
      if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation(); // The host may have letters for hotkeys.
    });
    addEventListener("paste", (event) => this.paste(event), { signal: this.alive.signal, capture: true });
    this.observer = new ResizeObserver(([{ contentRect }]) => contentRect.width !== this.width && this.measure(contentRect.width));
    this.observer.observe(this.element);
  }

  makeTools() {
    this.count = make("input", { type: "number", min: 1, required: true, ariaLabel: "Slices" });
    this.count.onchange = () => {
      if (this.count.reportValidity()) this.resize(this.count.valueAsNumber);
    };
    this.count.onblur = () => this.showTools();
    this.fewer = button("−", () => this.resize(this.slices - 1), { ariaLabel: "Remove the last slice" });
    this.more = button("+", () => this.append(), { ariaLabel: "Add a slice" });
    this.clear = button("Clear", () => this.send("clear-timeline", {}), { title: "Retract all the observations" });
    const simulate = button("Simulate", () => this.send("simulate", {}), { title: "Draw what really happens, and observe its sensors. Undo brings back what was there" });
    return part("tools", null, make("span", {}, "Slices"), part("counter", null, this.fewer, this.count, this.more), simulate, this.clear);
  }

  // `answered` is the number of the last gesture that this data has taken in.
  show(data, answered) {
    this.pending = this.pending.filter(({ number }) => number > answered);
    this.data = data;
    this.draw();
  }

  send(type, fields) {
    this.pending.push({ ...fields, type, number: this.deliver(type, fields) });
    this.draw();
  }

  get slices() {
    return this.pending.findLast(({ type }) => type === "set-slices")?.slices ?? this.data.slices;
  }

  resize(wanted) {
    const slices = clamp(wanted, 1, this.data.mostSlices);
    this.count.value = slices;
    if (slices !== this.slices) this.send("set-slices", { slices });
  }

  // The new slice is brought into sight.
  append() {
    this.resize(this.slices + 1);
    if (this.slices > this.columns.first + this.fitting) this.send("mark-slice", { slice: this.slices - 1 });
  }

  paste(event) {
    const isTyping = event.composedPath()[0].closest?.("input, textarea, [contenteditable]");
    const text = event.clipboardData.getData("text/plain");
    if (isTyping || !text.trim() || !this.element.matches(":hover, :focus-within")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.send("paste-sequence", { text });
  }

  measure(width) {
    this.width = width;
    if (this.data) this.draw();
  }

  // As many columns as fit. They stay where they are for as long as the marked slice is among them.
  layOut(marked) {
    const { slices, first: from, last, hasLimit, mostColumns } = this.data;
    const em = Number.parseFloat(getComputedStyle(this.element).fontSize);
    const wide = clamp(LABEL_EM.name + COLUMN_EM.letter * this.data.longestState, LABEL_EM.usual, LABEL_EM.most);
    const label = Math.max(this.data.axis, clamp((0.2 * this.width * wide) / LABEL_EM.usual, LABEL_EM.least * em, wide * em));
    const room = this.width - label - (this.data.rows.length > 3 ? 10 : 0); // For a scroll bar.
    const narrowest = clamp(COLUMN_EM.letter * this.data.longestState, COLUMN_EM.least, COLUMN_EM.forNames) * em;
    this.fitting = clamp(Math.floor(room / narrowest) - hasLimit, 1, mostColumns);
    const count = Math.min(slices, this.fitting);
    const isInSight = marked >= this.columns.first && marked < this.columns.first + count;
    const wanted = isInSight ? this.columns.first : marked - Math.min(this.markedColumn, count - 1);
    this.columns = { first: clamp(wanted, from, last + 1 - count), count, all: count + hasLimit };
    if (marked >= from && marked <= last) this.markedColumn = clamp(marked - this.columns.first, 0, count - 1);
    const sizes = { label: `${label}px`, column: `${Math.min(room / this.columns.all, COLUMN_EM.most * em)}px`, axis: `${this.data.axis}px` };
    for (const [name, value] of Object.entries({ ...sizes, count, all: this.columns.all, truth: this.data.truthColour })) {
      this.element.style.setProperty(`--${name}`, value);
    }
  }

  draw() {
    if (!this.width) return;
    const { data } = this;
    const marked = this.pending.findLast(({ slice }) => Number.isInteger(slice))?.slice ?? data.marked;
    this.layOut(marked >= data.first && marked <= data.last ? marked : data.marked);
    this.cells.show(data, this.columns, marked, (row, slice) => this.observed(row, slice));
    this.estimates.show(data, this.columns);
    this.overview.show(data, this.columns, marked);
    this.cover(this.ahead, data.forecast, data.slices);
    this.cover(this.mark, marked, marked + 1);
    const impossible = data.obstacle?.slice ?? Infinity;
    this.cover(this.wall, impossible, impossible + 1);
    this.showTools();
    this.showWords(this.wall.hidden && impossible < Infinity);
    this.element.toggleAttribute("data-waiting", this.pending.some(({ type }) => type !== "mark-slice"));
  }

  observed(row, slice) {
    const asked = this.pending.findLast((one) => one.type === "observe-at" && one.variable === row.name && one.slice === slice);
    return asked ? row.states.findIndex(([state]) => state === asked.state) : row.cells[slice === null ? 0 : slice - this.data.first];
  }

  // Lays a band behind those of these slices that are on screen.
  cover(band, start, end) {
    const { first, count } = this.columns;
    const [from, to] = [start, end].map((slice) => clamp(slice - first, 0, count));
    band.hidden = from >= to;
    band.style.cssText = `--from: ${from}; --to: ${to}`;
  }

  showTools() {
    const { slices } = this;
    if (slices !== this.written || !this.count.matches(":focus")) this.count.value = this.written = slices;
    this.count.max = this.data.mostSlices;
    this.fewer.disabled = slices === 1;
    this.more.disabled = slices === this.data.mostSlices;
    this.clear.disabled = this.data.empty;
  }

  showWords(offerVisit) {
    const { obstacle, remarks } = this.data;
    this.obstacle.hidden = !obstacle;
    write(this.obstacle.firstChild, obstacle?.text ?? "");
    this.visit.hidden = !offerVisit;
    if (offerVisit) write(this.visit, `Go to slice ${grouped(obstacle.slice)}`);
    if (this.remarks.textContent === remarks.map(({ text }) => text).join("")) return;
    this.remarks.replaceChildren(...remarks.map(({ key, text }) => make("p", { className: key }, text)));
  }

  destroy() {
    this.alive.abort();
    this.observer.disconnect();
    this.estimates.destroy();
    this.overview.destroy();
  }
}
