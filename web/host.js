// What the app asks of the page. `src/platform/web.rs` is the other side.

import { downloadFile } from "./download.js";
import { canStore, describe, getStorageError, isStored, listUnstoredScripts, put, read, renameScript } from "./storage.js";

export { copyToClipboard, takePastedText } from "./clipboard.js";
export { showApp, showCrash, showStartupError, takeCrash } from "./cover.js";
export { downloadFile } from "./download.js";
export { setTextInput } from "./keyboard.js";
export { isStoragePersistent } from "./persistence.js";
export { canStore, describe, discardUnstoredVersion, getStorageError, list, lock, read, remove, unlock } from "./storage.js";

// Background work. A message comes after any input and drawing, and unlike a timer it is not held back.

export let startJob;
export const setJobRunner = (runner) => (startJob = runner);
export const milliseconds = () => performance.now();

const waiting = [];
const turns = new MessageChannel();
turns.port1.onmessage = () => waiting.shift()();

export function nextTurn() {
  turns.port2.postMessage(null);
  return new Promise((resume) => waiting.push(resume));
}

// Files going out.

export function write(name, bytes) {
  const failure = put(name, bytes);
  if (!isStored(name)) downloadFile(name, read(name));
  return failure;
}

// Files coming in. What the app has yet to take waits in `inbox`.

const MAX_FILE_BYTES = 64 << 20;
const inbox = { warning: canStore() ? undefined : "This browser stores nothing for this site, so download your work before you leave." };

let wake = () => {};
export const onNews = (callback) => (wake = callback);
["hashchange", "persistencechange", "storage"].forEach((news) => addEventListener(news, () => wake()));

// The app polls files on a timer, which may not be due in the frame that a storage event wakes.
const FILE_POLL_DELAY_MILLISECONDS = 300;
addEventListener("storage", () => setTimeout(() => wake(), FILE_POLL_DELAY_MILLISECONDS));

function deliver(news) {
  Object.assign(inbox, news);
  wake();
}

const warn = (text) => (inbox.warning = [inbox.warning, text].filter(Boolean).join("\n"));

function take(key) {
  const value = inbox[key];
  delete inbox[key];
  return value;
}

export const takePicked = () => take("picked");
export const takeDropped = () => take("dropped") ?? [];
export const takeWarning = () => take("warning");

async function bringIn(files) {
  const names = [];
  for (const file of files) {
    try {
      const bytes = new Uint8Array(file.size > MAX_FILE_BYTES ? 0 : await file.arrayBuffer());
      if (isStored(file.name) && file.size > 1 << 20) throw new Error("it is larger than the limit of 1 MiB");
      setAside(file.name, bytes);
      put(file.name, bytes, file.size);
      if (getStorageError(file.name) === "full") warn(`${file.name} is open, but not saved: the browser's storage for this site is full.`);
      names.push(file.name);
    } catch (error) {
      warn(`${file.name}: ${error.message}`);
    }
  }
  return names;
}

// A stored script may be the only copy there is.
function setAside(name, newer) {
  const old = isStored(name) && read(name);
  if (!old || old.join() === newer.join()) return;
  let [aside, nth] = [name, 1];
  while (describe(aside)) aside = name.replace(/(?=\.rhai$)/i, `_${++nth}`);
  renameScript(name, aside);
  warn(`You had another ${name} here, which is now called ${aside}.`);
}

export function pickFiles(accept) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  input.onchange = input.oncancel = async () => deliver({ picked: await bringIn([...input.files]) });
  try {
    input.showPicker();
  } catch {
    Object.assign(inbox, { picked: [], warning: "The browser did not open its file picker. Try again, or drop the file on the page." });
  }
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  event.preventDefault();
  deliver({ dropped: await bringIn([...event.dataTransfer.files]) });
});

// Links.

export const site = () => location.href.split("#")[0];

// It leaves the address bar, or a reload would put it in the place of what has been done since.
export function takeLink() {
  const link = location.hash;
  if (!link) return;
  history.replaceState(history.state, "", site());
  return link;
}

// The rest of the page.

export function announce(topic, text) {
  const output = document.getElementById(topic);
  if (output.textContent !== text) output.textContent = text;
}

let isUnstored = false;
export const setUnstored = (now) => (isUnstored = now);
addEventListener("beforeunload", (event) => {
  if (isUnstored || listUnstoredScripts().length > 0) event.preventDefault();
});
