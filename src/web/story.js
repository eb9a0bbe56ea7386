/** What the server's events add up to: the games so far, and any question for a person. */
export class Story {
  games = [];
  question = null;
  closed = false;

  /** Takes in one event, by the method of its name. */
  hear({ event, ...facts }) {
    this[`on_${event}`](facts, this.games.at(-1));
  }

  on_started(facts) {
    this.games.push({ ...facts, opening: facts.moves.length, thoughts: [], log: [], end: null });
  }

  on_moved({ text, thought }, game) {
    game.thoughts[game.moves.length] = thought;
    game.moves.push(text);
    game.log.push(...thought.log.map((line) => ({ ply: game.moves.length, line })));
  }

  on_refused({ why }, game) {
    game.log.push({ ply: game.moves.length + 1, line: `refused: ${why}` });
  }

  on_undone({ plies }, game) {
    game.moves.length = game.thoughts.length = plies;
    game.log = game.log.filter(({ ply }) => ply <= plies);
    game.end = null;
  }

  on_ended(end, game) {
    game.end = end;
  }

  on_asked(question) {
    this.question = question;
  }

  on_answered() {
    this.question = null;
  }

  on_closed() {
    this.question = null;
    this.closed = true;
  }

  /** Each player's points from the games that `counts`, best first. */
  score(counts) {
    const points = new Map();
    for (const game of this.games) {
      const result = counts(game) ? game.end?.result : null;
      for (const side of ["top", "bottom"]) {
        const won = { [side]: 1, draw: 0.5 }[result] ?? 0;
        points.set(game[side], (points.get(game[side]) ?? 0) + won);
      }
    }
    return [...points].sort(([, a], [, b]) => b - a);
  }
}
