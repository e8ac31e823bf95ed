// What the user can move on a map. It only says how far; Python says what comes of that. See board/plots/maps.py.
const STEPS = 10; // To a unit of the map.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export class Handles {
  element = shape("svg", { class: "handles", role: "group", "aria-label": "Things to move", "data-arrows": "" });
  groups = new Map();

  // `onMove({ name, corner, by }, done)` hears of the places on the way too. With no `by`, the thing is to be removed.
  constructor(onMove) {
    this.onMove = onMove;
  }

  show({ extent, handles }) {
    this.shown = { extent, handles };
    const stamp = JSON.stringify(this.shown);
    if (this.dragging || stamp === this.stamp) return;
    this.stamp = stamp;
    this.element.setAttribute("viewBox", `0 0 ${extent.join(" ")}`);
    const names = new Set(handles.map(({ name }) => name));
    for (const [name, group] of this.groups) {
      if (names.has(name)) continue;
      if (group.matches(":focus")) group.nextElementSibling?.focus();
      this.groups.delete(name);
      group.remove();
    }
    let after = null;
    for (const handle of handles.toReversed()) {
      if (!this.groups.has(handle.name)) this.element.insertBefore(this.add(handle.name), after);
      after = this.groups.get(handle.name);
      this.draw(after, handle, extent[1]);
    }
  }

  // Each keeps its element, and so the focus.
  add(name) {
    const group = shape("g", { role: "button", tabindex: 0, "aria-roledescription": "movable with the arrow keys" });
    group.onpointerdown = (event) => event.button || this.drag(event, name);
    group.onkeydown = (event) => this.press(event, name);
    // Chromium scrolls in spite of a shape's `touch-action`.
    group.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.groups.set(name, group);
    return group;
  }

  draw(group, { label, outline, corners }, height) {
    const title = Object.assign(shape("title", {}), { textContent: label });
    const dots = corners.map(([x, y], corner) => shape("circle", { cx: x, cy: height - y, r: 0.12, "data-corner": corner }));
    group.replaceChildren(title, shape("polygon", { points: outline.map(([x, y]) => [x, height - y]).join(" ") }), ...dots);
    group.removeAttribute("transform");
    group.removed = false;
  }

  press(event, name) {
    const group = this.groups.get(name);
    const by = ARROWS[event.key]?.map((way) => (way * (event.shiftKey ? 5 : 1)) / STEPS);
    if (!by && !["Delete", "Backspace"].includes(event.key)) return;
    event.preventDefault();
    // The next obstacle takes a removed one's name, and must not go with a key that is held down.
    if (group.removed || (!by && event.repeat)) return;
    group.removed = !by && Boolean(group.querySelector("circle"));
    this.onMove({ name, by }, true);
  }

  drag(down, name) {
    if (this.dragging) return;
    const group = this.groups.get(name);
    const corner = down.target.dataset.corner && Number(down.target.dataset.corner);
    const moved = corner === undefined ? group : down.target;
    const snapped = (pixels) => Math.round((pixels * STEPS) / this.element.getScreenCTM().a) / STEPS;
    let by = null;
    this.dragging = true;
    group.setPointerCapture(down.pointerId);
    group.onpointermove = ({ clientX, clientY }) => {
      const now = [snapped(clientX - down.clientX), snapped(down.clientY - clientY)];
      if (String(now) === String(by ?? [0, 0])) return;
      by = now;
      moved.setAttribute("transform", `translate(${by[0]} ${-by[1]})`);
      this.onMove({ name, corner, by }, false);
    };
    const cancel = (event) => {
      if (event.key !== "Escape") return;
      event.stopImmediatePropagation();
      by &&= [0, 0];
      group.onpointermove = null;
      group.releasePointerCapture(down.pointerId);
    };
    addEventListener("keydown", cancel, true);
    group.onlostpointercapture = () => {
      removeEventListener("keydown", cancel, true);
      [this.dragging, this.stamp, group.onpointermove] = [false, null, null];
      if (by) this.onMove({ name, corner, by }, true);
      else this.show(this.shown);
    };
  }
}
