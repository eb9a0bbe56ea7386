/* global Board, counted, element, fenOf, piecesAfter, squaresOf */

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const STEPS = [
  { key: "Home", sign: "«", title: "Start", plies: -Infinity },
  { key: "ArrowLeft", sign: "‹", title: "Back", plies: -1 },
  { key: "ArrowRight", sign: "›", title: "Forward", plies: 1 },
  { key: "End", sign: "»", title: "End", plies: Infinity },
];

/**
 * A board, its moves and the buttons that step through them: `stage`, `moves`, `controls` and `fen`,
 * for the page to place. It uses no ids and no listeners outside those, so a page may have several.
 *
 * A game is `{ kind, size, start, moves, opening, top, bottom }`, and a player `{ name, short }`.
 */
export class Viewer {
  ply = 0;
  game = null;
  board = null;
  /** The FEN on the board, if it is not one of the game's positions. */
  otherPosition = null;
  stage = element("div", { className: "stage" });
  moves = element("div", { className: "moves" });
  controls = element("div", { className: "controls" });
  fen = element("div", { className: "fen" });
  #fen = element("input", { readOnly: true, ariaLabel: "FEN", onfocus: () => this.#fen.select() });
  #counter = element("output", { className: "counter" });
  #plates = { top: element("div", {}), bottom: element("div", {}) };
  #buttons = [];
  /** The moves in the list, which a game in play may have outgrown. */
  #listed = "";
  #hooks;

  /**
   * `onDraw` hears of each position drawn. `onBrowse` hears that the reader has stepped, and from
   * which ply. `onSquare` hears of each square chosen.
   */
  constructor({ onDraw = () => {}, onBrowse = () => {}, onSquare = () => {} } = {}) {
    this.#hooks = { onDraw, onBrowse, onSquare };
    for (const { sign, title, plies } of STEPS) {
      const onclick = () => this.browse(this.ply + plies);
      this.#buttons.push({ plies, button: element("button", { title, ariaLabel: title, onclick }, sign) });
    }
    this.controls.append(...this.#buttons.map(({ button }) => button), this.#counter);
    const copy = () => navigator.clipboard?.writeText(this.#fen.value).catch(() => this.#fen.focus());
    this.fen.append(this.#fen, element("button", { onclick: copy }, "Copy FEN"));
  }

  /** Steps by ←, →, Home and End. The page passes on the keys that are meant for it. */
  press(event) {
    const step = STEPS.find(({ key }) => key === event.key);
    if (!step || !this.game || event.altKey || event.metaKey || event.target.matches("input, textarea")) return;
    event.preventDefault();
    this.browse(this.ply + step.plies);
  }

  /** Shows a game at a ply. Showing the same again takes in new moves, and leaves the list's scroll. */
  show(game, ply) {
    const [before, plyBefore] = [this.game, this.ply];
    if (["kind", "size", "start"].some((key) => game[key] !== before?.[key])) {
      this.board = new Board(game.kind, game.size, this.#hooks.onSquare);
      this.stage.replaceChildren(this.#plates.top, this.board.node, this.#plates.bottom);
    }
    [this.game, this.ply, this.otherPosition] = [game, Math.max(0, Math.min(ply, game.moves.length)), null];
    if (game !== before || game.moves.join() !== this.#listed) this.#listMoves();
    this.#draw(game.start, game.moves.slice(0, this.ply), `Ply ${this.ply} of ${game.moves.length}`);
    // Last, since the page may have just resized the list.
    this.#highlightMove(game !== before || this.ply !== plyBefore);
  }

  step(ply) {
    this.show(this.game, ply);
  }

  /** Shows a position from outside the game, until the next step. */
  showPosition(fen, caption) {
    this.otherPosition = fen;
    this.#draw(fen, [], caption);
    this.#highlightMove(false);
  }

  /** The side to move, so many plies after the game's start or another position. */
  turnAt(ply, fen = this.game.start) {
    const topStarts = this.board.geometry.side(fen[0]) === "top";
    return topStarts === (ply % 2 === 0) ? "top" : "bottom";
  }

  /** Steps as the reader does. */
  browse(ply) {
    const from = this.ply;
    this.step(ply);
    this.#hooks.onBrowse(from);
  }

  #draw(fen, moves, caption) {
    const pieces = piecesAfter(this.board.geometry, fen, moves);
    this.board.set(pieces, moves.length ? squaresOf(moves.at(-1)) : []);
    for (const side of ["top", "bottom"]) this.#label(side, pieces, this.turnAt(moves.length, fen));
    for (const { plies, button } of this.#buttons) {
      const isThere = this.ply === (plies < 0 ? 0 : this.game.moves.length);
      button.ariaDisabled = String(isThere && !this.otherPosition);
    }
    this.#counter.value = caption;
    this.#fen.value = fenOf(this.board.geometry, pieces, this.turnAt(moves.length, fen));
    this.#hooks.onDraw();
  }

  #label(side, pieces, turn) {
    const [colour, { name, short }] = [this.board.geometry.colour(side), this.game[side]];
    const count = [...pieces.values()].filter((piece) => piece.side === side).length;
    const plate = this.#plates[side];
    plate.className = `plate ${side}${turn === side ? " to-move" : ""}`;
    plate.replaceChildren(
      element("span", { className: `disc ${colour.toLowerCase()}` }),
      element("strong", { title: name }, short),
      element("span", { className: "faint" }, `${colour}, ${counted(count, "piece")}`),
    );
  }

  #listMoves() {
    const skipped = this.turnAt(0) === "top" ? 0 : 1;
    const number = (ply) => element("span", { className: "faint" }, `${ply / 2 + 1}.`);
    const marks = new Map(this.game.judged?.map(({ ply, mark }) => [ply, mark]));
    const list = new DocumentFragment();
    if (skipped) list.append(number(0), element("span", {}, "…"));
    this.game.moves.forEach((move, index) => {
      if ((index + skipped) % 2 === 0) list.append(number(index + skipped));
      const onclick = () => this.browse(index + 1);
      const given = index < this.game.opening ? { className: "given", title: "Opening" } : {};
      // A long jump may wrap, but only between its squares.
      const parts = move.split(/(?=x)/).map((part) => element("span", {}, part));
      const mark = marks.get(index + 1);
      if (mark) parts.push(element("span", { className: `mark ${mark}`, title: mark }, MARKS[mark]));
      list.append(element("button", { onclick, tabIndex: -1, ...given }, ...parts));
    });
    this.moves.replaceChildren(list);
    this.#listed = this.game.moves.join();
  }

  #highlightMove(scroll) {
    this.moves.querySelector(".current")?.classList.remove("current");
    const current = this.otherPosition ? null : this.moves.querySelectorAll("button")[this.ply - 1];
    current?.classList.add("current");
    if (scroll) this.moves.scrollTop = current ? current.offsetTop - this.moves.clientHeight / 2 : 0;
  }
}
