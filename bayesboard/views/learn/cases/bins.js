// A histogram with the edges of its bins to drag. Python hears where they come to rest.
const REST_MS = 400; // Between keys.
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };

function element(className, ...children) {
  const made = Object.assign(document.createElement("div"), { className });
  made.append(...children);
  return made;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const drawn = JSON.stringify(data);
  if (parentElement.drawn === drawn) return;
  parentElement.drawn = drawn;
  const [bars, layer] = [".bars", ".edges"].map((name) => parentElement.querySelector(name));
  const [low, high] = data.ends;
  const edges = [...data.edges];
  const focused = [...layer.children].indexOf(parentElement.activeElement);
  let resting;
  const tell = () => setTriggerValue("edges", { column: data.column, edges });

  const handle = (_, i) => {
    const label = document.createElement("span");
    const edge = Object.assign(element("edge", label), { tabIndex: 0, role: "slider", ariaLabel: `Edge ${i + 1}` });
    Object.assign(edge, { ariaValueMin: low, ariaValueMax: high });
    const show = () => {
      edge.style.left = `${(100 * (edges[i] - low)) / (high - low)}%`;
      label.textContent = edge.ariaValueNow = edges[i];
    };
    const move = (to) => {
      const within = Math.max((edges[i - 1] ?? low) + data.step, Math.min(to, (edges[i + 1] ?? high) - data.step));
      edges[i] = Number((Math.round(within / data.step) * data.step).toPrecision(12));
      show();
    };
    edge.onpointerdown = (event) => edge.setPointerCapture(event.pointerId);
    edge.onpointermove = (event) => {
      const { left, width } = bars.getBoundingClientRect();
      if (edge.hasPointerCapture(event.pointerId)) move(low + ((event.clientX - left) / width) * (high - low));
    };
    edge.onlostpointercapture = tell;
    edge.onkeydown = (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      event.stopPropagation();
      move(edges[i] + KEYS[event.key] * data.step);
      clearTimeout(resting);
      resting = setTimeout(tell, REST_MS);
    };
    show();
    return edge;
  };

  bars.replaceChildren(...data.bars.map(() => element("")));
  for (const [i, share] of data.bars.entries()) bars.children[i].style.height = `${100 * share}%`;
  for (const [i, end] of parentElement.querySelectorAll(".ends span").entries()) end.textContent = data.labels[i];
  layer.replaceChildren(...edges.map(handle));
  layer.children[focused]?.focus();
}
