// The workbench's state, and what follows directly from it.

/** @import { Store } from "app/core/store.js" */
/** @import { Board } from "app/workbench/board.js" */
/** @import { Files } from "app/workbench/drafts.js" */
/** @import * as Sent from "app/types.js" */

/** @typedef {"write" | "compare" | "improve"} ViewName */

/**
 * What the user has chosen. It outlasts a reload, and each tab has its own.
 * @typedef {object} TabState
 * @property {ViewName} view
 * @property {"board" | "reference"} pane What stands beside the code.
 * @property {"summary" | "report" | "history"} sheet What is shown of a run.
 * @property {boolean} showsFiles
 * @property {boolean} showsHeat
 * @property {boolean | null} isDark Null while the system chooses.
 * @property {string} game
 * @property {Record<string, string>} sizes By game.
 * @property {number} depth
 * @property {string | null} open The file in the editor.
 * @property {string | null} script The one that jobs are about.
 * @property {Record<string, Board>} boards By game and size.
 * @property {string} rival The opponent in a watched game.
 * @property {Record<string, string[]>} opponents By game.
 * @property {Record<string, { games?: string, pick?: string, texts?: Record<string, string> }>} forms By job.
 * @property {Partial<Record<ViewName, Sent.RunId>>} chosenRuns
 * @property {Record<string, string[]>} addedIdeas By results folder.
 * @property {string} flags The command line's choices, which count only while they are new.
 */

/**
 * @typedef {{ kind: "new", name: string, template: string }
 *   | { kind: "rename", name: string, file: string }
 *   | { kind: "bots", bots: string[], onAllow: () => Promise<void> }} Dialog
 * @typedef {{ text: string, isError?: boolean, undo?: () => Promise<void> }} Toast
 * @typedef {{ name: string, text: string }} Source
 */

/**
 * What plylab has said, and what is only passing. An answer is stored with what it answers, so that
 * a view can tell whether it still holds.
 * @typedef {object} Passing
 * @property {Sent.WorkbenchFacts} facts
 * @property {number | null} page The id of this page's stream, while it has one.
 * @property {boolean} isOffline
 * @property {Sent.Listing | null} listing
 * @property {Sent.JobStatus | null} job
 * @property {boolean} isStarting Whether a job has been asked for, and has not begun.
 * @property {number} dismissedJob The latest whose failure the user has seen.
 * @property {{ line: string, ply: number, shown: Sent.ShownPosition } | null} position
 * @property {{ file: Source, scene: string, found: Sent.Inspection, isFinal: boolean } | null} inspection
 * @property {{ file: Source, result: Sent.CheckResult } | null} check
 * @property {Source | null} slowCheck The text whose check is taking long.
 * @property {Record<string, string>} workingTexts By script: the last text that loaded and searched.
 * @property {number} gameNumber That of the game which plylab is playing for this page, or 0.
 * @property {Sent.GamesUpdate | null} play The news of that game.
 * @property {boolean} isSettingUp
 * @property {string | null} typedFen
 * @property {string} boardError
 * @property {Sent.RunRow[]} runs
 * @property {{ id: Sent.RunId, shown: Sent.ShownRun | null, error: string } | null} run
 * @property {{ name: string, depth: number, shown: Sent.ShownHistory } | null} history
 * @property {number} consents How often the user has let programs run, each of which may let a bot be checked.
 * @property {Dialog | null} dialog
 * @property {Toast | null} toast
 */

/** @typedef {TabState & Passing & Files} State */
/** @typedef {Store<State>} Bench */

const USUAL_DEPTH = 4;

/**
 * @param {Sent.WorkbenchFacts} facts
 * @returns {TabState}
 */
export function newTabState({ game, size }) {
  return {
    view: "write",
    pane: "board",
    sheet: "summary",
    showsFiles: true,
    showsHeat: true,
    isDark: null,
    game,
    sizes: { [game]: size },
    depth: USUAL_DEPTH,
    open: null,
    script: null,
    boards: {},
    rival: "champion",
    opponents: {},
    forms: {},
    chosenRuns: {},
    addedIdeas: {},
    flags: "",
  };
}

/**
 * @param {Sent.WorkbenchFacts} facts
 * @param {TabState} tabState
 * @param {Files["drafts"]} drafts
 * @returns {State}
 */
export function firstState(facts, tabState, drafts) {
  return {
    ...tabState,
    facts,
    drafts,
    disk: {},
    page: null,
    isOffline: false,
    listing: null,
    job: null,
    isStarting: false,
    dismissedJob: 0,
    position: null,
    inspection: null,
    check: null,
    slowCheck: null,
    workingTexts: {},
    gameNumber: 0,
    play: null,
    isSettingUp: false,
    typedFen: null,
    boardError: "",
    runs: [],
    run: null,
    history: null,
    consents: 0,
    dialog: null,
    toast: null,
  };
}

/** @param {State} state */
export function gameFacts({ facts, game }) {
  return facts.games.find(({ name }) => name === game) ?? facts.games[0];
}

/** @param {State} state */
export function choicesOf(state) {
  const { name, usual_size: usual } = gameFacts(state);
  return { game: name, size: state.sizes[name] ?? usual, depth: state.depth };
}

/**
 * A heuristic of the library has no ending to its name.
 * @param {string} name
 */
export function isShipped(name) {
  return !name.includes(".");
}

/**
 * @param {string} name
 * @returns {Sent.Language}
 */
export function languageOf(name) {
  const ending = name.toLowerCase().split(".").at(-1);
  if (isShipped(name)) return "rhai";
  return ending === "py" ? "python" : ending === "java" || ending === "toml" ? ending : "rhai";
}

/** @param {string} name */
export function isBot(name) {
  return languageOf(name) === "python";
}

/**
 * A bot is run only as it is saved.
 * @param {State} state
 * @param {string} name
 */
export function isUnsavedBot({ drafts }, name) {
  return isBot(name) && name in drafts;
}

/**
 * The names of the folder's files in these languages.
 * @param {State} state
 * @param {...Sent.Language} languages
 */
export function filesIn({ listing }, ...languages) {
  return (listing?.files ?? []).filter(({ language }) => languages.includes(language)).map(({ name }) => name);
}

/**
 * The folder's scripts and bots.
 * @param {State} state
 */
export function ownPlayers(state) {
  return filesIn(state, "rhai", "java", "python");
}

/**
 * Everyone who can play: the library's scripts, Monte Carlo tree search, and then the folder's own.
 * @param {State} state
 */
export function playersOf(state) {
  const shipped = gameFacts(state).library.filter(({ plays }) => plays);
  return [...shipped.map(({ name }) => name), "mcts", ...ownPlayers(state)];
}

/**
 * A file with its present text, saved or not, once that is known.
 * @param {State} state
 * @param {string | null} name
 * @returns {Source | null}
 */
export function sourceOf(state, name) {
  if (name === null) return null;
  const text = isShipped(name)
    ? gameFacts(state).library.find((script) => script.name === name)?.text
    : (state.drafts[name] ?? state.disk[name])?.text;
  return text === undefined ? null : { name, text };
}

/**
 * The script that the board judges with. While an experiment is open, it is the chosen one.
 * @param {State} state
 */
export function boardScript(state) {
  return sourceOf(state, state.open && languageOf(state.open) !== "toml" ? state.open : state.script);
}

/**
 * @param {Source | null | undefined} a
 * @param {Source | null | undefined} b
 */
export function isSameSource(a, b) {
  return Boolean(a && b && a.name === b.name && a.text === b.text);
}
