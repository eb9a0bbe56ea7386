// Each version of a script that has played, and how it scored.

import { h } from "app/core/html.js";
import { button } from "app/core/widgets.js";
import { timeOrDay } from "app/core/words.js";
import { chartView, tableView } from "app/jobs/figures.js";
import { FORMS, filledIn } from "app/jobs/forms.js";
import { bringBack } from "app/jobs/revising.js";
import { isShipped } from "app/workbench/state.js";
/** @import { ShownVersion } from "app/types.js" */
/** @import { Bench } from "app/workbench/state.js" */

/** @param {Bench} bench */
export function historyView(bench) {
  const [name, { history }] = [filledIn(bench.state, FORMS[0]).script, bench.state];
  const say = (/** @type {string} */ text) => [h("p", { className: "empty" }, text)];
  if (isShipped(name)) return say("Choose one of your own scripts to see its versions.");
  if (history?.name !== name) return [];
  const { rules, opponents, versions, chart } = history.shown;
  if (versions.length === 0)
    return say(`${name} has not played yet. Each version that does is kept, and charted here.`);
  const row = (/** @type {ShownVersion} */ { number, time, folder, player, scores }) => [
    `Version ${number}`,
    timeOrDay(time),
    ...scores.map((score) => score ?? "–"),
    button("Bring back", () => bringBack(bench, { name, folder, player }, `version ${number}`)),
  ];
  return [
    h("h2", {}, name),
    h(
      "p",
      { className: "faint" },
      `Scores are from games of ${rules}, at depth ${history.depth}. A version is a script’s text, imports and weights.`,
    ),
    h(
      "div",
      { className: "abreast" },
      chart && chartView(chart),
      tableView(["", "First run", ...opponents, ""], versions.map(row).reverse()),
    ),
  ];
}
