/* global squaresOf */

/** A move that a person is putting together, a square at a time. */
export class MoveEntry {
  /** The squares chosen so far. */
  path = [];

  /** The squares that can be chosen next. */
  next(legal) {
    return this.#candidates(legal).map(({ squares }) => squares[this.path.length]);
  }

  /** Gives the move, once it is whole. A jump may go straight to its end, if only one leads there. */
  choose(square, legal) {
    const [path, candidates] = [this.path, this.#candidates(legal)];
    const steps = candidates.filter(({ squares }) => squares[path.length] === square);
    const ends = candidates.filter(({ squares }) => squares.at(-1) === square);
    const whole = steps.find(({ squares }) => squares.length === path.length + 1);
    if (whole) return whole.text;
    if (steps.length > 0) {
      path.push(square);
    } else if (path.length > 0 && ends.length === 1 && square !== path[0]) {
      return ends[0].text;
    } else if (path.length > 0) {
      const [first] = path.splice(0);
      if (square !== first) return this.choose(square, legal);
    }
    return null;
  }

  #candidates(legal) {
    const moves = legal.map((text) => ({ text, squares: squaresOf(text) }));
    return moves.filter(({ squares }) => this.path.every((square, step) => squares[step] === square));
  }
}
