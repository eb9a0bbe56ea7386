/* global Latest, Tabs, answerSection, byId, chartFigure, element, paragraphs, refill, showOnly, toast */

/** One results folder: its findings so far, its report, and the commands that repeat it. */
export class RunView {
  name = null;
  tabs = new Tabs(byId("sheets"), (tab) => this.#choose(tab));
  #run = null;
  #job = null;
  #welcome = "";
  #calls = new Latest();
  #memory;
  #hooks;

  /** `onHistory` is to fill that tab. The other hooks do what the buttons beside a result offer. */
  constructor(memory, hooks) {
    [this.#memory, this.#hooks] = [memory, hooks];
  }

  /** `job` is the status of the job that works on it, if there is one. `welcome` stands in for no run. */
  async show(name, job, welcome) {
    if (name !== this.name) [this.#run, byId("summary").scrollTop] = [null, 0];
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
    const errors = [job?.error, run.error].filter(Boolean).map((text) => element("pre", { className: "failure" }, text));
    const stopped = job?.state === "stopped" ? ["Stopped. The finished games are kept, and running it again carries on from them."] : [];
    const verdicts = isRunning ? [] : (run.verdicts ?? []).flatMap(({ lead, text }) => paragraphs([text], `verdict ${lead}`));
    byId("lead").replaceChildren(...errors, ...paragraphs(stopped, "verdict"), ...verdicts);
    const notes = isRunning ? paragraphs(job.notes, "faint") : closingNotes(job?.notes ?? [], run.notes ?? []);
    const key = `added ${this.name}`;
    const added = this.#memory.get(key) ?? [];
    const add = (advice) => this.#hooks.onAdvice(run.script, advice).then(() => this.#memory.set(key, [...added, advice.idea]));
    const hooks = { onPosition: this.#hooks.onPosition, onAdvice: run.script && !isRunning ? add : null, added };
    const answers = (run.answers ?? []).map((answer) => answerSection(answer, hooks));
    const parts = [...answers, ...(run.chart ? [chartFigure(run.chart)] : [])];
    const waiting = isRunning ? "Working… The results appear here as they come." : this.name ? "" : this.#welcome;
    byId("summary").replaceChildren(...(parts.length > 0 ? parts : paragraphs([waiting], "empty")), ...notes);
    refill(byId("commands"), [...new Set([...(run.commands ?? []), ...(job ? [job.command] : [])])].map(commandRow));
    refill(byId("next"), isRunning ? [] : this.#nextSteps(run));
    this.tabs.offer("report", this.hasReport);
    if (this.tabs.current !== "history") this.tabs.choose(this.hasReport ? this.tabs.current : "summary");
  }

  #nextSteps({ script, tuned, trained, is_plain: isPlain, answers, report }) {
    const button = (label, onclick, className = "") => element("button", { className, onclick }, label);
    if (tuned && script) return [button("Use the tuned numbers", () => this.#hooks.onNumbers(script, tuned), "primary")];
    if (trained) return [button("Open the trained script", () => this.#hooks.onOpen(trained), "primary")];
    if (!isPlain || !report) return [];
    const isAnalysed = answers.some(({ exhibits }) => exhibits.some(({ pictures }) => pictures.length > 0));
    return [
      ...(isAnalysed ? [] : [button("Why did I lose?", () => this.#hooks.onJob("analyse", script))]),
      ...(script ? [button("What should I add?", () => this.#hooks.onJob("advise", script))] : []),
    ];
  }
}

/** What a job said on its way is folded away, apart from its warnings. */
function closingNotes(said, findings) {
  const warnings = said.filter((note) => note.startsWith("Warning"));
  const log = element("details", { className: "faint" }, element("summary", {}, "Progress log"), ...paragraphs(said));
  return [...paragraphs([...new Set([...warnings, ...findings])], "faint"), ...(said.length > warnings.length ? [log] : [])];
}

function commandRow(command) {
  const onclick = () => navigator.clipboard.writeText(command).then(() => toast("Copied. Run it in the workbench’s folder."));
  return element("div", {}, element("code", { title: command }, command), element("button", { className: "quiet", onclick }, "Copy"));
}
