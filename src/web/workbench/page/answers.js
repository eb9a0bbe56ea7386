/* global Board, chartFigure, element, piecesAfter, prose, table */

/**
 * What a job found, as the report tells it. `onPosition` is given a picture that is clicked, with
 * its heading; `onAdvice`, unless it is null, an idea to add to the script. `added` holds those that were.
 */
export function answerSection({ title, sentences, warnings, table: cells, charts, exhibits }, hooks) {
  return element(
    "section",
    {},
    element("h2", {}, title),
    ...paragraphs(sentences),
    ...paragraphs(warnings, "banner"),
    ...exhibits.map((exhibit) => exhibitCard(exhibit, hooks)),
    element("div", { className: "abreast" }, ...charts.map(chartFigure), table(cells.header, cells.rows)),
  );
}

export function paragraphs(texts, className = "") {
  return texts.map((text) => element("p", { className }, ...prose(text)));
}

function exhibitCard({ heading, sentences, pictures, table: cells, code, advice }, { onPosition, onAdvice, added }) {
  const top = element("header", {}, element("h3", {}, ...prose(heading)));
  const offer = (label, onclick, className = "primary") => top.append(element("button", { className, onclick }, label));
  if (advice && onAdvice && added.includes(advice.idea)) offer("Added; add again", () => onAdvice(advice), "");
  else if (advice && onAdvice) offer("Add it", () => onAdvice(advice));
  if (pictures.length > 0) offer("Show beside the code", () => onPosition(pictures[0], heading));
  const shown = pictures.map((picture, index) => {
    return diagram(picture, () => onPosition(picture, index === 0 ? heading : picture.caption));
  });
  if (cells) shown.push(table(cells.header, cells.rows));
  const middle = shown.length > 0 ? [element("div", { className: "abreast" }, ...shown)] : [];
  return element("article", { className: "card" }, top, ...paragraphs(sentences), ...middle, element("pre", {}, code));
}

function diagram({ caption, rules, fen, arrows }, onclick) {
  const board = new Board(rules.game, rules.size, () => {});
  board.set(piecesAfter(board.geometry, fen, []), []);
  board.point({ worse: arrows?.[0], better: arrows?.[1] });
  return element("button", { className: "diagram", title: "Show beside the code", onclick }, board.node, caption);
}
