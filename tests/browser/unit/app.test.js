// The app's logic that needs no browser.
import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { follow } from "app/core/follow.js";
import { Store } from "app/core/store.js";
import { runFacts, runTitle } from "app/jobs/run_rows.js";
import { FIRST_STATE, afterUpdate, nextStep } from "app/live/state.js";
import { newBoard, withLine, withMove } from "app/workbench/board.js";
import { afterEdit, afterRead, afterSave, hasClash, needsSaving } from "app/workbench/drafts.js";
import { pairWeights } from "app/workbench/transfer.js";

const saved = afterRead({ disk: {}, drafts: {} }, "a", "one");

test("an edit outlasts a change on disk, and the file's going", () => {
  const edited = afterEdit(saved, "a", "two");
  const [changed, gone] = ["three", null].map((text) => afterRead(edited, "a", text));
  assert.deepEqual([changed.drafts.a.text, gone.drafts.a.text], ["two", "two"]);
  assert.deepEqual(
    [edited, changed, gone].map((files) => hasClash(files, "a")),
    [false, true, false],
  );
  assert.ok(!needsSaving(afterEdit(edited, "a", "one"), "a"));
});

test("what is typed during a save stays unsaved, and is no clash", () => {
  const files = afterSave(afterEdit(saved, "a", "two and more"), "a", "two");
  assert.deepEqual([files.drafts.a, hasClash(files, "a")], [{ text: "two and more", base: "two" }, false]);
});

test("moves that are replaced can be brought back", () => {
  const played = withMove(withMove(newBoard(), "9-13"), "21-17");
  assert.equal(played.earlier, null);
  assert.deepEqual(withMove({ ...played, ply: 0 }, "9-13").line, played.line);
  for (const board of [withMove({ ...played, ply: 1 }, "22-18"), withLine(played, { start: "B:W5:B1", moves: [] })]) {
    assert.deepEqual(board.earlier, played.line);
  }
});

test("work for an old input is aborted, and a new stamp only repeats it", async () => {
  const [store, signals] = [new Store({ text: "a", stamp: 0 }), []];
  follow(store, {
    input: ({ text }) => text,
    stamp: ({ stamp }) => stamp,
    work: async (text, signal) => void (signals.push([text, signal]), await pause(5)),
  });
  for (const change of [{ text: "b" }, { stamp: 1 }, { stamp: 2 }]) await store.set(change);
  while (signals.length < 3) await pause(20);
  assert.deepEqual(
    signals.map(([text, { aborted }]) => `${text} ${aborted}`),
    ["a true", "b false", "b false"],
  );
});

test("weights are uploaded with their script", () => {
  const [script, weights, stray] = ["a.rhai", "a.safetensors", "b.safetensors"].map((name) => ({ name }));
  assert.deepEqual(pairWeights([weights, stray, script]), { pairs: [{ file: script, weights }], strays: [stray] });
});

test("a run's row gives its version, opponents, depth and score", () => {
  const row = {
    id: {},
    job: "match",
    script: "h/mine.rhai",
    version: 2,
    opponents: ["a", "b"],
    depth: 4,
    score: "51.0%",
  };
  assert.deepEqual([runTitle(row), runFacts(row)], ["mine.rhai, version 2", "v a, b · depth 4 · 51.0%"]);
});

test("the live board keeps its own pace, but keeps no person waiting", () => {
  const game = (index, plies, end = null) => ({ index, people: [], view: { moves: Array(plies), end } });
  const hear = (state, update) => ({
    ...state,
    ...afterUpdate(state, { kept: 0, headings: [], asked: null, ...update }, 0),
  });
  const opened = hear(FIRST_STATE, { latest: game(0, 2) });
  const behind = hear(opened, { finished: game(0, 9, {}), latest: game(5, 1) });
  assert.deepEqual([opened.ply, behind.ply, nextStep(behind, 100), nextStep(behind, 500).ply], [2, 2, null, 3]);
  assert.deepEqual(nextStep({ ...behind, ply: 9 }, 3000), { wanted: 1 });
  assert.equal(nextStep({ ...behind, asked: { id: 1, question: { kind: "ready" } } }, 0).shown.index, 5);
});
