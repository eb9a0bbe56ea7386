import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { Lab, PHONE, button, cutOff, onPaper, piecesShown, screenshot, statusIs } from "./lab.js";

const TALKER = `
fn evaluatePosition(board) {
    let me = getColor();
    Judge.updateLog("<b>pieces</b>: " + board.pieces(me).len());
    term("men", 100 * (board.men(me).len() - board.men(!me).len()))
        + term("kings", 130 * (board.kings(me).len() - board.kings(!me).len()))
        + term("mobility of all the pieces", 0.00001 * board.mobility(me))
}`;

async function click(page, ...squares) {
  for (const square of squares) await page.click(`[data-square="${square}"]`);
}

/** Clicks the first move on offer, and says whether the game was still on. */
async function playAnyMove(page) {
  await statusIs(page, /Your move|You win|You lose|Drawn/);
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
  assert.deepEqual(await page.locator(".part th").allTextContents(), ["men", "kings", "mobility of all the pieces"]);
  assert.match(await page.locator(".part td").last().textContent(), /^\+0\.00\d*[1-9]$/);
  assert.deepEqual(await cutOff(page, ".part th"), []);
  assert.match(await page.textContent("#live-log"), /talker.*: <b>pieces<\/b>: 12/);

  const present = await piecesShown(page);
  await page.keyboard.press("Home");
  assert.equal(await piecesShown(page), "W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12");
  assert.equal(await page.locator(".movable").count(), 0);
  await statusIs(page, "still your move");
  await screenshot(page, "live-looking-back");
  await button(page, "Go to your move").click();
  assert.equal(await piecesShown(page), present);
  await onPaper(page, "live", async () => assert.deepEqual(await cutOff(page, "section"), []));
  await page.setViewportSize(PHONE);
  await screenshot(page, "live-phone");
  assert.deepEqual(await cutOff(page, "section, h1"), []);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.reload();
  await statusIs(page, "Your move");
  assert.equal(await piecesShown(page), present);

  while (await playAnyMove(page));
  await screenshot(page, "live-over");
  assert.match(await page.textContent("#status"), /^You lose: Black /);
  assert.deepEqual(await page.locator("#score b").allTextContents(), ["1", "0"]);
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
  await click(page, 11);
  await screenshot(page, "live-jump");
  await click(page, 18);
  await page.locator(".moves button", { hasText: "2x11x18" }).waitFor();
  await statusIs(page, "Your move");
  const resignedAt = await piecesShown(page);
  await button(page, "Resign").dblclick();
  await screenshot(page, "live-resign");
  await button(page, "Play on").click();
  await button(page, "Resign").click();
  await button(page, "Yes, resign").click();
  await statusIs(page, "resigned");
  await button(page, "Undo").click();
  await statusIs(page, "Your move");
  assert.equal(await piecesShown(page), resignedAt);
  await button(page, "Undo").click();
  await page.locator(".counter", { hasText: "Ply 0 of 0" }).waitFor();
  await statusIs(page, "you must capture");
  assert.equal(await piecesShown(page), "W6,7,14,15:B2");
  await button(page, "Hint").click();
  await statusIs(page, /Try 2x(9|11)x18/);
  assert.equal(await page.locator(".arrow.hint").count(), 1);
});

test("a person plays by keyboard alone", async (t) => {
  const lab = new Lab(t);
  const page = await lab.open((await lab.serve("play", "example,depth=1")).url);
  await statusIs(page, "Your move");
  await page.keyboard.press("Tab");
  for (const plies of [2, 4]) {
    await page.locator(".movable:focus").press("Enter");
    await page.keyboard.press("Tab");
    await screenshot(page, "live-keyboard");
    await page.locator(".target:focus").press("Enter");
    await page.locator(".counter", { hasText: `Ply ${plies} of` }).waitFor();
  }
});

test("failed requests strand neither the board nor a move", async (t) => {
  const lab = new Lab(t);
  const page = await lab.open((await lab.serve("play", "example,depth=1")).url);
  await statusIs(page, "Your move");
  await page.route("**/call?*", (route) => route.abort(), { times: 1 });
  await click(page, 9, 13);
  await page.locator("#detail", { hasText: "did not reach" }).waitFor();
  await statusIs(page, "Your move");
  await page.route("**/events*", (route) => route.abort(), { times: 1 });
  await click(page, 9, 13);
  await page.reload();
  await page.locator("#detail", { hasText: "still trying" }).waitFor();
  await page.locator(".counter", { hasText: "Ply 2 of 2" }).waitFor();
  await statusIs(page, "Your move");
});

test("a finished game is saved at once, and only its last ending is kept", async (t) => {
  const lab = new Lab(t);
  const page = await lab.open(
    (await lab.serve("play", "example,depth=1", "--fen=B:W6,7,32:B2,3,4", "--out=games")).url,
  );
  const kept = () => fs.readFileSync(lab.path("games/games.pdn"), "utf8");
  for (const [move, squares] of [
    ["2x9", [2, 9]],
    ["3x10", [3, 10]],
  ]) {
    await statusIs(page, "Your move");
    await click(page, ...squares);
    await page.locator(".moves button").nth(1).waitFor();
    await statusIs(page, "Your move");
    await button(page, "Resign").click();
    await button(page, "Yes, resign").click();
    await button(page, "Done").waitFor();
    assert.deepEqual([kept().match(/\[Event /g).length, kept().includes(`1. ${move}`)], [1, true]);
    await button(page, "Undo").click();
    await statusIs(page, "Your move");
    await button(page, "Undo").click();
    await page.locator(".counter", { hasText: "Ply 0 of 0" }).waitFor();
  }
});

test("the page says that a game could not be saved", async (t) => {
  const lab = new Lab(t);
  const { url, ended } = await lab.serve("play", "example,depth=1", "--fen=B:W6:B2", "--out=games");
  const page = await lab.open(url);
  await statusIs(page, "Your move");
  lab.write("games/games.pdn/in the way", "");
  await click(page, 2, 9);
  await button(page, "Done").click();
  await page.locator("#detail", { hasText: /plylab has stopped: .*games\.pdn/ }).waitFor();
  assert.equal((await ended).status, 2);
});

test("a person plays a whole game of hexapawn", async (t) => {
  const lab = new Lab(t);
  const { url } = await lab.serve("play", "example", "--game=hexapawn", "--size=3");
  const page = await lab.open(url);
  while (await playAnyMove(page));
  await screenshot(page, "live-hexapawn");
  assert.match(await page.textContent("#status"), /^You lose: /);
});
