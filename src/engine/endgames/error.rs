use super::GameValue;

#[derive(Debug, thiserror::Error)]
pub enum EndgameError {
    #[error(
        "endgames can be at most {most} on {size}×{size}, not {pieces}: no more pieces fit the tables"
    )]
    TooMany { size: u32, pieces: u32, most: u32 },
    #[error(
        "some endings last over {} plies, which the tables cannot hold; ask for fewer pieces",
        GameValue::LONGEST
    )]
    TooLong,
}
