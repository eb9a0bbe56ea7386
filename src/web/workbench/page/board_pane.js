/* global Findings, Latest, MoveEntry, Queue, Viewer, ask, baseName, byId, element, pause, piecesAfter, prose, showOnly */

const MOVE_MS = 450;
/** In `players`, the script in the editor. A person is null, and any other script its name. */
const OWN = Symbol("own");

/** The board beside the code, on which pieces are set, moves tried and games played. */
export class BoardPane {
  /** Null until plylab has read the first position. */
  #position = null;
  #choices;
  #game = { start: null, moves: [] };
  /** By side, while a game is played or watched. */
  #players = null;
  /** While pieces are set: the `{ side, king }` that a click puts down. */
  #brush = null;
  #entry = new MoveEntry();
  #queue = new Queue();
  #replies = new Latest();
  #viewer = new Viewer({ onBrowse: () => this.#browse(), onSquare: (square) => this.#click(square) });
  #findings;
  #memory;
  #hooks;

  /** `script` gives the `{ name, text }` to judge with, or null. `onAnswer` hears of it, and of its fault or null. */
  constructor(memory, hooks) {
    [this.#memory, this.#hooks] = [memory, hooks];
    this.#findings = new Findings(this.#viewer, memory, (move) => this.#queue.add(() => this.#play(move)));
    byId("stage").append(this.#viewer.stage);
    byId("steps").prepend(this.#viewer.controls);
    byId("record").append(this.#viewer.moves);
    byId("see").onkeydown = (event) => event.target.matches("select, #log") || this.#viewer.press(event);
    byId("see").tabIndex = -1;
    byId("fen").onchange = () => this.show(byId("fen").value.trim() || null);
    byId("fen").onpaste = () => setTimeout(byId("fen").onchange);
    byId("fen").onfocus = () => byId("fen").select();
    const actions = {
      restart: () => this.#go(null, []),
      "set-up": () => this.#setMode({ brush: { side: "top", king: false } }, "set-done"),
      "set-done": () => this.#setMode({}, "set-up"),
      clear: () => this.#rearrange(new Map(), this.#turn),
      turn: () => this.#rearrange(this.#pieces, this.#turn === "top" ? "bottom" : "top"),
      play: () => this.#begin({ top: OWN, bottom: null }),
      watch: () => this.#begin({ top: OWN, bottom: byId("rival").value }),
      swap: () => this.#begin({ top: this.#players.bottom, bottom: this.#players.top }),
      "take-back": () => this.#takeBack(),
      "play-done": () => this.#setMode({}, "play"),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => this.#queue.add(action);
  }

  /** Another game or size starts afresh, unless it is the one that was on the board before a reload. */
  choose(choices) {
    return this.#queue.add(async () => {
      const { game, size, start, moves } = this.#memory.get("board") ?? {};
      const isSame = game === choices.game && size === choices.size;
      this.#choices = choices;
      if (!isSame) this.#players = this.#brush = null;
      if (!isSame || !(await this.#go(start, moves))) await this.#go(null, []);
    });
  }

  /** Shows a FEN, with a note under it and some arrows, as in `{ better: "9-13" }`. */
  show(fen, note = "", arrows = {}) {
    return this.#queue.add(async () => {
      this.#players = null;
      if (!(await this.#go(fen, [])) || !note) return;
      this.#note(note);
      this.#viewer.board.point(arrows);
    });
  }

  /** The script has changed, and will be inspected when the typing pauses. */
  outdate() {
    this.#findings.outdate(false);
  }

  inspect() {
    const file = this.#hooks.script();
    for (const id of ["play", "watch"]) byId(id).disabled = !file;
    if (!file) this.#findings.clear();
    else if (this.#position) this.#findings.inspect(file, this.#scene, (fault) => this.#hooks.onAnswer(file, fault));
  }

  get #scene() {
    return { choices: this.#choices, start: this.#game.start, moves: this.#game.moves.slice(0, this.#viewer.ply) };
  }

  get #turn() {
    return this.#viewer.turnAt(this.#viewer.ply);
  }

  get #pieces() {
    return piecesAfter(this.#viewer.board.geometry, this.#position.fen, []);
  }

  /** The moves that a click may make now. */
  get #legal() {
    return this.#players?.[this.#turn] ? [] : this.#position.legal;
  }

  /** Whether plylab took the position. If not, the board stays as it was, and says why. */
  async #go(start, moves, ply = moves.length) {
    this.#replies.cancel();
    const scene = { choices: this.#choices, start, moves: moves.slice(0, ply) };
    try {
      this.#position = await ask("position", { scene });
    } catch (error) {
      this.#note(error.message, "error");
      return false;
    }
    const { game, size } = this.#choices;
    this.#game = { start: this.#position.start, moves };
    this.#memory.set("board", { game, size, ...this.#game });
    this.#findings.outdate(true);
    this.#draw(ply);
    this.inspect();
    this.#reply();
    return true;
  }

  #browse() {
    const { ply } = this.#viewer;
    this.#findings.outdate(true);
    this.#queue.add(() => ply === this.#viewer.ply && this.#go(this.#game.start, this.#game.moves, ply));
  }

  async #play(move) {
    if (!this.#position.legal.includes(move)) return;
    await this.#go(this.#game.start, [...this.#scene.moves, move]);
  }

  #click(square) {
    this.#queue.add(() => {
      if (this.#brush) return this.#put(square);
      const move = this.#entry.choose(square, this.#legal);
      return move ? this.#play(move) : this.#offerSquares();
    });
  }

  /** A click on a piece like the brush's takes it away. */
  #put(square) {
    const [pieces, { side, king }] = [this.#pieces, this.#brush];
    const there = pieces.get(square);
    if (!side || (there?.side === side && there.king === king)) pieces.delete(square);
    else pieces.set(square, { side, king });
    return this.#rearrange(pieces, this.#turn);
  }

  #rearrange(pieces, turn) {
    const letter = (side) => this.#viewer.board.geometry.colour(side)[0];
    const list = (side) => [...pieces].filter(([, piece]) => piece.side === side).map(([at, { king }]) => (king ? "K" : "") + at);
    return this.#go([letter(turn), ...["top", "bottom"].map((side) => letter(side) + list(side))].join(":"), []);
  }

  #setMode({ brush = null, players = null }, focused) {
    [this.#brush, this.#players] = [brush, players];
    this.#replies.cancel();
    this.#draw(this.#viewer.ply);
    byId(focused)?.focus();
  }

  /** Plays on from the position on show, or from the start if that game is over. */
  #begin(players) {
    this.#setMode({ players }, "play-done");
    const [start, moves] = this.#position.ending ? [null, []] : [this.#game.start, this.#scene.moves];
    return this.#go(start, moves);
  }

  #takeBack() {
    const plies = this.#players[this.#turn] ? 1 : 2;
    return this.#go(this.#game.start, this.#scene.moves.slice(0, -plies));
  }

  /** Lets a script move, if it is its turn at the end of the game so far. */
  async #reply() {
    const [position, players, scene] = [this.#position, this.#players, this.#scene];
    const player = players?.[this.#turn];
    const file = player === OWN ? this.#hooks.script() : player && { name: player };
    if (!file || position.ending || scene.moves.length < this.#game.moves.length) return;
    const [found] = await Promise.all([this.#replies.ask("move", { file, scene }), pause(MOVE_MS)]);
    this.#queue.add(() => {
      if (!found || position !== this.#position || players !== this.#players) return null;
      if (!found.problem) return this.#play(found.line[0]);
      this.#setMode({});
      return this.#note(`${baseName(file.name)} failed: ${found.problem.message}`, "error");
    });
  }

  #draw(ply) {
    const [{ game, size }, { fen, ending, warnings }] = [this.#choices, this.#position];
    const focused = document.activeElement?.dataset.square;
    const plate = (side) => {
      const player = this.#players?.[side];
      const name = player === OWN ? (this.#hooks.script()?.name ?? "") : (player ?? (this.#players ? "You" : side));
      return { name, short: baseName(name) };
    };
    this.#viewer.show({ kind: game, size, ...this.#game, opening: 0, top: plate("top"), bottom: plate("bottom") }, ply);
    const { board } = this.#viewer;
    this.#entry = new MoveEntry();
    this.#offerSquares();
    board.mark({ hinted: [] });
    board.point({});
    // A new start is drawn on a new board.
    if (focused && document.activeElement === document.body) board.node.querySelector(`[data-square="${focused}"]`)?.focus();
    byId("fen").value = fen;
    showOnly(this.#brush ? "setting" : this.#players ? "playing" : "idle", ["idle", "setting", "playing"]);
    byId("take-back").hidden = Boolean(this.#players?.top && this.#players.bottom);
    byId("turn").textContent = `${board.geometry.colour(this.#turn)} to move`;
    if (this.#brush) this.#offerBrushes();
    this.#note(warnings[0] ?? this.#advice(ending));
  }

  #advice(ending) {
    if (this.#brush) return "Click a square to put the chosen piece on it, or to take it off.";
    if (ending) return ending;
    const duty = this.#position.legal.every((move) => move.includes("x")) ? ", with a capture to make" : "";
    if (!this.#players) return `${this.#viewer.board.geometry.colour(this.#turn)} to move${duty}. Click a piece, or a move below.`;
    if (!this.#players[this.#turn]) return `Your move${duty}.`;
    return this.#viewer.ply < this.#game.moves.length ? "Paused. Go to the end to play on." : "Thinking…";
  }

  #offerSquares() {
    const { board } = this.#viewer;
    const [path, next] = [this.#entry.path, this.#brush ? [] : this.#entry.next(this.#legal)];
    board.mark({ chosen: path, target: path.length > 0 ? next : [], movable: this.#players && path.length === 0 ? next : [] });
    board.offer(this.#brush ? board.geometry.places.map((_, index) => index + 1) : [...next, ...path]);
  }

  #offerBrushes() {
    const { geometry } = this.#viewer.board;
    const kinds = ["top", "bottom"].flatMap((side) => [false, true].map((king) => ({ side, king })));
    const brushes = [...kinds.filter(({ king }) => !king || geometry.game.kings), { side: null, king: false }];
    const button = ({ side, king }) => {
      const title = side ? `${geometry.colour(side)} ${king ? "king" : "man"}` : "Empty square";
      const disc = element("span", { className: `disc ${geometry.colour(side).toLowerCase()}` }, king ? "K" : "");
      const checked = side === this.#brush.side && king === this.#brush.king;
      const radio = element("input", { type: "radio", name: "brush", checked, onchange: () => (this.#brush = { side, king }) });
      radio.setAttribute("aria-label", title);
      return element("label", { title }, radio, side ? disc : "✕");
    };
    if (!byId("brushes").contains(document.activeElement)) byId("brushes").replaceChildren(...brushes.map(button));
  }

  #note(text, className = "") {
    Object.assign(byId("board-note"), { className, title: text }).replaceChildren(...prose(text));
  }
}
