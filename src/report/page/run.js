// The run that is embedded in the page, and what its filters ask of a game.

/** @import { EmbeddedRun, GameTotal, PackedMove } from "report/types.js" */
/** @import { Cell, MoveView } from "viewer/types.js" */

/**
 * What the filters see of a game, or of a total of games like it.
 * @typedef {Pick<GameTotal, "variant" | "players" | "forfeit"> & { result?: GameTotal["result"], isJudged?: boolean }} Kind
 */
/** @typedef {ReturnType<typeof unpackGames>[number]} ListedGame */
/** The value of each filter, which is empty for "Any". @typedef {Record<"variant" | "player" | "opponent" | "result", string>} Choices */

/** @type {Record<string, { label: string, test: (game: Kind, player: number) => boolean }>} */
export const RESULTS = {
  won: { label: "Won", test: (game, player) => game.result === (game.players[0] === player ? "top" : "bottom") },
  lost: { label: "Lost", test: (game, player) => game.result === (game.players[0] === player ? "bottom" : "top") },
  draw: { label: "Drawn", test: (game) => game.result === "draw" },
  top: { label: "Top side won", test: (game) => game.result === "top" },
  bottom: { label: "Bottom side won", test: (game) => game.result === "bottom" },
  forfeit: { label: "Forfeited", test: (game) => game.forfeit },
  judged: { label: "Analysed", test: (game) => game.isJudged === true },
};

/**
 * @param {Kind} game
 * @param {Choices} choices
 */
export function matches(game, { variant, player, opponent, result }) {
  const plays = (/** @type {string} */ choice) => choice === "" || game.players.includes(Number(choice));
  return (
    (variant === "" || game.variant === Number(variant)) &&
    plays(player) &&
    plays(opponent) &&
    (result === "" || RESULTS[result].test(game, Number(player)))
  );
}

/**
 * The games, as the viewer takes them.
 * @param {EmbeddedRun} run
 */
export function unpackGames(run) {
  const moves = run.moves.map(unpackMove);
  return run.games.map((game) => ({
    ...game,
    label: run.variants[game.variant].label,
    board: run.boards[run.variants[game.variant].board],
    moves: game.moves.map((place) => moves[place]),
    top: run.players[game.players[0]],
    bottom: run.players[game.players[1]],
    result: game.end ? (game.end.winner ?? /** @type {const} */ ("draw")) : undefined,
    forfeit: game.end?.forfeit ?? false,
    isJudged: game.judged.length > 0,
  }));
}

/**
 * @param {PackedMove} packed
 * @returns {MoveView}
 */
function unpackMove([text, path, squares, cells, isCapture]) {
  /** @type {MoveView["changes"]} */
  const changes = squares.map((square, index) => [square, /** @type {Cell} */ (cells[index])]);
  return { text, path, changes, is_capture: isCapture === 1 };
}
