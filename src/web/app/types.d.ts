// Generated from the Rust types by `UPDATE_TYPES=1 cargo test types`.
import type { BoardView, Cell, ClockView, EndingView, EntryStyle, GameView, Look, MoveView, PictureView, PieceShape, PlayerView, PositionView, Side, SideView, SquareView, TimingView } from "viewer/types.js";

/**
 * Gives the text with one idea of some advice added.
 */
export type AddIdeaCall = { script: Revision, idea: string, };

/**
 * Lets a bot of the folder run, until the workbench is closed.
 */
export type AllowCall = { name: string, };

/**
 * A person's reply to the open question.
 */
export type AnswerCall = { page: number,
/**
 * The question's id, so that a stale page or a second click cannot answer a later one.
 */
question: number, reply: Reply, };

export type Appraisal = {
/**
 * The colour of the side to move, for which it judges.
 */
colour: string, value: number, terms: Array<[string, number]>, log: Array<string>, heat: Array<SquareWorth>, };

export type Asked = { id: number, question: Question, };

/**
 * What a bot plays in the position on the board.
 */
export type BotReply = { chosen: MoveView, nodes: number | null, ms: number, log: Array<string>, };

/**
 * By name, what each call takes and what it gives.
 */
export type Calls = { hello: [HelloCall, WorkbenchFacts | null], answer: [AnswerCall, null], game: [GameCall, ShownGame], read: [ReadCall, string | null], save: [SaveCall, Saving], create: [CreateCall, string], rename: [RenameCall, null], delete: [DeleteCall, number], recover: [RecoverCall, number | null], check: [CheckCall, CheckResult], allow: [AllowCall, null], position: [PositionCall, ShownPosition], inspect: [InspectCall, Inspection], figure: [FigureCall, ShownFigure], play: [PlayCall, null], stop_playing: [StopPlayingCall, null], start: [StartCall, Launch], resume: [ResumeCall, Launch], stop: [StopCall, null], runs: [RunsCall, Array<RunRow>], run: [RunCall, ShownRun], history: [HistoryCall, ShownHistory], restore: [RestoreCall, Restored], add_idea: [AddIdeaCall, string], use_tuned: [UseTunedCall, string], };

export type CheckCall = { file: EditedFile, choices: Choices, };

export type CheckResult = { problems: Array<Problem>,
/**
 * Only for a script or a bot that loads.
 */
trial: TrialResult | null, not_run: NotRun | null, };

/**
 * The game and the depth that are chosen on the page.
 */
export type Choices = { game: string, size: string | number,
/**
 * None for a job that chooses its own search.
 */
depth: number | null, };

export type Completion = { name: string,
/**
 * What stands before the dot in `usage`.
 */
receiver: string | null, usage: string, help: string, };

export type Completions = { rhai: Array<Completion>, java: Array<Completion>, };

/**
 * Makes a file, and gives the name that was free.
 */
export type CreateCall = { name: string, contents: NewContents, choices: Choices, };

/**
 * Gives the id that recovers it.
 */
export type DeleteCall = { name: string, };

/**
 * Files that were taken out of the folder together.
 */
export type Deleted = {
/**
 * When, in milliseconds since 1970. No two have the same.
 */
id: number,
/**
 * A script or an experiment, and then what belongs with it. Some may have had no file, and
 * have none again after recovering.
 */
names: Array<string>,
/**
 * Whether other files took their place.
 */
was_replaced: boolean, };

/**
 * A file of the folder, or a shipped heuristic.
 */
export type EditedFile = { name: string,
/**
 * Stands in for what the disk holds.
 */
text: string | null, };

export type FigureCall = { file: EditedFile, scene: Scene, kind: FigureKind, };

export type FigureKind = "values" | "heat" | "tree";

/**
 * An earlier game. The stream brings only the latest.
 */
export type GameCall = { page: number, index: number, };

export type GameFacts = { name: string,
/**
 * The square ones first.
 */
sizes: Array<string>, usual_size: string, library: Array<LibraryScript>, first_opponent: string | null, };

/**
 * A game in a list.
 */
export type GameHeading = { number: number, top: PlayerView, bottom: PlayerView, end: EndingView | null, };

export type GamesUpdate = { roster: Roster,
/**
 * The page keeps this many of the headings that it has, and `headings` follow them.
 */
kept: number, headings: Array<GameHeading>,
/**
 * The game that was the latest in the last update, if another has begun since.
 */
finished: ShownGame | null, latest: ShownGame | null, asked: Asked | null,
/**
 * What has stopped the games, if plylab itself has failed.
 */
error: string | null, };

/**
 * There is no workbench if the page is a live board.
 */
export type HelloCall = Record<symbol, never>;

export type HistoryCall = { name: string, choices: Choices, };

export type InspectCall = { file: EditedFile, scene: Scene,
/**
 * Gives the search seconds, and not a moment, to reach its depth.
 */
is_patient: boolean, };

/**
 * If the script fails, this has its error, and whatever was found before.
 */
export type Inspection = { appraisal: Appraisal | null,
/**
 * None once the game is over.
 */
ranking: Ranking | null,
/**
 * A bot has only this.
 */
reply: BotReply | null, problem: Problem | null, };

export type Interruption = {
/**
 * What it has kept, in a sentence.
 */
kept: string,
/**
 * Why it failed, unless it was just stopped.
 */
error: string | null,
/**
 * Why it cannot be resumed, if so.
 */
obstacle: string | null, };

export type JobRequest =
  | { job: "match", players: string[], out?: string | number | null, games?: string | number | null, openings?: string | number | null, pairing?: string | number | null, sweep?: string[] | null, skip_broken?: boolean | null, sprt?: string | number | null, fresh?: boolean | null, keep?: boolean | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "run", file: string | number, out?: string | number | null, shard?: string | number | null, games?: string | number | null, openings?: string | number | null, pairing?: string | number | null, sweep?: string[] | null, skip_broken?: boolean | null, sprt?: string | number | null, fresh?: boolean | null, keep?: boolean | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "cost", players: string[], depths?: string | number | null, algorithms?: string | number | null, positions?: string | number | null, budget?: string | number | null, max_time?: string | number | null, out?: string | number | null, quiescence?: string | number | null, width?: string | number | null, shuffle?: string | number | null, on_error?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, time?: string | number | null, timeout?: string | number | null, classpath?: string | number | null, memory?: string | number | null, }
  | { job: "repeat", from: string | number, out?: string | number | null, }
  | { job: "report", folder: string | number, anonymous?: string | number | null, }
  | { job: "merge", shards: string[], out: string | number, }
  | { job: "analyse", from: string | number, player?: string | number | null, judge?: string | number | null, games?: string | number | null, all?: boolean | null, out?: string | number | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "advise", script: string | number, write?: string | number | null, games?: string | number | null, out?: string | number | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "ablate", script: string | number, games?: string | number | null, openings?: string | number | null, out?: string | number | null, fresh?: boolean | null, keep?: boolean | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "tune", script: string | number, write: string | number, only?: string[] | null, tables?: boolean | null, bound?: string[] | null, games?: string | number | null, check_games?: string | number | null, out?: string | number | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "train", script: string | number, write: string | number, games?: string | number | null, from?: string[] | null, export?: string | number | null, check_games?: string | number | null, out?: string | number | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "grade", entries: string[], rubric: string | number, roster?: string | number | null, column?: string | number | null, id_column?: string | number | null, gradescope?: string | number | null, out?: string | number | null, shard?: string | number | null, games?: string | number | null, max_games?: string | number | null, fresh?: boolean | null, no_analysis?: boolean | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, }
  | { job: "referee", players: string[], games?: string | number | null, openings?: string | number | null, retry?: boolean | null, skip_broken?: boolean | null, out?: string | number | null, fresh?: boolean | null, keep?: boolean | null, depth?: string | number | null, nodes?: string | number | null, time?: string | number | null, timeout?: string | number | null, clock?: string | number | null, pacing?: string | number | null, playouts?: string | number | null, exploration?: string | number | null, width?: string | number | null, algorithm?: string | number | null, quiescence?: string | number | null, shuffle?: string | number | null, endgames?: string | number | null, on_error?: string | number | null, classpath?: string | number | null, memory?: string | number | null, trace?: string | number | null, };

export type JobState = "running" | "stopping" | "done" | "stopped" | "failed";

export type JobStatus = {
/**
 * Counts the jobs, so that a page can tell a new one.
 */
id: number, name: string,
/**
 * What would do the same in a terminal.
 */
command: string, run: RunId, state: JobState,
/**
 * The games that the present stage has played, and how many it has in all.
 */
played: number, games: number,
/**
 * While it waits for endgame tables, the share of them that is built.
 */
tables: number | null, notes: Array<string>, warnings: Array<string>, error: string | null, };

export type Language = "rhai" | "java" | "python" | "toml";

export type Launch = { "kind": "started", job: JobStatus, } | { "kind": "confirm", bots: Array<string>, };

export type Lead = "ahead" | "behind" | "unclear";

export type LeftOutEntry = { player: PlayerView,
/**
 * On one line, and in full.
 */
why: string, error: string, };

export type LibraryScript = { name: string, summary: string, text: string,
/**
 * False for a lesson that must be trained first.
 */
plays: boolean, };

export type ListedFile = { name: string, language: Language,
/**
 * Whether it is TOML for `grade`, and not for `run`.
 */
is_rubric: boolean,
/**
 * The weights file beside it, if there is one.
 */
weights: string | null,
/**
 * Changes whenever the file or its weights do.
 */
stamp: string, };

/**
 * Its times are in milliseconds since 1970.
 */
export type ListedRun = { folder: string,
/**
 * When it was last begun.
 */
time: number,
/**
 * When an analysis of it was last begun, and when its report was last written.
 */
analysed: number | null, reported: number | null,
/**
 * Changes whenever its settings or its games do.
 */
stamp: string, };

/**
 * Names are relative to the folder, with `/` between their parts.
 */
export type Listing = { files: Array<ListedFile>,
/**
 * The results folders, the latest first.
 */
runs: Array<ListedRun>,
/**
 * The latest first.
 */
deleted: Array<Deleted>,
/**
 * Whether the folder holds more than was looked at.
 */
is_partial: boolean, };

export type LogLine = { side: Side,
/**
 * The ply that its turn was to make.
 */
ply: number, text: string, };

/**
 * HTML, for each kind of file.
 */
export type ManualPages = { rhai: string, java: string, python: string, toml: string, };

/**
 * What went into a move.
 */
export type MoveNotes = { time: string, depth: number | null,
/**
 * The search's value for the mover, unless it saw the end.
 */
expects: number | null, win_in: number | null,
/**
 * The script's value for the position that it faced.
 */
value: number | null, terms: Array<[string, number]>, };

export type NewContents = { "kind": "starter" } | { "kind": "copy", original: string, text: string, };

/**
 * What a finished run offers.
 */
export type NextStep = { "kind": "improve" } | { "kind": "use_tuned" } | { "kind": "open_trained", script: string, is_current: boolean, };

/**
 * Why a Python file is not run.
 */
export type NotRun = "no_move_function" | "not_allowed";

export type PlayCall = { page: number,
/**
 * The stream's game has this number, which tells it from the one before.
 */
number: number, scene: Scene,
/**
 * Each side's script, or none for the person at the page.
 */
top: EditedFile | null, bottom: EditedFile | null, };

/**
 * A line of play to draw, and the position after `ply` of its moves.
 */
export type PositionCall = { scene: Scene, ply: number, };

export type Problem = { severity: ProblemSeverity, message: string, help: string | null,
/**
 * The imported file that it is in, if it is not in the edited one.
 */
file: string | null, line: number | null,
/**
 * In the edited file. It counts UTF-16 units, as a browser does.
 */
span: [number, number] | null,
/**
 * The position that the script failed on, and what it had logged there.
 */
fen: string | null, log: Array<string>, };

export type ProblemSeverity = "error" | "warning" | "fine";

export type Question = { "kind": "ready" } | { "kind": "move", legal: Array<MoveView>, can_undo: boolean, hint: MoveView | null,
/**
 * When the timeout for this move ends, in milliseconds since 1970.
 */
deadline: number | null, } | { "kind": "review" } | { "kind": "close" };

export type RankedMove = { first: MoveView,
/**
 * The rest of the expected line.
 */
then: string,
/**
 * None if the search saw the end.
 */
value: number | null, win_in: number | null, };

/**
 * What `plylab search --all` gives at this depth.
 */
export type Ranking = {
/**
 * The deepest that finished in time, which may be none: 0.
 */
depth: number, moves: Array<RankedMove>, };

/**
 * A file's text, unless there is no such file.
 */
export type ReadCall = { name: string, };

/**
 * If other files had taken the same names, it gives the id that recovers those.
 */
export type RecoverCall = { id: number, };

export type Reference = { completions: Completions, pages: ManualPages, };

export type RenameCall = { name: string, new_name: string, };

export type Reply = { "kind": "move", text: string, } | { "kind": "hint" } | { "kind": "undo" } | { "kind": "resign" } | { "kind": "accept" };

export type ReportLink = {
/**
 * Opens this report, and nothing else.
 */
key: string,
/**
 * When it was written.
 */
time: number, };

/**
 * Gives the script `name` the text, imports and weights that a player of a run had.
 */
export type RestoreCall = { name: string, folder: string, player: number, };

/**
 * What bringing a version back has done.
 */
export type Restored = {
/**
 * The files that differed from the version.
 */
changed: Array<string>,
/**
 * The deletion that holds what they were. Recovering it takes the change back.
 */
replaced: number | null, };

/**
 * Goes on with an unfinished run, whatever the page's forms now say.
 */
export type ResumeCall = { run: RunId, allowed: Array<string>, };

/**
 * A script's text as it is now, which a run's findings are to go into.
 */
export type Revision = { name: string, text: string, folder: string, };

/**
 * Who takes part.
 */
export type Roster = { players: Array<PlayerView>,
/**
 * How many games there are to be, if this is a competition.
 */
planned: number | null, left_out: Array<LeftOutEntry>, };

export type RunCall = { run: RunId, };

/**
 * A row in the list of runs. An analysis shares its folder with the games that it judges.
 */
export type RunId = { folder: string, is_analysis: boolean, };

export type RunPlayer = { name: string,
/**
 * What the page opens: a file's present name, or a shipped heuristic.
 */
script: string, version: number | null, };

/**
 * A folder that cannot be opened has only its id, and says why when it is chosen.
 */
export type RunRow = { id: RunId,
/**
 * The job's name, if that is known.
 */
job: string | null,
/**
 * In milliseconds since 1970.
 */
time: number, state: RunState,
/**
 * The experiment file, if it ran one.
 */
experiment: string | null,
/**
 * The script that it is about, and that script's version if it is one of the folder's.
 */
script: string | null, version: number | null, opponents: Array<string>,
/**
 * If all its games had the same.
 */
depth: number | null,
/**
 * The script's share of the points, or that of the new version which the job made.
 */
score: string | null,
/**
 * Each script that played, with the name that it played under.
 */
players: Array<RunPlayer>, };

export type RunState = "finished" | "unfinished" | "failed";

/**
 * The latest runs and analyses, the latest first.
 */
export type RunsCall = Record<symbol, never>;

export type SaveCall = { name: string, text: string,
/**
 * The text that the edit began from.
 */
base: string | null, };

export type Saving = "saved" | "clash";

/**
 * A position, as the moves that led to it.
 */
export type Scene = { choices: Choices,
/**
 * A FEN, unless it is the usual start.
 */
start: string | null, moves: Array<string>, };

export type ServerEvent = { "event": "opened", page: number, } | { "event": "listing", listing: Listing, } | { "event": "job", job: JobStatus, } | { "event": "games", update: GamesUpdate, } | { "event": "closed" };

export type ShownAnswer = { title: string, sentences: Array<string>, warnings: Array<string>, table: ShownTable, charts: Array<ShownChart>, exhibits: Array<ShownExhibit>, };

export type ShownChart = {
/**
 * For the file that it is saved as.
 */
name: string, svg: string, caption: string, };

export type ShownExhibit = { heading: string, sentences: Array<string>, pictures: Array<ShownPicture>, table: ShownTable | null, code: string,
/**
 * The idea whose code this is.
 */
idea: string | null,
/**
 * The script that made the mistake which it shows, and the depth that it searched to.
 */
player: RunPlayer | null, depth: number | null, };

export type ShownFigure = { chart: ShownChart,
/**
 * The depth of a tree, if the chosen one was too deep to draw.
 */
lowered_to: number | null, };

/**
 * A whole game, as far as it has got.
 */
export type ShownGame = {
/**
 * Its place in the order of play.
 */
index: number,
/**
 * Its number in `games.csv`.
 */
number: number, title: string, view: GameView,
/**
 * One for each move. A move that was given has none.
 */
thoughts: Array<MoveNotes | null>, timing: TimingView | null,
/**
 * When the mover's clock started, in milliseconds since 1970, while it runs.
 */
turn_began: number | null, log: Array<LogLine>, people: Array<Side>, detail: string,
/**
 * The table as it began, and with its result. The page keeps a result back until it is seen.
 */
table_before: Array<StandingRow>, table_after: Array<StandingRow>, };

export type ShownHistory = {
/**
 * Such as "8×8 draughts".
 */
rules: string, opponents: Array<string>,
/**
 * The oldest first.
 */
versions: Array<ShownVersion>, chart: ShownChart | null, };

/**
 * A picture, with what it takes to put it on the board beside the code.
 */
export type ShownPicture = { view: PictureView, choices: Choices, fen: string, };

export type ShownPosition = {
/**
 * Its players have no names.
 */
game: GameView, fen: string, legal: Array<MoveView>,
/**
 * What had to be put right in the starting FEN.
 */
warning: string | null, };

/**
 * All of it is empty until the job has stored something.
 */
export type ShownRun = { interruption: Interruption | null, verdicts: Array<ShownVerdict>, chart: ShownChart | null, answers: Array<ShownAnswer>, warnings: Array<string>, notes: Array<string>,
/**
 * The command that was given, and the one that plays the same games again.
 */
commands: Array<string>, report: ReportLink | null,
/**
 * The script that it is about.
 */
subject: RunPlayer | null, next_step: NextStep | null, };

export type ShownTable = { header: Array<string>, rows: Array<Array<string>>, };

export type ShownVerdict = { lead: Lead, text: string, };

export type ShownVersion = { number: number,
/**
 * When it first played, in milliseconds since 1970.
 */
time: number,
/**
 * A results folder that holds it, and its place among the players there.
 */
folder: string, player: number,
/**
 * Such as `62.5%`, for each of the opponents.
 */
scores: Array<string | null>, };

export type SquareWorth = { square: number,
/**
 * None if the script fails without the piece.
 */
worth: number | null, };

export type StandingRow = {
/**
 * Its place among the players as they were listed.
 */
player: number, points: number, };

export type StartCall = { job: JobRequest,
/**
 * None for a job whose file has its own game and depth.
 */
choices: Choices | null,
/**
 * The programs and addresses that the user has just agreed to.
 */
allowed: Array<string>, };

export type StopCall = { job: number, };

export type StopPlayingCall = { page: number, };

export type TrialResult = { positions: number, failed: number,
/**
 * None for a bot.
 */
is_compiled: boolean | null, nanoseconds_per_call: number | null, nodes_per_move: number | null, };

/**
 * Gives the text with the numbers that tuning found.
 */
export type UseTunedCall = { script: Revision, };

export type WorkbenchFacts = { folder: string,
/**
 * What the command line chose, or else the defaults.
 */
game: string, size: string, fen: string | null,
/**
 * Whether it chose any of those.
 */
has_flags: boolean, games: Array<GameFacts>, reference: Reference, };
