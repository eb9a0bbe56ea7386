/* global Latest, ask, byId, chartFigure, element, table, timeOrDay */

/** Each version of a script that has played, and how it scored. */
export class VersionHistory {
  #calls = new Latest();
  #onRestore;

  /** `onRestore` is given a script's name and an earlier text of it. */
  constructor(onRestore) {
    this.#onRestore = onRestore;
  }

  async show(name, choices) {
    const say = (text) => byId("history").replaceChildren(element("p", { className: "empty" }, text));
    if (!name.includes(".")) return say("Choose one of your own scripts to see its versions.");
    const found = await this.#calls.ask("history", { name, choices });
    if (!found) return undefined;
    const { versions, opponents } = found.history;
    if (versions.length === 0) return say(`${name} has not played yet. Each version that does is kept, and charted here.`);
    const row = ({ time, file, scores }, index) => {
      const onclick = async () => this.#onRestore(name, await ask("read", { name: file }), `version ${index + 1}`);
      return [`Version ${index + 1}`, timeOrDay(time), ...scores.map((score) => score ?? "–"), element("button", { onclick }, "Bring back")];
    };
    const { game, size, depth } = choices;
    return byId("history").replaceChildren(
      element("h2", {}, name),
      element("p", { className: "faint" }, `Scores are from games of ${size}×${size} ${game} at depth ${depth}.`),
      element(
        "div",
        { className: "abreast" },
        ...(found.chart ? [chartFigure(found.chart)] : []),
        table(["", "First run", ...opponents.map((opponent) => opponent.name), ""], versions.map(row).reverse()),
      ),
    );
  }
}
