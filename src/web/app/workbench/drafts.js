// Unsaved text, and how it stands to the disk's. The disk is the truth, but no edit is ever dropped for it.

import { without } from "app/core/store.js";

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {string | null} base What the disk held when the edit began, if anything.
 */

/**
 * @typedef {object} Files
 * @property {Record<string, { text: string, isGone: boolean }>} disk As each file was last read.
 * @property {Record<string, Draft>} drafts
 */

/**
 * @param {Files} files
 * @param {string} name
 * @param {string} text
 * @returns {Files}
 */
export function afterEdit({ disk, drafts }, name, text) {
  const saved = disk[name]?.isGone === false ? disk[name].text : null;
  const base = drafts[name] ? drafts[name].base : saved;
  return { disk, drafts: text === saved ? without(drafts, name) : { ...drafts, [name]: { text, base } } };
}

/**
 * @param {Files} files
 * @param {string} name
 * @param {string | null} text Null if there is no such file. Its last text then stays on show.
 * @returns {Files}
 */
export function afterRead({ disk, drafts }, name, text) {
  const known = text ?? disk[name]?.text ?? drafts[name]?.text;
  return {
    disk: known === undefined ? disk : { ...disk, [name]: { text: known, isGone: text === null } },
    drafts: drafts[name]?.text === text ? without(drafts, name) : drafts,
  };
}

/**
 * What was typed during the save is an edit of the saved text.
 * @param {Files} files
 * @param {string} name
 * @param {string} text
 */
export function afterSave({ disk, drafts }, name, text) {
  const rebased = drafts[name] ? { ...drafts, [name]: { ...drafts[name], base: text } } : drafts;
  return afterRead({ disk, drafts: rebased }, name, text);
}

/**
 * @param {Files} files
 * @param {string} name
 */
export function needsSaving({ disk, drafts }, name) {
  return Boolean(drafts[name] || disk[name]?.isGone);
}

/**
 * Whether the file has changed on disk since the edit began.
 * @param {Files} files
 * @param {string} name
 */
export function hasClash({ disk, drafts }, name) {
  return Boolean(drafts[name] && disk[name] && !disk[name].isGone && disk[name].text !== drafts[name].base);
}
