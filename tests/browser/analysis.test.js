import assert from "node:assert/strict";
import test from "node:test";

import { saved } from "./downloads.js";
import { Lab, PHONE, button, cutOff, screenshot } from "./lab.js";

const JUDGE = "--judge=champion,nodes=1500,endgames=2";

test("the viewer shows what the judge found, and each ply's FEN", async (t) => {
  const lab = new Lab(t);
  lab.run(0, "match", "material", "formation", "--size=6", "--depth=1", "--games=12");
  const found = JSON.parse(lab.run(0, "analyse", "results/match", "--games=3", JUDGE, "--json"));
  const page = await lab.openReport();
  await screenshot(page, "analysis");
  assert.equal(await page.locator("#game-list option").count(), 3);
  assert.equal(await page.locator(".exhibit").count(), found.positions.length);

  const [telling] = found.positions;
  await page.getByRole("link", { name: "See the game" }).first().click();
  assert.equal(await page.getByLabel("FEN").inputValue(), telling.fen);
  assert.equal(await page.locator("#stage .arrow").count(), 2);
  assert.match(
    await page.textContent(".comment p"),
    new RegExp(`about to play ${telling.move}.*; ${telling.best} keeps`),
  );

  const rows = lab.rows("results/match/analysis.csv").filter((row) => Number(row.game) === telling.game);
  const marks = rows.filter((row) => row.mark).map((row) => row.mark);
  assert.deepEqual(await page.locator(".moves .mark").evaluateAll((nodes) => nodes.map((node) => node.title)), marks);
  assert.equal(await page.locator(".graph .dot").count(), marks.length);
  assert.equal(await page.locator(".graph polyline.own").count(), 2);

  const stops = rows
    .filter((row) => row.decided || ["mistake", "blunder"].includes(row.mark))
    .map((row) => row.ply - 1);
  const visited = [];
  while (visited.length < stops.length) {
    await button(page, "Next mistake").click();
    visited.push(Number(/Ply (\d+)/.exec(await page.textContent(".counter"))[1]));
  }
  assert.deepEqual(
    visited.sort((a, b) => a - b),
    stops,
  );

  const { fens } = JSON.parse(
    lab.run(0, "replay", "results/match/games.pdn", `-n${telling.game}`, "--boards", "--json"),
  );
  await button(page, "Start").click();
  for (const fen of fens) {
    assert.equal(await page.getByLabel("FEN").inputValue(), fen);
    await page.keyboard.press("ArrowRight");
  }
  await page.setViewportSize(PHONE);
  assert.deepEqual(await cutOff(page, ".exhibit, .exhibit pre, .graph, .comment"), []);
  await page.locator(".graph svg").scrollIntoViewIfNeeded();
  await button(page, "Next mistake").click();
  for (const part of ["#stage .board", ".comment button"]) {
    const { y, height } = await page.locator(part).boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.height + 1, `${part} is at ${y}`);
  }
  await screenshot(page, "analysis-phone");
  const graph = await saved(page, button(page.locator(".graph"), "Save SVG"));
  assert.match(String(graph.bytes), /Expected score: \w+ wins at the top/);
  await saved(page, button(page.locator(".graph"), "Save PNG"));
});

test("the analysis of a PDN file has a page of its own", async (t) => {
  const lab = new Lab(t);
  lab.write("club.pdn", '[Black "<b>Ada"]\n[FEN "B:W18,22,31:B1,2,10"]\n1. 10-15 18x11 0-1\n');
  lab.run(0, "analyse", "club.pdn", JUDGE);
  const page = await lab.openReport("results/analyse");
  await screenshot(page, "analysis-pdn");
  assert.deepEqual(await page.locator("#game-list option").allTextContents(), ["1. <b>Ada 0–1 White"]);
  assert.match(await page.textContent(".comment p"), /10-15\?\?.*This lost the game/);
});
