// Finding and replacing. What is sought and what replaces it are plain text, never patterns.

import { caretAt } from "app/editor/edits.js";

/** @import { Draft } from "app/editor/edits.js" */
/** @import { Code, Span } from "app/editor/syntax.js" */
/** @typedef {{ text: string, matchCase: boolean, wholeWord: boolean }} Query */

/**
 * @param {string} text
 * @param {Query} query
 * @returns {Span[]}
 */
export function findAll(text, query) {
  if (!query.text) return [];
  const literal = query.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const source = query.wholeWord ? String.raw`(?<![\p{L}\d_])${literal}(?![\p{L}\d_])` : literal;
  const matches = text.matchAll(new RegExp(source, query.matchCase ? "gu" : "giu"));
  return Array.from(matches, (match) => ({ from: match.index, to: match.index + match[0].length }));
}

/**
 * The first match at or after an offset, going round from the end to the start.
 * @param {Span[]} matches
 * @param {number} offset
 */
export function nextMatch(matches, offset) {
  return matches.find(({ from }) => from >= offset) ?? matches.at(0);
}

/**
 * The last match before an offset, going round from the start to the end.
 * @param {Span[]} matches
 * @param {number} offset
 */
export function previousMatch(matches, offset) {
  return matches.filter(({ from }) => from < offset).at(-1) ?? matches.at(-1);
}

/**
 * Leaves the caret after the last replacement.
 * @param {string} text
 * @param {Span[]} matches
 * @param {string} replacement
 * @returns {Draft}
 */
export function replaceAll(text, matches, replacement) {
  let result = "";
  let copied = 0;
  for (const { from, to } of matches) {
    result += text.slice(copied, from) + replacement;
    copied = to;
  }
  return { text: result + text.slice(copied), selection: caretAt(result.length) };
}

/**
 * The offset of a place such as "12" or "12:5", or the nearest that there is. Null if it is no place.
 * @param {Code} code
 * @param {string} place
 */
export function offsetOfPlace(code, place) {
  const [, line, column = "1"] = /^\s*(\d+)(?::(\d+))?\s*$/.exec(place) ?? [];
  if (line === undefined) return null;
  const { from, to } = code.spanOfLine(Math.max(1, Math.min(Number(line), code.lineStarts.length)) - 1);
  return Math.min(from + Math.max(1, Number(column)) - 1, to);
}
