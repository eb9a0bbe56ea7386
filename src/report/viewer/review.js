/* global MARKS, element, svgElement */

const DECIDED = {
  lost: "This lost the game, by the judge's figures.",
  "let go": "This let the win go, by the judge's figures.",
};
const [WIDTH, HEIGHT] = [1000, 200];

/**
 * What a judge made of the game in a viewer: `graph` and `comment`, for the page to place. The page
 * calls `draw` from the viewer's `onDraw`.
 *
 * A game's `judged` has `{ ply, side, best, before, after, mark, cause, decided, value }` for each move.
 * The `cause` is a sentence.
 */
export class Review {
  graph = element("div", { className: "graph" });
  comment = element("div", { className: "comment" });
  #viewer;
  #game = null;
  #text = element("p", { ariaLive: "polite" });
  #next = element("button", { title: "Or press N", onclick: () => this.nextMistake() }, "Next mistake");
  #cursor = svgElement("line", { class: "cursor", y2: HEIGHT });

  constructor(viewer) {
    this.#viewer = viewer;
    this.comment.append(this.#next, this.#text);
  }

  draw() {
    const { game, ply, board, otherPosition } = this.#viewer;
    this.graph.hidden = this.comment.hidden = !game.judged;
    const markedAt = (at) => game.judged?.find((move) => move.ply === at && (move.mark || move.decided));
    const [coming, made] = otherPosition ? [] : [markedAt(ply + 1), markedAt(ply)];
    const move = coming ?? made;
    board.point({ worse: coming && game.moves[ply], better: move?.best });
    if (!game.judged) return;
    if (game !== this.#game) this.#plot((this.#game = game));
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, this.#x(ply));
    this.#text.textContent = move ? this.#describe(move, move === coming) : this.#figures(ply);
    this.#next.disabled = this.#mistakes().length === 0;
  }

  /** Goes to the position before the next one, and after the last to the first. */
  nextMistake() {
    const mistakes = this.#mistakes();
    const next = mistakes.find((move) => move.ply - 1 > this.#viewer.ply) ?? mistakes[0];
    if (next) this.#viewer.browse(next.ply - 1);
  }

  #mistakes() {
    return (this.#viewer.game.judged ?? []).filter((move) => move.decided || (move.mark && move.mark !== "inaccuracy"));
  }

  #describe({ ply, side, best, before, after, mark, cause, decided }, isComing) {
    const [name, move] = [this.#game[side].short, this.#game.moves[ply - 1] + (MARKS[mark] ?? "")];
    const fall = `${name} ${isComing ? "is about to play" : "played"} ${move} and expects ${percent(after)}`;
    return [`${fall}; ${best} keeps ${percent(before)}.`, DECIDED[decided], cause].filter(Boolean).join(" ");
  }

  #figures(ply) {
    const coming = this.#game.judged.find((move) => move.ply === ply + 1);
    const move = coming ?? this.#game.judged.find((known) => known.ply === ply);
    if (!move) return "";
    const own = move.value === null ? "" : `; its own value is ${Number(move.value.toPrecision(4))}`;
    return `${this.#game[move.side].short} expects ${percent(coming ? move.before : move.after)}${own}.`;
  }

  #x(ply) {
    return (WIDTH * ply) / this.#game.moves.length;
  }

  /** Everything is drawn for the top side, which is at the top of the graph as it is of the board. */
  #plot(game) {
    const y = ({ side }, score) => HEIGHT * (side === "top" ? 1 - score : score);
    const line = (name, points) => svgElement("polyline", { class: name, points: points.join(" ") });
    const expected = game.judged.flatMap((move) => [
      [this.#x(move.ply - 1), y(move, move.before)],
      [this.#x(move.ply), y(move, move.after)],
    ]);
    const area = [[expected[0][0], HEIGHT / 2], ...expected, [expected.at(-1)[0], HEIGHT / 2]];
    const own = ["top", "bottom"].map((side) => {
      const moves = game.judged.filter((move) => move.side === side && move.value !== null);
      const squash = squasher(moves.map((move) => move.value));
      return [side, moves.map((move) => [this.#x(move.ply - 1), y(move, squash(move.value))])];
    }).filter(([, points]) => points.length > 0);
    // A line of no length with round ends stays a circle when the graph is stretched.
    const dot = (move) => line(`dot ${move.mark}`, Array(2).fill([this.#x(move.ply), y(move, move.after)]));
    const plot = svgElement(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": "Expected score" },
      svgElement("polygon", { class: "area", points: area.join(" ") }),
      line("level", [[0, HEIGHT / 2], [WIDTH, HEIGHT / 2]]),
      ...own.map(([side, points]) => line(`own ${side}`, points)),
      line("expected", expected),
      ...game.judged.filter((move) => move.mark).map(dot),
      this.#cursor,
    );
    plot.addEventListener("click", ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      this.#viewer.browse(Math.round(((clientX - left) / width) * game.moves.length));
    });
    const key = (name, text) => element("span", { className: `key ${name}` }, text);
    const keys = own.map(([side]) => key(`own ${side}`, `${game[side].short}'s own value, on its own scale`));
    const legend = element("p", { className: "faint" }, key("expected", `Expected score: ${game.top.short} wins at the top`), ...keys);
    this.graph.replaceChildren(plot, legend);
  }
}

function percent(score) {
  return `${Math.round(100 * score)}%`;
}

/** Maps a script's values into 0 to 1, so that their usual size is halfway to an edge. */
function squasher(values) {
  const sizes = values.map(Math.abs).filter(Boolean).sort((a, b) => a - b);
  const usual = sizes[Math.floor(sizes.length * 0.6)] ?? 1;
  return (value) => 0.5 + value / (Math.abs(value) + usual) / 2;
}
