//! A person who plays by clicking on the page.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::event::{Question, Reply};
use super::journal::Journal;
use crate::clock::Moment;
use crate::play::{
    Action, AfterGame, Answer, Forfeit, HumanInterface, NewGame, Player, PlayerFactory, Searcher,
    Thought, Turn,
};
use crate::rules::{Outcome, Playout, Reason};

pub struct Page(pub Arc<Journal>);

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the live board")
    }
}

impl HumanInterface for Page {
    fn human(&self, adviser: Searcher, clock: Option<Duration>) -> Arc<dyn PlayerFactory> {
        Arc::new(Clicks { journal: self.0.clone(), adviser, clock })
    }
}

#[derive(Clone)]
struct Clicks {
    journal: Arc<Journal>,
    /// Gives hints.
    adviser: Searcher,
    clock: Option<Duration>,
}

impl PlayerFactory for Clicks {
    fn new_player(&self, _: &NewGame<'_>) -> Result<Box<dyn Player>> {
        Ok(Box::new(Person { clicks: self.clone(), first_turn: None }))
    }

    fn is_exclusive(&self) -> bool {
        true
    }
}

struct Person {
    clicks: Clicks,
    /// The ply of this side's first turn, before which nothing can be taken back.
    first_turn: Option<u32>,
}

impl Player for Person {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Answer> {
        let (playout, rules) = (turn.playout, turn.playout.rules());
        self.first_turn.get_or_insert(playout.plies());
        let started = Moment::now();
        let deadline = self.clicks.clock.map(|clock| started + clock);
        let mut hint = None;
        let action = loop {
            let legal = playout.legal_moves().iter().map(|legal| rules.move_text(legal)).collect();
            let question =
                Question::Move { legal, can_undo: self.has_moved(playout), hint: hint.take() };
            match self.clicks.journal.ask(question, turn.interrupt, deadline) {
                Some(Reply::Hint) => hint = Some(self.hint(turn)?),
                Some(Reply::Move { text }) => break Action::Claim(text),
                Some(Reply::Undo) => break Action::Undo,
                Some(Reply::Resign | Reply::Accept) => {
                    break Action::Forfeit(Forfeit::new(Reason::Resigned, ""));
                }
                None => {
                    break Action::Forfeit(Forfeit::new(
                        Reason::Timeout,
                        "no move was made in time",
                    ));
                }
            }
        };
        Ok(Answer { action, thought: Thought { elapsed: started.elapsed(), ..Thought::default() } })
    }

    fn review(&mut self, turn: &Turn<'_>, outcome: Outcome) -> Result<AfterGame> {
        let is_final = outcome.reason.is_forfeit() && outcome.reason != Reason::Resigned;
        // Two people share the page, and one answer does for both.
        if is_final || !self.has_moved(turn.playout) || self.clicks.journal.was_just_reviewed() {
            return Ok(AfterGame::Accept);
        }
        let reply = self.clicks.journal.ask(Question::Review, turn.interrupt, None);
        Ok(if reply == Some(Reply::Undo) { AfterGame::Undo } else { AfterGame::Accept })
    }
}

impl Person {
    fn has_moved(&self, playout: &Playout) -> bool {
        self.first_turn.is_some_and(|first| playout.plies() > first)
    }

    fn hint(&self, turn: &Turn<'_>) -> Result<String> {
        let mut player = self.clicks.adviser.player(turn.playout.position().turn, 0);
        let found = player.analyse(turn.playout, turn.interrupt)??;
        Ok(turn.playout.rules().move_text(&found.line[0]))
    }
}
