use std::path::PathBuf;

use anyhow::Result;
use plylab_engine::rules::Ending;
use plylab_experiment::RunObserver;
use plylab_experiment::{OpeningSource, Settings};
use plylab_lab::Experiment;
use plylab_play::{Unobserved, Venue};

use super::experiment::play;
use super::flags::SearchFlags;
use super::spectator::Spectator;
use super::web::WebFlags;
use super::{Context, Status};

/// Run a bot competition: two games a pairing, 5 s a move, pieces counted after 100 plies
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab referee mine.rhai \"exec:python3 bot.py\" --timeout 1s\n  \
    plylab referee rmi://localhost/first rmi://localhost/second --max-plies 20 --retry\n  \
    plylab referee \"submissions/*.rhai\" tcp://lab3:7000 --skip-broken\n\n\
    Here --ending is competition, --timeout is 5s, and a script with no limit uses all its time."
)]
pub struct Args {
    /// Scripts, globs, human, exec:COMMAND, tcp://HOST:PORT or rmi://HOST[:PORT]/NAME
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// Ask again after an illegal move; the tenth in one turn loses
    #[arg(long)]
    retry: bool,
    /// Leave out, and list, players that do not load or cannot be reached
    #[arg(long)]
    skip_broken: bool,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/referee")]
    out: PathBuf,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut experiment = Experiment::new(self.settings(context)?, self.out);
        let is_shown = experiment.settings.players.len() == 2 && !context.flags.json;
        let spectator: &mut dyn RunObserver = &mut Spectator::default();
        self.web.around(context, |board| {
            let Some(board) = board else {
                return play(&mut experiment, is_shown.then_some(spectator), context);
            };
            experiment.settings.human_interface = Some(board.human_interface());
            let terminal = if is_shown { spectator } else { &mut Unobserved };
            play(&mut experiment, Some(&mut board.observer(terminal)), context)
        })
    }

    fn settings(&self, context: &Context) -> Result<Settings> {
        let mut settings = Settings {
            games: 2,
            openings: OpeningSource::Start,
            skip_broken: self.skip_broken,
            venue: Venue::Referee,
            retry: self.retry,
            ..Settings::new("referee")
        };
        let flags = context.flags.rule_options();
        if flags.ending.is_some() || !flags.game.unwrap_or_default().properties().has_rule_options {
            context.rules()?;
        } else {
            settings.rules.ending = Some(Ending::Competition);
        }
        self.players.iter().try_for_each(|player| settings.add_player(player))?;
        settings.apply(&context.conditions(&self.search)?)?;
        Ok(settings)
    }
}
