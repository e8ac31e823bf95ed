// Runs board/standalone/reader.py in Pyodide, away from the page's thread. engine.js sends the parts, then messages.
export default function (unpack) {
  const parts = new Map();
  const slot = (name) => parts.get(name) ?? parts.set(name, Promise.withResolvers()).get(name);
  const part = (name) => slot(name).promise.finally(() => parts.delete(name));
  const text = async (name) => (await part(name)).text();
  const module = async (name) => import(`data:text/javascript,${encodeURIComponent(await text(name))}`);

  // Pyodide asks for its files by address.
  globalThis.fetch = (address) => part(String(address).split("/").at(-1));

  async function start() {
    const { loadPyodide } = await module("pyodide.mjs");
    const createPyodideModule = async (settings) => (await module("pyodide.asm.mjs")).default(settings);
    const env = { PYTHONDONTWRITEBYTECODE: "1" };
    const pyodide = await loadPyodide({ createPyodideModule, indexURL: "file:///", env });
    pyodide.unpackArchive(await (await part("packages.zip")).arrayBuffer(), "zip");
    const { Reader } = pyodide.pyimport("bayesboard.board.standalone.reader");
    return Reader(await text("document"), await text("ahead"));
  }

  const report = (error) => postMessage(JSON.stringify({ failure: String(error.message ?? error).trim() }));
  const started = start();
  started.catch(report);

  addEventListener("message", async ({ data }) => {
    if (data.packed) {
      const body = new Response(unpack(data.packed), { headers: { "Content-Type": "application/wasm" } }).blob();
      return slot(data.name).resolve(body.then((blob) => new Response(blob)));
    }
    const reader = await started;
    try {
      for (const reply of reader.receive(data)) postMessage(reply);
    } catch (error) {
      report(error);
    }
  });
}
