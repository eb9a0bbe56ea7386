/* global GRAMMARS, byId, closeBrace, element, firstDifference, indent, lineStart, newLine, outdent */
/* global toggleComment, tokensBetween */

/** In pixels, as in the style sheet. */
const LINE_HEIGHT = 20;

/** A textarea with invisible text, over a coloured copy of just the lines that are in view. */
export class Editor {
  #area = byId("text");
  #buffer = null;
  /** The text on show, which the marks' spans are in. */
  #shown = "";
  #marks = [];
  #tabLeaves = false;
  #api;

  constructor(apiNames) {
    const area = this.#area;
    this.#api = new Set([...apiNames, "evaluatePosition", "rateMove"]);
    area.onbeforeinput = (event) => {
      this.#buffer.selection = this.#selection;
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.#buffer[event.inputType === "historyUndo" ? "undo" : "redo"]();
    };
    area.oninput = ({ inputType }) => {
      const kind = /^(insertText|insertComposition|deleteContent)/.exec(inputType)?.[0];
      this.#buffer.edit(area.value, this.#selection, kind);
    };
    area.onkeydown = (event) => this.#press(event);
    area.onscroll = () => this.#paint();
    area.onblur = () => this.#buffer && (this.#buffer.selection = this.#selection);
    for (const target of [document, area]) target.addEventListener("selectionchange", () => this.#paint());
    new ResizeObserver(() => this.#paint()).observe(area);
  }

  get #selection() {
    return [this.#area.selectionStart, this.#area.selectionEnd];
  }

  /** Shows a buffer, or takes in its new text. */
  show(buffer) {
    const [area, isOther] = [this.#area, buffer !== this.#buffer];
    if (isOther && this.#buffer) this.#buffer.scroll = [area.scrollLeft, area.scrollTop];
    const scroll = isOther ? buffer.scroll : [area.scrollLeft, area.scrollTop];
    this.#marks = isOther ? [] : this.#movedMarks(buffer.text);
    [this.#buffer, this.#shown, area.readOnly] = [buffer, buffer.text, buffer.readOnly];
    if (isOther || area.value !== buffer.text) {
      area.value = buffer.text;
      area.setSelectionRange(...buffer.selection);
      area.scrollTo(...scroll);
      if (!isOther && document.activeElement === area) this.#reveal();
    }
    this.#paint();
  }

  /** Underlines problems, each `{ span, severity, message }`. */
  mark(problems) {
    this.#marks = problems.map(({ span: [start, end], ...problem }) => {
      // A mere point is widened to its word, or at the end of a line to what comes before it.
      const to = Math.max(end, start + (/^(\w+|.)/.exec(this.#shown.slice(start, start + 80))?.[0].length ?? 0));
      return { ...problem, from: to > start ? start : Math.max(0, start - 1), to };
    });
    this.#paint();
  }

  goTo(offset) {
    this.#area.focus();
    this.#area.setSelectionRange(offset, offset);
    this.#reveal(5);
  }

  /** Until the next check, marks after an edit move with their text. */
  #movedMarks(text) {
    const [at, growth] = [firstDifference(this.#shown, text), text.length - this.#shown.length];
    const moved = (mark) => ({ ...mark, from: mark.from + growth, to: mark.to + growth });
    return this.#marks.map((mark) => (mark.from >= at ? moved(mark) : mark));
  }

  #lineOf(offset) {
    return this.#shown.slice(0, offset).split("\n").length - 1;
  }

  /** Scrolls until the caret has this many lines in view on either side. */
  #reveal(lines = 1) {
    const [area, margin] = [this.#area, lines * LINE_HEIGHT];
    const top = this.#lineOf(area.selectionStart) * LINE_HEIGHT;
    area.scrollTop = Math.max(Math.min(area.scrollTop, top - margin), top + margin + 2 * LINE_HEIGHT - area.clientHeight);
  }

  #press(event) {
    const [buffer, tabLeaves] = [this.#buffer, this.#tabLeaves];
    if (event.key !== "Shift") this.#tabLeaves = event.key === "Escape";
    if (buffer.readOnly || event.isComposing) return;
    // AltGr, with which many keyboards type braces, arrives as Ctrl and Alt.
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const key = (isCommand ? "Ctrl+" : "") + event.key.toLowerCase();
    const step = { "Ctrl+z": event.shiftKey ? "redo" : "undo", "Ctrl+y": "redo" }[key];
    const edit = { tab: !tabLeaves && (event.shiftKey ? outdent : indent), enter: newLine, "}": closeBrace, "Ctrl+/": toggleComment }[key];
    const edited = edit && edit(buffer.text, this.#selection, GRAMMARS[buffer.language].lineComment);
    if (!step && !edited) return;
    event.preventDefault();
    buffer.selection = this.#selection;
    if (step) buffer[step]();
    else buffer.edit(...edited);
  }

  #paint() {
    if (!this.#buffer) return;
    const [area, text] = [this.#area, this.#shown];
    const [lines, first] = [text.split("\n"), Math.max(0, Math.floor(area.scrollTop / LINE_HEIGHT) - 1)];
    const seen = lines.slice(first, first + Math.ceil(area.clientHeight / LINE_HEIGHT) + 3);
    let start = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
    const tokens = tokensBetween(text, start, start + seen.join("\n").length, this.#buffer.language, this.#api);
    const [rows, numbers, caretLine] = [[], [], this.#lineOf(area.selectionStart)];
    seen.forEach((line, index) => {
      const end = start + line.length;
      const mark = this.#marks.find(({ from }) => from >= start && from <= end);
      const className = `${first + index === caretLine ? "here" : ""} ${mark?.severity ?? ""}`;
      const remark = mark ? [element("span", { className: "remark" }, mark.message)] : [];
      rows.push(element("div", { className }, ...this.#stretches(start, end, tokens), ...remark));
      numbers.push(element("div", { className }, String(first + index + 1)));
      start = end + 1;
    });
    for (const [id, children, left] of [["painted", rows, area.scrollLeft], ["gutter", numbers, 0]]) {
      byId(id).replaceChildren(...children);
      Object.assign(byId(id).style, { marginLeft: `${-left}px`, translate: `0 ${first * LINE_HEIGHT - area.scrollTop}px` });
    }
    byId("caret").textContent = `Line ${caretLine + 1}, column ${area.selectionStart - lineStart(text, area.selectionStart) + 1}`;
  }

  /** One line, cut wherever its colour or its underline changes. */
  #stretches(start, end, tokens) {
    const within = (ranges) => ranges.filter(({ from, to }) => from < end && to > start);
    const [own, marks] = [within(tokens), within(this.#marks)];
    const edges = [...own, ...marks].flatMap(({ from, to }) => [from, to]).filter((at) => at > start && at < end);
    const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
    let next = 0;
    return cuts.slice(1).map((cut, index) => {
      const covers = (range) => range?.from < cut && range.to >= cut;
      while (own[next]?.to < cut) next++;
      const className = `${covers(own[next]) ? `token-${own[next].kind}` : ""} ${marks.some(covers) ? "marked" : ""}`;
      return element("span", { className }, this.#shown.slice(cuts[index], cut));
    });
  }
}
