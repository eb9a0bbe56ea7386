//! An analysis as JSON.

use std::collections::BTreeMap;
use std::path::Path;

use plylab_learning::analysis::{
    Analysis, MoveCounts, PlayerFindings, SampleCoverage, TellingPosition,
};
use serde_json::{Value, json};

use super::answer::repeating_command;

/// What `analyse --json` prints.
pub fn analysis_json(analysis: &Analysis, folder: &Path) -> Value {
    let position = |each: TellingPosition<'_>| {
        let TellingPosition { review, point, judged } = each;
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

fn player_json(findings: &PlayerFindings<'_>) -> Value {
    let mut json = counts_json(&findings.counts);
    json["player"] = findings.player.into();
    json["games"] = findings.games.into();
    json["offered"] = findings.offered.into();
    json["estimated"] = (findings.coverage == SampleCoverage::Estimated).into();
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
