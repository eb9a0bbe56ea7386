import { bracketsAt } from "app/editor/brackets.js";
import { changeBetween, moved } from "app/editor/changes.js";
import { accept, complete } from "app/editor/completion.js";
import { CompletionList } from "app/editor/completion_list.js";
import { element } from "viewer/dom.js";
import { caretAt, closeBrace, home, indent, newLine, outdent, toggleComment } from "app/editor/edits.js";
import { FindBar } from "app/editor/find_bar.js";
import { UndoHistory } from "app/editor/history.js";
import { shortcutOf } from "app/editor/keys.js";
import { LineBar } from "app/editor/line_bar.js";
import { ProblemList } from "app/editor/problem_list.js";
import { offsetOfPlace } from "app/editor/search.js";
import { Sheet } from "app/editor/sheet.js";
import { Code, GRAMMARS } from "app/editor/syntax.js";

/** @import { Completion } from "app/editor/completion.js" */
/** @import { Draft } from "app/editor/edits.js" */
/** @import { Problem } from "app/editor/marks.js" */
/** @import { Language, Span } from "app/editor/syntax.js" */
/** @typedef {{ id: string, text: string, language: Language, readOnly?: boolean }} ShownFile */
/** @typedef {Draft & { id: string, scrollTop: number, history: UndoHistory }} OpenFile */

/** The lines that are kept in view around a place that is jumped to. */
const JUMP_MARGIN = 5;

/** A code editor. It is given text, problems and completions, and reports the user's changes. */
export class Editor {
  /** A place in the status bar for the owner's words. */
  status = element("span", { className: "editor-verdict" });
  #place = element("button", { title: "Go to line (Ctrl+G)", onclick: () => this.#lineBar.open() });
  #root = element("div", { className: "editor" });
  #sheet = new Sheet(
    () => this.#paint(),
    () => this.#code,
  );
  #area = this.#sheet.area;
  #completions = new CompletionList(this.#area, ({ span }, option) =>
    this.#edit(accept(this.#file.text, span, option)),
  );
  #findBar = new FindBar({
    draft: () => this.#draft,
    select: (span) => this.#select(span, JUMP_MARGIN),
    edit: (draft) => this.#edit(draft),
    onClose: () => this.focus(),
  });
  #lineBar = new LineBar(
    (place) => this.#goToPlace(place),
    () => this.focus(),
  );
  #problems;
  #onChange;

  /** @type {Map<string, OpenFile>} */
  #files = new Map();
  #file = openFile("", "");
  #code = new Code("", "rhai");
  /** @type {Partial<Record<Language, Completion[]>>} */
  #api = {};
  /** @type {Problem[] | null} */
  #shownProblems = null;
  /** After Escape, Tab moves the focus on. */
  #tabLeaves = false;

  /**
   * @param {HTMLElement} parent
   * @param {{ onChange: (text: string, id: string) => void, onShowPosition: (fen: string) => void }} listeners
   */
  constructor(parent, { onChange, onShowPosition }) {
    this.#onChange = onChange;
    this.#problems = new ProblemList((offset) => this.goTo(offset), onShowPosition);
    const statusBar = element(
      "div",
      { className: "editor-status" },
      this.status,
      element("span", { className: "editor-leave" }, "Esc, Tab leaves"),
      element("button", { title: "Find and replace (Ctrl+F)", onclick: () => this.#findBar.open("find") }, "Find"),
      this.#place,
    );
    const parts = [this.#findBar, this.#lineBar, this.#sheet, this.#completions, this.#problems];
    this.#root.append(...parts.map(({ root }) => root), statusBar);
    parent.append(this.#root);
    this.#area.readOnly = true;
    this.#listen();
  }

  /** @param {Partial<Record<Language, Completion[]>>} api */
  setCompletions(api) {
    this.#api = api;
    this.#paint();
  }

  /**
   * Shows a file. Each `id` keeps its own history and place, and new text for it is a step that can be undone.
   * @param {ShownFile} shown
   */
  show({ id, text: given, language, readOnly = false }) {
    // A textarea knows only one kind of line end.
    const text = given.replace(/\r\n?/g, "\n");
    const file = this.#files.get(id) ?? openFile(id, text);
    if (
      file === this.#file &&
      text === file.text &&
      language === this.#code.language &&
      readOnly === this.#area.readOnly
    )
      return;
    this.#area.readOnly = readOnly;
    if (file !== this.#file || language !== this.#code.language) this.#switchTo(file, language);
    if (text !== file.text) {
      const draft = { text, selection: moved(this.#draft.selection, changeBetween(file.text, text)) };
      file.history.record(this.#draft, draft);
      this.#become(draft);
    }
    this.#paint();
  }

  /** @param {Problem[]} problems Those of the text on show. */
  showProblems(problems) {
    if (problems === this.#shownProblems) return;
    this.#shownProblems = problems;
    this.#problems.show(problems, this.#code);
    this.#root.classList.remove("stale");
    this.#paint();
  }

  /** @param {number} offset */
  goTo(offset) {
    this.focus();
    this.#select(caretAt(Math.min(offset, this.#file.text.length)), JUMP_MARGIN);
  }

  focus() {
    this.#area.focus();
    this.#paint();
  }

  get canUndo() {
    return !this.#area.readOnly && this.#file.history.canUndo;
  }

  get canRedo() {
    return !this.#area.readOnly && this.#file.history.canRedo;
  }

  undo() {
    if (this.canUndo) this.#commit(this.#file.history.undo(this.#file.text));
  }

  redo() {
    if (this.canRedo) this.#commit(this.#file.history.redo(this.#file.text));
  }

  /**
   * @param {string} oldId
   * @param {string} newId
   */
  rename(oldId, newId) {
    const file = this.#files.get(oldId);
    if (!file) return;
    this.#files.delete(oldId);
    this.#files.set(newId, file);
    file.id = newId;
  }

  /** @param {string} id */
  forget(id) {
    this.#files.delete(id);
  }

  /** @returns {Draft} */
  get #draft() {
    return { text: this.#area.value, selection: { from: this.#area.selectionStart, to: this.#area.selectionEnd } };
  }

  /** The end of the selection that moves. */
  get #caret() {
    return this.#area.selectionDirection === "backward" ? this.#area.selectionStart : this.#area.selectionEnd;
  }

  #listen() {
    const area = this.#area;
    area.onbeforeinput = (event) => {
      this.#file.selection = this.#draft.selection;
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      if (event.inputType === "historyUndo") this.undo();
      else this.redo();
    };
    area.addEventListener("input", (event) => this.#hearInput(event instanceof InputEvent ? event.inputType : ""));
    area.onblur = () => {
      this.#completions.close();
      this.#tabLeaves = false;
    };
    // Browsers differ in which of the two hears of a textarea's selection.
    for (const target of [document, area]) {
      target.addEventListener("selectionchange", () => document.activeElement === area && this.#paint());
    }
    this.#root.onkeydown = (event) => {
      if (event.isComposing || event.defaultPrevented) return;
      const isUsed = (event.target === area && this.#pressInText(event)) || this.#pressAnywhere(event);
      if (isUsed) event.preventDefault();
    };
  }

  /**
   * The browser has changed the text.
   * @param {string} inputType
   */
  #hearInput(inputType) {
    const draft = this.#draft;
    if (draft.text === this.#file.text) return;
    const kind = /^(insertText|insertComposition|deleteContent)/.exec(inputType)?.[0];
    const wasOffering = this.#completions.offer !== null;
    this.#file.history.record(this.#file, draft, kind ? { kind, time: performance.now() } : null);
    this.#become(draft);
    this.#onChange(draft.text, this.#file.id);
    if (kind === "insertText" || (kind === "deleteContent" && wasOffering)) this.#offer("typing");
    this.#paint();
  }

  /**
   * Whether a key has been used.
   * @param {KeyboardEvent} event
   */
  #pressInText(event) {
    const shortcut = shortcutOf(event);
    if (this.#completions.press(shortcut)) return true;
    const tabLeaves = this.#tabLeaves;
    if (event.key !== "Shift") this.#tabLeaves = shortcut === "Escape";
    if (event.key === "Tab" && (tabLeaves || this.#area.readOnly)) return false;
    // A Mac's Home is Cmd and the left arrow.
    if (shortcut === "Home" || shortcut === "Shift+Home" || (event.metaKey && event.key === "ArrowLeft")) {
      this.#goHome(event.shiftKey);
      return true;
    }
    const draft = this.#draft;
    const closed = shortcut === "}" ? closeBrace(draft) : null;
    if (closed) this.#edit(closed);
    else if (shortcut === "Tab") this.#edit(indent(draft));
    else if (shortcut === "Shift+Tab") this.#edit(outdent(draft));
    else if (shortcut === "Enter" || shortcut === "Shift+Enter") this.#edit(newLine(draft, this.#code.language));
    else if (shortcut === "Mod+/") this.#edit(toggleComment(draft, GRAMMARS[this.#code.language].lineComment));
    else if (shortcut === "Mod+Space" || shortcut === "Mod+i") this.#offer("request");
    else if (shortcut === "Mod+b") this.#goToPartner();
    else if (shortcut === "Escape" && !this.#findBar.root.hidden) this.#findBar.close();
    else return false;
    return true;
  }

  /**
   * As above, for the keys that also work in the bars and the list of problems.
   * @param {KeyboardEvent} event
   */
  #pressAnywhere(event) {
    const shortcut = shortcutOf(event);
    const hasOwnUndo = event.target instanceof HTMLInputElement;
    if (shortcut === "Mod+z" && !hasOwnUndo) this.undo();
    else if ((shortcut === "Mod+Shift+z" || shortcut === "Mod+y") && !hasOwnUndo) this.redo();
    else if (shortcut === "Mod+f") this.#findBar.open("find");
    else if (shortcut === "Mod+h") this.#findBar.open("replace");
    else if (shortcut === "F3") this.#findBar.next();
    else if (shortcut === "Shift+F3") this.#findBar.previous();
    else if (shortcut === "Mod+g") this.#lineBar.open();
    else if (shortcut === "F8") this.#problems.goToNext(this.#caret);
    else return false;
    return true;
  }

  /** @param {boolean} selects */
  #goHome(selects) {
    const { from, to } = this.#draft.selection;
    const caret = home(this.#file.text, this.#caret);
    const otherEnd = this.#caret === from ? to : from;
    const anchor = selects ? otherEnd : caret;
    this.#area.setSelectionRange(
      Math.min(anchor, caret),
      Math.max(anchor, caret),
      caret < anchor ? "backward" : "forward",
    );
    this.#sheet.reveal(this.#code, caret, 0);
  }

  #goToPartner() {
    const partner = bracketsAt(this.#code, this.#caret)?.partner ?? null;
    if (partner !== null) this.goTo(partner + 1);
  }

  /** @param {string} place */
  #goToPlace(place) {
    const offset = offsetOfPlace(this.#code, place);
    if (offset !== null) this.goTo(offset);
    return offset !== null;
  }

  /** @param {"typing" | "request"} cause */
  #offer(cause) {
    const offer = this.#area.readOnly
      ? null
      : complete(this.#code, this.#caret, this.#api[this.#code.language] ?? [], cause);
    if (offer) this.#completions.open(offer);
    this.#paint();
  }

  /**
   * @param {OpenFile} file
   * @param {Language} language
   */
  #switchTo(file, language) {
    this.#file.selection = this.#draft.selection;
    this.#file.scrollTop = this.#area.scrollTop;
    this.#file = file;
    this.#files.set(file.id, file);
    this.#render(language);
    this.#area.scrollTop = file.scrollTop;
    this.#shownProblems = null;
    this.#problems.show([], this.#code);
  }

  /**
   * An edit by one of the editor's own commands.
   * @param {Draft} draft
   */
  #edit(draft) {
    if (this.#area.readOnly || draft.text === this.#file.text) return;
    this.#file.history.record(this.#draft, draft);
    this.#commit(draft);
  }

  /** @param {Draft | null} draft */
  #commit(draft) {
    if (!draft) return;
    this.#become(draft);
    this.#select(draft.selection, 1);
    this.#onChange(draft.text, this.#file.id);
  }

  /** @param {Draft} draft */
  #become({ text, selection }) {
    this.#problems.follow(changeBetween(this.#file.text, text));
    this.#root.classList.add("stale");
    this.#file.text = text;
    this.#file.selection = selection;
    this.#render(this.#code.language);
  }

  /** @param {Language} language */
  #render(language) {
    const { text, selection } = this.#file;
    this.#completions.close();
    this.#code = new Code(text, language);
    this.#sheet.setText(text);
    // Setting a selection that is already there would end the composing of a character.
    const { from, to } = this.#draft.selection;
    if (from !== selection.from || to !== selection.to) this.#area.setSelectionRange(selection.from, selection.to);
  }

  /**
   * @param {Span} span
   * @param {number} margin The lines to keep in view around it.
   */
  #select({ from, to }, margin) {
    this.#area.setSelectionRange(from, to);
    this.#sheet.reveal(this.#code, to, margin);
    this.#paint();
  }

  #paint() {
    const code = this.#code;
    const caret = this.#caret;
    const apiNames = new Set(this.#api[code.language]?.map(({ name }) => name));
    const layers = [this.#findBar.refresh(this.#area.readOnly), ...bracketLayers(code, caret)];
    this.#sheet.paint(code, { caret, apiNames, marks: this.#problems.marks, layers });

    const line = code.lineOf(caret);
    this.#place.textContent = `Line ${line + 1}, column ${caret - code.spanOfLine(line).from + 1}`;
    const offered = this.#completions.offer?.span;
    if (offered?.to === caret) this.#completions.standAt(this.#sheet.rectAt(code, offered.from));
    else this.#completions.close();
  }
}

/**
 * @param {string} id
 * @param {string} text
 * @returns {OpenFile}
 */
function openFile(id, text) {
  return { id, text, selection: caretAt(0), scrollTop: 0, history: new UndoHistory() };
}

/**
 * @param {Code} code
 * @param {number} caret
 */
function bracketLayers(code, caret) {
  const brackets = bracketsAt(code, caret);
  if (!brackets) return [];
  const { at, partner } = brackets;
  const className = partner === null ? "bracket alone" : "bracket";
  return (partner === null ? [at] : [at, partner]).map((from) => [{ from, to: from + 1, className }]);
}
