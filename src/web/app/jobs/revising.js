// The ways in which a run changes a script, or the board beside it.

import { Refusal, call } from "app/core/server.js";
import { baseName } from "app/core/words.js";
import { placeOfChange } from "app/editor/changes.js";
import { afterEdit } from "app/workbench/drafts.js";
import { open, recover, saveAll } from "app/workbench/files.js";
import { setPosition } from "app/workbench/playing.js";
import { sourceOf } from "app/workbench/state.js";
/** @import { Editor } from "app/editor/editor.js" */
/** @import { RestoreCall, ShownExhibit, ShownPicture } from "app/types.js" */
/** @import { Bench, Source } from "app/workbench/state.js" */

/**
 * Has plylab change a script's text as it is now, as one edit that Undo takes back.
 * @param {Bench} bench
 * @param {Editor} editor
 * @param {{ name: string, what: string, revise: (source: Source) => Promise<string> }} revision
 */
export async function applyRevision(bench, editor, { name, what, revise }) {
  await open(bench, name);
  const source = sourceOf(bench.state, name);
  if (!source) return;
  const text = await revise(source);
  if (sourceOf(bench.state, name)?.text !== source.text) throw new Refusal(`${name} changed meanwhile; try again.`);
  const told = text === source.text ? `already has ${what}.` : `now has ${what}. Undo takes it back.`;
  bench.set({ ...afterEdit(bench.state, name, text), view: "write", toast: { text: `${baseName(name)} ${told}` } });
  // The editor has the new text once the state's listeners have run.
  queueMicrotask(() => editor.goTo(text === source.text ? 0 : placeOfChange(source.text, text)));
}

/**
 * Gives a script the text, imports and weights that it had in a run. What they replace can be recovered.
 * @param {Bench} bench
 * @param {RestoreCall} version
 * @param {string} what Such as "version 2".
 */
export async function bringBack(bench, version, what) {
  const { name } = version;
  await saveAll(bench);
  const { changed, replaced } = await call("restore", version);
  await open(bench, name);
  const toast =
    replaced === null
      ? { text: `${baseName(name)} is already ${what}.` }
      : {
          text: `Brought back ${what}, which changed ${changed.map(baseName).join(", ")}.`,
          undo: () => recover(bench, replaced, name),
        };
  bench.set({ view: "write", toast });
}

/**
 * Puts a position of a run on the board, beside the script that played it, and at that script's depth.
 * @param {Bench} bench
 * @param {ShownExhibit} exhibit
 * @param {ShownPicture} picture
 */
export async function showBesideCode(bench, { heading, player, depth, pictures }, picture) {
  const { choices, fen, view } = picture;
  const { game } = choices;
  const choose = () =>
    bench.set({ game, sizes: { ...bench.state.sizes, [game]: `${choices.size}` }, depth: depth ?? bench.state.depth });
  // The library is the chosen game's, and opening a script may choose another.
  choose();
  if (player) await open(bench, player.script);
  choose();
  const sentences = [
    picture === pictures[0] ? heading : view.caption,
    view.better && `The judge plays ${view.better.text}`,
  ];
  if (player?.version)
    sentences.push(`That was version ${player.version}; the values here are those of the text on show`);
  if (!player) sentences.push("No script of this folder played it");
  await setPosition(bench, fen, {
    text: `${sentences.filter(Boolean).join(". ")}.`,
    worse: view.worse,
    better: view.better,
  });
}
