// The graph of a judged game. Everything is drawn for the top side, which wins at the top.

import { element, svgElement } from "viewer/dom.js";
import { SIDES } from "viewer/position.js";

/** @import { JudgedView, Side } from "viewer/types.js" */
/** @import { Game } from "viewer/viewer.js" */
/** @typedef {{ name: string, label: string, points: number[][], stroke: string }} Series */

const WIDTH = 1000;
const HEIGHT = 200;
/** The colours are written into the drawing, so that a saved file has them. */
const COLOURS = {
  expected: "#0072B2",
  top: "#B5599A",
  bottom: "#00996F",
  inaccuracy: "#2F9BDC",
  mistake: "#C98500",
  blunder: "#D1341F",
};

export class Graph {
  #cursor = svgElement("line", { class: "cursor", y2: HEIGHT });
  #plies;
  #judged;
  #series;

  /**
   * @param {Game} game
   * @param {JudgedView[]} judged At least one move.
   */
  constructor(game, judged) {
    this.#plies = game.moves.length;
    this.#judged = judged;
    const expected = judged.flatMap(({ ply, side, before, after }) => [
      this.#point(ply - 1, side, before),
      this.#point(ply, side, after),
    ]);
    const label = `Expected score: ${game.top.short} wins at the top`;
    const own = SIDES.map((side) => this.#ownValues(side, game[side].short)).filter(({ points }) => points.length > 0);
    /** @type {Series[]} */
    this.#series = [{ name: "expected", label, points: expected, stroke: COLOURS.expected }, ...own];
    const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
    this.plot = svgElement("svg", { ...frame, role: "img", "aria-label": "Expected score" }, ...this.#shapes());
    this.plot.append(this.#cursor);
    this.legend = element("p", { className: "faint" }, ...this.#series.map(key));
  }

  /** @param {number} ply */
  moveCursor(ply) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String((WIDTH * ply) / this.#plies));
  }

  /** @param {number} clientX */
  plyAt(clientX) {
    const { left, width } = this.plot.getBoundingClientRect();
    return Math.round(((clientX - left) / width) * this.#plies);
  }

  /** The graph with its legend, needing no style sheet. */
  standalone() {
    const keys = this.#series.flatMap((series, index) => {
      const y = HEIGHT + 30 + 24 * index;
      const sample = line({ ...series, points: [0, 30].map((x) => [x, y]) });
      return [sample, svgElement("text", { x: 40, y: y + 5, fill: "#1D2430" }, series.label)];
    });
    const [width, height] = [WIDTH + 40, HEIGHT + 50 + 24 * this.#series.length];
    return svgElement(
      "svg",
      { width, height, viewBox: `-20 -20 ${width} ${height}`, "font-family": "sans-serif", "font-size": 15 },
      svgElement("rect", { x: -20, y: -20, width, height, fill: "#FFFFFF" }),
      svgElement("rect", { width: WIDTH, height: HEIGHT, fill: "#F5F6F8" }),
      svgElement("text", { x: WIDTH, y: HEIGHT + 20, "text-anchor": "end", fill: "#5C6675" }, `ply ${this.#plies}`),
      ...this.#shapes(),
      ...keys,
    );
  }

  /**
   * @param {number} ply
   * @param {Side} side
   * @param {number} score That side's, from 0 to 1.
   */
  #point(ply, side, score) {
    return [(WIDTH * ply) / this.#plies, HEIGHT * (side === "top" ? 1 - score : score)];
  }

  /**
   * A script's own values, scaled so that their usual size is halfway to an edge.
   * @param {Side} side
   * @param {string} player
   * @returns {Series}
   */
  #ownValues(side, player) {
    const moves = this.#judged.filter((move) => move.side === side);
    const valued = moves.flatMap(({ ply, value }) => (value === null ? [] : [{ ply, value }]));
    const sizes = valued.map(({ value }) => Math.abs(value)).filter(Boolean);
    const usual = sizes.sort((a, b) => a - b)[Math.floor(sizes.length * 0.6)] ?? 1;
    const points = valued.map(({ ply, value }) =>
      this.#point(ply - 1, side, 0.5 + value / (Math.abs(value) + usual) / 2),
    );
    return { name: "own", label: `${player}'s own value, on its own scale`, points, stroke: COLOURS[side] };
  }

  #shapes() {
    const [expected, ...own] = this.#series;
    const [first, last] = [expected.points[0], expected.points[expected.points.length - 1]];
    const area = [[first[0], HEIGHT / 2], ...expected.points, [last[0], HEIGHT / 2]];
    const dots = this.#judged.flatMap(({ ply, side, after, mark }) => {
      if (!mark) return [];
      // A line of no length with round ends stays a circle when the graph is stretched.
      const point = this.#point(ply, side, after);
      const pen = { stroke: COLOURS[mark], "stroke-width": 9, "stroke-linecap": "round" };
      return [svgElement("polyline", { class: "dot", points: `${point} ${point}`, ...pen })];
    });
    return [
      svgElement("polygon", { points: area.join(" "), fill: COLOURS.expected, opacity: 0.14 }),
      svgElement("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}`, stroke: "#E4E7EC" }),
      ...[...own, expected].map(line),
      ...dots,
    ];
  }
}

/** @param {Series} series */
function line({ name, points, stroke }) {
  const pen = { "stroke-width": name === "own" ? 1 : 2.2, "stroke-dasharray": name === "own" ? "4 3" : "none" };
  return svgElement("polyline", { class: name, points: points.join(" "), fill: "none", stroke, ...pen });
}

/** @param {Series} series */
function key({ name, label, stroke }) {
  const node = element("span", { className: `key ${name}` }, label);
  node.style.setProperty("--line", stroke);
  return node;
}
