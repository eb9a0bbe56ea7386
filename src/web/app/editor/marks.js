// Where problems are underlined.

import { NAME } from "app/editor/syntax.js";

/** @import { Span } from "app/editor/syntax.js" */
/**
 * @typedef {object} Problem
 * @property {"error" | "warning" | "fine"} severity
 * @property {string} message
 * @property {string | null} [help]
 * @property {[number, number] | null} [span] Its place in the text on show.
 * @property {string | null} [file] With `line`, its place in another file.
 * @property {number | null} [line]
 * @property {string | null} [fen] The position that the script failed on.
 */
/** @typedef {{ problem: Problem, span: Span | null }} Mark */

/**
 * @param {Problem} problem
 * @param {string} text
 * @returns {Mark}
 */
export function markOf(problem, text) {
  if (problem.span) return { problem, span: widened(text, ...problem.span) };
  // A warning about the values as a whole belongs to the function that gives them.
  const isOfValues = problem.severity === "warning" && !problem.file;
  const entry = isOfValues ? /(?<=\b(?:fn|int)\s+)evaluatePosition/.exec(text) : null;
  return { problem, span: entry && { from: entry.index, to: entry.index + entry[0].length } };
}

/**
 * A mere point is widened to its word, or at the end of a line to what comes before it.
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {Span}
 */
function widened(text, start, end) {
  const from = Math.min(start, text.length);
  if (end > from) return { from, to: Math.min(end, text.length) };
  const word = new RegExp(`^(?:${NAME}|.)`, "u").exec(text.slice(from))?.[0];
  if (word) return { from, to: from + word.length };
  return { from: from > 0 && text[from - 1] !== "\n" ? from - 1 : from, to: from };
}
