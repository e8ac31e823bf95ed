// Keeps the view. It travels apart from the document, so that a step does not send a large model again.
import { store } from "./store.js";

export default function ({ data }) {
  // A run may send it before its page and again after, and the two need not be handled in that order.
  if (data.session === store.view?.session && data.revision < store.view.revision) return;
  store.takeView(data);
}
