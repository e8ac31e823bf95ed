// The selected node's table, with a text box for each entry.
import { button, fill, make } from "./dom.js";

export class TablePanel {
  table = make("table");
  complaint = make("p", { className: "complaint", role: "status" });
  place = make("output");
  cells = make("div", { className: "cells" }, this.table);
  inputs = [];
  expected = 0;

  constructor(send) {
    this.send = send;
    const about = (type, fields) => send(type, { name: this.data.name, ...fields });
    const turn = (label, ariaLabel, by) => button(label, () => about("turn", { page: this.data.page + by }), { ariaLabel });
    const mend = (label, title) => button(label, () => about("mend", { tool: label.toLowerCase() }), { title });
    this.choice = make("select", { ariaLabel: "Table", onchange: () => send("select", { node: this.choice.value }) });
    this.pager = make("span", { className: "row" }, turn("‹", "Earlier rows", -1), this.place, turn("›", "Later rows", 1));
    this.tools = make("div", { className: "row" },
      mend("Complement", "Give what is missing from 1 to the cells that you left alone."),
      mend("Normalise", "Divide each row by its sum."));
    const head = make("div", { className: "row" }, this.choice, this.pager);
    this.element = make("div", { className: "table" }, head, this.cells, this.complaint, this.tools);
  }

  // Other cells are on their way, so nothing may be typed into these.
  async expect(answer) {
    this.expected += 1;
    this.cells.inert = true;
    await answer;
    this.expected -= 1;
    this.cells.inert = this.expected > 0;
    this.show(this.data);
  }

  show(data) {
    this.data = data;
    if (this.expected && this.layout) return;
    this.element.toggleAttribute("data-empty", !data.name);
    if (!data.name) return;
    fill(this.choice, data.tables, data.node);
    const layout = JSON.stringify([data.name, data.first, data.keys, data.headings, data.rows]);
    if (layout !== this.layout) this.build(data);
    this.layout = layout;
    this.inputs.forEach((input, i) => {
      if (!input.typing && !input.waiting) input.value = data.cells[i];
      input.ariaInvalid = data.marked[Math.floor(i / data.headings.length)];
    });
    this.complaint.textContent = data.complaint;
    this.tools.hidden = !data.mendable;
    this.pager.hidden = data.pages < 2;
    this.place.textContent = `${data.page + 1} of ${data.pages.toLocaleString("en")}`;
    this.pager.firstChild.disabled = data.page === 0;
    this.pager.lastChild.disabled = data.page === data.pages - 1;
  }

  build({ name, first, keys, headings, rows }) {
    const where = (states) => states.map((state, i) => `${keys[i]} = ${state}`);
    const labels = rows.flatMap((states) => headings.map((heading) => [heading, ...where(states)].join(", ")));
    this.inputs = labels.map((label, i) => this.input(label, name, first + i));
    const entries = (row) => this.inputs.slice(row * headings.length, (row + 1) * headings.length);
    const line = (states, row) => make("tr", {}, ...[...states, ...entries(row)].map((cell) => make("td", {}, cell)));
    const head = make("tr", {}, ...[...keys, ...headings].map((text) => make("th", {}, text)));
    this.table.replaceChildren(make("thead", {}, head), make("tbody", {}, ...rows.map(line)));
  }

  // What is being typed, or is on its way to Python, is never written over.
  input(ariaLabel, name, cell) {
    const input = make("input", { ariaLabel, autocomplete: "off", spellcheck: false, waiting: 0 });
    const commit = async () => {
      if (!input.typing) return;
      input.typing = false;
      input.waiting += 1;
      await this.send("type", { name, cell, text: input.value });
      input.waiting -= 1;
      this.show(this.data);
    };
    input.oninput = () => Object.assign(input, { typing: true });
    input.onfocus = () => input.select();
    input.onblur = commit;
    input.onkeydown = (event) => {
      const width = this.data.headings.length;
      const by = { Enter: width, ArrowDown: width, ArrowUp: -width }[event.key];
      if (event.key === "Escape") {
        input.typing = false;
        this.show(this.data);
      } else if (by && !event.isComposing) {
        commit();
        if (event.shiftKey || event.ctrlKey || event.metaKey) return; // A notebook runs its cell.
        event.preventDefault();
        this.inputs[this.inputs.indexOf(input) + by]?.focus();
      }
    };
    return input;
  }
}
