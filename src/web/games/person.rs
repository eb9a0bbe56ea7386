//! A person who plays by clicking on the page.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plylab_common::clock::Moment;
use plylab_engine::rules::{Outcome, Playout, Reason};
use plylab_play::{
    Action, AfterGame, Deadline, Decision, Forfeit, HumanInterface, MoveInfo, NewGame, Player,
    PlayerFactory, Searcher, Turn,
};

use plylab_report::viewer::MoveView;

use super::log::GameLog;
use super::question::{Question, Reply};
use super::record::page_time_in;

pub struct PageInterface {
    pub log: Arc<GameLog>,
}

impl fmt::Debug for PageInterface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the live board")
    }
}

impl HumanInterface for PageInterface {
    fn human(&self, adviser: Searcher, timeout: Option<Duration>) -> Arc<dyn PlayerFactory> {
        Arc::new(PersonFactory { log: self.log.clone(), adviser: Some(adviser), timeout })
    }
}

#[derive(Clone)]
pub struct PersonFactory {
    pub log: Arc<GameLog>,
    /// Gives hints, where the page offers them.
    pub adviser: Option<Searcher>,
    pub timeout: Option<Duration>,
}

impl PlayerFactory for PersonFactory {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        self.log.record_in_game(|followed| followed.people.push(game.side));
        Ok(Box::new(Person { factory: self.clone(), first_turn: None, has_resigned: false }))
    }

    fn is_exclusive(&self) -> bool {
        true
    }
}

struct Person {
    factory: PersonFactory,
    /// The ply of this side's first turn, before which nothing can be taken back.
    first_turn: Option<u32>,
    has_resigned: bool,
}

impl Player for Person {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        let (playout, due) = (turn.playout, turn.deadline(self.factory.timeout));
        if self.first_turn.is_none() && due.is_some() {
            self.wait_for_page(turn);
        }
        self.first_turn.get_or_insert(playout.plies());
        let started = Moment::now();
        let deadline = due.map(|due| started + due.time());
        let shown = self.factory.timeout.map(page_time_in);
        let mut hint = None;
        let action = loop {
            let question = Question::Move {
                legal: MoveView::legal(playout),
                can_undo: self.has_moved(playout),
                hint: hint.take(),
                deadline: shown,
            };
            match self.factory.log.ask(question, turn.interrupt, deadline) {
                Some(Reply::Hint) => hint = self.hint(turn)?,
                Some(Reply::Move { text }) => break Action::Claim(text),
                Some(Reply::Undo) => break Action::Undo,
                Some(Reply::Resign | Reply::Accept) => {
                    break Action::Forfeit(Forfeit::new(Reason::Resigned, ""));
                }
                None if let Some(missed @ Deadline::Bank(_)) = due => {
                    break Action::Forfeit(missed.into());
                }
                None => {
                    break Action::Forfeit(Forfeit::new(
                        Reason::Timeout,
                        "no move was made in time",
                    ));
                }
            }
        };
        self.has_resigned =
            matches!(&action, Action::Forfeit(why) if why.reason == Reason::Resigned);
        Ok(Decision {
            action,
            info: MoveInfo { elapsed: started.elapsed(), ..MoveInfo::default() },
        })
    }

    fn offer_undo(&mut self, turn: &Turn<'_>, outcome: Outcome) -> Result<AfterGame> {
        let is_final = outcome.reason.is_forfeit() && outcome.reason != Reason::Resigned;
        let can_undo = self.has_moved(turn.playout) || self.has_resigned;
        // Two people share the page, and one answer does for both.
        if is_final || !can_undo || self.factory.log.was_just_reviewed() {
            return Ok(AfterGame::Accept);
        }
        let reply = self.factory.log.ask(Question::Review, turn.interrupt, None);
        Ok(if reply == Some(Reply::Undo) { AfterGame::Undo } else { AfterGame::Accept })
    }
}

impl Person {
    /// A person's time does not run until a page shows their game.
    fn wait_for_page(&self, turn: &Turn<'_>) {
        let log = &self.factory.log;
        log.record_in_game(|game| game.turn_began = None);
        log.ask(Question::Ready, turn.interrupt, None);
        log.record_in_game(|game| game.turn_began = Some(page_time_in(Duration::ZERO)));
    }

    fn has_moved(&self, playout: &Playout) -> bool {
        self.first_turn.is_some_and(|first| playout.plies() > first)
    }

    fn hint(&self, &Turn { playout, interrupt, .. }: &Turn<'_>) -> Result<Option<MoveView>> {
        let Some(adviser) = &self.factory.adviser else { return Ok(None) };
        let found = adviser.player(playout.position().turn, 0).analyse(playout, interrupt)??;
        Ok(Some(MoveView::new(playout.rules(), playout.position(), &found.line[0])))
    }
}
