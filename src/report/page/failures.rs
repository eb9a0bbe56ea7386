//! What went wrong, as the values that the page's templates show.

use anyhow::Result;
use minijinja::{Value, context};
use plylab_common::text::{counted, escape, grouped};
use plylab_engine::rules::Playout;
use plylab_experiment::record::{GameRecord, LeftOut};

use super::parts::excerpt;
use crate::answer::Picture;
use crate::summary::Summary;
use crate::tally::{Failures, ForfeitedGame};
use crate::viewer::PictureView;

/// Each player that lost games through a fault, the most first.
pub fn forfeits(summary: &Summary, embedded: &[(&GameRecord, &Playout)]) -> Result<Value> {
    let failure = |ForfeitedGame { fixture, reason, detail, .. }: &ForfeitedGame| {
        context! {
            game => fixture.game,
            embedded => embedded.binary_search_by_key(&fixture.game, |(game, _)| game.fixture.game).is_ok(),
            variant => summary.labels.variant(fixture.variant),
            reason => reason.name(),
            detail => escape::line(detail),
        }
    };
    let player = |(player, Failures { faults, listed, .. }): (usize, &Failures)| {
        let unlisted = faults.games() - listed.len() as u64;
        let logged = listed.iter().filter_map(|it| it.in_full.as_deref());
        Ok(context! {
            logs => logged.map(|game| log(summary, game)).collect::<Result<Value>>()?,
            name => escape::line(summary.name(player)),
            short => summary.label(player),
            games => counted(faults.games(), "game"),
            faults => faults.listing(),
            listed => listed.iter().map(failure).collect::<Value>(),
            unlisted => (unlisted > 0).then(|| grouped(unlisted)),
        })
    };
    let mut failed: Vec<_> = summary.failures.iter().enumerate().collect();
    failed.retain(|(_, failures)| failures.faults.games() > 0);
    failed.sort_by_key(|(_, failures)| std::cmp::Reverse(failures.faults.games()));
    failed.into_iter().map(player).collect()
}

/// What a bot printed, with the position in which it failed.
fn log(summary: &Summary, game: &GameRecord) -> Result<Value> {
    let playout = game.playout(summary.manifest.variants[game.fixture.variant].rules)?;
    let (rules, position) = (playout.rules(), playout.position());
    let caption = format!("{} to move", rules.kind().colour(position.turn));
    let picture = Picture { caption, rules: *rules, fen: rules.fen(position), arrows: None };
    Ok(context! {
        game => game.fixture.game,
        picture => serde_json::to_string(&PictureView::new(&picture)?)?,
        fen => picture.fen,
        text => escape::terminal(game.log.trim_end()),
    })
}

pub fn left_out(summary: &Summary) -> Value {
    let entry = |(entry, short): (&LeftOut, &String)| {
        let error = excerpt(entry.in_full());
        context! { name => escape::line(&entry.name), short, error }
    };
    summary.manifest.left_out.iter().zip(&summary.labels.left_out).map(entry).collect()
}
