//! What the measurements show, in sentences.

use plylab_engine::search::Algorithm::{AlphaBeta, Fast, Minimax};
use plylab_experiment::record::SearchMethod::{self, Script};

use super::rows::{CostRow, Costs, in_words, whole};
use crate::format::duration;

pub fn sentences(costs: &Costs) -> Vec<String> {
    let scripts = costs.scripts();
    let mut sentences = Vec::new();
    for &player in &scripts {
        let found = pruning(costs, player);
        sentences.extend(found.map(|text| match scripts.len() {
            1 => text,
            _ => format!("{}: {text}", costs.names[player]),
        }));
    }
    if let Some((&first, others)) = scripts.split_first() {
        sentences.extend(others.iter().filter_map(|&other| comparison(costs, other, first)));
        sentences.extend(branching(costs, first));
    }
    let own_searches = costs.rows.iter().filter(|row| !row.method.is_script());
    sentences.extend(own_searches.map(|row| own_search(costs, row, scripts.first().copied())));
    sentences
}

/// A player, and how it searches.
type SeriesKey = (usize, SearchMethod);

/// Two series' rows at the deepest depth that both have.
fn deepest_shared(
    costs: &Costs,
    own: SeriesKey,
    other: SeriesKey,
) -> Option<(u32, CostRow, CostRow)> {
    let paired = costs.of(own.0, own.1).filter_map(|row| {
        let depth = row.depth?;
        Some((depth, *row, *costs.of(other.0, other.1).find(|it| it.depth == row.depth)?))
    });
    paired.last()
}

/// What each algorithm saves over the simplest that was measured.
fn pruning(costs: &Costs, player: usize) -> Option<String> {
    let saving = |algorithm, simpler| {
        let (own, other) = ((player, Script(algorithm)), (player, Script(simpler)));
        let (depth, own, other) = deepest_shared(costs, own, other)?;
        let (name, simpler) = (in_words(algorithm), in_words(simpler));
        let share = share(own.nodes?, other.nodes?)?;
        Some(format!("At depth {depth}, {name} enters {share} of {simpler}'s nodes."))
    };
    let fast = saving(Fast, Minimax).or_else(|| saving(Fast, AlphaBeta));
    [saving(AlphaBeta, Minimax), fast].into_iter().flatten().reduce(|a, b| format!("{a} {b}"))
}

/// Minimax enters the same nodes whatever the heuristic, so it tells two players apart the least.
fn comparison(costs: &Costs, player: usize, first: usize) -> Option<String> {
    [AlphaBeta, Fast, Minimax].into_iter().find_map(|algorithm| {
        let (own, other) = ((player, Script(algorithm)), (first, Script(algorithm)));
        let (depth, own, other) = deepest_shared(costs, own, other)?;
        Some(format!(
            "At depth {depth} with {}, {} enters {} of the nodes that {} does, in {} of the time.",
            in_words(algorithm),
            costs.names[player],
            share(own.nodes?, other.nodes?)?,
            costs.names[first],
            share(own.ms, other.ms)?,
        ))
    })
}

fn branching(costs: &Costs, player: usize) -> Option<String> {
    let factor = |algorithm| {
        let row = costs.of(player, Script(algorithm)).last()?;
        Some(format!("{:.1} for {} at depth {}", row.branching()?, in_words(algorithm), row.depth?))
    };
    let factors: Vec<_> = [Minimax, AlphaBeta, Fast].into_iter().filter_map(factor).collect();
    let b = costs.record.mean_moves;
    (!factors.is_empty()).then(|| {
        format!(
            "The effective branching factor of {} is {}. In these positions and the three plies \
             after them, a side has b = {b:.1} moves on average, and √b is {:.1}.",
            costs.names[player],
            factors.join("; "),
            b.sqrt()
        )
    })
}

/// Of `mcts` or a bot, which has one row. It is set beside the first script.
fn own_search(costs: &Costs, row: &CostRow, script: Option<usize>) -> String {
    let (name, time) = (&costs.names[row.player], duration(row.ms));
    let at_depth = row.depth.map(|depth| format!(" at depth {depth}")).unwrap_or_default();
    let own = match (row.nodes.map(whole), row.evals.map(whole)) {
        (Some(nodes), Some(playouts)) => {
            format!("{name} passes through {nodes} nodes in {playouts} playouts, and takes {time}.")
        }
        (Some(nodes), None) => {
            format!("{name} reports {nodes} nodes{at_depth}, and takes {time}.")
        }
        (None, _) => format!("{name} takes {time}{at_depth}."),
    };
    let beside = script.and_then(|script| {
        at_the_same_depth(costs, row, script).or_else(|| in_the_same_time(costs, row, script))
    });
    beside.into_iter().fold(own, |own, beside| format!("{own} {beside}"))
}

fn at_the_same_depth(costs: &Costs, row: &CostRow, script: usize) -> Option<String> {
    let (_, own, other) =
        deepest_shared(costs, (row.player, row.method), (script, Script(AlphaBeta)))?;
    let (share, name) = (share(own.nodes?, other.nodes?)?, &costs.names[script]);
    Some(format!("That is {share} of the nodes that {name} enters with alpha-beta."))
}

fn in_the_same_time(costs: &Costs, row: &CostRow, script: usize) -> Option<String> {
    let reach = |algorithm| {
        let measured = || costs.of(script, Script(algorithm));
        let depth = measured().filter(|it| it.ms <= row.ms).last()?.depth?;
        // The next depth may fit as well, unless it was measured.
        let has_next = measured().any(|it| it.depth == Some(depth + 1));
        let or_more = if has_next { "" } else { " or more" };
        Some(format!("{depth}{or_more} with {}", in_words(algorithm)))
    };
    let reaches: Vec<_> = [Minimax, AlphaBeta, Fast].into_iter().filter_map(reach).collect();
    (!reaches.is_empty()).then(|| {
        format!(
            "That is time enough for {} to reach depth {}.",
            costs.names[script],
            reaches.join(", ")
        )
    })
}

/// One figure as a percentage of another, with at least two significant digits.
fn share(part: f64, all: f64) -> Option<String> {
    let percent = Some(100.0 * part / all).filter(|it| it.is_finite() && *it > 0.0)?;
    let decimals = (1.0 - percent.log10().floor()).max(0.0) as usize;
    Some(if decimals == 0 { whole(percent) + "%" } else { format!("{percent:.decimals$}%") })
}

#[test]
fn a_small_share_keeps_two_digits() {
    let shares = [19.0, 0.34, 455.0, 23_456.0].map(|part| share(part, 1_000.0).unwrap());
    assert_eq!(shares, ["1.9%", "0.034%", "46%", "2,346%"]);
    assert_eq!(share(1.0, 0.0), None);
}
