/** @import { Code } from "app/editor/syntax.js" */

const PAIRS = ["()", "[]", "{}"];

/**
 * The offsets of the bracket beside the caret and of its partner, which is null if it has none.
 * Brackets in comments and strings do not count.
 * @param {Code} code
 * @param {number} caret
 * @returns {{ at: number, partner: number | null } | null}
 */
export function bracketsAt({ text, tokens }, caret) {
  if (!/[()[\]{}]/.test(text.slice(Math.max(0, caret - 1), caret + 1))) return null;
  const brackets = tokens.filter(({ kind }) => kind === "bracket").map(({ from }) => from);
  const at = [caret - 1, caret].find((offset) => brackets.includes(offset));
  if (at === undefined) return null;
  const own = text.charAt(at);
  const pair = PAIRS.find((both) => both.includes(own)) ?? "";
  const index = brackets.indexOf(at);
  const onwards = pair.startsWith(own) ? brackets.slice(index) : brackets.slice(0, index + 1).reverse();
  let depth = 0;
  for (const offset of onwards) {
    if (pair.includes(text.charAt(offset))) depth += text[offset] === own ? 1 : -1;
    if (depth === 0) return { at, partner: offset };
  }
  return { at, partner: null };
}
