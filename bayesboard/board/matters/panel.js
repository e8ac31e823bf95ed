// The pane "What matters", in every host. pane.py writes what it shows, and each of its controls is a gesture.
import { Stage } from "../player/stage.js";
import { button, make } from "../standalone/dom.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class MattersPanel {
  answer = make("output");
  questions = make("div", { className: "questions", role: "group", ariaLabel: "Question" });
  ranking = make("div");
  entry = make("div");
  stage = new Stage({});
  changes = make("div");

  // `reveal(part)` brings the host's "graph" or "table" on screen.
  constructor(send, reveal) {
    Object.assign(this, { send, reveal });
    const aim = (state) => {
      this.element.toggleAttribute("data-waiting", true);
      send("what-matters", { variable: this.variable.value, state });
    };
    this.variable = make("select", { ariaLabel: "Target", onchange: () => aim(null) });
    this.state = make("select", { ariaLabel: "State of the target", onchange: () => aim(this.state.value) });
    this.goal = make("input", { type: "number", min: 0, max: 100, step: "any", required: true, ariaLabel: "Goal, in percent" });
    this.goal.onchange = () => this.goal.reportValidity() && send("ask-matters", { goal: this.goal.valueAsNumber });
    this.close = button("×", () => send("close-matters"), { className: "close", ariaLabel: "Close What matters", title: "Close" });
    this.wish = make("h3", {}, make("label", {}, "What would make it ", this.goal, " %?"));
    const target = make("div", { className: "target" }, this.variable, "=", this.state, this.answer, this.close);
    this.body = make("div", { className: "body" }, this.ranking, this.entry, this.stage.element, this.wish, this.changes);
    this.element = make("div", { className: "matters" }, target, this.questions, this.body);
    this.body.onclick = (event) => this.click(event);
    this.element.onkeydown = (event) => this.key(event);
  }

  // Only what has changed is touched, since the user may be ahead of Python.
  show(data) {
    const before = this.data ?? {};
    const changed = (name) => !same(data[name], before[name]);
    this.data = data;
    if (!data.target) return this.stage.clear();
    for (const [i, [select, name]] of [[this.variable, "variables"], [this.state, "states"]].entries()) {
      if (changed(name)) select.replaceChildren(...data[name].map((option) => new Option(option, option)));
      if (changed(name) || changed("target")) select.value = data.target[i];
    }
    if (changed("questions")) this.questions.replaceChildren(...data.questions.map(([value, title]) => button(title, () => this.ask(value), { value })));
    this.press(data.question);
    if (changed("goal")) this.goal.value = data.goal;
    this.element.toggleAttribute("data-presenting", data.presenting);
    this.close.hidden = data.presenting || data.fixed;
    this.answer.textContent = data.answer;
    for (const name of ["ranking", "entry", "changes"]) if (changed(name)) this.write(this[name], data[name] ?? "");
    this.wish.hidden = !data.changes;
    if (!data.curve) this.stage.clear();
    else if (changed("curve")) this.stage.show(data.curve, 0);
  }

  ask(question) {
    this.press(question);
    this.send("ask-matters", { question });
  }

  press(question) {
    for (const one of this.questions.children) one.ariaPressed = one.value === question;
    this.element.toggleAttribute("data-waiting", question !== this.data.question);
  }

  // The evidence has changed, and the ranking has yet to follow.
  fade(on) {
    this.element.toggleAttribute("data-outdated", on);
  }

  // The tornado stays where it was scrolled to, and the focus on the same button or, if that is gone, in its place.
  write(part, html) {
    const buttons = () => [...part.querySelectorAll("button")];
    const focused = part.getRootNode().activeElement;
    const place = buttons().indexOf(focused);
    const scrolled = part.querySelector(".tornado")?.scrollTop;
    part.innerHTML = html;
    if (scrolled) part.querySelector(".tornado")?.scrollTo(0, scrolled);
    if (place < 0) return;
    const next = buttons().find(({ value }) => value === focused.value) ?? buttons()[place] ?? this.questions.querySelector("[aria-pressed=true]");
    next.focus({ preventScroll: true });
  }

  // A button's value is its gesture. The second click of two might fall on a row that has just come.
  click({ target, detail }) {
    const pressed = target.closest("button");
    if (!pressed || detail > 1) return;
    const { type, ...fields } = JSON.parse(pressed.value);
    if (pressed.ariaPressed) for (const bar of this.ranking.querySelectorAll("[aria-pressed]")) bar.ariaPressed = bar === pressed;
    this.send(type, fields);
    if (this.entry.contains(pressed)) this.reveal("table");
    if (type === "show-variable") this.reveal("graph");
  }

  key(event) {
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation(); // The host may have letters for hotkeys.
    const rows = [...(event.target.closest("ol")?.querySelectorAll("button") ?? [])];
    if (!STEPS[event.key] || !rows.length) return;
    event.preventDefault();
    rows[rows.indexOf(event.target) + STEPS[event.key]]?.focus();
  }

  destroy() {
    this.stage.clear();
  }
}
