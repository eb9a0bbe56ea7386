/* global Queue, ask, byId, counted, element, pause, prose, refill */

/** A check takes far longer than one evaluation, so it waits for a longer pause in the typing. */
const CHECK_AFTER_MS = 250;

/** The errors and warnings of the file on show: under its text, and at their places in it. */
export class Problems {
  #queue = new Queue();
  /** The request that is wanted, and the last one answered, as JSON. */
  #wanted = null;
  #checked = { request: null, found: null };
  #editor;
  #onPosition;

  /** `onPosition` is asked to show the FEN that a script failed on. */
  constructor(editor, onPosition) {
    [this.#editor, this.#onPosition] = [editor, onPosition];
  }

  /** The text has changed, so what is on show or on its way is out of date. */
  outdate() {
    this.#wanted = null;
    byId("code").classList.add("checking");
  }

  /** A file on disk has changed, and the script may import it. */
  forget() {
    this.#checked = { request: null, found: null };
  }

  /** Shows a fault that the board has met, which saves trying a broken script on thousands more. */
  showFault(file, problem) {
    this.#wanted = null;
    this.#show(file, { problems: [problem] });
  }

  async check(file, choices) {
    const request = (this.#wanted = JSON.stringify([file, choices]));
    const isNeeded = () => request === this.#wanted && request !== this.#checked.request;
    if (isNeeded()) await pause(CHECK_AFTER_MS);
    await this.#queue.add(async () => {
      if (isNeeded()) this.#checked = { request, found: await ask("check", { file, choices }) };
    });
    if (request === this.#wanted) this.#show(file, this.#checked.found);
  }

  #show({ text }, found) {
    // A warning about the values as a whole belongs to the function that gives them.
    const whole = /\b(?:fn|int)\s+evaluatePosition/.exec(text);
    const end = whole && whole.index + whole[0].length;
    const fallback = ({ severity }) => (whole && severity === "warning" ? [end - "evaluatePosition".length, end] : null);
    const problems = found.problems.map((problem) => ({ ...problem, span: problem.span ?? fallback(problem) }));
    this.#editor.mark(problems.filter(({ span }) => span));
    refill(byId("problems"), problems.map((problem) => this.#row(problem, text)));
    const verdict = byId("verdict");
    [verdict.className, verdict.value] = [problems[0]?.severity ?? "fine", describeCheck(found)];
    byId("code").classList.remove("checking");
  }

  #row({ severity, message, help, file, line, span, fen }, text) {
    const row = element("div", { className: severity });
    if (span) {
      const onclick = () => this.#editor.goTo(span[0]);
      row.append(element("button", { className: "link", onclick }, `Line ${text.slice(0, span[0]).split("\n").length}`), " ");
    } else if (file && line) {
      row.append(element("b", {}, `${file}, line ${line}`), " ");
    }
    row.append(...prose(message), " ");
    if (fen) row.append(element("button", { className: "link", onclick: () => this.#onPosition(fen) }, "Show the position"));
    if (help) row.append(element("div", { className: "faint" }, ...prose(help)));
    return row;
  }
}

function describeCheck({ problems, positions, failed, backend, ns }) {
  const count = (severity) => problems.filter((problem) => problem.severity === severity).length;
  const counts = ["error", "warning"].filter(count).map((severity) => counted(count(severity), severity));
  const parts = [counts.join(", ") || "No problems"];
  if (positions) {
    const tried = counted(positions, "position");
    parts.push(failed ? `fails on ${failed.toLocaleString("en")} of ${tried}` : `tried on ${tried}`);
    parts.push(backend === "compiled" ? "compiled" : "interpreted");
  }
  if (ns) parts.push(`${Math.ceil(ns).toLocaleString("en")} ns a call`);
  return parts.join(" · ");
}
