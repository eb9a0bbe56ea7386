//! A move that decided a game, explained.

use std::path::Path;

use plylab_common::text::shell;
use plylab_learning::analysis::{Analysis, Outlook, Telling, Turn, term_names};

use super::content::{Exhibit, Picture, Table};
use crate::format::{hundredths, value};

pub fn exhibit(telling: &Telling<'_>, name: &str, analysis: &Analysis, folder: &Path) -> Exhibit {
    let Telling { review, point, judged } = telling;
    let (made, best, game) = (telling.made(), &judged.best, &review.game);
    let outcome = match point.turn {
        Turn::Lost => "loses the game",
        Turn::LetGo => "lets the win go",
    };
    let [before, after] = [judged.before, judged.after].map(|score| hundredths(score, 0));
    let verdict = format!("With {best} it could expect {before}%; after {made}, {after}%.");
    let picture = |caption: String, fen: &str| Picture {
        caption,
        rules: game.rules,
        fen: fen.into(),
        arrows: None,
    };
    let arrows = Some([made.to_owned(), best.clone()]);
    let start = game
        .fen_at(point.ply - 1)
        .map(|fen| Picture { arrows, ..picture("Before the move".into(), &fen) });
    let outlooks = point.outlooks.as_ref().filter(|_| point.avoided_at.is_none());
    let ends = outlooks.into_iter().flat_map(|[own, judges]| {
        [("What it steered for", own), ("What it expected of the judge's move", judges)]
            .map(|(caption, outlook)| picture(format!("{caption}: {}", outlook.line), &outlook.fen))
    });
    Exhibit {
        heading: format!("Game {}, ply {}: {name} {outcome} with {made}", game.number, point.ply),
        sentences: [verdict].into_iter().chain(cause(telling)).collect(),
        pictures: start.into_iter().chain(ends).collect(),
        table: outlooks.map(terms),
        code: command(telling, analysis, folder),
        link: Some((game.number, point.ply - 1)),
    }
}

fn cause(telling: &Telling<'_>) -> Option<String> {
    if let Some(depth) = telling.point.avoided_at {
        return Some(format!("The cause is its horizon: at depth {depth} it avoids the move."));
    }
    let [own, judges] = telling.point.outlooks.as_ref()?;
    let [own_value, other_value] = [own.value, judges.value].map(value);
    let why = match telling.term_to_blame() {
        _ if own.value == judges.value => {
            format!(
                "it values both lines at {own_value}, so it lacks an idea that tells them apart"
            )
        }
        Some((term, lead)) if own.value > judges.value => format!(
            "it values its own line at {own_value} and the other at {other_value}, with `{term}` \
             ahead by {}",
            value(lead)
        ),
        _ => format!("it values its own line at {own_value} and the other at {other_value}"),
    };
    Some(format!("The cause is its judgement: {why}."))
}

fn terms(outlooks: &[Outlook; 2]) -> Table {
    let row = |name: &str, [own, judges]: [f64; 2]| {
        vec![
            name.into(),
            value(own),
            value(judges),
            if own == judges { String::new() } else { value(own - judges) },
        ]
    };
    let [own, judges] = outlooks;
    let terms = term_names([own, judges])
        .into_iter()
        .map(|name| row(name, [own.term(name), judges.term(name)]));
    let rows = terms.chain([row("value", [own.value, judges.value])]).collect();
    Table { header: &["term", "its move", "judge's move", "difference"], rows }
}

/// Ranks the moves as the script does, or as the judge does if there is no script.
pub fn command(telling: &Telling<'_>, analysis: &Analysis, folder: &Path) -> String {
    let (contents, game) = (&analysis.contents, &telling.review.game);
    let script =
        telling.review.script.as_ref().map(|script| folder.join(script).display().to_string());
    let from = contents.pdn.as_deref().unwrap_or(folder).display().to_string();
    let (number, ply) = (game.number.to_string(), (telling.point.ply - 1).to_string());
    let player = script.as_ref().unwrap_or(&contents.judge);
    let words =
        ["plylab", "search", player, "--from", &from, "--number", &number, "--ply", &ply, "--all"];
    let flags = contents.pdn.iter().flat_map(|_| game.rules.flags());
    shell::join(words.map(String::from).into_iter().chain(flags))
}
