// The editor and the reference, on a page of their own that needs no plylab.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { browser, screenshot } from "./lab.js";

const ROOT = new URL("../../", import.meta.url);
const SCRIPT = fs.readFileSync(new URL("heuristics/draughts/starter/mine.rhai", ROOT), "utf8").replaceAll("\r", "");
const API = [
  {
    name: "men",
    receiver: "board",
    usage: "board.men(white)",
    help: "The squares of a side's men. `true` is the top.",
  },
  { name: "mobility", receiver: "board", usage: "board.mobility(white)", help: "How many legal moves a side has." },
  { name: "getColor", receiver: null, usage: "getColor()", help: "The side that is judged for." },
];

const PAGE = `<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="/src/report/viewer/theme.css">
<link rel="stylesheet" href="/src/web/app/editor/editor.css">
<link rel="stylesheet" href="/src/web/app/editor/reference.css">
<style>html { font-size: 14px } body { display: flex; height: 100vh } body > div { display: flex; width: 570px }</style>
<script type="importmap">{ "imports": { "app/": "/src/web/app/", "viewer/": "/src/report/viewer/" } }</script>
<div id="code"></div><div id="beside"></div>
<script type="module">
  import { Editor } from "app/editor/editor.js";
  import { Reference } from "app/editor/reference.js";
  window.heard = [];
  window.editor = new Editor(code, {
    onChange: (text, id) => heard.push([id, text]),
    onShowPosition: (fen) => heard.push(["position", fen]),
  });
  window.reference = new Reference(beside);
</script>`;

/** Opens the page with a text, and the caret at its end. Every request is answered from the repository. */
async function open(context, text) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.route("**/*", (route) => {
    const path = new URL(route.request().url()).pathname.slice(1);
    if (!path) return route.fulfill({ contentType: "text/html", body: PAGE });
    const contentType = path.endsWith(".css") ? "text/css" : "text/javascript";
    return route.fulfill({ contentType, body: fs.readFileSync(new URL(path, ROOT)) });
  });
  await page.goto("http://editor.test/");
  const call = (method, ...given) => page.evaluate(([name, all]) => globalThis.editor[name](...all), [method, given]);
  const show = (id, shown, more) => call("show", { id, text: shown, language: "rhai", ...more });
  await call("setCompletions", { rhai: API });
  await show("a", text);
  await call("goTo", text.length);
  const area = page.getByRole("textbox", { name: "Code" });
  return {
    page,
    area,
    call,
    show,
    type: (typed) => page.keyboard.type(typed),
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    heard: () => page.evaluate(() => globalThis.heard),
    selection: () => area.evaluate((node) => [node.selectionStart, node.selectionEnd]),
  };
}

test("typing is indented, coloured and reported, and each file has its own undo", async (context) => {
  const { page, area, show, type, press, heard } = await open(context, "");
  await type("if a {\n1\n}");
  assert.deepEqual((await heard()).at(-1), ["a", "if a {\n    1\n}"]);
  assert.equal(await page.locator(".token-keyword").textContent(), "if");
  await page.locator(".bracket", { hasText: "{" }).waitFor();

  const count = (await heard()).length;
  await show("b", "other\r\n");
  await press("Control+z");
  assert.equal(await area.inputValue(), "other\n");
  await show("a", "from the disk");
  assert.equal((await heard()).length, count);
  await press("Control+z");
  assert.equal(await area.inputValue(), "if a {\n    1\n}");
  await press("Meta+Shift+z");
  assert.deepEqual((await heard()).at(-1), ["a", "from the disk"]);

  await show("library", "fixed", { readOnly: true });
  await press("Enter", "x", "Control+/", "Control+z");
  assert.equal(await area.inputValue(), "fixed");
});

test("shortcuts work with Caps Lock and in Cyrillic, and the keyboard can leave", async (context) => {
  const { page, area, press, selection } = await open(context, "    a");
  await area.dispatchEvent("keydown", { key: ".", code: "Slash", ctrlKey: true });
  assert.equal(await area.inputValue(), "    // a");
  await area.dispatchEvent("keydown", { key: "я", code: "KeyZ", ctrlKey: true });
  assert.equal(await area.inputValue(), "    a");
  await area.dispatchEvent("keydown", { key: "Y", code: "KeyY", ctrlKey: true });
  assert.equal(await area.inputValue(), "    // a");
  await press("Shift+Home");
  assert.deepEqual(await selection(), [4, 8]);
  await press("Shift+Home");
  assert.deepEqual(await selection(), [0, 8]);
  await press("Shift+Tab", "Escape", "Tab");
  assert.equal(await area.inputValue(), "// a");
  assert.equal(await page.locator(":focus").textContent(), "Find");
});

test("the API and the script's own names are completed, with help", async (context) => {
  const { page, area, type, press } = await open(context, SCRIPT);
  await type("board.m");
  assert.deepEqual((await page.getByRole("option").allTextContents()).slice(0, 2), [API[0].usage, API[1].usage]);
  await press("ArrowDown");
  await page.getByText(API[1].help).waitFor();
  await screenshot(page, "editor-completion");
  await type("\ngetc");
  await press("Tab");
  await type(") + wo");
  await page.getByText("is true for the side at the top").last().waitFor();
  await page.getByRole("option").click();
  await type("GUARD\nKI");
  await press("Escape", "Enter");
  assert.equal(await area.inputValue(), `${SCRIPT}board.mobility(getColor()) + worth(GUARD\nKI\n`);
  await press("Control+Space");
  assert.ok(await page.getByRole("listbox").isVisible());
  await press("ArrowLeft");
  await page.getByRole("listbox").waitFor({ state: "hidden" });
});

test("find, replace and go to line need only the keyboard", async (context) => {
  const { page, area, type, press, selection } = await open(context, SCRIPT);
  await press("Control+f");
  await type("worth");
  await press("Enter");
  await page.getByText("2 of 3").waitFor();
  await press("Control+h");
  await type("net_worth\n");
  await screenshot(page, "editor-find");
  assert.equal(await area.inputValue(), SCRIPT.replace("    worth(", "    net_worth("));
  await press("Escape", "Control+z", "Control+h", "Tab", "Tab", "Enter");
  assert.equal(await area.inputValue(), SCRIPT.replaceAll("worth", "net_worth"));
  await press("Escape", "Control+z");
  assert.equal(await area.inputValue(), SCRIPT);

  await press("Control+g");
  await type("10:23\n");
  await page.getByRole("button", { name: "Line 10, column 23" }).waitFor();
  await press("Control+b");
  assert.equal((await selection())[0], SCRIPT.indexOf("(board, white)") + 1);
});

test("problems stand at their lines, follow edits, and can be read in full", async (context) => {
  const { page, call, type, press, heard, selection } = await open(context, SCRIPT);
  const at = SCRIPT.indexOf("GUARD *");
  const message =
    "this value is thrown away, so it does not count in the result, however long the remark on `GUARD` is";
  await call("showProblems", [
    { severity: "error", message, help: "remove the `;`", span: [at, at + 5], fen: "B:W1:B2" },
    { severity: "warning", message: "the sign looks wrong" },
  ]);
  await page.getByRole("log").getByText(message.replaceAll("`", "")).waitFor();
  await screenshot(page, "editor-problems");
  await call("goTo", 0);
  await type("\n");
  assert.deepEqual(await page.locator(".marked").allTextContents(), ["GUARD", "evaluatePosition"]);
  await press("F8");
  assert.deepEqual(await selection(), [at + 1, at + 1]);
  await page.getByRole("button", { name: "Show the position" }).click();
  assert.deepEqual((await heard()).at(-1), ["position", "B:W1:B2"]);
});

test("long lines wrap, alike in the text and in its coloured copy", async (context) => {
  const long = `\tlet sum = ${'term("men", 3 * board.men(us).len()) + '.repeat(9)}${"x".repeat(150)}; // а-б 棋 😀\n`;
  const { page, area, selection } = await open(context, long.repeat(40));
  const misfits = await area.evaluate(async (node) => {
    const frame = () => new Promise(globalThis.requestAnimationFrame);
    const copy = node.previousElementSibling;
    const found = [];
    for (let width = 540; width < 570; width += 2.3) {
      document.getElementById("code").style.width = `${width}px`;
      await frame().then(frame);
      if (node.scrollHeight !== copy.scrollHeight || node.scrollTop !== copy.scrollTop) found.push(width);
      if (node.scrollWidth > node.clientWidth) found.push(width);
    }
    return found;
  });
  assert.deepEqual(misfits, []);
  const { x, y } = await page.locator('[data-line="39"] .token-number').last().boundingBox();
  await page.mouse.click(x + 1, y + 5);
  assert.equal((await selection())[0], 38 * long.length + long.lastIndexOf("3"));
  await page.keyboard.press("Shift+ArrowUp");
  await page.evaluate(() => document.documentElement.classList.add("dark"));
  await screenshot(page, "editor-long-lines");
});

test("in a long file only the lines in view are coloured", async (context) => {
  const { page, type } = await open(context, SCRIPT.repeat(50));
  await type("let a");
  await page.locator(".here .token-keyword", { hasText: "let" }).waitFor();
  assert.ok((await page.locator("[data-line]").count()) < 150);
});

test("the reference shows a whole recipe first, and then the rows that match", async (context) => {
  const { page } = await open(context, "");
  const html = `<h1>Scripts</h1><p>Intro</p>
    <h2>Sets</h2><table><tbody><tr><td>block</td><td>such as the centre</td></tr><tr><td>row</td></tr></tbody></table>
    <h2>The centre</h2><p>Why</p><pre><code class="language-rhai">fn f() { 1 }</code></pre>`;
  await page.evaluate((given) => globalThis.reference.show(given), html);
  await page.getByRole("searchbox").fill("center");
  const shown = await page.locator(".reference-manual :is(h1, h2, p, pre, tr):visible").evaluateAll((nodes) => {
    const top = (node) => node.getBoundingClientRect().top;
    return nodes.sort((a, b) => top(a) - top(b)).map((node) => node.textContent);
  });
  assert.deepEqual(shown, ["The centre", "Why", "fn f() { 1 }", "Sets", "blocksuch as the centre"]);
  await screenshot(page, "editor-reference");
  await page.getByRole("searchbox").fill("why");
  assert.ok(await page.locator("pre").isVisible());
  await page.getByRole("searchbox").fill("zebra");
  await page.getByText("Nothing matches.").waitFor();
});
