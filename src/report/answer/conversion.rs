//! What games from `endgames` openings found: how many won endings each player wins.

use plylab_common::text::{counted, grouped};

use super::content::{Answer, AnswerTable};
use crate::chart::Caption;
use crate::format::percent;
use crate::plots;
use crate::summary::{Summary, VariantSummary};
use crate::won_endings::Conversion;

/// With more rows than this, the table speaks for itself.
const MOST_SENTENCES: usize = 8;

pub fn answer(summary: &Summary) -> Option<Answer> {
    let endings = Some(&summary.won_endings).filter(|endings| !endings.conversions.is_empty())?;
    let defence = if endings.is_against_perfect() { " against perfect play" } else { "" };
    let named = endings.conversions.iter().map(|(&(variant, player), &conversion)| {
        let name = format!("{} {}", summary.name(player), summary.manifest.variants[variant].name);
        (name.trim_end().to_owned(), conversion)
    });
    let sentences = match endings.conversions.len() {
        ..=MOST_SENTENCES => {
            named.clone().map(|(name, each)| sentence(&name, each, defence)).collect()
        }
        _ => vec![format!("The table gives how many won endings each player wins{defence}.")],
    };
    let imperfect = "No defender was perfect, so some of these wins may have needed its mistakes; \
                     add `perfect` as a player to count only those that did not.";
    let title = format!("Won endings won{defence}");
    let method =
        format!("{} Each opening is an ending that the side to move can win.", summary.method());
    let subtitle = format!("{method} Error bars are 95% intervals.");
    let share = |variant: &VariantSummary, player| {
        Some(endings.conversions.get(&(variant.index, player))?.share())
    };
    let chart = plots::shares(summary, &Caption { title: title.clone(), subtitle }, share);
    let header = &["player", "won endings", "won", "drawn", "lost", "share won", "95% interval"];
    Some(Answer {
        name: "won-endings",
        method,
        title,
        sentences,
        warnings: Vec::from_iter((!endings.is_against_perfect()).then(|| imperfect.into())),
        table: AnswerTable { header, rows: named.map(row).collect() },
        charts: vec![("won-endings", chart)],
        exhibits: Vec::new(),
        // Perfect play wins every ending that it is given, so Elo against it adds nothing.
        replaces_standings: endings.is_against_perfect(),
    })
}

fn range(conversion: Conversion) -> String {
    format!("{} to {}", percent(conversion.share().low), percent(conversion.share().high))
}

fn sentence(name: &str, conversion: Conversion, defence: &str) -> String {
    let (wins, endings) = (grouped(conversion.wins), counted(conversion.games, "won ending"));
    let (share, range) = (percent(conversion.share().value), range(conversion));
    format!("{name} wins {wins} of {endings}{defence}: {share} (95% interval {range}).")
}

fn row((name, conversion): (String, Conversion)) -> Vec<String> {
    let share = [percent(conversion.share().value), range(conversion)];
    [name].into_iter().chain(conversion.counts().map(grouped)).chain(share).collect()
}
