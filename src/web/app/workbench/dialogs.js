// The questions that the page asks: a file's name, and whether programs may run.

import { h, render } from "app/core/html.js";
import { call } from "app/core/server.js";
import { button, menu, valueOf } from "app/core/widgets.js";
import { baseName, withSuffix } from "app/core/words.js";
import { create, open, rename } from "app/workbench/files.js";
import { gameFacts, isShipped, sourceOf } from "app/workbench/state.js";
import { element } from "viewer/dom.js";
/** @import { View } from "app/core/html.js" */
/** @import { Bench, Dialog } from "app/workbench/state.js" */

/** Each starter is known by the name that is proposed for it. The name's ending alone picks its language. */
const STARTERS = new Map([
  ["/heuristics/new.rhai", "The starter script"],
  ["/heuristics/EvaluatePosition.java", "The Java example"],
  ["/bot.py", "A Python bot"],
  ["/experiments/new.toml", "The starter experiment"],
]);

/** @param {string} template One of the starters, or the file to copy. */
function proposedName(template) {
  if (STARTERS.has(template)) return template.slice(1);
  return isShipped(template) ? `heuristics/my-${template}.rhai` : withSuffix(template, "copy");
}

/** @param {Bench} bench */
export function askForNewFile(bench, template = [...STARTERS.keys()][0]) {
  bench.set({ dialog: { kind: "new", template, name: proposedName(template) } });
}

/**
 * @param {Bench} bench
 * @param {string} name A Python bot.
 */
export function askToAllow(bench, name) {
  const onAllow = async () => {
    await call("allow", { name });
    bench.set({ consents: bench.state.consents + 1, boardError: "" });
  };
  bench.set({ dialog: { kind: "bots", bots: [name], onAllow } });
}

/**
 * A name that was typed without an ending gets that of `model`.
 * @param {string} typed
 * @param {string} model
 */
function withEnding(typed, model) {
  return baseName(typed).includes(".") ? typed.trim() : typed.trim() + model.slice(model.lastIndexOf("."));
}

/**
 * @param {Bench} bench
 * @param {Dialog} dialog
 * @param {(oldName: string, newName: string) => void} onRename
 * @returns {{ title: string, body: View[], action: string, act: () => Promise<void> }}
 */
function contentsOf(bench, dialog, onRename) {
  if (dialog.kind === "bots") {
    const caution =
      "These players are programs or network addresses. A program runs with all your rights, so allow only what you trust.";
    const body = [h("p", {}, caution), h("pre", { id: "external-bots" }, dialog.bots.join("\n"))];
    return { title: "Let these programs run?", body, action: "Allow and run", act: dialog.onAllow };
  }
  const oninput = (/** @type {Event} */ event) => bench.set({ dialog: { ...dialog, name: valueOf(event) } });
  const field = h(
    "label",
    {},
    "Name",
    h("input", { id: "new-name", required: true, spellcheck: false, value: dialog.name, oninput }),
  );
  if (dialog.kind === "rename") {
    const act = async () => {
      const name = withEnding(dialog.name, dialog.file);
      await rename(bench, dialog.file, name, () => onRename(dialog.file, name));
    };
    return { title: `Rename ${baseName(dialog.file)}`, body: [field], action: "Rename", act };
  }
  const { template } = dialog;
  const shown = sourceOf(bench.state, bench.state.open)?.name;
  const originals = new Set([...(shown ? [shown] : []), ...gameFacts(bench.state).library.map(({ name }) => name)]);
  /** @type {[string, string][]} */
  const copies = [...originals].map((name) => [name, `A copy of ${name}`]);
  const choice = menu([...STARTERS, ...copies], template, (chosen) => askForNewFile(bench, chosen), { id: "template" });
  const act = async () => {
    const original = STARTERS.has(template) ? null : sourceOf(bench.state, template);
    const name = withEnding(dialog.name, proposedName(template));
    await open(
      bench,
      await create(
        bench,
        name,
        original ? { kind: "copy", original: template, text: original.text } : { kind: "starter" },
      ),
    );
  };
  return { title: "New file", body: [h("label", {}, "Start from", choice), field], action: "Create", act };
}

/**
 * The element that shows the state's dialog.
 * @param {Bench} bench
 * @param {(oldName: string, newName: string) => void} onRename
 */
export function dialogElement(bench, onRename) {
  const node = element("dialog");
  const close = () => bench.set({ dialog: null });
  node.oncancel = close;
  bench.subscribe(() => {
    const { dialog } = bench.state;
    if (!dialog) return node.close();
    const { title, body, action, act } = contentsOf(bench, dialog, onRename);
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      close();
      await act();
    };
    const buttons = [
      h("button", { className: "primary" }, action),
      button("Cancel", close, { autofocus: dialog.kind === "bots" }),
    ];
    render(node, [h("form", { onsubmit }, h("h2", {}, title), body, h("div", { className: "row" }, buttons))]);
    node.ariaLabel = title;
    if (node.open) return;
    node.showModal();
    const field = node.querySelector("input");
    field?.focus();
    field?.setSelectionRange(field.value.lastIndexOf("/") + 1, field.value.lastIndexOf("."));
  });
  return node;
}
