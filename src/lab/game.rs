//! One game, usually a person's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use plylab_common::text::{Writer, counted};
use plylab_engine::board::Side;
use plylab_engine::pdn::{self, GameResult};
use plylab_engine::rules::Playout;
use plylab_experiment::Outlook;
use plylab_experiment::record::PDN_FILE;
use plylab_play::{
    FinishedGame, GameSetup, HumanInterface, Observer, PlayerSpec, Venue, play_game,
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
        let played = play_game(setup, observer)?;
        self.warn_of(loader.traces.warnings());
        let (game, names) = (played.ok_or(Stopped)?, entrants.map(|each| each.name().to_owned()));
        for (name, cost) in names.iter().zip(game.costs).filter(|(_, cost)| cost.fallbacks > 0) {
            self.listener.warn(&format!(
                "{name} failed in {}, and the example heuristic's value was used; \
                 `plylab check` shows why",
                counted(cost.fallbacks, "evaluation")
            ));
        }
        if loader.rules.properties().has_pdn() && game.playout.plies() > 0 {
            self.keep(&game, &names, &out)?;
        }
        Ok((game, names))
    }

    fn keep(&self, game: &FinishedGame, names: &[String; 2], out: &Path) -> Result<()> {
        let (mut text, file) = (String::new(), out.join(PDN_FILE));
        let kind = game.playout.rules().kind();
        let [top, bottom] =
            Side::BOTH.map(|side| (kind.colour(side), names[side.index()].as_str()));
        let tags = [("Event", "play"), top, bottom];
        pdn::write(&mut text, &tags, &game.playout, GameResult::of(game.outcome.winner), &[]);
        Writer::append(&file, text.as_bytes())?;
        self.listener.note(&format!("The game was added to {}.", file.display()));
        Ok(())
    }
}
