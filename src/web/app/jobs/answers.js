// What a job found, as the report tells it.

import { built, h } from "app/core/html.js";
import { button, paragraphs, prose } from "app/core/widgets.js";
import { chartView, tableView } from "app/jobs/figures.js";
import { picture } from "viewer/board.js";
/** @import { ShownAnswer, ShownExhibit, ShownPicture } from "app/types.js" */

/**
 * @typedef {object} Offers
 * @property {(exhibit: ShownExhibit, picture: ShownPicture) => unknown} onPosition
 * @property {((idea: string) => unknown) | null} onIdea Null if there is no script to add it to.
 * @property {string[]} added The ideas that have been added.
 */

/**
 * @param {ShownAnswer} answer
 * @param {Offers} offers
 */
export function answerView({ title, sentences, warnings, table, charts, exhibits }, offers) {
  return h(
    "section",
    {},
    h("h2", {}, title),
    paragraphs(sentences),
    paragraphs(warnings, "banner"),
    exhibits.map((exhibit) => exhibitCard(exhibit, offers)),
    h(
      "div",
      { className: "abreast" },
      charts.map((chart) => chartView(chart)),
      tableView(table.header, table.rows),
    ),
  );
}

/**
 * @param {ShownExhibit} exhibit
 * @param {Offers} offers
 */
function exhibitCard(exhibit, { onPosition, onIdea, added }) {
  const { heading, sentences, pictures, table, code, idea } = exhibit;
  const isAdded = idea !== null && added.includes(idea);
  const diagram = (/** @type {ShownPicture} */ shown) =>
    button(
      built(JSON.stringify(shown), () => picture(shown.view)),
      () => onPosition(exhibit, shown),
      { className: "diagram", title: "Show beside the code" },
    );
  return h(
    "article",
    { className: "card" },
    h(
      "header",
      {},
      h("h3", {}, prose(heading)),
      idea &&
        onIdea &&
        button(isAdded ? "Added; add again" : "Add it", () => onIdea(idea), { className: isAdded ? "" : "primary" }),
      pictures.length > 0 &&
        button("Show beside the code", () => onPosition(exhibit, pictures[0]), { className: "primary" }),
    ),
    paragraphs(sentences),
    h("div", { className: "abreast" }, pictures.map(diagram), table && tableView(table.header, table.rows)),
    code && h("pre", {}, code),
  );
}
