// localStorage has an entry for every document that was worked on; sessionStorage has this tab's own, for a reload.
//
// Each opening of a document has a slot. It may write only to an entry that it made or was opened from, and only
// while that entry holds what this tab last saw there. Otherwise it takes a new entry, so nothing else is overwritten.
import { bus } from "../bus.js";

bus.store ??= {
  held: new Map(), // slot -> Python's save of the open document, or of an earlier one that has no entry yet.
  places: new Map(), // slot -> { id, body, time } of its entry, as this tab last read or wrote it.
  listed: new Set(), // The slots that Python still sends.
  open: null, // A slot.
  view: null, // Python's latest: { text, slot, session, revision }.

  // Reading

  fetch(area, key) {
    try {
      return window[area].getItem(`bayesboard:${key}`);
    } catch {
      return null; // Storage is switched off; the first save says so.
    }
  },
  body(id) {
    return this.fetch("localStorage", `body:${id}`);
  },
  entries() {
    const prefix = "bayesboard:about:";
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(prefix))
        .map((key) => ({ ...JSON.parse(localStorage.getItem(key)), id: key.slice(prefix.length) }))
        .sort((a, b) => b.time - a.time);
    } catch {
      return [];
    }
  },
  unsaved() {
    return [...this.held.values()].filter((save) => save.failure);
  },
  newId: () => Math.random().toString(36).slice(2),

  // A new opening of an entry.
  read(id) {
    const [slot, body] = [this.newId(), this.body(id)];
    if (body === null) return null;
    this.places.set(slot, { id, body });
    return { slot, body, view: this.fetch("localStorage", `view:${id}`) };
  },
  // The document that this tab had open, before a reload or a restart of the server.
  readOwn() {
    if (!this.open) {
      const [own, earlier] = ["own", "unsaved"].map((key) => JSON.parse(this.fetch("sessionStorage", key)));
      for (const save of earlier ?? []) this.held.set(save.slot, save);
      if (own?.body) {
        this.open = this.newId();
        this.held.set(this.open, { title: "Untitled", summary: "", ...own, slot: this.open, time: Date.now() });
        if (this.body(own.id) === own.body) this.places.set(this.open, { id: own.id, body: own.body });
      }
    }
    return this.held.get(this.open);
  },
  readView() {
    return this.view?.text ?? this.fetch("sessionStorage", "view");
  },
  readConstraints() {
    this.constraints ??= this.withOthers(this.fetch("sessionStorage", "constraints"));
    return this.constraints;
  },
  // This tab's typed constraints, then those from other tabs that it has never had. See editor/setups/count.py.
  withOthers(own) {
    const texts = (joined) => joined?.split("\x1e") ?? [];
    const known = new Set([...texts(own), ...texts(this.constraints)]);
    const all = [...texts(own), ...texts(this.fetch("localStorage", "constraints")).filter((text) => !known.has(text))];
    return all.length ? all.join("\x1e") : null;
  },

  // Writing

  // Python's saves: of the documents that were just left, then of the open one. Says whether any is new.
  take(saves) {
    const before = this.open;
    const changed = saves.filter(({ slot, body }) => this.held.get(slot)?.body !== body);
    changed.forEach((save, order) => {
      const edited = this.held.has(save.slot) || this.places.has(save.slot);
      this.held.set(save.slot, { ...save, edited, time: Date.now() + order });
    });
    this.open = saves.at(-1).slot;
    this.listed = new Set(saves.map(({ slot }) => slot));
    return changed.length > 0 || this.open !== before;
  },
  // Gives each document an entry, or else notes the name of its failure. Throws if a reload would lose one.
  write() {
    for (const save of this.held.values()) {
      try {
        save.failure = save.body ? this.keep(save) : "TooLarge";
      } catch (error) {
        save.failure = error.name;
      }
      if (!save.failure && !this.listed.has(save.slot)) this.held.delete(save.slot);
    }
    const own = { ...this.held.get(this.open), id: this.places.get(this.open)?.id };
    const unsaved = this.unsaved().filter(({ slot, body }) => body && slot !== this.open);
    // A failed write must not leave older work to be restored.
    for (const key of ["own", "unsaved"]) sessionStorage.removeItem(`bayesboard:${key}`);
    if (this.view) sessionStorage.removeItem("bayesboard:view"); // The work has first call on the room.
    sessionStorage.setItem("bayesboard:own", JSON.stringify(own));
    if (unsaved.length) sessionStorage.setItem("bayesboard:unsaved", JSON.stringify(unsaved));
    this.writeView();
  },
  // For a reload, and beside the document's entry if it has one. A view never makes an entry, or moves one up the list.
  writeView() {
    if (!this.view) return;
    const { text, slot } = this.view;
    const place = this.places.get(slot);
    try {
      sessionStorage.setItem("bayesboard:view", text);
      if (place && this.body(place.id) === place.body) localStorage.setItem(`bayesboard:view:${place.id}`, text);
    } catch {
      // Storage that is full or switched off is reported when work is refused.
    }
  },
  keep({ slot, body, pristine, edited, title, summary, time }) {
    let place = this.places.get(slot);
    const stored = place ? this.body(place.id) : null;
    if (place?.body === body && stored === null) return; // Deleted in another tab, and not edited since.
    if (stored === null || (stored !== place.body && stored !== body)) {
      // Examples are always to be had, and a file or link that is opened again is not listed twice.
      if (pristine || (!edited && !place && this.entries().some(({ id }) => this.body(id) === body))) {
        this.places.delete(slot);
        return;
      }
      place = { id: this.newId() };
    } else if (stored === body && place.time === time) return;
    this.writeBoth([`body:${place.id}`, body], [`about:${place.id}`, JSON.stringify({ title, summary, time })]);
    this.places.set(slot, { id: place.id, body, time });
  },
  // Or neither. The item that grows more goes first, since a full store always lets it shrink back.
  writeBoth(...items) {
    const growth = ([key, text]) => text.length - (this.fetch("localStorage", key)?.length ?? 0);
    const [[key, text], [otherKey, otherText]] = items.sort((a, b) => growth(b) - growth(a));
    const before = this.fetch("localStorage", key);
    localStorage.setItem(`bayesboard:${key}`, text);
    try {
      localStorage.setItem(`bayesboard:${otherKey}`, otherText);
    } catch (error) {
      if (before === null) localStorage.removeItem(`bayesboard:${key}`);
      else localStorage.setItem(`bayesboard:${key}`, before);
      throw error;
    }
  },
  remove(id) {
    localStorage.removeItem(`bayesboard:view:${id}`);
    localStorage.removeItem(`bayesboard:body:${id}`);
    localStorage.removeItem(`bayesboard:about:${id}`); // Last, since other tabs take it to mean that there is room.
  },
  writeConstraints(text) {
    if (text === null || text === this.constraints) return;
    sessionStorage.setItem("bayesboard:constraints", text);
    localStorage.setItem("bayesboard:constraints", this.withOthers(text));
    this.constraints = text;
  },
};

export const store = bus.store;
