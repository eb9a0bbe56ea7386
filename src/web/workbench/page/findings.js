/* global Latest, byId, element, figure, prose, refill, signedFigure, squaresOf, svgElement */

/** What the script in the editor makes of the position on the board. */
export class Findings {
  #calls = new Latest();
  #heat = [];
  #viewer;
  #onMove;

  /** `onMove` hears of a move chosen from the ranking. */
  constructor(viewer, memory, onMove) {
    [this.#viewer, this.#onMove] = [viewer, onMove];
    byId("heat").checked = memory.get("heat") ?? true;
    byId("heat").onchange = () => {
      memory.set("heat", byId("heat").checked);
      this.#drawHeat();
    };
  }

  /** What is on show is of another text or position. A moved board also loses its heat map. */
  outdate(hasMoved) {
    this.#calls.cancel();
    byId("see").classList.add("waiting");
    if (hasMoved) this.#heat = [];
    this.#drawHeat();
  }

  clear() {
    this.outdate(true);
    this.#show({ terms: [], log: [], heat: [] }, 0);
  }

  /** `onAnswer` hears of the script's fault, or null. A search that was cut short is then given longer. */
  async inspect(file, scene, onAnswer) {
    for (const patient of [false, true]) {
      const found = await this.#calls.ask("inspect", { file, scene, patient });
      if (!found) return;
      this.#show(found, scene.choices.depth);
      onAnswer(found.problem);
      if (!found.moves?.some((move) => isCutShort(move, scene.choices.depth))) return;
    }
  }

  #show({ side, value, terms = [], log, heat = [], moves = [], problem }, depth) {
    byId("see").classList.remove("waiting");
    byId("value-title").textContent = side ? `Value for ${side}` : "Value";
    Object.assign(byId("value"), { value: side ? signedFigure(value) : "–", title: value ?? "" });
    const largest = Math.max(...terms.map(([, total]) => Math.abs(total)));
    const fault = problem ? [element("p", { className: problem.severity }, ...prose(problem.message))] : [];
    const none = side && terms.length === 0 ? [element("p", { className: "faint" }, ...prose("Name a part with `term` to see it here."))] : [];
    byId("terms").replaceChildren(...fault, ...none, ...terms.map((term) => termRow(term, largest)));
    byId("log").textContent = (log ?? problem?.log ?? []).join("\n");
    const reached = Math.min(depth, ...moves.filter((move) => isCutShort(move, depth)).map((move) => move.depth));
    byId("ranked-depth").textContent = moves.length > 0 ? `at depth ${reached}` : "";
    refill(byId("ranked"), moves.map((move) => this.#moveRow(move)));
    this.#heat = heat;
    this.#drawHeat();
  }

  #moveRow({ line: [move, ...rest], value, win_in: winIn }) {
    const hint = (squares) => () => this.#viewer.board.mark({ hinted: squares });
    const [point, leave] = [hint(squaresOf(move)), hint([])];
    const worth = winIn === null ? signedFigure(value) : `${winIn > 0 ? "wins" : "loses"} in ${Math.abs(winIn)}`;
    return element(
      "button",
      { onclick: () => this.#onMove(move), onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave },
      element("b", {}, move),
      element("span", { className: "worth" }, worth),
      element("span", { className: "faint" }, rest.join(" ")),
    );
  }

  /** Tints each piece's square from the least worth to the most, and writes the worth on it. */
  #drawHeat() {
    const { board } = this.#viewer;
    board?.node.querySelectorAll(".heat").forEach((layer) => layer.remove());
    if (!byId("heat").checked || this.#heat.length === 0) return;
    const worths = this.#heat.map(({ worth }) => worth).filter((worth) => worth !== null && Math.abs(worth) < 1e8);
    const least = Math.min(...worths);
    // Pieces within a few percent of each other should look nearly alike.
    const range = Math.max(Math.max(...worths) - least, Math.abs(least) / 8);
    const labels = svgElement("g", { class: "heat" });
    for (const { square, worth } of this.#heat) {
      const { row, col } = board.geometry.place(square);
      const share = range > 0 ? Math.max(0, Math.min(1, (worth - least) / range)) : 0;
      const fill = worth === null ? "none" : `hsl(${40 - 36 * share} 78% ${69 - 17 * share}%)`;
      const tint = svgElement("rect", { class: "heat", width: 100, height: 100, fill });
      board.node.querySelector(`[data-square="${square}"] .tint`).before(tint);
      const text = Math.abs(worth) >= 1e8 ? `${worth < 0 ? "−" : ""}all` : figure(worth, 3);
      const piece = board.node.querySelector(`.piece[data-on="${square}"]`);
      const kind = [...piece.classList].slice(1).join(" ");
      const label = svgElement("text", { class: kind, x: col * 100 + 52, y: row * 100 + 64, "data-worth-of": square }, text);
      // A long figure shrinks to stay on its piece.
      label.style.fontSize = `${Math.min(30, 125 / text.length)}px`;
      labels.append(label);
    }
    board.node.append(labels);
  }
}

function isCutShort({ depth, win_in: winIn }, wanted) {
  return winIn === null && depth < wanted;
}

function termRow([name, total], largest) {
  const row = element("div", { className: total < 0 ? "term against" : "term", title: `${name}: ${total}` });
  row.append(element("span", {}, name), element("b", {}, signedFigure(total)));
  row.style.setProperty("--share", `${largest ? (100 * Math.abs(total)) / largest : 0}%`);
  return row;
}
