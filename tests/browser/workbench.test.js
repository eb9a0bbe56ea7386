// The workbench, used as a person would use it.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { Lab, piecesShown, screenshot } from "./lab.js";

const MINE = "bench/heuristics/mine.rhai";
const COUNT = "fn evaluatePosition(board) { board.pieces(getColor()).len() - board.pieces(!getColor()).len() }\n";

/** Opens a workbench on the folder `bench`, having written these files there. */
async function openBench(t, files = {}, ...flags) {
  const lab = new Lab(t);
  for (const [name, text] of Object.entries(files)) lab.write(`bench/${name}`, text);
  const served = await lab.start(["lab", "bench", "--port", "0", "--no-open", ...flags], /http:\S+token=\w{64}/);
  const page = await lab.open(served.url);
  await sees(page, "#verdict", /./);
  return { lab, page, ...served, read: (name) => fs.readFileSync(lab.path(name), "utf8") };
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const press = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" }).click();
const square = (page, number) => page.locator(`[data-square="${number}"]`);
const holds = (page, selector, part) =>
  page.waitForFunction(([where, text]) => document.querySelector(where).value.includes(text), [selector, part]);

async function replaceInEditor(page, old, text) {
  await page.locator("#text").evaluate((area, found) => {
    area.focus();
    area.setSelectionRange(area.value.indexOf(found), area.value.indexOf(found) + found.length);
  }, old);
  await page.keyboard.insertText(text);
}

async function enterFen(page, fen) {
  await page.fill("#fen", fen);
  await page.keyboard.press("Enter");
}

/** Adds each idea of the advice, after the first has been added. */
async function addTheRest(page) {
  const add = page.getByRole("button", { name: "Add it" });
  for (let added = 1; ; added++) {
    await page.locator("#text:focus").waitFor();
    await page.getByRole("tab", { name: "Improve" }).click();
    await page.getByRole("button", { name: "Added" }).nth(added - 1).waitFor();
    if ((await add.count()) === 0) return;
    await add.first().click();
  }
}

test("from an empty folder to a script that beats formation, by clicks alone", async (t) => {
  const { page, read } = await openBench(t);
  page.setDefaultTimeout(500_000);
  const starter = read(MINE);
  await page.selectOption("#depth", "2");
  await screenshot(page, "workbench-start");
  await press(page, /Match v formation/);
  await sees(page, ".verdict.behind", "formation is stronger than mine");

  await page.locator("[data-job=advise] [name=games]").evaluate((field) => (field.value = 300));
  await press(page, "What should I add?");
  const add = page.getByRole("button", { name: "Add it" });
  await add.first().waitFor();
  await screenshot(page, "workbench-advice");
  await add.first().click();
  await sees(page, "#toast", "Undo takes it back");
  await press(page, "Undo");
  assert.equal(await page.inputValue("#text"), starter);
  await press(page, "Redo");
  await page.focus("#text");
  await addTheRest(page);
  await press(page, "Advise");
  await add.first().click();
  await addTheRest(page);
  await page.getByRole("tab", { name: "Write" }).click();
  await screenshot(page, "workbench-advised");
  await page.getByRole("tab", { name: "Compare" }).click();
  await page.locator("[data-job=match] [name=games]").fill("600");
  await page.keyboard.press("Enter");
  await page.frameLocator("#report iframe").getByText("600 games").first().waitFor();
  assert.match(await page.textContent(".verdict"), /^mine is stronger than formation/);
  await screenshot(page, "workbench-won");
  await press(page, "Dark colours");
  await page.frameLocator("#report iframe").locator("html.dark").waitFor();
  await screenshot(page, "workbench-won-dark");
  await page.reload();
  await page.getByRole("tab", { name: "Improve" }).click();
  await page.getByRole("button", { name: "Added" }).first().waitFor();
});

test("a mistake that analyse finds is put beside the code", async (t) => {
  const { lab, page, read } = await openBench(t, {}, "--game", "hexapawn", "--size", "5");
  page.setDefaultTimeout(120_000);
  await page.selectOption("#depth", "1");
  await page.keyboard.press("Alt+2");
  await page.locator("[data-job=match] [name=games]").fill("8");
  await page.keyboard.press("Enter");
  await press(page, "Why did I lose?");
  await page.locator(".diagram").first().waitFor();
  await page.getByRole("tab", { name: "Report" }).waitFor();
  await screenshot(page, "workbench-analysis");
  const [, game, ply] = /Game (\d+), ply (\d+)/.exec(await page.textContent(".card h3"));
  await page.locator(".diagram").first().click();
  await sees(page, "#board-note", `Game ${game}, ply ${ply}`);
  const run = `bench/results/${fs.readdirSync(lab.path("bench/results"))}`;
  const line = read(`${run}/analysis.csv`).split("\n").find((row) => row.startsWith(`${game},${ply},mine,`));
  assert.ok(line.includes(await page.inputValue("#fen")), line);
  await sees(page, "#ranked-depth", "1");
  await screenshot(page, "workbench-mistake");
});

test("the editor indents, comments and undoes, and Tab can leave it", async (t) => {
  const { page } = await openBench(t, { "a.rhai": "" });
  await page.focus("#text");
  await page.keyboard.type("fn evaluatePosition(board) {\n7\n}");
  const typed = "fn evaluatePosition(board) {\n    7\n}";
  assert.equal(await page.inputValue("#text"), typed);
  await sees(page, "#value", "+7");
  assert.deepEqual(await page.locator("#gutter div").allTextContents(), ["1", "2", "3"]);
  assert.equal(await page.textContent("#painted .token-keyword"), "fn");
  await sees(page, "#problems .warning", "constant");
  assert.equal(await page.textContent("#painted .marked"), "evaluatePosition");
  for (const key of ["Control+a", "Tab", "Control+/"]) await page.keyboard.press(key);
  assert.equal(await page.inputValue("#text"), "    // fn evaluatePosition(board) {\n        // 7\n    // }");
  for (const key of ["Control+z", "Control+z", "Control+y", "Shift+Tab", "Escape", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.inputValue("#text"), typed);
  assert.equal(await page.locator("#text:focus").count(), 0);
});

test("errors stand at their place, and users' text stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const { page } = await openBench(t, { "a.rhai": COUNT, "a.toml": "[[player]]\nscript = 'a.rhai'\ndepht = 2\n" });
  await page.fill("#text", `// 🙂é\nfn evaluatePosition(board) {\n    board.kngs(true).len()\n}`);
  await sees(page, "#problems .error", /Line 3.*kngs/);
  assert.equal(await page.textContent("#painted .marked"), "kngs");
  await screenshot(page, "workbench-error");
  await page.fill("#text", `fn evaluatePosition(board) { print("${markup}"); term("${markup}", 9 / (1 - board.kings(true).len())) }`);
  await sees(page, "#log", markup);
  await sees(page, "#terms", markup);
  await press(page, "Show the position");
  await sees(page, "#terms .error", /zero/);
  assert.equal(await page.locator("img").count(), 0);
  await press(page, "a.toml");
  await sees(page, "#problems .error", /Line 3.*depth/);
});

test("a file that is only imported is not at fault, and its importer sees it once saved", async (t) => {
  const main = 'import "lib" as lib;\nfn evaluatePosition(board) { lib::value() }';
  const { lab, page } = await openBench(t, { "a.rhai": main, "lib.rhai": "fn value() { 5 }" });
  await sees(page, "#value", "+5");
  await press(page, "lib.rhai");
  await page.locator("#file-name", { hasText: "lib.rhai" }).waitFor();
  await page.fill("#text", "fn value() { 6 }");
  await sees(page, "#problems .fine", "a.rhai imports this file");
  await press(page, "Save");
  await page.locator("#save:disabled").waitFor();
  await press(page, "a.rhai");
  await sees(page, "#value", "+6");
  lab.write("bench/lib.rhai", "fn value() { 77 }");
  await sees(page, "#value", "+77");
});

test("a Java file is tried unsaved, with its errors on its own lines", async (t) => {
  const java = (body) => `public class EvaluatePosition {\n  static public int evaluatePosition(AIBoard board) {\n${body}\n  }\n}\n`;
  const { page } = await openBench(t, { "EvaluatePosition.java": java("return board.getSize();") });
  await sees(page, "#value", "+8");
  await page.fill("#text", java("return 7 / 2;"));
  await sees(page, "#value", "+3");
  await page.fill("#text", java("return totl;"));
  await sees(page, "#problems .error", /Line 3.*totl/);
  assert.equal(await page.textContent("#painted .marked"), "totl");
  await screenshot(page, "workbench-java");
});

test("the reference is searched, and the library copied from", async (t) => {
  const { page, read } = await openBench(t);
  await page.getByRole("tab", { name: "Reference" }).click();
  await page.fill("#look-up", "jumpers");
  assert.match(await page.innerText("#manual"), /^board\.jumpers\(white\)/);
  await press(page, "formation");
  await press(page, "Make a copy to edit");
  await page.locator("#new-name:focus").waitFor();
  await page.keyboard.type("ours\n");
  await sees(page, "#file-name", "ours.rhai");
  assert.match(read("bench/heuristics/ours.rhai"), /BACK_RANK/);
});

test("the disk is the truth, a clash loses neither text, and unsaved text outlasts a reload", async (t) => {
  const { lab, page, read } = await openBench(t);
  lab.write(MINE, `// elsewhere\r\n${COUNT}`);
  await holds(page, "#text", "// elsewhere\n");
  await replaceInEditor(page, "elsewhere", "here");
  await page.reload();
  await holds(page, "#text", "// here\n");
  await page.keyboard.press("Control+s");
  await page.locator("#save:disabled").waitFor();
  assert.match(read(MINE), /^\/\/ here\r\n/);
  for (const [choice, copy, kept, copied] of [
    ["Keep mine", "from-disk", "ours", "theirs"],
    ["Use the disk’s", "unsaved", "theirs", "ours"],
  ]) {
    await page.fill("#text", `// ours ${copy}`);
    lab.write(MINE, `// theirs ${copy}`);
    await page.keyboard.press("Control+s");
    await sees(page, "#toast", "changed on disk");
    assert.equal(read(MINE), `// theirs ${copy}`);
    await screenshot(page, "workbench-clash");
    await press(page, choice);
    await sees(page, "#toast", `mine-${copy}.rhai`);
    assert.deepEqual([read(MINE), read(MINE.replace(".", `-${copy}.`))], [`// ${kept} ${copy}`, `// ${copied} ${copy}`]);
    assert.equal(await page.inputValue("#text"), read(MINE));
  }
});

test("the board shows what eval and search do, and what each piece is worth", async (t) => {
  const { lab, page } = await openBench(t);
  const fen = "B:W21,29,K18:B1,9,10";
  await enterFen(page, fen);
  const { value } = JSON.parse(lab.run(0, "eval", MINE, "--fen", fen, "--json"));
  await sees(page, "#value", new RegExp(`^−${-value}$`));
  const worths = await Promise.all([1, 9, 18, 29].map((at) => page.textContent(`[data-worth-of="${at}"]`)));
  assert.deepEqual(worths, ["103", "100", "200", "103"]);
  const { moves } = JSON.parse(lab.run(0, "search", MINE, "--fen", fen, "--depth", "4", "--all", "--json"));
  await sees(page, "#ranked-depth", "4");
  assert.deepEqual(await page.locator("#ranked b").allTextContents(), moves.map(({ move }) => move));
  await enterFen(page, "B:W99:B1");
  await sees(page, "#board-note.error", "99");

  await press(page, "Set up");
  await press(page, "Clear");
  await square(page, 6).click();
  await page.getByLabel("White king").check();
  await square(page, 27).focus();
  await page.keyboard.press("Enter");
  await holds(page, "#fen", "B:WK27:B6");
  await screenshot(page, "workbench-setting");
  await press(page, "Done");
  for (const at of [6, 10]) await square(page, at).click();
  await sees(page, "#value-title", "White");
  await page.reload();
  await sees(page, "#record", "6-10");
  assert.equal(await piecesShown(page), "WK27:B10");
});

test("a person plays the script, and watches it play, at hexapawn", async (t) => {
  const { page } = await openBench(t, {}, "--game", "hexapawn", "--size", "4");
  await press(page, "Play against it");
  await sees(page, "#board-note", "Your move");
  await page.locator(".square.movable").first().click();
  await page.locator(".square.target").first().click();
  await page.locator("#record button").nth(2).waitFor();
  await screenshot(page, "workbench-playing");
  await press(page, "Stop playing");
  await press(page, "Watch it play");
  await sees(page, "#board-note", /wins/);
});

test("a script that loops holds up neither the editor nor its own cure", async (t) => {
  const { page } = await openBench(t);
  await page.fill("#text", "fn evaluatePosition(board) { loop {} }");
  await sees(page, "#problems .error", /operations/);
  await page.keyboard.type(" ");
  await page.fill("#text", "fn evaluatePosition(board) { 42 }");
  await sees(page, "#value", "+42");
});

test("a long run fills in, outlasts a reload, stops, and loses nothing when plylab ends", async (t) => {
  const { lab, page, child, ended } = await openBench(t, {}, "--threads", "1");
  await page.selectOption("#depth", "7");
  await page.keyboard.press("Alt+2");
  await page.locator("[data-job=match] [name=games]").fill("20000");
  await page.keyboard.press("Enter");
  await sees(page, "#summary svg", /\d% to /);
  await screenshot(page, "workbench-running");
  await page.reload();
  await sees(page, "#job-name", "/ 20,000");
  await press(page, "Stop");
  await sees(page, "#lead", "Stopped");
  const games = () => lab.rows(`bench/results/${fs.readdirSync(lab.path("bench/results"))}/games.csv`).length;
  const first = games();
  await page.locator("[data-job=match] [name=games]").fill("20000");
  await page.keyboard.press("Enter");
  await sees(page, "#summary", `Resuming, with ${first} of`);
  await sees(page, "#job-name", /match [1-9]/);
  const more = Number(/\d+/.exec(await page.textContent("#job-name"))[0]);
  child.kill("SIGINT");
  await ended;
  assert.ok(games() >= first + more);
  await sees(page, "#offline", "does not answer");
});

test("the history charts each version, and brings one back as an edit", async (t) => {
  const { page, read } = await openBench(t);
  const first = read(MINE);
  await page.selectOption("#depth", "1");
  for (const guard of [3, 12]) {
    await page.keyboard.press("Alt+1");
    await page.fill("#text", first.replace("GUARD = 3", `GUARD = ${guard}`));
    await page.keyboard.press("Control+Enter");
    await page.frameLocator("#report iframe").getByText("312 games").first().waitFor();
  }
  await page.getByRole("tab", { name: "History" }).click();
  await sees(page, "#history svg", "against formation");
  assert.equal(await page.locator("#history td", { hasText: "%" }).count(), 2);
  await screenshot(page, "workbench-history");
  await page.getByRole("row", { name: "Version 1" }).getByRole("button").click();
  await holds(page, "#text", "GUARD = 3");
  await page.keyboard.press("Control+z");
  assert.equal(await page.inputValue("#text"), read(MINE));
});

test("an experiment's program is shown, and runs only once it is allowed", async (t) => {
  const bot = `exec:'${process.env.PLYLAB}' bot example,depth=1 --stdio`;
  const experiment = `games = 2\n[[player]]\nscript = "${bot}"\n[[player]]\nscript = "random"\n`;
  const { lab, page } = await openBench(t, { "a.rhai": COUNT, "a.toml": experiment });
  await press(page, "a.toml");
  await press(page, /Run experiment/);
  await sees(page, "#external-bots", "bot");
  await screenshot(page, "workbench-confirm");
  await press(page, "Cancel");
  assert.ok(!fs.existsSync(lab.path("bench/results")));
  await press(page, /Run experiment/);
  await press(page, "Allow and run");
  await page.frameLocator("#report iframe").getByText("2 games").first().waitFor();
});

test("ablate and tune show their charts, and the tuned numbers can be used", async (t) => {
  const { page, read } = await openBench(t);
  await page.selectOption("#depth", "1");
  await page.keyboard.press("Alt+3");
  for (const [job, finding] of [["ablate", "guard"], ["tune", "GUARD"]]) {
    await page.locator(`[data-job=${job}] [name=games]`).fill("200");
    await page.keyboard.press("Enter");
    await sees(page, "#summary svg", finding);
    await page.getByRole("tab", { name: "Report" }).waitFor();
    await screenshot(page, `workbench-${job}`);
  }
  await page.keyboard.press("Alt+1");
  await replaceInEditor(page, "fn worth", "// Since tuning.\nfn worth");
  await page.keyboard.press("Alt+3");
  await press(page, "Use the tuned numbers");
  await sees(page, "#toast", "the tuned numbers");
  const tuned = read("bench/heuristics/mine-tuned.rhai");
  assert.equal(await page.inputValue("#text"), tuned.replace("fn worth", "// Since tuning.\nfn worth"));
});

test("a lesson is copied and trained, and the trained script opens with its weights", async (t) => {
  const { page } = await openBench(t, {}, "--size", "6");
  page.setDefaultTimeout(120_000);
  await press(page, "patterns");
  await press(page, "Make a copy to edit");
  await page.locator("#new-name:focus").waitFor();
  await page.keyboard.type("shape\n");
  await sees(page, "#file-name", "shape.rhai");
  await page.keyboard.press("Alt+3");
  await page.locator("[data-job=train] [name=games]").fill("1000");
  await page.keyboard.press("Enter");
  await sees(page, "#summary svg", "against champion");
  await screenshot(page, "workbench-train");
  await press(page, "Open the trained script");
  await sees(page, "#file-name", "shape-trained.rhai");
  await enterFen(page, "B:W13:B1,2,3");
  await sees(page, "#value", /[1-9]/);
});
