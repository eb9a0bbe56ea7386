import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";

import { Lab, piecesShown, screenshot } from "./lab.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const FAILS_LATE = "fn evaluatePosition(board) { 1 / (board.getPly() - 20) }";

const openReport = (lab) => lab.open(pathToFileURL(lab.path("results/match/report.html")).href);
const listed = (page) => page.locator("#game-list option").allTextContents();

test("the report shows a tournament, and filters its games", async (t) => {
  const lab = new Lab(t);
  lab.write("fails.rhai", FAILS_LATE);
  const players = ["example", "material", `random,name=${MARKUP}`, "fails.rhai"];
  const summary = JSON.parse(lab.run(1, "match", ...players, "--depth=2", "--games=20", "--json"));
  const page = await openReport(lab);
  await screenshot(page, "report");

  const names = await page.locator(".standings .name").allTextContents();
  assert.deepEqual(names, summary.standings.map((row) => row.player));
  const verdicts = await page.locator(".verdicts li").allTextContents();
  assert.deepEqual(verdicts.sort(), summary.pairings.map((row) => row.verdict).sort());
  assert.equal(await page.locator("figure svg").count(), 3);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal((await listed(page)).length, 120);

  await page.selectOption("#player-filter", { label: "example" });
  await page.selectOption("#opponent-filter", { label: "material" });
  const { wins, draws, losses } = summary.pairings[0];
  for (const [label, count] of Object.entries({ Won: wins, Drawn: draws, Lost: losses })) {
    await page.selectOption("#result-filter", { label });
    assert.equal((await listed(page)).length, count, label);
  }

  await page.locator("#failures [data-game]").first().click();
  assert.match(await page.textContent("#ending"), /fails failed with a script error/);
  assert.match(await page.textContent("#detail"), /fails\.rhai/);
});

for (const size of [7, 8, 10]) {
  test(`the viewer ends each ${size}×${size} game where the engine does`, async (t) => {
    const lab = new Lab(t);
    lab.run(0, "match", "random", "random", `--size=${size}`, "--games=10");
    const replayed = lab.run(0, "replay", "results/match/games.pdn", "--json").trim().split("\n");
    const page = await openReport(lab);
    for (const { game, fen, plies } of replayed.map((line) => JSON.parse(line))) {
      await page.selectOption("#game-list", String(game));
      await page.getByRole("button", { name: "End" }).click();
      assert.equal(await piecesShown(page), fen.slice(2));
      await page.keyboard.press("ArrowLeft");
      assert.equal(await page.textContent(".counter"), `Ply ${plies - 1} of ${plies}`);
    }
    assert.equal(replayed.length, 10);
  });
}

test("a sweep of hexapawn has a section and a board for each variant", async (t) => {
  const lab = new Lab(t);
  const players = '[[player]]\nscript = "example"\n[[player]]\nscript = "random"';
  const sweep = "[sweep]\nsize = [5, 6, 7]\ndepth = [1, 3]";
  lab.write("match.toml", `game = "hexapawn"\ngames = 20\n${players}\n${sweep}`);
  lab.run(0, "run", "match.toml");
  const page = await openReport(lab);
  await screenshot(page, "report-sweep");
  assert.equal(await page.locator("#variants details").count(), 6);
  assert.match(await page.textContent("#chart-sweep"), /Win rate by size/);
  await page.selectOption("#variant-filter", { index: 1 });
  assert.equal(await piecesShown(page), "W1,2,3,4,5:B21,22,23,24,25");
});

test("no chart's text is clipped, with long names", async (t) => {
  const lab = new Lab(t);
  const names = ["W".repeat(90), "模擬戦".repeat(12), "i"];
  lab.run(0, "match", ...names.map((name) => `random,name=${name}`), "--games=2");
  const page = await openReport(lab);
  const clipped = await page.evaluate(() =>
    [...document.querySelectorAll("figure text")].filter((text) => {
      const [box, chart] = [text, text.closest("svg")].map((node) => node.getBoundingClientRect());
      return box.left < chart.left || box.right > chart.right || box.bottom > chart.bottom;
    }).length,
  );
  assert.equal(clipped, 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 1280);
});
