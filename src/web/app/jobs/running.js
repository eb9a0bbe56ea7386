// Starting and resuming jobs, and keeping the runs on show up to date.

import { follow } from "app/core/follow.js";
import { call, messageOf } from "app/core/server.js";
import { FORMS, filledIn, tomlFiles, viewOf } from "app/jobs/forms.js";
import { save, saveAll } from "app/workbench/files.js";
import { choicesOf, isShipped, languageOf } from "app/workbench/state.js";
/** @import { Filled } from "app/jobs/forms.js" */
/** @import { JobStatus, Launch, RunId } from "app/types.js" */
/** @import { Bench, State } from "app/workbench/state.js" */

/** @param {JobStatus} job */
export function isRunning({ state }) {
  return state === "running" || state === "stopping";
}

/**
 * Only one job runs at a time.
 * @param {State} state
 */
export function isBusy({ job, isStarting }) {
  return isStarting || Boolean(job && isRunning(job));
}

/**
 * @param {RunId | undefined} a
 * @param {RunId | undefined} b
 */
export function isSameRun(a, b) {
  return Boolean(a && b && a.folder === b.folder && a.is_analysis === b.is_analysis);
}

/** @param {State} state */
export function chosenRun({ chosenRuns, view }) {
  return chosenRuns[view];
}

/**
 * @param {Bench} bench
 * @param {RunId} run
 * @param {string | null} job
 */
export function showRun(bench, run, job) {
  const [view, { chosenRuns, sheet }] = [viewOf(job), bench.state];
  // Someone who is watching the history grow stays with it.
  const staysOnHistory = sheet === "history" && view === "compare" && bench.state.view === view;
  bench.set({ view, chosenRuns: { ...chosenRuns, [view]: run }, sheet: staysOnHistory ? sheet : "summary" });
}

/**
 * @param {Bench} bench
 * @param {JobStatus} job
 */
export function hearJob(bench, job) {
  const { job: before, view, sheet } = bench.state;
  const hasJustEnded = job.state === "done" && before?.id === job.id && isRunning(before);
  const opensReport =
    hasJustEnded && view === "compare" && sheet === "summary" && isSameRun(chosenRun(bench.state), job.run);
  bench.set({ job, sheet: opensReport ? "report" : sheet });
}

/**
 * @param {Bench} bench
 * @param {(allowed: string[]) => Promise<Launch>} ask
 * @param {string[]} allowed The programs and addresses that the user has just agreed to.
 * @returns {Promise<void>}
 */
async function launch(bench, ask, allowed = []) {
  if (bench.state.isStarting) return;
  bench.set({ isStarting: true });
  const launched = await ask(allowed).finally(() => bench.set({ isStarting: false }));
  if (launched.kind === "confirm") {
    const { bots } = launched;
    return bench.set({ dialog: { kind: "bots", bots, onAllow: () => launch(bench, ask, bots) } });
  }
  if (allowed.length > 0) bench.set({ consents: bench.state.consents + 1 });
  // The stream may have been quicker, and then knows better.
  if (launched.job.id > (bench.state.job?.id ?? 0)) bench.set({ job: launched.job });
  showRun(bench, launched.job.run, launched.job.name);
}

/**
 * Starts a job as its form stands, apart from `chosen`. Jobs read the files, so every edit is saved first.
 * @param {Bench} bench
 * @param {string} job
 * @param {{ script?: string, pick?: string }} chosen
 */
export async function start(bench, job, { script, pick } = {}) {
  const form = FORMS.find((each) => each.job === job);
  if (!form) throw new Error(`there is no form for ${job}`);
  const { forms } = bench.state;
  bench.set({ ...(script && { script }), ...(pick && { forms: { ...forms, [job]: { ...forms[job], pick } } }) });
  /** @type {Filled} */
  const filled = { ...filledIn(bench.state, form), ...(script && { script }), ...(pick && { pick }) };
  const [request, all] = [form.request(filled), choicesOf(bench.state)];
  const choices = { all, game: { ...all, depth: null }, none: null }[form.takes];
  await launch(bench, async (allowed) => {
    await saveAll(bench);
    return call("start", { job: request, choices, allowed });
  });
}

/**
 * The open script's match, or the open experiment or rubric.
 * @param {Bench} bench
 */
export async function runOpenFile(bench) {
  const { open } = bench.state;
  if (!open) return;
  // It may be gone from the disk.
  await save(bench, open);
  const job = tomlFiles(bench.state, true).includes(open) ? "grade" : "run";
  await (languageOf(open) === "toml" ? start(bench, job, { pick: open }) : start(bench, "match", { script: open }));
}

/**
 * Nothing is saved first, since a run goes on only with the files that it began with.
 * @param {Bench} bench
 * @param {RunId} run
 */
export function resume(bench, run) {
  return launch(bench, (allowed) => call("resume", { run, allowed }));
}

/** @param {Bench} bench */
export function followRuns(bench) {
  const stamp = (/** @type {State} */ { listing, job }) => [listing, job?.id, job?.state];
  follow(bench, {
    input: ({ page, view }) => (page && view !== "write" ? page : null),
    stamp,
    work: async (_, signal) => bench.set({ runs: await call("runs", {}, signal) }),
  });
  follow(bench, {
    input: (state) => (state.page && chosenRun(state)) || null,
    stamp: (state) => [stamp(state), state.job?.run.is_analysis && state.job.played],
    work: async (id, signal) => {
      try {
        bench.set({ run: { id, shown: await call("run", { run: id }, signal), error: "" } });
      } catch (error) {
        const { job } = bench.state;
        // A running job may be moving the very files that were asked for.
        const isPassing = signal.aborted || (job && isRunning(job) && isSameRun(job.run, id));
        if (!isPassing) bench.set({ run: { id, shown: null, error: messageOf(error) } });
      }
    },
  });
  follow(bench, {
    input: (state) => {
      const name = filledIn(state, FORMS[0]).script;
      const isWanted = state.page && state.view === "compare" && state.sheet === "history" && !isShipped(name);
      return isWanted ? { name, choices: choicesOf(state) } : null;
    },
    stamp,
    work: async ({ name, choices }, signal) => {
      bench.set({ history: { name, depth: choices.depth, shown: await call("history", { name, choices }, signal) } });
    },
  });
}
