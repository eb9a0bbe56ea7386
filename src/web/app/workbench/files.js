// Opening, saving, making, renaming and deleting the folder's files.

import { Queue, follow } from "app/core/follow.js";
import { Refusal, call } from "app/core/server.js";
import { without } from "app/core/store.js";
import { baseName, withSuffix } from "app/core/words.js";
import { afterRead, afterSave, needsSaving } from "app/workbench/drafts.js";
import { boardScript, choicesOf, isShipped, languageOf, ownPlayers, sourceOf } from "app/workbench/state.js";
/** @import { NewContents } from "app/types.js" */
/** @import { Bench } from "app/workbench/state.js" */

/** Reads and writes take turns, so that an old read cannot undo a save. */
const turns = new Queue();

/**
 * @param {Bench} bench
 * @param {string} name
 */
async function read(bench, name) {
  const text = await call("read", { name });
  const { disk, workingTexts } = bench.state;
  // The board tries its own script's new text. Any other is next played as the disk has it.
  const isOutdated = text !== disk[name]?.text && name !== boardScript(bench.state)?.name;
  bench.set({
    ...afterRead(bench.state, name, text),
    workingTexts: isOutdated ? without(workingTexts, name) : workingTexts,
  });
}

/**
 * @param {Bench} bench
 * @param {string} name
 */
export function reread(bench, name) {
  return turns.add(() => read(bench, name));
}

/**
 * Keeps the files that are in use as the disk has them, and opens the first script if none is open.
 * @param {Bench} bench
 */
export function followDisk(bench) {
  follow(bench, {
    input: ({ page, listing, open: shown, script, drafts }) => {
      const names = new Set([shown, script, ...Object.keys(drafts)].flatMap((it) => (it && !isShipped(it) ? it : [])));
      const stampOf = (/** @type {string} */ name) => listing?.files.find((file) => file.name === name)?.stamp;
      return page && listing ? [...names].map((name) => ({ name, stamp: stampOf(name) })) : null;
    },
    work: async (files, signal) => {
      await Promise.all(files.map(({ name }) => reread(bench, name)));
      const [first] = ownPlayers(bench.state);
      if (!signal.aborted && first && !sourceOf(bench.state, bench.state.open)) await open(bench, first);
    },
  });
}

/**
 * A script that is for another game brings that game's board. Each game keeps its own position.
 * @param {Bench} bench
 * @param {string} name
 */
export async function open(bench, name) {
  if (!isShipped(name)) await reread(bench, name);
  const source = sourceOf(bench.state, name);
  if (!source) throw new Refusal(`There is no ${name} now.`);
  const { facts, game, script } = bench.state;
  const declared = /^const GAME\s*=([^;]*)/m.exec(source.text)?.[1] ?? "";
  const games = facts.games.map((each) => each.name).filter((each) => declared.includes(`"${each}"`));
  bench.set({
    open: name,
    script: languageOf(name) === "toml" ? script : name,
    game: games.includes(game) ? game : (games[0] ?? game),
  });
}

/**
 * Throws, having written nothing, if the file has changed on disk.
 * @param {Bench} bench
 * @param {string} name
 */
export function save(bench, name) {
  return turns.add(async () => {
    const source = sourceOf(bench.state, name);
    if (!source || !needsSaving(bench.state, name)) return;
    if ((await call("save", { ...source, base: bench.state.drafts[name]?.base ?? null })) === "clash") {
      await read(bench, name);
      throw new Refusal(`${name} has changed on disk. Choose which version to keep, above its text.`);
    }
    bench.set(afterSave(bench.state, name, source.text));
  });
}

/** @param {Bench} bench */
export async function saveAll(bench) {
  for (const name of Object.keys(bench.state.drafts)) await save(bench, name);
}

/**
 * Gives the name that was free.
 * @param {Bench} bench
 * @param {string} name
 * @param {NewContents} contents
 */
export function create(bench, name, contents) {
  return call("create", { name, contents, choices: choicesOf(bench.state) });
}

/**
 * Ends a clash, and keeps the version that was not chosen as a copy.
 * @param {Bench} bench
 * @param {string} name
 * @param {"mine" | "disk"} chosen
 */
export async function settle(bench, name, chosen) {
  const [mine, theirs] = [bench.state.drafts[name].text, bench.state.disk[name].text];
  const [suffix, text] = chosen === "mine" ? ["from-disk", theirs] : ["unsaved", mine];
  const copy = await create(bench, withSuffix(name, suffix), { kind: "copy", original: name, text });
  const { drafts } = bench.state;
  bench.set({
    drafts: chosen === "mine" ? { ...drafts, [name]: { ...drafts[name], base: theirs } } : without(drafts, name),
  });
  await save(bench, name);
  bench.set({ toast: { text: `The other version is kept as ${copy}.` } });
}

/**
 * @param {Bench} bench
 * @param {string} name
 * @param {string} newName
 * @param {() => void} onRenamed Is called just before the state takes the new name.
 */
export async function rename(bench, name, newName, onRenamed) {
  if (newName === name) return;
  await save(bench, name);
  await turns.add(async () => {
    await call("rename", { name, new_name: newName });
    onRenamed();
    const { disk, open: shown, script, rival, opponents, boards } = bench.state;
    /** @type {<Name extends string | null>(each: Name) => Name | string} */
    const renamed = (each) => (each === name ? newName : each);
    const reseated = Object.entries(boards).map(([key, board]) => {
      const { players } = board;
      return [key, { ...board, players: players && { top: renamed(players.top), bottom: renamed(players.bottom) } }];
    });
    bench.set({
      disk: { ...without(disk, name), [newName]: disk[name] },
      open: renamed(shown),
      script: renamed(script),
      rival: renamed(rival),
      opponents: Object.fromEntries(Object.entries(opponents).map(([game, names]) => [game, names.map(renamed)])),
      boards: Object.fromEntries(reseated),
    });
  });
}

/**
 * It is saved first, so that recovering it brings back the latest text.
 * @param {Bench} bench
 * @param {string} name
 */
export async function remove(bench, name) {
  await save(bench, name);
  const id = await turns.add(() => call("delete", { name }));
  const { disk, open: shown, script } = bench.state;
  const next = ownPlayers(bench.state).find((other) => other !== name) ?? null;
  bench.set({
    disk: without(disk, name),
    open: shown === name ? next : shown,
    script: script === name ? next : script,
    toast: { text: `${baseName(name)} is now under Deleted.`, undo: () => recover(bench, id, name) },
  });
}

/**
 * Puts deleted files back, and opens one of them.
 * @param {Bench} bench
 * @param {number} id
 * @param {string} name
 */
export async function recover(bench, id, name) {
  await saveAll(bench);
  const displaced = await call("recover", { id });
  const aside = displaced === null ? "" : " What was in its place is now under Deleted.";
  bench.set({ toast: { text: `${baseName(name)} is back.${aside}` } });
  if (/\.(rhai|java|py|toml)$/i.test(name)) await open(bench, name);
}
