//! The pairings and the standings as rows, which the CSV files and the JSON share.

use anyhow::Result;
use plylab_experiment::Outputs;
use plylab_experiment::record::{PAIRINGS_FILE, STANDINGS_FILE, WON_ENDINGS_FILE};

use super::results::MatchResults;
use super::row::{EloPoints, Fraction, Rounded, csv, table_row};
use super::standings::Standing;
use super::summary::{Summary, VariantSummary};

table_row! {
    /// A row of `pairings.csv`. Its figures are from the side of `player`.
    pub struct PairingRow {
        variant: String,
        player: String,
        opponent: String,
        games: u64,
        wins: u64,
        draws: u64,
        losses: u64,
        score: Fraction,
        /// The pairs of games that were both lost. The next four count those worth ½ to 2 points.
        ll: u64,
        ld: u64,
        dd_wl: u64,
        wd: u64,
        ww: u64,
        elo: EloPoints,
        elo_low: EloPoints,
        elo_high: EloPoints,
        /// The likelihood of superiority.
        los: Fraction,
        verdict: Option<String>,
        distinct_games: u64,
        fallbacks: u64,
        opponent_fallbacks: u64,
    }
}

table_row! {
    /// A row of `standings.csv`.
    pub struct PlayerStandingRow {
        variant: String,
        rank: u64,
        player: String,
        games: u64,
        wins: u64,
        draws: u64,
        losses: u64,
        score: Fraction,
        elo: EloPoints,
        elo_low: EloPoints,
        elo_high: EloPoints,
        forfeits: u64,
        score_low: Fraction,
        score_high: Fraction,
        fallbacks: u64,
        nodes_per_move: Option<Rounded<1>>,
        ms_per_move: Option<Rounded<4>>,
    }
}

table_row! {
    /// A row of `won_endings.csv`.
    pub struct WonEndingsRow {
        variant: String,
        player: String,
        games: u64,
        wins: u64,
        draws: u64,
        losses: u64,
        share: Fraction,
        share_low: Fraction,
        share_high: Fraction,
    }
}

pub fn write(outputs: Outputs<'_>, summary: &Summary) -> Result<()> {
    outputs.save(PAIRINGS_FILE, &csv(summary.pairing_rows())?)?;
    if !summary.won_endings.conversions.is_empty() {
        outputs.save(WON_ENDINGS_FILE, &csv(summary.won_endings_rows())?)?;
    }
    outputs.save(STANDINGS_FILE, &csv(summary.standing_rows())?)
}

impl Summary {
    pub fn pairing_rows(&self) -> impl Iterator<Item = PairingRow> {
        self.variants.iter().flat_map(move |variant| {
            let pairings = variant.pairings.iter();
            pairings.map(move |(&players, &results)| self.pairing_row(variant, players, results))
        })
    }

    pub fn standing_rows(&self) -> impl Iterator<Item = PlayerStandingRow> {
        self.variants.iter().flat_map(move |variant| {
            let ranked = (1..).zip(&variant.standings);
            ranked.map(move |(rank, standing)| self.standing_row(variant, rank, standing))
        })
    }

    pub(super) fn won_endings_rows(&self) -> impl Iterator<Item = WonEndingsRow> {
        self.won_endings.conversions.iter().map(move |(&(variant, player), conversion)| {
            let ([games, wins, draws, losses], share) = (conversion.counts(), conversion.share());
            WonEndingsRow {
                variant: self.manifest.variants[variant].name.clone(),
                player: self.name(player).into(),
                games,
                wins,
                draws,
                losses,
                share: share.value.into(),
                share_low: share.low.into(),
                share_high: share.high.into(),
            }
        })
    }

    fn pairing_row(
        &self,
        variant: &VariantSummary,
        players: [usize; 2],
        results: MatchResults,
    ) -> PairingRow {
        let names @ [player, opponent] = players.map(|player| self.name(player));
        let ([ll, ld, dd_wl, wd, ww], elo) = (results.evidence.pairs.0, results.elo());
        let [fallbacks, opponent_fallbacks] = results.calls.map(|calls| calls.failed);
        PairingRow {
            variant: variant.name.clone(),
            player: player.into(),
            opponent: opponent.into(),
            games: results.games(),
            wins: results.wins,
            draws: results.draws,
            losses: results.losses,
            score: results.score().into(),
            ll,
            ld,
            dd_wl,
            wd,
            ww,
            elo: elo.value.into(),
            elo_low: elo.low.into(),
            elo_high: elo.high.into(),
            los: results.evidence.los().into(),
            verdict: variant.verdict(players).map(|verdict| verdict.sentences(names)),
            distinct_games: results.evidence.distinct_games(),
            fallbacks,
            opponent_fallbacks,
        }
    }

    fn standing_row(
        &self,
        variant: &VariantSummary,
        rank: u64,
        standing: &Standing,
    ) -> PlayerStandingRow {
        let &Standing { player, results, score, elo, effort } = standing;
        PlayerStandingRow {
            variant: variant.name.clone(),
            rank,
            player: self.name(player).into(),
            games: results.games(),
            wins: results.wins,
            draws: results.draws,
            losses: results.losses,
            score: results.score().into(),
            elo: elo.value.into(),
            elo_low: elo.low.into(),
            elo_high: elo.high.into(),
            forfeits: effort.forfeits,
            score_low: score.low.into(),
            score_high: score.high.into(),
            fallbacks: results.calls[0].failed,
            nodes_per_move: effort.nodes_per_move().map(Rounded::from),
            ms_per_move: effort.ms_per_move().map(Rounded::from),
        }
    }
}
