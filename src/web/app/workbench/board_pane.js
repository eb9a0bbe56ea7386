// The board beside the code, with the controls under it.

import { h } from "app/core/html.js";
import { button, menu, prose, valueOf } from "app/core/widgets.js";
import { baseName } from "app/core/words.js";
import { boardKey, boardOf, presentPosition, sceneOf, wholeScene, withBoard, withLine } from "app/workbench/board.js";
import { showFigures } from "app/workbench/figure_dialog.js";
import { appraisalView, rankingView } from "app/workbench/findings.js";
import { beginGame, makeMove, setPosition } from "app/workbench/playing.js";
import { boardScript, choicesOf, isBot, playersOf } from "app/workbench/state.js";
import { positionAt } from "viewer/position.js";
import { describeEnd } from "viewer/results.js";
import { SetUp } from "viewer/set_up.js";
import { Viewer } from "viewer/viewer.js";
/** @import { Board, Players } from "app/workbench/board.js" */
/** @import { Bench, State } from "app/workbench/state.js" */
/** @import { GameView, MoveView, Side } from "viewer/types.js" */

export class BoardPane {
  #bench;
  #viewer;
  #setUp;
  /** What the viewer was last given, so that it is not drawn again at each key. @type {unknown[]} */
  #drawn = [];
  /** The board that pieces are being set on, if they are. */
  #settingUp = "";

  /** @param {Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#viewer = new Viewer({
      onBrowse: () => this.#change({ ply: this.#viewer.ply }),
      onMove: ({ text }) => makeMove(bench, text),
    });
    this.#setUp = new SetUp(this.#viewer);
    bench.subscribe(() => this.#draw());
  }

  view() {
    const [bench, viewer] = [this.#bench, this.#viewer];
    const { state } = bench;
    const { players, remark } = boardOf(state);
    const onPoint = (/** @type {MoveView | null} */ hint) => viewer.board.point({ ...arrowsOf(state), hint });
    const onChoose = (/** @type {MoveView} */ move) => {
      viewer.focus();
      if (legalMoves(state).some(({ text }) => text === move.text)) makeMove(bench, move.text);
    };
    const isError = Boolean(state.boardError || state.play?.error || state.play?.latest?.detail);
    return h(
      "div",
      { id: "see", hidden: state.pane !== "board" },
      h("div", { id: "stage" }, viewer.stage),
      appraisalView(state),
      this.#steps(),
      h(
        "div",
        { className: "row wraps" },
        state.isSettingUp ? this.#setUpTools() : players ? this.#gameTools(players) : this.#tools(),
      ),
      h(
        "p",
        { id: "board-note", role: "status", className: isError ? "error" : "" },
        prose(state.boardError || remark?.text || statusOf(state)),
      ),
      rankingView(state, onPoint, onChoose),
      h("div", { id: "record" }, h("h2", {}, "Game"), viewer.moves),
    );
  }

  /** @param {Partial<Board>} change */
  #change(change) {
    this.#bench.set(withBoard(this.#bench.state, change));
  }

  #steps() {
    const bench = this.#bench;
    const { typedFen, position, isSettingUp } = bench.state;
    const enter = (/** @type {string} */ fen) => setPosition(bench, fen.trim() || null);
    const field = h("input", {
      id: "fen",
      value: isSettingUp ? "" : (typedFen ?? position?.shown.fen ?? ""),
      spellcheck: false,
      disabled: isSettingUp,
      ariaLabel: "Position as a FEN",
      title: "Paste a FEN here",
      onfocus: ({ target }) => void (target instanceof HTMLInputElement && target.select()),
      oninput: (event) => {
        bench.set({ typedFen: valueOf(event) });
        if (event instanceof InputEvent && event.inputType === "insertFromPaste") enter(valueOf(event));
      },
      onchange: (event) => void (bench.state.typedFen !== null && enter(valueOf(event))),
    });
    const reset = button("Reset", () => enter(""), { title: "Back to the usual start", disabled: isSettingUp });
    const file = boardScript(bench.state);
    const draw = () => file && showFigures({ file, scene: sceneOf(bench.state), kind: "values" });
    const figure = button("Figure", draw, {
      title: "Save this position, or its search, as a picture",
      disabled: isSettingUp || !file || isBot(file.name),
    });
    return h("div", { id: "steps", className: "row" }, this.#viewer.controls, field, reset, figure);
  }

  #tools() {
    const bench = this.#bench;
    const [board, script, rivals] = [boardOf(bench.state), boardScript(bench.state)?.name, playersOf(bench.state)];
    const rival = rivals.includes(bench.state.rival) ? bench.state.rival : rivals[0];
    const begin = (/** @type {string | null} */ bottom) => script && beginGame(bench, { top: script, bottom });
    const { earlier } = board;
    return [
      button("Set up", () => bench.set({ isSettingUp: true }), { disabled: !bench.state.position }),
      button("Play against it", () => begin(null), { disabled: !script }),
      button("Watch it play", () => begin(rival), { disabled: !script || !rival }),
      menu(rivals, rival ?? "", (chosen) => bench.set({ rival: chosen }), {
        id: "rival",
        ariaLabel: "Opponent to watch",
      }),
      earlier &&
        button("↶", () => this.#change(withLine(board, earlier)), {
          title: "Bring back the earlier game",
          ariaLabel: "Bring back the earlier game",
        }),
    ];
  }

  #setUpTools() {
    const bench = this.#bench;
    const cancel = () => bench.set({ isSettingUp: false, boardError: "" });
    const done = () => (this.#setUp.isChanged ? setPosition(bench, this.#setUp.fen) : cancel());
    return [
      this.#setUp.node,
      h("div", { className: "row last" }, button("Cancel", cancel), button("Done", done, { className: "primary" })),
    ];
  }

  /** @param {Players} players */
  #gameTools(players) {
    const { state } = this.#bench;
    const [board, { start, moves }, turn] = [boardOf(state), sceneOf(state), turnOf(state)];
    const plies = turn && players[turn] ? 1 : 2;
    const takeBack = () => this.#change(withLine(board, { start, moves: moves.slice(0, -plies) }));
    return [
      button("Swap sides", () => beginGame(this.#bench, { top: players.bottom, bottom: players.top })),
      Boolean(ownSide(players)) && button("Take back", takeBack, { disabled: !turn || moves.length < plies }),
      button("Stop playing", () => this.#change({ players: null }), { className: "primary last" }),
    ];
  }

  /** Brings the viewer up to date with the state. */
  #draw() {
    const [{ state }, viewer] = [this.#bench, this.#viewer];
    const { ply, players, remark } = boardOf(state);
    const settingUp = state.isSettingUp ? boardKey(choicesOf(state)) : "";
    if (settingUp && this.#settingUp && settingUp !== this.#settingUp) return this.#bench.set({ isSettingUp: false });
    if (settingUp !== this.#settingUp) {
      [this.#settingUp, this.#drawn] = [settingUp, []];
      if (settingUp) this.#setUp.begin();
      else this.#setUp.end();
    }
    const game = state.position?.line === JSON.stringify(wholeScene(state)) ? state.position.shown.game : null;
    const isInspected = state.showsHeat && !settingUp && state.inspection?.scene === JSON.stringify(sceneOf(state));
    const heat = (isInspected && state.inspection?.found.appraisal?.heat) || null;
    const wanted = [game, ply, players, remark, heat];
    if (game && wanted.some((part, index) => part !== this.#drawn[index])) {
      const side = players && ownSide(players);
      viewer.show(named(game, players), ply);
      if (side && players !== this.#drawn[2]) viewer.turnTo(side);
      viewer.board.heat(heat ?? []);
      viewer.board.point(arrowsOf(state));
      this.#drawn = wanted;
    }
    viewer.offer(legalMoves(state), { quietly: !players });
  }
}

/**
 * The side that the user plays, if any.
 * @param {Players} players
 * @returns {Side | undefined}
 */
function ownSide({ top, bottom }) {
  return top === null ? "top" : bottom === null ? "bottom" : undefined;
}

/**
 * @param {GameView} game
 * @param {Players | null} players
 */
function named(game, players) {
  const player = (/** @type {Side} */ side) => {
    const name = players ? (players[side] ?? "You") : side;
    return { name, short: baseName(name) };
  };
  return { ...game, top: player("top"), bottom: player("bottom"), you: players ? ownSide(players) : undefined };
}

/** @param {State} state */
function turnOf(state) {
  const shown = presentPosition(state);
  return shown && positionAt(shown.game, boardOf(state).ply).turn;
}

/**
 * The moves that the user may make now.
 * @param {State} state
 */
function legalMoves(state) {
  const turn = turnOf(state);
  return !turn || state.isSettingUp || boardOf(state).players?.[turn] ? [] : (presentPosition(state)?.legal ?? []);
}

/** @param {State} state */
function arrowsOf(state) {
  const remark = state.isSettingUp ? null : boardOf(state).remark;
  return { worse: remark?.worse, better: remark?.better };
}

/** @param {State} state */
function statusOf(state) {
  const [{ players, ply, line }, shown, turn] = [boardOf(state), presentPosition(state), turnOf(state)];
  const played = state.play?.latest;
  if (state.isSettingUp) return "Click a square to put the chosen piece on or off, or drag a piece.";
  if (!shown || !turn) return "";
  if (state.play?.error) return state.play.error;
  if (played?.view.end) return `${describeEnd(named(played.view, players))} ${played.detail}`.trim();
  if (shown.legal.length === 0) return describeEnd(named(shown.game, players));
  if (shown.warning && ply === 0) return shown.warning;
  const duty = shown.legal.every((move) => move.is_capture) ? ", with a capture to make" : "";
  if (!players) return `${shown.game.board[turn].colour} to move${duty}. Play on the board, or choose a move below.`;
  const script = boardScript(state);
  const isBehind = script && Object.values(players).includes(script.name) && state.inspection?.found.problem;
  const aside =
    isBehind && script.name in state.workingTexts ? " The script plays with its last text that worked." : "";
  if (!players[turn]) return `Your move${duty}.${aside}`;
  if (!state.page) return "Paused until plylab answers.";
  return ply < line.moves.length ? "Paused. Go to the end to play on." : `Thinking…${aside}`;
}
