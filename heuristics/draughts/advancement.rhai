// Material, and a bonus that grows as a man nears its crown.
//
// A search sees only a few moves ahead, so a crowning seven moves away is invisible to it. A
// slope towards the goal gives it a direction. Squaring the progress makes it push one man home
// before it starts another.
const GAME = ["draughts", "international"];
const MAN = 100; // fixed
const KING = 140;
const ADVANCE = 24; // what the whole journey is worth; keep it below KING - MAN

fn worth(board, white) {
    let last = board.getSize() - 1;
    // The bottom side's men are seen from its own end, so that a row is the way gone.
    let men = if white { board.men(white) } else { board.men(white).turned() };
    let progress = 0;
    for man in men { progress += ADVANCE * man.row * man.row / (last * last); }
    term("material", white, MAN * board.men(white).len() + KING * board.kings(white).len())
        + term("advancement", white, progress)
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}
