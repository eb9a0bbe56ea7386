//! The games of a results folder or of a PDN file, read alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Decoded};
use plylab_engine::board::Side;
use plylab_engine::pdn::{self, GameResult};
use plylab_engine::rules::Rules;
use plylab_experiment::record::{GameRecord, PlayerRecord, Record};
use plylab_learning::analysis::StoredGame;
use plylab_play::{Keys, Loader, Searcher, Venue};
use plylab_script::Backend;

use super::{Conditions, Lab, Listener};

pub enum GameArchive {
    Results(Box<Record>),
    /// The rules hold wherever a game's tags are silent.
    Pdn {
        file: PathBuf,
        text: String,
        rules: Rules,
    },
}

pub struct ArchivedGame {
    pub game: StoredGame,
    /// Top's and bottom's, where a script played.
    pub sides: [Option<ScriptSide>; 2],
}

/// A script's part in one game.
#[derive(Clone, Copy)]
pub struct ScriptSide {
    pub variant: usize,
    pub player: usize,
    pub nodes: u64,
    pub moves: u64,
    pub is_compiled: bool,
}

impl GameArchive {
    pub fn open(path: &Path, conditions: &Conditions, listener: &dyn Listener) -> Result<Self> {
        if path.is_dir() {
            return Record::open(path).map(Box::new).map(Self::Results);
        }
        ensure!(path.exists(), "there is no results folder or PDN file {}", path.display());
        let Decoded { text, lost_letters } = text::read_lossy(path, limits::GAME_FILE_BYTES)?;
        lost_letters.iter().for_each(|lost| listener.warn(&lost.warning()));
        Ok(Self::Pdn { file: path.into(), text, rules: conditions.rules()? })
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Results(record) => &record.folder,
            Self::Pdn { file, .. } => file,
        }
    }

    pub fn record(&self) -> Option<&Record> {
        if let Self::Results(record) = self { Some(record) } else { None }
    }

    pub fn entries(&self) -> Box<dyn Iterator<Item = Result<ArchivedGame>> + '_> {
        match self {
            Self::Results(record) => {
                Box::new(record.games_or_fault().map(|game| Ok(recorded(game?, record))))
            }
            Self::Pdn { file, text, rules } => Box::new(
                pdn::read(text, *rules)
                    .map(|game| Ok(written(&game.with_context(|| file.display().to_string())?))),
            ),
        }
    }

    /// By its number in `games.csv`, or its place in the file.
    pub fn game(&self, number: u64) -> Result<StoredGame> {
        let found = match self {
            Self::Results(_) => self
                .entries()
                .find(|entry| !matches!(entry, Ok(entry) if entry.game.number != number)),
            Self::Pdn { .. } => self.entries().nth(number as usize - 1),
        };
        Ok(found.with_context(|| format!("{} has no game {number}", self.path().display()))??.game)
    }

    /// The search of a script as it played, and how to name it from the results folder.
    pub fn script(
        &self,
        side: ScriptSide,
        conditions: &Conditions,
        lab: &Lab<'_>,
    ) -> Result<(Searcher, String)> {
        let record = self.record().context("a PDN file holds no scripts")?;
        let variant = &record.manifest.variants[side.variant];
        let player = &variant.players[side.player];
        stored_searcher(record, player, variant.rules, conditions.backend, lab)
    }
}

/// The search of a record's script as it played, and how to name it from the results folder.
pub fn stored_searcher(
    record: &Record,
    player: &PlayerRecord,
    rules: Rules,
    backend: Backend,
    lab: &Lab<'_>,
) -> Result<(Searcher, String)> {
    let mut loader = Loader::new(lab.host, rules, Keys::default(), backend, Venue::Lab);
    let spec = record.player(player)?;
    let entrant = loader.load(&spec, &|news| lab.listener.tables(news))?;
    let name = spec.to_string();
    let name = Path::new(&name).strip_prefix(&record.folder)?.to_string_lossy().into_owned();
    Ok((entrant.searcher().context("it is not a script")?.clone(), name))
}

/// `players` are the top one's name and the bottom one's.
pub fn stored_game(game: &GameRecord, players: [String; 2], rules: Rules) -> StoredGame {
    let score = game.outcome.winner.map_or(0.5, |winner| winner.is_top().into());
    StoredGame {
        number: game.fixture.game,
        players,
        rules,
        start: game.start.clone(),
        opening_plies: game.opening_plies,
        moves: game.moves.clone(),
        score: Some(score).filter(|_| !game.outcome.reason.is_forfeit()),
    }
}

fn recorded(stored: GameRecord, record: &Record) -> ArchivedGame {
    let GameRecord { fixture, opening_plies, plies, costs, .. } = stored;
    let variant = &record.manifest.variants[fixture.variant];
    let script = |side: Side| {
        let (player, nodes) = (fixture.player(side), costs[side.index()].nodes?);
        let is_compiled = variant.players[player].script.as_ref()?.compiled;
        let moves = (plies - opening_plies).div_ceil(2).into();
        Some(ScriptSide { variant: fixture.variant, player, nodes, moves, is_compiled })
    };
    let players = fixture.players.map(|player| variant.players[player].name.clone());
    ArchivedGame {
        game: stored_game(&stored, players, variant.rules),
        sides: Side::BOTH.map(script),
    }
}

fn written(written: &pdn::PdnGame) -> ArchivedGame {
    let (playout, rules) = (&written.playout, *written.playout.rules());
    let result = match playout.outcome() {
        Some(outcome) if written.result == GameResult::Unknown => GameResult::of(outcome.winner),
        _ => written.result,
    };
    let colours = Side::BOTH.map(|side| rules.kind().colour(side));
    let game = StoredGame {
        number: written.number as u64,
        players: colours.map(|colour| written.tag(colour).unwrap_or(colour).into()),
        rules,
        start: rules.fen(playout.start()),
        opening_plies: 0,
        moves: rules.line_text(playout.moves()),
        score: match result {
            GameResult::Won(winner) => Some(winner.is_top().into()),
            GameResult::Drawn => Some(0.5),
            GameResult::BothLost | GameResult::Unknown => None,
        },
    };
    ArchivedGame { game, sides: [None; 2] }
}
