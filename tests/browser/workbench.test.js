// The workbench's files and its editor, used as a person would use them.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { COUNT, MINE, code, codeHolds, goTo, named, openBench, press, sees } from "./bench.js";
import { PHONE, screenshot } from "./lab.js";

test("errors stand at their place, users' text stays text, and a loop holds nothing up", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const { page } = await openBench(t, { "a.rhai": COUNT, "a.toml": "[[player]]\nscript = 'a.rhai'\ndepht = 2\n" });
  await code(page).fill(`// 🙂é\nfn evaluatePosition(board) {\n    board.kngs(true).len()\n}`);
  await sees(page, "#editor", /Line 3.*kngs/);
  await screenshot(page, "workbench-error");
  await code(page).fill(
    `fn evaluatePosition(b) { print("${markup}"); term("${markup}", 9 / (1 - b.kings(true).len())) }`,
  );
  await sees(page, "#log", markup);
  await sees(page, "#terms", markup);
  await press(page, "Show the position");
  await sees(page, "#terms .error", /zero/);
  assert.equal(await page.locator("img").count(), 0);
  const looping = page.waitForRequest((request) => request.postData()?.includes("loop {}"));
  await code(page).fill("fn evaluatePosition(board) { loop {} }");
  await looping;
  await code(page).fill("fn evaluatePosition(board) { 1000005 }");
  await sees(page, "#value", "+1,000,005");
  await press(page, "a.toml");
  await sees(page, "#editor", /Line 3.*depth/);
  await code(page).fill("fen = 'B:W99:B1'\n[[player]]\nscript = 'a.rhai'\n[[player]]\nscript = 'random'\n");
  await press(page, /Run experiment/);
  await sees(page, ".failure", "is the experiment's `size` right?");
});

test("the next edit stops a looping script's calls", { skip: process.platform !== "linux" }, async (t) => {
  const { page, child } = await openBench(t, { "a.rhai": COUNT });
  // Hundredths of a second of CPU time, which do not depend on how busy the machine is.
  const spent = () => {
    const fields = fs.readFileSync(`/proc/${child.pid}/stat`, "utf8").split(") ")[1].split(" ");
    return Number(fields[11]) + Number(fields[12]);
  };
  await sees(page, "#verdict", "tried on");
  const atRest = spent();
  const checking = page.waitForRequest((request) => /loop \{.*"check"/.test(request.postData() ?? ""));
  await code(page).fill("fn evaluatePosition(board) { loop { board.mobility(true); } }");
  await checking;
  while (spent() < atRest + 30) await page.waitForTimeout(50);
  assert.match(await page.textContent("#verdict"), /checking/i);

  await code(page).fill("fn evaluatePosition(");
  await sees(page, "#verdict", "1 error");
  const edited = spent();
  for (let before = 0; spent() > before + 1; await page.waitForTimeout(500)) before = spent();
  assert.ok(spent() - edited < 30, `it ran on for ${spent() - edited}`);
});

test("a check that takes long says what may be holding it up", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT });
  await sees(page, "#verdict", "tried on");
  // The calls are held, since a fast machine soon reaches the limit on operations.
  await page.route("**/*", (route) => route.request().postData()?.includes("loop {}") || route.continue());
  await code(page).fill("fn evaluatePosition(board) { loop {} }");
  await sees(page, "#verdict", "does a loop never end?");
  await code(page).fill("fn evaluatePosition(");
  await sees(page, "#verdict", "1 error");
});

test("a problem does not cover the line being typed, and resizing is no error", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT + "//\n".repeat(60) });
  await sees(page, "#verdict", "tried on");
  await code(page).press("Control+End");
  await page.keyboard.type("let (");
  await sees(page, ".editor-problems", "Line 62");
  await page.waitForFunction(() => {
    const [line, view] = [".editor-copy .here", "#editor textarea"].map((it) => document.querySelector(it));
    return line && line.getBoundingClientRect().bottom <= view.getBoundingClientRect().bottom + 4;
  });

  await page.evaluate(() =>
    globalThis.addEventListener("error", ({ message }) => document.body.setAttribute("fault", message)),
  );
  await page.setViewportSize(PHONE);
  // This resizes the window abruptly, and back.
  await page.screenshot({ fullPage: true });
  await page.evaluate(
    () => new Promise((resolve) => globalThis.requestAnimationFrame(() => globalThis.requestAnimationFrame(resolve))),
  );
  assert.equal(await page.getAttribute("body", "fault"), null);
});

test("a file that is only imported is not at fault, and its importer sees it once saved", async (t) => {
  const main = 'import "lib" as lib;\nfn evaluatePosition(board) { lib::value() }';
  const { page, write } = await openBench(t, { "a.rhai": main, "lib.rhai": "fn value() { 5 }" });
  await sees(page, "#value", "+5");
  await press(page, "lib.rhai");
  await sees(page, "#file-name", "lib.rhai");
  await code(page).fill("fn value() { 6 }");
  await sees(page, "#editor", "a.rhai imports this file");
  await press(page, "Save");
  await press(page, "a.rhai");
  await sees(page, "#value", "+6");
  write("lib.rhai", "fn value() { 77 }");
  await sees(page, "#value", "+77");
});

test("the disk is the truth, a clash loses neither text, and unsaved text outlasts a reload", async (t) => {
  const { page, read, write } = await openBench(t);
  write(MINE, "// elsewhere\r\n");
  await codeHolds(page, "// elsewhere\n");
  await code(page).fill("// here\n");
  await page.reload();
  await codeHolds(page, "// here\n");
  await page.keyboard.press("Control+s");
  await page.locator("#save:disabled").waitFor();
  assert.equal(read(MINE), "// here\r\n");
  for (const [choice, copy, kept, copied] of [
    ["Keep mine", "from-disk", "ours", "theirs"],
    ["Use the disk’s", "unsaved", "theirs", "ours"],
  ]) {
    await code(page).fill(`// ours ${copy}`);
    write(MINE, `// theirs ${copy}`);
    await page.keyboard.press("Control+s");
    await sees(page, "#toast", "changed on disk");
    assert.equal(read(MINE), `// theirs ${copy}`);
    await press(page, choice);
    await sees(page, "#toast", `mine-${copy}.rhai`);
    assert.deepEqual(
      [read(MINE), read(MINE.replace(".", `-${copy}.`))],
      [`// ${kept} ${copy}`, `// ${copied} ${copy}`],
    );
    assert.equal(await code(page).inputValue(), read(MINE));
  }
});

test("two tabs share one unsaved text, and each keeps its own choices", async (t) => {
  const { lab, page, url, read } = await openBench(t, { "a.rhai": "// saved" });
  const other = await lab.open(url, page.context());
  await codeHolds(other, "// saved");
  await other.selectOption("#depth", "2");
  await code(page).fill("// from the first");
  await codeHolds(other, "// from the first");
  await other.reload();
  await codeHolds(other, "// from the first");
  await code(other).fill("// from the first, and the second");
  await codeHolds(page, "and the second");
  await page.reload();
  await codeHolds(page, "and the second");
  assert.deepEqual([await page.inputValue("#depth"), await other.inputValue("#depth")], ["4", "2"]);
  await press(page, "Save");
  await other.locator("#save:disabled").waitFor();
  assert.deepEqual(
    [read("a.rhai"), await code(other).inputValue()],
    Array(2).fill("// from the first, and the second"),
  );
});

test("files are made, copied, renamed, deleted, recovered, downloaded, uploaded and dropped", async (t) => {
  const { page, read, has } = await openBench(t);
  await press(page, "+ New");
  await page.fill("#new-name", "heuristics/Own.java");
  await named(page, "Create").dblclick();
  await codeHolds(page, "public class EvaluatePosition");
  await sees(page, "#log", "System.out.println");
  await sees(page, "#terms", "material");
  await sees(page, "#verdict", "No problems");
  await screenshot(page, "workbench-java");
  assert.ok(!has("heuristics/Own-2.java"));

  await press(page, "formation");
  await press(page, "Make a copy to edit");
  await page.keyboard.type("ours\n");
  await sees(page, "#file-name", "ours.rhai");
  assert.match(read("heuristics/ours.rhai"), /BACK_RANK/);
  await code(page).fill("// unsaved");
  await press(page, "Rename");
  await page.keyboard.type("theirs\n");
  await sees(page, "#file-name", "theirs.rhai");
  await code(page).fill("// still unsaved");
  await press(page, "Delete");
  await page.locator("#deleted summary").click();
  assert.deepEqual([has("heuristics/ours.rhai"), has("heuristics/theirs.rhai")], [false, false]);
  await press(page, "Recover heuristics/theirs.rhai");
  await sees(page, "#file-name", "theirs.rhai");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(fs.readFileSync(await download.path(), "utf8"), "// still unsaved");

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Upload")]);
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await chooser.setFiles([file("mine.rhai", "// up\r\n"), file("mine.safetensors", "weights"), file("a.pdf", "")]);
  await sees(page, "#toast", /mine-2\.rhai.*a\.pdf must end in/s);
  assert.deepEqual([read("heuristics/mine-2.rhai"), read("heuristics/mine-2.safetensors")], ["// up\r\n", "weights"]);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new globalThis.DataTransfer();
    transfer.items.add(new File(["// dropped"], "fell.rhai"));
    return transfer;
  });
  await code(page).dispatchEvent("drop", { dataTransfer });
  await codeHolds(page, "// dropped");
});

test("the reference is searched, and every view fits a phone", async (t) => {
  const { page } = await openBench(t);
  await goTo(page, "Reference");
  await page.locator("#reference input").fill("jumpers");
  await sees(page, "#reference", "board.jumpers(white)");
  await screenshot(page, "workbench-reference");
  await goTo(page, "Board");
  await page.setViewportSize(PHONE);
  for (const view of ["Write", "Compare", "Improve"]) {
    await goTo(page, view);
    await screenshot(page, `workbench-phone-${view}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, view);
  }
  const cutMenus = await page.locator("#choices select").evaluateAll((menus) =>
    menus.flatMap((menu) => {
      const { width } = menu.getBoundingClientRect();
      menu.style.cssText = "width: max-content; max-width: none";
      return menu.getBoundingClientRect().width > width ? [menu.id] : [];
    }),
  );
  assert.deepEqual(cutMenus, []);
});
