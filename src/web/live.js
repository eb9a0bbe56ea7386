/* global Story, Viewer, describeEnd, element, logLines, scoreRows, squaresOf, thoughtCards */

/** Moves are shown no faster than this, however fast they are played. */
const MOVE_MS = 450;
const BETWEEN_GAMES_MS = 3000;

const byId = (id) => document.getElementById(id);
const story = new Story();
const viewer = new Viewer({ onStep: stepped, onSquare: choose });
/** Whether the board moves on by itself. Stepping back stops it. */
let following = true;
let lastStep = { game: null, ply: 0, time: 0 };
/** The squares clicked so far towards a move. */
let path = [];
let trouble = "";

const atEnd = () => viewer.ply === viewer.game.moves.length;
const isLatest = () => viewer.game === story.games.at(-1) && atEnd();
/** A question is put only with its position on the board. */
const question = () => (story.question?.question === "close" || isLatest() ? story.question : null);

function stepped() {
  const { game, ply } = viewer;
  if (game === lastStep.game && ply !== lastStep.ply) following = atEnd() || (following && ply > lastStep.ply);
  if (game !== lastStep.game || ply !== lastStep.ply) {
    lastStep = { game, ply, time: performance.now() };
    path = [];
  }
  render();
}

function advance() {
  if (!following || !viewer.game) return;
  const waited = performance.now() - lastStep.time;
  const next = story.games[story.games.indexOf(viewer.game) + 1];
  if (!atEnd() && waited >= MOVE_MS) viewer.step(viewer.ply + 1);
  else if (atEnd() && next && waited >= BETWEEN_GAMES_MS) viewer.show(next, next.opening);
}

/** The legal moves that begin with the squares clicked. */
function candidates() {
  const moves = (question()?.legal ?? []).map((text) => ({ text, squares: squaresOf(text) }));
  return moves.filter(({ squares }) => path.every((square, step) => squares[step] === square));
}

/** A jump is clicked square by square, or straight to its end if only one leads there. */
function choose(square) {
  const steps = candidates().filter(({ squares }) => squares[path.length] === square);
  const ends = candidates().filter(({ squares }) => squares.at(-1) === square);
  const whole = steps.find(({ squares }) => squares.length === path.length + 1);
  if (whole) return reply({ reply: "move", text: whole.text });
  if (steps.length > 0) {
    path.push(square);
  } else if (path.length > 0 && ends.length === 1 && square !== path[0]) {
    return reply({ reply: "move", text: ends[0].text });
  } else if (path.length > 0) {
    const [first] = path.splice(0);
    if (square !== first) return choose(square);
  }
  render();
}

async function reply(answer) {
  const asked = story.question;
  [story.question, path, following, trouble] = [null, [], true, ""];
  lastStep.time = -Infinity;
  render();
  const body = JSON.stringify({ id: asked.id, ...answer });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const response = await fetch("/reply", request).catch(() => null);
  if (response && !response.ok) trouble = await response.text();
  render();
}

function status() {
  const { game, ply } = viewer;
  const turn = viewer.turnAt(ply);
  const colour = viewer.board.geometry.colour(turn);
  if (atEnd() && game.end) return describeEnd({ ...game, ...game.end });
  if (!isLatest() || story.closed) return `${colour} to move`;
  const legal = question()?.legal;
  if (!legal) return `${game[turn]} is thinking…`;
  const forced = game.kind === "draughts" && legal.every((move) => move.includes("x"));
  return `Your move, ${colour}${forced ? ": you must capture" : ""}`;
}

function render() {
  const { game, board } = viewer;
  const asked = question();
  const next = candidates().map(({ squares }) => squares[path.length]);
  board.mark("movable", path.length ? [] : next);
  board.mark("target", path.length ? next : []);
  board.mark("chosen", path);
  board.mark("hinted", asked?.hint && !path.length ? squaresOf(asked.hint) : []);
  const stopped = story.closed ? "plylab has stopped; the games can still be stepped through." : "";
  byId("title").textContent = game.title;
  byId("status").textContent = status() + (asked?.hint ? `. Try ${asked.hint}` : "");
  byId("detail").textContent = trouble || (atEnd() && game.end?.detail) || stopped;
  byId("follow").textContent = following ? "Pause" : "Play";
  byId("games").selectedIndex = story.games.indexOf(game);
  renderActions(asked);
  renderPanels();
}

function renderActions(asked) {
  const offered = {
    move: { hint: "Hint", undo: "Undo", resign: "Resign" },
    review: { undo: "Undo", accept: "Done" },
    close: { accept: "Stop plylab" },
  }[asked?.question];
  for (const button of byId("actions").children) {
    const label = offered?.[button.dataset.reply];
    button.hidden = !label;
    button.textContent = label;
    button.disabled = button.dataset.reply === "undo" && asked?.can_undo === false;
  }
}

function renderPanels() {
  // The score keeps pace with the board, so as not to give away a result.
  const shown = story.games.slice(0, story.games.indexOf(viewer.game) + (atEnd() ? 1 : 0));
  byId("score").replaceChildren(...scoreRows(story.score((game) => shown.includes(game))));
  byId("thoughts").replaceChildren(...thoughtCards(viewer));
  byId("log").replaceChildren(...logLines(viewer));
  byId("log").scrollTop = byId("log").scrollHeight;
}

function listGames() {
  const list = byId("games");
  for (const { top, bottom } of story.games.slice(list.length)) {
    list.append(element("option", {}, `Game ${list.length + 1}: ${top} v ${bottom}`));
  }
  list.hidden = list.length < 2;
}

/** Takes in events. A page that has only just opened goes straight to the present. */
function hear(events) {
  events.forEach((event) => story.hear(event));
  listGames();
  if (story.games.length === 0) return;
  const latest = story.games.at(-1);
  if (viewer.game) viewer.show(viewer.game, viewer.ply);
  else viewer.show(latest, latest.moves.length);
}

async function listen() {
  for (let seen = 0; !story.closed; ) {
    const asked = fetch(`/events?seen=${seen}`).then((response) => response.json());
    const events = await asked.catch(() => [{ event: "closed" }]);
    seen += events.length;
    hear(events);
  }
}

byId("stage").append(viewer.stage);
viewer.controls.lastChild.before(byId("follow"));
byId("record").append(viewer.moves, viewer.controls);
byId("follow").addEventListener("click", () => {
  following = !following;
  if (viewer.game) render();
});
byId("games").addEventListener("change", ({ target }) => {
  following = false;
  viewer.show(story.games[target.selectedIndex], 0);
  target.blur();
});
for (const button of byId("actions").children) {
  button.addEventListener("click", () => reply({ reply: button.dataset.reply }));
}
document.addEventListener("keydown", (event) => viewer.press(event));
setInterval(advance, 30);
listen();
