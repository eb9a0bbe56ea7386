//! The embedded games, as the page's script reads them.

use anyhow::Result;
use serde_json::{Value, json};

use crate::board::Side;
use crate::experiment::record::{GameRecord, Variant};
use crate::report::sample::GameSample;
use crate::report::summary::Summary;
use crate::rules::{Reason, Rules};
use crate::text::escape;

/// JSON that can stand inside a `<script>` element. With `totals`, the filters count every game.
pub fn json(
    summary: &Summary,
    games: &[&GameRecord],
    totals: Option<&GameSample>,
) -> Result<String> {
    let variants = &summary.manifest.variants;
    let variant = |(index, Variant { rules, .. }): (usize, &Variant)| {
        let label = summary.labels.variant(index);
        json!({ "label": label, "kind": rules.kind(), "size": rules.geometry().size() })
    };
    let player =
        |(name, short): (&str, &String)| json!({ "name": escape::line(name), "short": short });
    let totals = totals.map(|sample| {
        let total = |(&(variant, players, result, forfeit), games)| {
            json!({ "variant": variant, "players": players, "result": result, "forfeit": forfeit, "games": games })
        };
        sample.totals.iter().map(total).collect::<Value>()
    });
    let game = |each: &&GameRecord| game(each, &variants[each.fixture.variant].rules);
    let run = json!({
        "players": summary.manifest.names().into_iter().zip(&summary.labels.players).map(player).collect::<Value>(),
        "variants": variants.iter().enumerate().map(variant).collect::<Value>(),
        "games": games.iter().map(game).collect::<Result<Value>>()?,
        "totals": totals,
        "last_game": summary.manifest.schedule().games(),
    });
    Ok(run.to_string().replace('<', "\\u003c"))
}

fn game(game: &GameRecord, rules: &Rules) -> Result<Value> {
    // The viewer reads only FENs as we write them, and a spreadsheet may have been at these.
    let tidy = |fen| rules.read_fen(fen).map(|read| rules.fen(&read.position));
    // A script fails somewhere in its search, and its error ends with that position.
    let failed_on =
        game.detail.rsplit_once(", at ").filter(|_| game.outcome.reason == Reason::ScriptError);
    Ok(json!({
        "number": game.fixture.game,
        "variant": game.fixture.variant,
        "players": game.fixture.players,
        "start": tidy(&game.start)?,
        "moves": game.moves,
        "opening": game.opening_plies,
        "result": game.outcome.winner.map_or("draw", Side::name),
        "reason": game.outcome.reason,
        "forfeit": game.outcome.reason.is_forfeit(),
        "detail": escape::line(&game.detail),
        "failed_on": failed_on.and_then(|(_, fen)| tidy(fen).ok()),
    }))
}
