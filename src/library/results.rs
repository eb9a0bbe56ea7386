//! What a results folder holds.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use plylab_engine::search::Interrupt;
use plylab_experiment::Runner;
use plylab_experiment::record::{GameRecord, Manifest, Record};
use plylab_experiment::stats::Estimate;
use plylab_report::{Summary, VariantSummary};

use super::board::Outcome;
use super::error::Error;
use super::table::Table;
use crate::cli::summary;

/// The results in a folder that any version of plylab wrote. The run need not be finished.
///
/// ```no_run
/// let results = plylab::Results::open("results/quickstart")?;
/// for row in results.standings() {
///     println!("{} scored {:.1}%", row.player, 100.0 * row.score);
/// }
/// for game in results.games() {
///     println!("{}", game?.moves.join(" "));
/// }
/// # Ok::<(), plylab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Results {
    record: Record,
    summary: Arc<Summary>,
    standings: Vec<Standing>,
    pairings: Vec<Pairing>,
    warnings: Vec<String>,
    has_faults: bool,
}

impl Results {
    /// Reads the stored games, and works out the tables from them. Nothing is written.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        // It has threads of its own, since a process that has forked has lost any shared ones.
        let runner = Runner::new(None, Interrupt::default()).map_err(Error::new)?;
        let folder = folder.as_ref();
        let summary = runner.install(|| plylab_report::read(folder)).map_err(Error::new)?;
        let has_faults = summary.anything_failed();
        Ok(Self::of(summary, has_faults))
    }

    pub(super) fn of(summary: Summary, has_faults: bool) -> Self {
        let variants = || summary.variants.iter();
        Self {
            record: Record { folder: summary.folder.clone(), manifest: summary.manifest.clone() },
            standings: variants().flat_map(|variant| standings(&summary, variant)).collect(),
            pairings: variants().flat_map(|variant| pairings(&summary, variant)).collect(),
            warnings: summary.manifest.warnings.iter().cloned().chain(summary.notes()).collect(),
            has_faults,
            summary: Arc::new(summary),
        }
    }

    /// The folder, which also holds `report.html` and the charts.
    pub fn folder(&self) -> &Path {
        &self.record.folder
    }

    /// The players of each variant, best first, as in `standings.csv`.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// How each two players fared against each other, as in `pairings.csv`.
    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// The warnings and notes that the report gives beside its tables.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether a player lost a game through a fault, or was left out.
    pub fn has_faults(&self) -> bool {
        self.has_faults
    }

    /// Reads the games one at a time, in the order of `games.csv`.
    pub fn games(&self) -> impl Iterator<Item = Result<PlayedGame, Error>> {
        let games = self.record.games_or_fault();
        games.map(|game| Ok(PlayedGame::of(game.map_err(Error::new)?, &self.record.manifest)))
    }

    /// Every column of `standings.csv`.
    pub fn standings_table(&self) -> Table {
        Table::of_rows(self.summary.standing_rows())
    }

    /// Every column of `pairings.csv`.
    pub fn pairings_table(&self) -> Table {
        Table::of_rows(self.summary.pairing_rows())
    }

    /// Reads all the games, with every column of `games.csv`.
    pub fn games_table(&self) -> Result<Table, Error> {
        Table::of_games(&self.record).map_err(Error::new)
    }

    /// The names of the charts, with the main one first.
    pub fn chart_names(&self) -> Vec<&'static str> {
        plylab_report::charts(&self.summary).into_iter().map(|(name, _)| name).collect()
    }

    /// Draws the chart of that name as SVG, if there is one.
    pub fn chart(&self, name: &str) -> Result<Option<String>, Error> {
        let found = plylab_report::charts(&self.summary).into_iter().find(|each| each.0 == name);
        found.map(|(_, chart)| chart.wide.svg().map_err(Error::new)).transpose()
    }
}

/// The standings and verdicts, as the command prints them.
impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&summary::text(&self.summary, &Default::default()))
    }
}

/// One player's results against all its opponents.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The values of the sweep that it played under, or an empty text if there is no sweep.
    pub variant: String,
    /// The player's name.
    pub player: String,
    /// The games that it won.
    pub wins: u64,
    /// The games that it drew.
    pub draws: u64,
    /// The games that it lost.
    pub losses: u64,
    /// Its share of the points, from 0 to 1. A draw counts half.
    pub score: f64,
    /// Its rating among these players.
    pub elo: Elo,
}

/// One player's results against one opponent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pairing {
    /// As in [`Standing::variant`].
    pub variant: String,
    /// The player from whose side the figures are given.
    pub player: String,
    /// The other player.
    pub opponent: String,
    /// The games that the player won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that the player lost.
    pub losses: u64,
    /// The player's lead over the opponent.
    pub elo: Elo,
    /// What can be concluded, in words.
    pub verdict: String,
}

/// An estimate in Elo points, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Elo {
    fn of(Estimate { value, low, high }: Estimate) -> Self {
        Self { value, low, high }
    }
}

/// A row of `games.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayedGame {
    /// Its number in the schedule, from 1.
    pub number: u64,
    /// As in [`Standing::variant`].
    pub variant: String,
    /// The name of the player of [`crate::Side::Top`].
    pub top: String,
    /// The name of the player of [`crate::Side::Bottom`].
    pub bottom: String,
    /// The first position, as a FEN.
    pub start: String,
    /// Every move from there, the opening's too.
    pub moves: Vec<String>,
    /// How it ended.
    pub outcome: Outcome,
}

impl PlayedGame {
    fn of(game: GameRecord, manifest: &Manifest) -> Self {
        let variant = &manifest.variants[game.fixture.variant];
        let [top, bottom] = game.fixture.players.map(|player| variant.players[player].name.clone());
        Self {
            number: game.fixture.game,
            variant: variant.name.clone(),
            top,
            bottom,
            start: game.start,
            moves: game.moves.split_ascii_whitespace().map(String::from).collect(),
            outcome: Outcome::of(game.outcome),
        }
    }
}

fn standings(summary: &Summary, variant: &VariantSummary) -> Vec<Standing> {
    let rows = variant.standings.iter().map(|row| Standing {
        variant: variant.name.clone(),
        player: summary.name(row.player).into(),
        wins: row.results.wins,
        draws: row.results.draws,
        losses: row.results.losses,
        score: row.results.score(),
        elo: Elo::of(row.elo),
    });
    rows.collect()
}

fn pairings(summary: &Summary, variant: &VariantSummary) -> Vec<Pairing> {
    let rows = variant.pairings.keys().filter_map(|&players| {
        let verdict = variant.verdict(players)?;
        let names @ [player, opponent] = players.map(|player| summary.name(player));
        Some(Pairing {
            variant: variant.name.clone(),
            player: player.into(),
            opponent: opponent.into(),
            wins: verdict.results.wins,
            draws: verdict.results.draws,
            losses: verdict.results.losses,
            elo: Elo::of(verdict.results.elo()),
            verdict: verdict.sentences(names),
        })
    });
    rows.collect()
}
