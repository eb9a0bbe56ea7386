/* global Viewer, describeEnd, element */

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const viewer = new Viewer();
const list = byId("game-list");
const filters = Object.fromEntries(
  ["variant", "player", "opponent", "result"].map((name) => [name, byId(`${name}-filter`)]),
);

const games = run.games.map((game) => ({
  ...run.variants[game.variant],
  ...game,
  top: run.names[game.players[0]],
  bottom: run.names[game.players[1]],
  winner: game.players[["top", "bottom"].indexOf(game.result)],
}));

/** The results that can be asked for. Those of a player need one to be chosen. */
function results() {
  const player = filters.player.value;
  const own = {
    won: ["Won", (game) => game.winner === Number(player)],
    lost: ["Lost", (game) => game.result !== "draw" && game.winner !== Number(player)],
  };
  return {
    ...(player === "" ? {} : own),
    draw: ["Drawn", (game) => game.result === "draw"],
    top: ["Top side won", (game) => game.result === "top"],
    bottom: ["Bottom side won", (game) => game.result === "bottom"],
    forfeit: ["Forfeited", (game) => game.forfeit],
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

function listGames() {
  const others = [...run.names.entries()].filter(([id]) => String(id) !== filters.player.value);
  offer(filters.opponent, others);
  offer(filters.result, Object.entries(results()).map(([value, [label]]) => [value, label]));
  const found = games.filter(matches);
  list.replaceChildren(...found.map(listEntry));
  byId("matching").textContent = `${found.length} game${found.length === 1 ? "" : "s"}`;
  byId("browser").hidden = found.length === 0;
  if (found.length > 0) showGame(found[0].number, 0);
}

function listEntry({ number, top, bottom, result }) {
  const score = { top: "1–0", bottom: "0–1", draw: "½–½" }[result];
  const text = `${number}. ${top} ${score} ${bottom}`;
  return element("option", { value: number, title: text }, text);
}

function showGame(number, ply) {
  const game = games.find((known) => known.number === number);
  list.value = number;
  byId("ending").textContent = `${describeEnd(game)}${game.name && ` (${game.name})`}`;
  byId("detail").textContent = game.detail;
  viewer.show({ ...game, moves: game.moves.split(" ").filter(Boolean) }, ply);
}

/** Shows the position in which a listed failure happened. */
function showFailure(number) {
  for (const filter of Object.values(filters)) filter.value = "";
  listGames();
  showGame(number, Infinity);
}

byId("stage").append(viewer.stage);
byId("side").append(viewer.controls, viewer.moves);
byId("games").addEventListener("keydown", (event) => viewer.press(event));
list.addEventListener("change", () => showGame(Number(list.value), 0));
for (const filter of Object.values(filters)) filter.addEventListener("change", listGames);
for (const link of document.querySelectorAll("[data-game]")) {
  link.addEventListener("click", () => showFailure(Number(link.dataset.game)));
}
offer(filters.variant, [...run.variants.map((variant) => variant.name).entries()]);
offer(filters.player, [...run.names.entries()]);
listGames();
