// The stage as a Streamlit component.
import { whenRemoved } from "../runtime/compat.js";
import { enter, player, stage } from "./transport.js";

// It is told how much of the window lies below its top, however far the page is scrolled.
function measure() {
  let top = 0;
  for (let box = stage.element.getRootNode().host; box; box = box.offsetParent) top += box.offsetTop;
  stage.element.style.setProperty("--room", `${innerHeight - top}px`);
}

let played; // A presentation asks for a run to be played, and it is played once.

const page = new ResizeObserver(measure);
addEventListener("resize", measure);

export default function ({ data, parentElement }) {
  enter(data.name);
  if (stage.element.parentNode !== parentElement) {
    parentElement.append(stage.element);
    page.disconnect();
    // Whatever moves it changes the size of something that it lies in.
    for (let box = parentElement.host; box; box = box.parentElement) page.observe(box);
  }
  stage.element.toggleAttribute("data-presenting", data.presenting);
  player.load(data.source);
  if (data.play && data.name !== played && !player.state.playing) player.press("play");
  if (data.play) played = data.name;
  return whenRemoved(parentElement, () => stage.element.isConnected || player.load(null));
}
