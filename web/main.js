// Checks the browser, loads the app, and starts it.

import { showCrash, showTrouble } from "./cover.js";
import { setJobRunner } from "./host.js";
import { learnLocks } from "./storage.js";

async function start() {
  const drawing = document.createElement("canvas").getContext("webgl2");
  if (!drawing) {
    return showTrouble("chaselab draws with WebGL2, which this browser lacks or has turned off. Turn on its graphics acceleration, or try another browser.");
  }
  drawing.getExtension("WEBGL_lose_context")?.loseContext();
  if (!globalThis.WebAssembly?.Suspending) {
    return showTrouble("This browser is too old for chaselab. It needs Chrome or Edge 137, Firefox 153, Safari 27, or later.");
  }
  try {
    const [app, module] = await Promise.all([import("./chaselab.js"), download(), learnLocks()]);
    setJobRunner(() => app.runJob().catch(showCrash));
    addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && showCrash(event.error));
    await app.default({ module_or_path: module });
  } catch (error) {
    showTrouble("chaselab could not be loaded.", error);
  }
}

// It is compiled as it arrives, whatever type the server gives it.
async function download() {
  const response = await fetch(new URL("chaselab_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bar = document.querySelector("progress");
  // A server that compresses states the wrong length for this.
  bar.max = document.querySelector("script[data-bytes]").dataset.bytes;
  const counted = new TransformStream({
    transform(chunk, out) {
      bar.value += chunk.length;
      out.enqueue(chunk);
    },
  });
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counted), { headers: { "Content-Type": "application/wasm" } }));
}

start();
