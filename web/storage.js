// The page's files. Scripts and the folder `state` outlast it, in local storage. The rest are in memory.
//
// A script that local storage refuses stays in memory, where it shadows the stored version until a retry
// succeeds. Its entry then has `error`, and `baseTime`: the time of the stored version that it replaces.

import { requestPersistentStorage } from "./persistence.js";

const PREFIX = "chaselab:";
const passing = new Map();

const isScript = (name) => /\.rhai$/i.test(name);
export const isStored = (name) => isScript(name) || /^state\//i.test(name);

// A stored file is the time of its writing, a space, and a letter for each byte.
function stored(name) {
  const item = storage()?.getItem(PREFIX + name);
  const space = item?.indexOf(" ");
  return item && { time: Number(item.slice(0, space)), letters: item.slice(space + 1) };
}

// A browser that blocks storage throws on access to `localStorage`, or on its first read.
function storage() {
  try {
    localStorage.getItem(PREFIX);
    return localStorage;
  } catch {
    return null;
  }
}

export const canStore = () => storage() !== null;

export function describe(name) {
  const file = passing.get(name) ?? stored(name);
  return file ? Float64Array.of(file.time, file.length ?? file.letters.length) : undefined;
}

export function read(name) {
  if (passing.has(name)) return passing.get(name).bytes;
  const letters = stored(name)?.letters;
  return letters === undefined ? undefined : Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
}

export function list() {
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(PREFIX));
  return [...new Set([...keys.map((key) => key.slice(PREFIX.length)), ...passing.keys()])].sort();
}

// Returns an error message if the file is lost. A file that is too large to be read has a length, and no bytes.
export function put(name, bytes, length = bytes.length) {
  const time = Math.max(Date.now(), (describe(name)?.[0] ?? 0) + 1);
  const file = { time, bytes: bytes.slice(), length };
  if (isScript(name)) {
    const baseTime = passing.has(name) ? passing.get(name).baseTime : stored(name)?.time;
    passing.set(name, { ...file, baseTime });
    requestPersistentStorage();
  } else if (!isStored(name) || !canStore()) {
    passing.set(name, file);
  } else if (writeItem(name, encodeItem(file))) {
    return "the browser's storage for this site is full";
  }
  flushScripts();
}

export function remove(name) {
  passing.delete(name);
  storage()?.removeItem(PREFIX + name);
  flushScripts();
}

// Renames the stored and the unstored version. The stored one is moved, since a copy might not fit.
export function renameScript(name, newName) {
  const item = storage()?.getItem(PREFIX + name);
  if (item) {
    storage().removeItem(PREFIX + name);
    if (writeItem(newName, item)) {
      writeItem(name, item);
      throw new Error("a stored script has this name, and the browser's storage is too full to rename that script");
    }
  }
  if (passing.has(name)) {
    passing.set(newName, passing.get(name));
    passing.delete(name);
  }
}

const encodeItem = ({ time, bytes }) => `${time} ${new TextDecoder("utf-16le").decode(Uint16Array.from(bytes))}`;

// Returns "full" or "blocked" if local storage refuses `item`.
function writeItem(name, item) {
  try {
    localStorage.setItem(PREFIX + name, item);
  } catch (error) {
    return error.name === "QuotaExceededError" ? "full" : "blocked";
  }
}

export const listUnstoredScripts = () => [...passing.keys()].filter(isScript);

// Returns "blocked", "full" or "conflict" if the newest version of the script `name` is only in memory.
export const getStorageError = (name) => passing.get(name)?.error;

export const discardUnstoredVersion = (name) => void passing.delete(name);

// Moves scripts from memory to local storage, but never over a version that another tab has stored since.
function flushScripts() {
  for (const name of listUnstoredScripts()) {
    const file = passing.get(name);
    const storedTime = stored(name)?.time;
    const hasConflict = storedTime !== undefined && storedTime !== file.baseTime;
    file.error = hasConflict ? "conflict" : writeItem(name, encodeItem(file));
    if (!file.error) passing.delete(name);
  }
}

// Another tab may have freed space.
addEventListener("storage", flushScripts);

if (list().some(isScript)) requestPersistentStorage();

// Locks tell a tab which copies of work belong to others that are still open. Plain http has none, so
// the others are asked too.
const heldElsewhere = [];
const releases = new Map();
const tabs = new BroadcastChannel(PREFIX);
tabs.onmessage = ({ data }) => (data ? heldElsewhere.push(...data) : tabs.postMessage([...releases.keys()].map((name) => PREFIX + name)));

export async function learnLocks() {
  tabs.postMessage(null);
  const locks = await navigator.locks?.query().catch(() => null);
  heldElsewhere.push(...(locks?.held.map((lock) => lock.name) ?? []));
}

export function lock(name) {
  if (heldElsewhere.includes(PREFIX + name) || releases.has(name)) return false;
  const released = new Promise((release) => releases.set(name, release));
  navigator.locks?.request(PREFIX + name, () => released).catch(() => {});
  return true;
}

export function unlock(name) {
  releases.get(name)?.();
  releases.delete(name);
}

// The newest copy is the one that is taken up, and after a reload that should be this tab's.
addEventListener("pagehide", () => {
  const [own] = [...releases.keys()].filter(describe).sort((one, other) => describe(other)[0] - describe(one)[0]);
  if (own) put(own, read(own));
});
