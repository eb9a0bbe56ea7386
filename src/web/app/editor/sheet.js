import { element } from "viewer/dom.js";
import { firstIndex, overlapping } from "app/editor/syntax.js";

/** @import { Mark } from "app/editor/marks.js" */
/** @import { Code, Span } from "app/editor/syntax.js" */
/** @typedef {Span & { className: string }} Highlight */
/**
 * @typedef {object} Decorations
 * @property {number} caret
 * @property {Set<string>} apiNames
 * @property {Mark[]} marks
 * @property {Highlight[][]} layers Within a layer they are in order, and apart.
 */

/** In pixels. With less room than this after its line, a remark is only in the list of problems. */
const NARROWEST_REMARK = 120;

/**
 * A textarea with invisible text, over a coloured copy. The copy has a row for every line, so that
 * both wrap and scroll alike, but only the rows in view are coloured.
 */
export class Sheet {
  area = element("textarea", { spellcheck: false, autocomplete: "off", autocapitalize: "off", ariaLabel: "Code" });
  #copy = element("div", { className: "editor-copy", ariaHidden: "true" });
  root = element("div", { className: "editor-sheet" }, this.#copy, this.area);
  /** @type {string[]} */
  #lines = [];
  /** @type {HTMLElement[]} */
  #rows = [];
  /** The textarea's, before it was last resized. */
  #height = 0;

  /**
   * @param {() => void} onViewChange Called when other rows may have come into view.
   * @param {() => Code} codeNow
   */
  constructor(onViewChange, codeNow) {
    this.area.setAttribute("autocorrect", "off");
    this.area.addEventListener("scroll", onViewChange);
    const onResize = () => {
      this.root.style.setProperty("--room", `${this.area.clientWidth}px`);
      this.#uncoverCaret(codeNow());
      onViewChange();
    };
    // Drawing may resize the textarea again, which is an error while an observer runs.
    new ResizeObserver(() => requestAnimationFrame(onResize)).observe(this.area, { box: "border-box" });
  }

  /**
   * A list of problems that opens under the text must not hide the line that is being typed.
   * @param {Code} code
   */
  #uncoverCaret(code) {
    const [before, { top, height }] = [this.#height, this.area.getBoundingClientRect()];
    this.#height = height;
    if (height >= before || document.activeElement !== this.area) return;
    const caret = this.rectAt(code, this.area.selectionEnd);
    if (caret.top >= top && caret.top < top + before) this.reveal(code, this.area.selectionEnd, 0);
  }

  /** @param {string} text */
  setText(text) {
    if (this.area.value !== text) {
      const { scrollTop } = this.area;
      this.area.value = text;
      this.area.scrollTop = scrollTop;
    }
    const old = this.#lines;
    const lines = text.split("\n");
    const shorter = Math.min(old.length, lines.length);
    let first = 0;
    while (first < shorter && old[first] === lines[first]) first++;
    let kept = 0;
    while (kept < shorter - first && old.at(-1 - kept) === lines.at(-1 - kept)) kept++;

    const added = lines.slice(first, lines.length - kept).map((line) => element("div", {}, line));
    const after = this.#rows.slice(old.length - kept);
    for (const row of this.#rows.slice(first, old.length - kept)) row.remove();
    for (const row of added) this.#copy.insertBefore(row, after[0] ?? null);
    this.#rows = this.#rows.slice(0, first).concat(added, after);
    this.#lines = lines;
    this.root.style.setProperty("--digits", String(Math.max(3, String(lines.length).length)));
  }

  /**
   * @param {Code} code
   * @param {Decorations} decorations
   */
  paint(code, decorations) {
    const { scrollTop, clientHeight } = this.area;
    this.#copy.scrollTop = scrollTop;
    const first = firstIndex(this.#rows, (row) => row.offsetTop + row.offsetHeight > scrollTop);
    const end = firstIndex(this.#rows, (row) => row.offsetTop > scrollTop + clientHeight);
    const inView = this.#rows.slice(first, end);
    inView.forEach((row, index) => paintRow(row, first + index, code, decorations));
    for (const row of inView) {
      const remark = row.querySelector(".remark");
      if (!(remark instanceof HTMLElement)) continue;
      const room = row.clientWidth - remark.offsetLeft;
      remark.style.maxWidth = `${room}px`;
      remark.hidden = room < NARROWEST_REMARK;
    }
  }

  /**
   * Where an offset is drawn, in the window's coordinates.
   * @param {Code} code
   * @param {number} offset
   */
  rectAt(code, offset) {
    this.#copy.scrollTop = this.area.scrollTop;
    const line = code.lineOf(offset);
    const row = this.#rows[line] ?? this.#copy;
    let column = offset - code.spanOfLine(line).from;
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
      if (column <= node.length && node.length > 0) {
        const range = new Range();
        range.setStart(node, column);
        range.setEnd(node, Math.min(column + 1, node.length));
        return range.getBoundingClientRect();
      }
      column -= node.length;
    }
    // An empty line.
    const { left, top, height } = row.getBoundingClientRect();
    return new DOMRect(left + parseFloat(getComputedStyle(row).paddingLeft), top, 0, height);
  }

  /**
   * Scrolls until an offset has some lines in view on either side.
   * @param {Code} code
   * @param {number} offset
   * @param {number} lines
   */
  reveal(code, offset, lines) {
    const place = this.rectAt(code, offset);
    const view = this.area.getBoundingClientRect();
    const margin = Math.min(lines * place.height, view.height / 3);
    if (place.top - margin < view.top) this.area.scrollTop += place.top - margin - view.top;
    else if (place.bottom + margin > view.bottom) this.area.scrollTop += place.bottom + margin - view.bottom;
  }
}

/**
 * @param {HTMLElement} row
 * @param {number} line
 * @param {Code} code
 * @param {Decorations} decorations
 */
function paintRow(row, line, code, { caret, apiNames, marks, layers }) {
  const whole = code.spanOfLine(line);
  const colours = overlapping(code.tokens, whole).flatMap((token) => {
    const colour = code.colourOf(token, apiNames);
    return colour ? [{ ...token, className: `token-${colour}` }] : [];
  });
  const underlines = marks.flatMap(({ span, problem }) =>
    span ? [[{ ...span, className: `marked ${problem.severity}` }]] : [],
  );
  const own = [colours, ...underlines, ...layers]
    .map((layer) => overlapping(layer, whole))
    .filter((layer) => layer.length > 0);
  const problem = marks.find(({ span }) => span && span.from >= whole.from && span.from <= whole.to)?.problem;

  row.dataset.line = String(line + 1);
  row.className = problem?.severity ?? "";
  row.classList.toggle("here", caret >= whole.from && caret <= whole.to);
  row.replaceChildren(stretches(code.text, whole, own));
  if (problem) row.append(element("span", { className: "remark" }, problem.message));
}

/**
 * One line, cut wherever a highlight starts or ends.
 * @param {string} text
 * @param {Span} line
 * @param {Highlight[][]} layers
 */
function stretches(text, line, layers) {
  const edges = layers.flat().flatMap(({ from, to }) => [from, to]);
  const cuts = new Set([...edges.filter((at) => at > line.from && at < line.to), line.to]);
  const fragment = new DocumentFragment();
  let from = line.from;
  for (const to of [...cuts].sort((a, b) => a - b)) {
    const stretch = { from, to };
    const className = layers.flatMap((layer) => overlapping(layer, stretch).map((it) => it.className)).join(" ");
    fragment.append(className ? element("span", { className }, text.slice(from, to)) : text.slice(from, to));
    from = to;
  }
  return fragment;
}
