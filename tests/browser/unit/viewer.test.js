import assert from "node:assert/strict";
import test from "node:test";

import { heatShares } from "viewer/heat.js";
import { Layout } from "viewer/layout.js";
import { MoveEntry } from "viewer/move_entry.js";
import { figure, shortFigure, signedFigure } from "viewer/numbers.js";
import { fenOf, positionAt } from "viewer/position.js";
import { describeEnd, gameLine } from "viewer/results.js";
import { spreadsheetCell, tabSeparated } from "viewer/spreadsheet.js";
import { clockFace, moveTime, timeLeft } from "viewer/timing.js";

const COLOURS = { top: { colour: "Black" }, bottom: { colour: "White" } };
const entry = (...texts) => new MoveEntry(texts.map((text) => ({ text, path: text.split(/[-x]/).map(Number) })));
const clicks = (moves, ...squares) => squares.map((square) => moves.choose(square)?.text).at(-1);

test("a value keeps its whole part, and a rounded one says so", () => {
  const values = [1_000_005, -1_000_005.25, 0.1 + 0.2, 0.00012344, 0, -0, 1_073_741_823, -1_073_741_824, null];
  const texts = ["+1,000,005", "−1,000,005.25", "+0.3", "+0.0001234", "0", "0", "WIN", "LOSE", "?"];
  assert.deepEqual(values.map(signedFigure), texts);
  assert.equal(figure(1_073_741_824), "1,073,741,824");
  assert.deepEqual([1250, 1_000_005, -123.456].map(shortFigure), ["1,250", "≈1M", "≈−123"]);
});

test("clicks make a move, change the piece, or begin again", () => {
  assert.equal(clicks(entry("9-13", "9-14", "10-14"), 9, 14), "9-14");
  assert.equal(clicks(entry("9-13", "9-14", "10-14"), 9, 10, 14), "10-14");
  assert.equal(clicks(entry("9-13"), 9, 9, 13), undefined);
  assert.equal(clicks(entry("9-13"), 13), undefined);
  assert.equal(clicks(entry("20", "27"), 27), "27");
});

test("a jump may go straight to its end, unless two lead there", () => {
  assert.equal(clicks(entry("9x18x25", "9x18x27"), 9, 27), "9x18x27");
  const forked = entry("2x9x18", "2x11x18");
  assert.equal(clicks(forked, 2, 18), undefined);
  assert.deepEqual([forked.path, forked.next()], [[2], [9, 11]]);
  assert.equal(forked.extend(18, new Set([7, 11, 15, 18])).text, "2x11x18");
});

test("a piece that is put back has not jumped round a ring", () => {
  const ring = entry("10x17x26x19x10");
  ring.choose(10);
  assert.equal(ring.extend(10, new Set([10])), undefined);
  assert.equal(ring.extend(10, new Set([17, 26, 19, 10])).text, "10x17x26x19x10");
  assert.equal(clicks(entry("10x17x26x19x10"), 10, 17, 26, 19, 10), "10x17x26x19x10");
});

test("a position follows from the changes alone, and a pass gives up the turn", () => {
  const crowning = {
    changes: [
      [1, "."],
      [4, "T"],
    ],
  };
  const game = { start: { cells: "tb..", turn: "top" }, moves: [crowning, { changes: [] }] };
  const fens = [0, 1, 2].map((ply) => fenOf(COLOURS, positionAt(game, ply)));
  assert.deepEqual(fens, ["B:W2:B1", "W:W2:BK4", "B:W2:BK4"]);
});

test("a result names the players, or the colours if the reader played", () => {
  const end = { winner: "top", forfeit: false, cause: "has no pieces left", blames_loser: true };
  const game = { board: COLOURS, top: { short: "mine" }, bottom: { short: "example" }, end };
  assert.equal(describeEnd(game), "mine wins: example has no pieces left.");
  assert.equal(describeEnd({ ...game, you: "top" }), "You win: White has no pieces left.");
  assert.equal(describeEnd({ ...game, you: "bottom" }), "You lose: White has no pieces left.");
  assert.equal(describeEnd({ ...game, end: { winner: null, cause: "by repetition" } }), "Drawn by repetition.");
  assert.equal(describeEnd({ ...game, end: null }), "");
  assert.equal(gameLine(7, game), "7. mine 1–0 example");
});

test("an oblong board finds its squares, turned or not", () => {
  const squares = [0, 1].flatMap((row) => [0, 1, 2].map((column) => ({ row, column })));
  const view = { rows: 2, columns: 3, squares, column_labels: [] };
  const at = (isTurned, point) => new Layout(view, isTurned).squareAt(point);
  assert.deepEqual([at(false, [290, 10]), at(true, [290, 10]), at(false, [310, 10])], [3, 4, undefined]);
});

test("a piece that decides the game does not flatten the heat map", () => {
  assert.deepEqual(heatShares([100, 150, 200, 1e9, -1e9]), [0, 0.5, 1, 1, 0]);
  assert.deepEqual(heatShares([0, 0]), [0, 0]);
});

test("a spreadsheet gets numbers as numbers, and names as text", () => {
  const cells = ["−1,234.5", "+31", "54.5%", "+5 to +70", "Time per\nmove", "=cmd()", "-2+3", "@x", "1,2"];
  const pasted = ["-1234.5", "+31", "54.5%", "+5 to +70", "Time per move", "'=cmd()", "'-2+3", "'@x", "1,2"];
  assert.deepEqual(cells.map(spreadsheetCell), pasted);
  assert.equal(tabSeparated([["a", '"b'], ["c"]]), 'a\t"""b"\nc\n');
});

test("a clock pays for its own side's moves after the opening", () => {
  const clock = { bank_ms: 1000, increment_ms: 10 };
  const timing = { move_ms: [100, 200, 300], top: clock, bottom: clock, ran_out: null };
  const left = (side, given) =>
    [0, 1, 2, 3, 4].map((ply) => timeLeft({ start: { turn: "top" }, opening: 1, timing: given }, side, ply));
  assert.deepEqual(left("bottom", timing), [1000, 1000, 910, 910, 620]);
  assert.deepEqual(left("top", { ...timing, ran_out: "top" }), [1000, 1000, 1000, 810, 0]);
  assert.equal(left("top", { ...timing, top: null })[2], null);
  assert.deepEqual([-5, 339.9, 59_999, 3_600_000].map(clockFace), ["0:00.00", "0:00.33", "0:59.9", "60:00.0"]);
  assert.deepEqual([0, 0.44, 37.2, 999.7, 95_000].map(moveTime), ["0 ms", "0.4 ms", "37 ms", "1.0 s", "95 s"]);
});
