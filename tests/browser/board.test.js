// The board component: each game in a report, and then a viewer that is played on.
import assert from "node:assert/strict";
import test from "node:test";

import { Lab, PHONE, button, cutOff, piecesShown, screenshot } from "./lab.js";

const BOARDS = [
  { game: "draughts", size: "8", look: "chequered", squares: 32 },
  { game: "international", size: "10", look: "chequered", squares: 50 },
  { game: "hexapawn", size: "5", look: "chequered", squares: 25 },
  { game: "breakthrough", size: "5x8", look: "chequered", squares: 40 },
  { game: "othello", size: "8", look: "felt", squares: 64 },
  { game: "connect4", size: "7x6", look: "frame", squares: 42 },
];

for (const { game, size, look, squares } of BOARDS) {
  test(`a report of ${game} ends each game where the engine does`, async (t) => {
    const lab = new Lab(t);
    const rules = [`--game=${game}`, `--size=${size}`];
    lab.run(0, "match", "random,name=first", "random,name=second", ...rules, "--games=4");
    const page = await lab.openReport();
    assert.equal(await page.locator(`#stage .board.${look} .square`).count(), squares);
    const rows = lab.rows("results/match/games.csv");
    assert.equal(rows.length, 4);
    for (const row of rows) {
      lab.write("moves.txt", row.moves);
      const { fen } = JSON.parse(lab.run(0, "replay", "moves.txt", ...rules, "--json"));
      await page.selectOption("#game-list", row.game);
      await page.locator(".stage").press("End");
      assert.deepEqual([await piecesShown(page), await page.getByLabel("FEN").inputValue()], [fen.slice(2), fen]);
      assert.match(await page.textContent("#ending"), /^((first|second) wins:|Drawn) \w.*\.$/);
    }
    for (let ply = 0; ply < 6; ply++) await page.keyboard.press("ArrowLeft");
    await screenshot(page, `game-${game}`);
    await page.setViewportSize(PHONE);
    await screenshot(page, `game-${game}-phone`);
    assert.deepEqual(await cutOff(page, ".plate, .controls"), []);
  });
}

/** A viewer on the start of a report's first game. It notes the moves that are made in `made`. */
async function table(t, ...flags) {
  const lab = new Lab(t);
  lab.run(0, "match", "random", "random", "--games=2", "--openings=start", ...flags);
  const page = await lab.openReport();
  await page.evaluate(async () => {
    const modules = await Promise.all(
      ["viewer/viewer.js", "viewer/set_up.js", "report/run.js"].map((it) => import(it)),
    );
    const [{ Viewer }, { SetUp }, { unpackGames }] = modules;
    const [game] = unpackGames(JSON.parse(document.getElementById("run").textContent));
    const made = [];
    const viewer = new Viewer({ onMove: (move) => globalThis.onMove(move) });
    const setUp = new SetUp(viewer);
    const offer = (...paths) =>
      viewer.offer(paths.map((path) => ({ text: path.join("-") || "pass", path, changes: [] })));
    Object.assign(globalThis, { game, made, viewer, setUp, offer, onMove: (move) => made.push(move.text) });
    document.body.style.width = "380px";
    document.body.replaceChildren(viewer.stage, viewer.controls, setUp.node, viewer.moves);
    viewer.show(game, 0);
  });
  const centre = async (square) => {
    const { x, y, width, height } = await page.locator(`[data-square="${square}"]`).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  return {
    page,
    centre,
    offer: (...paths) => page.evaluate((all) => globalThis.offer(...all), paths),
    made: () => page.evaluate(() => globalThis.made.splice(0)),
    click: async (square) => page.mouse.click(...(await centre(square))),
    async drag(from, ...through) {
      await page.mouse.move(...(await centre(from)));
      await page.mouse.down();
      for (const square of through) await page.mouse.move(...(await centre(square)), { steps: 2 });
      await page.mouse.up();
    },
  };
}

test("pieces are clicked, dragged and set up", async (t) => {
  const { page, centre, offer, made, click, drag } = await table(t, "--fen=B:W6,7,14,15,29:BK2,4");
  const jumps = [
    [2, 9, 18],
    [2, 11, 18],
  ];

  await t.test("a jump is made by clicks, by one drag, or by several", async () => {
    await offer(...jumps);
    for (const square of [2, 11, 18, 2, 9, 18]) await click(square);
    assert.deepEqual(await made(), ["2-11-18"]);
    await offer(...jumps);
    await drag(2, 9, 18);
    await offer(...jumps);
    await drag(2, 11);
    await screenshot(page, "board-half-a-jump");
    await drag(11, 18);
    assert.deepEqual(await made(), ["2-9-18", "2-11-18"]);
  });

  await t.test("a piece that is dropped elsewhere goes back", async () => {
    await offer(...jumps);
    await drag(2, 24);
    const { x, width } = await page.locator('.piece[data-on="2"]').boundingBox();
    assert.ok(Math.abs(x + width / 2 - (await centre(2))[0]) < 1);
    assert.deepEqual(await made(), []);
  });

  await t.test("a finger drags, and the keyboard plays", async () => {
    const device = await page.context().newCDPSession(page);
    for (const [type, square] of [
      ["touchStart", 2],
      ["touchMove", 6],
      ["touchMove", 9],
      ["touchMove", 18],
      ["touchEnd"],
    ]) {
      const touchPoints = square ? [await centre(square)].map(([x, y]) => ({ x, y })) : [];
      await device.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await page.waitForFunction(() => globalThis.made.length > 0);
    await offer([2, 9, 18]);
    for (const square of [2, 9, 18]) await page.locator(`[data-square="${square}"]`).press("Enter");
    assert.deepEqual(await made(), ["2-9-18", "2-9-18"]);
  });

  await t.test("a turned board keeps its heat map, and can be played on", async () => {
    await offer(...jumps);
    const heat = [2, 4, 6, 29].map((square, at) => ({ square, worth: [1_000_005, 100, -120.5, null][at] }));
    await page.evaluate((worths) => globalThis.viewer.board.heat(worths), heat);
    await button(page, "Turn the board").click();
    await screenshot(page, "board-heat");
    assert.deepEqual(await page.locator("[data-worth-of]").allTextContents(), ["≈1M", "100", "−120.5", "?"]);
    assert.ok((await centre(2))[1] > (await centre(29))[1]);
    assert.match(await page.locator(".plate").last().textContent(), /Black, 2 pieces/);
    await drag(2, 9, 18);
    assert.deepEqual(await made(), ["2-9-18"]);
  });

  await t.test("the arrow keys work after a click on a move, though the list is made again", async () => {
    await page.locator(".moves button").nth(1).click();
    await page.evaluate(() => globalThis.viewer.show({ ...globalThis.game, opening: 1 }, 2));
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.textContent(".counter"), /^Ply 1 of/);
    await page.keyboard.press("Home");
  });

  await t.test("setting up leaves the game as it was", async () => {
    await page.evaluate(() => globalThis.setUp.begin());
    await button(page, "White king").click();
    await page.mouse.dblclick(...(await centre(20)));
    await drag(4, 12);
    await button(page, "Empty square").click();
    await click(29);
    await button(page, "Black to move").click();
    await screenshot(page, "board-set-up");
    assert.equal(await page.evaluate(() => globalThis.setUp.fen), "W:W6,7,14,15,K20:BK2,12");
    await page.evaluate(() => globalThis.setUp.end());
    assert.equal(await piecesShown(page), "W6,7,14,15,29:BK2,4");
  });
});

test("a click anywhere in a column drops one disc, and so does a double click", async (t) => {
  const { page, centre, offer, made } = await table(t, "--game=connect4");
  await page.evaluate(() => {
    globalThis.onMove = ({ text }) => globalThis.made.push(text) && globalThis.offer([31], [39]);
  });
  await offer([38], [39]);
  await page.mouse.dblclick(...(await centre(3)));
  await screenshot(page, "board-drop");
  assert.deepEqual(await made(), ["38"]);
  assert.equal(await button(page, "Turn the board").count(), 0);
});

test("a disc is placed by one click, and a pass has a button", async (t) => {
  const { page, offer, made, click } = await table(t, "--game=othello");
  await offer([20], [27], [38], [45]);
  await page.evaluate(() => globalThis.viewer.board.point({ better: { path: [20] }, worse: { path: [45] } }));
  await screenshot(page, "board-place");
  for (const square of [1, 27, 20]) await click(square);
  await offer([]);
  await button(page, "Pass").click();
  assert.deepEqual(await made(), ["27", "pass"]);
  await page.evaluate(() =>
    globalThis.viewer.show({ ...globalThis.game, moves: [{ text: "pass", path: [], changes: [] }] }, 1),
  );
  assert.match(await page.innerText(".plate.bottom"), /passed/);
  assert.doesNotMatch(await page.innerText(".plate.top"), /passed/);
});
