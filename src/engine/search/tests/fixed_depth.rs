//! At a fixed depth every algorithm finds minimax's move and value.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::rules::Rules;
use crate::testing::{playout_under, rows, seeded};

/// Searches as a player in a training game does.
fn move_alone(playout: &Playout, settings: SearchSettings, style: Style) -> SearchResult {
    let evaluator = Box::new(TestEvaluator(style, playout.position().turn));
    let interrupt = &Interrupt::default();
    let request = SearchRequest { wanted: Wanted::Score, ..SearchRequest::new(playout, interrupt) };
    Engine::new(playout.rules(), settings, evaluator, 1).think(request).unwrap()
}

/// Minimax on the game's own record, sharing no code with the searches.
fn by_the_rules(
    playout: &mut Playout,
    evaluator: &mut TestEvaluator,
    depth: u32,
    height: u32,
) -> Score {
    if let Some(outcome) = playout.outcome() {
        let win = Score::winning_in(height);
        return outcome
            .winner
            .map_or(Score::DRAW, |winner| if winner == evaluator.1 { win } else { -win });
    }
    let moves = playout.legal_moves();
    let has_no_forced_captures = playout.rules().ending().is_none();
    if depth == 0 && (has_no_forced_captures || !moves.iter().all(|legal| legal.is_capture())) {
        return Score::from_value(evaluator.evaluate(playout.position(), playout.plies()).unwrap());
    }
    let maximising = playout.position().turn == evaluator.1;
    let scores = moves.into_iter().map(|legal| {
        playout.play(legal);
        let score = by_the_rules(playout, evaluator, depth.saturating_sub(1), height + 1);
        playout.undo();
        score
    });
    if maximising { scores.max() } else { scores.min() }.unwrap()
}

fn games() -> impl Strategy<Value = Playout> {
    const SETTINGS: &[&str] = &[
        "",
        "size=4",
        "size=5 quiet_plies=6",
        "size=6",
        "size=6 quiet_plies=4",
        "size=6 captures=optional",
        "size=6 ending=competition max_plies=30",
        "size=10 rows=1",
        "size=12 rows=1",
        "game=hexapawn size=4",
        "game=hexapawn size=5",
        "game=hexapawn size=9",
        "game=international",
        "game=international size=6",
        "game=breakthrough rows=1",
        "game=breakthrough size=4x6",
        "game=othello",
        "game=othello size=4",
        "game=connect4",
        "game=connect4 size=5x4",
    ];
    playout_under(select(SETTINGS).prop_map(rules_with))
}

fn styles() -> impl Strategy<Value = Style> {
    select(&[Style::Material, Style::Noise, Style::NoiseByPly][..])
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn minimax_plays_by_the_rules(mut playout in games(), style in styles(), depth in 1..=3_u32) {
        let found = analyse(&playout, at_depth(Algorithm::Minimax, depth), style);
        let mut evaluator = TestEvaluator(style, playout.position().turn);
        prop_assert_eq!(found.score, by_the_rules(&mut playout, &mut evaluator, depth, 0));
    }

    /// Unlike the next test, this keeps the game's history, since no repetition can be hidden.
    #[test]
    fn a_shallow_search_for_a_move_alone_agrees_with_the_others(
        playout in games(),
        style in styles(),
        depth in 1..=shallow::SHALLOW_DEPTH,
        width in prop::option::of(1..=4_usize),
        quiescence: bool,
    ) {
        let settings = |algorithm| SearchSettings { width, quiescence, ..at_depth(algorithm, depth) };
        let alone = move_alone(&playout, settings(Algorithm::Fast), style);
        for algorithm in [Algorithm::AlphaBeta, Algorithm::Fast] {
            let found = analyse(&playout, settings(algorithm), style);
            prop_assert_eq!((alone.score, &alone.line[..], alone.depth), (found.score, &found.line[..1], depth));
        }
    }

    #[test]
    fn the_three_algorithms_agree(
        playout in games(),
        style in styles(),
        depth in 1..=7_u32,
        width in prop::option::of(1..=4_usize),
        quiescence: bool,
    ) {
        // A fresh start has no repetitions within seven plies.
        let playout = if playout.quiet_plies() > 0 { Playout::new(*playout.rules(), *playout.position()) } else { playout };
        let is_wide = playout.rules().geometry().columns() > 6 || playout.legal_moves().len() > 8;
        let depth = if is_wide && width.is_none() { depth.min(3 + u32::from(playout.legal_moves().len() < 15)) } else { depth };
        let [minimax, alphabeta, fast] = [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Fast]
            .map(|algorithm| analyse(&playout, SearchSettings { width, quiescence, ..at_depth(algorithm, depth) }, style));
        prop_assert_eq!((minimax.score, &minimax.line), (alphabeta.score, &alphabeta.line));
        prop_assert_eq!((minimax.score, &minimax.line[0]), (fast.score, &fast.line[0]));
        prop_assert!(alphabeta.nodes <= minimax.nodes);

        let mut end = playout.clone();
        fast.line.iter().for_each(|legal| end.play(legal.clone()));
        if end.outcome().is_none() {
            let value = TestEvaluator(style, playout.position().turn).evaluate(end.position(), end.plies());
            prop_assert_eq!(fast.score.value(), value.ok(), "the line leads to the value");
        }
    }
}

#[test]
fn small_hexapawn_is_solved() {
    let table = include_str!("../../../../tests/data/hexapawn_solved.csv");
    for (size, winner, plies) in
        rows::<(u8, String, i64)>(table).into_iter().filter(|row| row.0 <= 5)
    {
        let start = game(&format!("game=hexapawn size={size}"), None);
        let found = analyse(&start, at_depth(Algorithm::Fast, 100), Style::Material);
        assert_eq!(found.score.win_in(), Some(if winner == "white" { plies } else { -plies }));
        assert_eq!(found.line.len() as i64, plies);
    }
}

#[test]
fn a_side_that_is_behind_takes_a_third_repetition() {
    let mut playout = game("", Some("B:WK32:BK1,K3"));
    for text in "1-5 32-28 5-1 28-32 1-5 32-28 5-1".split(' ') {
        playout.play(playout.rules().read_move(playout.position(), text).unwrap());
    }
    for algorithm in [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Fast] {
        let found = analyse(&playout, at_depth(algorithm, 4), Style::Material);
        assert_eq!(move_alone(&playout, at_depth(algorithm, 4), Style::Material).line, found.line);
        assert_eq!(
            (found.score, playout.rules().line_text(&found.line)),
            (Score::DRAW, "28-32".into())
        );
    }
}

#[test]
fn a_shallow_search_for_a_move_alone_enters_fewer_nodes() {
    let (rules, settings) = (Rules::default(), at_depth(Algorithm::Fast, 4));
    let [alone, with_line] = [move_alone, analyse].map(|search| {
        let playouts = rules.random_positions(1).map(|(position, _)| Playout::new(rules, position));
        playouts.take(200).map(|at| search(&at, settings, Style::Material).nodes).sum::<u64>()
    });
    assert!(alone < with_line, "{alone} against {with_line}");
}

#[test]
fn a_forced_move_is_searched_only_if_its_score_is_wanted() {
    let (playout, interrupt) = (&game("", Some("B:W14,30,31:B1,9")), &Interrupt::default());
    let [unscored, scored] = [Wanted::Move, Wanted::Score].map(|wanted| {
        let evaluator = Box::new(TestEvaluator(Style::Material, playout.position().turn));
        let request = SearchRequest { wanted, ..SearchRequest::new(playout, interrupt) };
        let mut engine = Engine::new(playout.rules(), at_depth(Algorithm::Fast, 4), evaluator, 1);
        engine.think(request).unwrap()
    });
    assert_eq!(unscored.line, playout.legal_moves());
    assert_eq!((unscored.nodes, unscored.depth), (0, 0));
    assert_eq!((scored.line, scored.score, scored.depth), (unscored.line, Score::DRAW, 4));
}

#[test]
fn the_seed_breaks_ties() {
    let start = game("", None);
    let chosen = |settings, seed| {
        think(&start, settings, Style::Material, seed, None).unwrap().line.remove(0)
    };
    let shuffled = at_depth(Algorithm::Fast, 1);
    assert!(
        start
            .legal_moves()
            .iter()
            .all(|legal| (0..60).any(|seed| chosen(shuffled, seed) == *legal))
    );
    assert_eq!(chosen(SearchSettings { shuffle: false, ..shuffled }, 5), start.legal_moves()[0]);
}
