import { moved } from "app/editor/changes.js";
import { prose } from "app/editor/prose.js";
import { element } from "viewer/dom.js";
import { markOf } from "app/editor/marks.js";

/** @import { Change } from "app/editor/changes.js" */
/** @import { Mark, Problem } from "app/editor/marks.js" */
/** @import { Code } from "app/editor/syntax.js" */

/** The errors and warnings of the text on show, in full. */
export class ProblemList {
  root = element("div", { className: "editor-problems", role: "log", ariaLabel: "Problems" });
  /** @type {Mark[]} */
  marks = [];
  #goTo;
  #onShowPosition;

  /**
   * @param {(offset: number) => void} goTo
   * @param {(fen: string) => void} onShowPosition
   */
  constructor(goTo, onShowPosition) {
    this.#goTo = goTo;
    this.#onShowPosition = onShowPosition;
  }

  /**
   * @param {Problem[]} problems
   * @param {Code} code
   */
  show(problems, code) {
    const buttons = () => [...this.root.querySelectorAll("button")];
    const focused = buttons().findIndex((button) => button === document.activeElement);
    this.marks = problems.map((problem) => markOf(problem, code.text));
    this.root.replaceChildren(...this.marks.map((mark) => this.#row(mark, code)));
    if (focused >= 0) (buttons()[focused] ?? buttons()[0])?.focus({ preventScroll: true });
  }

  /**
   * Until the next check, marks move with their text.
   * @param {Change} change
   */
  follow(change) {
    for (const mark of this.marks) mark.span &&= moved(mark.span, change);
  }

  /**
   * Goes to the first problem after an offset, or round to the first of all.
   * @param {number} offset
   */
  goToNext(offset) {
    const starts = this.marks.flatMap(({ span }) => (span ? [span.from] : [])).sort((a, b) => a - b);
    const next = starts.find((start) => start > offset) ?? starts.at(0);
    if (next !== undefined) this.#goTo(next);
  }

  /**
   * @param {Mark} mark
   * @param {Code} code
   */
  #row(mark, code) {
    const { severity, message, help, file, line, fen } = mark.problem;
    const row = element("div", { className: severity });
    if (mark.span) {
      const onclick = () => this.#goTo(mark.span?.from ?? 0);
      row.append(element("button", { onclick }, `Line ${code.lineOf(mark.span.from) + 1}`), " ");
    } else if (file && line) {
      row.append(element("b", {}, `${file}, line ${line}`), " ");
    }
    row.append(...prose(message), " ");
    if (fen) row.append(element("button", { onclick: () => this.#onShowPosition(fen) }, "Show the position"));
    if (help) row.append(element("div", { className: "faint" }, ...prose(help)));
    return row;
  }
}
