/* global Review, Viewer, byId, counted, describeEnd, element, gameLine */
// The report's games: their filters, their list, and links to any position in them.

const run = JSON.parse(byId("run").textContent);
const viewer = new Viewer({ onDraw: describeGame, onBrowse: keepInAddress });
const review = new Review(viewer);
const list = byId("game-list");
const filters = Object.fromEntries(
  ["variant", "player", "opponent", "result"].map((name) => [name, byId(`${name}-filter`)]),
);

const games = run.games.map((game) => ({
  ...run.variants[game.variant],
  ...game,
  moves: game.moves.split(" ").filter(Boolean),
  top: run.players[game.players[0]],
  bottom: run.players[game.players[1]],
}));

/** The results that can be asked for. Those of a player need one to be chosen. */
function results() {
  const player = filters.player.value;
  const won = ({ players, result }) => players[result === "top" ? 0 : 1] === Number(player);
  const own = {
    won: ["Won", (game) => game.result !== "draw" && won(game)],
    lost: ["Lost", (game) => game.result !== "draw" && !won(game)],
  };
  return {
    ...(player === "" ? {} : own),
    draw: ["Drawn", (game) => game.result === "draw"],
    top: ["Top side won", (game) => game.result === "top"],
    bottom: ["Bottom side won", (game) => game.result === "bottom"],
    forfeit: ["Forfeited", (game) => game.forfeit],
    ...(games.some((game) => game.judged) ? { judged: ["Analysed", (game) => game.judged] } : {}),
  };
}

/** Fills a filter with `[value, label]` pairs, keeping its choice if that is still offered. */
function offer(filter, choices) {
  const chosen = filter.value;
  const options = [["", "Any"], ...choices].map(([value, label]) =>
    element("option", { value, selected: String(value) === chosen }, label),
  );
  filter.replaceChildren(...options);
}

/** Whether a game, or a total of games like it, passes the filters. */
function matches(game) {
  const { variant, player, opponent, result } = filters;
  const plays = (filter) => filter.value === "" || game.players.includes(Number(filter.value));
  return (
    (variant.value === "" || game.variant === Number(variant.value)) &&
    plays(player) &&
    plays(opponent) &&
    (result.value === "" || results()[result.value][1](game))
  );
}

function describeMatches(embedded) {
  if (!run.totals || filters.result.value === "judged") return `${counted(embedded, "game")} on this page`;
  const played = run.totals.filter(matches).reduce((sum, total) => sum + total.games, 0);
  const share = played > embedded ? `, ${embedded.toLocaleString("en")} of them on this page` : "";
  return counted(played, "game") + share;
}

function listGames() {
  const names = [...run.players.map((player) => player.short).entries()];
  offer(filters.variant, [...run.variants.map((variant) => variant.label).entries()]);
  offer(filters.player, names);
  offer(filters.opponent, names.filter(([id]) => String(id) !== filters.player.value));
  offer(filters.result, Object.entries(results()).map(([value, [label]]) => [value, label]));
  const found = games.filter(matches);
  const entry = (game) => element("option", { value: game.number }, gameLine(game, game));
  list.replaceChildren(...found.map(entry));
  byId("matching").textContent = describeMatches(found.length);
  byId("browser").hidden = found.length === 0;
  if (found.length > 0) viewer.show(found.includes(viewer.game) ? viewer.game : found[0], 0);
}

function describeGame() {
  const { game, otherPosition, ply } = viewer;
  list.value = game.number;
  review.draw();
  byId("game-title").textContent = `Game ${game.number}${game.label && `, ${game.label}`}`;
  byId("ending").textContent = describeEnd(game, game);
  byId("detail").textContent = game.detail;
  byId("missing").textContent = "";
  byId("link").href = `#game=${game.number}&ply=${otherPosition ? "failure" : ply}`;
  byId("failure").hidden = !game.failed_on;
  byId("failure").textContent = otherPosition ? "Back to the game" : "Show that position";
}

function keepInAddress() {
  try {
    history.replaceState(null, "", byId("link").href);
  } catch {
    // Browsers refuse when a held key steps too fast. The link beside the board is still right.
  }
}

/** `ply` is a number, or "failure" for the position in which the game was forfeited. */
function showGame(number, ply) {
  const game = games.find((known) => known.number === number);
  if (!game) {
    const why = number >= 1 && number <= run.last_game ? "is not on this page; see games.csv" : "does not exist";
    byId("missing").textContent = `Game ${number} ${why}.`;
    return;
  }
  if (!matches(game)) {
    for (const filter of Object.values(filters)) filter.value = "";
    listGames();
  }
  viewer.show(game, ply === "failure" ? Infinity : Math.trunc(ply) || 0);
  if (ply === "failure" && game.failed_on) viewer.showPosition(game.failed_on, "Where it failed");
  keepInAddress();
}

function followLink(hash) {
  const link = new URLSearchParams(hash.slice(1));
  if (!link.has("game")) return;
  showGame(Number(link.get("game")), link.get("ply"));
  byId("games").scrollIntoView();
  byId("games").focus({ preventScroll: true });
}

/** After a filter is used with the mouse, the arrow keys go to the list of games. */
function listenTo(filter) {
  let byKeyboard = false;
  filter.addEventListener("keydown", () => (byKeyboard = true));
  filter.addEventListener("pointerdown", () => (byKeyboard = false));
  filter.addEventListener("change", () => {
    listGames();
    if (list.length === 0) return;
    keepInAddress();
    if (!byKeyboard) list.focus({ preventScroll: true });
  });
}

byId("stage").append(viewer.stage);
byId("side").append(viewer.controls, viewer.moves, viewer.fen);
byId("review").append(review.comment, review.graph);
byId("games").addEventListener("keydown", (event) => {
  viewer.press(event);
  if (event.key === "n" && !event.target.matches("input, .filters select")) review.nextMistake();
});
list.addEventListener("change", () => showGame(Number(list.value), 0));
Object.values(filters).forEach(listenTo);
byId("failure").addEventListener("click", () => {
  showGame(viewer.game.number, viewer.otherPosition ? Infinity : "failure");
});
byId("game-number").addEventListener("change", ({ target }) => {
  if (target.value !== "") showGame(Number(target.value), 0);
});
byId("game-number").addEventListener("keyup", ({ key }) => key === "Enter" && list.focus({ preventScroll: true }));
// A link to the present address fires no `hashchange`.
for (const link of document.querySelectorAll("[data-game]")) {
  link.addEventListener("click", () => followLink(link.hash));
}
addEventListener("hashchange", () => followLink(location.hash));
listGames();
// With an analysis, the page opens on the games that it judged.
if ("judged" in results()) filters.result.value = "judged";
listGames();
followLink(location.hash);
