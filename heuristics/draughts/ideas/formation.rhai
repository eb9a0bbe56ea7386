// Back your men up.
// A man with a friend right behind it cannot be jumped along that diagonal.
fn formationScore(board, white) {
    let down = if white { 1 } else { -1 };
    let men = board.men(white);
    (men & men.shift(down, 1)).len() + (men & men.shift(down, -1)).len()
}
