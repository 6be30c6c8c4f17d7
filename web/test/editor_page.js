// Opens the site with a script in its editor, and reads what the editor holds.

import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { Visitor } from "./page.js";

// Positions in a viewport of 1280 by 720.
export const SCRIPT_BUTTON = [170, 21];
export const SCRIPT_MENU = [900, 21];
export const DOWNLOAD_BUTTON = [1112, 21];
export const DELETE_MENU = [1186, 21];
export const TEXT_AREA = [1000, 400];
export const RECOVERY_BUTTON = [810, 701];
const SHARE_BUTTON = [575, 701];

// Half the resolution has the same layout, and a quarter of the software renderer's work.
// The emulated scale factor does not affect the size of the canvas, so Chromium needs the argument too.
export const BROWSER_ARGUMENTS = ["--force-device-scale-factor=0.5"];
export const CONTEXT_OPTIONS = { viewport: { width: 1280, height: 720 }, deviceScaleFactor: 0.5 };

export const readSavedFile = (name) => readFileSync(new URL(`../../tests/saved/${name}`, import.meta.url), "utf8");

// The text of ada.rhai in browser-storage-1.json.
export const STORED_SOURCE = '// Café ✓ 🙂\n"right"\n';

export const createUpload = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

// The items of browser-storage-1.json: ada.rhai, spare.rhai, and a scenario whose attackers are ada.rhai.
function createStorageItems(hasUnsavedScenario) {
  const items = [];
  for (const [name, value] of Object.entries(JSON.parse(readSavedFile("browser-storage-1.json")))) {
    const isMarkedSaved = name.endsWith(".toml") && !hasUnsavedScenario;
    items.push({ name, value: isMarkedSaved ? value.replace("\n\n", "\n# nothing unsaved\n") : value });
  }
  return items;
}

// Returns a visitor with a fresh profile, whose match is paused and whose editor shows ada.rhai.
export async function openStoredScript(testContext, browser, address, { hasUnsavedScenario = false, ...options } = {}) {
  const origins = [{ origin: new URL(address).origin, localStorage: createStorageItems(hasUnsavedScenario) }];
  const visitor = await Visitor.arriving(browser, { ...CONTEXT_OPTIONS, storageState: { cookies: [], origins }, ...options });
  testContext.after(() => visitor.leave());
  await openPaused(visitor, address);
  await visitor.reads("save-status", /^ada.rhai: Saved in this browser\./);
  return visitor;
}

export async function openPaused(visitor, address) {
  await visitor.open(address);
  await visitor.page.keyboard.press("Space");
  await visitor.reads("state");
}

// Types `text` over the whole script, without waiting for the app.
export async function replaceScript(visitor, text) {
  await visitor.click(TEXT_AREA);
  await visitor.page.keyboard.press("Control+a");
  await visitor.page.keyboard.type(text);
}

// Runs `action`, and returns the name and the text of the download that it starts.
export async function captureDownload(visitor, action) {
  const [download] = await Promise.all([visitor.page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export async function downloadScript(visitor, button = DOWNLOAD_BUTTON) {
  return (await captureDownload(visitor, () => visitor.click(button))).text;
}

// Clicks Share, and returns the newest source of the link's first script. It needs a secure context.
export async function shareScript(visitor) {
  await visitor.page.evaluate(() => navigator.clipboard.writeText(""));
  await visitor.click(SHARE_BUTTON);
  const link = await visitor.page.evaluate(async () => {
    while (!(await navigator.clipboard.readText())) await new Promise(requestAnimationFrame);
    return navigator.clipboard.readText();
  });
  const { files } = JSON.parse(inflateSync(Buffer.from(link.split("#play=")[1], "base64url")));
  return files[0][1];
}

// The bytes of the script `name` in local storage as text, or undefined.
export async function readStoredScript(visitor, name) {
  const item = await visitor.page.evaluate((key) => localStorage.getItem(key), `chaselab:${name}`);
  return item ? Buffer.from(item.slice(item.indexOf(" ") + 1), "latin1").toString() : undefined;
}

// Whether the browser would ask for confirmation before it leaves the page.
export function isLeavingGuarded(visitor) {
  return visitor.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}
