// Serves the built site, and works it as a person would.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

// CHASELAB_DIST names a directory with another build of the site.
export const DIST = process.env.CHASELAB_DIST ? pathToFileURL(`${process.env.CHASELAB_DIST}/`) : new URL("../dist/", import.meta.url);
const SUB_PATH = "/some/class/";
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

// The plainest of hosts: no special headers, and no type for WebAssembly.
export async function serve() {
  const server = createServer(async (request, response) => {
    const name = request.url.slice(SUB_PATH.length) || "index.html";
    const body = request.url.startsWith(SUB_PATH) && (await readFile(new URL(name, DIST)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body || "");
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  return { server, address: `http://127.0.0.1:${server.address().port}${SUB_PATH}` };
}

// `extraArguments` are added to Chromium's command line.
export function createLaunchOptions(extraArguments = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  return { executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...extraArguments] };
}

export function launch(extraArguments) {
  return chromium.launch(createLaunchOptions(extraArguments));
}

export class Visitor {
  // A fresh profile.
  static async arriving(browser, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const profile = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions, ...options });
    return new Visitor(await profile.newPage());
  }

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 180_000));
    page.on("dialog", (dialog) => dialog.accept());
    // Pickers are caught only while something listens, and a busy page can open one before a new listener counts.
    page.on("filechooser", () => {});
  }

  async open(address) {
    await (address ? this.page.goto(address) : this.page.reload());
    await this.page.waitForFunction(() => document.querySelector("#cover").hidden || !document.querySelector("#cover button").hidden);
  }

  // The app may be asleep between frames, so this is a time as well as a count.
  async settle() {
    await this.page.evaluate(async () => {
      await new Promise((done) => setTimeout(done, 100));
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }

  async click(...places) {
    for (const [x, y] of places) {
      await this.page.mouse.move(x, y);
      await this.settle();
      await this.page.mouse.click(x, y);
      await this.settle();
    }
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async type(text) {
    await this.page.keyboard.type(text);
    await this.settle();
  }

  async pick(files) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+o")]);
    await picker.setFiles(files);
  }

  // What the app tells a screen reader, once it matches.
  async reads(topic, pattern = /./) {
    const matches = ([topic, pattern]) => {
      const text = document.getElementById(topic).textContent;
      return pattern.test(text) && [text];
    };
    const found = await this.page.waitForFunction(matches, [topic, pattern], { polling: 50 }).catch(async (error) => {
      throw new Error(`no ${pattern} as the ${topic}, but: ${await this.page.title()} ${await this.page.textContent("#spoken")}`, { cause: error });
    });
    return (await found.jsonValue())[0];
  }

  leave() {
    return this.page.context().close();
  }
}
