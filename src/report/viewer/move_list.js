import { element } from "viewer/dom.js";
import { moveTime } from "viewer/timing.js";

/** @import { GameView, JudgedView, TimingView } from "viewer/types.js" */

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** A game's moves in two columns, each of which leads to its position. */
export class MoveList {
  node = element("div", { className: "moves", tabIndex: -1 });
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** All that the list was last made from. */
  #listed = "";
  #onChoose;

  /** @param {(ply: number) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  /**
   * @param {GameView & { judged?: JudgedView[], timing?: TimingView | null }} game
   * @returns {boolean} Whether the list has changed, other than by growing.
   */
  list({ board, start, moves, opening, judged = [], timing }) {
    const skipped = start.turn === board.first_mover ? 0 : 1;
    const marks = new Map(judged.map(({ ply, mark }) => [ply, mark]));
    const times = moves.map((_, index) => timing?.move_ms[index - opening]);
    const listed = [skipped, opening, ...moves.flatMap(({ text }, index) => [text, times[index]]), ...marks].join();
    if (listed === this.#listed) return false;
    const hasGrown = listed.startsWith(`${this.#listed},`);
    this.#listed = listed;
    this.#buttons = moves.map(({ text }, index) =>
      this.#button(text, index + 1, index < opening, marks.get(index + 1)),
    );
    times.forEach((ms, index) => {
      if (ms !== undefined) this.#buttons[index].dataset.time = moveTime(ms);
    });
    const list = new DocumentFragment();
    [...(skipped ? [element("span", {}, "…")] : []), ...this.#buttons].forEach((cell, place) => {
      if (place % 2 === 0) list.append(element("span", { className: "faint" }, `${place / 2 + 1}.`));
      list.append(cell);
    });
    this.node.replaceChildren(list);
    return !hasGrown;
  }

  /**
   * @param {number} ply The move to highlight, or 0 for none.
   * @param {boolean} scroll
   */
  highlight(ply, scroll) {
    const current = this.#buttons[ply - 1];
    this.node.querySelector(".current")?.classList.remove("current");
    current?.classList.add("current");
    if (scroll) this.node.scrollTop = current ? current.offsetTop - this.node.clientHeight / 2 : 0;
  }

  /**
   * @param {string} text
   * @param {number} ply
   * @param {boolean} isGiven
   * @param {JudgedView["mark"] | undefined} mark
   */
  #button(text, ply, isGiven, mark) {
    // A long jump may wrap, but only between its squares.
    const parts = text.split(/(?=x)/).map((part) => element("span", {}, part));
    if (mark) parts.push(element("span", { className: `mark ${mark}`, title: mark }, MARKS[mark]));
    const onclick = () => {
      // The list outlives its buttons, so the arrow keys go on working.
      this.node.focus({ preventScroll: true });
      this.#onChoose(ply);
    };
    const given = isGiven ? { className: "given", title: "Opening" } : {};
    return element("button", { onclick, tabIndex: -1, ...given }, ...parts);
  }
}
