// The line to the worker. Messages wait here until it has started, so none is lost.
const PARTS = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip", "packages.zip", "document", "ahead"];

const address = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

export class Engine {
  last = 0;
  waiting = new Map();

  // `parts` is from boot.js. `onReply` hears of all but the answers to `ask`.
  constructor(parts, onReply) {
    this.worker = parts.text("worker.js").then((source) => {
      // From disk, only a data: address makes a worker.
      const start = `import start from ${JSON.stringify(address(source))}; start(${parts.unpack});`;
      const worker = new Worker(address(start), { type: "module" });
      worker.onerror = ({ message }) => onReply({ failure: message ?? "This browser would not start it." });
      worker.onmessage = ({ data }) => {
        const reply = JSON.parse(data);
        if (reply.to?.[0] !== "page") return onReply(reply);
        this.waiting.get(reply.to[1])(reply.answer);
        this.waiting.delete(reply.to[1]);
      };
      for (const name of PARTS) parts.packed(name).then((packed) => worker.postMessage({ name, packed }));
      return worker;
    });
  }

  async post(message) {
    (await this.worker).postMessage(JSON.stringify(message));
  }

  // About the page as a whole.
  ask(type, fields = {}) {
    const number = ++this.last;
    this.post({ type, fields, client: "page", number });
    return new Promise((resolve) => this.waiting.set(number, resolve));
  }
}
