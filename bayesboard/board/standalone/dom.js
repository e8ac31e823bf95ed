// A string among the children is always text, never markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, label);

export function fill(select, options, value) {
  if (options !== select.listed) select.replaceChildren(...options.map(([key, title]) => new Option(title, key)));
  Object.assign(select, { listed: options, value });
}

export function shadowOf(element, ...styles) {
  const root = element.attachShadow({ mode: "open" });
  root.append(make("style", {}, styles.join("")));
  return root;
}
