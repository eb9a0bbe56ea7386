import { element, svgElement } from "viewer/dom.js";
import { changed, fenOf, otherSide, pieceIn } from "viewer/position.js";
import { pieceShape } from "viewer/shapes.js";

/** @import { Handler } from "viewer/gestures.js" */
/** @import { BoardView, Cell, PositionView } from "viewer/types.js" */
/** @import { Viewer } from "viewer/viewer.js" */

/** @type {Cell[]} */
const BRUSHES = ["t", "T", "b", "B", "."];

/**
 * Lets a person arrange the pieces on a viewer's board, with the tools in `node`. It works on a copy of the
 * position, so the game keeps its moves. Whether the result is possible is for plylab to say.
 * @implements {Handler}
 */
export class SetUp {
  node = element("div", { className: "set-up" });
  #brushes = element("div", { className: "brushes", role: "group", ariaLabel: "Piece to put down" });
  #turn = element("button", { title: "Change the side to move" });
  /** What a click puts down. @type {Cell} */
  #brush = "t";
  /** @type {PositionView} */
  #position = { cells: "", turn: "top" };
  #original = "";
  #lifted = 0;
  #viewer;
  #onChange;

  /**
   * @param {Viewer} viewer
   * @param {(fen: string) => void} onChange
   */
  constructor(viewer, onChange = () => {}) {
    this.#viewer = viewer;
    this.#onChange = onChange;
    const clear = () => this.#change({ cells: ".".repeat(this.#position.cells.length) });
    this.#turn.addEventListener("click", () => this.#change({ turn: otherSide(this.#position.turn) }));
    this.node.append(this.#brushes, element("button", { onclick: clear }, "Clear"), this.#turn);
  }

  get fen() {
    const { game } = this.#viewer;
    return game ? fenOf(game.board, this.#position) : "";
  }

  /** Whether the position differs from the one that was on the board at first. */
  get isChanged() {
    return this.fen !== this.#original;
  }

  /** Starts from the position on the board. */
  begin() {
    const { game, position } = this.#viewer;
    if (!game || !position) return;
    this.#position = position;
    this.#original = this.fen;
    const brushes = BRUSHES.filter((cell) => game.board.has_kings || !pieceIn(cell)?.king);
    this.#brushes.replaceChildren(...brushes.map((cell) => this.#brushButton(game.board, cell)));
    this.#pick(brushes[0]);
    this.#viewer.lend(this);
    this.#draw();
  }

  /** Puts the game back on the board. */
  end() {
    this.#viewer.lend();
  }

  /**
   * A click on a piece like the brush's takes it away.
   * @param {number} square
   */
  choose(square) {
    this.#put([[square, this.#cellOn(square) === this.#brush ? "." : this.#brush]]);
  }

  /** @param {number} square */
  canLift(square) {
    return this.#cellOn(square) !== ".";
  }

  /** @param {number} square */
  lift(square) {
    this.#lifted = square;
    return square;
  }

  /** @param {number | undefined} square */
  drop(square) {
    if (!square || square === this.#lifted) return this.refresh();
    this.#put([
      [square, this.#cellOn(this.#lifted)],
      [this.#lifted, "."],
    ]);
  }

  refresh() {
    const { board } = this.#viewer;
    board.carry([]);
    board.allowFocus(board.layout?.squares ?? []);
    board.node.classList.add("open");
  }

  /** @param {number} square */
  #cellOn(square) {
    return /** @type {Cell} */ (this.#position.cells[square - 1]);
  }

  /** @param {[number, Cell][]} changes */
  #put(changes) {
    this.#change({ cells: changed(this.#position.cells, changes) });
  }

  /** @param {Partial<PositionView>} change */
  #change(change) {
    this.#position = { ...this.#position, ...change };
    this.#draw();
    this.#onChange(this.fen);
  }

  #draw() {
    this.#viewer.showPosition(this.#position, "Setting up");
    this.#turn.textContent = `${this.#viewer.game?.board[this.#position.turn].colour} to move`;
    this.refresh();
  }

  /** @param {Cell} cell */
  #pick(cell) {
    this.#brush = cell;
    for (const button of this.#brushes.querySelectorAll("button")) button.ariaPressed = String(button.value === cell);
  }

  /**
   * @param {BoardView} board
   * @param {Cell} cell
   */
  #brushButton(board, cell) {
    const piece = pieceIn(cell);
    const title = piece ? `${board[piece.side].colour} ${piece.king ? "king" : board.piece}` : "Empty square";
    const sign = piece ? svgElement("svg", { viewBox: "-45 -45 90 90" }, pieceShape(board, piece)) : "✕";
    return element("button", { title, ariaLabel: title, value: cell, onclick: () => this.#pick(cell) }, sign);
  }
}
