// Whether a part of the manual answers a search.

/** Other spellings, and other words that people use, with the manual's own. */
const SYNONYMS = new Map([
  ["center", "centre"],
  ["central", "centre"],
  ["middle", "centre"],
  ["border", "edge"],
  ["color", "colour"],
  ["neighbor", "neighbour"],
  ["defense", "defence"],
]);

/**
 * Whether the text has every word of the search, or its singular, or the manual's word for it.
 * @param {string} text
 * @param {string} search
 */
export function answers(text, search) {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => formsOf(word).some((form) => lower.includes(form)));
}

/** @param {string} word */
function formsOf(word) {
  const singular = word.length > 3 ? word.replace(/s$/, "") : word;
  // A word counts before it is finished, so that results do not vanish while it is typed.
  const synonyms = [...SYNONYMS].filter(([other]) => singular.length > 3 && other.startsWith(singular));
  return [singular, ...synonyms.map(([, own]) => own)];
}
