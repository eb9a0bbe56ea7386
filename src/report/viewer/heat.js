// The heat map: what each piece is worth to a script.

import { svgElement } from "viewer/dom.js";
import { shortFigure } from "viewer/numbers.js";
import { painted, squareOutline, translation } from "viewer/shapes.js";

/** @import { Layout } from "viewer/layout.js" */
/** @import { Piece } from "viewer/position.js" */
/** @typedef {{ square: number, worth: number | null }} Worth */

/** A piece that is worth this much decides the game, and is left out of the scale. */
const DECISIVE = 1e8;

/**
 * Each worth's place on the scale, from 0 for the least to 1 for the most.
 * @param {number[]} worths
 */
export function heatShares(worths) {
  const usual = worths.filter((worth) => Math.abs(worth) < DECISIVE);
  const least = Math.min(...usual);
  // Pieces within a few percent of each other should look nearly alike.
  const range = Math.max(Math.max(...usual) - least, Math.abs(least) / 8);
  return worths.map((worth) => {
    if (Math.abs(worth) >= DECISIVE) return worth > 0 ? 1 : 0;
    return range > 0 ? (worth - least) / range : 0;
  });
}

/**
 * @param {Layout} layout
 * @param {Worth[]} heat
 */
export function heatTints(layout, heat) {
  const known = heat.flatMap(({ square, worth }) => (worth === null ? [] : [{ square, worth }]));
  return heatShares(known.map(({ worth }) => worth)).map((share, index) => {
    const fill = `hsl(${40 - 36 * share} 78% ${69 - 17 * share}%)`;
    const transform = translation(layout.centre(known[index].square));
    return svgElement("path", { d: squareOutline(layout.view), fill, transform });
  });
}

/**
 * @param {Layout} layout
 * @param {Worth[]} heat
 * @param {Map<number, Piece>} pieces
 */
export function heatLabels(layout, heat, pieces) {
  return heat.flatMap(({ square, worth }) => {
    const piece = pieces.get(square);
    if (!piece) return [];
    const isDecisive = worth !== null && Math.abs(worth) >= DECISIVE;
    const text = isDecisive ? `${worth < 0 ? "−" : ""}all` : shortFigure(worth);
    const [x, y] = layout.centre(square);
    // It goes below a crown, or a pawn's head. A long figure shrinks to stay on its piece.
    const lower = piece.king || layout.view.piece === "pawn" ? 14 : 0;
    const place = { x, y: y + lower, "font-size": Math.min(30, 125 / text.length), "data-worth-of": square };
    return [painted(svgElement("text", place, text), layout.view[piece.side])];
  });
}
