// The pane "What matters", in every host. pane.py writes what it shows, and each of its controls is a gesture.
import { Stage } from "../player/stage.js";
import { button, make } from "../standalone/dom.js";

const STEPS = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" };
const ONE_COLUMN = matchMedia("(max-width: 1000px)");
const CONTROLS = "summary, button";
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class MattersPanel {
  answer = make("output");
  questions = make("div", { className: "questions", role: "group", ariaLabel: "Question" });
  ranking = make("div");
  entry = make("div");
  stage = new Stage({});
  changes = make("div");
  misfit = make("p", { role: "alert", hidden: true }, "Type a percentage from 0 to 100.");

  // `reveal(part)` brings the host's "graph" on screen, or goes to the marked "cell".
  constructor(send, reveal) {
    Object.assign(this, { send, reveal });
    const aim = (state) => {
      this.element.toggleAttribute("data-waiting", true);
      send("what-matters", { variable: this.variable.value, state });
    };
    this.variable = make("select", { ariaLabel: "Target", onchange: () => aim(null) });
    this.state = make("select", { ariaLabel: "State of the target", onchange: () => aim(this.state.value) });
    this.goal = make("input", { type: "number", min: 0, max: 100, step: "any", required: true, ariaLabel: "Goal, in percent" });
    this.goal.onchange = () => {
      this.checkGoal();
      if (this.goal.validity.valid) send("ask-matters", { goal: this.goal.valueAsNumber });
    };
    this.close = button("×", () => send("close-matters"), { className: "close", ariaLabel: "Close What matters", title: "Close" });
    this.wish = make("h3", {}, make("label", {}, "What would make it ", this.goal, " %?"));
    const target = make("div", { className: "target" }, this.variable, "=", this.state, this.answer, this.close);
    this.body = make("div", { className: "body" }, this.ranking, this.entry, this.stage.element, this.wish, this.misfit, this.changes);
    this.element = make("div", { className: "matters" }, target, this.questions, this.body);
    this.body.onclick = (event) => this.click(event);
    this.element.onkeydown = (event) => this.key(event);
    new ResizeObserver(() => this.trim()).observe(target);
  }

  // Only what has changed is touched, since the user may be ahead of Python.
  show(data) {
    const before = this.data ?? {};
    const changed = (name) => !same(data[name], before[name]);
    this.data = data;
    if (!data.target) return this.stage.clear();
    for (const [i, [select, name]] of [[this.variable, "variables"], [this.state, "states"]].entries()) {
      if (changed(name)) select.replaceChildren(...data[name].map(([value, label]) => new Option(label, value)));
      if (changed(name) || changed("target")) select.value = data.target[i];
    }
    if (changed("questions")) this.questions.replaceChildren(...data.questions.map(([value, title]) => button(title, () => this.ask(value), { value })));
    this.press(data.question);
    if (changed("goal")) this.goal.value = data.goal;
    this.element.toggleAttribute("data-presenting", data.presenting);
    this.close.hidden = data.presenting || data.fixed;
    if (changed("question") || !data.ranking) this.body.style.minHeight = "";
    this.answer.textContent = data.answer;
    for (const name of ["ranking", "entry", "changes"]) if (changed(name)) this.write(this[name], data[name] ?? "");
    this.wish.hidden = !data.changes;
    if (!data.curve) this.stage.clear();
    else if (changed("curve")) this.stage.show(data.curve, 0);
    this.checkGoal();
    if (this.choosing && changed("curve")) this.showCurve();
  }

  // The last goal's changes would be read as those of a goal that cannot be.
  checkGoal() {
    this.changes.hidden = !this.goal.validity.valid;
    this.misfit.hidden = this.goal.validity.valid || this.wish.hidden;
  }

  // Beside the graph nothing scrolls, since the pointer may be on its way to the next bar.
  showCurve() {
    this.choosing = false;
    if (ONE_COLUMN.matches) this.stage.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  // A target has been chosen. If that was from elsewhere, the pane may be out of sight, and far off by Tab.
  enter() {
    if (this.element.matches(":focus-within")) return;
    this.questions.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
    const { top } = this.element.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.element.scrollIntoView({ block: "nearest" });
  }

  // A tornado that must scroll ends with a whole row.
  trim() {
    const tornado = this.ranking.querySelector(".tornado");
    if (!tornado) return;
    const { scrollTop } = tornado;
    tornado.style.height = "";
    const ends = [...tornado.querySelectorAll("li")].map((row) => row.offsetTop + row.offsetHeight);
    const end = ends.findLast((one) => one <= tornado.clientHeight);
    if (end && tornado.scrollHeight > tornado.clientHeight) tornado.style.height = `${end}px`;
    tornado.scrollTop = scrollTop;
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
    const buttons = () => [...part.querySelectorAll(CONTROLS)].filter((one) => !one.closest(".states"));
    const focused = part.getRootNode().activeElement;
    const place = buttons().indexOf(focused);
    const scrolled = part.querySelector(".tornado")?.scrollTop;
    part.innerHTML = html;
    if (part === this.ranking) this.trim();
    if (scrolled) part.querySelector(".tornado")?.scrollTo(0, scrolled);
    if (place < 0) return;
    const next = buttons().find(({ value }) => value && value === focused.value) ?? buttons()[place] ?? this.questions.querySelector("[aria-pressed=true]");
    next.focus({ preventScroll: true });
  }

  // A button's value is its gesture. The second click of two might fall on a row that has just come.
  click({ target, detail }) {
    const pressed = target.closest("button");
    if (!pressed || detail > 1) return;
    const { type, ...fields } = JSON.parse(pressed.value);
    if (pressed.matches(".line") && type === "choose-entry") {
      for (const bar of this.ranking.querySelectorAll("[aria-pressed]")) bar.ariaPressed = bar.value === pressed.value;
      this.choosing = true;
    }
    if (type === "observe") {
      this.body.style.minHeight = `${this.body.offsetHeight}px`; // A shorter page would scroll.
      // The row shuts, since a second press would retract.
      const row = pressed.closest("details");
      row.firstChild.focus({ preventScroll: true });
      row.open = false;
    }
    this.send(type, fields);
    if (this.entry.contains(pressed)) this.reveal("cell");
    if (type === "show-variable") this.reveal("graph");
  }

  key(event) {
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation(); // The host may have letters for hotkeys.
    const row = event.target.closest("li");
    if (!STEPS[event.key] || !row) return;
    event.preventDefault();
    row[STEPS[event.key]]?.querySelector(CONTROLS)?.focus();
  }

  destroy() {
    this.stage.clear();
  }
}
