import { element } from "viewer/dom.js";
import { shortcutOf } from "app/editor/keys.js";
import { findAll, nextMatch, previousMatch, replaceAll } from "app/editor/search.js";

/** @import { Draft } from "app/editor/edits.js" */
/** @import { Span } from "app/editor/syntax.js" */
/**
 * What the bar needs of the editor.
 * @typedef {object} Searched
 * @property {() => Draft} draft
 * @property {(span: Span) => void} select
 * @property {(draft: Draft) => void} edit
 * @property {() => void} onClose
 */

/** Find and replace. The current match is the editor's selection. */
export class FindBar {
  #sought = element("input", { ariaLabel: "Find", placeholder: "Find", spellcheck: false });
  #replacement = element("input", { ariaLabel: "Replace with", placeholder: "Replace with", spellcheck: false });
  #matchCase = element("input", { type: "checkbox" });
  #wholeWord = element("input", { type: "checkbox" });
  #count = element("output", { className: "faint" });
  #replacing = element(
    "span",
    {},
    this.#replacement,
    element("button", { onclick: () => this.#replaceOne() }, "Replace"),
    element("button", { onclick: () => this.#replaceEvery() }, "Replace all"),
  );
  root = element(
    "div",
    { className: "editor-bar", role: "search", ariaLabel: "Find and replace", hidden: true },
    element(
      "span",
      {},
      this.#sought,
      this.#count,
      element(
        "button",
        { ariaLabel: "Previous match", title: "Previous (Shift+Enter)", onclick: () => this.previous() },
        "↑",
      ),
      element("button", { ariaLabel: "Next match", title: "Next (Enter)", onclick: () => this.next() }, "↓"),
      element("label", {}, this.#matchCase, "Case"),
      element("label", {}, this.#wholeWord, "Whole word"),
      element("button", { ariaLabel: "Close", title: "Close (Esc)", onclick: () => this.close() }, "×"),
    ),
    this.#replacing,
  );
  #editor;
  /** The last search, since the editor asks for its matches at every scroll. */
  #last = { text: "", query: "", matches: /** @type {Span[]} */ ([]) };

  /** @param {Searched} editor */
  constructor(editor) {
    this.#editor = editor;
    for (const input of [this.#sought, this.#matchCase, this.#wholeWord]) {
      input.oninput = () => this.#goTo(nextMatch(this.#matches(), editor.draft().selection.from));
    }
    this.root.onkeydown = (event) => {
      const shortcut = event.isComposing ? "" : shortcutOf(event);
      if (shortcut === "Enter" && event.target === this.#sought) this.next();
      else if (shortcut === "Shift+Enter" && event.target === this.#sought) this.previous();
      else if (shortcut === "Enter" && event.target === this.#replacement) this.#replaceOne();
      else if (shortcut === "Escape") this.close();
      else return;
      event.preventDefault();
    };
  }

  /**
   * Seeks what is selected, if that is part of one line.
   * @param {"find" | "replace"} purpose
   */
  open(purpose) {
    const { text, selection } = this.#editor.draft();
    const selected = text.slice(selection.from, selection.to);
    if (selected && !selected.includes("\n") && !this.#currentMatch()) this.#sought.value = selected;
    this.root.hidden = false;
    const input =
      purpose === "replace" && this.#sought.value && !this.#replacing.hidden ? this.#replacement : this.#sought;
    input.focus();
    input.select();
    this.#editor.select(selection);
  }

  close() {
    this.root.hidden = true;
    this.#editor.onClose();
  }

  next() {
    this.#goTo(nextMatch(this.#matches(), this.#editor.draft().selection.to));
  }

  previous() {
    this.#goTo(previousMatch(this.#matches(), this.#editor.draft().selection.from));
  }

  /**
   * Brings the bar up to date, and gives the matches to highlight.
   * @param {boolean} readOnly
   */
  refresh(readOnly) {
    this.#replacing.hidden = readOnly;
    if (this.root.hidden) return [];
    const matches = this.#matches();
    const current = this.#currentMatch();
    const count = current
      ? `${matches.indexOf(current) + 1} of ${matches.length}`
      : `${matches.length || "None"} found`;
    const said = this.#sought.value ? count : "";
    if (this.#count.value !== said) this.#count.value = said;
    return matches.map((match) => ({ ...match, className: match === current ? "found current" : "found" }));
  }

  #matches() {
    const { text } = this.#editor.draft();
    const query = { text: this.#sought.value, matchCase: this.#matchCase.checked, wholeWord: this.#wholeWord.checked };
    if (text !== this.#last.text || JSON.stringify(query) !== this.#last.query) {
      this.#last = { text, query: JSON.stringify(query), matches: findAll(text, query) };
    }
    return this.#last.matches;
  }

  #currentMatch() {
    const { selection } = this.#editor.draft();
    return this.#matches().find(({ from, to }) => from === selection.from && to === selection.to);
  }

  /** @param {Span | undefined} match */
  #goTo(match) {
    const { from } = this.#editor.draft().selection;
    this.#editor.select(match ?? { from, to: from });
  }

  /** Only a match that is on show is replaced. Otherwise this goes to one. */
  #replaceOne() {
    const current = this.#currentMatch();
    if (current) this.#editor.edit(replaceAll(this.#editor.draft().text, [current], this.#replacement.value));
    this.next();
  }

  #replaceEvery() {
    const matches = this.#matches();
    if (matches.length > 0) this.#editor.edit(replaceAll(this.#editor.draft().text, matches, this.#replacement.value));
  }
}
