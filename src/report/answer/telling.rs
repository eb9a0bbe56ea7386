//! A move at which a game turned, explained.

use std::path::Path;

use plylab_common::text::shell;
use plylab_learning::analysis::{Analysis, Consequence, ExpectedLine, TellingPosition, term_names};

use super::content::{AnswerTable, Exhibit, Picture};
use crate::causes;
use crate::format::{hundredths, value};

/// `code` is a command that looks further into the position.
pub fn exhibit(telling: &TellingPosition<'_>, code: String) -> Exhibit {
    let TellingPosition { review, point, judged } = telling;
    let (name, made, best, game) = (review.player(), telling.made(), &judged.best, &review.game);
    let outcome = match (review.turn_at(point.ply), point.turn) {
        (Some(Consequence::Lost), _) => format!("loses the game with {made}"),
        (Some(Consequence::LetGo), _) => format!("lets the win go with {made}"),
        (None, Consequence::Lost) => format!("goes wrong with {made}, and later loses"),
        (None, Consequence::LetGo) => format!("goes wrong with {made}, and later fails to win"),
    };
    let [before, after] = [judged.before, judged.after].map(|score| hundredths(score, 0));
    let basis = if judged.exact { "With perfect play" } else { "By the judge's estimate" };
    let verdict =
        format!("{basis} it could expect {before}% with {best}, and {after}% with {made}.");
    let picture = |caption: String, fen: &str| Picture {
        caption,
        rules: game.rules,
        fen: fen.into(),
        arrows: None,
    };
    let arrows = Some([made.to_owned(), best.clone()]);
    let start =
        telling.fen().map(|fen| Picture { arrows, ..picture("Before the move".into(), &fen) });
    let outlooks = telling.misjudged_lines();
    let ends = outlooks.into_iter().flat_map(|[own, judges]| {
        [("What it steered for", own), ("What it expected of the judge's move", judges)]
            .map(|(caption, outlook)| picture(format!("{caption}: {}", outlook.line), &outlook.fen))
    });
    Exhibit {
        heading: format!("Game {}, ply {}: {name} {outcome}", game.number, point.ply),
        sentences: [verdict]
            .into_iter()
            .chain(causes::sentence(judged))
            .chain(point.avoided_at.map(|depth| format!("That takes a search to depth {depth}.")))
            .chain(misjudgement(telling))
            .collect(),
        pictures: start.into_iter().chain(ends).collect(),
        table: outlooks.map(terms),
        code,
        link: Some((game.number, point.ply - 1)),
    }
}

/// How the script weighed the two lines, at its own depth.
fn misjudgement(telling: &TellingPosition<'_>) -> Option<String> {
    let [own, judges] = telling.misjudged_lines()?;
    let [own_value, other_value] = [own.value, judges.value].map(value);
    if own.value == judges.value {
        return Some(format!(
            "It values the ends of both lines at {own_value}, so cannot tell them apart."
        ));
    }
    let blame = telling
        .term_to_blame()
        .map(|(term, lead)| format!(", with `{term}` ahead by {}", value(lead)));
    Some(format!(
        "It values the end of its own line at {own_value} and of the other at {other_value}{}.",
        blame.unwrap_or_default()
    ))
}

fn terms(outlooks: &[ExpectedLine; 2]) -> AnswerTable {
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
    AnswerTable { header: &["term", "its move", "judge's move", "difference"], rows }
}

/// Ranks the moves as the script does, or as the judge does if there is no script.
pub fn command(telling: &TellingPosition<'_>, analysis: &Analysis, folder: &Path) -> String {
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
