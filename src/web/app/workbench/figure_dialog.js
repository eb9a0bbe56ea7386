// The position on the board, as a figure to save.

import { h, render } from "app/core/html.js";
import { call, messageOf } from "app/core/server.js";
import { button, prose, tabs } from "app/core/widgets.js";
import { chartView } from "app/jobs/figures.js";
import { element } from "viewer/dom.js";
/** @import { View } from "app/core/html.js" */
/** @import { FigureCall, FigureKind } from "app/types.js" */

/** @type {[FigureKind, string][]} */
const KINDS = [
  ["values", "Value and terms"],
  ["heat", "Heat map"],
  ["tree", "Search tree"],
];

/** @param {FigureCall} first The figure that it opens with. */
export function showFigures(first) {
  const dialog = element("dialog", { id: "figure", ariaLabel: "Figure" });
  let asking = new AbortController();

  /** @type {(kind: FigureKind, body: View[]) => void} */
  const show = (kind, body) => {
    const close = button("Close", () => dialog.close());
    render(dialog, [h("header", {}, tabs("Figure", KINDS, kind, choose), close), h("div", {}, body)]);
  };

  /** @param {FigureKind} kind */
  async function choose(kind) {
    asking.abort();
    asking = new AbortController();
    const { signal } = asking;
    show(kind, [h("p", { className: "faint" }, "Drawing…")]);
    try {
      const { chart, lowered_to: depth } = await call("figure", { ...first, kind }, signal);
      const lowered = `The chosen depth has too many nodes to draw, so this is depth ${depth}.`;
      show(kind, [depth !== null && h("p", { className: "faint" }, lowered), chartView(chart, "drawing")]);
    } catch (error) {
      if (!signal.aborted) show(kind, [h("p", { className: "error" }, prose(messageOf(error)))]);
    }
  }

  dialog.onclose = () => {
    asking.abort();
    dialog.remove();
  };
  document.body.append(dialog);
  choose(first.kind);
  dialog.showModal();
}
