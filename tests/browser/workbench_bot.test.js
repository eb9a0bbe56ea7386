// A Python bot in the workbench.
import assert from "node:assert/strict";
import test from "node:test";

import { code, codeHolds, goTo, moves, named, openBench, press, sees, startJob } from "./bench.js";
import { screenshot } from "./lab.js";

const BOT = `open("ran", "w")
def move(board, seconds):
    print("of", len(board.legal_moves))
    return board.legal_moves[0]
`;
const skip = !process.env.PLYLAB_PYTHON && "PLYLAB_PYTHON names no Python with plylab's module";

test("a bot runs only once it is allowed and saved, and is then checked and played", { skip }, async (t) => {
  const { page, has } = await openBench(t, { "bot.py": BOT }, "--game=hexapawn", "--size=4");
  await sees(page, "#verdict", "Not checked");
  await press(page, "Watch it play");
  await sees(page, "#board-note", "Allow it to run");
  assert.equal(has("ran"), false);
  await press(page, "Allow it to run");
  await press(page, "Allow and run");
  await sees(page, "#verdict", /No problems · tried on/);
  await sees(page, "#log", "of 4");
  await screenshot(page, "workbench-bot");

  await code(page).fill(`open("typed", "w")\ndef move(board, seconds):`);
  await page.keyboard.press("Enter");
  await page.keyboard.type("return 1 / 0");
  await codeHolds(page, "seconds):\n    return");
  await sees(page, "#verdict", "Save it to check it");
  assert.equal(has("typed"), false);
  await press(page, "Save");
  await sees(page, "#editor", /Line 3.*ZeroDivisionError/);
  await screenshot(page, "workbench-bot-error");

  await code(page).fill(BOT);
  await press(page, "Save");
  await sees(page, "#verdict", "No problems");
  await press(page, "Watch it play");
  await moves(page).nth(1).waitFor();
  await startJob(page, "match", 2);
  await sees(page, "#runs", /bot\.py.*%/);
  await goTo(page, "Improve");
  assert.equal(await named(page, "Tune").isDisabled(), true);
});
