//! An analysis as `analysis.csv`, as JSON, and as the marks in `games.pdn`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::Outputs;
use plylab_experiment::record::ANALYSIS_FILE;
use plylab_learning::analysis::{
    Analysis, Coverage, Findings, JudgedMove, MoveCounts, Review, Telling,
};
use serde_json::{Value, json};

use super::answer::repeating_command;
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
pub fn in_order(reviews: &[Review]) -> Vec<(&Review, &JudgedMove)> {
    let each =
        reviews.iter().flat_map(|review| review.moves.iter().map(move |judged| (review, judged)));
    let mut moves: Vec<_> = each.collect();
    moves.sort_by_key(|(_, judged)| judged.ply);
    moves
}

/// What follows each marked move in PDN, by ply.
pub fn annotations(reviews: &[Review]) -> Vec<(u32, String)> {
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

/// What `analyse --json` prints.
pub fn json(analysis: &Analysis, folder: &Path) -> Value {
    let position = |each: Telling<'_>| {
        let Telling { review, point, judged } = each;
        json!({
            "game": review.game.number, "ply": point.ply, "player": review.player(),
            "fen": each.fen(), "move": each.made(), "best": judged.best,
            "before": judged.before, "after": judged.after, "decided": point.turn, "cause": judged.cause,
            "term": each.term_to_blame().map(|(term, _)| term), "outlooks": point.outlooks,
            "deeper": judged.deeper,
            "command": repeating_command(&each, analysis, folder),
        })
    };
    json!({
        "folder": folder.to_string_lossy(),
        "judge": analysis.contents.judge,
        "games": analysis.by_game().count(),
        "offered": analysis.contents.offered,
        "players": analysis.findings().iter().map(player_json).collect::<Value>(),
        "positions": analysis.telling().into_iter().map(position).collect::<Value>(),
    })
}

fn player_json(findings: &Findings<'_>) -> Value {
    let mut json = counts_json(&findings.counts);
    json["player"] = findings.player.into();
    json["games"] = findings.games.into();
    json["offered"] = findings.offered.into();
    json["estimated"] = (findings.coverage == Coverage::Estimated).into();
    json["sampled"] = counts_json(&findings.sampled);
    json
}

fn counts_json(counts: &MoveCounts) -> Value {
    fn whole(count: f64) -> u64 {
        count.round() as u64
    }
    fn by_kind(counts: &BTreeMap<impl ToString, f64>) -> Value {
        counts.iter().map(|(kind, &count)| (kind.to_string(), whole(count))).collect()
    }
    json!({
        "moves": whole(counts.moves),
        "marks": by_kind(&counts.marks),
        "mistakes": whole(counts.mistakes),
        "moves_by_stage": by_kind(&counts.moves_by_stage),
        "mistakes_by_stage": by_kind(&counts.mistakes_by_stage),
        "mistakes_by_cause": by_kind(&counts.mistakes_by_cause),
        "won_endings": whole(counts.won_endings),
        "won_endings_let_go": whole(counts.won_endings_let_go),
    })
}
