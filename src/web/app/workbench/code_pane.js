// The editor, with the bar above it and the verdict under it.

import { h, render } from "app/core/html.js";
import { button } from "app/core/widgets.js";
import { baseName } from "app/core/words.js";
import { Editor } from "app/editor/editor.js";
import { opponentsOf } from "app/jobs/forms.js";
import { isBusy, runOpenFile } from "app/jobs/running.js";
import { askForNewFile, askToAllow } from "app/workbench/dialogs.js";
import { afterEdit, hasClash, needsSaving } from "app/workbench/drafts.js";
import { save, settle } from "app/workbench/files.js";
import { setPosition } from "app/workbench/playing.js";
import { isSameSource, isShipped, isUnsavedBot, languageOf, sourceOf } from "app/workbench/state.js";
import { element } from "viewer/dom.js";
import { counted } from "viewer/numbers.js";
/** @import { CheckResult, Problem } from "app/types.js" */
/** @import { Bench, Source, State } from "app/workbench/state.js" */

export class CodePane {
  #bench;
  #frame = element("div", { id: "editor" });
  /** The same problem must reach the editor in the same list. @type {WeakMap<Problem, CheckResult>} */
  #faults = new WeakMap();
  editor;

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.editor = new Editor(this.#frame, {
      onChange: (text, name) => bench.set(afterEdit(bench.state, name, text)),
      onShowPosition: (fen) => setPosition(bench, fen),
    });
    this.editor.setCompletions(bench.state.facts.reference.completions);
    bench.subscribe(() => this.#draw());
  }

  view() {
    const bench = this.#bench;
    const name = sourceOf(bench.state, bench.state.open)?.name;
    return h(
      "section",
      { id: "code", ariaLabel: "Editor", className: name ? "" : "no-file" },
      this.#bar(name ?? ""),
      name &&
        hasClash(bench.state, name) &&
        h(
          "div",
          { id: "clash", className: "banner", role: "alert" },
          h(
            "span",
            {},
            "This file changed on disk while you were editing it. The version that you do not choose is kept as a copy.",
          ),
          button("Keep mine", () => settle(bench, name, "mine")),
          button("Use the disk’s", () => settle(bench, name, "disk")),
        ),
      this.#frame,
      !name &&
        bench.state.listing &&
        h("p", { className: "empty" }, "Choose a file, make one with + New, or drop one here."),
    );
  }

  /** @param {string} name */
  #bar(name) {
    const [bench, editor] = [this.#bench, this.editor];
    const { state } = bench;
    const fold = button("☰", () => bench.set({ showsFiles: !state.showsFiles }), {
      id: "fold",
      className: "quiet",
      ariaLabel: "File list",
      title: "Show or hide the file list",
      ariaExpanded: `${state.showsFiles}`,
    });
    const title = [
      h("strong", { id: "file-name", title: name }, baseName(name)),
      h("span", { id: "file-state", className: "faint" }, name && describeFile(state, name)),
    ];
    const opponents = opponentsOf(state, name);
    const against = opponents.length === 1 ? baseName(opponents[0]) : counted(opponents.length, "opponent");
    const runLabel = languageOf(name) === "toml" ? "▶ Run experiment" : opponents.length > 0 && `▶ Match v ${against}`;
    const ownTools = [
      button("Undo", () => editor.undo(), { className: "quiet repeats", title: "Ctrl+Z", disabled: !editor.canUndo }),
      button("Redo", () => editor.redo(), { className: "quiet repeats", title: "Ctrl+Y", disabled: !editor.canRedo }),
      button("Save", () => save(bench, name), { id: "save", title: "Ctrl+S", disabled: !needsSaving(state, name) }),
      runLabel &&
        button(runLabel, () => runOpenFile(bench), {
          id: "try",
          className: "primary",
          title: "Ctrl+Enter",
          disabled: isBusy(state),
        }),
    ];
    const copy = button("Make a copy to edit", () => askForNewFile(bench, name), { className: "primary" });
    return h("div", { className: "bar" }, fold, title, name && (isShipped(name) ? copy : ownTools));
  }

  /** Brings the editor up to date with the state. */
  #draw() {
    const { state } = this.#bench;
    const source = sourceOf(state, state.open);
    if (!source) return;
    const { name, text } = source;
    this.editor.show({
      id: isShipped(name) ? `${state.game} ${name}` : name,
      text,
      language: languageOf(name),
      readOnly: isShipped(name),
    });
    const checked = isSameSource(state.check?.file, source) ? state.check?.result : null;
    const fault = isSameSource(state.inspection?.file, source) ? state.inspection?.found.problem : null;
    if (fault && !this.#faults.has(fault)) this.#faults.set(fault, { problems: [fault], trial: null, not_run: null });
    // The board meets a fault long before the check ends, and may meet one that the check does not.
    const isFaultNews = fault && !checked?.problems.some(({ severity }) => severity === fault.severity);
    const result = isFaultNews ? this.#faults.get(fault) : checked;
    if (result) this.editor.showProblems(result.problems);
    const className = result && !result.not_run ? (result.problems[0]?.severity ?? "fine") : "";
    render(this.editor.status, [
      h("output", { id: "verdict", className }, result ? describeCheck(result) : describeWait(state, source)),
      result?.not_run === "not_allowed" &&
        button("Allow it to run", () => askToAllow(this.#bench, name), { id: "allow" }),
    ]);
  }
}

/**
 * @param {State} state
 * @param {string} name
 */
function describeFile({ disk, drafts }, name) {
  if (isShipped(name)) return "library, read-only";
  return disk[name]?.isGone ? "gone from the disk" : drafts[name] ? "not saved" : "";
}

/**
 * @param {State} state
 * @param {Source} source
 */
function describeWait(state, source) {
  if (isUnsavedBot(state, source.name)) return "Save it to check it";
  const isSlow = isSameSource(state.slowCheck, source);
  return isSlow ? "Still checking. Is it slow, or does a loop never end?" : "Checking…";
}

/** @param {CheckResult} result */
function describeCheck({ problems, trial, not_run: notRun }) {
  if (notRun === "not_allowed") return "Not checked, since it is a program";
  if (notRun) return "Not a bot, since it has no function move; a bot beside it can import it";
  const count = (/** @type {string} */ severity) => problems.filter((problem) => problem.severity === severity).length;
  const counts = ["error", "warning"].filter(count).map((severity) => counted(count(severity), severity));
  const parts = [counts.join(", ") || "No problems"];
  if (trial) {
    const tried = counted(trial.positions, "position");
    parts.push(trial.failed ? `fails on ${trial.failed.toLocaleString("en")} of ${tried}` : `tried on ${tried}`);
    if (trial.is_compiled !== null) parts.push(trial.is_compiled ? "compiled" : "interpreted");
    if (trial.nodes_per_move) parts.push(`${counted(trial.nodes_per_move, "node")} a move`);
    if (trial.nanoseconds_per_call)
      parts.push(`${Math.ceil(trial.nanoseconds_per_call).toLocaleString("en")} ns a call`);
  }
  return parts.join(" · ");
}
