// One view of a board in a notebook. It keeps to anywidget's documented API, which every notebook provides.

const PATIENCE = 1500; // Milliseconds.
const WAITING = "Waiting for the kernel. If it has been restarted, run this cell again.";
const GONE = "This board's kernel has gone. Run this cell again.";

// The canvas reads these as text. Registered, they come to it as plain colours, however a theme spells them.
function registerColours() {
  for (const part of ["ink", "paper", "border"]) {
    CSS.registerProperty({ name: `--board-${part}`, syntax: "<color>", inherits: true, initialValue: "gray" });
  }
}

// The board's code is large, so all the boards on a page share it. Any kernel that is alive can supply it.
function sharedCode(stamp) {
  if (!globalThis.bayesboardCode) registerColours();
  globalThis.bayesboardCode ??= new Map();
  const shared = globalThis.bayesboardCode;
  if (!shared.has(stamp)) {
    const code = {};
    const link = (text) => import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
    code.module = new Promise((resolve) => Object.assign(code, { supply: resolve })).then(link);
    shared.set(stamp, code);
  }
  return shared.get(stamp);
}

// A notebook takes bare letters for commands, and Ctrl+Z for its own undo. Saving and running stay its own.
function keepKey(event) {
  const commanding = event.ctrlKey || event.metaKey;
  const theirs = event.key === "Enter" ? commanding || event.shiftKey : commanding && event.key === "s";
  if (!theirs) event.stopPropagation();
}

function render({ model, el }) {
  const part = (className) => Object.assign(document.createElement("div"), { className });
  const [frame, still, status] = ["bayesboard-live", "still", "status"].map(part);
  still.innerHTML = model.get("_still");
  status.role = "status";
  frame.append(still, status);
  el.append(frame);
  frame.addEventListener("keydown", keepKey);
  frame.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation()); // It would select cells.

  const code = sharedCode(model.get("_stamp"));
  let [board, timer, removed] = [];
  const expectReply = () => {
    timer ??= setTimeout(() => Object.assign(status, { textContent: WAITING }), PATIENCE);
  };
  const post = (message) => {
    try {
      model.send(message);
      expectReply();
    } catch {
      status.textContent = GONE;
    }
  };
  const receive = (reply) => {
    if (reply.code) code.supply(reply.code);
    board?.receive(reply);
    if (board?.parts.graph) still.remove();
    if (board && reply.edited?.[0] === board.client) {
      model.set("_edited", reply.edited.join());
      model.save_changes();
    }
    clearTimeout(timer);
    [timer, status.textContent] = [null, ""];
    if (!board || board.waiting.size) expectReply();
  };
  const resize = () => frame.style.setProperty("--board-height", `${model.get("height")}px`);
  resize();
  model.on("msg:custom", receive);
  model.on("change:height", resize);

  // Another board may have asked already, though perhaps of a kernel that has gone.
  const asking = setTimeout(() => post({ type: "code" }), code.asked ? PATIENCE : 0);
  code.asked = true;
  code.module.then(({ default: Board }) => {
    clearTimeout(asking);
    if (!removed) board = new Board(frame, { post });
    frame.board = board; // For tests and benchmarks.
  });

  return () => {
    removed = true;
    for (const pending of [asking, timer]) clearTimeout(pending);
    model.off("msg:custom", receive);
    model.off("change:height", resize);
    board?.destroy();
    frame.remove();
  };
}

export default { render };
