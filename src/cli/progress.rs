//! A run as it goes, on standard error. The bar is drawn only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};
use plylab_common::text::roughly;
use plylab_experiment::Outlook;
use plylab_lab::{Event, Listener};
use plylab_play::FinishedGame;

use super::output::{note, warn};
use crate::forfeits::FirstFailures;

pub struct TerminalProgress<'a> {
    bar: ProgressBar,
    /// Called with `true` while the job can stop cleanly. At other times Ctrl-C should just exit.
    set_catching_interrupt: &'a (dyn Fn(bool) + Sync),
    failures: FirstFailures,
}

impl<'a> TerminalProgress<'a> {
    pub fn new(set_catching_interrupt: &'a (dyn Fn(bool) + Sync)) -> Self {
        Self {
            bar: ProgressBar::hidden(),
            set_catching_interrupt,
            failures: FirstFailures::default(),
        }
    }

    fn begin(&self, games: u64, outlook: Outlook) {
        (self.set_catching_interrupt)(true);
        self.bar.set_style(match outlook {
            Outlook::Takes(time) => style(time),
            Outlook::Unknown => style(Duration::ZERO),
            Outlook::Searches => searches_style(),
            // A bar would write over the boards, or a person's prompt.
            Outlook::Watched => return,
        });
        self.bar.set_length(games);
        self.bar.reset();
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(250));
        }
    }

    fn build(&self, done: u64, bytes: u64) {
        if done == bytes {
            self.bar.finish_and_clear();
            return self.bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        if self.bar.is_hidden() || self.bar.is_finished() {
            let style = ProgressStyle::with_template("{wide_bar} {percent}% of the endgame tables");
            self.bar.set_style(style.expect("the template is well formed"));
            self.bar.set_length(bytes);
            self.bar.reset();
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(done);
    }

    fn count(&self, names: [&str; 2], game: &FinishedGame) {
        self.bar.inc(1);
        // A watched run has no bar, and has shown a bot's log already.
        if self.bar.length().is_none() && !game.log.is_empty() {
            return;
        }
        self.failures.note(names, game).iter().for_each(|note| self.note(note));
    }

    fn end(&self) {
        self.bar.finish_and_clear();
        (self.set_catching_interrupt)(false);
    }
}

impl Listener for TerminalProgress<'_> {
    fn hear(&self, event: Event<'_>) {
        match event {
            Event::Note(text) => self.bar.suspend(|| note(text)),
            Event::Warning(text) => self.bar.suspend(|| warn(text)),
            Event::Building { done, bytes } => self.build(done, bytes),
            Event::Began { games, outlook } => self.begin(games, outlook),
            Event::Played { names, game } => self.count(names, game),
            Event::Analysed | Event::Searched => self.bar.inc(1),
            Event::Ended => self.end(),
        }
    }
}

impl Drop for TerminalProgress<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

fn searches_style() -> ProgressStyle {
    ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} searches")
        .expect("the template is well formed")
}

/// The time left is the estimate's until a game has ended.
fn style(estimate: Duration) -> ProgressStyle {
    let left = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let left =
            if state.pos() > 0 { state.eta() } else { estimate.saturating_sub(state.elapsed()) };
        let _ = out.write_str(&roughly(left.max(Duration::from_secs(1))));
    };
    ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {left} left")
        .expect("the template is well formed")
        .with_key("left", left)
}
