// Positions, from the changes that plylab says each move makes.

/** @import { BoardView, Cell, GameView, PositionView, Side } from "viewer/types.js" */
/** @typedef {{ side: Side, king: boolean }} Piece */

/** @type {readonly Side[]} */
export const SIDES = ["top", "bottom"];

/** @type {Record<string, Piece | undefined>} */
const PIECES = {
  t: { side: "top", king: false },
  T: { side: "top", king: true },
  b: { side: "bottom", king: false },
  B: { side: "bottom", king: true },
};

/**
 * @param {Side} side
 * @returns {Side}
 */
export function otherSide(side) {
  return side === "top" ? "bottom" : "top";
}

/** @param {string} cell */
export function pieceIn(cell) {
  return PIECES[cell];
}

/**
 * Each piece, by its square's number.
 * @param {PositionView} position
 */
export function piecesOf({ cells }) {
  /** @type {Map<number, Piece>} */
  const pieces = new Map();
  [...cells].forEach((cell, index) => {
    const piece = pieceIn(cell);
    if (piece) pieces.set(index + 1, piece);
  });
  return pieces;
}

/**
 * @param {string} cells
 * @param {[number, Cell][]} changes
 */
export function changed(cells, changes) {
  const list = [...cells];
  for (const [square, cell] of changes) list[square - 1] = cell;
  return list.join("");
}

/**
 * @param {Pick<GameView, "start" | "moves">} game
 * @param {number} ply
 * @returns {PositionView}
 */
export function positionAt({ start, moves }, ply) {
  const made = moves.slice(0, ply);
  const changes = made.flatMap((move) => move.changes);
  return { cells: changed(start.cells, changes), turn: made.length % 2 === 0 ? start.turn : otherSide(start.turn) };
}

/**
 * As the engine writes it.
 * @param {BoardView} board
 * @param {PositionView} position
 */
export function fenOf(board, position) {
  const pieces = [...piecesOf(position)];
  const lists = SIDES.map((side) => {
    const own = pieces.filter(([, piece]) => piece.side === side);
    return board[side].colour[0] + own.map(([square, { king }]) => (king ? "K" : "") + square).join(",");
  });
  // White's list comes first.
  return [board[position.turn].colour[0], ...lists.sort().reverse()].join(":");
}
