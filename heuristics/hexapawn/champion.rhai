// The strongest heuristic here: the race, and who runs out of safe moves first.
//
// Pawns never go back, so the two lines meet and lock. Whoever must then step into a capture
// loses a pawn and the game, which makes spare moves precious. `plylab tune --tables` found the
// weights, on 7×7: a safe step is worth more than the pawn that takes it, and a doubled pawn,
// which has one in hand, is an asset.
const GAME = "hexapawn";
const PAWN = 100; // fixed
const RACE_WON = 5000; // fixed
const ROWS = [-37, 68, 174, 172, -203]; // a pawn's progress, stretched to fit any board
const EDGE = 62;
const GUARDED = -15; // a friend stands ready to take back
const ABREAST = -53;
const BLOCKED = -3;
const DOUBLED = 256;
const SAFE_STEP = 254; // to a square that no enemy attacks, or that a friend defends
const SPARE_STEP = 12; // to a square that no enemy attacks
const NO_SAFE_STEP = -122;
const FREE_CAPTURE = 1139; // the mover can take a pawn that nothing guards
const THREAT = -6; // the waiter can
const TEMPO = 249;

fn attacks(pawns, down) {
    pawns.shift(down, 1) | pawns.shift(down, -1)
}

// Every square from a set onwards, straight ahead.
fn onwards(set, down) {
    for row in 1..getSize() { set = set | set.shift(down, 0); }
    set
}

fn rowsGone(white, square) {
    if white { square.row } else { getSize() - 1 - square.row }
}

// The moves that the furthest of some pawns needs, or the board's size if there are none.
fn movesToArrive(pawns, white) {
    let fewest = getSize();
    for pawn in pawns { fewest = min(fewest, getSize() - 1 - rowsGone(white, pawn)); }
    fewest
}

// Whether a side has a pawn that nothing can stop, and that no enemy can outrun.
fn winsRace(board, white, down) {
    let enemies = board.men(!white);
    let watched = onwards(attacks(enemies, -down) | enemies.shift(-down, 0), -down);
    let ours = movesToArrive(board.men(white) - watched, white);
    let theirs = movesToArrive(enemies, !white);
    ours < getSize() && ours < theirs + if board.getMovesWhite() == white { 1 } else { 0 }
}

fn worth(board, white) {
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    let enemies = board.men(!white);
    let moving = board.getMovesWhite() == white;
    let held = attacks(pawns, down);
    let contested = attacks(enemies, -down);

    let progress = 0;
    for pawn in pawns { progress += ROWS[min(4, rowsGone(white, pawn) * 4 / (getSize() - 2))]; }
    let edges = board.column(0) | board.column(getSize() - 1);
    let structure = EDGE * (pawns & edges).len()
        + GUARDED * (pawns & held).len()
        + ABREAST * (pawns & pawns.shift(0, 1)).len()
        + BLOCKED * (pawns & enemies.shift(-down, 0)).len()
        + DOUBLED * (pawns & onwards(pawns.shift(down, 0), down)).len();
    let steps = pawns.shift(down, 0) & board.vacant();
    let safe = (steps - (contested - held)).len();
    let moves = SAFE_STEP * safe + SPARE_STEP * (steps - contested).len()
        + if safe == 0 { NO_SAFE_STEP } else { 0 };
    let prey = min(((enemies & held) - contested).len(), 1);

    term("material", white, PAWN * pawns.len())
        + term("race", white, if winsRace(board, white, down) { RACE_WON } else { 0 })
        + term("advancement", white, progress)
        + term("structure", white, structure)
        + term("safe steps", white, moves)
        + term("initiative", white, if moving { TEMPO + FREE_CAPTURE * prey } else { THREAT * prey })
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Under a width: captures first, then the pawns that are furthest on.
fn rateMove(board, step) {
    getSize() * step.captures + rowsGone(step.white, step.to)
}
