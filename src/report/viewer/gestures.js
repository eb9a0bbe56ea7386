/** @import { Board } from "viewer/board.js" */
/** @import { Point } from "viewer/layout.js" */

/**
 * What is done with a person's gestures on a board.
 * @typedef {object} Handler
 * @property {(square: number) => void} choose A click, or Enter.
 * @property {(square: number) => boolean} canLift
 * @property {(square: number) => number} lift Begins a drag, and gives the square that the piece belongs to.
 * @property {(square: number | undefined, passed: Set<number>) => void} drop
 * @property {(square: number | undefined) => void} [hover]
 * @property {() => void} refresh Marks the board afresh.
 * @property {() => void} [cancel]
 */

/** A press that moves fewer pixels than this is a click. */
const DRAG_PIXELS = 6;

/** Turns the mouse, a finger and the keyboard into choices of squares, and drags between them. */
export class Gestures {
  #board;
  /** A press on a piece that can be lifted. @type {{ square: number, x: number, y: number } | null} */
  #press = null;
  /** @type {{ piece: number, passed: Set<number> } | null} */
  #drag = null;
  /** A browser follows the end of a drag with a click. */
  #hasDragged = false;

  /**
   * @param {Board} board
   * @param {Handler} handler
   */
  constructor(board, handler) {
    this.#board = board;
    this.handler = handler;
    const { node } = board;
    node.addEventListener("pointerdown", (event) => this.#down(event));
    node.addEventListener("pointermove", (event) => this.#move(event));
    node.addEventListener("pointerup", (event) => this.#release(this.#squareAt(event)));
    node.addEventListener("pointercancel", () => this.#release(undefined));
    node.addEventListener("pointerleave", () => this.handler.hover?.(undefined));
    node.addEventListener("click", (event) => this.#click(event));
    node.addEventListener("keydown", (event) => this.#key(event));
    // A finger on a piece drags it, and anywhere else it scrolls the page.
    node.addEventListener("touchmove", (event) => this.#press && event.preventDefault(), { passive: false });
  }

  /** Forgets a drag, as when the position changes under it. */
  abandon() {
    this.#press = null;
    this.#drag = null;
    this.#board.node.classList.remove("dragging");
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const square = this.#squareAt(event);
    this.#release(undefined);
    this.#hasDragged = false;
    if (event.button === 0 && event.isPrimary && square && this.handler.canLift(square)) {
      this.#press = { square, x: event.clientX, y: event.clientY };
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const square = this.#squareAt(event);
    // The button may have been let go outside the board, before a drag began.
    if (event.buttons === 0) this.#release(undefined);
    const press = this.#press;
    if (press && !this.#drag && Math.hypot(event.clientX - press.x, event.clientY - press.y) >= DRAG_PIXELS) {
      this.#drag = { piece: this.handler.lift(press.square), passed: new Set() };
      this.#hasDragged = true;
      this.#board.node.setPointerCapture(event.pointerId);
      this.#board.node.classList.add("dragging");
    }
    if (event.pointerType !== "touch") this.handler.hover?.(square);
    if (!this.#drag) return;
    if (square) this.#drag.passed.add(square);
    this.#board.hold(this.#drag.piece, this.#pointAt(event));
  }

  /** @param {number | undefined} square */
  #release(square) {
    const drag = this.#drag;
    this.abandon();
    if (drag) this.handler.drop(square, drag.passed);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    // A screen reader's click has a target, but no place.
    const square = event.detail === 0 ? squareOf(event) : this.#squareAt(event);
    const isRepeat = event.detail > 1;
    if (square && !isRepeat && !this.#hasDragged) this.handler.choose(square);
    this.#hasDragged = false;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const square = squareOf(event);
    if (event.key === "Escape") {
      this.#release(undefined);
      this.handler.cancel?.();
    } else if (square && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      if (!event.repeat) this.handler.choose(square);
    }
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#board.node.getScreenCTM()?.inverse());
    return [x, y];
  }

  /** @param {MouseEvent} event */
  #squareAt(event) {
    return this.#board.layout?.squareAt(this.#pointAt(event));
  }
}

/** @param {Event} event */
function squareOf({ target }) {
  const square = target instanceof Element && target.closest("[data-square]");
  return square ? Number(square.getAttribute("data-square")) : undefined;
}
