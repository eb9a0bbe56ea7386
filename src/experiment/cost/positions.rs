//! The positions to search. They depend on the rules, the start and the seed, and on no player.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use plylab_engine::rules::Playout;
use plylab_play::{Host, Keys, Loader, PlayerSpec, Venue, Who};
use plylab_script::Backend;

use crate::record::CostPosition;
use crate::{Duel, Openings, Runner, Stopped, locked};

/// Deep enough for sensible games, and shallow enough that they take no time.
const GAME_DEPTH: u32 = 3;
/// The plies over which a game's usual number of moves is found.
const COUNTED_PLIES: u32 = 4;

/// The start, and then one position from each game, at ever later stages. No two are the same, so a
/// small board may give fewer than are wanted.
pub fn sample(
    openings: &Openings,
    wanted: usize,
    host: &Host,
    runner: &Runner,
) -> Result<Vec<Playout>> {
    let mut chosen = vec![Playout::new(*openings.rules(), *openings.playout(0).start())];
    if wanted == 1 {
        return Ok(chosen);
    }
    let games = play_games(openings, wanted - 1, host, runner)?;
    for (stage, game) in (1..wanted).zip(games.iter().cycle()) {
        let mut plies = plies_with_a_choice(game);
        let first = plies.len() * stage / wanted;
        plies.rotate_left(first);
        let is_new = |&ply: &usize| chosen.iter().all(|it| *it.position() != game.positions()[ply]);
        let ply = plies.into_iter().find(is_new);
        chosen.extend(ply.map(|ply| first_plies(game, ply)));
    }
    Ok(chosen)
}

/// The games of `champion` against itself, in the order of their openings.
fn play_games(
    openings: &Openings,
    most: usize,
    host: &Host,
    runner: &Runner,
) -> Result<Vec<Playout>> {
    let keys = Keys { depth: Some(GAME_DEPTH), ..Keys::default() };
    let mut loader = Loader::new(host, *openings.rules(), keys, Backend::Auto, Venue::Lab);
    let spec = PlayerSpec { who: Who::Shipped("champion".into()), keys: Keys::default() };
    let champion = &loader.load(&spec, &drop)?;
    let duel = |opening| (opening, Duel { entrants: [champion; 2], openings, opening });
    let games = Mutex::new(BTreeMap::new());
    runner.play((0..openings.count().min(most)).map(duel), |opening, game| {
        locked(&games).insert(opening, game.playout);
        Ok(ControlFlow::Continue(()))
    })?;
    ensure!(!runner.interrupt().is_raised(), Stopped);
    Ok(std::mem::take(&mut *locked(&games)).into_values().collect())
}

/// Where the mover had several moves, and no earlier position could recur. The second keeps a long
/// drawn ending from swamping the other stages, and lets a FEN stand for the game so far.
fn plies_with_a_choice(game: &Playout) -> Vec<usize> {
    let (mut playout, mut plies) = (first_plies(game, 0), Vec::new());
    for (ply, made) in game.moves().iter().enumerate() {
        if playout.quiet_plies() == 0 && playout.legal_moves().len() > 1 {
            plies.push(ply);
        }
        playout.play(made.clone());
    }
    plies
}

fn first_plies(game: &Playout, plies: usize) -> Playout {
    let mut playout = Playout::new(*game.rules(), *game.start());
    game.moves()[..plies].iter().for_each(|made| playout.play(made.clone()));
    playout
}

pub fn describe(playout: &Playout) -> CostPosition {
    let rules = playout.rules();
    CostPosition { moves: rules.line_text(playout.moves()), fen: rules.fen(playout.position()) }
}

pub fn restore(position: &CostPosition, start: &Playout) -> Result<Playout> {
    let mut playout = start.clone();
    for text in position.moves.split_whitespace() {
        let legal = start.rules().read_move(playout.position(), text);
        playout.play(legal.context("a stored position is damaged")?);
    }
    Ok(playout)
}

/// The b of the theory: the moves in each position, on average, over the next few plies.
pub fn mean_moves(playouts: &[Playout]) -> f64 {
    let at_ply = |ply: u32| -> u64 {
        playouts.iter().map(|playout| playout.rules().perft(playout.position(), ply)).sum()
    };
    let counts: Vec<_> = (0..=COUNTED_PLIES).map(at_ply).collect();
    let (parents, children) = (&counts[..counts.len() - 1], &counts[1..]);
    children.iter().sum::<u64>() as f64 / parents.iter().sum::<u64>() as f64
}
