import assert from "node:assert/strict";
import test from "node:test";

import { Lab, piecesShown, screenshot } from "./lab.js";

const TALKER = `
fn evaluatePosition(board) {
    let me = getColor();
    Judge.updateLog("<b>pieces</b>: " + board.pieces(me).len());
    term("men", 100 * (board.men(me).len() - board.men(!me).len()))
        + term("kings", 130 * (board.kings(me).len() - board.kings(!me).len()))
        + term("mobility", board.mobility(me) - board.mobility(!me))
}`;

const button = (page, name) => page.getByRole("button", { name, exact: true });
const statusIs = (page, hasText) => page.locator("#status", { hasText }).waitFor();

async function click(page, ...squares) {
  for (const square of squares) await page.click(`[data-square="${square}"]`);
}

/** Clicks the first move on offer, and says whether the game was still on. */
async function playAnyMove(page) {
  await statusIs(page, /Your move|wins|Drawn/);
  if ((await page.locator(".movable").count()) === 0) return false;
  await page.locator(".movable").first().click();
  while ((await page.locator(".target").count()) > 0) await page.locator(".target").first().click();
  return true;
}

test("a person plays a whole game of draughts by clicking", async (t) => {
  const lab = new Lab(t);
  lab.write("talker.rhai", TALKER);
  const { url, ended } = await lab.serve("play", "talker.rhai,depth=4");
  const page = await lab.open(url);
  for (let move = 0; move < 4; move++) await playAnyMove(page);
  await statusIs(page, "Your move, Black");
  await page.locator(".movable").first().click();
  await screenshot(page, "live-draughts");
  assert.deepEqual(await page.locator(".term th").allTextContents(), ["men", "kings", "mobility"]);
  assert.match(await page.textContent("#log"), /talker.*: <b>pieces<\/b>: 12/);

  const present = await piecesShown(page);
  await page.keyboard.press("Home");
  assert.equal(await piecesShown(page), "W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12");
  assert.equal(await page.locator(".movable").count(), 0);
  await page.reload();
  await statusIs(page, "Your move");
  assert.equal(await piecesShown(page), present);

  while (await playAnyMove(page));
  await screenshot(page, "live-over");
  assert.match(await page.textContent("#status"), /^talker.* wins/);
  assert.deepEqual(await page.locator("#score td").allTextContents(), ["1", "0"]);
  await button(page, "Done").click();
  const { status, out } = await ended;
  assert.equal(status, 0);
  assert.match(out, /White wins/);
});

test("a jump is clicked by its path, and can be taken back after the end", async (t) => {
  const lab = new Lab(t);
  const { url } = await lab.serve("play", "example", "--fen=B:W6,7,14,15:B2");
  const page = await lab.open(url);
  await statusIs(page, "you must capture");
  await click(page, 2, 18);
  assert.equal(await page.locator(".moves button").count(), 0, "two paths end on 18");
  await click(page, 2, 11);
  await screenshot(page, "live-jump");
  await click(page, 18);
  await page.locator(".moves button", { hasText: "2x11x18" }).waitFor();
  await statusIs(page, "Your move");
  await button(page, "Resign").click();
  await statusIs(page, "resigned");
  await button(page, "Undo").click();
  await statusIs(page, "you must capture");
  assert.equal(await piecesShown(page), "W6,7,14,15:B2");
  await button(page, "Hint").click();
  await statusIs(page, /Try 2x(9|11)x18/);
  assert.equal(await page.locator(".hinted").count(), 3);
});

test("a person plays a whole game of hexapawn", async (t) => {
  const lab = new Lab(t);
  const { url } = await lab.serve("play", "example", "--game=hexapawn", "--size=3");
  const page = await lab.open(url);
  while (await playAnyMove(page));
  await screenshot(page, "live-hexapawn");
  assert.match(await page.textContent("#status"), /^example wins/);
});

test("a refereed match stays on show, on the largest board", async (t) => {
  const lab = new Lab(t);
  const flags = ["--depth=1", "--max-plies=24", "--size=16", "--json"];
  const { url, ended } = await lab.serve("referee", "champion", "samuel", ...flags);
  const page = await lab.open(url);
  await button(page, "Stop plylab").waitFor();
  await page.selectOption("#games", { index: 1 });
  await page.keyboard.press("End");
  await screenshot(page, "live-referee");
  assert.equal(await page.locator(".numbers text").count(), 128);
  const shown = await page.locator("#score td").allTextContents();
  await button(page, "Stop plylab").click();
  const { status, out } = await ended;
  assert.equal(status, 0);
  const points = ({ wins, draws }) => ["0", "½", "1", "1½", "2"][2 * wins + draws];
  assert.deepEqual(shown, JSON.parse(out).standings.map(points));
  await page.locator("#detail", { hasText: "plylab has stopped" }).waitFor();
});
