// The workbench's jobs and runs.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { COUNT, MINE, code, codeHolds, goTo, named, openBench, press, sees, startJob } from "./bench.js";
import { screenshot } from "./lab.js";

const LEARNER = `const W = weights(2);
fn evaluatePosition(b) { W[0] * b.pieces(getColor()).len() + W[1] * b.pieces(!getColor()).len() }`;
const reportSays = (page, text) => page.frameLocator("#report iframe").getByText(text).first().waitFor();
const isDone = (page) => page.getByRole("tab", { name: "Report" }).waitFor();

test("from an empty folder to a script that beats formation", async (t) => {
  const { page, read } = await openBench(t);
  await page.selectOption("#depth", "2");
  await startJob(page, "match", 120);
  await isDone(page);
  await sees(page, ".verdict.behind", "formation is stronger than mine");

  const ideas = `term("material", white, material)
    + term("centre", white, 6 * (board.pieces(white) & board.block(2, 2, 4, 4)).len())
    + term("trading", white, 250 * board.pieces(white).len() / (board.pieces(true).len() + board.pieces(false).len()))`;
  const retuned = read(MINE).replace("KING = 200", "KING = 130").replace("GUARD = 3", "GUARD = 15");
  await goTo(page, "Write");
  await code(page).fill(retuned.replace('term("material", white, material)', ideas));
  await sees(page, "#terms", "trading");
  await press(page, /Match v formation/);
  await sees(page, "#runs [aria-current=true]", "version 2");
  await isDone(page);
  await sees(page, ".verdict.ahead", "mine is stronger than formation");
});

test("a ticked mcts plays, and has its place in the run's row and the history", async (t) => {
  const { page } = await openBench(t, { "a.rhai": COUNT }, "--game=hexapawn", "--size=4");
  await goTo(page, "Compare");
  await page.locator("#opponents :checked").uncheck();
  await page.getByRole("checkbox", { name: "mcts" }).check();
  await startJob(page, "match", 2);
  await reportSays(page, "2 games");
  await sees(page, "#runs", /v mcts · depth \d · [\d.]+%/);
  await goTo(page, "History");
  await sees(page, "#history th", "mcts");
});

test("a run that cannot be resumed says what would help", async (t) => {
  const { page, write } = await openBench(t, { "a.rhai": "fn evaluatePosition(" });
  await page.selectOption("#depth", "7");
  await startJob(page, "match", 2000);
  await sees(page, "#stopped", /Failed\..*Mend the fault/);
  assert.equal(await named(page, "Resume").count(), 0);
  write("a.rhai", COUNT);
  await sees(page, "#stopped", "a.rhai has changed, so start it afresh");

  await startJob(page, "match", 2000);
  await sees(page, "#summary svg", /\d% to /);
  await goTo(page, "Write");
  await press(page, "Delete");
  await press(page, "Stop");
  await goTo(page, "Compare");
  await sees(page, "#stopped", "there is no a.rhai now");
  await sees(page, "#summary", /The run is unfinished, with \d+ of its 2,000 games played\./);
  await goTo(page, "Write");
  await page.click("#deleted summary");
  await press(page, "Recover a.rhai");
  await goTo(page, "Compare");
  await named(page, "Resume").waitFor();
});

test("every job is stopped, outlasts a reload, and resumes", async (t) => {
  const { page, write } = await openBench(t, {}, "--size=6");
  write("learner.rhai", LEARNER);
  write(
    "experiments/long.toml",
    "size = 6\ngames = 2000\n[search]\ndepth = 8\n[[player]]\nscript = 'example'\n[[player]]\nscript = 'formation'",
  );
  await page.selectOption("#depth", "8");
  const starts = {
    match: () => startJob(page, "match", 2000),
    run: async () => {
      await page.selectOption("#run-form select", "experiments/long.toml");
      await page.click("#run-form button");
    },
    analyse: async () => {
      await goTo(page, "Improve");
      await page.locator("#analyse-form option", { hasText: "%" }).first().waitFor({ state: "attached" });
      await press(page, "Analyse");
    },
    advise: () => startJob(page, "advise", 1000),
    ablate: () => startJob(page, "ablate", 1000),
    tune: () => startJob(page, "tune", 2000),
    train: async () => {
      await page.selectOption("#script", "learner.rhai");
      await startJob(page, "train", 2000);
    },
  };
  for (const [job, start] of Object.entries(starts)) {
    await t.test(job, async () => {
      await start();
      await sees(page, "#job-name", new RegExp(job === "match" ? "^match ([4-9]|\\d\\d+) /" : `^${job}( \\d|:)`));
      const command = await page.textContent("#commands code");
      await press(page, "Stop");
      await sees(page, "#stopped", "Stopped.");
      if (job === "advise") assert.doesNotMatch(await page.textContent("#stopped"), /games/);
      await page.reload();
      await sees(page, "#runs [aria-current=true]", "unfinished");
      await screenshot(page, `workbench-stopped-${job}`);
      await press(page, "Resume");
      await sees(page, "#job-name", job);
      assert.equal(await page.textContent("#commands code"), command);
      if (job !== "analyse") await sees(page, "#summary", "Resuming");
      await press(page, "Stop");
      await sees(page, "#stopped", "Stopped.");
    });
  }
});

test("a run is seen in both tabs, outlasts plylab, and is not resumed with another script", async (t) => {
  const { lab, page, url, child, ended, serve, write, read } = await openBench(t);
  await page.selectOption("#depth", "7");
  await startJob(page, "match", 2000);
  await sees(page, "#summary svg", /\d% to /);
  await screenshot(page, "workbench-running");
  await page.reload();
  assert.equal(await page.inputValue("#match-form [name=games]"), "2000");
  const other = await lab.open(url, page.context());
  await sees(other, "#job-name", "/ 2,000");
  child.kill("SIGINT");
  await ended;
  await sees(page, "#offline", "does not answer");

  const later = await lab.open((await serve()).url);
  const games = lab.rows(`bench/results/${fs.readdirSync(lab.path("bench/results"))}/games.csv`).length;
  await goTo(later, "Compare");
  await press(later, /mine\.rhai, version 1.*v formation · depth 7 · .*%/);
  await sees(later, "#stopped", `It has kept ${games} of its 2,000 games`);
  await named(later, "Resume").waitFor();
  write(MINE, `${read(MINE)}// edited\n`);
  await sees(later, "#stopped", "mine.rhai has changed");
  assert.equal(await named(later, "Resume").count(), 0);
});

test("the history charts each version and brings one back, and a failure is never silent", async (t) => {
  const { page, read } = await openBench(t);
  const first = read(MINE);
  await page.selectOption("#depth", "1");
  await startJob(page, "match", 4);
  await reportSays(page, "4 games");
  await screenshot(page, "workbench-report");
  await page.keyboard.press("Alt+1");
  await code(page).fill(first.replace("GUARD = 3", "GUARD = 12"));
  await page.keyboard.press("Control+Enter");
  await sees(page, "#runs", "version 2");
  await isDone(page);
  await goTo(page, "History");
  await page.locator("#history td", { hasText: "%" }).nth(1).waitFor();
  await screenshot(page, "workbench-history");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save SVG")]);
  assert.match(fs.readFileSync(await download.path(), "utf8"), /against formation/);
  await page.getByRole("row", { name: "Version 1" }).getByRole("button").click();
  await codeHolds(page, "GUARD = 3");
  assert.equal(read(MINE), first);
  await press(page, "Take it back");
  await codeHolds(page, "GUARD = 12");

  await code(page).fill("fn evaluatePosition(");
  await goTo(page, "Compare");
  await goTo(page, "History");
  await page.click("#match-form button");
  await sees(page, "#failed", "The match job failed");
  await press(page, "Show");
  await sees(page, ".failure", "mine.rhai");
});

test("an analysis is listed, and its mistake is put beside the script that made it", async (t) => {
  const { lab, page, read, write } = await openBench(t, {}, "--game=hexapawn", "--size=5");
  write("other.rhai", COUNT);
  await page.selectOption("#depth", "1");
  await startJob(page, "match", 8);
  await press(page, "Why did I lose?");
  await page.locator(".card").first().waitFor();
  await isDone(page);
  await sees(page, "#runs", "analyse mine.rhai, version 1");
  await screenshot(page, "workbench-analysis");
  await goTo(page, "Write");
  await press(page, "other.rhai");
  await goTo(page, "Improve");
  const [, game, ply] = /Game (\d+), ply (\d+)/.exec(await page.textContent(".card h3"));
  await press(page, "Show beside the code");
  await sees(page, "#board-note", `Game ${game}, ply ${ply}`);
  assert.equal(await page.textContent("#file-name"), "mine.rhai");
  await page.locator("#stage .arrow.better").waitFor({ state: "attached" });
  const rows = read(`results/${fs.readdirSync(lab.path("bench/results"))}/analysis.csv`).split("\n");
  assert.ok(rows.find((row) => row.startsWith(`${game},${ply},mine,`)).includes(await page.inputValue("#fen")));
  await screenshot(page, "workbench-mistake");
});

test("an experiment's program is shown, and runs only once it is allowed", async (t) => {
  const bot = `exec:'${process.env.PLYLAB}' bot example,depth=1 --stdio`;
  const experiment = `games = 2\n[[player]]\nscript = "${bot}"\n[[player]]\nscript = "random"\n`;
  const { page, has } = await openBench(t, { "a.rhai": COUNT, "a.toml": experiment });
  await press(page, "a.toml");
  await press(page, /Run experiment/);
  await sees(page, "#external-bots", "bot");
  await press(page, "Cancel");
  assert.ok(!has("results"));
  await press(page, /Run experiment/);
  await press(page, "Allow and run");
  await isDone(page);
});

test("advice and tuned numbers go into the text as it is now, and Undo takes them back", async (t) => {
  const script = `const GAME = "hexapawn";\nconst OURS = 0.9;\nconst THEIRS = 1.0; // fixed
fn evaluatePosition(b) { OURS * b.pieces(getColor()).len() - THEIRS * b.pieces(!getColor()).len() }\n`;
  const { page, read } = await openBench(t, { "a.rhai": script }, "--game=hexapawn", "--size=6");
  await page.selectOption("#depth", "1");
  await startJob(page, "advise", 40);
  await named(page, "Add it").waitFor();
  await screenshot(page, "workbench-advice");
  await press(page, "Add it");
  await sees(page, "#toast", "Undo takes it back");
  await press(page, "Undo");
  assert.equal(await code(page).inputValue(), script);
  await page.selectOption("#depth", "2");
  await startJob(page, "tune", 200);
  await sees(page, "#summary svg", "OURS");
  await isDone(page);
  await screenshot(page, "workbench-tune");
  await goTo(page, "Write");
  await code(page).fill(`${script}// Since tuning.`);
  await goTo(page, "Improve");
  await press(page, "Use the tuned numbers");
  await sees(page, "#toast", "the tuned numbers");
  assert.equal(await code(page).inputValue(), `${read("a-tuned.rhai")}// Since tuning.`);
});

test("an older training run brings back its own weights", async (t) => {
  const { lab, page } = await openBench(t, { "a.rhai": LEARNER }, "--game=hexapawn", "--size=4");
  const weights = () => fs.readFileSync(lab.path("bench/a-trained.safetensors"));
  await startJob(page, "train", 40);
  await named(page, "Open the trained script").waitFor();
  await screenshot(page, "workbench-train");
  const first = weights();
  // As a later run would.
  lab.write("bench/a-trained.safetensors", "other weights");
  await press(page, "Bring back what this run trained");
  await sees(page, "#file-name", "a-trained.rhai");
  assert.deepEqual(weights(), first);
});

test("a rubric grades the script, or a class with its roster", async (t) => {
  const { page, lab } = await openBench(t, {
    [MINE]: COUNT,
    "rubric.toml": "size = 6\ngames = 20\n[search]\ndepth = 2\n[[opponent]]\nscript = 'random'\npass = 0.3\nmarks = 40",
    "class/ada.rhai": COUNT,
    "class/bo.rhai": "not a script",
    "roster.csv": "id,mark\nada,\nbo,\ncy,\n",
  });
  await goTo(page, "Compare");
  await page.selectOption("#script", MINE);
  const gradeAndSee = async (words) => {
    await page.click("#grade-form button");
    await page.locator("#report iframe").waitFor();
    await goTo(page, "Summary");
    await sees(page, "#outcome", words);
  };
  await gradeAndSee("mine: 40 out of 40.");
  await page.fill("#grade-form [name=entries]", "class");
  await page.fill("#grade-form [name=roster]", "roster.csv");
  await gradeAndSee("Zero (2): bo; cy.");
  await sees(page, "#runs", "grade 3 students");
  await screenshot(page, "workbench-grade");
  const folder = fs.readdirSync(lab.path("bench/results")).find((name) => name.startsWith("class-grade"));
  assert.equal(
    fs.readFileSync(lab.path(`bench/results/${folder}/upload.csv`), "utf8"),
    "id,mark\nada,40\nbo,0\ncy,0\n",
  );
});

test("a search's cost is measured, and a match is swept", async (t) => {
  const { page } = await openBench(t, {}, "--size=6");
  await goTo(page, "Compare");
  await page.click("#cost-form summary");
  await page.fill("#cost-form [name=others]", "width=2");
  await page.fill("#cost-form [name=depths]", "1..3");
  await press(page, "Measure");
  await reportSays(page, "mine width=2 enters");
  await screenshot(page, "workbench-cost");
  await page.fill("#match-form [name=sweep]", "depth = 1, 2 width=2,3");
  await startJob(page, "match", 2);
  await reportSays(page, "depth=2 width=3");
});
