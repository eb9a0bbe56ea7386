// Moves and games on the board beside the code. plylab plays the games: the page says only who is to play on.

import { Queue, follow } from "app/core/follow.js";
import { call, messageOf } from "app/core/server.js";
import { boardOf, presentPosition, sceneOf, withBoard, withLine, withMove } from "app/workbench/board.js";
import { choicesOf } from "app/workbench/state.js";
/** @import { GamesUpdate } from "app/types.js" */
/** @import { Players, Remark } from "app/workbench/board.js" */
/** @import { Bench } from "app/workbench/state.js" */

/**
 * Has plylab play on whenever a game is on and its last position is on show. So stepping back pauses it, and a
 * reload or a new depth does not end it. A script plays with its last text that worked.
 * @param {Bench} bench
 */
export function followGame(bench) {
  const requests = new Queue();
  let games = 0;
  follow(bench, {
    input: (state) => {
      const { players, round, ply, line } = boardOf(state);
      const seat = (/** @type {string | null} */ name) =>
        name ? { name, text: state.workingTexts[name] ?? null } : null;
      const isOn = players && ply === line.moves.length && !state.isSettingUp;
      const game = isOn ? { top: seat(players.top), bottom: seat(players.bottom), round, ...choicesOf(state) } : null;
      return { page: state.page, game };
    },
    work: async ({ page, game }, signal) => {
      const [hadGame, number, scene] = [bench.state.gameNumber > 0, game ? ++games : 0, sceneOf(bench.state)];
      bench.set({ gameNumber: number, play: null });
      await requests.add(async () => {
        if (!page) return;
        if (!game) return void (hadGame && (await call("stop_playing", { page })));
        if (signal.aborted) return;
        await call("play", { page, number, scene, top: game.top, bottom: game.bottom }).catch((error) => {
          if (!signal.aborted)
            bench.set({ ...withBoard(bench.state, { players: null }), boardError: messageOf(error) });
        });
      });
    },
  });
}

/**
 * Takes in the moves that plylab has played.
 * @param {Bench} bench
 * @param {GamesUpdate} update
 */
export function hearGame(bench, update) {
  if (update.latest?.number !== bench.state.gameNumber) return;
  const moves = update.latest.view.moves.map(({ text }) => text);
  const line = { ...boardOf(bench.state).line, moves };
  bench.set({ boards: withBoard(bench.state, { line, ply: moves.length }).boards, play: update });
}

/**
 * @param {Bench} bench
 * @param {string} text
 */
export async function makeMove(bench, text) {
  const { page, play } = bench.state;
  if (!page || !play?.asked) return bench.set(withBoard(bench.state, withMove(boardOf(bench.state), text)));
  await call("answer", { page, question: play.asked.id, reply: { kind: "move", text } }).finally(() => bench.set({}));
}

/**
 * Plays on from the position on show, or from the start if that game is over.
 * @param {Bench} bench
 * @param {Players} players
 */
export function beginGame(bench, players) {
  const [board, { start, moves }] = [boardOf(bench.state), sceneOf(bench.state)];
  const isOver = presentPosition(bench.state)?.legal.length === 0;
  const line = isOver ? { start: null, moves: [] } : { start, moves };
  bench.set(withBoard(bench.state, { ...withLine(board, line), players }));
}

/**
 * Puts a FEN on the board, or with null the usual start. If plylab refuses it, the board stays, and says why.
 * @param {Bench} bench
 * @param {string | null} start
 * @param {Remark | null} remark
 */
export async function setPosition(bench, start, remark = null) {
  const line = { start, moves: [] };
  try {
    await call("position", { scene: { choices: choicesOf(bench.state), ...line }, ply: 0 });
  } catch (error) {
    // Someone who has been clicking squares has typed no FEN.
    const message = messageOf(error);
    const plain = message.replace(/^bad FEN `[^`]*`/, "That position cannot be played");
    return bench.set({ boardError: bench.state.isSettingUp ? plain : message });
  }
  const board = { ...withLine(boardOf(bench.state), line), players: null, remark };
  bench.set({ ...withBoard(bench.state, board), isSettingUp: false, view: "write", pane: "board" });
}
