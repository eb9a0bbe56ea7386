import { Board } from "viewer/board.js";
import { comesFrom, element } from "viewer/dom.js";
import { actionButton } from "viewer/export.js";
import { Gestures } from "viewer/gestures.js";
import { MoveInput } from "viewer/move_input.js";
import { MoveList } from "viewer/move_list.js";
import { counted } from "viewer/numbers.js";
import { SIDES, fenOf, piecesOf, positionAt } from "viewer/position.js";
import { painted } from "viewer/shapes.js";
import { clockFace, timeLeft } from "viewer/timing.js";

/** @import { Handler } from "viewer/gestures.js" */
/** @import { GameView, JudgedView, MoveView, PositionView, Side, TimingView } from "viewer/types.js" */

/**
 * A game, with the side that the reader plays, what a judge made of its moves, and what they took.
 * @typedef {GameView & { you?: Side, judged?: JudgedView[], timing?: TimingView | null }} Game
 */

/**
 * @typedef {object} Hooks
 * @property {() => void} [onDraw] Hears of each position drawn.
 * @property {(from: number) => void} [onBrowse] Hears that the reader has stepped, and from which ply.
 * @property {(move: MoveView) => void} [onMove] Hears that the reader has made a move that was on offer.
 */

const STEPS = [
  { key: "Home", sign: "«", title: "Start", plies: -Infinity },
  { key: "ArrowLeft", sign: "‹", title: "Back", plies: -1 },
  { key: "ArrowRight", sign: "›", title: "Forward", plies: 1 },
  { key: "End", sign: "»", title: "End", plies: Infinity },
];

/**
 * A board, its moves and the buttons that step through them: `stage`, `moves`, `controls` and `fen`,
 * for the page to place. It uses no ids and no listeners outside those, so a page may have several.
 */
export class Viewer {
  ply = 0;
  /** @type {Game | null} */
  game = null;
  /** What is on the board. @type {PositionView | null} */
  position = null;
  /** The same, if it is not one of the game's positions. @type {PositionView | null} */
  otherPosition = null;
  board = new Board();
  #list = new MoveList((ply) => this.browse(ply));
  stage = element("div", { className: "stage", tabIndex: -1 });
  moves = this.#list.node;
  controls = element("div", { className: "controls" });
  fen = element("div", { className: "fen" });
  #input = new MoveInput(this.board, (move) => this.#hooks.onMove?.(move));
  #gestures = new Gestures(this.board, this.#input);
  #fen = element("input", { readOnly: true, ariaLabel: "FEN" });
  #counter = element("output", { className: "counter" });
  /** Above the board, and below it. */
  #plates = [element("div"), element("div")];
  #clocks = { top: clockElement(), bottom: clockElement() };
  #steps = STEPS.map(({ sign, title, plies }) => {
    const onclick = () => this.browse(this.ply + plies);
    return element("button", { title, ariaLabel: title, onclick }, sign);
  });
  #turn = element("button", { title: "Turn the board", ariaLabel: "Turn the board" }, "⇅");
  /** The side at the bottom of the screen. @type {Side} */
  #nearSide = "bottom";
  #hooks;

  /** @param {Hooks} hooks */
  constructor(hooks = {}) {
    this.#hooks = hooks;
    const field = element("div", { className: "field" }, this.board.node, this.#input.passButton);
    this.stage.append(this.#plates[0], field, this.#plates[1]);
    this.controls.append(...this.#steps, this.#turn, this.#counter);
    this.#turn.addEventListener("click", () => this.turnTo(this.#nearSide === "top" ? "bottom" : "top"));
    this.#fen.addEventListener("focus", () => this.#fen.select());
    const copy = actionButton("Copy FEN", "Copied", () => navigator.clipboard.writeText(this.#fen.value));
    this.fen.append(this.#fen, copy);
    for (const part of [this.stage, this.moves, this.controls]) {
      part.addEventListener("keydown", (event) => this.press(event));
    }
    // Safari does not give a clicked button the keyboard.
    for (const button of [...this.#steps, this.#turn]) button.addEventListener("click", () => button.focus());
  }

  /**
   * Shows a game at a ply. Showing the same position again leaves all that is marked on it.
   * @param {Game} game
   * @param {number} ply
   */
  show(game, ply) {
    const [plyBefore, before] = [this.ply, this.position];
    this.game = game;
    this.ply = Math.max(0, Math.min(ply, game.moves.length));
    const isAnotherGame = this.#list.list(game);
    if (this.#isLent) return;
    this.otherPosition = null;
    const isOneOn = this.ply === plyBefore + 1 && positionAt(game, plyBefore).cells === before?.cells;
    this.#draw(positionAt(game, this.ply), `Ply ${this.ply} of ${game.moves.length}`, isOneOn);
    // Last, since the page may have just resized the list.
    this.#list.highlight(this.ply, isAnotherGame || this.ply !== plyBefore);
  }

  /** @param {number} ply */
  step(ply) {
    if (this.game) this.show(this.game, ply);
  }

  /**
   * Steps as the reader does.
   * @param {number} ply
   */
  browse(ply) {
    if (!this.game || this.#isLent) return;
    const from = this.ply;
    this.step(ply);
    this.#hooks.onBrowse?.(from);
  }

  /**
   * Shows a position from outside the game, until the next step.
   * @param {PositionView} position
   * @param {string} caption
   */
  showPosition(position, caption) {
    this.otherPosition = position;
    this.#draw(position, caption);
    this.#list.highlight(0, false);
  }

  /**
   * Shows the clocks as they stand when the side to move has thought for so long.
   * @param {number} ms
   */
  runClock(ms) {
    for (const side of SIDES) {
      const left = this.game && !this.otherPosition ? timeLeft(this.game, side, this.ply) : null;
      const face = left === null ? "" : clockFace(side === this.position?.turn ? left - ms : left);
      if (this.#clocks[side].textContent !== face) this.#clocks[side].textContent = face;
    }
  }

  /**
   * Lets the reader make one of these moves, until one is made or the position changes.
   * @param {MoveView[]} legal
   * @param {{ quietly?: boolean }} options `quietly` leaves the pieces that can move unmarked.
   */
  offer(legal, { quietly = false } = {}) {
    if (!this.#isLent && this.#input.offer(legal, quietly)) this.#gestures.abandon();
  }

  /**
   * Puts a side at the bottom, unless pieces drop there.
   * @param {Side} side
   */
  turnTo(side) {
    if (side === this.#nearSide) return;
    this.#nearSide = side;
    if (!this.position) return;
    this.#gestures.abandon();
    this.#draw(this.position, this.#counter.value);
    this.#gestures.handler.refresh();
  }

  /**
   * Gives the board's gestures to another handler, and leaves the game off the board meanwhile.
   * Without a handler, it goes back to the game.
   * @param {Handler} [handler]
   */
  lend(handler) {
    this.#input.offer([]);
    this.#gestures.abandon();
    this.#gestures.handler = handler ?? this.#input;
    if (!handler) this.step(this.ply);
  }

  /** Gives it the arrow keys. */
  focus() {
    this.stage.focus({ preventScroll: true });
  }

  /**
   * Steps by ←, →, Home and End. The page may pass on keys that were pressed outside the viewer.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const step = STEPS.find(({ key }) => key === event.key);
    const isTaken = event.defaultPrevented || event.altKey || event.metaKey || comesFrom(event, "input, textarea");
    if (!step || !this.game || isTaken) return;
    event.preventDefault();
    this.browse(this.ply + step.plies);
  }

  get #isLent() {
    return this.#gestures.handler !== this.#input;
  }

  /**
   * @param {PositionView} position
   * @param {string} caption
   * @param {boolean} isOneOn Whether the position follows the one on the board.
   */
  #draw(position, caption, isOneOn = false) {
    const { game, board } = this;
    if (!game) return;
    const move = this.otherPosition ? undefined : game.moves[this.ply - 1];
    const canTurn = game.board.entry !== "drop";
    const isTurned = canTurn && this.#nearSide === "top";
    this.position = position;
    const isNew =
      isOneOn && move
        ? board.advance(game.board, position, { move, isTurned })
        : board.set(game.board, position, { move, isTurned });
    if (isNew) this.offer([]);
    (isTurned ? [...SIDES].reverse() : SIDES).forEach((side, place) => {
      const hasPassed = move?.path.length === 0 && side !== position.turn;
      fillPlate(this.#plates[place], game, position, side, hasPassed);
      this.#plates[place].append(this.#clocks[side]);
    });
    this.runClock(0);
    STEPS.forEach(({ plies }, index) => {
      const isThere = this.ply === (plies < 0 ? 0 : game.moves.length) && !this.otherPosition;
      this.#steps[index].ariaDisabled = String(isThere || this.#isLent);
    });
    this.#turn.hidden = !canTurn;
    this.#counter.value = caption;
    this.#fen.value = fenOf(game.board, position);
    this.#hooks.onDraw?.();
  }
}

function clockElement() {
  return element("span", { className: "clock", role: "timer", title: "Time left" });
}

/**
 * Writes a player's name, colour and number of pieces.
 * @param {HTMLElement} plate
 * @param {Game} game
 * @param {PositionView} position
 * @param {Side} side
 * @param {boolean} hasPassed
 */
function fillPlate(plate, game, position, side, hasPassed) {
  const { colour, drawn_as: drawnAs } = game.board[side];
  const count = [...piecesOf(position).values()].filter((piece) => piece.side === side).length;
  const pieces = counted(count, game.board.piece === "disc" ? "disc" : "piece");
  plate.className = `plate ${side}${position.turn === side ? " to-move" : ""}`;
  plate.replaceChildren(
    painted(element("span", { className: "disc" }), game.board[side]),
    element("strong", { title: game[side].name }, game[side].short),
    hasPassed ? element("span", { className: "alert" }, "passed") : "",
    element("span", { className: "faint" }, `${colour}${drawnAs ? ` (${drawnAs})` : ""}, ${pieces}`),
  );
}
