// How boards, pieces and arrows are drawn. Whatever lies on a square is drawn around 0, 0.

import { svgElement } from "viewer/dom.js";
import { CELL } from "viewer/layout.js";

/** @import { Layout, Point } from "viewer/layout.js" */
/** @import { Piece } from "viewer/position.js" */
/** @import { BoardView, SideView } from "viewer/types.js" */

const CROWN = "M-20 14L-24-10L-11 0L0-17L11 0L24-10L20 14Z";
const PAWN =
  "M-25 35V28Q-25 23-17 21Q-8 10-7-3H-14V-9H-7A14 14 0 0 1-14-21A14 14 0 0 1 14-21" +
  "A14 14 0 0 1 7-9H14V-3H7Q8 10 17 21Q25 23 25 28V35Z";
const SQUARE = "M-50-50H50V50H-50Z";

/** @param {Point} point */
const hole = ([x, y]) => `M${x - 39} ${y}a39 39 0 1 0 78 0a39 39 0 1 0-78 0Z`;

/** @param {Point} point */
export function translation([x, y]) {
  return `translate(${x} ${y})`;
}

/**
 * The outline of a square's surface.
 * @param {BoardView} view
 */
export function squareOutline({ look }) {
  return look === "frame" ? SQUARE + hole([0, 0]) : SQUARE;
}

/**
 * The empty board. A frame's holes are left open, for the pieces to be seen through.
 * @param {Layout} layout
 */
export function surface(layout) {
  const { view, box } = layout;
  if (view.look === "frame") {
    const holes = layout.squares.map((square) => hole(layout.centre(square))).join("");
    const outline = `M${box.x} ${box.y}h${box.width}v${box.height}h${-box.width}Z`;
    return [svgElement("path", { class: "panel", d: outline + holes })];
  }
  const cells = [svgElement("rect", { class: "panel", ...box })];
  for (let row = 0; row < view.rows; row++) {
    for (let column = 0; column < view.columns; column++) {
      const [x, y] = layout.centreAt(row, column).map((middle) => middle - CELL / 2);
      const shade = (row + column) % 2 === 1 ? "dark" : "light";
      cells.push(svgElement("rect", { class: `cell ${shade}`, x, y, width: CELL, height: CELL }));
    }
  }
  return cells;
}

/**
 * The labels along the edges, or else each square's name in its corner.
 * @param {Layout} layout
 */
export function labels(layout) {
  const { view, box, height } = layout;
  /** @type {(text: string, x: number, y: number) => SVGElement} */
  const label = (text, x, y) => svgElement("text", { x, y }, text);
  if (view.column_labels.length > 0) {
    const columns = view.column_labels.map((text, at) => label(text, layout.centreAt(0, at)[0], height - box.y / 2));
    const rows = view.row_labels.map((text, at) => label(text, box.x / 2, layout.centreAt(at, 0)[1]));
    return svgElement("g", { class: "edge-labels" }, ...columns, ...rows);
  }
  const size = Math.min(11 + Math.max(view.rows, view.columns) * 1.2, 25);
  const names = view.squares.map(({ row, column, name }) => {
    const [x, y] = layout.centreAt(row, column);
    return label(name, x - 47, y - 47 + 0.8 * size);
  });
  return svgElement("g", { class: "numbers", "font-size": size }, ...names);
}

/**
 * Gives an element a side's colours, for the style sheet to use.
 * @template {HTMLElement | SVGElement} Painted
 * @param {Painted} node
 * @param {SideView} side
 */
export function painted(node, { fill, edge, ink }) {
  node.style.setProperty("--piece", fill);
  node.style.setProperty("--piece-edge", edge);
  node.style.setProperty("--piece-ink", ink);
  return node;
}

/**
 * @param {BoardView} view
 * @param {Piece} piece
 */
export function pieceShape(view, { side, king }) {
  const parts = {
    man: () => [
      svgElement("circle", { r: 36 }),
      king ? svgElement("path", { class: "crown", d: CROWN }) : svgElement("circle", { class: "groove", r: 26 }),
    ],
    pawn: () => [svgElement("path", { d: PAWN })],
    disc: () => [svgElement("circle", { r: 41 }), svgElement("circle", { class: "groove", r: 29 })],
  }[view.piece]();
  const name = `piece ${view[side].colour.toLowerCase()}${king ? " king" : ""}`;
  return painted(svgElement("g", { class: name }, ...parts), view[side]);
}

/**
 * An arrow through some points, or a ring around a single one.
 * @param {string} name
 * @param {Point[]} points
 */
export function arrow(name, points) {
  const group = svgElement("g", { class: `arrow ${name}` });
  const [x, y] = points[points.length - 1];
  if (points.length === 1) {
    group.append(svgElement("circle", { cx: x, cy: y, r: 31 }));
    return group;
  }
  const [fromX, fromY] = points[points.length - 2];
  const angle = Math.atan2(y - fromY, x - fromX);
  const shaft = [...points.slice(0, -1), [x - 34 * Math.cos(angle), y - 34 * Math.sin(angle)]];
  const transform = `${translation([x, y])} rotate(${(angle * 180) / Math.PI})`;
  group.append(
    svgElement("polyline", { points: shaft.join(" ") }),
    svgElement("path", { d: "M6 0L-36-25V25Z", transform }),
  );
  return group;
}
