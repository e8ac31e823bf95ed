// A scene's title, note and place as a Streamlit component. In the Present menu it has only the note.
import { typeset } from "../../board/recorded/tex.js";
import { present } from "../../runtime/keys.js";

// The page below has the rest of the window.
const measure = new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.height) document.documentElement.style.setProperty("--heading", `${contentRect.height}px`);
});

function showPlace(part, { title, index, count, score }) {
  part("header").hidden = false;
  part("h1").textContent = title;
  part(".place").textContent = `${index + 1} / ${count}`;
  part(".score").textContent = score;
  part("[name=previous]").disabled = index === 0;
  part("[name=next]").disabled = index === count - 1;
  part("nav").onclick = ({ target, detail }) => {
    const button = target.closest("button:enabled");
    if (detail) button?.blur(); // Or the next arrow key would draw a ring around it.
    if (button) present(button.name);
  };
}

export default function ({ data, parentElement }) {
  const part = (selector) => parentElement.querySelector(selector);
  const note = part(".note");
  if (note.source !== data.note) {
    note.innerHTML = note.source = data.note; // Made safe by export/prose.py.
    note.scrollTop = 0;
    typeset(note);
  }
  if (data.place) {
    if (data.place.index !== parentElement.index) parentElement.host.scrollIntoView({ block: "end" });
    parentElement.index = data.place.index;
    document.documentElement.classList.toggle("noted", Boolean(data.note));
    showPlace(part, data.place);
    measure.disconnect();
    measure.observe(parentElement.host);
  } else document.querySelector(".st-key-scene-list label:has(:checked)")?.scrollIntoView({ block: "nearest" });
}
