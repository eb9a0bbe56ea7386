// The folder's files under their folders, the library's for this game, and what has been deleted.

import { h } from "app/core/html.js";
import { button } from "app/core/widgets.js";
import { baseName, folderOf, timeOrDay } from "app/core/words.js";
import { askForNewFile } from "app/workbench/dialogs.js";
import { needsSaving } from "app/workbench/drafts.js";
import { open, recover, remove } from "app/workbench/files.js";
import { filesIn, gameFacts, isShipped, ownPlayers, sourceOf } from "app/workbench/state.js";
import { chooseUpload, download } from "app/workbench/transfer.js";
/** @import { Deleted } from "app/types.js" */
/** @import { Bench } from "app/workbench/state.js" */

/** @param {Bench} bench */
export function fileList(bench) {
  const { state } = bench;
  const shown = sourceOf(state, state.open)?.name;
  const own = shown && !isShipped(shown) ? [shown] : [];
  // A file that is gone from the disk stays while it is open, or has edits.
  const names = [...new Set([...ownPlayers(state), ...filesIn(state, "toml"), ...Object.keys(state.drafts), ...own])];
  const folders = [...new Set(names.map(folderOf))].sort((a, b) => Number(a !== "") - Number(b !== ""));
  const groups = folders.flatMap((folder) => [
    h("p", { title: folder }, folder),
    ...names.filter((name) => folderOf(name) === folder).map((name) => item(bench, name, name)),
  ]);
  const deleted = state.listing?.deleted ?? [];
  return h(
    "aside",
    { id: "explorer", hidden: !state.showsFiles },
    h(
      "div",
      { className: "heading" },
      h("h2", {}, "Your files"),
      button("+ New", () => askForNewFile(bench), { className: "quiet" }),
    ),
    h(
      "div",
      { id: "files", className: "list" },
      groups,
      state.listing?.is_partial && h("p", {}, "This folder is too large to list in full."),
    ),
    fileTools(bench, own[0]),
    h("div", { className: "heading" }, h("h2", {}, "Library")),
    h(
      "div",
      { id: "library", className: "list" },
      gameFacts(state).library.map(({ name, summary }) => item(bench, name, summary)),
    ),
    deleted.length > 0 &&
      h(
        "details",
        { id: "deleted" },
        h("summary", {}, "Deleted"),
        h(
          "div",
          { className: "list" },
          deleted.map((each) => deletedItem(bench, each)),
        ),
      ),
  );
}

/**
 * @param {Bench} bench
 * @param {string} name
 * @param {string} title
 */
function item(bench, name, title) {
  const dot =
    needsSaving(bench.state, name) && h("span", { className: "dot", title: "Not saved", ariaHidden: "true" }, "●");
  return button([h("span", {}, baseName(name)), dot], () => open(bench, name), {
    title,
    ariaCurrent: `${name === bench.state.open}`,
  });
}

/**
 * @param {Bench} bench
 * @param {string | undefined} name The open file, if it is one of the folder's.
 */
function fileTools(bench, name = "") {
  /** @type {(label: string, action: () => unknown) => ReturnType<typeof button>} */
  const tool = (label, action) =>
    button(label, action, { className: "quiet", disabled: !name, title: `${label} ${name}` });
  return h(
    "div",
    { id: "file-tools" },
    tool("Copy", () => askForNewFile(bench, name)),
    tool("Rename", () => bench.set({ dialog: { kind: "rename", file: name, name } })),
    tool("Delete", () => remove(bench, name)),
    tool("Download", () => download(bench, name)),
    button("Upload", () => chooseUpload(bench), { className: "quiet", title: "Or drop files on this page" }),
  );
}

/**
 * @param {Bench} bench
 * @param {Deleted} deleted
 */
function deletedItem(bench, { id, names: [name], was_replaced: wasReplaced }) {
  const title = `Recover ${name}${wasReplaced ? " as it was before it was replaced" : ""}`;
  return button([h("span", {}, baseName(name)), h("time", {}, timeOrDay(id))], () => recover(bench, id, name), {
    title,
    ariaLabel: title,
  });
}
