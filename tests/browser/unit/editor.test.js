// The editor's logic. In a text, ‸ is the caret and «…» the selection.
import assert from "node:assert/strict";
import { test } from "node:test";

import { bracketsAt } from "app/editor/brackets.js";
import { applied, changeBetween, moved, placeOfChange, reverted } from "app/editor/changes.js";
import { accept, complete } from "app/editor/completion.js";
import { closeBrace, home, indent, newLine, outdent, toggleComment } from "app/editor/edits.js";
import { UndoHistory } from "app/editor/history.js";
import { shortcutOf } from "app/editor/keys.js";
import { markOf } from "app/editor/marks.js";
import { answers } from "app/editor/reference_search.js";
import { findAll, nextMatch, offsetOfPlace, previousMatch, replaceAll } from "app/editor/search.js";
import { Code } from "app/editor/syntax.js";

function draft(marked) {
  const from = marked.search(/[‸«]/);
  const to = marked.includes("»") ? marked.indexOf("»") - 1 : from;
  return { text: marked.replace(/[‸«»]/g, ""), selection: { from, to } };
}

test("keys indent, comment and break lines", () => {
  const comment = (before) => toggleComment(before, "//");
  for (const [edit, before, after] of [
    [indent, "a‸b", "a   ‸b"],
    [indent, "«a\n\nb\n»c", "«    a\n\n    b»\nc"],
    [outdent, "      a‸", "  a‸"],
    [outdent, "«\ta\n b»", "«a\nb»"],
    [newLine, "  a;‸", "  a;\n  ‸"],
    [newLine, "  if a {‸}", "  if a {\n      ‸\n  }"],
    [closeBrace, "{\n        ‸", "{\n    }‸"],
    [closeBrace, "{\n\t\t‸", "{\n\t}‸"],
    [comment, "«  a\n  // b»", "«  // a\n  // // b»"],
    [comment, "  // a‸", "  a‸"],
  ]) {
    assert.deepEqual(edit(draft(before)), draft(after), before);
  }
  assert.equal(closeBrace(draft("  a ‸")), null);
});

test("Home goes to the indent, and from there to the line's start", () => {
  assert.deepEqual(
    [7, 4, 2, 0].map((caret) => home("a\n  bcd", caret)),
    [4, 2, 4, 0],
  );
});

test("a change can be applied and taken back, and moves what follows it", () => {
  for (const [before, after] of [
    ["aa", "aaa"],
    ["abc", ""],
    ["a😀b", "a😁b"],
    ["same", "same"],
  ]) {
    const change = changeBetween(before, after);
    assert.deepEqual([applied(before, change), reverted(after, change)], [after, before]);
  }
  assert.deepEqual(moved({ from: 2, to: 3 }, changeBetween("a b", "a, b")), { from: 3, to: 4 });
  assert.deepEqual(moved({ from: 2, to: 5 }, changeBetween("a bcd", "a")), { from: 1, to: 1 });
  assert.equal(placeOfChange("term(a)\n", "x\nterm(a)\nterm(b)"), 10);
});

test("typing is undone as one step until it pauses or moves", () => {
  const history = new UndoHistory();
  for (const [before, after, time] of [
    ["‸", "a‸", 0],
    ["a‸", "ab‸", 100],
    ["ab‸", "abc‸", 2000],
    ["‸abc", "d‸abc", 2100],
  ]) {
    history.record(draft(before), draft(after), { kind: "insertText", time });
  }
  assert.deepEqual(history.undo("dabc"), draft("‸abc"));
  assert.deepEqual(history.undo("abc"), draft("ab‸"));
  assert.deepEqual(history.undo("ab"), draft("‸"));
  assert.equal(history.undo(""), null);
  assert.deepEqual(history.redo(""), draft("ab‸"));
  history.record(draft("ab‸"), draft("x‸"));
  assert.equal(history.canRedo, false);
});

test("shortcuts hold on any layout, and typed symbols are no shortcuts", () => {
  for (const [key, code, held, shortcut] of [
    ["S", "KeyS", "ctrl", "Mod+s"],
    ["ы", "KeyS", "ctrl", "Mod+s"],
    ["Я", "KeyZ", "meta shift", "Mod+Shift+z"],
    [".", "Slash", "ctrl", "Mod+/"],
    ["z", "KeyY", "ctrl", "Mod+z"],
    ["/", "Digit7", "ctrl shift", "Mod+/"],
    ["-", "Slash", "ctrl", "Mod+-"],
    ["}", "Digit0", "ctrl alt", "}"],
    ["ż", "KeyZ", "ctrl alt", "ż"],
    ["#", "Digit3", "alt", "#"],
    ["¡", "Digit1", "alt", "Alt+1"],
    [" ", "Space", "ctrl", "Mod+Space"],
    ["Tab", "Tab", "shift", "Shift+Tab"],
  ]) {
    const modifiers = Object.fromEntries(held.split(" ").map((name) => [`${name}Key`, true]));
    assert.equal(shortcutOf({ key, code, ...modifiers }), shortcut);
  }
});

test("brackets match, apart from those in comments and strings", () => {
  const code = new Code('f(a[0], ")") /* ( */ {', "rhai");
  assert.deepEqual(bracketsAt(code, 1), { at: 1, partner: 11 });
  assert.deepEqual(bracketsAt(code, 12), { at: 11, partner: 1 });
  assert.deepEqual(bracketsAt(code, 22), { at: 21, partner: null });
  assert.equal(bracketsAt(code, 10), null);
});

test("what is found and what replaces it are plain text", () => {
  const text = "men(a) Men omen мен";
  const starts = (query) => findAll(text, query).map(({ from }) => from);
  assert.deepEqual(starts({ text: "men" }), [0, 7, 12]);
  assert.deepEqual(starts({ text: "men", matchCase: true, wholeWord: true }), [0]);
  assert.deepEqual([starts({ text: "(a" }), starts({ text: "." }), starts({ text: "МЕН" })], [[3], [], [16]]);
  const matches = findAll(text, { text: "men" });
  assert.deepEqual([nextMatch(matches, 13).from, previousMatch(matches, 0).from], [0, 12]);
  assert.equal(replaceAll(text, matches, "$&men").text, "$&men(a) $&men o$&men мен");
});

test("a place beyond the text is its nearest", () => {
  const offsets = ["2", "2:2", "2:99", "0", "99", "x"].map((place) =>
    offsetOfPlace(new Code("a\nbc\nd", "rhai"), place),
  );
  assert.deepEqual(offsets, [2, 3, 4, 0, 5, null]);
});

test("a problem at a point, or with no place, still has something to underline", () => {
  const text = "fn evaluatePosition(b) {\n";
  assert.deepEqual(markOf({ severity: "error", span: [0, 0] }, text).span, { from: 0, to: 2 });
  assert.deepEqual(markOf({ severity: "error", span: [24, 24] }, text).span, { from: 23, to: 24 });
  assert.deepEqual(markOf({ severity: "warning" }, text).span, { from: 3, to: 19 });
  assert.equal(markOf({ severity: "warning", file: "other.rhai" }, text).span, null);
});

const API = ["board.getSize()", "board.men(white)", "squares.len()", "piece.king", "Math.max(a, b)", "max(a, b)"].map(
  (usage) => {
    const [name, receiver = null] = usage.split("(")[0].split(".").reverse();
    return { name, receiver, usage, help: "" };
  },
);

function offered(marked, language, cause = "typing") {
  const { text, selection } = draft(marked);
  return complete(new Code(text, language), selection.to, API, cause)?.options ?? [];
}

const names = (...given) => offered(...given).map(({ name }) => name);

test("Rhai is offered what can stand at the caret", () => {
  for (const [text, wanted] of [
    ["board.‸", "getSize men"],
    ["fn evaluatePosition(b) { b.size‸ }", "getSize"],
    ["board.men(true).l‸", "len"],
    ["fn f(many) { let mass = 1; ma‸ } const MAN = 1; fn main() {}", "main mass many max MAN"],
    ["fn f(many) { let mass = 1; } fn g() { { let mat = 1; } ma‸; let map = 2; }", "max"],
    ["fn f() { for (mate, i) in a { ma‸ } }", "mate max"],
    ["fn f() { for mate in a { } a.map(|mark| ma‸) }", "mark max"],
    ["const W = #{ man: 1, late: #{ mate: 2 } }; fn f() { W.ma‸ }", "mate man"],
    ["// let mask\nma‸", "max"],
    ...["// ma‸", '"ma‸', "let ma‸", "m‸", "0..‸", "1.‸", "fn format() {} for‸"].map((quiet) => [quiet, ""]),
  ]) {
    assert.equal(names(text, "rhai").join(" "), wanted, text);
  }
  assert.deepEqual(names("m‸", "rhai", "request"), ["max"]);
});

test("Java is offered its own fields, methods, parameters and variables", () => {
  const file = (body) => `class A {
    static int other(int[] total) { int top = 0; return top; }
    /** Counts pieces. */
    static int tot(AIBoard pos, boolean toMove) { int i = 0, tour = 1; for (Piece token : row) { ${body} } }
    static final double TOP = 1;
  }`;
  assert.deepEqual(names(file("return to‸"), "java"), ["token", "tour", "toMove", "tot", "TOP"]);
  assert.deepEqual(names(file("pos.‸"), "java"), ["getSize", "men"]);
  assert.deepEqual(names(file("Math.‸"), "java"), ["max"]);
  assert.deepEqual(names(file("pos._board[0][1].‸"), "java")[0], "king");
  assert.deepEqual(names(file("int to‸"), "java"), []);
  const [{ usage, help }] = offered(file("tot‸"), "java");
  assert.deepEqual([usage, help], ["tot(AIBoard pos, boolean toMove)", "Your function, on line 4: Counts pieces."]);
});

test("a function is completed with its brackets, unless they are there", () => {
  const span = { from: 0, to: 1 };
  assert.deepEqual(accept("g", span, API[0]), draft("getSize()‸"));
  assert.deepEqual(accept("m", span, API[1]), draft("men(‸"));
  assert.deepEqual(accept("m(x)", span, API[1]), draft("men‸(x)"));
});

test("the reference is searched in either spelling", () => {
  for (const search of ["centre", "Center", "cente", "centers", "middle the"]) assert.ok(answers("The centre", search));
  assert.ok(answers("getColor()", "color") && answers("its colour", "color"));
  assert.ok(!answers("The centre", "centre edge"));
});
