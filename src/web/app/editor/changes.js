// How one text differs from another.

/** @import { Span } from "app/editor/syntax.js" */
/** @typedef {{ at: number, removed: string, inserted: string }} Change */

/**
 * The shortest single replacement that turns `before` into `after`.
 * @param {string} before
 * @param {string} after
 * @returns {Change}
 */
export function changeBetween(before, after) {
  const shorter = Math.min(before.length, after.length);
  let at = 0;
  while (at < shorter && before[at] === after[at]) at++;
  let kept = 0;
  while (kept < shorter - at && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { at, removed: before.slice(at, before.length - kept), inserted: after.slice(at, after.length - kept) };
}

/**
 * @param {string} text
 * @param {Change} change
 */
export function applied(text, { at, removed, inserted }) {
  return text.slice(0, at) + inserted + text.slice(at + removed.length);
}

/**
 * @param {string} text
 * @param {Change} change
 */
export function reverted(text, { at, removed, inserted }) {
  return applied(text, { at, removed: inserted, inserted: removed });
}

/**
 * Where a span's text is after a change. An end within what was replaced stays as near as it can.
 * @param {Span} span
 * @param {Change} change
 * @returns {Span}
 */
export function moved({ from, to }, { at, removed, inserted }) {
  /** @param {number} offset */
  const move = (offset) =>
    offset >= at + removed.length ? offset + inserted.length - removed.length : Math.min(offset, at + inserted.length);
  return { from: move(from), to: move(to) };
}

/**
 * Where to look at an edit: at its first new `term`, or else at the first difference.
 * @param {string} before
 * @param {string} after
 */
export function placeOfChange(before, after) {
  const added = [...after.matchAll(/\bterm\(.*|total \+= .* term: .*/g)].find(([call]) => !before.includes(call));
  return added?.index ?? changeBetween(before, after).at;
}
