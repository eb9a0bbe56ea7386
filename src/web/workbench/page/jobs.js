/* global RunView, VersionHistory, agrees, ask, baseName, byId, element, offerValues, refill, showOnly, timeOrDay */

/** The jobs of the Improve view. Runs with these titles are listed there, and all others under Compare. */
const IMPROVING = [...byId("improve").querySelectorAll("form")].map((form) => form.dataset.job);
const WELCOMES = {
  compare: "Choose opponents and press Run. Win rates appear here as the games end.",
  improve: "Ask one of the questions on the left.",
};

/** The Compare and Improve views: forms that start jobs, the job that runs, and the runs so far. */
export class Jobs {
  #view = "compare";
  /** The status of the latest job. */
  #job = null;
  #runs = [];
  #listed = null;
  #isFollowing = false;
  #history;
  #runView;
  #memory;
  #page;

  /** `page` has `files` and `choices`, and does whatever involves the editor or the board. */
  constructor(memory, page) {
    [this.#memory, this.#page] = [memory, page];
    this.#history = new VersionHistory(page.applyEdit);
    const onHistory = () => this.#history.show(byId("script").value, page.choices);
    const onJob = (job, script) => this.submit(job, script ?? undefined, { analysed: this.#runView.name });
    const { applyNumbers: onNumbers, applyAdvice: onAdvice, showPicture: onPosition, open: onOpen } = page;
    this.#runView = new RunView(memory, { onHistory, onJob, onNumbers, onAdvice, onPosition, onOpen });
    this.#runView.tabs.choose("summary");
    for (const form of byId("orders").querySelectorAll("form")) {
      form.onsubmit = (event) => {
        event.preventDefault();
        this.start(form);
      };
    }
    byId("script").onchange = () => this.offerPlayers();
    byId("opponents").onchange = () => {
      memory.set(`opponents ${page.choices.game}`, [...byId("opponents").querySelectorAll(":checked")].map((box) => box.value));
      this.offerPlayers();
    };
    byId("stop").onclick = () => {
      byId("stop").textContent = "Stopping…";
      return ask("stop");
    };
    byId("job-name").onclick = () => this.#showJob();
  }

  /** The chosen opponents, other than the script itself. */
  get opponents() {
    const { files, choices } = this.#page;
    const all = [...files.shipped(choices.game).map(({ name }) => name), ...files.names("rhai", "java")];
    const chosen = this.#memory.get(`opponents ${choices.game}`) ?? [all.includes("formation") ? "formation" : "advancement"];
    return all.filter((name) => chosen.includes(name) && name !== byId("script").value);
  }

  /** Brings the menus up to date with the folder, and perhaps chooses the script. */
  offerPlayers(script = byId("script").value) {
    const { files, choices } = this.#page;
    const [own, shipped] = [files.names("rhai", "java"), files.shipped(choices.game)];
    offerValues(byId("script"), [...own, ...shipped.map(({ name }) => name)], script);
    offerValues(byId("experiment"), files.names("toml"));
    const chosen = this.opponents;
    const box = ({ name, summary = name }) => {
      const input = element("input", { type: "checkbox", value: name, checked: chosen.includes(name) });
      return element("label", { title: summary, className: own.includes(name) ? "own" : "" }, input, element("span", {}, baseName(name)));
    };
    const rivals = [...shipped.filter(({ plays }) => plays), ...own.map((name) => ({ name }))];
    const others = rivals.filter(({ name }) => name !== byId("script").value);
    refill(byId("opponents"), others.map(box));
    if (this.#runView.tabs.current === "history") this.#runView.tabs.choose("history");
  }

  /** Submits a job's form, having chosen the script and the values of some menus, by their ids. */
  submit(job, script, menus = {}) {
    this.offerPlayers(script);
    for (const [id, value] of Object.entries(menus)) byId(id).value = value;
    byId("orders").querySelector(`[data-job="${job}"]`).requestSubmit();
  }

  /** A form's fields are its job's keys. `data-script` is the key that the chosen script goes under. */
  async #request(form) {
    const { job, script: key, writes } = form.dataset;
    const [request, script] = [{ job, ...Object.fromEntries(new FormData(form)) }, byId("script").value];
    if (key === "players") {
      const { opponents } = this;
      if (opponents.length === 0) throw new Error("Choose at least one opponent.");
      return { ...request, players: [script, ...opponents], pairing: opponents.length > 1 ? "gauntlet" : null };
    }
    if (key === "player") {
      const run = await ask("run", { name: request.from });
      return { ...request, player: run?.players.find((player) => player.script === script)?.name };
    }
    if (key) request[key] = script;
    if (writes) request.write = script.includes(".") ? script.replace(/\.[^.]+$/, `-${writes}$&`) : `${script}-${writes}.rhai`;
    return request;
  }

  /** Saves first, since jobs read the files. `data-choices` limits what a job takes from the top of the page. */
  async start(form) {
    const job = await this.#request(form);
    await this.#page.saveAll();
    const all = this.#page.choices;
    const choices = { all, game: { ...all, depth: null }, none: null }[form.dataset.choices ?? "all"];
    for (let allowed = []; ; ) {
      const { confirm, job: status } = await ask("start", { job, choices, allowed });
      if (confirm.length === 0) return this.#hearJob(status, true);
      byId("external-bots").textContent = confirm.join("\n");
      if (!(await agrees(byId("confirm")))) return undefined;
      allowed = confirm;
    }
  }

  show(view) {
    this.#view = view;
    showOnly(view, ["compare", "improve"]);
    this.#runView.tabs.offer("history", view === "compare");
    if (view !== "compare") this.#runView.tabs.choose("summary");
    this.offerPlayers();
    return this.#showRun();
  }

  /** Takes in what a poll has found. */
  async hear(job, runs) {
    this.#hearJob(job, false);
    if (JSON.stringify(runs) === this.#listed) return;
    [this.#runs, this.#listed] = [await ask("runs"), JSON.stringify(runs)];
    const played = this.#runs.filter(({ title }) => title && !IMPROVING.includes(title));
    const options = played.map((run) => new Option(`${runLabel(run)}, ${timeOrDay(run.time)}`, run.name));
    byId("analysed").replaceChildren(...(options.length > 0 ? options : [new Option("Play a match first", "")]));
    this.#listRuns();
  }

  async #hearJob(job, isOurs) {
    const before = this.#job;
    // A poll may have been answered before the job that this page has since started.
    if (!job || job.id < before?.id || (job.id === before?.id && before.state !== "running" && !isOurs)) return;
    this.#job = job;
    const isRunning = job.state === "running";
    showProgress(job, job.id === before?.id);
    if (isOurs) this.#showJob();
    if (job.run !== this.#chosen) return;
    if (isRunning) {
      if (this.#isFollowing) return;
      // A large run takes a while to read, and each reading is seen through.
      this.#isFollowing = true;
      await this.#showRun().finally(() => (this.#isFollowing = false));
    } else if (before || isOurs) {
      await this.#showRun();
      const opensReport = job.state === "done" && this.#view === "compare" && this.#runView.hasReport;
      if (opensReport) this.#runView.tabs.choose(this.#runView.tabs.current === "history" ? "history" : "report");
    }
  }

  get #chosen() {
    return this.#memory.get(`run ${this.#view}`);
  }

  #showJob() {
    const view = IMPROVING.includes(this.#job.name) ? "improve" : "compare";
    this.#memory.set(`run ${view}`, this.#job.run);
    if (this.#runView.tabs.current !== "history") this.#runView.tabs.choose("summary");
    this.#page.switchTo(view);
  }

  #showRun() {
    this.#listRuns();
    return this.#runView.show(this.#chosen, this.#job?.run === this.#chosen ? this.#job : null, WELCOMES[this.#view]);
  }

  #listRuns() {
    const item = (run) => {
      const { name, time } = run;
      const onclick = () => {
        this.#memory.set(`run ${this.#view}`, name);
        if (this.#runView.tabs.current === "history") this.#runView.tabs.choose("summary");
        this.#showRun();
      };
      const button = element("button", { title: name, onclick }, element("span", {}, runLabel(run)), element("time", {}, timeOrDay(time)));
      button.setAttribute("aria-current", name === this.#chosen);
      return button;
    };
    const runs = this.#runs.filter(({ title }) => IMPROVING.includes(title) === (this.#view === "improve"));
    refill(byId("runs"), runs.length > 0 ? runs.map(item) : [element("p", {}, "None yet")]);
  }
}

function showProgress({ name, state, played, games, tables }, isSameJob) {
  const count = games ? ` ${played.toLocaleString("en")} / ${games.toLocaleString("en")}` : "…";
  byId("job").hidden = state !== "running";
  byId("job-name").textContent = name + (tables === null ? count : ": endgame tables");
  if (games || tables) byId("job-bar").value = tables ?? played / games;
  else byId("job-bar").removeAttribute("value");
  if (!isSameJob) byId("stop").textContent = "Stop";
  for (const button of byId("orders").querySelectorAll("form button")) button.disabled = state === "running";
}

/** A folder that the workbench made is called by its name, less the digest. */
function runLabel({ name, title, players }) {
  if (title === "match") return `${players[0]} v ${players.slice(1).join(", ")}`;
  return baseName(name).replace(/^(.+)-(\w+)-[\da-f]{6}$/, "$2 $1");
}
