// Help as a Streamlit component. It asks nothing of the server, which may be out of reach by then.
import pages from "../../board/vendor/help.js";
import { listenToMenus } from "./menus.js";

export default function ({ data, parentElement, setTriggerValue }) {
  listenToMenus(); // Help is the one part of the shell that every page has, presented or not.
  const [dialog, words] = ["dialog", ".words"].map((selector) => parentElement.querySelector(selector));
  const [open, again, close] = parentElement.querySelectorAll("button");
  open.classList.toggle("discreet", data.discreet);
  again.hidden = data.presenting;
  open.onclick = ({ detail }) => {
    if (detail) open.blur(); // Or the focus would come back to it, and Space would open Help again.
    if (words.page !== data.page) [words.page, words.innerHTML] = [data.page, `<style>${pages.style}</style>${pages.articles[data.page]}`];
    dialog.setAttribute("role", "dialog"); // By this, runtime/keys.js leaves it its keys.
    dialog.showModal();
  };
  dialog.onclick = ({ target }) => {
    if ([dialog, again, close].includes(target)) dialog.close(); // The dialog itself is hit only on its backdrop.
    if (target === again) setTriggerValue("again", true);
  };
}
