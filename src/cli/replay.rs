use std::path::PathBuf;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Decoded, counted, escape, parse_whole};
use plylab_engine::pdn::{self, GameError, PdnGame};
use serde_json::{Value, json};

use super::output::{note, say, say_json, warn};
use super::{Context, Status};

/// Step through the games of a PDN file, or the positions of a FEN list
///
/// A file of one game shows the board after every move. A longer one shows each game's moves and
/// last position, until you choose a game with --number or ask for --boards.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab replay results/quickstart/games.pdn --number 7")]
pub struct Args {
    file: PathBuf,
    /// Show only this game, counting from 1
    #[arg(long, short, value_name = "N", value_parser = |n: &str| parse_whole("number", n, 1..=u32::MAX))]
    number: Option<u32>,
    /// Show the board after every move of every game; with --json, give its FEN
    #[arg(long)]
    boards: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let (rules, file) = (context.rules()?, self.file.display());
        let Decoded { text, lost_letters } = text::read_lossy(&self.file, limits::GAME_FILE_BYTES)?;
        lost_letters.iter().for_each(|lost| warn(lost.warning()));
        let games = || pdn::read(&text, rules);
        ensure!(games().next().is_some(), "{file} holds no PDN game and no FEN");
        let (skipped, wanted) =
            self.number.map_or((0, usize::MAX), |number| (number as usize - 1, 1));
        let boards = self.boards || wanted == 1 || games().nth(1).is_none();
        let (mut shown, mut bad) = (0, 0);
        for game in games().skip(skipped).take(wanted) {
            match &game {
                Ok(game) => {
                    game.warnings.iter().for_each(|text| warn(format_args!("{file}: {text}")))
                }
                Err(error) => note(format_args!("error: {file}: {error}")),
            }
            (shown, bad) = (shown + 1, bad + u64::from(game.is_err()));
            if context.flags.json {
                let mut json = as_json(&game);
                if let Some(PdnGame { playout, .. }) = game.as_ref().ok().filter(|_| self.boards) {
                    let (rules, positions) = (playout.rules(), playout.positions().iter());
                    json["moves"] =
                        playout.moves().iter().map(|made| rules.move_text(made)).collect();
                    json["fens"] = positions.map(|position| rules.fen(position)).collect();
                }
                say_json(&json)?;
            } else if let Ok(game) = game {
                show(&game, boards)?;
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
}

fn as_json(game: &Result<PdnGame, GameError>) -> Value {
    match game {
        Ok(game @ PdnGame { number, playout, result, .. }) => json!({
            "game": number,
            "black": game.tag("Black"),
            "white": game.tag("White"),
            "plies": playout.plies(),
            "fen": playout.rules().fen(playout.position()),
            "result": result.text(playout.rules()),
            "winner": result.winner(),
        }),
        Err(error) => json!({ "game": error.number, "ply": error.ply, "error": error.to_string() }),
    }
}

fn show(game: &PdnGame, boards: bool) -> Result<()> {
    let (playout, rules) = (&game.playout, game.playout.rules());
    say(escape::line(&heading(game)))?;
    if boards {
        say(rules.diagram(playout.start()))?;
        for (ply, (made, after)) in (1..).zip(playout.moves().iter().zip(&playout.positions()[1..]))
        {
            let (mover, text) = (rules.kind().colour(after.turn.other()), rules.move_text(made));
            say(format_args!("\nPly {ply}: {mover} plays {text}\n{}", rules.diagram(after)))?;
        }
    } else {
        if playout.plies() > 0 {
            say(rules.line_text(playout.moves()))?;
        }
        say(rules.diagram(playout.position()))?;
    }
    let winner = game.result.winner().map(|side| format!(" ({} wins)", rules.kind().colour(side)));
    say(format_args!(
        "FEN     {}\nResult  {}{} after {}\n",
        rules.fen(playout.position()),
        game.result.text(rules),
        winner.unwrap_or_default(),
        counted(playout.plies().into(), "ply")
    ))
}

fn heading(game: &PdnGame) -> String {
    let players =
        ["Black", "White"].map(|colour| Some(format!("{} ({colour})", game.tag(colour)?)));
    let players = players.into_iter().flatten().collect::<Vec<_>>().join(" v ");
    let number = format!("Game {}", game.number);
    let parts = [&number, &players, game.tag("Event").unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}
