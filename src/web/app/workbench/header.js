// The top of the page: the views, the running job, the game, and whatever must not be missed.

import { h } from "app/core/html.js";
import { call } from "app/core/server.js";
import { button, menu, prose, tabs } from "app/core/widgets.js";
import { chosenRun, isRunning, isSameRun, showRun } from "app/jobs/running.js";
import { choicesOf, gameFacts } from "app/workbench/state.js";
/** @import { JobStatus } from "app/types.js" */
/** @import { Bench, State, ViewName } from "app/workbench/state.js" */

const DEPTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16];

/** @type {[ViewName, string][]} */
export const VIEWS = [
  ["write", "Write"],
  ["compare", "Compare"],
  ["improve", "Improve"],
];

/** @param {State} state */
export function folderName({ facts }) {
  return facts.folder.split(/[/\\]/).at(-1) ?? "";
}

/**
 * @param {Bench} bench
 * @param {boolean} isDark
 */
export function header(bench, isDark) {
  const { state } = bench;
  const { game, size, depth } = choicesOf(state);
  const depths = [...new Set([...DEPTHS, depth])].sort((a, b) => a - b).map(String);
  const games = state.facts.games.map(({ name }) => name);
  const choose = (/** @type {Partial<State>} */ change) => bench.set({ ...change, boardError: "", typedFen: null });
  return h(
    "header",
    { id: "top" },
    h("h1", {}, "plylab ", h("span", { id: "folder", className: "faint" }, folderName(state))),
    tabs("View", VIEWS, state.view, (view) => bench.set({ view })),
    state.job && isRunning(state.job) && progress(bench, state.job),
    h(
      "div",
      { id: "choices" },
      h(
        "label",
        {},
        "Game ",
        menu(games, game, (chosen) => choose({ game: chosen }), { id: "game" }),
      ),
      h(
        "label",
        {},
        "Size ",
        menu(gameFacts(state).sizes, size, (chosen) => choose({ sizes: { ...state.sizes, [game]: chosen } }), {
          id: "size",
        }),
      ),
      h(
        "label",
        { title: "How many plies a script looks ahead" },
        "Depth ",
        menu(depths, `${depth}`, (chosen) => bench.set({ depth: Number(chosen) }), { id: "depth" }),
      ),
      button("◐", () => bench.set({ isDark: !isDark }), {
        className: "quiet repeats",
        ariaLabel: "Dark colours",
        ariaPressed: `${isDark}`,
        title: "Light or dark",
      }),
    ),
  );
}

/**
 * @param {Bench} bench
 * @param {JobStatus} job
 */
function progress(bench, { id, name, run, state, played, games, tables }) {
  const count = games ? ` ${played.toLocaleString("en")} / ${games.toLocaleString("en")}` : "…";
  const share = tables ?? (games ? played / games : null);
  return h(
    "div",
    { id: "job" },
    button(name + (tables === null ? count : ": endgame tables"), () => showRun(bench, run, name), {
      id: "job-name",
      className: "quiet",
      title: "Show this job",
    }),
    h("progress", { ariaLabel: "Progress", ...(share !== null && { value: share }) }),
    button(state === "stopping" ? "Stopping…" : "Stop", () => call("stop", { job: id }), {
      disabled: state === "stopping",
    }),
  );
}

/**
 * That plylab is gone, and that a job has failed, in whichever view.
 * @param {Bench} bench
 */
export function banners(bench) {
  const { state } = bench;
  const { job } = state;
  const offline =
    "plylab does not answer. If you have started it again, open the new address that it printed. Unsaved text is kept in this browser.";
  const isOnShow = state.sheet !== "history" && isSameRun(chosenRun(state), job?.run);
  return [
    state.isOffline && h("p", { id: "offline", className: "banner", role: "alert" }, offline),
    job?.error &&
      job.id !== state.dismissedJob &&
      !isOnShow &&
      h(
        "div",
        { id: "failed", className: "banner", role: "alert" },
        h("span", {}, `The ${job.name} job failed: `, prose(job.error.split("\n")[0])),
        button(
          "Show",
          () => (bench.set({ sheet: "summary", dismissedJob: job.id }), showRun(bench, job.run, job.name)),
        ),
        button("Dismiss", () => bench.set({ dismissedJob: job.id })),
      ),
  ];
}
