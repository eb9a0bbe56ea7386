// Used from the repository's root, by `tests/browser/run`.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // The functions that a test hands to the page run there.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, document: "readonly" } } },
];
