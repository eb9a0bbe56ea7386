/* global Latest, Tabs, ask, byId, chartFigure, element, prose, refill, showOnly, table, toast */

/** One results folder: its findings so far, its report, and the commands that repeat it. */
export class RunView {
  name = null;
  tabs = new Tabs(byId("sheets"), (tab) => this.#choose(tab));
  #run = null;
  #job = null;
  #welcome = "";
  #calls = new Latest();
  #hooks;

  /** `onHistory` is to fill that tab, and `onEdit` to give a script a new text, from some source. */
  constructor(hooks) {
    this.#hooks = hooks;
  }

  /** `job` is the status of the job that works on it, if there is one. `welcome` stands in for no run. */
  async show(name, job, welcome) {
    if (name !== this.name) this.#run = null;
    [this.name, this.#job, this.#welcome] = [name, job, welcome];
    if (!this.#run) this.#draw();
    const asked = name ? this.#calls.ask("run", { name }) : (this.#calls.cancel(), Promise.resolve(null));
    // A running job may be moving the very files that are asked for.
    const run = await asked.catch((error) => (job?.state === "running" ? this.#run : { error: error.message }));
    if (run === undefined) return;
    this.#run = run;
    this.#draw();
  }

  get hasReport() {
    return Boolean(this.#run?.report) && this.#job?.state !== "running";
  }

  #choose(tab) {
    showOnly(tab, ["summary", "report", "history"]);
    for (const id of ["lead", "commands", "next"]) byId(id).hidden = tab === "history";
    if (tab === "history") this.#hooks.onHistory();
    const address = this.hasReport && `/report?${new URLSearchParams({ run: this.name, key: this.#run.report })}`;
    if (!address) byId("report").replaceChildren();
    else if (tab === "report" && byId("report").firstChild?.getAttribute("src") !== address) {
      byId("report").replaceChildren(element("iframe", { title: "Report", src: address, allow: "clipboard-write *" }));
    }
  }

  #draw() {
    const [run, job] = [this.#run ?? {}, this.#job];
    const isRunning = job?.state === "running";
    const line = (className) => (text) => element("p", { className }, ...prose(text));
    const errors = [job?.error, run.error].filter(Boolean).map((text) => element("pre", { className: "failure" }, text));
    const stopped = job?.state === "stopped" ? ["Stopped. The finished games are kept, and running it again carries on from them."] : [];
    const verdicts = isRunning ? [] : (run.verdicts ?? []).map(({ lead, text }) => line(`verdict ${lead}`)(text));
    byId("lead").replaceChildren(...errors, ...stopped.map(line("verdict")), ...verdicts);
    const notes = [...(job?.notes ?? []), ...(isRunning ? [] : (run.notes ?? []))];
    const parts = [...(run.answers ?? []).map(answerSection), ...(run.chart ? [chartFigure(run.chart)] : [])];
    const waiting = isRunning ? "Playing… The results appear here as they come." : this.name ? "" : this.#welcome;
    byId("summary").replaceChildren(...(parts.length > 0 ? parts : [line("empty")(waiting)]), ...notes.map(line("faint")));
    refill(byId("commands"), [...new Set([...(run.commands ?? []), ...(job ? [job.command] : [])])].map(commandRow));
    refill(byId("next"), isRunning ? [] : this.#nextSteps(run));
    this.tabs.offer("report", this.hasReport);
    if (this.tabs.current !== "history") this.tabs.choose(this.hasReport ? this.tabs.current : "summary");
  }

  #nextSteps({ tuned }) {
    if (!tuned?.script.includes(".")) return [];
    const onclick = async () => this.#hooks.onEdit(tuned.script, await ask("read", { name: tuned.file }), "the tuned numbers");
    return [element("button", { className: "primary", onclick }, "Use the tuned numbers")];
  }
}

function answerSection({ title, sentences, warnings, header, rows, charts }) {
  return element(
    "section",
    {},
    element("h2", {}, title),
    ...sentences.map((text) => element("p", {}, ...prose(text))),
    ...warnings.map((text) => element("p", { className: "banner" }, ...prose(text))),
    element("div", { className: "abreast" }, ...charts.map(chartFigure), table(header, rows)),
  );
}

function commandRow(command) {
  const onclick = () => navigator.clipboard.writeText(command).then(() => toast("Copied. Run it in the workbench’s folder."));
  return element("div", {}, element("code", { title: command }, command), element("button", { className: "quiet", onclick }, "Copy"));
}
