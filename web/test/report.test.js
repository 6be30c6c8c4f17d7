// The exported pages in Chromium, on a phone and on a desktop. CHASELAB names the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./page.js";

const LONG_NAME = "maximiliane_featherstonehaugh_final_submission_version_2";
const MIN_SLIDER_WIDTH = 200;

const directory = mkdtempSync(join(tmpdir(), "chaselab-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

function runChaselab(commandLine) {
  execFileSync(process.env.CHASELAB, commandLine.split(" "), { cwd: directory, stdio: "pipe" });
}

// Seven defenders are enough for a survival chart each.
mkdirSync(join(directory, "class"));
for (const name of [LONG_NAME, "ada", "ben", "cy", "di", "ed"]) {
  writeFileSync(join(directory, "class", `${name}.rhai`), name === LONG_NAME ? '"left"' : '"stay"');
}
writeFileSync(join(directory, `${LONG_NAME}.txt`), "E$.D....\n.##.###.\n.......A\n");
runChaselab(`tournament ${LONG_NAME}.txt corner --attackers chaser,null --defenders class,evader --seeds 2 --ticks 90 --vary attacker-speed=2,3 --out out`);
runChaselab("run corner --ticks 90 --replay replay.html");
const entrantFileName = readdirSync(join(directory, "out/entrants")).find((name) => name.includes("maximiliane"));

async function openPage(context, path, width) {
  const page = await browser.newPage({ viewport: { width, height: 740 }, reducedMotion: "reduce" });
  context.after(() => page.close());
  await page.goto(pathToFileURL(join(directory, path)).href);
  await page.locator(".controls").first().waitFor();
  await page.locator("details").evaluateAll((sections) => sections.forEach((section) => (section.open = true)));
  return page;
}

// Returns the text of each of `elements` that is outside the viewport, or that it or an ancestor clips.
function findClippedTexts(elements) {
  const isClipped = (element) => {
    for (let box = element; box; box = box.parentElement) {
      if (box.clientWidth > 0 && box.scrollWidth > box.clientWidth + 1) return true;
    }
    return element.getBoundingClientRect().right > element.ownerDocument.documentElement.clientWidth;
  };
  return elements.filter(isClipped).map((element) => element.textContent);
}

for (const width of [360, 1280]) {
  for (const path of ["out/report.html", `out/entrants/${entrantFileName}`, "replay.html"]) {
    test(`${path} clips no heading, name or result at ${width} px`, async (context) => {
      const page = await openPage(context, path, width);
      const elements = page.locator("h1, h2, p, summary, figcaption, .legend li, .records td, .heat th span, .controls > *");
      const unscrollable = elements.and(page.locator(":not(.scroll *)"));
      assert.deepEqual(await unscrollable.evaluateAll(findClippedTexts), []);
    });

    test(`the slider of ${path} seeks at ${width} px`, async (context) => {
      const page = await openPage(context, path, width);
      const slider = page.getByRole("slider").first();
      const box = await slider.boundingBox();
      assert.ok(box.width >= MIN_SLIDER_WIDTH, `the slider is ${box.width} px wide`);

      await slider.click({ position: { x: box.width / 2, y: box.height / 2 } });
      const tickCount = Number(await slider.getAttribute("max"));
      const tick = Number((await page.locator("output").first().textContent()).replace("tick ", ""));
      assert.ok(tick > 0 && Math.abs(tick - tickCount / 2) <= 1, `tick ${tick} of ${tickCount}`);
    });
  }
}

test("a ranking at 360 px shows the full name and labels the columns that decide it", async (context) => {
  const page = await openPage(context, "out/report.html", 360);
  const row = page.locator(".ranking tr", { hasText: `${LONG_NAME}.rhai` }).first();
  for (const label of ["Won", "Escaped", "Loot", "Mean ticks"]) {
    const cell = row.locator(`td[data-label="${label}"]`);
    assert.ok(await cell.isVisible(), label);
    const prefix = await cell.evaluate((element) => element.ownerDocument.defaultView.getComputedStyle(element, "::before").content);
    assert.ok(prefix.includes(label), prefix);
  }
});
