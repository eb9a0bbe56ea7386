use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Decoded, counted, escape, parse_whole};
use plylab_engine::board::Side;
use plylab_engine::pdn::{self, GameResult, PdnGame};
use plylab_engine::rules::Playout;
use plylab_experiment::record::{GAMES_FILE, GameRecord, Record};
use serde_json::{Value, json};

use super::output::{note, say, say_json, warn};
use super::{Context, Status};

/// Step through the games of a results folder or a PDN file, or the positions of a FEN list
///
/// A lone game shows the board after every move. Of several, each shows its moves and its last
/// position, until you choose one with --number or ask for --boards.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab replay results/match --number 7\n  \
    plylab replay games.pdn")]
pub struct Args {
    /// A results folder, or a file of PDN games or FENs
    #[arg(value_name = "DIR|FILE")]
    from: PathBuf,
    /// Show only this game, counting from 1
    #[arg(long, short, value_name = "N", value_parser = |n: &str| parse_whole("number", n, 1..=u32::MAX))]
    number: Option<u32>,
    /// Show the board after every move of every game; with --json, give its FEN
    #[arg(long)]
    boards: bool,
}

/// A game from either kind of source.
struct Replayed {
    number: u64,
    /// Black's name and White's, where they are known.
    players: [Option<String>; 2],
    event: String,
    playout: Playout,
    result: GameResult,
    /// Only a results folder knows how a game ended.
    ending: Option<EndingText>,
}

struct EndingText {
    reason: &'static str,
    /// What lay behind a forfeit.
    detail: String,
}

const COLOURS: [&str; 2] = ["Black", "White"];

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self.from.parent() {
            _ if self.from.is_dir() => self.of_folder(&self.from, context),
            Some(folder) if self.from.ends_with(GAMES_FILE) => {
                self.of_folder(&Path::new(".").join(folder), context)
            }
            _ => self.of_file(context),
        }
    }

    /// Its games bring their own rules, and keep the numbers that they have in `games.csv`.
    fn of_folder(&self, folder: &Path, context: &Context) -> Result<Status> {
        let (record, name) = (Record::open(folder)?, folder.display());
        let is_lone = self.number.is_some() || record.games()?.nth(1).is_none();
        let mut stored = 0;
        for game in record.games()? {
            let game = game?;
            stored += 1;
            if self.number.is_none_or(|number| game.fixture.game == u64::from(number)) {
                self.print(&Replayed::stored(game, &record)?, is_lone, context)?;
                if is_lone {
                    return Ok(Status::Done);
                }
            }
        }
        ensure!(stored > 0, "{name} has no finished game yet");
        if let Some(number) = self.number {
            bail!("there is no game {number} among the {} of {name}", counted(stored, "game"));
        }
        Ok(Status::Done)
    }

    fn of_file(&self, context: &Context) -> Result<Status> {
        let (rules, file) = (context.rules()?, self.from.display());
        let Decoded { text, lost_letters } = text::read_lossy(&self.from, limits::GAME_FILE_BYTES)?;
        lost_letters.iter().for_each(|lost| warn(lost.warning()));
        let games = || pdn::read(&text, rules);
        ensure!(games().next().is_some(), "{file} holds no PDN game and no FEN");
        let (skipped, wanted) =
            self.number.map_or((0, usize::MAX), |number| (number as usize - 1, 1));
        let is_lone = wanted == 1 || games().nth(1).is_none();
        let (mut shown, mut bad) = (0, 0);
        for game in games().skip(skipped).take(wanted) {
            (shown, bad) = (shown + 1, bad + u64::from(game.is_err()));
            match game {
                Ok(game) => {
                    game.warnings.iter().for_each(|text| warn(format_args!("{file}: {text}")));
                    self.print(&Replayed::written(game), is_lone, context)?;
                }
                Err(error) => {
                    note(format_args!("error: {file}: {error}"));
                    if context.flags.json {
                        let (game, ply, error) = (error.number, error.ply, error.to_string());
                        say_json(&json!({ "game": game, "ply": ply, "error": error }))?;
                    }
                }
            }
        }
        let number = skipped + 1;
        ensure!(
            shown > 0,
            "there is no game {number}: {file} has {}",
            counted(games().count() as u64, "game")
        );
        if bad == 0 {
            return Ok(Status::Done);
        }
        note(format_args!("{bad} of {} could not be read", counted(shown, "game")));
        Ok(Status::Faulty)
    }

    fn print(&self, game: &Replayed, is_lone: bool, context: &Context) -> Result<()> {
        if context.flags.json {
            say_json(&game.json(self.boards))
        } else {
            game.show(self.boards || is_lone)
        }
    }
}

impl Replayed {
    fn written(game: PdnGame) -> Self {
        Self {
            number: game.number as u64,
            players: COLOURS.map(|colour| game.tag(colour).map(Into::into)),
            event: game.tag("Event").unwrap_or_default().into(),
            result: game.result,
            playout: game.playout,
            ending: None,
        }
    }

    fn stored(game: GameRecord, record: &Record) -> Result<Self> {
        let variant = &record.manifest.variants[game.fixture.variant];
        let player = |colour| {
            let side = Side::BOTH.into_iter().find(|&it| variant.rules.kind().colour(it) == colour);
            Some(variant.players[game.fixture.player(side?)].name.clone())
        };
        Ok(Self {
            number: game.fixture.game,
            players: COLOURS.map(player),
            event: variant.name.clone(),
            playout: record.replay(&game)?,
            result: GameResult::of(game.outcome.winner),
            ending: Some(EndingText { reason: game.outcome.reason.name(), detail: game.detail }),
        })
    }

    fn json(&self, boards: bool) -> Value {
        let Self { number, players: [black, white], playout, result, .. } = self;
        let rules = playout.rules();
        let mut json = json!({
            "game": number,
            "black": black,
            "white": white,
            "plies": playout.plies(),
            "fen": rules.fen(playout.position()),
            "result": result.text(rules),
            "winner": result.winner(),
        });
        if let Some(EndingText { reason, detail }) = &self.ending {
            (json["variant"], json["reason"]) = (json!(self.event), json!(reason));
            json["detail"] = json!(detail);
        }
        if boards {
            json["moves"] = playout.moves().iter().map(|made| rules.move_text(made)).collect();
            json["fens"] = playout.positions().iter().map(|position| rules.fen(position)).collect();
        }
        json
    }

    fn show(&self, boards: bool) -> Result<()> {
        let (playout, rules) = (&self.playout, self.playout.rules());
        say(escape::line(&self.heading()))?;
        if boards {
            say(rules.diagram(playout.start()))?;
            let plies = playout.moves().iter().zip(&playout.positions()[1..]);
            for (ply, (made, after)) in (1..).zip(plies) {
                let (mover, text) =
                    (rules.kind().colour(after.turn.other()), rules.move_text(made));
                say(format_args!("\nPly {ply}: {mover} plays {text}\n{}", rules.diagram(after)))?;
            }
        } else {
            if playout.plies() > 0 {
                say(rules.line_text(playout.moves()))?;
            }
            say(rules.diagram(playout.position()))?;
        }
        let winner = self.result.winner().map(|it| format!(" ({} wins)", rules.kind().colour(it)));
        let ending = self.ending.as_ref().map(|EndingText { reason, detail }| match &**detail {
            "" => format!("\nEnding  {reason}"),
            detail => format!("\nEnding  {reason}: {}", escape::line(detail)),
        });
        say(format_args!(
            "FEN     {}\nResult  {}{} after {}{}\n",
            rules.fen(playout.position()),
            self.result.text(rules),
            winner.unwrap_or_default(),
            counted(playout.plies().into(), "ply"),
            ending.unwrap_or_default()
        ))
    }

    fn heading(&self) -> String {
        let players = self.players.iter().zip(COLOURS);
        let players = players.filter_map(|(name, it)| Some(format!("{} ({it})", name.as_ref()?)));
        let players = players.collect::<Vec<_>>().join(" v ");
        let parts = [format!("Game {}", self.number), players, self.event.clone()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}
