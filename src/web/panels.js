/* global element */

const LOG_LINES = 500;

function row(className, name, value) {
  return element("tr", { className }, element("th", { title: name }, name), element("td", {}, value));
}

function signed(value) {
  const format = { signDisplay: "exceptZero", maximumFractionDigits: 3 };
  return value === null ? "–" : value.toLocaleString("en", format).replace("-", "−");
}

export function scoreRows(score) {
  const spell = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : String(points));
  return score.map(([name, points]) => row("", name, spell(points)));
}

/** What each side made of the last position that it moved from. People and bots give no value. */
export function thoughtCards(viewer) {
  return ["top", "bottom"].flatMap((side) => {
    const index = viewer.ply - (viewer.turnAt(viewer.ply) === side ? 2 : 1);
    const thought = viewer.game.thoughts[index];
    if (!thought || (thought.value === null && thought.depth === null)) return [];
    const heading = element("h2", {}, `${viewer.game[side]}, before ${viewer.game.moves[index]}`);
    const terms = thought.terms.map(([name, value]) => row("term", name, signed(value)));
    const table = element("table", {}, row("total", "Value", signed(thought.value)), ...terms);
    const search = element("p", { className: "faint" }, describeSearch(thought));
    return element("section", {}, heading, table, search);
  });
}

function describeSearch({ depth, expects, win_in: winIn, time }) {
  if (depth === null) return "The only move";
  const ending = `${winIn > 0 ? "wins" : "loses"} in ${Math.abs(winIn)}`;
  return `Depth ${depth}, ${time}: ${winIn === null ? `expects ${signed(expects)}` : ending}`;
}

/** The log up to the ply on show, with the refusals of the move that comes next. */
export function logLines(viewer) {
  const { game, ply } = viewer;
  const upTo = ply === game.moves.length ? Infinity : ply;
  const shown = game.log.filter((entry) => entry.ply <= upTo).slice(-LOG_LINES);
  return shown.map((entry) => {
    const who = `${entry.ply} ${game[viewer.turnAt(entry.ply - 1)]}: `;
    return element("div", {}, element("span", { className: "faint" }, who), entry.line);
  });
}
