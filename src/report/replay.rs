//! Replays a stored game, to check its moves and write its PDN.

use anyhow::Result;
use plylab_engine::board::Side;
use plylab_engine::pdn::{self, GameResult};
use plylab_engine::rules::Playout;
use plylab_experiment::GamePath;
use plylab_experiment::record::{GameRecord, Manifest, Record};
use plylab_learning::analysis::GameReview;

use super::judged::annotations;

pub struct Replay {
    /// Empty in a game that has no PDN.
    pub pdn: String,
    /// How many moves the top and the bottom player made after the opening.
    pub moves_chosen: [u64; 2],
    pub path: GamePath,
    pub playout: Playout,
}

impl Replay {
    pub fn of(game: &GameRecord, record: &Record, reviews: &[GameReview]) -> Result<Self> {
        let playout = record.replay(game)?;
        let played = playout.positions().get(game.opening_plies as usize..).unwrap_or_default();
        let mut moves_chosen = [0; 2];
        played.iter().rev().skip(1).for_each(|position| moves_chosen[position.turn.index()] += 1);
        let pdn = playout
            .rules()
            .properties()
            .has_pdn()
            .then(|| as_pdn(game, &record.manifest, &playout, reviews));
        let path = GamePath::of(&playout, game.opening_plies);
        Ok(Self { pdn: pdn.unwrap_or_default(), moves_chosen, path, playout })
    }
}

fn as_pdn(
    game: &GameRecord,
    manifest: &Manifest,
    playout: &Playout,
    reviews: &[GameReview],
) -> String {
    let variant = &manifest.variants[game.fixture.variant];
    let [top, bottom] = Side::BOTH.map(|side| {
        (
            variant.rules.kind().colour(side),
            variant.players[game.fixture.player(side)].name.as_str(),
        )
    });
    let round = game.fixture.game.to_string();
    let mut tags = vec![
        ("Event", manifest.title.as_str()),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &round),
        top,
        bottom,
        ("Section", &variant.name),
        ("Termination", game.outcome.reason.name()),
    ];
    tags.retain(|(_, value)| !value.is_empty());
    let mut text = String::with_capacity(256 + 2 * game.moves.len());
    pdn::write(
        &mut text,
        &tags,
        playout,
        GameResult::of(game.outcome.winner),
        &annotations(reviews),
    );
    text
}
