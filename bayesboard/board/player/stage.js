// Shows one keyframe: its texts at once, and its charts on their way from the last. It knows nothing of time.
import { Chart } from "./chart.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");
const div = (className) => Object.assign(document.createElement("div"), { className });

export class Stage {
  element = div("run");
  frame = this.element.appendChild(div("charts"));
  notice = this.element.appendChild(Object.assign(div("waiting"), { role: "status" }));
  charts = new Map();
  texts = new Map(); // Each keeps its element, and so the place that it is scrolled to.

  constructor({ onDrag, onMove, onSample }) {
    Object.assign(this, { onDrag, onMove, onSample });
    this.element.ontransitionend = ({ propertyName }) => {
      if (propertyName !== "color") return;
      this.ink = null;
      if (this.keyframe) this.show(this.keyframe, 0);
    };
  }

  // With `seconds` above 0, `ease` then moves the marks.
  show(keyframe, seconds) {
    const before = this.keyframe;
    const glide = seconds > 0 && !still.matches;
    this.keyframe = keyframe;
    this.ink ||= getComputedStyle(this.element).color;
    if (keyframe.layout !== before?.layout) this.element.className = `run ${keyframe.layout}`;
    if (keyframe.grid !== before?.grid) this.frame.style.gridTemplate = keyframe.grid;
    this.keepOnly(keyframe);
    for (const [name, html] of Object.entries(keyframe.texts)) {
      if (!this.texts.has(name)) this.texts.set(name, this.element.appendChild(div(name)));
      if (html !== before?.texts[name]) this.texts.get(name).innerHTML = html;
    }
    for (const [name, part] of Object.entries(keyframe.charts)) {
      if (!this.charts.has(name)) this.add(name);
      this.charts.get(name).show(part, this.ink, glide);
    }
    if (keyframe.sample || before?.sample) this.onSample(keyframe.sample ?? null, seconds);
    if (!seconds) this.ease(1);
  }

  ease(share) {
    for (const chart of this.charts.values()) chart.paint(share);
  }

  rest() {
    this.ease(1);
    if (this.keyframe?.sample) this.onSample(this.keyframe.sample, 0);
  }

  add(name) {
    const chart = new Chart(this);
    chart.element.className = name;
    this.frame.append(chart.element);
    this.charts.set(name, chart);
  }

  keepOnly({ charts, texts }) {
    for (const [name, chart] of this.charts) if (!charts[name] && this.charts.delete(name)) chart.destroy();
    for (const [name, text] of this.texts) if (!(name in texts) && this.texts.delete(name)) text.remove();
  }

  fade(on) {
    this.element.toggleAttribute("data-outdated", on);
  }

  say(text) {
    if (text !== this.notice.textContent) this.notice.textContent = text;
  }

  clear() {
    if (this.keyframe?.sample) this.onSample(null, 0);
    this.keyframe = null;
    this.keepOnly({ charts: {}, texts: {} });
  }
}
