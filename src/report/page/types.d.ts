// Generated from the Rust types by `UPDATE_TYPES=1 cargo test types`.
import type { BoardView, ClockView, EndingView, EntryStyle, JudgedView, Look, PieceShape, PlayerView, PositionView, Side, SideView, SquareView, TimingView } from "viewer/types.js";

export type EmbeddedGame = { number: number, variant: number,
/**
 * Top, then bottom.
 */
players: [number, number], start: PositionView,
/**
 * Places in the run's `moves`.
 */
moves: Array<number>, opening: number, end: EndingView | null, detail: string,
/**
 * The position that a script failed on.
 */
failed_on: PositionView | null, judged: Array<JudgedView>, timing: TimingView | null, };

export type EmbeddedRun = { players: Array<PlayerView>, boards: Array<BoardView>, variants: Array<EmbeddedVariant>, moves: Array<PackedMove>, games: Array<EmbeddedGame>,
/**
 * Counts of all the games that were played, unless there are too many pairings.
 */
totals: Array<GameTotal> | null,
/**
 * No game has a higher number.
 */
last_game: number, };

export type EmbeddedVariant = { label: string,
/**
 * A place in `boards`.
 */
board: number, };

/**
 * How many games had these players and this result.
 */
export type GameTotal = { variant: number, players: [number, number], result: "top" | "bottom" | "draw", forfeit: boolean, games: number, };

/**
 * A `MoveView` without its keys: its text, its path, the squares that it changes, their cells,
 * and 1 for a capture.
 */
export type PackedMove = [string, Array<number>, Array<number>, string, number];
