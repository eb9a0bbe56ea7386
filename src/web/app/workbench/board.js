// The board beside the code, as state. Each game and size has its own, so choosing another loses nothing.

import { choicesOf } from "app/workbench/state.js";
/** @import { Scene } from "app/types.js" */
/** @import { State } from "app/workbench/state.js" */

/**
 * @typedef {{ start: string | null, moves: string[] }} Line A FEN, or null for the usual start, and the moves since.
 * @typedef {{ top: string | null, bottom: string | null }} Players Each is a script, or null for the user.
 * @typedef {{ text: string, worse?: { path: number[] } | null, better?: { path: number[] } | null }} Remark
 */

/**
 * @typedef {object} Board
 * @property {Line} line
 * @property {number} ply How many of its moves are on show.
 * @property {Line | null} earlier The last line whose moves were replaced, which can be brought back.
 * @property {Players | null} players While a game is on.
 * @property {number} round Counts the user's changes to the line, from each of which a game starts afresh.
 * @property {Remark | null} remark On a position that came from a run.
 */

/** @param {{ game: string, size: string | number }} choices */
export function boardKey({ game, size }) {
  return `${game} ${size}`;
}

/**
 * @param {string | null} start
 * @returns {Board}
 */
export function newBoard(start = null) {
  return { line: { start, moves: [] }, ply: 0, earlier: null, players: null, round: 0, remark: null };
}

/** @param {State} state */
export function boardOf(state) {
  return state.boards[boardKey(choicesOf(state))] ?? newBoard();
}

/**
 * The change to the state that gives its present board these values.
 * @param {State} state
 * @param {Partial<Board>} change
 * @returns {Partial<State>}
 */
export function withBoard(state, change) {
  const boards = { ...state.boards, [boardKey(choicesOf(state))]: { ...boardOf(state), ...change } };
  return { boards, boardError: "", typedFen: null };
}

/**
 * Goes to the end of another line. One that drops any of the old moves, or a set position, keeps them as `earlier`.
 * @param {Board} board
 * @param {Line} line
 * @returns {Board}
 */
export function withLine(board, line) {
  const old = board.line;
  const isEmpty = old.start === null && old.moves.length === 0;
  const goesOn = old.start === line.start && old.moves.every((move, index) => line.moves[index] === move);
  const earlier = isEmpty || goesOn ? board.earlier : old;
  return { ...board, line, ply: line.moves.length, earlier, round: board.round + 1, remark: null };
}

/**
 * Makes a move in the position on show. The line's own next move only steps along it.
 * @param {Board} board
 * @param {string} move
 */
export function withMove(board, move) {
  const { line, ply } = board;
  if (line.moves[ply] === move && !board.players) return { ...board, ply: ply + 1 };
  return withLine(board, { ...line, moves: [...line.moves.slice(0, ply), move] });
}

/**
 * The position on show, as plylab is told it.
 * @param {State} state
 * @returns {Scene}
 */
export function sceneOf(state) {
  const { line, ply } = boardOf(state);
  return { choices: choicesOf(state), start: line.start, moves: line.moves.slice(0, ply) };
}

/**
 * The whole line, which the depth has no bearing on.
 * @param {State} state
 * @returns {Scene}
 */
export function wholeScene(state) {
  return { choices: { ...choicesOf(state), depth: null }, ...boardOf(state).line };
}

/**
 * What plylab has said of the position on show, once it has.
 * @param {State} state
 */
export function presentPosition(state) {
  const { position } = state;
  const isPresent = position?.line === JSON.stringify(wholeScene(state)) && position.ply === boardOf(state).ply;
  return isPresent ? position.shown : null;
}
