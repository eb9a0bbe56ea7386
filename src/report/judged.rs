//! An analysis's judged moves, as the rows of `analysis.csv` and as the marks in `games.pdn`.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::Outputs;
use plylab_experiment::record::ANALYSIS_FILE;
use plylab_learning::analysis::{Analysis, GameReview, JudgedMove};

use crate::format::hundredths;

const COLUMNS: [&str; 15] = [
    "game", "ply", "player", "fen", "move", "best", "before", "after", "exact", "mark", "cause",
    "stage", "value", "decided", "depths",
];

pub fn write_csv(outputs: Outputs<'_>, analysis: &Analysis) -> Result<()> {
    let draft = outputs.draft(ANALYSIS_FILE)?;
    let mut table = csv::Writer::from_writer(draft.file());
    table.write_record(COLUMNS)?;
    for reviews in analysis.by_game() {
        let (game, playout) = (&reviews[0].game, reviews[0].game.playout()?);
        for (review, judged) in in_order(reviews) {
            let JudgedMove { ply, stage, best, before, after, exact, value, cause, .. } = judged;
            let depths: Vec<_> = judged.depths_tried().iter().map(u32::to_string).collect();
            let (place, player) = (*ply as usize - 1, escape::line(review.player()));
            let (fen, made) =
                (game.rules.fen(&playout.positions()[place]), &playout.moves()[place]);
            table.serialize((
                (
                    game.number,
                    ply,
                    escape::csv_cell(&player),
                    fen,
                    game.rules.move_text(made),
                    best,
                ),
                (before, after, exact, judged.mark(), cause, stage, value, review.turn_at(*ply)),
                depths.join(" "),
            ))?;
        }
    }
    table.flush()?;
    drop(table);
    outputs.publish(draft)
}

/// The judged moves of one game, as they were played.
pub fn in_order(reviews: &[GameReview]) -> Vec<(&GameReview, &JudgedMove)> {
    let each =
        reviews.iter().flat_map(|review| review.moves.iter().map(move |judged| (review, judged)));
    let mut moves: Vec<_> = each.collect();
    moves.sort_by_key(|(_, judged)| judged.ply);
    moves
}

/// What follows each marked move in PDN, by ply.
pub fn annotations(reviews: &[GameReview]) -> Vec<(u32, String)> {
    let annotation = |(_, judged): (_, &JudgedMove)| {
        let [before, after] = [judged.before, judged.after].map(|score| hundredths(score, 0));
        let (mark, best) = (judged.mark()?.symbol(), &judged.best);
        let cause = judged.cause.map(|cause| format!("; {cause}")).unwrap_or_default();
        Some((
            judged.ply,
            format!("{mark} {{expects {after} of 100, and {before} with {best}{cause}}}"),
        ))
    };
    in_order(reviews).into_iter().filter_map(annotation).collect()
}
