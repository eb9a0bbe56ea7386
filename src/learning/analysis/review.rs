//! One side of one game: each move judged, and the moves that decided it.

use std::ops::Range;

use anyhow::Result;
use plylab_engine::board::Side;
use plylab_engine::rules::{Move, Playout};
use plylab_engine::search::Interrupt;

use super::cause::PlayedScript;
use super::judge::{Assessment, Judge, JudgeSession};
use super::record::{
    Consequence, ExpectedLine, GameReview, HELD, JudgedMove, Stage, StoredGame, TurningPoint, WON,
};

/// A fall from a level ends once the score is this far below it. Later moves decide nothing.
const FALL: f64 = 0.12;
/// Below this the game was lost already, as it may be from its opening.
pub(super) const HOPELESS: f64 = HELD - FALL;
/// A judge can see the harm late, so this many of a side's moves before a fall may be blamed too.
const LOOK_BACK: usize = 3;

/// `played_script` is the side's own script, if it had one.
pub fn review(
    game: &StoredGame,
    side: Side,
    (judge, played_script): (&Judge, Option<&PlayedScript>),
    interrupt: &Interrupt,
) -> Result<GameReview> {
    let whole = game.playout()?;
    let mut reviewer =
        Reviewer { judging: judge.judging(side, interrupt), played_script, interrupt };
    let (mut playout, mut moves) = (whole.clone(), Vec::new());
    // Backwards, so that the judge's table already knows what each move led to.
    while playout.plies() > game.opening_plies
        && let Some(made) = playout.undo()
    {
        if playout.position().turn == side {
            moves.push(reviewer.judge(&playout, &made)?);
        }
    }
    moves.reverse();
    let deciding = deciding_moves(&moves, game.score_of(side));
    let mut turning_points = Vec::new();
    for (place, judged) in moves.iter_mut().enumerate() {
        let turns: Vec<_> = deciding.iter().filter(|&&(_, at)| at == place).collect();
        if judged.mark().is_none() && turns.is_empty() {
            continue;
        }
        let (before, made) =
            (until(&whole, judged.ply - 1), &whole.moves()[judged.ply as usize - 1]);
        if let Some(played_script) = played_script {
            played_script.find_cause((&before, made), judged, &mut reviewer.judging, interrupt)?;
        }
        for &(turn, _) in turns {
            let outlooks = reviewer.outlooks(&before, made, judged)?;
            turning_points.push(TurningPoint { turn, ply: judged.ply, outlooks, avoided_at: None });
        }
    }
    let script = played_script.map(|played_script| played_script.script.clone());
    Ok(GameReview { game: game.clone(), side, script, moves, turning_points })
}

fn until(whole: &Playout, plies: u32) -> Playout {
    let mut playout = Playout::new(*whole.rules(), *whole.start());
    whole.moves()[..plies as usize].iter().for_each(|made| playout.play(made.clone()));
    playout
}

/// The worst move of the last fall from a position that could be held, in a lost game, and from a
/// won position, in a game that was not won.
pub(super) fn deciding_moves(
    moves: &[JudgedMove],
    score: Option<f64>,
) -> Vec<(Consequence, usize)> {
    let worst_in = |places: Range<usize>| {
        // Of equal losses the earliest counts.
        let worst = places.rev().max_by(|&a, &b| moves[a].loss().total_cmp(&moves[b].loss()));
        worst.filter(|&place| moves[place].loss() > 0.0)
    };
    let fall_from = |level: f64| {
        let last = moves.iter().rposition(|judged| judged.before >= level)?;
        let falling = moves[last..].iter().take_while(|judged| judged.before >= level - FALL);
        let is_marked = |place: &usize| moves[*place].mark().is_some();
        let around = || worst_in(last.saturating_sub(LOOK_BACK)..last + falling.clone().count());
        worst_in(last..last + falling.clone().count()).filter(is_marked).or_else(around)
    };
    let let_go = score.filter(|&score| score < 1.0).and_then(|_| fall_from(WON));
    let lost = score
        .filter(|&score| score == 0.0)
        .and_then(|_| fall_from(HELD).or_else(|| worst_in(0..moves.len())));
    let turns = [(Consequence::LetGo, let_go), (Consequence::Lost, lost)];
    turns.into_iter().filter_map(|(turn, place)| Some((turn, place?))).collect()
}

struct Reviewer<'a> {
    judging: JudgeSession<'a>,
    played_script: Option<&'a PlayedScript>,
    interrupt: &'a Interrupt,
}

impl Reviewer<'_> {
    fn judge(&mut self, playout: &Playout, made: &Move) -> Result<JudgedMove> {
        let Assessment { best, before, after } = self.judging.assess(playout, made)?;
        let own = self
            .played_script
            .map(|played_script| played_script.think(playout, None, self.interrupt));
        Ok(JudgedMove {
            ply: playout.plies() + 1,
            stage: Stage::of(playout.rules(), playout.position(), playout.plies()),
            best: playout.rules().move_text(&best),
            before: before.score,
            after: after.score,
            exact: before.is_proven && after.is_proven,
            value: own.transpose()?.flatten().and_then(|own| own.score.value()),
            cause: None,
            deeper: Vec::new(),
        })
    }

    fn outlooks(
        &self,
        playout: &Playout,
        made: &Move,
        judged: &JudgedMove,
    ) -> Result<Option<[ExpectedLine; 2]>> {
        let Some(played_script) = self.played_script else { return Ok(None) };
        let best = playout.rules().read_move(playout.position(), &judged.best)?;
        let [own, judges] =
            [made, &best].map(|legal| played_script.outlook(playout, legal, self.interrupt));
        Ok(own?.zip(judges?).map(Into::into))
    }
}
