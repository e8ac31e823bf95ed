// One Vega view, which lives for as long as its spec stays the same. Keyframes only move its rows.
import { Handles } from "./handles.js";
import { decode } from "./keyframes.js";

// The rows of one data set, on their way from one keyframe to the next.
class Rows {
  pool = []; // Vega knows a row by its identity, and keeps something of each that it has ever seen.
  count = 0;
  encoded = {};
  from = {};
  to = {};
  moving = false;

  aim({ columns, eased }, glide) {
    const changed = Object.keys(columns).filter((name) => String(columns[name]) !== String(this.encoded[name]));
    const before = this.pool.slice(0, this.count);
    for (const name of changed) this.to[name] = decode(columns[name]);
    // A row that is new grows out of the last, as the end of a line does.
    const start = (name) => Float64Array.from(this.to[name], (_, i) => (before[i] ?? before.at(-1))?.[name]);
    const gliding = eased && glide ? changed.filter((name) => !Array.isArray(this.to[name])) : [];
    this.from = Object.fromEntries(gliding.map((name) => [name, start(name)]));
    this.encoded = columns;
    this.moving ||= changed.length > 0;
  }

  // Puts the rows this share of the way, and notes that in one of Vega's change sets.
  place(share, changes) {
    const count = Object.values(this.to)[0].length;
    while (this.pool.length < count) this.pool.push({});
    for (const [name, to] of Object.entries(this.to)) {
      const from = share < 1 && this.from[name];
      for (let i = 0; i < count; i += 1) {
        const value = from && Number.isFinite(from[i] - to[i]) ? from[i] + share * (to[i] - from[i]) : to[i];
        if (i >= this.count) this.pool[i][name] = value;
        else if (!Object.is(value, this.pool[i][name])) changes.modify(this.pool[i], name, value);
      }
    }
    changes.insert(this.pool.slice(this.count, count)).remove(this.pool.slice(count, this.count));
    this.count = count;
    this.moving = share < 1 && Object.keys(this.from).length > 0;
    return changes;
  }
}

export class Chart {
  element = document.createElement("figure");
  caption = this.element.appendChild(document.createElement("figcaption"));
  box = this.element.appendChild(document.createElement("div"));
  share = 1;

  constructor({ onDrag, onMove }) {
    Object.assign(this, { onDrag, onMove });
    this.box.role = "img";
    this.caption.className = "caption";
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.room = [contentRect.width, contentRect.height];
      this.fit();
    });
    this.observer.observe(this.box);
  }

  // A map keeps its proportions. Any other chart fills its box.
  fit() {
    const extent = this.part?.extent;
    if (!this.room) return;
    const unit = extent && Math.min(...this.room.map((length, axis) => length / extent[axis]));
    this.size = (extent?.map((length) => length * unit) ?? this.room).map(Math.floor);
    const [width, height] = this.size;
    if (this.handles) this.handles.element.style = `top: ${this.box.offsetTop}px; width: ${width}px; height: ${height}px`;
    this.resized = true;
    this.paint();
  }

  showHandles(part) {
    if (part.handles) {
      this.handles ??= new Handles(this.onMove);
      this.handles.show(part);
      if (!this.handles.element.parentNode) this.element.append(this.handles.element);
    } else {
      this.handles?.element.remove();
      this.handles = null;
    }
  }

  show(part, ink, glide) {
    const before = this.part;
    this.part = part;
    if (part.caption !== before?.caption) this.caption.innerHTML = part.caption;
    if (part.description !== before?.description) this.box.ariaLabel = part.description;
    if (part.leastHeight !== before?.leastHeight) this.element.style.minHeight = `${part.leastHeight}px`;
    if (part.spec !== before?.spec || ink !== this.ink) this.embed(part.spec, ink, glide);
    for (const [name, rows] of Object.entries(part.data)) {
      this.sets[name] ??= new Rows();
      this.sets[name].aim(rows, glide);
    }
    this.showHandles(part);
    if (part.spec === before?.spec) return;
    this.element.toggleAttribute("data-map", Boolean(part.extent));
    this.box.style.aspectRatio = part.extent?.join(" / ") ?? "";
    this.fit();
  }

  // A canvas cannot follow the page's colour by itself. An axis that grows in mid-run keeps the old picture meanwhile.
  async embed(spec, ink, keepOld) {
    [this.ink, this.sets] = [ink, {}];
    const [sets, holder] = [this.sets, document.createElement("div")];
    this.release();
    if (!keepOld) this.box.replaceChildren();
    const { embed } = await import("../vendor/vega.js"); // Large, so the page is painted without it.
    if (sets !== this.sets) return;
    const sized = { ...JSON.parse(spec.replaceAll("currentColor", ink)), width: 1, height: 1 };
    const config = { font: getComputedStyle(this.box).fontFamily };
    const { view, finalize } = await embed(holder, sized, { config, renderer: "canvas", actions: false, defaultStyle: false });
    if (sets !== this.sets) return finalize();
    Object.assign(this, { view, finalize, resized: true });
    if (sized.params?.some(({ name }) => name === "drag")) this.listenToDrags(view, holder);
    this.box.replaceChildren(holder);
    this.paint();
  }

  listenToDrags(view, holder) {
    const dropped = () => {
      const stretches = view.signal("drag");
      if (stretches.x) this.onDrag({ ...stretches });
      // The setting itself is drawn by the plot, so the brush shows only while it is dragged.
      for (const field of Object.keys(stretches)) view.signal(`drag_${field}`, [0, 0]);
      this.resized = true;
      this.paint();
    };
    holder.className = "draggable";
    holder.onpointerdown = () => addEventListener("pointerup", () => setTimeout(dropped), { once: true });
  }

  // Vega takes one change to a data set at a time, so a call that comes while it is busy is made up for afterwards.
  async paint(share = this.share) {
    this.share = share;
    const { view, sets } = this;
    if (!view || !this.size || this.busy) return;
    const moving = Object.entries(sets).filter(([, rows]) => rows.moving);
    if (!moving.length && !this.resized) return;
    for (const [name, rows] of moving) view.change(name, rows.place(share, view.changeset()));
    // Vega takes its padding off these signals, and would then ignore a size that is smaller by just that much.
    if (this.resized) view.signal("width", this.size[0], { force: true }).signal("height", this.size[1], { force: true }).resize();
    [this.busy, this.resized] = [this.part, false];
    await view.runAsync();
    const behind = this.busy !== this.part || share !== this.share || this.resized;
    this.busy = null;
    if (behind) this.paint();
  }

  release() {
    this.finalize?.();
    this.view = this.finalize = null;
  }

  destroy() {
    this.sets = {};
    this.release();
    this.observer.disconnect();
    this.element.remove();
  }
}
