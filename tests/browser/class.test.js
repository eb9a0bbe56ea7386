// The report of a class: thirty long names with one prefix, of which two do not load and one fails.
import assert from "node:assert/strict";
import test from "node:test";

import { Lab, PHONE, SCRIPT_THAT_FAILS, cutOff, longName, onPaper, screenshot, shortName, upTo } from "./lab.js";

const BROKEN = {
  4: "fn evaluatePosition(board) {\n    board.peices(getColor()).len()\n}",
  19: "fn evaluatePosition(board) {\n    for (int row = 0; row < 8; row++) { }\n}",
  11: SCRIPT_THAT_FAILS,
};
const script = (number) =>
  BROKEN[number] ??
  `fn evaluatePosition(board) { ${(number % 7) - 1} * board.pieces(getColor()).len() - ${number} * board.pieces(!getColor()).len() }`;

test("a class's report", async (t) => {
  const lab = new Lab(t);
  for (const number of upTo(30)) lab.write(`class/${longName(number)}.rhai`, script(number));
  const flags = ["--skip-broken", "--depth=2", "--games=4", "--ending=competition", "--max-plies=30", "--json"];
  const summary = JSON.parse(lab.run(1, "match", "class/*.rhai", ...flags));
  const ranked = summary.standings.map(({ player }) => /entry_\d+/.exec(player)[0]);
  const page = await lab.openReport();
  await screenshot(page, "class");

  await t.test("leads with what went wrong and the standings", async () => {
    assert.match(await page.textContent("header p"), /^28 players, and 2 left out:/);
    assert.deepEqual(await page.locator(".problems a").allTextContents(), [4, 19, 11].map(shortName));
    assert.deepEqual(await page.locator(".standings .name").allTextContents(), ranked);
    const eighth = await page.locator(".standings tbody tr").nth(7).boundingBox();
    assert.ok(eighth.y + eighth.height <= 720, `the eighth row is at ${eighth.y}`);
  });

  await t.test("shows the verdicts of a chosen player", async () => {
    await page.locator(".standings .name", { hasText: "entry_11" }).click();
    const verdicts = await page.locator(".verdicts li:visible").allTextContents();
    assert.equal(verdicts.length, 27);
    assert.ok(
      verdicts.every((verdict) => verdict.includes("by forfeit: entry_11 had")),
      verdicts.join("\n"),
    );
  });

  await t.test("keeps the part of each name that differs", async () => {
    for (const chart of ["win-rates", "outcomes", "head-to-head"]) {
      const labels = await page.locator(`#chart-${chart} figure`).textContent();
      assert.deepEqual(labels.match(/entry_\d+/g), ranked, chart);
    }
    const headings = await page.locator(".crosstable tbody th").allTextContents();
    assert.deepEqual(
      headings,
      ranked.map((name, place) => `${place + 1} ${name}`),
    );
    assert.match(await page.locator("#game-list option").first().textContent(), /^1\. entry_01 \S+–\S+ entry_02$/);
    assert.deepEqual(await page.locator(".plate strong").allTextContents(), ["entry_01", "entry_02"]);
    assert.equal(await page.getAttribute(".plate.top strong", "title"), longName(1));
    assert.deepEqual(await cutOff(page, "#game-list option:first-child, .plate strong"), []);
  });

  await t.test("gives a load error its source line and caret, inside its box", async () => {
    assert.match(await page.textContent("#left-out-1 pre"), /2 \| {5}board\.peices\(.*\n {2}\| {11}\^{6}\n/);
    assert.match(await page.textContent("#left-out-2 .prose:last-child"), /help: /);
    assert.deepEqual(await cutOff(page, "pre"), []);
  });

  await t.test("fits on paper", async () => {
    await onPaper(page, "class", async () => assert.deepEqual(await cutOff(page, "table, pre, .chart svg"), []));
  });

  await t.test("shows scores beside the names on a phone", async () => {
    await page.setViewportSize(PHONE);
    await screenshot(page, "class-phone");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    assert.deepEqual(await cutOff(page, ".prose, .standings tbody td:nth-child(-n + 4)"), []);
    const name = await page.locator(".crosstable tbody th").first().boundingBox();
    assert.ok(name.width < PHONE.width / 3, `the names take ${name.width} px`);
  });
});
