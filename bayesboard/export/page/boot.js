// The page's first script. Each part of the page is handed to it, gzipped and in Base64, by a script of its own.
{
  const parts = new Map();
  const slot = (name) => parts.get(name) ?? parts.set(name, Promise.withResolvers()).get(name);

  // The worker gets this function too, so that the engine is unpacked there.
  const unpack = (packed) => {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i += 1) bytes[i] = text.charCodeAt(i);
    return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  };
  const fail = (textContent) => Object.assign(document.getElementById("status"), { textContent, className: "alarm" });

  window.bayesboard = {
    unpack,
    fail,
    supply: (name, packed) => slot(name).resolve(packed),
    lack: (address) => fail(`This page needs ${address.split("/").slice(-2).join("/")} beside it. Copy the whole folder. From disk, a sandboxed frame cannot load it.`),
    packed: (name) => slot(name).promise,
    text: async (name) => new Response(unpack(await slot(name).promise)).text(),
  };

  (async () => {
    const source = new Blob([await window.bayesboard.text("page.js")], { type: "text/javascript" });
    await (await import(URL.createObjectURL(source))).default(window.bayesboard);
  })().catch((error) => fail(`This page could not start. It needs a browser from 2025 or later. (${error.message})`));
}
