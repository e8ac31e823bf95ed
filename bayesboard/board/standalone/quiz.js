// The box in which Predict takes a guess. Python judges it.
import { button, make } from "./dom.js";

export class Quiz {
  input = make("input", { autocomplete: "off", spellcheck: false });
  check = make("button", { className: "primary" }, "Check");
  verdict = make("p", { className: "verdict", role: "status" });
  heading = make("div", { className: "asked" });

  // `guess(text)` promises a verdict.
  constructor({ guess, reveal }) {
    const onsubmit = async (event) => {
      event.preventDefault();
      const { label } = this;
      const verdict = this.input.value.trim() && (await guess(this.input.value));
      if (verdict && verdict.tone !== "right" && label === this.label) this.say(verdict);
    };
    this.form = make("form", { onsubmit }, this.input, this.check, button("Reveal", reveal));
    this.element = make("div", { className: "quiz" }, this.heading, this.form, this.verdict);
  }

  // With no `example`, there is no answer to guess. Once it is over, `outcome` is what was guessed right, if anything.
  show({ label, example, outcome }) {
    const over = typeof outcome === "string";
    if (label === this.label && over === this.form.hidden) return;
    this.label = label;
    Object.assign(this.input, { value: "", placeholder: example ?? "", ariaLabel: `Predict ${label}`, hidden: !example });
    [this.check.hidden, this.form.hidden] = [!example, over];
    this.say(outcome ? { tone: "right", word: "Right:", advice: outcome } : {});
  }

  say({ tone = "", word = "", advice = "" }) {
    this.verdict.dataset.tone = tone;
    this.verdict.replaceChildren(...(tone ? [make("b", {}, word), ` ${advice}`] : []));
  }
}
