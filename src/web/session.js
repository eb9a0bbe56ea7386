/** What the server's events add up to: the games so far, and any question for a person. */
export class Session {
  /** A competition's players, its number of games, and the entries that could not play. */
  players = [];
  planned = 0;
  leftOut = [];
  games = [];
  question = null;
  closed = false;
  /** What stopped the program, if it failed. */
  error = null;

  /** Takes in one event, by the method of its name. */
  hear({ event, ...facts }) {
    this[`on_${event}`](facts, this.games.at(-1));
  }

  on_entered({ players, planned, left_out: leftOut }) {
    Object.assign(this, { players, planned, leftOut });
  }

  on_started(facts) {
    this.games.push({ ...facts, thoughts: [], log: [], end: null, hasPerson: false });
  }

  on_moved({ text, thought }, game) {
    game.thoughts[game.moves.length] = thought;
    game.moves.push(text);
  }

  on_logged({ side, ply, lines }, game) {
    for (const line of lines) game.log.push({ side, ply, line });
  }

  on_undone({ plies }, game) {
    game.moves.length = game.thoughts.length = plies;
    game.log = game.log.filter(({ ply }) => ply <= plies);
    game.end = null;
  }

  on_ended(end, game) {
    game.end = end;
  }

  on_asked(question, game) {
    this.question = question;
    if (question.question === "move") game.hasPerson = true;
  }

  on_answered() {
    this.question = null;
  }

  on_closed({ error }) {
    Object.assign(this, { question: null, closed: true, error });
  }

  /** Each player with its points from these finished games, best first. */
  score(finished) {
    const [{ top, bottom }] = this.games;
    const players = this.players.length > 0 ? this.players : [top, bottom];
    const rows = new Map(players.map((player) => [player.name, { player, points: 0 }]));
    for (const game of finished) {
      for (const side of ["top", "bottom"]) {
        rows.get(game[side].name).points += { [side]: 1, draw: 0.5 }[game.end.result] ?? 0;
      }
    }
    return [...rows.values()].sort((a, b) => b.points - a.points);
  }
}
