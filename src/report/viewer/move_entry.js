/** @import { MoveView } from "viewer/types.js" */

/** A move that a person is putting together, a square at a time. */
export class MoveEntry {
  /** The squares chosen so far. @type {number[]} */
  path = [];

  /** @param {MoveView[]} legal */
  constructor(legal) {
    this.legal = legal;
  }

  /** The squares that can be chosen next. */
  next() {
    return [...new Set(this.#candidates().flatMap(({ path }) => path[this.path.length] ?? []))];
  }

  /**
   * Whether a move begins on a square.
   * @param {number} square
   */
  startsOn(square) {
    return this.legal.some(({ path }) => path[0] === square);
  }

  /**
   * Takes a click, and gives the move once it is whole. A click that leads nowhere begins again.
   * @param {number} square
   * @returns {MoveView | undefined}
   */
  choose(square) {
    const [first] = this.path;
    if (first === undefined || this.next().includes(square)) return this.extend(square);
    if (square !== first && this.#endingOn(square).length > 0) return this.extend(square);
    this.path = [];
    return square === first ? undefined : this.extend(square);
  }

  /**
   * Goes on to a square if that is possible, and gives the move once it is whole. A jump may go straight
   * to its end, if only one leads there, or only one of them through the squares that a drag has passed.
   * @param {number} square
   * @param {Set<number>} passed
   * @returns {MoveView | undefined}
   */
  extend(square, passed = new Set()) {
    const chosen = this.path.length;
    if (this.next().includes(square)) {
      this.path.push(square);
      return this.#candidates().find(({ path }) => path.length === chosen + 1);
    }
    const ends = chosen > 0 ? this.#endingOn(square) : [];
    const traced = ends.filter(({ path }) => path.slice(chosen).every((step) => passed.has(step)));
    // A piece that is put back where it stood has not gone round in a ring, unless it was dragged round.
    const fitting = ends.length === 1 && square !== this.path.at(-1) ? ends : traced;
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /** @param {number} square */
  #endingOn(square) {
    return this.#candidates().filter(({ path }) => path.at(-1) === square);
  }

  #candidates() {
    return this.legal.filter(({ path }) => this.path.every((square, step) => path[step] === square));
  }
}
