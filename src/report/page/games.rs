//! The embedded games, as the page's script reads them.

use anyhow::Result;
use serde_json::{Value, json};

use crate::board::Side;
use crate::experiment::record::{GameRecord, Variant};
use crate::report::Summary;
use crate::text::escape;

/// JSON that can stand inside a `<script>` element.
pub fn json(summary: &Summary, games: &[GameRecord]) -> Result<String> {
    let variants = &summary.manifest.variants;
    let variant = |Variant { name, rules, .. }: &Variant| json!({ "name": escape::line(name), "kind": rules.kind(), "size": rules.geometry().size() });
    let game = |game: &GameRecord| {
        // The viewer reads only FENs as we write them, and a spreadsheet may have been at this one.
        let rules = variants[game.fixture.variant].rules;
        Ok(json!({
            "number": game.fixture.game,
            "variant": game.fixture.variant,
            "players": game.fixture.players,
            "start": rules.fen(&rules.read_fen(&game.start)?.position),
            "moves": game.moves,
            "opening": game.opening_plies,
            "result": game.outcome.winner.map_or("draw", Side::name),
            "reason": game.outcome.reason,
            "forfeit": game.outcome.reason.is_forfeit(),
            "detail": escape::line(&game.detail),
        }))
    };
    let run = json!({
        "names": summary.manifest.names().into_iter().map(escape::line).collect::<Value>(),
        "variants": variants.iter().map(variant).collect::<Value>(),
        "games": games.iter().map(game).collect::<Result<Value>>()?,
    });
    Ok(run.to_string().replace('<', "\\u003c"))
}
