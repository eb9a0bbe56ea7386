// The right of Compare and Improve: one run's findings so far, its report, and the commands that repeat it.

import { built, h } from "app/core/html.js";
import { call } from "app/core/server.js";
import { button, paragraphs, tabs } from "app/core/widgets.js";
import { answerView } from "app/jobs/answers.js";
import { chartView } from "app/jobs/figures.js";
import { historyView } from "app/jobs/history.js";
import { applyRevision, bringBack, showBesideCode } from "app/jobs/revising.js";
import { chosenRun, isBusy, isRunning, isSameRun, resume, start } from "app/jobs/running.js";
import { open } from "app/workbench/files.js";
import { isShipped } from "app/workbench/state.js";
import { element } from "viewer/dom.js";
/** @import { Editor } from "app/editor/editor.js" */
/** @import { Offers } from "app/jobs/answers.js" */
/** @import { JobStatus, RunId, ShownRun } from "app/types.js" */
/** @import { Bench, State } from "app/workbench/state.js" */

/**
 * @typedef {object} Chosen The run on show.
 * @property {RunId} id
 * @property {ShownRun | null} shown
 * @property {string} error Why it cannot be opened.
 * @property {JobStatus | null} job The latest job, if it is this run's.
 * @property {boolean} isUnderWay
 */

const WELCOMES = {
  compare: "Tick opponents and press Run. Win rates appear here as the games end.",
  improve: "Ask one of these questions about your script.",
};

/**
 * @param {State} state
 * @returns {Chosen | null}
 */
function chosenOf(state) {
  const id = chosenRun(state);
  if (!id) return null;
  const run = isSameRun(state.run?.id, id) ? state.run : null;
  const job = isSameRun(state.job?.run, id) ? state.job : null;
  return { id, shown: run?.shown ?? null, error: run?.error ?? "", job, isUnderWay: Boolean(job && isRunning(job)) };
}

/**
 * @param {Bench} bench
 * @param {Editor} editor
 */
export function outcomeView(bench, editor) {
  const [{ state }, chosen] = [bench, chosenOf(bench.state)];
  const report = chosen && !chosen.isUnderWay && chosen.shown?.report;
  /** @type {[State["sheet"], string][]} */
  const sheets = [["summary", "Summary"]];
  if (report) sheets.push(["report", "Report"]);
  if (state.view === "compare") sheets.push(["history", "History"]);
  const sheet = sheets.find(([each]) => each === state.sheet)?.[0] ?? "summary";
  const run = sheet === "history" ? null : chosen;
  const welcome = h("p", { className: "empty" }, WELCOMES[state.view === "compare" ? "compare" : "improve"]);
  return h(
    "section",
    { id: "outcome", ariaLabel: "Results" },
    h(
      "div",
      { className: "bar" },
      tabs("Results", sheets, sheet, (each) => bench.set({ sheet: each })),
      h("div", { className: "row" }, run && nextSteps(bench, editor, run)),
    ),
    h("div", { id: "lead", role: "status" }, run && lead(bench, run)),
    sheet === "summary" &&
      h("div", { id: "summary", className: "run-sheet", tabIndex: 0 }, run ? summary(bench, editor, run) : welcome),
    sheet === "report" && run && report && h("div", { id: "report" }, reportFrame(bench, run.id.folder, report)),
    sheet === "history" && h("div", { id: "history", className: "run-sheet", tabIndex: 0 }, historyView(bench)),
    h(
      "div",
      { id: "commands" },
      run &&
        [...new Set([...(run.job ? [run.job.command] : []), ...(run.shown?.commands ?? [])])].map((it) =>
          commandRow(bench, it),
        ),
    ),
  );
}

/**
 * @param {Bench} bench
 * @param {Chosen} run
 */
function lead(bench, { id, shown, error, job, isUnderWay }) {
  if (isUnderWay) return [];
  // What was read while it ran is out of date once it is done.
  const interruption = job?.state === "done" ? null : shown?.interruption;
  const failure = job?.error ?? interruption?.error;
  const stopped =
    interruption &&
    h(
      "div",
      { id: "stopped", className: "banner" },
      h(
        "span",
        {},
        [failure ? "Failed." : "Stopped.", interruption.kept, interruption.obstacle].filter(Boolean).join(" "),
      ),
      !interruption.obstacle &&
        button("Resume", () => resume(bench, id), { className: "primary", disabled: isBusy(bench.state) }),
    );
  const verdicts = job?.state === "done" && shown?.interruption ? [] : (shown?.verdicts ?? []);
  return [
    ...[failure, error].map((text) => text && h("pre", { className: "failure" }, text)),
    stopped,
    ...verdicts.flatMap((verdict) => paragraphs([verdict.text], `verdict ${verdict.lead}`)),
  ];
}

/**
 * @param {Bench} bench
 * @param {Editor} editor
 * @param {Chosen} run
 */
function summary(bench, editor, { id: { folder }, shown, job, isUnderWay }) {
  const name = shown?.subject?.script;
  const added = bench.state.addedIdeas[folder] ?? [];
  const addIdea = async (/** @type {string} */ idea) => {
    if (!name) return;
    const what = `the idea “${idea}”`;
    await applyRevision(bench, editor, {
      name,
      what,
      revise: (source) => call("add_idea", { script: { ...source, folder }, idea }),
    });
    bench.set({ addedIdeas: { ...bench.state.addedIdeas, [folder]: [...added, idea] } });
  };
  /** @type {Offers} */
  const offers = {
    onPosition: (exhibit, picture) => showBesideCode(bench, exhibit, picture),
    onIdea: name && !isShipped(name) && shown.report && !isUnderWay ? addIdea : null,
    added,
  };
  const findings = [
    ...(shown?.answers ?? []).map((answer) => answerView(answer, offers)),
    ...(shown?.chart ? [chartView(shown.chart)] : []),
  ];
  const warnings = [...new Set([...(job?.warnings ?? []), ...(shown?.warnings ?? [])])].map(
    (text) => `Warning: ${text}`,
  );
  const said = job?.notes ?? [];
  return [
    h(
      "div",
      {},
      findings,
      isUnderWay &&
        findings.length === 0 &&
        h("p", { className: "empty" }, "Working… The results appear here as they come."),
    ),
    h("div", {}, paragraphs([...warnings, ...(isUnderWay ? said : (shown?.notes ?? []))], "faint")),
    !isUnderWay &&
      said.length > 0 &&
      h("details", { className: "faint" }, h("summary", {}, "Progress log"), paragraphs(said)),
  ];
}

/**
 * @param {Bench} bench
 * @param {Editor} editor
 * @param {Chosen} run
 */
function nextSteps(bench, editor, { id: { folder }, shown, isUnderWay }) {
  const [step, name] = [isUnderWay ? null : shown?.next_step, shown?.subject?.script];
  const [primary, idle] = [{ className: "primary" }, { disabled: isBusy(bench.state) }];
  if (step?.kind === "open_trained") {
    const { script } = step;
    const show = () => open(bench, script).then(() => bench.set({ view: "write" }));
    const restore = () => bringBack(bench, { name: script, folder, player: 0 }, "what this run trained");
    return [
      step.is_current
        ? button("Open the trained script", show, primary)
        : button("Bring back what this run trained", restore, primary),
    ];
  }
  if (step?.kind === "use_tuned" && name && !isShipped(name)) {
    const use = () =>
      applyRevision(bench, editor, {
        name,
        what: "the tuned numbers",
        revise: (source) => call("use_tuned", { script: { ...source, folder } }),
      });
    return [button("Use the tuned numbers", use, primary)];
  }
  if (step?.kind !== "improve") return [];
  return [
    button("Why did I lose?", () => start(bench, "analyse", { script: name, pick: folder }), idle),
    name && button("What should I add?", () => start(bench, "advise", { script: name }), idle),
  ];
}

/**
 * @param {Bench} bench
 * @param {string} run
 * @param {{ key: string, time: number }} link
 */
function reportFrame(bench, run, { key, time }) {
  const src = `/report?${new URLSearchParams({ run, key })}`;
  // Each drawing of the page tells the frame its colours.
  const onload = () => bench.set({});
  return built(src + time, () => element("iframe", { title: "Report", src, allow: "clipboard-write *", onload }));
}

/**
 * @param {Bench} bench
 * @param {string} command
 */
function commandRow(bench, command) {
  const copy = async () => {
    await navigator.clipboard.writeText(command);
    bench.set({ toast: { text: "Copied. Run it in the workbench’s folder." } });
  };
  return h(
    "div",
    {},
    h("code", { title: command }, command),
    button("Copy", copy, { className: "quiet", ariaLabel: "Copy this command" }),
  );
}
