// Positions, from FENs and from moves that the engine has already found legal.

/** What differs between the games. */
const GAMES = {
  draughts: { white: "bottom", darkSquaresOnly: true, jumps: true, kings: true, piece: "disc" },
  hexapawn: { white: "top", darkSquaresOnly: false, jumps: false, kings: false, piece: "pawn" },
};

/** Where the numbered squares of a board lie, and what its sides are called. */
export class Geometry {
  constructor(kind, size) {
    this.size = size;
    this.game = GAMES[kind];
    this.places = [];
    for (let row = 0; row < size; row++) {
      for (let col = 0; col < size; col++) {
        if (!this.game.darkSquaresOnly || (row + col) % 2 === 1) this.places.push({ row, col });
      }
    }
  }

  place(square) {
    return this.places[square - 1];
  }

  /** The dark square that a jump passes over. */
  between(from, to) {
    const [a, b] = [this.place(from), this.place(to)];
    const index = ((a.row + b.row) * this.size + a.col + b.col) / 2;
    return Math.floor(index / 2) + 1;
  }

  colour(side) {
    return side === this.game.white ? "White" : "Black";
  }

  /** The side that a FEN's letter stands for. */
  side(letter) {
    return this.colour("top")[0] === letter ? "top" : "bottom";
  }
}

export function squaresOf(move) {
  return move.split(/[-x]/).map(Number);
}

/** The pieces by square after some moves. Each keeps the number of its first square as its id. */
export function piecesAfter(geometry, fen, moves) {
  const pieces = new Map();
  for (const list of fen.split(":").slice(1)) {
    const side = geometry.side(list[0]);
    for (const item of list.slice(1).split(",").filter(Boolean)) {
      const id = Number(item.replace("K", ""));
      pieces.set(id, { id, side, king: item.startsWith("K") });
    }
  }
  for (const move of moves) play(geometry, pieces, move);
  return pieces;
}

/** As the engine writes it. */
export function fenOf(geometry, pieces, turn) {
  const squares = [...pieces].sort(([a], [b]) => a - b);
  const list = (letter) => {
    const own = squares.filter(([, { side }]) => side === geometry.side(letter));
    return letter + own.map(([square, { king }]) => (king ? "K" : "") + square).join(",");
  };
  return [geometry.colour(turn)[0], list("W"), list("B")].join(":");
}

function play(geometry, pieces, move) {
  const path = squaresOf(move);
  const piece = pieces.get(path[0]);
  pieces.delete(path[0]);
  pieces.set(path.at(-1), piece);
  const { jumps, kings } = geometry.game;
  for (let step = 1; step < path.length; step++) {
    const [from, to] = [path[step - 1], path[step]].map((square) => geometry.place(square).row);
    const isJump = jumps && Math.abs(from - to) === 2;
    if (isJump) pieces.delete(geometry.between(path[step - 1], path[step]));
    if (kings && to === (piece.side === "top" ? geometry.size - 1 : 0)) piece.king = true;
  }
}
