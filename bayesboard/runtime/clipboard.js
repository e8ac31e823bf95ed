// Browsers have navigator.clipboard only over HTTPS and on localhost. Streamlit's Copy buttons need it, and its table
// editor cannot paste without it. This stand-in lies on the prototype, as the real one does.
export function supplyClipboard() {
  if (navigator.clipboard) return;
  Navigator.prototype.clipboard = {
    async writeText(text) {
      const source = Object.assign(document.createElement("pre"), { textContent: text, style: "position: fixed; opacity: 0" });
      const asPlainText = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.body.append(source);
      getSelection().selectAllChildren(source);
      addEventListener("copy", asPlainText);
      const copied = document.execCommand("copy");
      removeEventListener("copy", asPlainText);
      source.remove();
      if (!copied) throw new DOMException("The browser refused to copy.", "NotAllowedError");
    },
  };
}
