/** @import { BoardView } from "viewer/types.js" */
/** @typedef {[x: number, y: number]} Point */

/** The width of a square, in the drawing's units. */
export const CELL = 100;
/** The border of a board that is labelled along its edges. */
const BORDER = 40;

/** Where the squares of a board are drawn, with the top side at the top unless it is turned. */
export class Layout {
  /**
   * @param {BoardView} view
   * @param {boolean} isTurned
   */
  constructor(view, isTurned) {
    this.view = view;
    this.isTurned = isTurned;
    this.width = view.columns * CELL;
    this.height = view.rows * CELL;
    const border = view.column_labels.length > 0 ? BORDER : 0;
    /** The whole drawing. The squares begin at 0, 0. */
    this.box = { x: -border, y: -border, width: this.width + 2 * border, height: this.height + 2 * border };
    /** The number of every square. */
    this.squares = view.squares.map((_, index) => index + 1);
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {Point}
   */
  centreAt(row, column) {
    const [x, y] = [(column + 0.5) * CELL, (row + 0.5) * CELL];
    return this.isTurned ? [this.width - x, this.height - y] : [x, y];
  }

  /** @param {number} square */
  centre(square) {
    const { row, column } = this.view.squares[square - 1];
    return this.centreAt(row, column);
  }

  /**
   * The square under a point, if it is one that is played on.
   * @param {Point} point
   */
  squareAt([x, y]) {
    return this.squares.find((square) => {
      const [centreX, centreY] = this.centre(square);
      return Math.abs(x - centreX) <= CELL / 2 && Math.abs(y - centreY) <= CELL / 2;
    });
  }
}
