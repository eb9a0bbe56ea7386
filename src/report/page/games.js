// The report's games: their filters, their list, and links to any position in them.

import { RESULTS, matches, unpackGames } from "report/run.js";
import { byId, comesFrom, element, findAll } from "viewer/dom.js";
import { counted } from "viewer/numbers.js";
import { describeEnd, gameLine } from "viewer/results.js";
import { Review } from "viewer/review.js";
import { Viewer } from "viewer/viewer.js";

/** @import { EmbeddedRun } from "report/types.js" */

/** @type {EmbeddedRun} */
const run = JSON.parse(byId("run").textContent);
const games = unpackGames(run);
const hasAnalysis = games.some((game) => game.isJudged);
const viewer = new Viewer({ onDraw: describeGame, onBrowse: keepInAddress });
const review = new Review(viewer);
const list = byId("game-list", HTMLSelectElement);
const link = byId("link", HTMLAnchorElement);
const numberField = byId("game-number", HTMLInputElement);
const filters = {
  variant: byId("variant-filter", HTMLSelectElement),
  player: byId("player-filter", HTMLSelectElement),
  opponent: byId("opponent-filter", HTMLSelectElement),
  result: byId("result-filter", HTMLSelectElement),
};

const shownGame = () => games.find((game) => game === viewer.game);

function choices() {
  const { variant, player, opponent, result } = filters;
  return { variant: variant.value, player: player.value, opponent: opponent.value, result: result.value };
}

/**
 * Fills a filter, keeping its choice if that is still offered.
 * @param {HTMLSelectElement} filter
 * @param {string[][]} offered Each is a value and its label.
 */
function offer(filter, offered) {
  const chosen = filter.value;
  const options = [["", "Any"], ...offered].map(([value, label]) =>
    element("option", { value, selected: value === chosen }, label),
  );
  filter.replaceChildren(...options);
}

function fillFilters() {
  const player = filters.player.value;
  const variants = run.variants.map(({ label }, id) => [String(id), label]);
  const players = run.players.map(({ short }, id) => [String(id), short]);
  const opponents = players.filter(([id]) => id !== player);
  const unfit = [...(player === "" ? ["won", "lost"] : []), ...(hasAnalysis ? [] : ["judged"])];
  const results = Object.entries(RESULTS).flatMap(([value, { label }]) =>
    unfit.includes(value) ? [] : [[value, label]],
  );
  offer(filters.variant, variants);
  offer(filters.player, players);
  offer(filters.opponent, opponents);
  offer(filters.result, results);
}

/** @param {number} embedded */
function describeMatches(embedded) {
  const chosen = choices();
  if (!run.totals || chosen.result === "judged") return `${counted(embedded, "game")} on this page`;
  const played = run.totals.filter((total) => matches(total, chosen)).reduce((sum, total) => sum + total.games, 0);
  const share = played > embedded ? `, ${embedded.toLocaleString("en")} of them on this page` : "";
  return counted(played, "game") + share;
}

function listGames() {
  fillFilters();
  const chosen = choices();
  const found = games.filter((game) => matches(game, chosen));
  const options = found.map((game) => element("option", { value: String(game.number) }, gameLine(game.number, game)));
  list.replaceChildren(...options);
  byId("matching").textContent = describeMatches(found.length);
  byId("browser").hidden = found.length === 0;
  if (found.length > 0) viewer.show(found.find((game) => game === viewer.game) ?? found[0], 0);
}

function describeGame() {
  const game = shownGame();
  if (!game) return;
  const { otherPosition, ply } = viewer;
  list.value = String(game.number);
  review.draw();
  link.href = `#game=${game.number}&ply=${otherPosition ? "failure" : ply}`;
  byId("game-title").textContent = `Game ${game.number}${game.label && `, ${game.label}`}`;
  byId("ending").textContent = describeEnd(game);
  byId("detail").textContent = game.detail;
  byId("missing").textContent = "";
  byId("failure").hidden = !game.failed_on;
  byId("failure").textContent = otherPosition ? "Back to the game" : "Show that position";
}

function keepInAddress() {
  try {
    history.replaceState(null, "", link.href);
  } catch {
    // Browsers refuse when a held key steps too fast. The link beside the board is still right.
  }
}

/**
 * @param {number} number
 * @param {number | "failure"} ply "failure" is the position in which the game was forfeited.
 */
function showGame(number, ply) {
  const game = games.find((known) => known.number === number);
  if (!game) {
    const why = number >= 1 && number <= run.last_game ? "is not on this page; see games.csv" : "does not exist";
    byId("missing").textContent = `Game ${number} ${why}.`;
    return;
  }
  if (!matches(game, choices())) {
    for (const filter of Object.values(filters)) filter.value = "";
    listGames();
  }
  viewer.show(game, ply === "failure" ? Infinity : ply);
  if (ply === "failure" && game.failed_on) viewer.showPosition(game.failed_on, "Where it failed");
  keepInAddress();
}

/** @param {string} hash */
function followLink(hash) {
  const asked = new URLSearchParams(hash.slice(1));
  if (!asked.has("game")) return;
  const ply = asked.get("ply");
  showGame(Number(asked.get("game")), ply === "failure" ? ply : Math.trunc(Number(ply)) || 0);
  byId("games").scrollIntoView();
  viewer.stage.scrollIntoView({ block: "nearest" });
  byId("games").focus({ preventScroll: true });
}

/**
 * After a filter is used with the mouse, the arrow keys go to the list of games.
 * @param {HTMLSelectElement} filter
 */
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
byId("browser").append(review.comment, review.graph);
byId("games").addEventListener("keydown", (event) => {
  viewer.press(event);
  // A layout without Latin letters has only the key's place to go by.
  const isN = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "n" : event.code === "KeyN";
  if (isN && !event.ctrlKey && !event.metaKey && !comesFrom(event, "input, .filters select")) review.nextMistake();
});
list.addEventListener("change", () => showGame(Number(list.value), 0));
Object.values(filters).forEach(listenTo);
byId("failure").addEventListener("click", () => {
  showGame(Number(list.value), viewer.otherPosition ? Infinity : "failure");
});
numberField.addEventListener("change", () => numberField.value !== "" && showGame(Number(numberField.value), 0));
numberField.addEventListener("keyup", ({ key }) => key === "Enter" && list.focus({ preventScroll: true }));
// A link to the present address fires no `hashchange`.
for (const anchor of findAll(document, "[data-game]", HTMLAnchorElement)) {
  anchor.addEventListener("click", () => followLink(anchor.hash));
}
addEventListener("hashchange", () => followLink(location.hash));
fillFilters();
// With an analysis, the page opens on the games that it judged.
if (hasAnalysis) filters.result.value = "judged";
listGames();
followLink(location.hash);
