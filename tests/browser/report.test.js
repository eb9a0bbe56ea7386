/* global NodeFilter */
import assert from "node:assert/strict";
import test from "node:test";

import { saved } from "./downloads.js";
import {
  Lab,
  PHONE,
  SCRIPT_THAT_FAILS,
  button,
  cutOff,
  longName,
  onPaper,
  piecesShown,
  screenshot,
  upTo,
} from "./lab.js";

const MARKUP = "</script><img src=x onerror=a()>";

const listed = (page) => page.locator("#game-list option").allTextContents();

test("the report shows a tournament, and filters its games", async (t) => {
  const lab = new Lab(t);
  lab.write("fails.rhai", SCRIPT_THAT_FAILS);
  const players = ["example", "material", `random,name=${MARKUP}`, "fails.rhai"];
  const summary = JSON.parse(lab.run(1, "match", ...players, "--depth=2", "--games=20", "--json"));
  const page = await lab.openReport();
  await screenshot(page, "report");

  const names = await page.locator(".standings .name").allTextContents();
  assert.deepEqual(
    names,
    summary.standings.map((row) => row.player),
  );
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
  const [, position] = /^fails\.rhai.*, at [BW]:(.*)$/.exec(await page.textContent("#detail"));
  assert.equal(await piecesShown(page), position);
  await page.reload();
  assert.equal(await piecesShown(page), position);
  await screenshot(page, "report-failure");
  await page.getByRole("button", { name: "Back to the game" }).click();
  assert.notEqual(await piecesShown(page), position);
  assert.match(await page.textContent(".counter"), /^Ply (\d+) of \1$/);
});

test("a game and ply have a link, and the arrow keys leave the filters alone", async (t) => {
  const lab = new Lab(t);
  lab.run(0, "match", "example", "material", "random", "--depth=1", "--games=10");
  const page = await lab.openReport();
  await page.fill("#game-number", "17");
  await page.keyboard.press("Enter");
  for (let ply = 0; ply < 9; ply++) await page.keyboard.press("ArrowRight");
  const [pieces, link] = [await piecesShown(page), await page.getAttribute("#link", "href")];
  assert.equal(link, "#game=17&ply=9");
  await page.reload();
  assert.deepEqual([await piecesShown(page), await page.inputValue("#game-list")], [pieces, "17"]);
  await page.fill("#game-number", "31");
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent("#missing"), "Game 31 does not exist.");

  await page.selectOption("#player-filter", { label: "material" });
  await page.keyboard.press("ArrowDown");
  await page.focus("#player-filter");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.inputValue("#player-filter"), "1");
  assert.match(await page.textContent(".counter"), /^Ply 1 of/);
});

test("a long jump wraps only between its squares", async (t) => {
  const lab = new Lab(t);
  const fen = "--fen=B:W6,7,14,15,22,23,29:BK1";
  lab.run(0, "match", "material", "example", fen, "--depth=2", "--openings=start", "--games=2");
  const page = await lab.openReport();
  await page.locator(".moves").evaluate((moves) => (moves.style.width = "130px"));
  const lines = await page
    .locator(".moves button")
    .first()
    .evaluate((move) => {
      const parts = [...move.children].map((part) => [part.textContent, part.getClientRects().length, part.offsetTop]);
      return {
        squares: parts.map(([text, boxes]) => `${text}:${boxes}`),
        rows: new Set(parts.map(([, , top]) => top)).size,
      };
    });
  assert.ok(lines.rows > 1 && lines.squares.every((square) => /^x?\d+:1$/.test(square)), JSON.stringify(lines));
});

test("the filters count the games that the page has no room for", async (t) => {
  const lab = new Lab(t);
  const flags = ["--game=hexapawn", "--size=6", "--depth=1", "--games=2400", "--json"];
  const [{ wins }] = JSON.parse(lab.run(0, "match", "material", "random", ...flags)).pairings;
  const page = await lab.openReport();
  assert.equal(await page.textContent("#matching"), "2,400 games, 2,000 of them on this page");
  await page.selectOption("#player-filter", { label: "material" });
  await page.selectOption("#result-filter", { label: "Won" });
  const [played, embedded] = [wins, (await listed(page)).length].map((count) => count.toLocaleString("en"));
  assert.equal(await page.textContent("#matching"), `${played} games, ${embedded} of them on this page`);
});

const WEIGHED = `const MAN = 100; const KING = 20; const GUARD = 0;
fn evaluatePosition(board) {
    let me = getColor();
    let mine = term("own men", MAN * board.men(me).len()) + KING * board.kings(me).len();
    if mine == 0 { return LOSE; }
    mine - term("their pieces", 100 * board.pieces(!me).len()) + term("mobility", GUARD * board.mobility(me))
}`;

test("the pages of ablate and tune lead with their answers, from the record alone", async (t) => {
  const lab = new Lab(t);
  lab.write("mine.rhai", WEIGHED);
  lab.run(0, "ablate", "mine.rhai", "--depth=2", "--games=60");
  const flags = ["--write=tuned.rhai", "--depth=1", "--games=600", "--check-games=20", "--json"];
  const { before, parameters } = JSON.parse(lab.run(0, "tune", "mine.rhai", ...flags));
  const answers = {};
  for (const job of ["ablate", "tune"]) {
    lab.keepOnlyRecord(`results/${job}`);
    lab.run(0, "report", `results/${job}`);
    const page = await lab.openReport(`results/${job}`);
    answers[job] = page.locator("main > section").first();
    await screenshot(page, `report-${job}`);
    await onPaper(page, `report-${job}`, async () => assert.deepEqual(await cutOff(page, "table"), []));
    assert.doesNotMatch(await page.innerText("main"), /[+−]1,?200/);
    await page.setViewportSize(PHONE);
    await screenshot(page, `report-${job}-phone`);
    assert.deepEqual(await cutOff(page, ".answer .scroll"), []);
  }
  assert.match(await answers.ablate.innerText(), /switching `own men` off trips the script's own WIN or LOSE test/);
  assert.match(await answers.ablate.locator("tr", { hasText: "own men" }).innerText(), /measures a fault/);
  for (const [name, now] of Object.entries(parameters)) {
    const cells = await answers.tune.locator("tr", { hasText: name }).locator("td").allTextContents();
    assert.deepEqual(cells.slice(0, 2).map(Number), [before[name], now]);
  }
  assert.equal(await answers.tune.locator("#chart-parameters").count(), 1);
});

test("a sweep of a long-named player keeps its values, on a phone and on paper too", async (t) => {
  const lab = new Lab(t);
  lab.write("mine.rhai", WEIGHED);
  const players = `[[player]]\nscript = "mine.rhai"\nname = "${longName(7)}"\n[[player]]\nscript = "material"`;
  const sweep = `[sweep]\n"${longName(7)}.KING" = [101, 202, 303]\n"${longName(7)}.GUARD" = [4, 5, 6, 7]`;
  lab.write("match.toml", `games = 8\n[search]\ndepth = 1\n${players}\n${sweep}`);
  lab.run(0, "run", "match.toml");
  const page = await lab.openReport();
  await screenshot(page, "report-two-keys");
  const headings = (await page.locator("#chart-win-rates figure text").allTextContents()).join(" ");
  assert.equal(new Set(headings.match(/KING=\d+.*?GUARD=\d/gs)).size, 12);
  assert.doesNotMatch((await page.locator("#variants summary").allTextContents()).join(), /leads, with 50/);

  await onPaper(page, "report-two-keys", async () => {
    assert.equal(await page.locator(".standings:visible").count(), 12);
    assert.deepEqual(await cutOff(page, "table"), []);
  });
  await page.setViewportSize(PHONE);
  await screenshot(page, "report-two-keys-phone");
  const heights = await page
    .locator(".chart text:visible")
    .evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().height));
  assert.ok(heights.length > 100 && Math.min(...heights) >= 10, `text of ${Math.min(...heights)} px`);
});

for (const size of [7, 10]) {
  test(`the viewer ends each ${size}×${size} game where the engine does`, async (t) => {
    const lab = new Lab(t);
    lab.run(0, "match", "random", "random", `--size=${size}`, "--games=10");
    const replayed = lab.run(0, "replay", "results/match/games.pdn", "--json").trim().split("\n");
    const page = await lab.openReport();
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
  const page = await lab.openReport();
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
  const page = await lab.openReport();
  const clipped = await page.evaluate(
    () =>
      [...document.querySelectorAll("figure text")].filter((text) => {
        const [box, chart] = [text, text.closest("svg")].map((node) => node.getBoundingClientRect());
        return box.left < chart.left || box.right > chart.right || box.bottom > chart.bottom;
      }).length,
  );
  assert.equal(clipped, 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 1280);
});

test("every chart can be saved, and every table copied", async (t) => {
  const lab = new Lab(t);
  lab.run(0, "match", "material", "random,name==1+1", "random,name=third", "--depth=1", "--games=4");
  const page = await lab.openReport();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  assert.equal(await button(page, "Copy").count(), await page.locator("table").count());
  const charts = await page.locator(".chart").all();
  assert.equal(charts.length, 4);
  for (const chart of charts) {
    const [svg, png] = [await saved(page, button(chart, "Save SVG")), await saved(page, button(chart, "Save PNG"))];
    assert.equal(png.name, `${await chart.getAttribute("data-name")}.png`);
    assert.match(String(svg.bytes), /^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg"/);
    assert.equal(png.bytes.readUInt32BE(16), 2 * Number(/ width="(\d+)"/.exec(svg.bytes)[1]));
  }

  await button(page, "Copy").first().click();
  await button(page, "Copied").waitFor();
  const rows = (await page.evaluate(() => navigator.clipboard.readText())).trimEnd().split("\n");
  const cells = rows.map((row) => row.split("\t"));
  assert.deepEqual(cells.map((row) => row[1]).sort(), ["'=1+1", "Player", "material", "third"]);
  assert.deepEqual([cells[0][10], Number(cells[3][3]) < 0], ["Time per move", true]);

  const copied = async (label) => {
    await button(page, label).first().click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  assert.match(await copied("Copy caption"), /^Win rate\. .*12 games\. Each pairing played 4 games/);
  assert.match(await copied("Copy Markdown"), /^\| +# \| player/);
  assert.match(await copied("Copy LaTeX"), /\\toprule\n\\# & player/);
});

test("no name breaks inside a word, and a phone's standings keep their names", async (t) => {
  const lab = new Lab(t);
  const names = upTo(8).map((number) => `champion_of_all_the_colleges_${number}`);
  lab.run(0, "match", ...names.map((name) => `random,name=${name}`), "--games=2");
  const page = await lab.openReport();
  await screenshot(page, "report-names");
  const lineCounts = await page.evaluate(() => {
    const [texts, counts] = [document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/champion\w+/g)) {
        const range = document.createRange();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        counts.push(range.getClientRects().length);
      }
    }
    return counts;
  });
  assert.deepEqual([lineCounts.length > 50, Math.max(...lineCounts)], [true, 1]);

  await page.setViewportSize(PHONE);
  const box = page.locator(".scroll:has(.standings)");
  assert.ok((await box.evaluate((node) => ((node.scrollLeft = 9999), node.scrollLeft))) > 100);
  await screenshot(page, "report-names-phone");
  assert.ok((await page.locator(".standings .name").first().boundingBox()).x >= (await box.boundingBox()).x);
});

test("a timed game shows what each move took, and both clocks at any ply", async (t) => {
  const lab = new Lab(t);
  lab.run(0, "match", "example", "mcts,playouts=50", "--depth=2", "--clock=1m+10s", "--games=2");
  const page = await lab.openReport();
  const clocks = () => page.locator("#stage .clock").allTextContents();
  assert.deepEqual(await clocks(), ["1:00.0", "1:00.0"]);
  const timed = page.locator("#side .moves [data-time]");
  const [{ move_ms: times }] = lab.rows("results/match/games.csv");
  assert.equal(await timed.count(), times.split(" ").length);
  await timed.nth(2).click();
  // The opening has three plies, so the bottom side has now moved twice.
  assert.match((await clocks()).join(), /^1:(09|10)\.\d,1:(19|20)\.\d$/);
  await screenshot(page, "report-clocks");
});
