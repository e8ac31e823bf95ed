// Draws the tree of views/recording/page.py. What a step leaves alone keeps its element, its focus and its scrolling.
import { Stage } from "../player/stage.js";
import { make } from "../standalone/dom.js";
import { typeset } from "./tex.js";

const kindOf = (part) => ["parts", "html", "chart", "slot"].find((kind) => kind in part);

// A long table scrolls by itself, to the row that the step is about.
function showMarkedRow(element) {
  const [row, table] = [element.querySelector("tr.marked"), element.querySelector(".step-table")];
  if (row && table) table.scrollTop = row.offsetTop + 2 * row.offsetHeight - table.clientHeight;
}

export class Parts {
  stages = new Set();

  // `fill(part)` gives the element for a slot, if it has one.
  constructor(element, fill) {
    Object.assign(this, { element, fill });
  }

  show(tree) {
    const focused = this.element.getRootNode().activeElement;
    this.written = [];
    this.draw(this.element, tree);
    for (const stage of this.stages) if (!stage.element.isConnected && this.stages.delete(stage)) stage.clear();
    if (focused?.isConnected && !focused.matches(":focus-within")) focused.focus({ preventScroll: true });
    for (const element of this.written) showMarkedRow(element);
    typeset(this.element);
  }

  draw(element, part) {
    const before = element.drawn;
    element.drawn = part;
    if (part.class !== before?.class) element.className = part.class;
    if (part.style !== before?.style) element.style.cssText = part.style ?? "";
    if (part.parts) this.drawAll(element, part.parts);
    else if (part.slot) {
      const content = this.fill(part) ?? null;
      if (content !== element.firstChild) element.replaceChildren(...(content ? [content] : []));
    } else if (part.chart && part.chart !== before?.chart) {
      element.stage ??= this.addStage(element);
      element.stage.show(part.chart, 0);
    } else if (part.html !== before?.html) {
      element.innerHTML = part.html;
      this.written.push(element);
    }
  }

  drawAll(element, parts) {
    for (const child of [...element.children]) {
      if (!parts[child.place] || kindOf(parts[child.place]) !== kindOf(child.drawn)) child.remove();
    }
    Object.entries(parts).forEach(([place, part], index) => {
      const there = element.children[index] ?? null;
      this.draw(there?.place === place ? there : element.insertBefore(make("div", { place }), there), part);
    });
  }

  addStage(element) {
    const stage = new Stage({});
    this.stages.add(stage);
    element.append(stage.element);
    return stage;
  }

  destroy() {
    for (const stage of this.stages) stage.clear();
  }
}
