//! A run as it goes, on standard error. The bar is drawn only on a terminal.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use super::output::{note, warn};
use crate::experiment::{Listener, Outlook};
use crate::play::FinishedGame;
use crate::text::{counted, roughly};

/// A shorter run is not announced.
const WORTH_TELLING: Duration = Duration::from_secs(5);

pub struct Progress {
    bar: ProgressBar,
    /// Something else is showing the games, which a bar would write over.
    watched: bool,
    /// The length of even a short run is announced.
    pub always_estimates: bool,
    /// The scripts whose first failure has been shown.
    failed: Mutex<HashSet<String>>,
}

impl Progress {
    pub fn new(watched: bool) -> Self {
        Self {
            bar: ProgressBar::hidden(),
            watched,
            always_estimates: false,
            failed: Mutex::default(),
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Listener for Progress {
    fn note(&self, text: &str) {
        self.bar.suspend(|| note(text));
    }

    fn warn(&self, text: &str) {
        self.bar.suspend(|| warn(text));
    }

    fn began(&self, games: u64, outlook: Outlook) {
        let estimate = match outlook {
            Outlook::Takes(time) if !self.watched => Some(time),
            Outlook::Unknown if !self.watched => None,
            // A bar would write over the boards, or a person's prompt.
            _ => return,
        };
        if let Some(time) = estimate.filter(|&time| self.always_estimates || time > WORTH_TELLING) {
            note(format_args!(
                "Playing {}, which may take about {}.",
                counted(games, "game"),
                roughly(time)
            ));
        }
        self.bar.set_style(style(estimate.unwrap_or_default()));
        self.bar.set_length(games);
        self.bar.reset();
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(250));
        }
    }

    fn played(&self, names: [&str; 2], game: &FinishedGame) {
        self.bar.inc(1);
        if let (Some(failure), Some(winner)) = (&game.failure, game.outcome.winner) {
            let name = names[winner.other().index()];
            if self.failed.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into()) {
                self.note(&format!("{failure}\n{name} forfeits each game in which it fails."));
            }
        }
    }
}

/// The time left is the estimate's until a game has ended.
fn style(estimate: Duration) -> ProgressStyle {
    let left = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let left =
            if state.pos() > 0 { state.eta() } else { estimate.saturating_sub(state.elapsed()) };
        let _ = out.write_str(&roughly(left.max(Duration::from_secs(1))));
    };
    ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, about {left} left")
        .expect("the template is well formed")
        .with_key("left", left)
}
