use super::GameValue;
use crate::board::BoardSize;
use crate::games::GameKind;

#[derive(Debug, thiserror::Error)]
pub enum EndgameError {
    #[error("{0} has no endgame tables")]
    NoTables(GameKind),
    #[error(
        "{kind} has no endgame tables, and can be solved only on boards of up to {squares} squares"
    )]
    TooLargeToSolve { kind: GameKind, squares: u32 },
    #[error(
        "endgames can be at most {most} on {}, not {pieces}: no more pieces fit the tables",
        size.dimensions()
    )]
    TooMany { size: BoardSize, pieces: u32, most: u32 },
    #[error(
        "some endings last over {} plies, which the tables cannot hold; ask for fewer pieces",
        GameValue::LONGEST
    )]
    TooLong,
}
