// What covers the app while it loads, and once it has stopped.

import { downloadFile } from "./download.js";
import { canStore, listUnstoredScripts, read } from "./storage.js";

const cover = document.querySelector("#cover");
const canvas = document.querySelector("#app");
let isInTrouble = false;

export function showApp() {
  cover.hidden = !isInTrouble;
  canvas.focus();
}

// The first trouble is the cause of any others.
export function showTrouble(message, cause = "") {
  if (isInTrouble) return;
  isInTrouble = true;
  cover.querySelector("p").textContent = message;
  cover.querySelector("pre").textContent = cause;
  cover.querySelector("progress").hidden = true;
  cover.querySelector("button").hidden = cover.hidden = false;
}

export const showStartupError = (cause) => showTrouble("chaselab could not open its window.", cause);

export function showCrash(cause) {
  const unstoredNames = listUnstoredScripts();
  let advice = "A reload brings back your scripts and your scenario, as they were last saved in this browser.";
  if (unstoredNames.length > 0) {
    advice = "Download the scripts that the browser has not saved, before you reload.";
  } else if (!canStore()) {
    advice = "This browser stores nothing for this site, so a reload starts afresh.";
  }
  showTrouble(`chaselab has crashed. ${advice}`, cause);
  cover.querySelector("#downloads").replaceChildren(...unstoredNames.map(createDownloadButton));
  // It may have been the scenario's doing, so next time that is offered and not opened.
  history.replaceState({ hasCrashed: true }, "");
}

function createDownloadButton(name) {
  const onclick = () => downloadFile(name, read(name));
  return Object.assign(document.createElement("button"), { textContent: `Download ${name}`, onclick });
}

export function takeCrash() {
  const hasCrashed = history.state?.hasCrashed ?? false;
  history.replaceState(null, "");
  return hasCrashed;
}

cover.querySelector("button").onclick = () => location.reload();
canvas.addEventListener("webglcontextlost", () => showCrash("the browser took its graphics away"));
