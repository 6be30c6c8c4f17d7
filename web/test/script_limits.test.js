// A page has no worker processes, so a runaway script must fail without crashing the page.

import { after, test } from "node:test";
import { BROWSER_ARGUMENTS, CONTEXT_OPTIONS, SCRIPT_BUTTON, createUpload } from "./editor_page.js";
import { Visitor, launch, serve } from "./page.js";

const { server, address } = await serve();
const browser = await launch(BROWSER_ARGUMENTS);
after(async () => {
  await browser.close();
  server.close();
});

const RUNAWAY_SCRIPTS = {
  recursion: "fn f() { f() } f()",
  nested_recursion: "fn f() { if true { for i in 0..1 { 1 + f(); } } } f()",
  deep_value: "fn wrap() { loop { this = #{ parent: this }; } } let path = #{}; path.wrap();",
  deep_copy: "let list = []; for i in 0..990 { list = [list]; } let copy = list; copy == list; throw 1;",
};

for (const [name, source] of Object.entries(RUNAWAY_SCRIPTS)) {
  test(`the script ${name} fails with an error, and the page keeps running`, async (context) => {
    const visitor = await Visitor.arriving(browser, CONTEXT_OPTIONS);
    context.after(() => visitor.leave());
    await visitor.open(address);
    const scenario = `version = 2\nmap = 'A...D'\n[attackers]\nstrategy = '${name}.rhai'\n`;
    await visitor.pick([createUpload("room.toml", scenario), createUpload(`${name}.rhai`, source)]);
    await visitor.reads("title", new RegExp(`${name}.rhai`));
    await visitor.click(SCRIPT_BUTTON);
    context.diagnostic(await visitor.reads("mistake", new RegExp(`${name}.rhai`)));

    await visitor.pick([createUpload("other.txt", "A..D")]);
    await visitor.reads("title", /other.txt/);
  });
}
