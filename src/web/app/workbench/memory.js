// What the browser keeps for a folder: each tab's choices, and the unsaved text, which all tabs share.

import { without } from "app/core/store.js";
import { boardKey, newBoard } from "app/workbench/board.js";
import { newTabState } from "app/workbench/state.js";
/** @import { WorkbenchFacts } from "app/types.js" */
/** @import { Draft } from "app/workbench/drafts.js" */
/** @import { Bench, State, TabState } from "app/workbench/state.js" */

/** @param {WorkbenchFacts} facts */
const tabStateKey = ({ folder }) => `${folder}\nsession`;
/** @param {WorkbenchFacts} facts */
const draftPrefix = ({ folder }) => `${folder}\nunsaved `;

/**
 * This tab's choices, or for a new tab the latest of any.
 * @param {WorkbenchFacts} facts
 * @returns {TabState}
 */
export function recallTabState(facts) {
  const stored = sessionStorage.getItem(tabStateKey(facts)) ?? localStorage.getItem(tabStateKey(facts));
  /** @type {TabState} */
  const tabState = { ...newTabState(facts), ...JSON.parse(stored ?? "{}") };
  const { game, size, fen } = facts;
  const flags = JSON.stringify([game, size, fen]);
  if (!facts.has_flags || flags === tabState.flags) return tabState;
  const boards = fen ? { ...tabState.boards, [boardKey({ game, size })]: newBoard(fen) } : tabState.boards;
  return { ...tabState, flags, game, sizes: { ...tabState.sizes, [game]: size }, boards };
}

/**
 * @param {WorkbenchFacts} facts
 * @returns {Record<string, Draft>}
 */
export function recallDrafts(facts) {
  const prefix = draftPrefix(facts);
  const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(stored.map(([key, json]) => [key.slice(prefix.length), JSON.parse(json)]));
}

/** @param {Bench} bench */
export function rememberTabState(bench) {
  const { facts } = bench.state;
  const keys = /** @type {(keyof State)[]} */ (Object.keys(newTabState(facts)));
  let stored = "";
  bench.subscribe(() => {
    const json = JSON.stringify(Object.fromEntries(keys.map((key) => [key, bench.state[key]])));
    if (json === stored) return;
    stored = json;
    for (const storage of [sessionStorage, localStorage]) tryToStore(storage, tabStateKey(facts), json);
  });
}

/**
 * Stores each edit, and takes on those made in other tabs. So a file has one unsaved text, which every
 * tab shows, and none has an older one to put in its place.
 * @param {Bench} bench
 * @param {(name: string) => Promise<void>} reread
 */
export function shareDrafts(bench, reread) {
  const prefix = draftPrefix(bench.state.facts);
  let shared = bench.state.drafts;
  const unstored = new Set();

  bench.subscribe(() => {
    const [before, { drafts }] = [shared, bench.state];
    shared = drafts;
    for (const name of Object.keys({ ...before, ...drafts }).filter((each) => drafts[each] !== before[each])) {
      const key = prefix + name;
      if (drafts[name] && !tryToStore(localStorage, key, JSON.stringify(drafts[name]))) unstored.add(name);
      else unstored.delete(name);
      // Another tab may have typed on since this one last heard.
      if (!drafts[name] && localStorage.getItem(key) === JSON.stringify(before[name])) localStorage.removeItem(key);
    }
  });

  addEventListener("storage", async ({ key, oldValue, newValue }) => {
    if (!key?.startsWith(prefix)) return;
    const name = key.slice(prefix.length);
    const own = bench.state.drafts[name];
    if (newValue !== null) {
      shared = { ...shared, [name]: JSON.parse(newValue) };
      bench.set({ drafts: { ...bench.state.drafts, [name]: shared[name] } });
    } else if (own && JSON.stringify(own) !== oldValue) {
      if (!tryToStore(localStorage, key, JSON.stringify(own))) unstored.add(name);
    } else if (own) {
      // It has been saved, or undone.
      await reread(name);
      if (bench.state.drafts[name] === own) bench.set({ drafts: without(bench.state.drafts, name) });
    }
  });

  // The browser asks before closing a page whose text it had no room to keep.
  addEventListener("beforeunload", (event) => void (unstored.size > 0 && event.preventDefault()));
}

/**
 * Whether there was room.
 * @param {Storage} storage
 * @param {string} key
 * @param {string} value
 */
function tryToStore(storage, key, value) {
  try {
    storage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}
