// Keep as many men on the left as on the right.
// A thin wing is where the enemy breaks through.
fn balanceScore(board, white) {
    let men = board.men(white);
    let left = men & board.block(0, 0, board.getSize(), board.getSize() / 2);
    -abs(2 * left.len() - men.len())
}
