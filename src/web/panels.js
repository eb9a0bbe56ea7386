/* global element, gameLine */
// The panels beside the live board.

const LOG_LINES = 500;

function row(className, { name, short = name }, value) {
  return element("tr", { className }, element("th", { title: name }, short), element("td", {}, value));
}

/** With three decimals, or three figures if it is small, so that only zero reads as 0. */
function signed(value) {
  if (value === null) return "–";
  const size = Math.abs(value);
  const digits = size < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 3 };
  const notation = size !== 0 && (size < 1e-6 || size >= 1e12) ? "scientific" : "standard";
  return value.toLocaleString("en", { signDisplay: "exceptZero", notation, ...digits }).replaceAll("-", "−");
}

export function scoreRows(score) {
  const spell = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : String(points));
  return score.map(({ player, points }) => row("", player, spell(points)));
}

export function leftOutEntries(leftOut) {
  return leftOut.map(({ player, why, error }) => {
    const summary = element("summary", { title: player.name }, `${player.short} was left out: ${why}`);
    return element("details", {}, summary, element("pre", {}, error));
  });
}

/** Lists every game with its result, except that of the one game that is still `toBeSeen`. */
export function listGames(list, games, toBeSeen) {
  games.forEach((game, index) => {
    const option = list.options[index] ?? list.appendChild(element("option", {}));
    const line = gameLine(game, game === toBeSeen ? null : game.end);
    if (option.textContent !== line) option.textContent = line;
  });
  list.hidden = games.length < 2;
}

/** What each side made of the last position that it moved from. People and bots give no value. */
export function thoughtCards(viewer) {
  return ["top", "bottom"].flatMap((side) => {
    const index = viewer.ply - (viewer.turnAt(viewer.ply) === side ? 2 : 1);
    const thought = viewer.game.thoughts[index];
    if (!thought || (thought.value === null && thought.depth === null)) return [];
    const heading = element("h2", {}, `${viewer.game[side].short}, before ${viewer.game.moves[index]}`);
    const terms = thought.terms.map(([name, value]) => row("term", { name }, signed(value)));
    const table = element("table", {}, row("total", { name: "Value" }, signed(thought.value)), ...terms);
    const search = element("p", { className: "faint" }, describeSearch(thought));
    return element("section", {}, heading, table, search);
  });
}

function describeSearch({ depth, expects, win_in: winIn, time }) {
  if (depth === null) return "The only move";
  const ending = `${winIn > 0 ? "wins" : "loses"} in ${Math.abs(winIn)}`;
  return `Depth ${depth}, ${time}: ${winIn === null ? `expects ${signed(expects)}` : ending}`;
}

/** The log up to the ply on show. At the last ply that includes a turn that brought no move. */
export class LogPanel {
  #node;
  #shown = {};

  constructor(node) {
    this.#node = node;
  }

  /** It scrolls to the newest line, unless the reader has scrolled up and the board stands still. */
  show({ game, ply }) {
    const entries = game.log.filter((entry) => entry.ply <= ply || ply === game.moves.length);
    const hasMoved = game !== this.#shown.game || ply !== this.#shown.ply;
    if (!hasMoved && entries.length === this.#shown.count) return;
    this.#shown = { game, ply, count: entries.length };
    const node = this.#node;
    const wasAtEnd = node.scrollHeight - node.scrollTop - node.clientHeight < 4;
    const lines = entries.slice(-LOG_LINES).map((entry) => {
      const who = element("span", { className: "faint" }, `${entry.ply} ${game[entry.side].short}: `);
      return element("div", {}, who, entry.line);
    });
    node.replaceChildren(...lines);
    if (hasMoved || wasAtEnd) node.scrollTop = node.scrollHeight;
  }
}
