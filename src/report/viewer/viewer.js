/* global Board, piecesAfter, squaresOf */

const REASONS = {
  "no-pieces": "has no pieces left",
  blocked: "cannot move",
  "far-row": "let a pawn through",
  "piece-count": "has fewer pieces",
  "script-error": "failed with a script error",
  "illegal-move": "made an illegal move",
  timeout: "ran out of time",
  disconnect: "was disconnected",
  resigned: "resigned",
};
const DRAWS = {
  repetition: "by repetition",
  quiet: "after too many quiet moves",
  "piece-count": "with equal pieces",
};

/** An HTML element. Strings among its children stay text. */
export function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

/** How a game ended, in a sentence. */
export function describeEnd({ top, bottom, result, reason }) {
  if (result === "draw") return `Drawn ${DRAWS[reason] ?? `(${reason})`}.`;
  const [winner, loser] = result === "top" ? [top, bottom] : [bottom, top];
  return `${winner} wins: ${loser} ${REASONS[reason] ?? `lost (${reason})`}.`;
}

/**
 * A board, its moves and the buttons that step through them, for the page to place.
 * A game is `{ kind, size, start, moves, opening, top, bottom }`.
 */
export class Viewer {
  ply = 0;
  game = null;
  board = null;
  stage = element("div", { className: "stage" });
  moves = element("div", { className: "moves" });
  controls = element("div", { className: "controls" });
  #counter = element("output", { className: "counter" });
  #plates = { top: element("div", {}), bottom: element("div", {}) };
  #buttons = [];
  #hooks;

  /** `onStep` hears of each change of ply, and `onSquare` of each square chosen. */
  constructor({ onStep = () => {}, onSquare = () => {} } = {}) {
    this.#hooks = { onStep, onSquare };
    const steps = [
      ["Home", "«", "Start", -Infinity],
      ["ArrowLeft", "‹", "Back", -1],
      ["ArrowRight", "›", "Forward", 1],
      ["End", "»", "End", Infinity],
    ];
    for (const [key, sign, title, plies] of steps) {
      const onclick = () => this.step(this.ply + plies);
      const button = element("button", { title, ariaLabel: title, onclick }, sign);
      this.#buttons.push({ key, plies, button });
      this.controls.append(button);
    }
    this.controls.append(this.#counter);
  }

  /** Steps by the arrow keys, Home and End. */
  press(event) {
    const step = this.#buttons.find(({ key }) => key === event.key);
    if (!step || !this.game || event.altKey || event.target.matches("select:not([size])")) return;
    event.preventDefault();
    this.step(this.ply + step.plies);
  }

  show(game, ply) {
    if (["kind", "size", "start"].some((key) => game[key] !== this.game?.[key])) {
      this.board = new Board(game.kind, game.size, this.#hooks.onSquare);
      this.stage.replaceChildren(this.#plates.top, this.board.node, this.#plates.bottom);
    }
    this.game = game;
    this.#listMoves();
    this.step(ply);
  }

  step(ply) {
    const { start, moves } = this.game;
    this.ply = Math.max(0, Math.min(ply, moves.length));
    const played = moves.slice(0, this.ply);
    const pieces = piecesAfter(this.board.geometry, start, played);
    this.board.set(pieces, played.length ? squaresOf(played.at(-1)) : []);
    for (const side of ["top", "bottom"]) this.#label(side, pieces);
    for (const { plies, button } of this.#buttons) {
      button.ariaDisabled = String(this.ply === (plies < 0 ? 0 : moves.length));
    }
    this.#counter.value = `Ply ${this.ply} of ${moves.length}`;
    this.#hooks.onStep();
    // Last, since the page may have just resized the list.
    this.#highlightMove();
  }

  /** The side to move after so many plies. */
  turnAt(ply) {
    const topStarts = this.board.geometry.side(this.game.start[0]) === "top";
    return topStarts === (ply % 2 === 0) ? "top" : "bottom";
  }

  #label(side, pieces) {
    const colour = this.board.geometry.colour(side);
    const count = [...pieces.values()].filter((piece) => piece.side === side).length;
    const plate = this.#plates[side];
    plate.className = `plate ${side}${this.turnAt(this.ply) === side ? " to-move" : ""}`;
    plate.replaceChildren(
      element("span", { className: `disc ${colour.toLowerCase()}` }),
      element("strong", { title: this.game[side] }, this.game[side]),
      element("span", { className: "faint" }, `${colour}, ${count} piece${count === 1 ? "" : "s"}`),
    );
  }

  #listMoves() {
    const skipped = this.turnAt(0) === "top" ? 0 : 1;
    const number = (ply) => element("span", { className: "faint" }, `${ply / 2 + 1}.`);
    this.moves.replaceChildren(...(skipped ? [number(0), element("span", {}, "…")] : []));
    this.game.moves.forEach((move, index) => {
      if ((index + skipped) % 2 === 0) this.moves.append(number(index + skipped));
      const onclick = () => this.step(index + 1);
      const given = index < this.game.opening ? { className: "given", title: "Opening" } : {};
      this.moves.append(element("button", { onclick, tabIndex: -1, ...given }, move));
    });
  }

  #highlightMove() {
    this.moves.querySelector(".current")?.classList.remove("current");
    const current = this.moves.querySelectorAll("button")[this.ply - 1];
    current?.classList.add("current");
    this.moves.scrollTop = current ? current.offsetTop - this.moves.clientHeight / 2 : 0;
  }
}
