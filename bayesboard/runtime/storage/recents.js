// The list of recent documents: those in the browser's storage, and any that only this tab holds.
import { bus } from "../bus.js";
import { store } from "./store.js";

export default function ({ parentElement }) {
  const list = parentElement.querySelector("ul");
  const template = parentElement.querySelector("template");

  const row = ({ title, summary }, note, open, remove) => {
    const item = template.content.firstElementChild.cloneNode(true);
    // The second click of a double-click would fall on whatever has moved under the pointer.
    const on = (name, action) => item.querySelector(name).addEventListener("click", (event) => event.detail > 1 || action());
    const ask = (asking) => {
      item.classList.toggle("asking", asking);
      item.querySelector(asking ? ".keep" : ".remove").focus();
    };
    item.querySelector("b").textContent = title;
    item.querySelector("small").textContent = `${summary} · ${note}`;
    item.querySelector(".open").disabled = item.querySelector(".remove").hidden = !open;
    on(".open", open);
    on(".remove", () => ask(true));
    on(".keep", () => ask(false));
    on(".confirm", () => {
      remove();
      bus.saveAgain();
    });
    return item;
  };

  const saved = (entry) => {
    if (entry.id === store.places.get(store.open)?.id && !store.held.get(store.open).failure) return row(entry, "open now");
    const time = new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return row(entry, time, () => bus.send("reopen", { saved: store.read(entry.id) }), () => store.remove(entry.id));
  };

  const unsaved = (save) => {
    const { slot, body } = save;
    if (slot === store.open) return row(save, "open now, not saved");
    return row(save, "not saved", () => bus.send("reopen", { saved: { slot, body } }), () => {
      store.held.delete(slot);
      bus.send("taken", { slots: [slot] });
    });
  };

  let drawn;
  bus.onSaved = () => {
    if (!list.isConnected) return;
    const [held, entries] = [store.unsaved().reverse(), store.entries()];
    const stamp = JSON.stringify([store.open, held.map(({ slot, title }) => [slot, title]), entries]);
    if (stamp !== drawn) list.replaceChildren(...held.map(unsaved), ...entries.map(saved));
    drawn = stamp;
  };
  bus.onSaved();
}
