// How games ended, in words.

import { otherSide } from "viewer/position.js";

/** @import { GameView, Side } from "viewer/types.js" */

/**
 * "mine wins: example cannot move." If the reader played a side, "You win: White cannot move."
 * @param {Pick<GameView, "board" | "top" | "bottom" | "end"> & { you?: Side }} game
 */
export function describeEnd(game) {
  if (!game.end) return "";
  const { winner, cause, blames_loser: blamesLoser } = game.end;
  if (!winner) return cause ? `Drawn ${cause}.` : "Drawn.";
  const loser = otherSide(winner);
  const result = game.you ? `You ${game.you === winner ? "win" : "lose"}` : `${game[winner].short} wins`;
  if (!cause) return `${result}.`;
  const goesByColour = game.you || game.top.short === game.bottom.short;
  const blamed = goesByColour ? game.board[loser].colour : game[loser].short;
  return `${result}: ${blamesLoser ? `${blamed} ` : ""}${cause}.`;
}

/**
 * A game in a list, such as "7. mine 1–0 example".
 * @param {number} number
 * @param {Pick<GameView, "top" | "bottom" | "end">} game
 */
export function gameLine(number, { top, bottom, end }) {
  const score = end ? { top: "1–0", bottom: "0–1", draw: "½–½" }[end.winner ?? "draw"] : "v";
  return `${number}. ${top.short} ${score} ${bottom.short}${end?.forfeit ? " (forfeit)" : ""}`;
}
