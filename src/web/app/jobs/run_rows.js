// A run in a line or two.

import { baseName } from "app/core/words.js";
/** @import { RunRow } from "app/types.js" */

/** The opponents that a row has room to name. */
const MOST_NAMED = 3;

/**
 * Such as "mine.rhai, version 2", or "tune mine.rhai, version 2".
 * @param {RunRow} row
 */
export function runTitle({ id, job, experiment, script, version }) {
  const name = script ? baseName(script) + (version ? `, version ${version}` : "") : baseName(id.folder);
  if (experiment && !id.is_analysis) return `${baseName(experiment)}: ${name}`;
  return job && job !== "match" ? `${job} ${name}` : name;
}

/**
 * Such as "v formation · depth 4 · 41.2%".
 * @param {RunRow} row
 */
export function runFacts({ opponents, depth, score }) {
  const against = opponents.length > MOST_NAMED ? `${opponents.length} opponents` : opponents.join(", ");
  return [against && `v ${against}`, depth && `depth ${depth}`, score].filter(Boolean).join(" · ");
}
