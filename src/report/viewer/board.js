/* global Geometry, squaresOf, svgElement */

const CROWN = "M-20 13L-24-11L-11-1L0-18L11-1L24-11L20 13Z";
const PAWN =
  "M-25 35V28Q-25 23-17 21Q-8 10-7-3H-14V-9H-7A14 14 0 0 1-14-21A14 14 0 0 1 14-21" +
  "A14 14 0 0 1 7-9H14V-3H7Q8 10 17 21Q25 23 25 28V35Z";

const PIECES = {
  disc: () => [
    svgElement("circle", { class: "body", cx: 2, cy: 3, r: 36 }),
    svgElement("circle", { class: "groove", cx: 2, cy: 3, r: 26 }),
    svgElement("path", { class: "crown", d: CROWN, transform: "translate(2 4)" }),
  ],
  pawn: () => [svgElement("path", { class: "body", d: PAWN })],
};

/** One board, top side up, on which a square is 100 units wide. */
export class Board {
  #squares = new Map();
  #pieces = new Map();
  #pieceLayer = svgElement("g", { class: "pieces" });
  #arrows = svgElement("g", { class: "arrows" });
  #trail = svgElement("polyline", { class: "trail" });

  /** `onSquare` hears the number of each square that is chosen. */
  constructor(kind, size, onSquare) {
    this.geometry = new Geometry(kind, size);
    const side = size * 100;
    const numbers = svgElement("g", { class: "numbers", "font-size": Math.min(11 + size * 1.2, 25) });
    this.node = svgElement("svg", { class: `board ${kind}`, viewBox: `0 0 ${side} ${side}` });
    this.node.append(svgElement("rect", { class: "light", width: side, height: side }));
    this.geometry.places.forEach((place, index) => {
      const square = this.#square(index + 1, place, onSquare);
      this.#squares.set(index + 1, square);
      this.node.append(square);
      const corner = { x: place.col * 100 + 3, y: place.row * 100 + 3, dy: "0.8em" };
      numbers.append(svgElement("text", corner, String(index + 1)));
    });
    this.node.append(this.#trail, this.#pieceLayer, numbers, this.#arrows);
  }

  #square(number, { row, col }, onSquare) {
    const shade = (row + col) % 2 === 1 ? "dark" : "light";
    const square = svgElement(
      "g",
      { class: "square", "data-square": number, transform: `translate(${col * 100} ${row * 100})` },
      svgElement("rect", { class: shade, width: 100, height: 100 }),
      svgElement("rect", { class: "tint", width: 100, height: 100 }),
      svgElement("circle", { class: "spot", cx: 50, cy: 50, r: 15 }),
    );
    square.setAttribute("aria-label", `Square ${number}`);
    square.addEventListener("click", () => onSquare(number));
    square.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onSquare(number);
    });
    return square;
  }

  #centre(square) {
    const { row, col } = this.geometry.place(square);
    return [col * 100 + 50, row * 100 + 50];
  }

  /** Slides the pieces to their squares, and draws the path of the move that brought them there. */
  set(pieces, path) {
    const gone = new Map(this.#pieces);
    for (const [square, { id, side, king }] of pieces) {
      const node = this.#pieces.get(id) ?? this.#addPiece(id);
      const [x, y] = this.#centre(square);
      const colour = this.geometry.colour(side).toLowerCase();
      node.setAttribute("class", `piece ${colour}${king ? " king" : ""}`);
      node.dataset.on = square;
      node.style.transform = `translate(${x}px, ${y}px)`;
      gone.delete(id);
    }
    for (const [id, node] of gone) {
      node.remove();
      this.#pieces.delete(id);
    }
    this.#trail.setAttribute("points", path.map((square) => this.#centre(square)).join(" "));
    this.mark({ moved: path });
  }

  #addPiece(id) {
    const node = svgElement("g", {}, ...PIECES[this.geometry.game.piece]());
    this.#pieces.set(id, node);
    this.#pieceLayer.append(node);
    return node;
  }

  /** Draws an arrow of each class along its move, as in `point({ better: "9-13" })`, and no others. */
  point(moves) {
    const arrow = ([name, move]) => {
      const points = squaresOf(move).map((square) => this.#centre(square));
      const [[fromX, fromY], [x, y]] = points.slice(-2);
      const angle = Math.atan2(y - fromY, x - fromX);
      const shaft = [...points.slice(0, -1), [x - 34 * Math.cos(angle), y - 34 * Math.sin(angle)]];
      const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
      const head = svgElement("path", { d: "M6 0L-36-25V25Z", transform });
      return svgElement("g", { class: `arrow ${name}` }, svgElement("polyline", { points: shaft.join(" ") }), head);
    };
    this.#arrows.replaceChildren(...Object.entries(moves).filter(([, move]) => move).map(arrow));
  }

  /** Gives each class to its squares alone, as in `mark({ hinted: [9, 13] })`. */
  mark(classes) {
    for (const [name, numbers] of Object.entries(classes)) {
      for (const [number, square] of this.#squares) square.classList.toggle(name, numbers.includes(number));
    }
  }

  /** Lets Tab reach these squares alone. A keyboard that is on the board goes to the first. */
  offer(numbers) {
    const focused = [...this.#squares].find(([, square]) => square === document.activeElement);
    for (const [number, square] of this.#squares) {
      if (numbers.includes(number)) square.setAttribute("tabindex", 0);
      else if (number === focused?.[0]) square.setAttribute("tabindex", -1);
      else square.removeAttribute("tabindex");
    }
    if (focused && !numbers.includes(focused[0])) this.#squares.get(numbers[0])?.focus({ preventScroll: true });
  }
}
