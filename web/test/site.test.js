// The built site in Chromium. CHASELAB names the native program, to compare results with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { DIST, Visitor, launch, serve } from "./page.js";

const { server, address } = await serve();
const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), "chaselab-"));
after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

// Where things are in a window of 1280 by 720.
const SCRIPT_BUTTON = [170, 21];
const STARTER = [828, 121];
const CODE = [1000, 400];
const COMPARE_TAB = [252, 50];
const EVERY_DEFENDER = [20, 180];
const COMPARE_BUTTON = [150, 307];
const SHARE = [575, 701];

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

async function arrive(context, link = address) {
  const visitor = await Visitor.arriving(browser);
  context.after(() => visitor.leave());
  await visitor.open(link);
  return visitor;
}

test("the site is at most 7 MB gzipped", (context) => {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length, 0);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 7_000_000);
});

test("a student writes a script, mends it, compares it, finds it again, and shares it", async (context) => {
  const student = await arrive(context);
  await student.click(SCRIPT_BUTTON, STARTER);
  await student.type("ada\n");
  await student.reads("title", /ada.rhai v evader/);

  await student.click(CODE);
  await student.press("Control+a");
  await student.type("// <b>Mine</b>\nlet prey = me.nearest_opponent();\nme.step_towards(prey)");
  await student.reads("mistake", /^ada.rhai, line 3: .*step_towards/);
  await student.press(...Array(6).fill("ArrowLeft"), "Backspace");
  await student.reads("mistake", /^$/);

  // The defenders are caught, so it is playing, and the round is the same as the native program's.
  const script = "// <b>Mine</b>\nlet prey = me.nearest_opponent();\nme.step_toward(prey)";
  await student.press("Escape", "r", "6");
  const ending = played("pack-hunt", "--attackers", write("ada.rhai", script));
  await student.reads("state", new RegExp(ending));
  await student.press("Space");

  await student.click(COMPARE_TAB, EVERY_DEFENDER, COMPARE_BUTTON);
  await student.reads("ranking", /(?=.*ada.rhai)(?=.*chaser)/);

  await student.open();
  await student.reads("title", /ada.rhai v evader/);
  await student.click(CODE);
  await student.press("Control+a", "Tab", "Shift+Tab", "Control+c");
  assert.equal(await student.page.evaluate(() => navigator.clipboard.readText()), script);

  // A change in mid-round is part of the moment too.
  await student.press("Control+End");
  await student.type('; "up"');
  await student.page.waitForTimeout(1500);
  await student.press("Escape", "Space");
  const moment = await student.reads("state", /^tick [1-9]/);
  await student.click(SHARE);
  const link = await student.page.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.startsWith(`${address}#play=`));

  const friend = await arrive(context, link);
  await friend.reads("notice", /shared moment/);
  assert.equal(await friend.reads("state"), moment);
  await friend.reads("title", /ada.rhai v evader/);
});

function played(...options) {
  const result = JSON.parse(execFileSync(process.env.CHASELAB ?? "chaselab", ["run", ...options, "--json"]));
  return `tick ${result.ticks}, state hash ${result.state_hash}`;
}

test("the state hash is the native one: plain, with scripts, and with sight", async (context) => {
  const scripts = ["minimax", "influence"].map((name) => write(`${name}.rhai`, readFileSync(inRepository(`assets/scripts/${name}.rhai`))));
  const map = execFileSync(process.env.CHASELAB ?? "chaselab", ["generate", "loops", "--size=21x15"]);
  const scripted = `version = 2\nticks = 200\nspawn = "2v3"\nmap = '''\n${map}'''\n[attackers]\nstrategy = "minimax.rhai"\n[defenders]\nstrategy = "influence.rhai"\n`;
  const visitor = await arrive(context);
  await visitor.press("6");
  for (const files of [[inRepository("assets/scenarios/pillars.toml")], [write("scripted.toml", scripted), ...scripts], [inRepository("assets/scenarios/museum.toml")]]) {
    await visitor.pick(files);
    await visitor.reads("state", new RegExp(played(files[0])));
  }
});

test("a dropped map is edited, survives a reload, is not lost to a link, and is saved as a download", async (context) => {
  const designer = await arrive(context);
  await designer.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["A#...\n##...\n....D\n"], "room.txt"));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await designer.reads("title", /^room.txt/);
  await designer.press("Space", "r", "w");
  await designer.click([790, 223]);
  await designer.reads("title", /^\* room.txt/);
  await designer.page.waitForTimeout(1000);

  await designer.page.goto("about:blank");
  await designer.open(address + readFileSync(inRepository("tests/saved/link-1.txt"), "utf8").trim());
  await designer.press("Escape", "Control+s");
  await designer.press("Control+a");
  await designer.type("bot.rhai");
  const [download] = await Promise.all([designer.page.waitForEvent("download"), designer.press("Enter")]);
  assert.equal(download.suggestedFilename(), "bot.rhai.toml");
  assert.match(readFileSync(await download.path(), "utf8"), /A##\.\.\n##\.\.\.\n\.\.\.\.D/);

  await designer.page.goto(`${address}#play=eJwrSS0u`);
  await designer.reads("notice", /damaged/);
});

test("it says so if WebGL2 is missing, or the app crashes", async (context) => {
  const visitor = await arrive(context);
  await visitor.page.evaluate(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await visitor.page.getByText("has crashed").waitFor();
  await visitor.page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await visitor.open();
  await visitor.page.getByText("draws with WebGL2").waitFor();
});
