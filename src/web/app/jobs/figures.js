// Charts that can be saved, and tables that can be copied.

import { built, h } from "app/core/html.js";
import { element, find } from "viewer/dom.js";
import { chartButtons, copyButton } from "viewer/export.js";
/** @import { View } from "app/core/html.js" */
/** @import { ShownChart } from "app/types.js" */

/**
 * @param {ShownChart} chart
 * @param {"chart" | "drawing"} className A drawing keeps its colours on a dark page.
 */
export function chartView({ name, svg, caption }, className = "chart") {
  return built(svg, () => {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const figure = element("figure", { className }, drawing);
    figure.append(chartButtons(name, () => find(figure, "svg", SVGSVGElement), caption));
    return figure;
  });
}

/**
 * @param {string[]} header
 * @param {View[][]} rows
 */
export function tableView(header, rows) {
  const table = h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        header.map((cell) => h("th", {}, cell)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
  const copy = built("copy", () => {
    /** @type {HTMLElement} */
    const node = copyButton(() => find(node.parentElement ?? node, "table", HTMLTableElement));
    return node;
  });
  return h("div", { className: "tabular" }, table, copy);
}
