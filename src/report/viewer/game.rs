//! Whole games, what a judge made of them, and lone positions.

use anyhow::{Context, Result};
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::Playout;
use plylab_learning::analysis::{Consequence, GameReview, JudgedMove, MoveMark};
use serde::Serialize;

use super::board::BoardView;
use super::ending::EndingView;
use super::position::{MoveView, PositionView};
use crate::answer::Picture;
use crate::causes;
use crate::judged::in_order;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlayerView {
    pub name: String,
    /// The part of the name that tells it from the others.
    pub short: String,
}

impl PlayerView {
    pub fn new(name: &str, short: &str) -> Self {
        Self { name: escape::line(name).into(), short: escape::line(short).into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GameView {
    pub board: BoardView,
    pub start: PositionView,
    pub moves: Vec<MoveView>,
    /// How many of the moves were given, rather than chosen.
    pub opening: u32,
    pub top: PlayerView,
    pub bottom: PlayerView,
    pub end: Option<EndingView>,
}

impl GameView {
    /// A playout knows nothing of forfeits, so the caller sets `end` after one.
    pub fn new(playout: &Playout, opening: u32, [top, bottom]: [PlayerView; 2]) -> Self {
        Self {
            board: BoardView::new(playout.rules()),
            start: PositionView::new(playout.rules(), playout.start()),
            moves: MoveView::played(playout),
            opening,
            top,
            bottom,
            end: playout.outcome().map(|outcome| EndingView::new(outcome, playout.position())),
        }
    }
}

/// What a judge made of one move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct JudgedView {
    /// Its place among the game's moves, from 1.
    pub ply: u32,
    #[cfg_attr(feature = "typescript", ts(as = "super::typescript::Side"))]
    pub side: Side,
    /// The judge's choice, and its squares.
    pub best: String,
    pub best_path: Vec<u32>,
    /// The mover's expected score after the judge's move, and after its own.
    pub before: f64,
    pub after: f64,
    /// What the mover's own search made of the position.
    pub value: Option<f64>,
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""inaccuracy" | "mistake" | "blunder" | null"#)
    )]
    pub mark: Option<MoveMark>,
    /// A sentence.
    pub cause: Option<String>,
    #[cfg_attr(feature = "typescript", ts(type = r#""lost" | "let go" | null"#))]
    pub decided: Option<Consequence>,
}

impl JudgedView {
    /// Each judged move of one game, in order.
    pub fn all(playout: &Playout, reviews: &[GameReview]) -> Result<Vec<Self>> {
        let each = |(review, judged): (&GameReview, &JudgedMove)| {
            let &JudgedMove { ply, before, after, value, .. } = judged;
            let position = &playout.positions()[ply as usize - 1];
            let best =
                MoveView::read(playout.rules(), position, &judged.best).with_context(|| {
                    format!("the analysis of game {}, ply {ply}", review.game.number)
                })?;
            Ok(Self {
                ply,
                side: review.side,
                best: best.text,
                best_path: best.path,
                before,
                after,
                value,
                mark: judged.mark(),
                cause: causes::sentence(judged),
                decided: review.turn_at(ply),
            })
        };
        in_order(reviews).into_iter().map(each).collect()
    }
}

/// A position with a caption, and perhaps the move that was made in it and a better one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PictureView {
    pub caption: String,
    pub board: BoardView,
    pub position: PositionView,
    pub worse: Option<MoveView>,
    pub better: Option<MoveView>,
}

impl PictureView {
    pub fn new(Picture { caption, rules, fen, arrows }: &Picture) -> Result<Self> {
        let position = rules.read_fen(fen)?.position;
        let arrow = |index: usize| {
            arrows.as_ref().map(|moves| MoveView::read(rules, &position, &moves[index])).transpose()
        };
        Ok(Self {
            caption: escape::line(caption).into(),
            board: BoardView::new(rules),
            position: PositionView::new(rules, &position),
            worse: arrow(0)?,
            better: arrow(1)?,
        })
    }
}
