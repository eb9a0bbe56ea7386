import { element, svgElement } from "viewer/dom.js";
import { heatLabels, heatTints } from "viewer/heat.js";
import { CELL, Layout } from "viewer/layout.js";
import { piecesOf } from "viewer/position.js";
import { arrow, labels, pieceShape, squareOutline, surface, translation } from "viewer/shapes.js";

/** @import { Worth } from "viewer/heat.js" */
/** @import { Point } from "viewer/layout.js" */
/** @import { BoardView, MoveView, PictureView, PositionView } from "viewer/types.js" */
/** @typedef {Partial<Record<"worse" | "better" | "hint", { path: number[] } | null>>} Arrows */

const STEP_MS = 170;
/** However long a jump is, it is over before the next move is shown. */
const LONGEST_SLIDE_MS = 420;

/** @param {Point} point */
const placedAt = ([x, y]) => `translate(${x}px, ${y}px)`;
const layer = (/** @type {string} */ name) => svgElement("g", { class: name });

/** The drawing of one position, with whatever is marked on it. */
export class Board {
  node = svgElement("svg", { class: "board", tabindex: -1 });
  /** @type {Layout | null} */
  layout = null;
  /** @type {PositionView} */
  #position = { cells: "", turn: "top" };
  /** @type {Map<number, SVGElement>} */
  #squares = new Map();
  /** @type {Map<number, SVGElement>} */
  #pieces = new Map();
  #layers = {
    tints: layer("heat-tints"),
    squares: layer("squares"),
    trail: layer("trail"),
    pieces: layer("pieces"),
    worths: layer("heat"),
    arrows: layer("arrows"),
  };
  /** @type {Worth[]} */
  #heat = [];
  /** @type {Arrows} */
  #arrows = {};
  /** The squares of the move that led to the position. @type {number[]} */
  #trail = [];
  /** The square to which a person has already carried a piece. @type {number | null} */
  #carriedTo = null;

  /**
   * Draws a position, and marks the move that led to it. Arrows and heat last as long as the position.
   * @param {BoardView} view
   * @param {PositionView} position
   * @param {{ move?: MoveView, isTurned?: boolean }} options
   * @returns {boolean} Whether the position is another than before.
   */
  set(view, position, { move, isTurned = false } = {}) {
    const before = this.#position;
    const isSameBoard = view === this.layout?.view || JSON.stringify(view) === JSON.stringify(this.layout?.view);
    const isNew = !isSameBoard || position.cells !== before.cells || position.turn !== before.turn;
    const isLaidOut = isSameBoard && isTurned === this.layout?.isTurned;
    if (!isLaidOut) this.#layOut(new Layout(view, isTurned));
    this.#position = position;
    this.#trail = move?.path ?? [];
    if (isNew) {
      this.#heat = [];
      this.#arrows = {};
    }
    if (isNew || !isLaidOut) {
      this.#drawPieces();
      this.heat(this.#heat);
      this.point(this.#arrows);
    }
    this.#drawTrail();
    return isNew;
  }

  /**
   * As `set`, for the position one move on: the move is acted out.
   * @param {BoardView} view
   * @param {PositionView} position
   * @param {{ move: MoveView, isTurned: boolean }} options
   */
  advance(view, position, options) {
    const carriedTo = this.#carriedTo;
    const isNew = this.set(view, position, options);
    const { path, changes } = options.move;
    const end = path.at(-1);
    if (!isNew || end === undefined || end === carriedTo) return isNew;
    const points = path.map((square) => this.#centre(square));
    if (view.entry === "drop") points.unshift([points[0][0], -CELL / 2]);
    this.#animate(end, points.map(placedAt));
    for (const [square] of changes.filter(([changed]) => !path.includes(changed))) {
      const place = placedAt(this.#centre(square));
      this.#animate(square, [`${place} scaleX(0)`, `${place} scaleX(1)`]);
    }
    return isNew;
  }

  /**
   * Draws these arrows, and no others. A piece that is placed gets a ring, and a pass nothing.
   * @param {Arrows} arrows
   */
  point(arrows) {
    this.#arrows = arrows;
    const drawn = Object.entries(arrows).flatMap(([name, move]) => {
      const points = move?.path.map((square) => this.#centre(square)) ?? [];
      return points.length > 0 ? [arrow(name, points)] : [];
    });
    this.#layers.arrows.replaceChildren(...drawn);
  }

  /**
   * Tints each piece's square from the least worth to the most, and writes the worth on it.
   * @param {Worth[]} heat
   */
  heat(heat) {
    if (!this.layout) return;
    const pieces = piecesOf(this.#position);
    this.#heat = heat.filter(({ square }) => pieces.has(square));
    this.node.classList.toggle("heated", this.#heat.length > 0);
    this.#layers.tints.replaceChildren(...heatTints(this.layout, this.#heat));
    this.#layers.worths.replaceChildren(...heatLabels(this.layout, this.#heat, pieces));
  }

  /**
   * Gives each class to its squares alone, as in `mark({ chosen: [9] })`.
   * @param {Record<string, number[]>} classes
   */
  mark(classes) {
    for (const [name, numbers] of Object.entries(classes)) {
      for (const [number, square] of this.#squares) square.classList.toggle(name, numbers.includes(number));
    }
  }

  /**
   * Lets Tab reach these squares alone. A keyboard that is on the board goes to the first.
   * @param {number[]} numbers
   */
  allowFocus(numbers) {
    const [focused] = [...this.#squares].find(([, square]) => square === document.activeElement) ?? [];
    for (const [number, square] of this.#squares) {
      if (numbers.includes(number)) square.setAttribute("tabindex", "0");
      else if (number === focused) square.setAttribute("tabindex", "-1");
      else square.removeAttribute("tabindex");
    }
    if (focused && !numbers.includes(focused)) this.#squares.get(numbers[0])?.focus({ preventScroll: true });
  }

  /**
   * Holds the piece of a square at a point, above the others.
   * @param {number} square
   * @param {Point} point
   */
  hold(square, point) {
    const piece = this.#pieces.get(square);
    if (!piece) return;
    if (piece.nextSibling) this.#layers.pieces.append(piece);
    piece.style.transform = placedAt(point);
  }

  /**
   * Draws the first square's piece on the last square, ahead of the move being made, and every other
   * piece on its own square.
   * @param {number[]} path
   */
  carry(path) {
    this.#carriedTo = path.length > 1 ? path[path.length - 1] : null;
    for (const [square, piece] of this.#pieces) {
      piece.style.transform = placedAt(this.#centre(square === path[0] ? (this.#carriedTo ?? square) : square));
    }
  }

  /** @param {number} square */
  #centre(square) {
    if (!this.layout) throw new Error("The board has no position yet.");
    return this.layout.centre(square);
  }

  /** @param {Layout} layout */
  #layOut(layout) {
    const { view, box } = layout;
    const { tints, squares, trail, pieces, worths, arrows } = this.#layers;
    if (this.node.contains(document.activeElement)) this.node.focus({ preventScroll: true });
    this.layout = layout;
    this.#squares = new Map(layout.squares.map((number) => [number, squareNode(layout, number)]));
    squares.replaceChildren(...this.#squares.values());
    this.node.setAttribute("class", `board ${view.look} ${view.entry}${view.piece === "man" ? " man" : ""}`);
    this.node.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
    this.node.style.setProperty("--aspect", String(box.width / box.height));
    const ground = [...surface(layout), tints, squares];
    const behind = svgElement("rect", { class: "behind", ...box });
    const stack = view.look === "frame" ? [behind, pieces, ...ground, trail] : [...ground, trail, pieces];
    this.node.replaceChildren(...stack, labels(layout), worths, arrows);
  }

  #drawPieces() {
    const view = this.layout?.view;
    if (!view) return;
    this.#pieces.clear();
    for (const [square, piece] of piecesOf(this.#position)) {
      const node = pieceShape(view, piece);
      node.dataset.on = String(square);
      this.#pieces.set(square, node);
    }
    this.carry([]);
    this.#layers.pieces.replaceChildren(...this.#pieces.values());
  }

  #drawTrail() {
    const points = this.#trail.map((square) => this.#centre(square));
    this.#layers.trail.replaceChildren(svgElement("polyline", { points: points.join(" ") }));
    this.mark({ moved: this.#trail });
  }

  /**
   * @param {number} square
   * @param {string[]} transforms
   */
  #animate(square, transforms) {
    if (transforms.length < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const duration = Math.min(STEP_MS * (transforms.length - 1), LONGEST_SLIDE_MS);
    this.#pieces.get(square)?.animate({ transform: transforms }, { duration, easing: "ease-out" });
  }
}

/**
 * @param {Layout} layout
 * @param {number} number
 */
function squareNode(layout, number) {
  const label = `Square ${layout.view.squares[number - 1].name}`;
  const transform = translation(layout.centre(number));
  return svgElement(
    "g",
    { class: "square", "data-square": number, role: "button", "aria-label": label, transform },
    svgElement("path", { class: "tint", d: squareOutline(layout.view) }),
    svgElement("rect", { class: "rim", x: -46, y: -46, width: 92, height: 92 }),
    svgElement("circle", { class: "spot", r: 15 }),
  );
}

/**
 * A position that stands alone, with its caption.
 * @param {PictureView} shown
 */
export function picture({ caption, board: view, position, worse, better }) {
  const board = new Board();
  board.set(view, position);
  board.point({ worse, better });
  return element("figure", {}, board.node, element("figcaption", {}, caption));
}
