// The clipboard on plain http, dead keys, and the shortcuts of a Mac.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BROWSER_ARGUMENTS, STORED_SOURCE, TEXT_AREA, captureDownload, downloadScript, openStoredScript, replaceScript } from "./editor_page.js";
import { launch, serve } from "./page.js";

// Chromium treats 127.0.0.1 as a secure context, but not another name for it.
const INSECURE_HOST = "classroom.test";

const MAC_USER_AGENT = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

// The bit for Cmd in the `modifiers` of the DevTools protocol.
const META_MODIFIER = 4;

const { server, address } = await serve();
const browser = await launch([...BROWSER_ARGUMENTS, `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`, "--no-proxy-server"]);
after(async () => {
  await browser.close();
  server.close();
});

test("on plain http, cut text reaches the clipboard, and the script is saved", async (context) => {
  const visitor = await openStoredScript(context, browser, address.replace("127.0.0.1", INSECURE_HOST));
  assert.deepEqual(await visitor.page.evaluate(() => [isSecureContext, "clipboard" in navigator]), [false, false]);

  await visitor.click(TEXT_AREA);
  await visitor.press("Control+a", "Control+x");
  await visitor.page.waitForFunction(() => localStorage.getItem("chaselab:ada.rhai").endsWith(" "));
  await visitor.press("Control+v", "Control+v");
  assert.equal(await downloadScript(visitor), STORED_SOURCE.repeat(2));
  await visitor.reads("save-status", /^ada.rhai: Saved in this browser\./);
});

test("a dead key types its character in order with other keys, and blocks are indented", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  const session = await visitor.page.context().newCDPSession(visitor.page);
  await replaceScript(visitor, "if true {\nprint(");
  await visitor.page.waitForFunction(() => document.activeElement.id === "text-input");

  // macOS and Linux report a dead key as a composition.
  await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Dead", code: "Equal", windowsVirtualKeyCode: 229 });
  await session.send("Input.imeSetComposition", { text: "`", selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.insertText", { text: "`" });
  await visitor.page.keyboard.type("a");
  // Windows reports the composed character as the text of the next key.
  await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Dead", code: "Equal" });
  await session.send("Input.dispatchKeyEvent", { type: "keyDown", key: " ", code: "Space", text: "`" });
  await visitor.page.keyboard.type(");\n}");
  assert.equal(await downloadScript(visitor), "if true {\n    print(`a`);\n}");
});

test("Escape leaves the editor, and the shortcuts work again", async (context) => {
  const visitor = await openStoredScript(context, browser, address);
  await replaceScript(visitor, '"down"');
  await visitor.page.waitForFunction(() => document.activeElement.id === "text-input");
  await visitor.press("Escape");
  await visitor.page.waitForFunction(() => document.activeElement.id === "app");
  await visitor.press("r");
  await visitor.reads("state", /^tick 0,/);
  await visitor.press("Period");
  await visitor.reads("state", /^tick 1,/);
  assert.equal(await downloadScript(visitor), '"down"');
});

test("Cmd+S saves each time, although macOS reports no release of S", async (context) => {
  const visitor = await openStoredScript(context, browser, address, { userAgent: MAC_USER_AGENT });
  const session = await visitor.page.context().newCDPSession(visitor.page);
  const pressCommandS = async () => {
    await visitor.page.keyboard.down("Meta");
    await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "s", code: "KeyS", modifiers: META_MODIFIER });
    await visitor.page.keyboard.up("Meta");
  };
  for (let count = 0; count < 2; count++) {
    assert.equal((await captureDownload(visitor, pressCommandS)).name, "room.toml");
  }
});
