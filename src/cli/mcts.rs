//! What `search mcts` prints.

use anyhow::Result;
use plylab_common::text::grouped;
use plylab_engine::mcts::{MctsResult, MoveStatistics};
use plylab_engine::rules::Rules;
use plylab_report::percent;
use serde_json::{Value, json};

use super::Context;
use super::output::{say, say_json, table};

pub fn print(rules: &Rules, found: &MctsResult, lists_all: bool, context: &Context) -> Result<()> {
    if context.flags.json {
        say_json(&to_json(rules, found, lists_all))
    } else {
        say(to_text(rules, found, lists_all))
    }
}

fn to_json(rules: &Rules, found: &MctsResult, lists_all: bool) -> Value {
    let of = |MoveStatistics { line, visits, win_rate }: &MoveStatistics| {
        let line: Vec<_> = line.iter().map(|legal| rules.move_text(legal)).collect();
        json!({ "move": line[0], "pv": line, "visits": visits, "win_rate": win_rate })
    };
    let mut json = of(&found.moves[0]);
    json["playouts"] = found.playouts.into();
    json["nodes"] = found.nodes.into();
    json["tree"] = found.tree_size.into();
    json["ms"] = (found.elapsed.as_secs_f64() * 1e3).into();
    if lists_all {
        json["moves"] = found.moves.iter().map(of).collect();
    }
    json
}

fn to_text(rules: &Rules, found: &MctsResult, lists_all: bool) -> String {
    let win_rate = |each: &MoveStatistics| each.win_rate.map_or("untried".into(), percent);
    let best = &found.moves[0];
    let facts = [
        ("move", rules.move_text(&best.line[0])),
        ("win rate", win_rate(best)),
        ("line", rules.line_text(&best.line)),
        ("playouts", grouped(found.playouts)),
        ("nodes", grouped(found.nodes)),
        ("tree", grouped(found.tree_size as u64)),
        ("time", format!("{:.2} ms", found.elapsed.as_secs_f64() * 1e3)),
    ];
    let text = facts.map(|(name, value)| format!("{name:10}{value}")).join("\n");
    if !lists_all {
        return text;
    }
    let row = |each: &MoveStatistics| {
        let (first, then) = (rules.move_text(&each.line[0]), rules.line_text(&each.line[1..]));
        vec![first, grouped(each.visits.into()), win_rate(each), then]
    };
    let rows = found.moves.iter().map(row);
    format!("{text}\n\n{}", table(&["move", "visits", "win rate", "then"], rows))
}
