import { element } from "viewer/dom.js";
import { MoveEntry } from "viewer/move_entry.js";

/** @import { Board } from "viewer/board.js" */
/** @import { Handler } from "viewer/gestures.js" */
/** @import { MoveView } from "viewer/types.js" */

/**
 * Lets a person make one of the moves on offer.
 * @implements {Handler}
 */
export class MoveInput {
  passButton = element("button", { className: "pass", hidden: true }, "Pass");
  #entry = new MoveEntry([]);
  #isQuiet = false;
  #board;
  #onMove;

  /**
   * @param {Board} board
   * @param {(move: MoveView) => void} onMove
   */
  constructor(board, onMove) {
    this.#board = board;
    this.#onMove = onMove;
    this.passButton.addEventListener("click", () => {
      board.node.focus({ preventScroll: true });
      this.#finish(this.#pass);
    });
  }

  /**
   * The same moves again leave a half-made one as it is.
   * @param {MoveView[]} legal
   * @param {boolean} isQuiet Whether to leave the pieces that can move unmarked.
   * @returns {boolean} Whether the moves are others than before.
   */
  offer(legal, isQuiet = false) {
    const texts = (/** @type {MoveView[]} */ moves) => moves.map(({ text }) => text).join();
    const isNew = texts(legal) !== texts(this.#entry.legal);
    this.#isQuiet = isQuiet;
    if (isNew) {
      this.#entry = new MoveEntry(legal);
      this.#board.carry([]);
    }
    this.#mark();
    return isNew;
  }

  /** @param {number} square */
  choose(square) {
    if (this.#entry.legal.length > 0) this.#finish(this.#entry.choose(this.#meantBy(square)));
  }

  /** @param {number} square */
  canLift(square) {
    return this.#movesPieces && (square === this.#entry.path.at(-1) || this.#entry.startsOn(square));
  }

  /** @param {number} square */
  lift(square) {
    if (square !== this.#entry.path.at(-1)) this.#entry.path = [square];
    this.refresh();
    return this.#entry.path[0];
  }

  /** @type {Handler["drop"]} */
  drop(square, passed) {
    this.#finish(square ? this.#entry.extend(square, passed) : undefined);
  }

  /** @param {number | undefined} square */
  hover(square) {
    this.#board.mark({ hovered: square ? [this.#meantBy(square)] : [] });
  }

  cancel() {
    this.#entry.path = [];
    this.refresh();
  }

  refresh() {
    this.#board.carry(this.#entry.path);
    this.#mark();
  }

  get #movesPieces() {
    return this.#board.layout?.view.entry === "from-to";
  }

  get #pass() {
    return this.#entry.legal.find(({ path }) => path.length === 0);
  }

  /**
   * Where pieces drop, any square stands for the one on offer in its column.
   * @param {number} square
   */
  #meantBy(square) {
    const view = this.#board.layout?.view;
    if (view?.entry !== "drop") return square;
    const columnOf = (/** @type {number} */ number) => view.squares[number - 1].column;
    return this.#entry.next().find((offered) => columnOf(offered) === columnOf(square)) ?? square;
  }

  /**
   * A whole move ends the offer, so that no second one can follow before the page has taken it.
   * @param {MoveView | undefined} move
   */
  #finish(move) {
    if (!move) return this.refresh();
    this.offer([]);
    this.#board.carry(move.path);
    this.#onMove(move);
  }

  #mark() {
    const { path, legal } = this.#entry;
    const next = this.#entry.next();
    const isChoosingPiece = this.#movesPieces && path.length === 0;
    this.#board.mark({ movable: isChoosingPiece ? next : [], target: isChoosingPiece ? [] : next, chosen: path });
    this.#board.allowFocus([...next, ...path]);
    this.#board.node.classList.toggle("quiet", this.#isQuiet);
    this.#board.node.classList.toggle("open", legal.length > 0);
    this.passButton.hidden = !this.#pass;
  }
}
