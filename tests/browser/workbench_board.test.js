// The board beside the code.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { COUNT, MINE, code, enterFen, goTo, holds, moves, named, openBench, press, sees, square } from "./bench.js";
import { saved } from "./downloads.js";
import { piecesShown, screenshot } from "./lab.js";

test("the board shows what eval and search do, and what each piece is worth", async (t) => {
  const { lab, page } = await openBench(t);
  const [fen, script] = ["B:W21,29,K18:B1,9,10", `bench/${MINE}`];
  await enterFen(page, fen);
  const { value } = JSON.parse(lab.run(0, "eval", script, "--fen", fen, "--json"));
  await sees(page, "#value", new RegExp(`^−${-value}$`));
  const worths = await Promise.all([1, 9, 18, 29].map((at) => page.textContent(`[data-worth-of="${at}"]`)));
  assert.deepEqual(worths, ["103", "100", "200", "103"]);
  const ranked = JSON.parse(lab.run(0, "search", script, "--fen", fen, "--depth", "4", "--all", "--json")).moves;
  await sees(page, "#ranked-depth", /^at depth 4$/);
  assert.deepEqual(
    await page.locator("#ranked b").allTextContents(),
    ranked.map(({ move }) => move),
  );
  await enterFen(page, "B:W99:B1");
  await sees(page, "#board-note.error", /99.*Size menu/);
});

test("no click, file, depth or reload loses the moves", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT, "pawns.rhai": `const GAME = "hexapawn";\n${COUNT}` });
  await page.locator("#ranked button").first().dblclick({ delay: 150 });
  await sees(page, "#ranking:not(.waiting)", /2\d-/);
  assert.equal(await moves(page).count(), 1);
  await page.locator("#ranked button").first().click();
  await moves(page).nth(1).waitFor();
  await page.keyboard.press("ArrowLeft");
  await sees(page, "#value-title", "White");
  const pieces = await piecesShown(page);
  const isAsItWas = async () => {
    await sees(page, "#board-note", "White to move");
    await moves(page).nth(1).waitFor();
    assert.equal(await piecesShown(page), pieces);
  };
  await page.selectOption("#depth", "2");
  await sees(page, "#ranked-depth", "2");
  await isAsItWas();
  await press(page, "pawns.rhai");
  await holds(page, "#game", "hexapawn");
  await page.selectOption("#game", "draughts");
  await press(page, "a.rhai");
  await isAsItWas();
  await press(page, "Set up");
  await press(page, "Clear");
  await press(page, "Cancel");
  await isAsItWas();
  await page.reload();
  await isAsItWas();

  await press(page, "Set up");
  await press(page, "Clear");
  await square(page, 6).click();
  await press(page, "White king");
  await square(page, 27).click();
  await screenshot(page, "workbench-setting");
  await press(page, "Done");
  await holds(page, "#fen", "W:WK27:B6");
  await press(page, "Bring back the earlier game");
  await moves(page).nth(1).waitFor();
});

test("a game goes on through half a line, another file and a reload, and its end is told", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT, "a.toml": "[[player]]\nscript = 'a.rhai'" });
  const playsOn = async () =>
    moves(page)
      .nth((await moves(page).count()) + 1)
      .waitFor();
  await page.selectOption("#depth", "1");
  await page.selectOption("#rival", "material");
  await sees(page, "#ranked-depth", /^at depth 1$/);
  await press(page, "Watch it play");
  await code(page).fill(`${COUNT}let half = `);
  await sees(page, "#board-note", "last text that worked");
  await playsOn();
  await press(page, "a.toml");
  await playsOn();
  await page.reload();
  await moves(page).nth(3).waitFor();
  await playsOn();
  await press(page, "Stop playing");

  await enterFen(page, "B:W14:B9");
  await holds(page, "#fen", "B:W14:B9");
  await press(page, "Play against it");
  await sees(page, "#board-note", "You lose: White has no pieces left");
  await enterFen(page, "W:W14:B9");
  await press(page, "Play against it");
  await sees(page, "#board-note", "Your move, with a capture");
  await square(page, 14).click();
  await square(page, 5).click();
  await sees(page, "#board-note", "You win: Black has no pieces left");
});

test("every game is drawn, and can be played on", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT });
  await page.selectOption("#depth", "1");
  for (const game of (await page.locator("#game option").allTextContents()).reverse()) {
    await page.selectOption("#game", game);
    await page.locator("#ranking:not(.waiting) button").first().click();
    await moves(page).first().waitFor();
    await page.locator("#ranking:not(.waiting)").waitFor();
    await screenshot(page, `workbench-${game}`);
  }
});

test("a position that is set up wrongly stays, with the reason", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT }, "--game=connect4");
  await page.locator("#ranking:not(.waiting) button").first().waitFor();
  await press(page, "Set up");
  await square(page, 2).click();
  await press(page, "Done");
  await sees(page, "#board-note", /^That position cannot be played: .* empty square below it/);
  assert.equal(await page.locator("#stage .piece").count(), 1);
});

test("mcts is an opponent", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT });
  await page.selectOption("#depth", "1");
  await page.selectOption("#rival", "mcts");
  await press(page, "Watch it play");
  await moves(page).nth(2).waitFor();
});

test("the position on show is saved as the figures that the commands draw", async (t) => {
  const { lab, page } = await openBench(t);
  const fen = "B:W21,29,K18:B1,9,10";
  const texts = (svg) =>
    [...String(svg).matchAll(/<text[^>]*>([^<]*)/g)].map(([, text]) => text.replace("&apos;", "'"));
  const isAsDrawnBy = async (...command) => {
    const { bytes } = await saved(page, named(page, "Save SVG"));
    lab.run(0, ...command, `bench/${MINE}`, "--fen", fen, "--figure", "drawn.svg");
    assert.deepEqual(texts(bytes), texts(fs.readFileSync(lab.path("drawn.svg"))));
  };
  await enterFen(page, fen);
  await sees(page, '[data-worth-of="18"]', "200");
  await press(page, "Figure");
  await isAsDrawnBy("eval");
  await goTo(page, "Heat map");
  await isAsDrawnBy("eval", "--heat");
  await goTo(page, "Search tree");
  await isAsDrawnBy("search", "--depth=4");
  await screenshot(page, "figure");
  await press(page, "Close");
  await press(page, "Reset");
  await sees(page, '[data-worth-of="12"]', /./);
  await page.selectOption("#depth", "6");
  await press(page, "Figure");
  await goTo(page, "Search tree");
  await sees(page, "#figure", "so this is depth 3");
});
