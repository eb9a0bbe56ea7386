// Generated from the Rust types by `UPDATE_TYPES=1 cargo test types`.

/**
 * All that is needed to draw an empty board.
 */
export type BoardView = { rows: number, columns: number, look: Look, piece: PieceShape, entry: EntryStyle,
/**
 * The squares that are played on, from number 1.
 */
squares: Array<SquareView>,
/**
 * Written along the edges. A board with neither has its squares' names written on them.
 */
row_labels: Array<string>, column_labels: Array<string>, has_kings: boolean, first_mover: Side, top: SideView, bottom: SideView, };

/**
 * What is on a square: nothing, or the initial of a side, in upper case for a king.
 */
export type Cell = "." | "t" | "T" | "b" | "B";

export type ClockView = { bank_ms: number, increment_ms: number, };

export type EndingView = {
/**
 * Nobody, in a draw.
 */
winner: Side | null, forfeit: boolean,
/**
 * What follows "Drawn" or "wins:". It is empty if only the result is known.
 */
cause: string,
/**
 * Whether the cause needs the loser's name before it, as "has no pieces left" does.
 */
blames_loser: boolean, };

/**
 * How a person makes a move: with a piece, on a square, or anywhere in a column.
 */
export type EntryStyle = "from-to" | "place" | "drop";

export type GameView = { board: BoardView, start: PositionView, moves: Array<MoveView>,
/**
 * How many of the moves were given, rather than chosen.
 */
opening: number, top: PlayerView, bottom: PlayerView, end: EndingView | null, };

/**
 * What a judge made of one move.
 */
export type JudgedView = {
/**
 * Its place among the game's moves, from 1.
 */
ply: number, side: Side,
/**
 * The judge's choice, and its squares.
 */
best: string, best_path: Array<number>,
/**
 * The mover's expected score after the judge's move, and after its own.
 */
before: number, after: number,
/**
 * What the mover's own search made of the position.
 */
value: number | null, mark: "inaccuracy" | "mistake" | "blunder" | null,
/**
 * A sentence.
 */
cause: string | null, decided: "lost" | "let go" | null, };

export type Look = "chequered" | "felt" | "frame";

export type MoveView = { text: string,
/**
 * Every square that the piece stands on: one if it is placed, and none for a pass.
 */
path: Array<number>,
/**
 * Each square that it changes, and what is there afterwards.
 */
changes: Array<[number, Cell]>, is_capture: boolean, };

/**
 * A position with a caption, and perhaps the move that was made in it and a better one.
 */
export type PictureView = { caption: string, board: BoardView, position: PositionView, worse: MoveView | null, better: MoveView | null, };

export type PieceShape = "man" | "pawn" | "disc";

export type PlayerView = { name: string,
/**
 * The part of the name that tells it from the others.
 */
short: string, };

export type PositionView = {
/**
 * A `Cell` for each square, from number 1.
 */
cells: string, turn: Side, };

/**
 * A player, by its end of the board.
 */
export type Side = "top" | "bottom";

export type SideView = {
/**
 * What the notation calls the side.
 */
colour: string,
/**
 * The colour that its pieces are drawn in, if that is another.
 */
drawn_as: string | null,
/**
 * CSS colours: of a piece, of its outline, and of writing on it.
 */
fill: string, edge: string, ink: string, };

export type SquareView = { row: number, column: number, name: string, };

export type TimingView = {
/**
 * One for each move after the opening.
 */
move_ms: Array<number>, top: ClockView | null, bottom: ClockView | null,
/**
 * The side whose clock ran out after the last move.
 */
ran_out: Side | null, };
