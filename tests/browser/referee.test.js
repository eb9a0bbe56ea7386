// The live board of a competition.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { Lab, PHONE, button, cutOff, longName, screenshot, shortName, statusIs, upTo } from "./lab.js";

/** A bot that does as its argument says, once it has logged forty lines. */
const BOT = `
const trick = process.argv[2];
require("readline").createInterface({ input: process.stdin }).on("line", function answer(line) {
  if (line.startsWith("hello") && trick === "dumb") {
    const wait = setInterval(() => require("fs").existsSync("go") && (clearInterval(wait), loadBook()), 20);
  } else if (line.startsWith("hello")) console.log("name " + trick);
  if (!line.startsWith("go")) return;
  for (let line = 0; line < 40; line++) console.log("log " + trick + " thinks " + line);
  if (trick === "crash") loadBook();
  console.log("move 1 2");
});
function loadBook() { throw new Error("no book"); }`;

const bot = (trick) => `exec:node bot.cjs ${trick}`;
const entries = (count) => upTo(count).map((number) => `random,name=${longName(number)}`);

/** The table on the page is the summary's, in the same order. */
async function assertScore(page, summary) {
  await page.locator("#detail", { hasText: "plylab has stopped" }).waitFor();
  const rows = await page
    .locator("#score li")
    .evaluateAll((all) =>
      all.map(({ children: [rank, name, points] }) => [
        Number(rank.textContent),
        name.title,
        Number(points.textContent.replace("½", ".5")),
      ]),
    );
  assert.deepEqual(
    rows,
    JSON.parse(summary).standings.map(({ player, wins, draws }, place) => [place + 1, player, wins + draws / 2]),
  );
}

test("a refereed match stays on show, on the largest board", async (t) => {
  const lab = new Lab(t);
  const flags = ["--depth=1", "--max-plies=24", "--size=16", "--json"];
  const { url, ended } = await lab.serve("referee", "champion", "samuel", ...flags);
  const page = await lab.open(url);
  await button(page, "Stop plylab").waitFor();
  await page.reload();
  await button(page, "Stop plylab").waitFor();
  await screenshot(page, "live-referee");
  assert.equal(await page.locator("[data-square]").count(), 128);
  await button(page, "Stop plylab").click();
  const { status, out } = await ended;
  assert.equal(status, 0);
  await assertScore(page, out);
});

test("a page opened late lands on the last game, with a whole class's score", async (t) => {
  const lab = new Lab(t);
  const players = entries(28).map((entry, index) =>
    index % 9 === 4 ? entry.replace("random", "material,depth=2") : entry,
  );
  const { url, ended } = await lab.serve("referee", ...players, "--max-plies=16", "--json");
  while (!fs.existsSync(lab.path("results/referee/report.html"))) await new Promise((go) => setTimeout(go, 100));
  const page = await lab.open(url);
  await button(page, "Stop plylab").waitFor();
  await screenshot(page, "live-class");
  assert.match(await page.locator("#games option:checked").textContent(), /^756\. entry_28 \S+–\S+ entry_27$/);
  assert.deepEqual((await page.locator("#score .name").allTextContents()).sort(), upTo(28).map(shortName));
  assert.ok(await page.locator("#table").evaluate((box) => box.scrollHeight <= box.clientHeight));
  assert.ok(
    (await page.locator("#score").evaluate((list) => parseFloat(globalThis.getComputedStyle(list).fontSize))) >= 28,
  );
  assert.deepEqual(await cutOff(page, "#score .name, .plate strong, h1"), []);
  await page.setViewportSize(PHONE);
  await screenshot(page, "live-class-phone");
  await button(page, "Stop plylab").click();
  await assertScore(page, (await ended).out);
});

test("a resumed competition has the score and the numbers of the whole", async (t) => {
  const lab = new Lab(t);
  const command = ["referee", ...entries(3), "--max-plies=40", "--json"];
  lab.run(0, ...command);
  const lines = fs.readFileSync(lab.path("results/referee/games.csv"), "utf8").split("\n");
  lab.write("results/referee/games.csv", [0, 1, 2, 3, 5].map((row) => `${lines[row]}\n`).join(""));
  const { url, ended } = await lab.serve(...command);
  const page = await lab.open(url);
  await button(page, "Stop plylab").waitFor();
  await page.reload();
  await button(page, "Stop plylab").click();
  await assertScore(page, (await ended).out);
  const short = (name) => /entry_\d+/.exec(name)[0];
  const line = ({ game, top, bottom, result }) =>
    `${game}. ${short(top)} ${{ top: "1–0", bottom: "0–1", draw: "½–½" }[result]} ${short(bottom)}`;
  const listed = await page.locator("#games option").allTextContents();
  assert.deepEqual(listed.sort(), lab.rows("results/referee/games.csv").map(line));
});

test("a person's clock waits until their game is on show", async (t) => {
  const lab = new Lab(t);
  const players = [...entries(3), "human,timeout=3s"];
  const page = await lab.open((await lab.serve("referee", ...players, "--max-plies=60")).url);
  await statusIs(page, "Your move");
  assert.match(await page.textContent("#clock"), /^[123] s left$/);
  await screenshot(page, "live-clock");
  const forfeits = () => lab.rows("results/referee/games.csv").filter(({ reason }) => reason === "timeout").length;
  assert.equal(forfeits(), 0);
  await statusIs(page, "ran out of time");
  await button(page, "Pause").click();
  await button(page, "Go to your move in game 6").waitFor();
  await page.waitForTimeout(3500);
  assert.equal(forfeits(), 1);
  await button(page, "Go to your move in game 6").click();
  await statusIs(page, "Your move");
});

test("a person sees both clocks, and theirs runs until it has run out", async (t) => {
  const lab = new Lab(t);
  const page = await lab.open((await lab.serve("play", "example,depth=1,clock=1h", "--side=second", "--clock=4s")).url);
  const [theirs, own] = [page.locator(".plate.top .clock"), page.locator(".plate.bottom .clock")];
  await statusIs(page, "Your move");
  assert.match(await theirs.textContent(), /^59:59\.\d$/);
  await own.filter({ hasText: /^0:0[12]\./ }).waitFor();
  await screenshot(page, "live-clocks");
  await statusIs(page, "ran out of time");
  assert.equal(await own.textContent(), "0:00.00");
});

test("a bot's author sees the log of a refused move, and the whole of a crash", async (t) => {
  const lab = new Lab(t);
  lab.write("bot.cjs", BOT);
  const { url } = await lab.serve("referee", bot("cheat"), bot("crash"), "--retry");
  const page = await lab.open(url);
  await button(page, "Stop plylab").waitFor();
  await page.reload();
  await statusIs(page, "crash was disconnected");
  await screenshot(page, "live-crash");
  assert.match(await page.textContent("#live-log"), /crash thinks 39.*Error: no book.*at loadBook/s);
  await page.selectOption("#games", { label: "1. cheat 0–1 crash (forfeit)" });
  await statusIs(page, "cheat made an illegal move");
  assert.match(await page.textContent("#live-log"), /cheat thinks 39.*refused: .*cheat thinks 39$/s);
});

test("a paused board stays where it is put", async (t) => {
  const lab = new Lab(t);
  lab.write("bot.cjs", BOT);
  const page = await lab.open((await lab.serve("referee", "random", bot("cheat"), "human")).url);
  await statusIs(page, "Your move");
  await page.selectOption("#games", { index: 0 });
  await page.locator(".plate", { hasText: "cheat" }).waitFor();
  await page.keyboard.press("End");
  await page.locator("#live-log").evaluate((log) => (log.scrollTop = 0));
  const other = await lab.open(page.url());
  await other.locator(".movable").first().click();
  await other.locator(".target").first().click();
  await page.waitForTimeout(3500);
  await statusIs(page, "cheat made an illegal move");
  assert.equal(await page.textContent("#follow"), "Play");
  assert.equal(await page.locator("#live-log").evaluate((log) => log.scrollTop), 0);
});

for (const flags of [[], ["--skip-broken"]]) {
  test(`the page says that a bot failed its greeting ${flags}`, async (t) => {
    const lab = new Lab(t);
    lab.write("bot.cjs", BOT);
    const { url } = await lab.serve("referee", "random", "material,depth=1", bot("dumb"), ...flags);
    const page = await lab.open(url);
    // A page hears of the failure only if its stream is open by then.
    await Promise.all([page.waitForResponse(/\/events/), page.reload()]);
    lab.write("go", "");
    await page.locator(flags.length ? "#left-out" : "#detail", { hasText: /Error: no book.*at loadBook/s }).waitFor();
    await screenshot(page, `live-greeting${flags}`);
  });
}

test("a bot plays over TCP", async (t) => {
  const lab = new Lab(t);
  lab.write("far.rhai", `fn evaluatePosition(board) { print("from afar"); board.pieces(getColor()).len() }`);
  const { url: address } = await lab.start(["bot", "far.rhai,depth=2", "--listen=0"], /127\.0\.0\.1:\d+/);
  const { url, ended } = await lab.serve("referee", `tcp://${address}`, "random", "--max-plies=20", "--json");
  const page = await lab.open(url);
  await button(page, "Stop plylab").waitFor();
  await page.reload();
  await button(page, "Stop plylab").click();
  assert.match(await page.textContent("#live-log"), /far.*: from afar/);
  const { status, out } = await ended;
  assert.equal(status, 0);
  await assertScore(page, out);
});
