// Sets the formulas that export/prose.py marks. KaTeX is large, so it is loaded only when there is one.
const OPTIONS = { throwOnError: false, strict: "ignore", maxSize: 50 };

export async function typeset(element) {
  const formulas = element.querySelectorAll(".tex:not([data-set])");
  if (!formulas.length) return;
  const { default: katex, sheet } = await import("../vendor/katex.js");
  // A shadow root does not see the document's rules, and only the document can hold fonts.
  for (const root of [document, element.getRootNode()]) {
    if (root.adoptedStyleSheets?.includes(sheet) === false) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
  for (const formula of formulas) {
    if (formula.hasAttribute("data-set")) continue;
    formula.toggleAttribute("data-set");
    katex.render(formula.textContent, formula, { ...OPTIONS, displayMode: formula.classList.contains("display") });
  }
  await document.fonts.ready;
  for (const formula of formulas) fit(formula);
}

// A fraction cannot break across lines, so one that is too wide is set smaller. Past a point, it scrolls.
function fit(formula) {
  const widest = Math.max(...[...formula.querySelectorAll(".base")].map((piece) => piece.offsetWidth));
  const room = formula.parentElement?.clientWidth;
  if (room && widest > room) formula.style.fontSize = `${Math.max(60, Math.floor((98 * room) / widest))}%`;
}
