import { element } from "viewer/dom.js";
import { chartButtons } from "viewer/export.js";
import { Graph } from "viewer/graph.js";
import { MARKS } from "viewer/move_list.js";
import { figure } from "viewer/numbers.js";

/** @import { JudgedView } from "viewer/types.js" */
/** @import { Game, Viewer } from "viewer/viewer.js" */

const DECIDED = {
  lost: "This lost the game, by the judge's figures.",
  "let go": "This let the win go, by the judge's figures.",
};

/**
 * What a judge made of the game in a viewer: `graph` and `comment`, for the page to place. The page
 * calls `draw` from the viewer's `onDraw`.
 */
export class Review {
  graph = element("div", { className: "graph", hidden: true });
  comment = element("div", { className: "comment", hidden: true });
  #viewer;
  /** @type {{ game: Game, graph: Graph } | null} */
  #plotted = null;
  #text = element("p", { ariaLive: "polite" });
  #next = element("button", { title: "Or press N", onclick: () => this.nextMistake() }, "Next mistake");

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.comment.append(this.#next, this.#text);
    this.comment.addEventListener("keydown", (event) => viewer.press(event));
  }

  draw() {
    const { game, ply, board, otherPosition } = this.#viewer;
    const judged = game?.judged ?? [];
    this.graph.hidden = this.comment.hidden = judged.length === 0;
    if (!game) return;
    const markedAt = (/** @type {number} */ at) =>
      judged.find((move) => move.ply === at && (move.mark || move.decided));
    const [coming, made] = otherPosition ? [] : [markedAt(ply + 1), markedAt(ply)];
    const move = coming ?? made;
    board.point({ worse: coming && game.moves[ply], better: move && { path: move.best_path } });
    if (judged.length === 0) return;
    if (game !== this.#plotted?.game) this.#plot(game, judged);
    this.#plotted?.graph.moveCursor(ply);
    this.#text.textContent = move ? describe(game, move, move === coming) : expectation(game, judged, ply);
    this.#next.disabled = this.#mistakes().length === 0;
  }

  /** Goes to the position before the next one, and after the last to the first. */
  nextMistake() {
    const mistakes = this.#mistakes();
    const next = mistakes.find((move) => move.ply - 1 > this.#viewer.ply) ?? mistakes[0];
    if (!next) return;
    this.#viewer.browse(next.ply - 1);
    // The board comes last, in case the screen has no room for both.
    for (const part of [this.comment, this.#viewer.stage]) part.scrollIntoView({ block: "nearest" });
  }

  #mistakes() {
    const judged = this.#viewer.game?.judged ?? [];
    return judged.filter((move) => move.decided || (move.mark && move.mark !== "inaccuracy"));
  }

  /**
   * @param {Game} game
   * @param {JudgedView[]} judged
   */
  #plot(game, judged) {
    const graph = new Graph(game, judged);
    this.#plotted = { game, graph };
    graph.plot.addEventListener("click", ({ clientX }) => {
      this.#viewer.browse(graph.plyAt(clientX));
      this.#viewer.focus();
    });
    const buttons = chartButtons("expected-score", () => graph.standalone());
    this.graph.replaceChildren(graph.plot, graph.legend, buttons);
  }
}

/**
 * @param {Game} game
 * @param {JudgedView} move
 * @param {boolean} isComing
 */
function describe(game, { ply, side, best, before, after, mark, cause, decided }, isComing) {
  const move = game.moves[ply - 1].text + (mark ? MARKS[mark] : "");
  const fall = `${game[side].short} ${isComing ? "is about to play" : "played"} ${move} and expects ${percent(after)}`;
  return [`${fall}; ${best} keeps ${percent(before)}.`, decided && DECIDED[decided], cause].filter(Boolean).join(" ");
}

/**
 * @param {Game} game
 * @param {JudgedView[]} judged
 * @param {number} ply
 */
function expectation(game, judged, ply) {
  const coming = judged.find((move) => move.ply === ply + 1);
  const move = coming ?? judged.find((known) => known.ply === ply);
  if (!move) return "";
  const own = move.value === null ? "" : `; its own value is ${figure(move.value)}`;
  return `${game[move.side].short} expects ${percent(coming ? move.before : move.after)}${own}.`;
}

/** @param {number} score */
function percent(score) {
  return `${Math.round(100 * score)}%`;
}
