// The rows' bars, over the last column of the table editor. They lie in what it scrolls, and so move with their rows.
import { brief } from "../../board/bars/brief.js";
import { RowBars, sum } from "../../board/bars/rows.js";
import { make } from "../../board/standalone/dom.js";
import { bus } from "../../runtime/bus.js";
import { GRID_HEADER, GRID_SCROLLER, selectInGrid, whenRemoved } from "../../runtime/compat.js";

const MARGIN = 10;
const CELL_PADDING = 8;
const SPARE_ROWS = 4;
const RESIZE_MS = 200;

const pixels = (box) => Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]));

class GridBars {
  rows = new RowBars(() => bus.drags, (place) => this.reveal(place));
  numbers = make("div", { className: "dragged-numbers", ariaHidden: true }); // The editor's own wait for the end of a drag.
  more = make("div", { className: "more-columns", ariaHidden: true }, "›");
  mark = make("div", { className: "marked-cell", hidden: true });
  element = make("div", { className: "row-bars" }, this.numbers, this.mark, this.more);

  // `table` holds the editor, which may come later and be made anew.
  constructor(table) {
    this.table = table;
    this.resizes = new ResizeObserver(() => this.lay());
    this.changes = new MutationObserver(() => this.attach());
    this.changes.observe(table, { childList: true, subtree: true });
  }

  show(data, report) {
    Object.assign(this, { data, report });
    this.rows.answered(bus.answered(data.acknowledged));
    this.rows.load(data.bars);
    this.attach();
    this.lay();
  }

  attach() {
    const scroller = this.table.querySelector(GRID_SCROLLER);
    if (!scroller || scroller === this.scroller) return;
    this.scroller = scroller;
    scroller.append(this.element);
    scroller.addEventListener("scroll", () => this.fill());
    this.resizes.disconnect();
    const [header, filters] = [this.table.querySelector(GRID_HEADER), document.querySelector(".st-key-table-filters")];
    for (const element of [scroller, header, filters].filter(Boolean)) this.resizes.observe(element);
  }

  destroy() {
    for (const observer of [this.resizes, this.changes]) observer.disconnect();
    for (const timer of [this.timer, this.going]) clearTimeout(timer);
    this.element.remove();
    if (bus.table === this) bus.table = null;
  }

  // Where the editor has put its columns and rows.
  lay() {
    const { scroller, data } = this;
    if (!scroller?.isConnected) return;
    const { labels, numbers, last, pinned } = data.columns;
    const widths = [...labels, ...numbers, last];
    const extra = Math.floor(Math.max(0, scroller.clientWidth - sum(widths)) / (widths.length - pinned));
    this.edges = [0];
    for (const [i, width] of widths.entries()) this.edges.push(this.edges[i] + width + (i < pinned ? 0 : extra));
    this.element.toggleAttribute("data-scrolls", sum(widths) > scroller.clientWidth);
    this.header = this.table.querySelector(GRID_HEADER).offsetHeight - 1;
    Object.assign(this.element.style, pixels({ width: this.edges.at(-1), height: this.topOf(data.count) }));
    this.table.style.setProperty("--table-top", `${this.table.getBoundingClientRect().top + this.scrolled()}px`);
    this.placeMark();
    this.fill();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reportSize(), RESIZE_MS);
  }

  // The cell of the tornado's chosen bar. The editor may be made anew for it, and grows to its size in steps.
  placeMark() {
    const { scroller, edges, mark, data } = this;
    mark.hidden = !data.marked;
    if (!data.marked) return;
    const { place, column } = data.marked;
    const [left, right] = edges.slice(data.columns.labels.length + column);
    Object.assign(mark.style, pixels({ top: this.topOf(place), height: data.rowHeight + 1, left, width: right - left + 1 }));
    const shown = JSON.stringify([data.marked, scroller.scrollHeight, scroller.clientHeight]);
    if (shown === scroller.markShown) return;
    scroller.markShown = shown;
    // The page stays still under the pointer, so the row goes to the part of the table that is above the fold.
    const inSight = Math.min(scroller.clientHeight, Math.max(innerHeight - scroller.getBoundingClientRect().top, this.topOf(1)));
    scroller.scrollTop = this.topOf(place + 0.5) - (this.header + inSight) / 2;
    scroller.scrollLeft = Math.min(Math.max(scroller.scrollLeft, right - scroller.clientWidth), left - edges[data.columns.pinned]);
    if (bus.goingToCell) this.goToMark();
  }

  // Once the editor is at rest.
  goToMark() {
    clearTimeout(this.going);
    this.going = setTimeout(() => {
      bus.goingToCell = false;
      this.table.scrollIntoView({ block: "nearest" });
      if (!this.mark.hidden) selectInGrid(this.scroller, this.mark);
    }, RESIZE_MS);
  }

  // How far the page is scrolled.
  scrolled() {
    let total = 0;
    for (let element = this.table; element; element = element.parentElement) total += element.scrollTop;
    return total;
  }

  // Python is told only of changes in the size of type, and of a width that changes its columns, since it costs a rerun.
  reportSize() {
    const { room, columns } = this.data;
    const found = this.scroller.clientWidth;
    const rem = Math.round(Number.parseFloat(getComputedStyle(document.documentElement).fontSize));
    if (rem !== this.data.rem) this.report("rem", rem);
    else if (found && Math.min(found, columns.ample) !== Math.min(room ?? Infinity, columns.ample)) this.report("room", found);
  }

  topOf(place) {
    return this.header + place * this.data.rowHeight;
  }

  // The cell at a point of the window. Columns count from the first with numbers.
  cellAt(x, y) {
    if (!this.edges) return null;
    const { scroller, edges, data } = this;
    const { left, top } = scroller.getBoundingClientRect();
    const along = x - left + (x - left < edges[data.columns.pinned] ? 0 : scroller.scrollLeft);
    const column = edges.slice(0, -1).findLastIndex((edge) => edge <= along) - data.columns.labels.length;
    return { column, row: Math.floor((y - top + scroller.scrollTop - this.header) / data.rowHeight) };
  }

  // Only the rows in view have bars.
  fill() {
    const { scroller, edges, rows, data } = this;
    if (!edges) return;
    const { scrollTop, scrollLeft, clientHeight } = scroller;
    this.element.style.clipPath = `inset(${scrollTop + this.header + 1}px 0 0 ${scrollLeft + edges[data.columns.pinned]}px)`;
    const first = Math.max(0, Math.floor(scrollTop / data.rowHeight) - SPARE_ROWS);
    const end = data.bars ? Math.min(data.count, Math.ceil((scrollTop + clientHeight) / data.rowHeight) + SPARE_ROWS) : 0;
    for (const [place, bar] of rows.bars) {
      if ((place < first || place >= end) && !bar.matches(":focus-within, :active")) rows.remove(place);
    }
    for (let place = first; place < end; place += 1) if (!rows.bars.has(place)) this.element.append(rows.add(place));
    for (const [place, bar] of rows.bars) {
      Object.assign(bar.style, pixels({ top: this.topOf(place + 0.5), left: edges.at(-2) + MARGIN, width: edges.at(-1) - edges.at(-2) - 2 * MARGIN }));
    }
    if (!rows.bars.has(rows.stop)) rows.stop = first && first + SPARE_ROWS;
    this.coverCutColumn();
    this.draw();
  }

  // Numbers that the table's edge cuts would read as others, without their exponents.
  coverCutColumn() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
    const { labels, pinned } = this.data.columns;
    const right = scrollLeft + clientWidth;
    const column = this.edges.findLastIndex((edge) => edge < right - 1);
    const [left, end] = this.edges.slice(column);
    const isNumbers = column >= labels.length && column < this.edges.length - 2;
    this.more.hidden = !isNumbers || end - right < CELL_PADDING || left <= scrollLeft + this.edges[pinned];
    Object.assign(this.more.style, pixels({ left: left + 1, width: right - left - 1, top: scrollTop, height: clientHeight }));
  }

  reveal(place) {
    const { scroller } = this;
    const lowest = this.topOf(place + 1) - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), this.topOf(place) - this.header);
    this.fill();
  }

  draw() {
    if (!this.edges) return;
    this.rows.draw();
    const { place, texts = [] } = this.rows.dragged ?? {};
    const edges = this.edges.slice(this.data.columns.labels.length);
    // Elements that came and went on every frame would have the whole page's styles looked at again.
    if (texts.length !== this.numbers.children.length) this.numbers.replaceChildren(...texts.map((text) => make("b", {}, text)));
    texts.map(brief).forEach((text, i) => {
      const cell = this.numbers.children[i];
      if (cell.firstChild.data !== text) cell.firstChild.data = text;
      Object.assign(cell.style, pixels({ top: this.topOf(place + 0.5), left: edges[i] + 2, width: edges[i + 1] - edges[i] - 3 }));
    });
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!parentElement.isConnected) return;
  parentElement.bars ??= new GridBars(parentElement.host.closest('[class*="st-key-table-cells"]'));
  bus.table = parentElement.bars;
  bus.table.show(data, setTriggerValue);
  return whenRemoved(parentElement, () => {
    parentElement.bars?.destroy();
    parentElement.bars = null;
  });
}
