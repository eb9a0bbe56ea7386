import { applied, changeBetween, reverted } from "app/editor/changes.js";

/** @import { Change } from "app/editor/changes.js" */
/** @import { Draft } from "app/editor/edits.js" */
/** @import { Span } from "app/editor/syntax.js" */
/** @typedef {{ change: Change, selectionBefore: Span, selectionAfter: Span }} Step */

const MOST_STEPS = 500;
/** Typing with no longer a pause than this is undone as one. */
const PAUSE_MS = 800;

/** One file's undo and redo. */
export class UndoHistory {
  /** @type {Step[]} */
  #undos = [];
  /** @type {Step[]} */
  #redos = [];
  /** @type {{ kind: string, time: number } | null} */
  #typing = null;

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  /**
   * Typing of one kind, in one place and in quick succession, is one step.
   * @param {Draft} before
   * @param {Draft} after
   * @param {{ kind: string, time: number } | null} typing Null for an edit that is always its own step.
   */
  record(before, after, typing = null) {
    const last = this.#undos.at(-1);
    const goesOn = typing && typing.kind === this.#typing?.kind && typing.time - this.#typing.time <= PAUSE_MS;
    let start = before;
    if (last && goesOn && last.selectionAfter.to === before.selection.to) {
      this.#undos.pop();
      start = { text: reverted(before.text, last.change), selection: last.selectionBefore };
    }
    const change = changeBetween(start.text, after.text);
    this.#undos.push({ change, selectionBefore: start.selection, selectionAfter: after.selection });
    if (this.#undos.length > MOST_STEPS) this.#undos.shift();
    this.#redos = [];
    this.#typing = typing;
  }

  /**
   * @param {string} text
   * @returns {Draft | null}
   */
  undo(text) {
    const step = this.#move(this.#undos, this.#redos);
    return step ? { text: reverted(text, step.change), selection: step.selectionBefore } : null;
  }

  /**
   * @param {string} text
   * @returns {Draft | null}
   */
  redo(text) {
    const step = this.#move(this.#redos, this.#undos);
    return step ? { text: applied(text, step.change), selection: step.selectionAfter } : null;
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #move(from, to) {
    const step = from.pop();
    if (step) to.push(step);
    this.#typing = null;
    return step;
  }
}
