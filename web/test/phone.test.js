// The built site on a touch screen that is 360 pixels wide. All input is touch input.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Visitor, launch, serve } from "./page.js";

const { server, address } = await serve();
const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

// Positions on that screen.
const SCENARIO_MENU = [210, 26];
const SECOND_SCENARIO = [210, 114];
const MAIN_MENU = [328, 26];
const HELP_ITEM = [250, 74];
const OUTSIDE_HELP = [60, 26];
const ATTACKER_MENU = [90, 72];
const FIRST_STRATEGY = [90, 140];
const TRY_AGAIN = [105, 180];
const MAP_CENTRE = [180, 342];
const FIT_BUTTON = [324, 534];
const STEP_FORWARD = [127, 661];
const SHARE = [320, 661];
const MAP_AREA = { x: 0, y: 220, width: 360, height: 280 };
const INSPECT_TAB_AREA = { x: 184, y: 696, width: 78, height: 36 };

const DEFENDER_COLOUR = [0x4f, 0xd6, 0x8a];
const SELECTED_BUTTON_COLOUR = [0x27, 0x5c, 0x94];
const PANEL_COLOUR = [0x14, 0x19, 0x26];

// The player is in the central cell, and the round ends only when the player reaches the exit on the left.
const SCENARIO = `version = 2
ticks = 1000000
map = """
......A
E..D...
.......
"""
[attackers]
strategy = "null"
[defenders]
strategy = "player"
`;

const MAX_POLL_COUNT = 20;

class Phone {
  static async open(context, url) {
    const visitor = await Visitor.arriving(browser, PHONE);
    context.after(() => visitor.leave());
    await visitor.open(url);
    await visitor.settle();
    return new Phone(visitor, await visitor.page.context().newCDPSession(visitor.page));
  }

  constructor(visitor, session) {
    this.visitor = visitor;
    this.page = visitor.page;
    this.session = session;
  }

  async sendTouch(type, positions) {
    const touchPoints = positions.map(([x, y], id) => ({ x, y, id }));
    await this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  async tap(...positions) {
    for (const position of positions) {
      await this.sendTouch("touchStart", [position]);
      await this.sendTouch("touchEnd", []);
      await this.visitor.settle();
    }
  }

  // Moves one finger from each of `starts` to the position with the same index in `ends`.
  async dragFingers(starts, ends) {
    await this.sendTouch("touchStart", starts);
    await this.sendTouch("touchMove", starts.map(([x, y], index) => [(x + ends[index][0]) / 2, (y + ends[index][1]) / 2]));
    await this.sendTouch("touchMove", ends);
    await this.visitor.settle();
    await this.sendTouch("touchEnd", []);
    await this.visitor.settle();
  }

  async openScenario() {
    await this.page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "corridor.toml"));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, SCENARIO);
    await this.visitor.reads("title", /^corridor/);
    await this.visitor.settle();
  }

  // Returns the number of pixels of `colour` in the rectangle `clip`, and their mean x coordinate.
  async measurePixels(colour, clip) {
    const png = await this.page.screenshot({ clip });
    return this.page.evaluate(
      async ([base64, colour]) => {
        const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
        const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
        canvas.drawImage(image, 0, 0);
        const { data } = canvas.getImageData(0, 0, image.width, image.height);
        let count = 0;
        let xSum = 0;
        for (let index = 0; index < data.length / 4; index++) {
          if (colour.every((channel, offset) => Math.abs(data[4 * index + offset] - channel) <= 2)) {
            count += 1;
            xSum += index % image.width;
          }
        }
        return { count, meanX: xSum / count };
      },
      [png.toString("base64"), colour],
    );
  }

  // Polls `measurePixels` until `isExpected` accepts the result. The limit is a number of frames, not a duration.
  async waitForPixels(description, colour, clip, isExpected) {
    let pixels;
    for (let pollIndex = 0; pollIndex < MAX_POLL_COUNT; pollIndex++) {
      pixels = await this.measurePixels(colour, clip);
      if (isExpected(pixels)) return pixels;
      await this.visitor.settle();
    }
    assert.fail(`expected ${description}, but measured ${JSON.stringify(pixels)}`);
  }

  // Saves the screen for review, if SCREENSHOT_DIRECTORY is set.
  async saveScreenshot(name) {
    const directory = process.env.SCREENSHOT_DIRECTORY;
    if (!directory) return;
    mkdirSync(directory, { recursive: true });
    await this.page.screenshot({ path: join(directory, `phone-${name}.png`) });
  }
}

test("a link that is shared from a phone is played, watched and changed on a phone", async (context) => {
  const sender = await Phone.open(context, address);
  await sender.openScenario();
  await sender.tap(SHARE);
  await sender.visitor.reads("notice", /Copied/);
  const link = await sender.page.evaluate(() => navigator.clipboard.readText());
  await sender.visitor.leave();

  const phone = await Phone.open(context, link);
  await phone.visitor.reads("notice", /shared moment, tick 0/);
  await phone.visitor.settle();
  await phone.saveScreenshot("link");
  assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  await phone.dragFingers([[260, 480]], [[160, 490]]);
  await phone.visitor.reads("state", /^tick [1-9]/);
  await phone.visitor.settle();
  await phone.saveScreenshot("result");
  await phone.tap(TRY_AGAIN);
  await phone.visitor.reads("state", /^tick 0,/);
  await phone.tap(STEP_FORWARD);
  await phone.visitor.reads("state", /^tick 1,/);

  await phone.tap(ATTACKER_MENU);
  await phone.saveScreenshot("strategies");
  await phone.tap(FIRST_STRATEGY);
  await phone.visitor.reads("title", /pack v player/);
});

test("a pinch zooms, a drag pans, a tap selects, and the menus open", async (context) => {
  const phone = await Phone.open(context, address);
  await phone.tap(SCENARIO_MENU, SECOND_SCENARIO);
  await phone.visitor.reads("title", /^museum/);

  // In a paused round, one finger pans instead of steering.
  await phone.openScenario();
  await phone.tap(STEP_FORWARD);
  await phone.visitor.reads("state", /^tick 1,/);
  const waitForDefender = (description, isExpected) => phone.waitForPixels(description, DEFENDER_COLOUR, MAP_AREA, isExpected);
  const fitted = await waitForDefender("the defender", ({ count }) => count > 100);

  const [x, y] = MAP_CENTRE;
  await phone.dragFingers([[x - 40, y], [x + 40, y]], [[x - 80, y], [x + 80, y]]);
  const zoomed = await waitForDefender("four times the area", ({ count }) => Math.abs(count / fitted.count - 4) < 0.6);
  await phone.dragFingers([[100, 450]], [[160, 450]]);
  await waitForDefender("a shift of 60 pixels", ({ meanX }) => Math.abs(meanX - zoomed.meanX - 60) < 3);
  await phone.saveScreenshot("zoomed");
  assert.equal(await phone.page.evaluate(() => visualViewport.scale), 1);
  await phone.tap(FIT_BUTTON);
  await waitForDefender("the fitted map", ({ count }) => Math.abs(count / fitted.count - 1) < 0.1);

  await phone.tap(MAIN_MENU, HELP_ITEM);
  await phone.saveScreenshot("help");
  const halfMapArea = (MAP_AREA.width * MAP_AREA.height) / 2;
  await phone.waitForPixels("the help over the map", PANEL_COLOUR, MAP_AREA, ({ count }) => count > halfMapArea);
  await phone.tap(OUTSIDE_HELP);
  await waitForDefender("the map without the help", ({ count }) => count > 100);

  await phone.tap(MAP_CENTRE);
  await phone.waitForPixels("an open Inspect tab", SELECTED_BUTTON_COLOUR, INSPECT_TAB_AREA, ({ count }) => count > 1000);
  await phone.saveScreenshot("inspect");
});
