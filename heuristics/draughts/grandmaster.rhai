// The strongest, on 8×8 only: a neural network whose weights were learnt by `plylab train` alone.
//
// It is `network` with a wider first layer, a few more inputs, and a second layer for each stage of
// the game. Material is counted beside it, and so is the champion's hunt for the last kings.
const GAME = "draughts";
const SIZE = if getSize() == 8 { 8 } else { throw "grandmaster plays only on 8×8" };
const MAN = 100; // fixed
const HUNT = 3; // fixed
const EXILE = 5; // fixed
const STAGES = 6; // fixed

const INPUT = weights([7, 32, 256], 0.1); // by the seven sets of `inputs`, and square
const BIAS = weights(256, 0.1);
const HIDDEN = weights([STAGES, 16, 256], 0.1);
const HIDDEN_BIAS = weights([STAGES, 2, 16], 0.2); // also by who has the opposition
const OUTPUT = weights([STAGES, 1, 16], 0.3);
const COUNTS = weights([13, 13, 4, 4]); // by each side's pieces and kings

// A set as the side to move sees it, from the top, so that one network serves both colours.
fn seen(board, set) {
    if board.getMovesWhite() { set } else { set.turned() }
}

fn army(board, white) {
    let men = seen(board, board.men(white));
    let kings = seen(board, board.kings(white));
    #{ men: men, kings: kings, all: men | kings }
}

// The squares from which a piece can step one way without being jumped for it.
fn safe(vacant, oncoming, following, down, right) {
    let ahead = oncoming.shift(-down, -right);
    let across = oncoming.shift(-down, right) & vacant.shift(down, -right);
    let behind = following.shift(down, -right) & vacant.shift(-down, right);
    (vacant - ahead - across - behind).shift(-down, -right)
}

// A side's pieces that have such a step.
fn mobile(vacant, own, other, down) {
    let on = safe(vacant, other.all, other.kings, down, 1) | safe(vacant, other.all, other.kings, down, -1);
    let back = safe(vacant, other.kings, other.all, -down, 1) | safe(vacant, other.kings, other.all, -down, -1);
    (own.all & on) | (own.kings & back)
}

// The log-odds that the places of the pieces give to the side to move.
fn network(board, own, other, pieces) {
    let vacant = board.block(0, 0, SIZE, SIZE) - own.all - other.all;
    let inputs = [
        own.men, other.men, own.kings, other.kings,
        mobile(vacant, own, other, 1), mobile(vacant, other, own, -1),
        seen(board, board.jumpers(!board.getMovesWhite())),
    ];
    let stage = min(max(pieces - 4, 0) / 3, STAGES - 1);
    let odd = board.row(1) | board.row(3) | board.row(5) | board.row(7);
    let opposition = ((own.all | other.all) & odd).len() % 2;
    let first = sum_rows(inputs, INPUT, BIAS).clipped();
    let second = first.dense(HIDDEN[stage], HIDDEN_BIAS[stage][opposition]).clipped();
    second.dense(OUTPUT[stage])[0]
}

// As the champion's: the leader's kings close in, and drive kings from the double corners.
fn hunt(hunter, prey) {
    let value = 0;
    for king in hunter.kings {
        let nearest = SIZE;
        for piece in prey.all {
            nearest = min(nearest, max(abs(king.row - piece.row), abs(king.col - piece.col)));
        }
        value += HUNT * (SIZE - max(nearest, 2));
    }
    for king in prey.kings { value += EXILE * min(king.row + king.col, 14 - king.row - king.col); }
    value
}

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let own = army(board, mover);
    let other = army(board, !mover);
    let lead = own.all.len() - other.all.len();
    let pieces = (own.all | other.all).len();
    let byPieces = COUNTS[min(own.all.len(), 12)][min(other.all.len(), 12)];
    let value = MAN * lead + byPieces[min(own.kings.len(), 3)][min(other.kings.len(), 3)];
    // Against a last king or two, with only kings, the network would distract from the hunt.
    if lead == 0 || !(own.men | other.men).is_empty() || min(own.all.len(), other.all.len()) > 2 {
        value += MAN * network(board, own, other, pieces);
    } else {
        value += 12 * MAN * lead / pieces + if lead > 0 { hunt(own, other) } else { -hunt(other, own) };
    }
    if mover == getColor() { value } else { -value }
}
