//! One game, usually a person's.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use plylab_common::text::{Writer, counted};
use plylab_engine::board::Side;
use plylab_engine::pdn::{self, GameResult};
use plylab_engine::rules::{Outcome, Playout};
use plylab_engine::search::Failure;
use plylab_experiment::Outlook;
use plylab_experiment::record::PDN_FILE;
use plylab_play::{
    FinishedGame, GameSetup, HumanInterface, MoveInfo, Observer, PlayerSpec, TimeControl, Venue,
    play_game,
};

use super::{Conditions, Event, Lab, Stopped};

pub struct SingleGame {
    /// Top, then bottom.
    pub players: [PlayerSpec; 2],
    /// Where people play, if not in the terminal.
    pub human_interface: Option<Arc<dyn HumanInterface>>,
    /// The folder whose PDN file the game is added to.
    pub out: PathBuf,
}

impl Lab<'_> {
    /// The finished game, with its players' names.
    pub fn game(
        &self,
        SingleGame { players, human_interface, out }: SingleGame,
        conditions: &Conditions,
        observer: &mut dyn Observer,
    ) -> Result<(FinishedGame, [String; 2])> {
        let mut loader = conditions.loader(self.host, Venue::Lab)?;
        let opening = Playout::new(loader.rules, conditions.start(self.listener)?);
        loader.human_interface = human_interface;
        players.iter().try_for_each(|player| loader.check_starts(player, [opening.clone()]))?;
        let entrants = loader.load_all(&players, &|news| self.listener.tables(news))?;
        entrants
            .iter()
            .filter_map(|each| each.perfect())
            .try_for_each(|each| each.check_start(&opening))?;
        self.warn_of(entrants.iter().flat_map(|entrant| entrant.warnings()));
        let pdn = Writer::new([out.join(PDN_FILE)]);
        loader.traces.files().try_for_each(|trace| pdn.check(trace))?;
        loader.begin_traces(|kept| self.listener.kept(Some(kept)))?;
        let (entrants, seed) = ([&entrants[0], &entrants[1]], conditions.seed());
        let setup = GameSetup { opening, entrants, seed, retry: false, interrupt: &self.interrupt };
        self.listener.hear(Event::Began { games: 1, outlook: Outlook::Watched });
        let names = entrants.map(|each| each.name().to_owned());
        let (file, written) = (out.join(PDN_FILE), String::new());
        let mut keeper = GameKeeper { observer, file, names: names.clone(), written };
        let played = play_game(setup, &mut keeper)?;
        self.warn_of(loader.traces.warnings());
        let game = played.ok_or(Stopped)?;
        for (name, cost) in names.iter().zip(game.costs).filter(|(_, cost)| cost.fallbacks > 0) {
            self.listener.warn(&format!(
                "{name} failed in {}, and the example heuristic's value was used; \
                 `plylab check` shows why",
                counted(cost.fallbacks, "evaluation")
            ));
        }
        if keeper.keep(&game.playout, game.outcome)? {
            self.listener.note(&format!("The game was added to {}.", keeper.file.display()));
        }
        Ok((game, names))
    }
}

/// Saves a game the moment that it ends, before a person has said whether to take a move back.
struct GameKeeper<'a> {
    observer: &'a mut dyn Observer,
    file: PathBuf,
    names: [String; 2],
    /// What it has added to the file.
    written: String,
}

impl GameKeeper<'_> {
    /// Whether the game is one to keep. It takes the place of an ending that was taken back.
    fn keep(&mut self, playout: &Playout, outcome: Outcome) -> Result<bool> {
        let is_kept = playout.rules().properties().has_pdn() && playout.plies() > 0;
        let mut text = String::new();
        if is_kept {
            let kind = playout.rules().kind();
            let [top, bottom] =
                Side::BOTH.map(|side| (kind.colour(side), self.names[side.index()].as_str()));
            let tags = [("Event", "play"), top, bottom];
            pdn::write(&mut text, &tags, playout, GameResult::of(outcome.winner), &[]);
        }
        if text != self.written {
            match self.file_without_game() {
                Some(others) => Writer::replace(&self.file, &[&others, text.as_bytes()].concat())?,
                None => Writer::append(&self.file, text.as_bytes())?,
            }
            self.written = text;
        }
        Ok(is_kept)
    }

    /// The rest of the file, if it still ends with this game.
    fn file_without_game(&self) -> Option<Vec<u8>> {
        let whole = (!self.written.is_empty()).then(|| fs_err::read(&self.file).ok())??;
        whole.strip_suffix(self.written.as_bytes()).map(Vec::from)
    }
}

impl Observer for GameKeeper<'_> {
    fn is_watching(&self) -> bool {
        self.observer.is_watching()
    }

    fn started(&mut self, playout: &Playout, names: [&str; 2]) {
        self.observer.started(playout, names);
    }

    fn clock_started(&mut self, controls: [Option<TimeControl>; 2]) {
        self.observer.clock_started(controls);
    }

    fn moved(&mut self, playout: &Playout, thought: &MoveInfo) {
        self.observer.moved(playout, thought);
    }

    fn logged(&mut self, playout: &Playout, side: Side, lines: &[String]) {
        self.observer.logged(playout, side, lines);
    }

    fn refused(&mut self, playout: &Playout, why: &str) {
        self.observer.refused(playout, why);
    }

    fn undone(&mut self, playout: &Playout) {
        self.observer.undone(playout);
    }

    fn ended(&mut self, playout: &Playout, outcome: Outcome, why: &str, fault: Option<&Failure>) {
        // It is tried again once the result stands, and is an error if it fails then.
        if let Err(error) = self.keep(playout, outcome) {
            self.observer.logged(playout, playout.position().turn, &[format!("{error:#}")]);
        }
        self.observer.ended(playout, outcome, why, fault);
    }

    fn stores_each_ending(&self) -> bool {
        true
    }
}
