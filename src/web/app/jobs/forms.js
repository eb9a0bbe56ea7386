// Each job's form. To offer another job in the workbench, add it to FORMS.

import { Refusal } from "app/core/server.js";
import { withSuffix } from "app/core/words.js";
import { gameFacts, isBot, languageOf, ownPlayers, playersOf } from "app/workbench/state.js";
/** @import { JobRequest, RunRow } from "app/types.js" */
/** @import { State } from "app/workbench/state.js" */

/**
 * @typedef {object} Filled What the user has chosen for a job.
 * @property {string} script
 * @property {string[]} opponents
 * @property {string} games
 * @property {string} pick The experiment file, the rubric, or the results folder.
 * @property {RunRow | undefined} run The run in that folder.
 * @property {Record<string, string>} texts What has been typed in each of the form's fields.
 */

/**
 * @typedef {object} Form
 * @property {JobRequest["job"]} job
 * @property {"compare" | "improve"} view
 * @property {string} title
 * @property {string} [hint]
 * @property {string} action
 * @property {boolean} [isFolded] Only its title shows until it is opened, which leaves room for the runs.
 * @property {"opponents" | "experiment" | "rubric" | "run"} [picks]
 * @property {[usual: number, label: string]} [games]
 * @property {[name: string, label: string, placeholder: string][]} [fields] Text that may be left empty.
 * @property {"all" | "game" | "none"} takes How much of the Game, Size and Depth menus applies.
 * @property {string} [notForJava] Why a Java script cannot have this job.
 * @property {(filled: Filled) => JobRequest} request
 */

/** A bot has no depth, and its usual 5 s a move would make a match take hours. */
const BOT_TIME = "100ms";

/** @type {[string, string, string]} */
const SWEEP_FIELD = ["sweep", "Sweep", "such as depth=2,4,6"];

/**
 * Each KEY=A,B,C that has been typed.
 * @param {string} text
 */
function sweepsIn(text = "") {
  return text
    .trim()
    .split(/[;\s]+(?=[^\s=,;]+\s*=)/)
    .filter(Boolean);
}

/** @type {Form[]} */
export const FORMS = [
  {
    job: "match",
    view: "compare",
    title: "Against",
    action: "Run",
    picks: "opponents",
    games: [312, "games each"],
    fields: [SWEEP_FIELD],
    takes: "all",
    request: ({ script, opponents, games, texts }) => {
      if (opponents.length === 0) throw new Refusal("Tick at least one opponent, under Compare.");
      return {
        job: "match",
        players: [script, ...opponents].map((name) => (isBot(name) ? `${name},time=${BOT_TIME}` : name)),
        games,
        pairing: opponents.length > 1 ? "gauntlet" : null,
        sweep: sweepsIn(texts.sweep),
      };
    },
  },
  {
    job: "run",
    view: "compare",
    title: "Or an experiment file",
    action: "Run",
    picks: "experiment",
    fields: [SWEEP_FIELD],
    takes: "none",
    request: ({ pick, texts }) => ({ job: "run", file: pick, sweep: sweepsIn(texts.sweep) }),
  },
  {
    job: "grade",
    view: "compare",
    title: "Or a rubric, for marks",
    action: "Grade",
    picks: "rubric",
    fields: [
      ["entries", "Entries", "this script, or export.zip"],
      ["roster", "Roster", "gradebook.csv, if any"],
      ["column", "Column", "if the roster has several"],
    ],
    takes: "none",
    request: ({ script, pick, texts: { entries, roster, column } }) => ({
      job: "grade",
      entries: [entries || script],
      rubric: pick,
      roster: roster || null,
      column: (roster && column) || null,
    }),
  },
  {
    job: "cost",
    view: "compare",
    title: "What does a search cost?",
    action: "Measure",
    isFolded: true,
    fields: [
      ["others", "Beside", "such as width=3 mcts"],
      ["depths", "Depths", "1..8"],
      ["budget", "Budget", "10s"],
    ],
    takes: "game",
    request: ({ script, texts: { others = "", depths, budget } }) => {
      // Keys alone stand for the script with those keys.
      const player = (/** @type {string} */ word) => (/^\w+=/.test(word) ? `${script},${word}` : word);
      const players = [script, ...others.split(/\s+/).filter(Boolean).map(player)];
      return { job: "cost", players, depths: depths || null, budget: budget || null };
    },
  },
  {
    job: "analyse",
    view: "improve",
    title: "Why did I lose?",
    hint: "A stronger player judges a run’s moves.",
    action: "Analyse",
    picks: "run",
    takes: "none",
    request: ({ script, pick, run }) => {
      const player = [script, run?.script].map((own) => run?.players.find((each) => each.script === own)).find(Boolean);
      return { job: "analyse", from: pick, player: player?.name ?? null };
    },
  },
  {
    job: "advise",
    view: "improve",
    title: "What should I add?",
    hint: "Tries well-known ideas on top of yours.",
    action: "Advise",
    games: [1000, "games each"],
    takes: "all",
    request: ({ script, games }) => ({ job: "advise", script, games }),
  },
  {
    job: "ablate",
    view: "improve",
    title: "What is each term worth?",
    hint: "Plays it against itself without each.",
    action: "Ablate",
    games: [1000, "games each"],
    takes: "all",
    request: ({ script, games }) => ({ job: "ablate", script, games }),
  },
  {
    job: "tune",
    view: "improve",
    title: "Are my numbers right?",
    hint: "Finds better values for its constants.",
    action: "Tune",
    games: [24_000, "games"],
    takes: "all",
    request: ({ script, games }) => ({ job: "tune", script, games, write: withSuffix(script, "tuned") }),
  },
  {
    job: "train",
    view: "improve",
    title: "Can it learn by itself?",
    hint: "Fills its `weights` tables by self-play.",
    action: "Train",
    games: [50_000, "games"],
    takes: "game",
    notForJava: "Only a Rhai script has weights to learn.",
    request: ({ script, games }) => ({ job: "train", script, games, write: withSuffix(script, "trained") }),
  },
];

/**
 * The view that lists a job's runs.
 * @param {string | null} job
 */
export function viewOf(job) {
  return FORMS.find((form) => form.job === job)?.view ?? "compare";
}

/**
 * The scripts that jobs can be about: the folder's, and then the library's.
 * @param {State} state
 */
export function scriptsOf(state) {
  return [...ownPlayers(state), ...gameFacts(state).library.map(({ name }) => name)];
}

/**
 * The ticked opponents, other than the script itself.
 * @param {State} state
 * @param {string} script
 */
export function opponentsOf(state, script) {
  return playersOf(state).filter((name) => tickedOf(state).includes(name) && name !== script);
}

/**
 * @param {State} state
 * @returns {string[]}
 */
export function tickedOf(state) {
  return state.opponents[state.game] ?? [gameFacts(state).first_opponent ?? ""];
}

/**
 * The runs whose games can be analysed.
 * @param {State} state
 */
export function analysable({ runs }) {
  return runs.filter((row) => viewOf(row.job) === "compare" && row.score !== null);
}

/**
 * The rubrics, or else the experiment files.
 * @param {State} state
 * @param {boolean} areRubrics
 */
export function tomlFiles({ listing }, areRubrics) {
  const files = (listing?.files ?? []).filter(({ language }) => language === "toml");
  return files.filter(({ is_rubric }) => is_rubric === areRubrics).map(({ name }) => name);
}

/**
 * @param {State} state
 * @param {Form} form
 * @returns {Filled}
 */
export function filledIn(state, { job, picks, games }) {
  const [scripts, chosen] = [scriptsOf(state), state.forms[job] ?? {}];
  const script = scripts.find((name) => name === state.script) ?? scripts[0] ?? "";
  const offered = picks === "run" ? analysable(state).map(({ id }) => id.folder) : tomlFiles(state, picks === "rubric");
  const pick = offered.find((each) => each === chosen.pick) ?? offered[0] ?? "";
  const run = analysable(state).find(({ id }) => id.folder === pick);
  return {
    script,
    opponents: opponentsOf(state, script),
    games: chosen.games ?? `${games?.[0] ?? ""}`,
    pick,
    run,
    texts: chosen.texts ?? {},
  };
}

/**
 * Why a form does not apply to the chosen script, if so.
 * @param {Form} form
 * @param {Filled} filled
 */
export function obstacleTo(form, { script }) {
  if (isBot(script) && form.view === "improve" && !form.picks) return "This is for a heuristic, and not for a bot.";
  return languageOf(script) === "java" ? form.notForJava : undefined;
}
