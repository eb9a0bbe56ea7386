//! Replays a stored game, to check its moves and write its PDN.

use anyhow::{Context, Result};

use crate::experiment::record::{GAMES_FILE, GameRecord, Manifest, Record};
use crate::pdn::{self, GameResult};
use crate::rules::Playout;

pub struct Replay {
    /// Empty for hexapawn.
    pub pdn: String,
    /// How many moves the top and the bottom player made after the opening.
    pub moves_chosen: [u64; 2],
}

impl Replay {
    pub fn of(game: &GameRecord, record: &Record) -> Result<Self> {
        let rules = record.manifest.variants[game.fixture.variant].rules;
        let mut playout = Playout::new(rules, rules.read_fen(&game.start)?.position);
        let mut moves_chosen = [0; 2];
        for (ply, text) in (1..).zip(game.moves.split_ascii_whitespace()) {
            let legal = rules.read_move(playout.position(), text).with_context(|| {
                let path = record.folder.join(GAMES_FILE);
                format!("cannot read {}: game {}, ply {ply}", path.display(), game.fixture.game)
            })?;
            moves_chosen[playout.position().turn.index()] += u64::from(ply > game.opening_plies);
            playout.play(legal);
        }
        let pdn = rules.properties().has_pdn.then(|| as_pdn(game, &record.manifest, &playout));
        Ok(Self { pdn: pdn.unwrap_or_default(), moves_chosen })
    }
}

fn as_pdn(game: &GameRecord, manifest: &Manifest, playout: &Playout) -> String {
    let variant = &manifest.variants[game.fixture.variant];
    let [black, white] = game.fixture.players.map(|player| variant.players[player].name.as_str());
    let round = game.fixture.game.to_string();
    let mut tags = vec![
        ("Event", manifest.title.as_str()),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &round),
        ("Black", black),
        ("White", white),
        ("Section", &variant.name),
        ("Termination", game.outcome.reason.name()),
    ];
    tags.retain(|(_, value)| !value.is_empty());
    let mut text = String::with_capacity(256 + 2 * game.moves.len());
    pdn::write(&mut text, &tags, playout, GameResult::of(game.outcome.winner));
    text
}
