// The box in which Predict takes a guess. Python judges it.
import { button, fill, make } from "./dom.js";

export class Quiz {
  input = make("input", { autocomplete: "off", spellcheck: false });
  verdict = make("p", { className: "verdict", role: "status" });
  heading = make("div", { className: "asked" });

  // `guess(text)` promises a verdict.
  constructor({ guess, reveal }) {
    const check = async () => {
      const { label } = this;
      const verdict = this.input.value.trim() && (await guess(this.input.value));
      if (verdict && verdict.tone !== "right" && label === this.label) this.say(verdict);
    };
    // Not a form, which a sandboxed frame would not submit.
    this.input.onkeydown = ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) check();
    };
    this.check = button("Check", check, { className: "primary" });
    this.form = make("div", { className: "guess" }, this.input, this.check, button("Reveal", reveal));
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

// The box beside the graph, with a choice of questions.
export class QuizPanel {
  choosing = 0; // Choices that Python has yet to answer. Until it does, the user's own stands.

  constructor(send) {
    const about = (type, fields) => send(type, { key: choice.value, ...fields });
    const onchange = async () => {
      this.box.show({ label: choice.selectedOptions[0].label, example: this.data.example });
      this.choosing += 1;
      await about("ask");
      this.choosing -= 1;
      this.show(this.data);
    };
    const choice = make("select", { ariaLabel: "Question", onchange });
    this.box = new Quiz({ guess: (text) => about("guess", { text }), reveal: () => about("give-up") });
    this.box.heading.append("Predict", choice, button("Reveal all", () => about("reveal-all"), { className: "quiet" }));
    [this.choice, this.element] = [choice, this.box.element];
    this.element.hidden = true;
  }

  show(data) {
    this.data = data;
    if (this.choosing) return;
    this.element.hidden = !data.asked;
    if (data.asked) fill(this.choice, data.options, data.asked);
    this.box.show(data);
  }
}
