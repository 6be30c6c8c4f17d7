// Download, Share and the save status follow the editor's text, whatever storage or another tab does.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import {
  BROWSER_ARGUMENTS,
  CONTEXT_OPTIONS,
  DELETE_MENU,
  DOWNLOAD_BUTTON,
  RECOVERY_BUTTON,
  SCRIPT_BUTTON,
  SCRIPT_MENU,
  STORED_SOURCE,
  TEXT_AREA,
  captureDownload,
  createUpload,
  downloadScript,
  isLeavingGuarded,
  openPaused,
  openStoredScript,
  readSavedFile,
  readStoredScript,
  replaceScript,
  shareScript,
} from "./editor_page.js";
import { Visitor, createLaunchOptions, launch, serve } from "./page.js";

const { server, address } = await serve();
const browser = await launch(BROWSER_ARGUMENTS);
after(async () => {
  await browser.close();
  server.close();
});

// Positions in a viewport of 1280 by 720.
const SQUARE_DANGER_BUTTON = [112, 451];
const SECOND_MENU_ITEM = [830, 78];
const CONFIRM_DELETE = [1200, 50];
const FIRST_LISTED_SCRIPT = [800, 72];
const SAVE_FIRST_BUTTON = [500, 385];

// Longer than STORED_SOURCE, so that it does not fit in a full storage.
const TYPED_SOURCE = '"up" // typed in the first tab';

const ROOM_SCENARIO = "version = 2\nmap = 'A...D'\n[attackers]\nstrategy = 'ada.rhai'\n";

// Leaves no room for a single character.
function fillStorage(visitor) {
  return visitor.page.evaluate(() => {
    let length = 0;
    for (let step = 1 << 24; step >= 1; step /= 2) {
      try {
        localStorage.setItem("filler", "x".repeat(length + step));
        length += step;
      } catch (error) {
        if (error.name !== "QuotaExceededError") throw error;
      }
    }
  });
}

// Returns a second page of the same origin and profile, which shares the storage and does not run the app.
async function openStoragePage(visitor) {
  const page = await visitor.page.context().newPage();
  await page.route(address, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(address);
  await visitor.page.bringToFront();
  return page;
}

test("the pinned storage format opens whole, and Download and Share have text that was just typed", async (context) => {
  const visitor = await openStoredScript(context, browser, address, { hasUnsavedScenario: true });
  await visitor.reads("title", /^\* room.toml - ada.rhai v null/);
  assert.equal(await downloadScript(visitor), STORED_SOURCE);
  const scenario = await captureDownload(visitor, () => visitor.press("Control+s"));
  assert.match(scenario.text, /A\.#\.\.\n\.###\.\n\.\.\.\.D/);

  await replaceScript(visitor, TYPED_SOURCE);
  const download = await captureDownload(visitor, () => visitor.page.mouse.click(...DOWNLOAD_BUTTON));
  assert.deepEqual(download, { name: "ada.rhai", text: TYPED_SOURCE });
  assert.equal(await shareScript(visitor), TYPED_SOURCE);

  await visitor.click(SCRIPT_MENU, SECOND_MENU_ITEM);
  await visitor.reads("save-status", /^spare.rhai: Saved/);
  assert.equal(await downloadScript(visitor), '// Not in the scenario\r\n"up"\r\n');
  assert.equal(await isLeavingGuarded(visitor), false);
});

test("the save status says whether the browser has granted persistent storage", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  await visitor.reads("save-status", /has not granted persistent storage/);

  // Chromium decides by a heuristic of the user's engagement with the site.
  await visitor.page.addInitScript(() => (navigator.storage.persist = async () => true));
  await visitor.open();
  await visitor.reads("save-status", /has granted persistent storage/);
});

test("with full storage no text is lost, and scripts switch, a link opens, and deleting makes room", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  // The space that the link's smaller recovery file frees is too little for `longSource`. That of spare.rhai is enough.
  const longSource = `"up" // ${"x".repeat(400)}`;
  await visitor.page.evaluate(() => localStorage.setItem("chaselab:spare.rhai", `${Date.now()} // ${"x".repeat(1000)}`));
  await fillStorage(visitor);
  await visitor.page.evaluate((text) => navigator.clipboard.writeText(text), longSource);
  await visitor.click(TEXT_AREA);
  await visitor.press("Control+a", "Control+v");
  await visitor.reads("save-status", /^ada.rhai: Not saved.*full/);
  assert.equal(await downloadScript(visitor), longSource);
  assert.equal(await shareScript(visitor), longSource);

  await visitor.page.goto(address + readSavedFile("link-1.txt").trim());
  await visitor.reads("state", /^tick 30,/);
  await visitor.reads("save-status", /^(?!ada.rhai)./);
  assert.equal(await downloadScript(visitor), '"down"');
  assert.equal(await readStoredScript(visitor, "ada.rhai"), STORED_SOURCE);
  assert.equal(await isLeavingGuarded(visitor), true);

  await visitor.click(SCRIPT_MENU, SECOND_MENU_ITEM);
  await visitor.reads("save-status", /^spare.rhai: Saved/);
  await visitor.click(DELETE_MENU, CONFIRM_DELETE);
  await visitor.reads("notice", /Deleted spare.rhai/);
  assert.equal(await readStoredScript(visitor, "ada.rhai"), longSource);
});

test("a script that full storage refused never overwrites another tab's version unasked", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  await fillStorage(visitor);
  await replaceScript(visitor, TYPED_SOURCE);
  await visitor.reads("save-status", /full/);

  const otherPage = await openStoragePage(visitor);
  await otherPage.evaluate(() => {
    localStorage.setItem("chaselab:ada.rhai", `${Date.now()} "left"`);
    localStorage.removeItem("filler");
  });
  await visitor.reads("save-status", /Not saved. Another tab/);
  assert.equal(await readStoredScript(visitor, "ada.rhai"), '"left"');
  await visitor.click(RECOVERY_BUTTON);
  await visitor.reads("save-status", /^ada.rhai: Saved/);
  assert.equal(await readStoredScript(visitor, "ada.rhai"), TYPED_SOURCE);
});

test("with blocked storage the editor says so, and the text can be downloaded, even after a crash", async (context) => {
  const profileDirectory = mkdtempSync(join(tmpdir(), "chaselab-"));
  mkdirSync(join(profileDirectory, "Default"));
  // This is the setting "Don't allow sites to save data on your device".
  const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
  writeFileSync(join(profileDirectory, "Default", "Preferences"), JSON.stringify(preferences));
  const permissions = ["clipboard-read", "clipboard-write"];
  const profile = await chromium.launchPersistentContext(profileDirectory, { ...createLaunchOptions(BROWSER_ARGUMENTS), ...CONTEXT_OPTIONS, permissions });
  context.after(async () => {
    await profile.close();
    rmSync(profileDirectory, { recursive: true });
  });

  const visitor = new Visitor(await profile.newPage());
  await openPaused(visitor, address);
  await assert.rejects(visitor.page.evaluate(() => localStorage.length), /SecurityError/);
  await visitor.pick([createUpload("room.toml", ROOM_SCENARIO), createUpload("ada.rhai", STORED_SOURCE)]);
  await visitor.reads("title", /ada.rhai/);
  await visitor.click(SCRIPT_BUTTON);
  await visitor.reads("save-status", /^ada.rhai: Not saved. This browser stores nothing/);

  await replaceScript(visitor, "undefined_name");
  // The status area grows when the error appears, and a click in that frame can miss the button.
  await visitor.reads("mistake", /undefined_name/);
  assert.equal(await downloadScript(visitor, RECOVERY_BUTTON), "undefined_name");
  assert.equal(await shareScript(visitor), "undefined_name");
  assert.equal(await isLeavingGuarded(visitor), true);

  await visitor.press("Period");
  await visitor.reads("mistake", /undefined_name/);
  await visitor.page.evaluate(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  const download = await captureDownload(visitor, () => visitor.page.getByText("Download ada.rhai").click());
  assert.equal(download.text, "undefined_name");
});

test("a second tab lists the scripts, and the first tab keeps a script that the second deletes", async (context) => {
  const firstTab = await openStoredScript(context, browser, address);
  const secondTab = new Visitor(await firstTab.page.context().newPage());
  await openPaused(secondTab, address);
  await secondTab.click(SCRIPT_BUTTON, FIRST_LISTED_SCRIPT);
  await secondTab.reads("save-status", /^ada.rhai: Saved/);
  await secondTab.click(DELETE_MENU, CONFIRM_DELETE);
  await secondTab.reads("notice", /Deleted ada.rhai/);

  await firstTab.page.bringToFront();
  await firstTab.reads("save-status", /^ada.rhai: Not saved.*deleted/);
  assert.equal(await downloadScript(firstTab), STORED_SOURCE);
  assert.equal(await isLeavingGuarded(firstTab), true);
  await firstTab.click(RECOVERY_BUTTON);
  await firstTab.reads("save-status", /^ada.rhai: Saved/);
  assert.equal(await readStoredScript(firstTab, "ada.rhai"), STORED_SOURCE);
});

test("when two tabs conflict, Download and Share have this tab's text", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  // Another tab's write must fall between a keystroke and its autosave, so it happens in this page.
  await visitor.page.evaluate(() => {
    const status = document.querySelector("#save-status");
    const observer = new MutationObserver(() => {
      if (!status.textContent.includes("Typing")) return;
      observer.disconnect();
      localStorage.setItem("chaselab:ada.rhai", `${Date.now()} "left"`);
    });
    observer.observe(status, { childList: true });
  });
  await replaceScript(visitor, TYPED_SOURCE);
  await visitor.reads("save-status", /^ada.rhai: Not saved. Another tab/);
  assert.equal(await downloadScript(visitor), TYPED_SOURCE);
  assert.equal(await shareScript(visitor), TYPED_SOURCE);
  assert.equal(await readStoredScript(visitor, "ada.rhai"), '"left"');

  await visitor.click(RECOVERY_BUTTON);
  await visitor.reads("save-status", /^ada.rhai: Saved/);
  assert.equal(await readStoredScript(visitor, "ada.rhai"), TYPED_SOURCE);
});

test("an upload renames the stored script of the same name", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  await visitor.pick([createUpload("other.toml", ROOM_SCENARIO), createUpload("ada.rhai", '"left"')]);
  await visitor.reads("title", /^other.toml/);
  assert.equal(await readStoredScript(visitor, "ada.rhai"), '"left"');
  assert.equal(await readStoredScript(visitor, "ada_2.rhai"), STORED_SOURCE);
});

test("after a reload a changed setting is unsaved, and saving it lets a file of the same name open", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  await visitor.reads("title", /^room.toml/);
  await visitor.click(SQUARE_DANGER_BUTTON);
  await visitor.reads("title", /^\* room.toml/);

  await visitor.pick([createUpload("room.toml", "version = 2\nmap = 'A...D'\n[attackers]\nstrategy = 'chaser'\n")]);
  await visitor.settle();
  const download = await captureDownload(visitor, () => visitor.click(SAVE_FIRST_BUTTON));
  assert.match(download.text, /ada.rhai/);
  await visitor.reads("title", /^room.toml - chaser/);
});
