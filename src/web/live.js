/* global Connection, LogPanel, MoveEntry, Session, Viewer, byId, counted, describeEnd */
/* global leftOutEntries, listGames, scoreRows, squaresOf, thoughtCards */

/** Moves are shown no faster than this, however fast they are played. */
const MOVE_MS = 450;
const BETWEEN_GAMES_MS = 3000;

const session = new Session();
const connection = new Connection(session, takeInNews);
const viewer = new Viewer({ onDraw: drawn, onBrowse: browsed, onSquare: choose });
const entry = new MoveEntry();
const log = new LogPanel(byId("log"));
/** Whether the board moves on by itself. */
let following = true;
/** What is on show, and since when. */
let shown = { game: null, ply: 0, end: null, since: 0 };
/** The question to which Resign has been pressed once. */
let resigning = null;

const latestGame = () => session.games.at(-1);
const atEnd = () => viewer.ply === viewer.game.moves.length;
const isPresent = () => viewer.game === latestGame() && atEnd();
const awaitsPerson = () => ["ready", "move", "review"].includes(connection.question?.question);
/** A question about a game is put only with its position on the board. */
const question = () => (awaitsPerson() && !isPresent() ? null : connection.question);

function drawn() {
  const { game, ply } = viewer;
  if (game !== shown.game || ply !== shown.ply || game.end !== shown.end) {
    shown = { game, ply, end: game.end, since: performance.now() };
    entry.path = [];
  }
  render();
}

/** Stepping back pauses the board. Only stepping to the present of a game in play resumes it. */
function browsed(from) {
  following = (following && viewer.ply >= from) || (isPresent() && !viewer.game.end);
  render();
}

function showPresent() {
  viewer.show(latestGame(), Infinity);
}

/** A page that has only just opened goes straight to the present, as does one that is ending. */
function takeInNews() {
  if (session.games.length === 0) render();
  else if (!viewer.game || (following && session.error)) showPresent();
  else viewer.step(viewer.ply);
}

function advance() {
  const { question: kind, deadline } = connection.question ?? {};
  byId("clock").value = deadline ? `${Math.max(0, Math.ceil((deadline - Date.now()) / 1000))} s left` : "";
  if (!following || !viewer.game) return;
  const waited = performance.now() - shown.since;
  const next = session.games[session.games.indexOf(viewer.game) + 1];
  if (isPresent()) {
    if (kind === "ready" && !document.hidden) connection.reply({ reply: "accept" });
  } else if (deadline || (awaitsPerson() && next && (!atEnd() || waited >= BETWEEN_GAMES_MS))) {
    // A person is not kept waiting while others' games are replayed.
    showPresent();
  } else if (!atEnd()) {
    if (waited >= MOVE_MS) viewer.step(viewer.ply + 1);
  } else if (waited >= BETWEEN_GAMES_MS) {
    viewer.show(next, next.opening);
  }
}

function choose(square) {
  const text = entry.choose(square, question()?.legal ?? []);
  if (text) reply({ reply: "move", text });
  else render();
}

function reply(answer) {
  [entry.path, following, shown.since] = [[], true, -Infinity];
  connection.reply(answer);
}

function status() {
  const { game, ply, board } = viewer;
  if (!game) return session.closed ? "No game was played." : "Waiting for the first game…";
  if (atEnd() && game.end) return describeEnd(game, game.end);
  const turn = viewer.turnAt(ply);
  const { legal, hint } = connection.question ?? {};
  if (legal && game === latestGame() && !atEnd() && !following) return "It is still your move";
  if (!isPresent() || session.closed) return `${board.geometry.colour(turn)} to move`;
  if (!legal) return `${game[turn].short} is thinking…`;
  const forced = board.geometry.game.jumps && legal.every((move) => move.includes("x"));
  return `Your move, ${board.geometry.colour(turn)}${forced ? ": you must capture" : ""}${hint ? `. Try ${hint}` : ""}`;
}

function notice() {
  if (session.error) return `plylab has stopped: ${session.error}`;
  const stopped = session.closed ? "plylab has stopped; the games can still be stepped through." : "";
  const detail = viewer.game && atEnd() ? viewer.game.end?.detail : "";
  return [detail, connection.trouble || stopped].filter(Boolean).join("\n");
}

/** The label of each button that is to be shown. */
function offeredActions(asked) {
  if (asked?.question === "close") return { accept: "Stop plylab" };
  if (asked?.question === "review") return { undo: "Undo", accept: "Done" };
  if (asked && resigning === asked.id) return { confirm: "Yes, resign", cancel: "Play on" };
  if (!viewer.game || session.closed) return {};
  if (awaitsPerson() && !asked && !following) {
    const isMove = connection.question.question !== "review";
    const place = viewer.game === latestGame() ? "" : ` in game ${latestGame().number}`;
    return { present: `Go to your ${isMove ? "move" : "result"}${place}` };
  }
  // They stay through the opponent's turn, so that the keyboard keeps its place.
  const isPlaying = viewer.game.hasPerson && !viewer.game.end;
  return isPlaying ? { hint: "Hint", undo: "Undo", resign: "Resign" } : {};
}

function renderActions(asked) {
  const offered = offeredActions(asked);
  const hadFocus = byId("actions").contains(document.activeElement);
  for (const button of byId("actions").querySelectorAll("button")) {
    const { action } = button.dataset;
    const isOpen = action === "present" || (asked && (action !== "undo" || asked.can_undo !== false));
    button.hidden = !offered[action];
    button.textContent = offered[action] ?? "";
    button.ariaDisabled = String(!isOpen);
  }
  const first = byId("actions").querySelector("button:not([hidden], .risky)");
  if (hadFocus && !offered[document.activeElement.dataset.action]) first?.focus();
}

function act(action) {
  resigning = action === "resign" ? question().id : null;
  if (action === "present") {
    following = true;
    showPresent();
  } else if (action === "resign" || action === "cancel") {
    render();
  } else {
    reply({ reply: action === "confirm" ? "resign" : action });
  }
}

function renderGame(asked) {
  const { game, board } = viewer;
  const [path, next] = [entry.path, entry.next(asked?.legal ?? [])];
  const hinted = asked?.hint && !path.length ? squaresOf(asked.hint) : [];
  board.mark({ movable: path.length ? [] : next, target: path.length ? next : [], chosen: path, hinted });
  board.offer(next);
  byId("title").textContent = game.title;
  byId("follow").textContent = following ? "Pause" : "Play";
  listGames(byId("games"), session.games, following && !atEnd() ? game : null);
  byId("games").selectedIndex = session.games.indexOf(game);
  // The score keeps pace with the board, so as not to give away a result.
  const finished = session.games.slice(0, session.games.indexOf(game) + (atEnd() && game.end ? 1 : 0));
  const planned = session.planned ? ` after ${finished.length} of ${counted(session.planned, "game")}` : "";
  byId("score-title").textContent = `Score${planned}`;
  byId("score").replaceChildren(...scoreRows(session.score(finished)));
  byId("thoughts").replaceChildren(...thoughtCards(viewer));
  // The room for cards stays once it is made, so that the panels do not jump at each new game.
  if (byId("thoughts").hasChildNodes()) byId("panels").classList.add("has-cards");
  log.show(viewer);
}

function render() {
  // Text that is set again loses its selection, and is read out again.
  for (const [id, text] of [["status", status()], ["detail", notice()]]) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  if (!byId("left-out").hasChildNodes()) byId("left-out").append(...leftOutEntries(session.leftOut));
  renderActions(question());
  document.body.classList.toggle("empty", !viewer.game);
  if (viewer.game) renderGame(question());
}

byId("stage").append(viewer.stage);
viewer.controls.lastChild.before(byId("follow"));
byId("record").append(viewer.moves, viewer.controls);
byId("follow").addEventListener("click", () => {
  following = !following;
  render();
});
byId("games").addEventListener("change", ({ target }) => {
  following = false;
  viewer.show(session.games[target.selectedIndex], 0);
});
for (const button of byId("actions").querySelectorAll("button")) {
  button.addEventListener("click", () => button.ariaDisabled === "true" || act(button.dataset.action));
}
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return viewer.press(event);
  entry.path = [];
  act("cancel");
});
setInterval(advance, 30);
connection.listen();
