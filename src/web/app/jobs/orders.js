// The left of Compare and Improve: the forms that start jobs, and the runs so far.

import { h } from "app/core/html.js";
import { button, menu, prose, valueOf } from "app/core/widgets.js";
import { baseName, timeOrDay } from "app/core/words.js";
import { FORMS, analysable, filledIn, obstacleTo, scriptsOf, tickedOf, tomlFiles, viewOf } from "app/jobs/forms.js";
import { runFacts, runTitle } from "app/jobs/run_rows.js";
import { chosenRun, isBusy, isRunning, isSameRun, showRun, start } from "app/jobs/running.js";
import { isShipped, playersOf } from "app/workbench/state.js";
/** @import { Filled, Form } from "app/jobs/forms.js" */
/** @import { RunRow } from "app/types.js" */
/** @import { Bench } from "app/workbench/state.js" */

/** Each menu's label, and what it says while there is nothing to pick. */
const MENUS = {
  run: ["Run to analyse", "Play a match first"],
  experiment: ["Experiment file", "Make one with + New, under Write"],
  rubric: ["Rubric", "Put one in this folder"],
};

/** @param {Bench} bench */
export function ordersView(bench) {
  const { state } = bench;
  const forms = FORMS.filter(({ view }) => view === state.view);
  const rows = state.runs.filter(({ job }) => viewOf(job) === state.view);
  const scripts = menu(scriptsOf(state), filledIn(state, forms[0]).script, (script) => bench.set({ script }), {
    id: "script",
  });
  return h(
    "aside",
    { id: "orders" },
    h("label", { id: "subject" }, "Script", scripts),
    h(
      "div",
      {},
      forms.map((form) => formView(bench, form)),
    ),
    h("div", { className: "heading" }, h("h2", {}, "Earlier runs")),
    h(
      "div",
      { id: "runs", className: "list" },
      rows.length > 0 ? rows.map((row) => runItem(bench, row)) : h("p", {}, "None yet"),
    ),
  );
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
function formView(bench, form) {
  const { state } = bench;
  const { job, title, hint, action, picks, games, fields = [] } = form;
  const filled = filledIn(state, form);
  const obstacle = obstacleTo(form, filled);
  const fill = (/** @type {Bench["state"]["forms"][string]} */ change) =>
    bench.set({ forms: { ...state.forms, [job]: { ...state.forms[job], ...change } } });
  const count = h("input", {
    name: "games",
    type: "number",
    min: "2",
    step: "2",
    required: true,
    value: filled.games,
    oninput: (event) => fill({ games: valueOf(event) }),
  });
  /** @type {[string, string][]} */
  const runs = analysable(state).map((row) => [row.id.folder, `${runTitle(row)} ${runFacts(row)}`]);
  const options = picks === "run" ? runs : tomlFiles(state, picks === "rubric");
  const [ariaLabel, none] = MENUS[picks === "run" || picks === "rubric" ? picks : "experiment"];
  const picker = menu(options.length > 0 ? options : [["", none]], filled.pick, (pick) => fill({ pick }), {
    required: true,
    ariaLabel,
  });
  const lacksFile = (picks === "experiment" || picks === "rubric") && options.length === 0;
  const amount = games ? h("label", {}, count, ` ${games[1]}`) : picks ? picker : h("span", {});
  const field = (/** @type {[string, string, string]} */ [name, label, placeholder]) => {
    const oninput = (/** @type {Event} */ event) => fill({ texts: { ...filled.texts, [name]: valueOf(event) } });
    const input = h("input", { name, placeholder, value: filled.texts[name] ?? "", oninput });
    return h("label", { className: "field" }, label, input);
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    start(bench, job);
  };
  const submit = h(
    "button",
    { className: picks === "opponents" ? "primary" : "", disabled: isBusy(state) || Boolean(obstacle) },
    action,
  );
  const heading = h("h2", {}, title);
  const body = [
    hint && h("p", {}, prose(obstacle ?? hint)),
    picks === "opponents" && opponentBoxes(bench, filled),
    ...(lacksFile ? [] : fields.map(field)),
    h("div", { className: "row" }, amount, submit),
  ];
  return h(
    "form",
    { id: `${job}-form`, ariaLabel: title, onsubmit },
    form.isFolded ? h("details", {}, h("summary", {}, heading), h("div", {}, body)) : [heading, ...body],
  );
}

/**
 * @param {Bench} bench
 * @param {Filled} filled
 */
function opponentBoxes(bench, { script, opponents }) {
  const { state } = bench;
  const box = (/** @type {string} */ name) => {
    const [checked, others] = [opponents.includes(name), tickedOf(state).filter((each) => each !== name)];
    const onclick = () =>
      bench.set({ opponents: { ...state.opponents, [state.game]: checked ? others : [...others, name] } });
    return h(
      "label",
      { title: name, className: isShipped(name) ? "" : "own" },
      h("input", { type: "checkbox", checked, onclick }),
      h("span", {}, baseName(name)),
    );
  };
  return h(
    "div",
    { id: "opponents" },
    playersOf(state)
      .filter((name) => name !== script)
      .map(box),
  );
}

/**
 * @param {Bench} bench
 * @param {RunRow} row
 */
function runItem(bench, row) {
  const { job } = bench.state;
  const isUnderWay = job && isRunning(job) && isSameRun(job.run, row.id);
  const tag = isUnderWay ? "running" : { finished: "", unfinished: "unfinished", failed: "failed" }[row.state];
  const label = [
    h("span", {}, runTitle(row)),
    h("time", {}, timeOrDay(row.time)),
    h("small", {}, runFacts(row)),
    h("small", { className: "alert" }, tag),
  ];
  const choose = () => {
    bench.set({ sheet: "summary" });
    showRun(bench, row.id, row.job);
  };
  return button(label, choose, { title: row.id.folder, ariaCurrent: `${isSameRun(row.id, chosenRun(bench.state))}` });
}
