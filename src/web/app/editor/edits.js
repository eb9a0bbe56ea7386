// What the editor's keys do. Each edit takes a draft, and gives the new one.

/** @import { Language, Span } from "app/editor/syntax.js" */
/** @typedef {{ text: string, selection: Span }} Draft */

const INDENT = "    ";

/**
 * @param {number} offset
 * @returns {Span}
 */
export function caretAt(offset) {
  return { from: offset, to: offset };
}

/**
 * @param {string} text
 * @param {number} offset
 */
function lineStart(text, offset) {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/**
 * The spaces and tabs that a text starts with.
 * @param {string} text
 */
function marginOf(text) {
  return /^[ \t]*/.exec(text)?.[0] ?? "";
}

/**
 * @param {string} text
 * @param {Span} span
 * @param {string} inserted
 * @param {number} caret How far into `inserted` the caret is left.
 * @returns {Draft}
 */
export function replaced(text, { from, to }, inserted, caret = inserted.length) {
  return { text: text.slice(0, from) + inserted + text.slice(to), selection: caretAt(from + caret) };
}

/**
 * Rewrites the lines that the selection touches.
 * @param {Draft} draft
 * @param {(lines: string[]) => string[]} rewrite
 * @returns {Draft}
 */
function withLines({ text, selection: { from, to } }, rewrite) {
  const start = lineStart(text, from);
  const end = `${text}\n`.indexOf("\n", to > from ? to - 1 : to);
  const lines = rewrite(text.slice(start, end).split("\n")).join("\n");
  const caret = Math.max(start, from + lines.length - (end - start));
  const selection = from === to ? caretAt(caret) : { from: start, to: start + lines.length };
  return { ...replaced(text, { from: start, to: end }, lines), selection };
}

/** @param {Draft} draft */
export function indent(draft) {
  const { text, selection } = draft;
  if (selection.from < selection.to) return withLines(draft, (lines) => lines.map((line) => line && INDENT + line));
  const column = selection.from - lineStart(text, selection.from);
  return replaced(text, selection, INDENT.slice(column % INDENT.length));
}

/** @param {string} line */
function outdented(line) {
  return line.replace(/^( {1,4}|\t)/, "");
}

/** @param {Draft} draft */
export function outdent(draft) {
  return withLines(draft, (lines) => lines.map(outdented));
}

/**
 * Keeps the indent, and deepens it after an opening bracket, or the colon that opens a block of Python.
 * @param {Draft} draft
 * @param {Language} [language]
 */
export function newLine({ text, selection }, language) {
  const before = text.slice(lineStart(text, selection.from), selection.from);
  const margin = marginOf(before);
  const opens = /[{[(]$/.test(before.trimEnd());
  const closes = opens && /[}\])]/.test(text.charAt(selection.to));
  const opensBlock = language === "python" && /^[^#]*:\s*(?:#.*)?$/.test(before);
  const inserted = `\n${margin}${opens || opensBlock ? INDENT : ""}`;
  return replaced(text, selection, closes ? `${inserted}\n${margin}` : inserted, inserted.length);
}

/**
 * A closing brace that starts a line goes back one level. Elsewhere it is ordinary typing.
 * @param {Draft} draft
 */
export function closeBrace({ text, selection }) {
  const from = lineStart(text, selection.from);
  const before = text.slice(from, selection.from);
  return /^[ \t]+$/.test(before) ? replaced(text, { from, to: selection.to }, `${outdented(before)}}`) : null;
}

/**
 * @param {Draft} draft
 * @param {string} mark What starts a comment.
 */
export function toggleComment(draft, mark) {
  return withLines(draft, (lines) => {
    const areComments = lines.every((line) => !line.trim() || line.trim().startsWith(mark));
    return lines.map((line) =>
      areComments ? line.replace(new RegExp(`${mark} ?`), "") : line.replace(/(?=\S)/, `${mark} `),
    );
  });
}

/**
 * Where Home goes: to the end of the line's indent, and from there to the line's start.
 * @param {string} text
 * @param {number} caret
 */
export function home(text, caret) {
  const start = lineStart(text, caret);
  const indentEnd = start + marginOf(text.slice(start)).length;
  return caret === indentEnd ? start : indentEnd;
}
