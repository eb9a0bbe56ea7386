//! The embedded games, as the page's script reads them.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Reason, Rules};
use plylab_experiment::record::{GameRecord, Variant};
use plylab_learning::analysis::{Analysis, GameReview, JudgedMove, StoredGame};
use serde_json::{Value, json};

use crate::causes;
use crate::judged::in_order;
use crate::labels::short_names;
use crate::sample::GameSample;
use crate::summary::Summary;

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
    let on_show = summary.analysis.as_ref().map(|analysis| (analysis, analysis.on_show()));
    let game = |each: &&GameRecord| {
        let (mut json, number) =
            (game(each, &variants[each.fixture.variant].rules)?, each.fixture.game);
        if let Some((analysis, _)) = on_show.as_ref().filter(|(_, shown)| shown.contains(&number)) {
            json["judged"] = judged(analysis.of_game(number, &each.moves));
        }
        Ok(json)
    };
    let run = json!({
        "players": summary.manifest.names().into_iter().zip(&summary.labels.players).map(player).collect::<Value>(),
        "variants": variants.iter().enumerate().map(variant).collect::<Value>(),
        "games": games.iter().map(game).collect::<Result<Value>>()?,
        "totals": totals,
        "last_game": summary.manifest.schedule().games(),
    });
    Ok(embedded(&run))
}

/// As [`json`], for the games of a PDN file. Each board that they are played on is a variant.
pub fn of_analysis(analysis: &Analysis) -> String {
    let shown = analysis.on_show();
    let (mut names, mut boards) = (Vec::new(), Vec::new());
    let game = |reviews: &[GameReview]| {
        let StoredGame { number, players, rules, start, moves, score, .. } = &reviews[0].game;
        let result = score.map(|score| ["bottom", "draw", "top"][(2.0 * score) as usize % 3]);
        let players = players.each_ref().map(|name| place_of(name.clone(), &mut names));
        let board = json!({ "label": "", "kind": rules.kind(), "size": rules.geometry().size() });
        json!({
            "number": number, "variant": place_of(board, &mut boards), "players": players,
            "start": start, "moves": moves, "opening": 0, "result": result, "detail": "",
            "judged": judged(reviews),
        })
    };
    let games: Value =
        analysis.by_game().filter(|each| shown.contains(&each[0].game.number)).map(game).collect();
    let player =
        |(name, short): (&String, String)| json!({ "name": escape::line(name), "short": short });
    let players: Value = names.iter().zip(short_names(&names)).map(player).collect();
    embedded(
        &json!({ "players": players, "variants": boards, "games": games, "last_game": u32::MAX }),
    )
}

fn place_of<T: PartialEq>(item: T, list: &mut Vec<T>) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn embedded(json: &Value) -> String {
    json.to_string().replace('<', "\\u003c")
}

/// Null without a judged move.
fn judged(reviews: &[GameReview]) -> Value {
    let each = |(review, judged): (&GameReview, &JudgedMove)| {
        let JudgedMove { ply, best, before, after, value, .. } = judged;
        json!({
            "ply": ply, "side": review.side, "best": best, "before": before, "after": after,
            "value": value, "mark": judged.mark(), "cause": causes::sentence(judged),
            "decided": review.turn_at(*ply),
        })
    };
    let moves: Vec<_> = in_order(reviews).into_iter().map(each).collect();
    (!moves.is_empty()).then_some(moves).into()
}

fn game(game: &GameRecord, rules: &Rules) -> Result<Value> {
    // The viewer reads only FENs as we write them, and a spreadsheet may have changed these.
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
