/* global BoardPane, Editor, Files, Jobs, Memory, Problems, Reference, Tabs, ask, baseName, byId, createFile */
/* global listFiles, offerValues, pause, placeOfChange, showOnly, toast */

const POLL_MS = 300;
/** The pause in typing after which the script is tried. */
const TYPING_MS = 50;
const DEPTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16];
const USUAL_DEPTH = 4;
const VIEWS = ["write", "compare", "improve"];

/** The page as a whole: it joins the files, the editor, the board and the jobs. */
class Workbench {
  choices = null;
  /** The buffer in the editor. */
  #current = null;
  #typing = null;
  #views = new Tabs(byId("views"), (view) => this.#showView(view));
  #games;
  #memory;
  #editor;
  #problems;
  #reference;
  #board;
  #jobs;

  constructor({ folder, games, library, reference }) {
    const memory = (this.#memory = new Memory(folder));
    this.#games = games;
    this.files = new Files(memory, library, (buffer) => this.#changed(buffer));
    this.#editor = new Editor(reference.names);
    this.#reference = new Reference(reference);
    this.#problems = new Problems(this.#editor, (fen) => this.#showPosition(fen));
    this.#board = new BoardPane(memory, {
      script: () => (this.#current?.isScript ? this.#file : null),
      onAnswer: (file, fault) => (fault ? this.#problems.showFault(file, fault) : this.#problems.check(file, this.choices)),
    });
    this.#jobs = new Jobs(memory, this);
    this.panes = new Tabs(byId("panes"), (pane) => {
      showOnly(pane, ["see", "reference"]);
      byId("heat-switch").hidden = pane !== "see";
    });
    byId("folder").textContent = folder.split(/[/\\]/).at(-1);
    document.title = `${byId("folder").textContent} – plylab`;
    this.#listen();
  }

  /** Flags on the command line count when they are new; after that the page's own choices do. */
  async start({ asked, rules }) {
    const isNews = JSON.stringify(asked) !== this.#memory.get("asked");
    this.#memory.set("asked", JSON.stringify(asked));
    const flagged = isNews && (asked.game || asked.size || asked.fen) ? rules : {};
    this.#choose({ ...rules, depth: USUAL_DEPTH, ...this.#memory.get("choices"), ...flagged });
    this.panes.choose("see");
    await this.#poll();
    const names = [this.#memory.get("file"), ...this.files.names("rhai", "java")];
    for (const name of names) if (await this.#open(name).catch(complain)) break;
    if (isNews && asked.fen) this.#board.show(asked.fen);
    this.switchTo(this.#memory.get("view") ?? "write");
  }

  async keepInTouch() {
    for (;;) {
      await pause(POLL_MS);
      await this.#poll();
    }
  }

  switchTo(view) {
    this.#views.choose(view);
  }

  async saveAll() {
    for (const buffer of this.files.buffers.values()) if (buffer.isEdited || buffer === this.#current) await this.files.save(buffer);
  }

  /** Gives a script a new text as one edit, which Undo takes back. */
  applyEdit = async (name, text, source) => {
    if (text === null) throw new Error(`The file that held ${source} is gone.`);
    const buffer = await this.#open(name);
    if (!buffer) throw new Error(`There is no ${name} now.`);
    const [at, isSame] = [placeOfChange(buffer.text, text), buffer.text === text];
    this.switchTo("write");
    buffer.edit(text);
    this.#editor.goTo(isSame ? 0 : at);
    toast(isSame ? `${baseName(name)} already has ${source}.` : `${baseName(name)} now has ${source}. Undo takes it back.`);
  };

  /** Shows a file that may only just have been written. */
  open = async (name) => {
    await this.#poll();
    await this.#open(name);
    this.switchTo("write");
  };

  applyAdvice = (name, advice) => this.#revise(name, "apply", { advice }, `the idea “${advice.idea}”`);

  applyNumbers = (name, numbers) => this.#revise(name, "retune", { numbers }, "the tuned numbers");

  /** Has plylab change the text as it is now, so that later edits are kept. */
  async #revise(name, call, fields, source) {
    const text = (await this.#open(name))?.text ?? "";
    await this.applyEdit(name, await ask(call, { name, text, ...fields, choices: this.choices }), source);
  }

  /** Puts a position from a result on the board, under that result's game and size. */
  showPicture = ({ rules: { game, size }, fen, arrows }, heading) => {
    this.#choose({ ...this.choices, game, size });
    const note = arrows ? `${heading}. The judge plays ${arrows[1]}.` : heading;
    this.#showPosition(fen, note, { worse: arrows?.[0], better: arrows?.[1] });
  };

  #showPosition(fen, note, arrows) {
    this.switchTo("write");
    this.panes.choose("see");
    this.#board.show(fen, note, arrows);
  }

  get #file() {
    return { name: this.#current.name, text: this.#current.text };
  }

  #listen() {
    const create = async (copied) => {
      const name = await createFile(this.files, this.choices, copied);
      if (name && (await this.#poll(), await this.#open(name))) this.#editor.goTo(0);
    };
    const settle = async (keepsMine) => toast(`The other version is kept as ${await this.files.settle(this.#current, keepsMine)}.`);
    const actions = {
      new: () => create(null),
      copy: () => create(this.#current),
      fold: () => byId("fold").setAttribute("aria-expanded", !byId("explorer").toggleAttribute("hidden")),
      undo: () => this.#current.undo(),
      redo: () => this.#current.redo(),
      save: () => this.files.save(this.#current),
      try: () => {
        const { name, isScript } = this.#current;
        if (isScript) this.#jobs.submit("match", name);
        else this.#jobs.submit("run", undefined, { experiment: name });
      },
      "keep-mine": () => settle(true),
      "take-theirs": () => settle(false),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    byId("game").onchange = () => this.#chooseGame(byId("game").value);
    for (const key of ["size", "depth"]) byId(key).onchange = () => this.#choose({ ...this.choices, [key]: Number(byId(key).value) });
    addEventListener("keydown", (event) => {
      const button = (event.ctrlKey || event.metaKey) && !event.altKey && { s: "save", Enter: "try" }[event.key];
      const view = event.altKey && !event.ctrlKey && /^\d$/.test(event.key) && VIEWS[event.key - 1];
      if (button || view) event.preventDefault();
      if (button) byId(button).click();
      if (view) this.switchTo(view);
    });
  }

  async #poll() {
    const news = await ask("poll").catch((error) => {
      byId("offline").textContent = `${error.message} Unsaved text is kept in this browser.`;
    });
    byId("offline").hidden = Boolean(news);
    if (news) await Promise.all([this.files.hear(news.listing), this.#jobs.hear(news.job, news.listing.runs)]).catch(complain);
  }

  #showView(view) {
    this.#memory.set("view", view);
    showOnly(view === "write" ? "write" : "jobs", ["write", "jobs"]);
    if (view === "write") this.#describe();
    else this.#jobs.show(view);
  }

  #chooseGame(game) {
    this.#choose({ ...this.choices, game, size: this.#games.find(({ name }) => name === game).usual });
    if (this.#current?.readOnly) this.#open(this.#current.name);
  }

  #choose(choices) {
    const { least, most } = this.#games.find(({ name }) => name === choices.game);
    this.choices = choices;
    this.#memory.set("choices", choices);
    offerValues(byId("game"), this.#games.map(({ name }) => name), choices.game);
    offerValues(byId("size"), Array.from({ length: most - least + 1 }, (_, index) => least + index), choices.size);
    offerValues(byId("depth"), DEPTHS, choices.depth);
    this.#board.choose(choices);
    this.#changed();
  }

  /** A script that names its game brings that game to the board. */
  async #open(name) {
    const buffer = name ? await this.files.open(name, this.choices.game) : null;
    const isOther = buffer !== this.#current;
    this.#current = buffer;
    this.#memory.set("file", buffer?.name ?? null);
    const game = /^const GAME = "(\w+)"/m.exec(buffer?.text)?.[1];
    if (game !== this.choices.game && this.#games.some((each) => each.name === game)) this.#chooseGame(game);
    if (buffer?.isScript) this.#jobs.offerPlayers(name);
    if (buffer) this.#reference.show(buffer.language);
    if (isOther) byId("problems").replaceChildren();
    this.#changed(buffer);
    return buffer;
  }

  /** With no buffer, it is a file on disk or the game that has changed. */
  #changed(buffer) {
    if (!this.choices) return;
    if (buffer === undefined) {
      this.#jobs.offerPlayers();
      const shipped = this.files.shipped(this.choices.game).flatMap(({ name, plays }) => (plays ? [name] : []));
      offerValues(byId("rival"), [...shipped, ...this.files.names("rhai", "java")], byId("rival").value || "champion");
      this.#problems.forget();
    }
    if (buffer === undefined || buffer === this.#current) {
      if (buffer) this.#editor.show(buffer);
      this.#board.outdate();
      this.#problems.outdate();
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#examine(), TYPING_MS);
    }
    this.#describe();
  }

  #examine() {
    this.#board.inspect();
    if (this.#current?.language === "toml") this.#problems.check(this.#file, this.choices);
  }

  /** Brings the file list and the editor's bar up to date. */
  #describe() {
    const [buffer, opponents] = [this.#current, this.#jobs.opponents];
    listFiles(this.files, this.choices.game, buffer, (name) => this.#open(name));
    byId("code").classList.toggle("no-file", !buffer);
    byId("no-file").hidden = Boolean(buffer);
    byId("clash").hidden = !buffer?.hasClash;
    byId("save").disabled = !buffer?.needsSaving;
    byId("try").disabled = !buffer;
    if (!buffer) return;
    Object.assign(byId("file-name"), { textContent: baseName(buffer.name), title: buffer.name });
    const state = buffer.readOnly ? "library, read-only" : buffer.disk === null ? "gone from the disk" : buffer.isEdited ? "not saved" : "";
    byId("file-state").textContent = state;
    for (const id of ["undo", "redo", "save"]) byId(id).hidden = buffer.readOnly;
    [byId("undo").disabled, byId("redo").disabled] = [!buffer.canUndo, !buffer.canRedo];
    const against = opponents.length === 1 ? baseName(opponents[0]) : `${opponents.length} opponents`;
    byId("try").textContent = buffer.isScript ? `▶ Match v ${against}` : "▶ Run experiment";
    byId("try").hidden = buffer.readOnly || (buffer.isScript && opponents.length === 0);
    byId("copy").className = buffer.readOnly ? "primary" : "quiet";
    byId("copy").textContent = buffer.readOnly ? "Make a copy to edit" : "Copy";
  }
}

function complain(error) {
  toast(error.message, "error");
}

/** The system's choice holds until the user makes one. */
function keepTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => JSON.parse(localStorage.getItem("dark")) ?? system.matches;
  const tell = (frame) => frame.contentWindow.postMessage({ isDark: isDark() }, "*");
  system.onchange = () => {
    byId("theme").setAttribute("aria-pressed", document.documentElement.classList.toggle("dark", isDark()));
    byId("report").childNodes.forEach(tell);
  };
  byId("report").addEventListener("load", ({ target }) => tell(target), true);
  byId("theme").onclick = () => {
    localStorage.setItem("dark", !isDark());
    system.onchange();
  };
  system.onchange();
}

// Whatever a click or a key sets off, a refusal from plylab ends up in front of the user.
addEventListener("unhandledrejection", (event) => {
  if (event.reason.constructor === Error) event.preventDefault();
  complain(event.reason);
});
addEventListener("error", complain);
keepTheme();
const hello = await ask("hello");
const workbench = new Workbench(hello);
await workbench.start(hello).catch(complain);
workbench.keepInTouch();
