// `npm run lint` runs ESLint in web/, so the patterns are relative to that directory.

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  globalIgnores(["dist/", "cover.js", "host.js", "main.js", "storage.js", "test/page.js", "test/site.test.js"]),
  js.configs.recommended,
  // The tests too have code that runs in the page.
  { languageOptions: { globals: globals.browser } },
  { files: ["test/**"], languageOptions: { globals: globals.nodeBuiltin } },
]);
