// The panels beside the live board.

import { h } from "app/core/html.js";
import { outlook } from "app/core/words.js";
import { isAtEnd } from "app/live/state.js";
import { counted, signedFigure } from "viewer/numbers.js";
import { SIDES, positionAt } from "viewer/position.js";
/** @import { State } from "app/live/state.js" */
/** @import { MoveNotes, ShownGame } from "app/types.js" */

const LOG_LINES = 500;
/** With more players than this, the table is what the screen is for. */
const FEW_PLAYERS = 8;

/** @param {State} state */
export const isClass = ({ roster }) => roster.players.length > FEW_PLAYERS;

/**
 * The table keeps pace with the board, so as not to give away a result.
 * @param {State} state
 * @param {ShownGame} game
 */
export function standingsPanel(state, game) {
  const { players, planned, left_out: leftOut } = state.roster;
  const isOver = isAtEnd(state) && game.view.end;
  const played = game.index + (isOver ? 1 : 0);
  const rows = (isOver ? game.table_after : game.table_before).map(({ player, points }, place) => {
    const { name, short } = players[player];
    const isPlaying = name === game.view.top.name || name === game.view.bottom.name;
    return h(
      "li",
      { className: isPlaying && players.length > 2 ? "playing" : "" },
      h("span", { className: "rank" }, played > 0 ? `${place + 1}` : ""),
      h("span", { className: "name", title: name }, short),
      h("b", {}, points % 1 ? `${Math.floor(points) || ""}½` : `${points}`),
    );
  });
  // The style sheet sizes the type so that these rows and columns fill the panel.
  const columns = Math.ceil(players.length / (isClass(state) ? Math.ceil(Math.sqrt(players.length * 8)) : 4));
  const longest = Math.max(8, ...players.map(({ short }) => short.length));
  const style = `--rows: ${Math.ceil(players.length / columns)}; --columns: ${columns}; --letters: ${longest}`;
  return h(
    "section",
    { id: "standings" },
    h("h2", {}, planned ? `Score after ${played} of ${counted(planned, "game")}` : "Score"),
    h("div", { id: "table" }, h("ol", { id: "score", style }, rows)),
    h(
      "div",
      { id: "left-out" },
      leftOut.map(({ player, why, error }) =>
        h(
          "details",
          {},
          h("summary", { title: player.name }, `${player.short} was left out: ${why}`),
          h("pre", {}, error),
        ),
      ),
    ),
  );
}

/**
 * What each side made of the last position that it moved from. People and bots give no value.
 * @param {ShownGame} game
 * @param {number} ply
 */
export function thoughtCards({ view, thoughts }, ply) {
  /** @type {(className: string, name: string, value: number | null) => ReturnType<typeof h>} */
  const row = (className, name, value) =>
    h("tr", { className }, h("th", {}, name), h("td", {}, value === null ? "–" : signedFigure(value)));
  return SIDES.flatMap((side) => {
    const index = ply - (positionAt(view, ply).turn === side ? 2 : 1);
    const thought = thoughts[index];
    if (!thought || (thought.value === null && thought.depth === null)) return [];
    return h(
      "section",
      {},
      h("h2", {}, `${view[side].short}, before ${view.moves[index].text}`),
      h(
        "table",
        {},
        row("total", "Value", thought.value),
        thought.terms.map(([name, value]) => row("part", name, value)),
      ),
      h("p", { className: "faint" }, describeSearch(thought)),
    );
  });
}

/** @param {MoveNotes} notes */
function describeSearch({ depth, expects, win_in: winIn, time }) {
  return depth === null
    ? "The only move"
    : `Depth ${depth}, ${time}: ${winIn === null ? "expects " : ""}${outlook(expects, winIn)}`;
}

/**
 * The log up to a ply. At the last ply that includes a turn that brought no move.
 * @param {ShownGame} game
 * @param {number} ply
 */
export function logLines({ view, log }, ply) {
  const lines = log.filter((line) => line.ply <= ply || ply === view.moves.length).slice(-LOG_LINES);
  return lines.map((line) =>
    h("div", {}, h("span", { className: "faint" }, `${line.ply} ${view[line.side].short}: `), line.text),
  );
}
