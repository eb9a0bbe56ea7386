use std::io::{Read, Seek};
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::board::{Position, Side, Squares, Word};
use crate::endgames::GameValue;
use crate::games::GameKind;
use crate::rules::{Playout, RuleOptions, Rules, Step};
use crate::testing::{endgame_cache, playout_under, rows, rules_with, seeded};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Material,
    /// Floats with no pattern, and nothing in common between the two sides' views.
    Noise,
    /// As `Noise`, changing with the ply, and rating moves too.
    NoiseByPly,
    /// Material with a little noise, all multiplied by this.
    Scaled(f64),
    Failing,
}

struct TestEvaluator(Style, Side);

fn noise(position: &Position, salt: u64) -> f64 {
    let limbs = position.top.limbs().chain(position.bottom.limbs()).chain(position.kings.limbs());
    let mixed = limbs
        .fold(salt, |mix, limb| (mix ^ limb).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29));
    (mixed % 41) as f64 / 7.0 - 2.0
}

impl Evaluator for TestEvaluator {
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure> {
        let count = |side| f64::from(position.pieces(side).count());
        match self.0 {
            Style::Material => Ok(count(self.1) - count(self.1.other())),
            Style::Noise => Ok(noise(position, 0)),
            Style::NoiseByPly => Ok(noise(position, ply.into())),
            Style::Scaled(scale) => {
                Ok(scale * (count(self.1) - count(self.1.other()) + noise(position, 0) / 8.0))
            }
            Style::Failing => Err(Failure::error("broken")),
        }
    }

    fn rates_moves(&self) -> bool {
        self.0 == Style::NoiseByPly
    }

    fn rate_move(&mut self, _: &Position, _: u32, step: Step<Squares>) -> Result<f64, Failure> {
        Ok(f64::from(step.to.bit() % 3 + step.captured.count()))
    }

    fn never_fails(&self) -> bool {
        self.0 != Style::Failing
    }

    fn reads_ply(&self) -> bool {
        self.0 == Style::NoiseByPly
    }
}

fn think(
    playout: &Playout,
    settings: SearchSettings,
    style: Style,
    seed: u64,
    trace: Option<&mut Trace>,
) -> Result<SearchResult, SearchError> {
    let evaluator = Box::new(TestEvaluator(style, playout.position().turn));
    let interrupt = &Interrupt::default();
    let request = SearchRequest { trace, ..SearchRequest::new(playout, interrupt) };
    Engine::new(playout.rules(), settings, evaluator, seed).think(request)
}

fn analyse(playout: &Playout, settings: SearchSettings, style: Style) -> SearchResult {
    think(playout, settings, style, 1, None).unwrap()
}

/// Searches as a player in a game does.
fn move_alone(playout: &Playout, settings: SearchSettings, style: Style) -> SearchResult {
    let evaluator = Box::new(TestEvaluator(style, playout.position().turn));
    let interrupt = &Interrupt::default();
    let request = SearchRequest { wants_line: false, ..SearchRequest::new(playout, interrupt) };
    Engine::new(playout.rules(), settings, evaluator, 1).think(request).unwrap()
}

fn at_depth(algorithm: Algorithm, depth: u32) -> SearchSettings {
    SearchSettings { algorithm, ..SearchSettings::new(Limits::depth(depth)) }
}

fn game(settings: &str, fen: Option<&str>) -> Playout {
    let rules = rules_with(settings);
    Playout::new(rules, fen.map_or(rules.start(), |fen| rules.read_fen(fen).unwrap().position))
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
    let table = include_str!("../../../tests/data/hexapawn_solved.csv");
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

#[test]
fn any_budget_gives_a_move_and_nodes_are_kept_exactly() {
    let start = game("", None);
    for algorithm in [Algorithm::AlphaBeta, Algorithm::Fast] {
        let within = |limits| {
            analyse(
                &start,
                SearchSettings { algorithm, ..SearchSettings::new(limits) },
                Style::Noise,
            )
        };
        for nodes in [1, 5, 5000] {
            let [first, again] =
                [(); 2].map(|()| within(Limits { nodes: Some(nodes), ..Limits::default() }));
            assert_eq!((first.nodes, &first.line), (nodes, &again.line));
        }
        let hurried = within(Limits { time: Some(Duration::ZERO), ..Limits::default() });
        assert_eq!((hurried.depth, &hurried.line[..]), (0, &start.legal_moves()[..1]));
    }
}

fn within_nodes(nodes: u64, depth: Option<u32>) -> SearchSettings {
    SearchSettings::new(Limits { nodes: Some(nodes), depth, time: None })
}

#[test]
fn a_budget_reaches_a_depth_in_fewer_nodes_and_still_sees_a_sacrifice() {
    let start = game("", None);
    let [exact, reduced] = [at_depth(Algorithm::Fast, 12), within_nodes(u64::MAX, Some(12))]
        .map(|settings| analyse(&start, settings, Style::Material).nodes);
    assert!(2 * reduced < exact, "{reduced} against {exact}");

    let shot = game("", Some("W:W21,22,26,31:B1,4,13,14"));
    let found = analyse(&shot, within_nodes(20_000, None), Style::Material);
    assert_eq!(shot.rules().line_text(&found.line[..3]), "22-17 13x22 26x17x10");
}

#[test]
fn reductions_do_not_depend_on_a_scripts_scale() {
    // Powers of two change no rounding.
    let [small, large] = [1.0 / 1024.0, 1024.0].map(|scale| {
        let found =
            analyse(&game("", None), within_nodes(u64::MAX, Some(13)), Style::Scaled(scale));
        (found.nodes, found.line, found.score.value().map(|value| value / scale))
    });
    assert!(small.0 > 20_000, "too short a search to use ProbCut's margins: {}", small.0);
    assert_eq!(small, large);
}

#[test]
fn hexapawn_is_solved_under_a_budget_too() {
    let start = game("game=hexapawn size=5", None);
    let [exact, budgeted] = [at_depth(Algorithm::Fast, 100), within_nodes(u64::MAX, None)]
        .map(|settings| analyse(&start, settings, Style::Material).score);
    assert_eq!(budgeted, exact);
}

#[test]
fn a_failing_script_or_a_finished_game_gives_no_move() {
    let settings = at_depth(Algorithm::Fast, 3);
    let failed = think(&game("", None), settings, Style::Failing, 1, None);
    assert!(matches!(failed, Err(SearchError::Script(failure)) if failure.summary() == "broken"));
    let over = think(&game("", Some("B:WK32:B28")), settings, Style::Material, 1, None);
    assert!(matches!(over, Err(SearchError::NoMove)));
}

fn traced(start: &Playout, limit: u64) -> String {
    let mut file = tempfile::tempfile().unwrap();
    let mut trace = Trace::new(file.try_clone().unwrap(), limit);
    let settings =
        SearchSettings { width: Some(2), shuffle: false, ..at_depth(Algorithm::AlphaBeta, 2) };
    think(start, settings, Style::Material, 1, Some(&mut trace)).unwrap();
    trace.flush().unwrap();
    let mut text = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
    text
}

#[test]
fn a_trace_matches_one_made_by_hand() {
    let text = traced(&game("game=hexapawn size=3", None), 1 << 20);
    let events: Vec<_> = text.lines().skip(2).filter(|line| !line.contains('|')).collect();
    let expected = "\
enter level 0: MAX, White to move, alpha -inf, beta +inf, board W:W1,2,3:B7,8,9
moves generated: 1-4 2-5 3-6
dropped by width 2: 3-6
try 1-4
    enter level 1: MIN, Black to move, alpha -inf, beta +inf, board B:W2,3,4:B7,8,9
    moves generated: 8x4 8-5 9-6
    dropped by width 2: 9-6
    try 8x4
        enter level 2: MAX, White to move, alpha -inf, beta +inf, board W:W2,3:B4,7,9
        depth reached: evaluated
        return from level 2: value -1, line (none), board W:W2,3:B4,7,9
    8x4 gives -1: new best
    try 8-5
        enter level 2: MAX, White to move, alpha -inf, beta -1, board W:W2,3,4:B5,7,9
        depth reached: evaluated
        return from level 2: value 0, line (none), board W:W2,3,4:B5,7,9
    8-5 gives 0: no improvement on -1
    return from level 1: value -1, line 8x4, board B:W2,3,4:B7,8,9
1-4 gives -1: new best
try 2-5
    enter level 1: MIN, Black to move, alpha -1, beta +inf, board B:W1,3,5:B7,8,9
    moves generated: 7x5 9x5 7-4 9-6
    dropped by width 2: 7-4 9-6
    try 7x5
        enter level 2: MAX, White to move, alpha -1, beta +inf, board W:W1,3:B5,8,9
        depth reached: evaluated
        return from level 2: value -1, line (none), board W:W1,3:B5,8,9
    7x5 gives -1: new best
    alpha cutoff, alpha -1 >= beta -1; skipped: 9x5
    return from level 1: value -1, line 7x5, board B:W1,3,5:B7,8,9
2-5 gives -1: no improvement on -1
return from level 0: value -1, line 1-4 8x4, board W:W1,2,3:B7,8,9
depth 2: value -1, line 1-4 8x4, 6 nodes, 3 boards evaluated";
    assert_eq!(events.join("\n"), expected);
    assert!(text.contains("  | w w w |\n  | . . . |\n  | b b b |\n"));
}

#[test]
fn a_trace_names_placements_and_passes() {
    let text = traced(&game("game=othello size=4", Some("W:W2:B1")), 1 << 20);
    assert!(text.contains("try pass\n") && text.contains("    try c1\n"), "{text}");
    assert!(text.contains("depth 2: value loss in 2, line pass c1,"), "{text}");
    let text = traced(&game("game=connect4", None), 1 << 20);
    assert!(text.contains("moves generated: 1 2 3 4 5 6 7\ndropped by width 2: 3 4"), "{text}");
}

#[test]
fn deepening_stops_when_the_board_must_be_full() {
    let found =
        analyse(&game("game=connect4 size=4", None), within_nodes(u64::MAX, None), Style::Noise);
    assert_eq!((found.score, found.depth), (Score::DRAW, 16));
}

#[test]
fn a_trace_stops_at_its_limit() {
    for limit in (200..1500).step_by(37) {
        let text = traced(&game("game=hexapawn size=3", None), limit);
        assert!(text.len() as u64 <= limit && text.ends_with("the search went on\n"), "{text}");
    }
}

fn knowing(playout: &Playout, settings: SearchSettings, pieces: u32) -> SearchResult {
    let (rules, turn) = (playout.rules(), playout.position().turn);
    let oracle = endgame_cache().oracle(rules, pieces, &drop).ok();
    let evaluator = Box::new(TestEvaluator(Style::Noise, turn));
    let mut engine = Engine::with_oracle(rules, settings, evaluator, 1, oracle);
    engine.think(SearchRequest::new(playout, &Interrupt::default())).unwrap()
}

#[test]
fn every_algorithm_takes_the_same_true_values_from_the_tables() {
    let mut beyond_the_depth = 0;
    for settings in ["size=5", "size=5 quiet_plies=5", "size=5 ending=competition max_plies=9"] {
        let rules = rules_with(settings);
        let truth = endgame_cache().oracle(&rules, 4, &drop).unwrap();
        for (position, _) in rules.random_positions(1).take(400) {
            let playout = Playout::new(rules, position);
            let [minimax, alphabeta, fast] =
                [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Fast]
                    .map(|algorithm| knowing(&playout, at_depth(algorithm, 4), 3));
            for other in [&alphabeta, &fast] {
                assert_eq!((minimax.score, &minimax.line[0]), (other.score, &other.line[0]));
            }
            if let (Some(plies), Some(value)) = (fast.score.win_in(), truth.value(&playout)) {
                assert_eq!(plies.cmp(&0), value.cmp(&GameValue::Draw), "{}", rules.fen(&position));
                beyond_the_depth += u32::from(plies.abs() > 7 && position.occupied().count() > 3);
            }
        }
    }
    assert!(beyond_the_depth > 0);
}

#[test]
fn a_line_that_a_count_cuts_short_is_not_called_a_win() {
    for (settings, win_in) in
        [("", Some(33)), ("quiet_plies=32", None), ("ending=competition max_plies=20", None)]
    {
        let found =
            knowing(&game(settings, Some("B:WK16:BK3,K4")), at_depth(Algorithm::Fast, 2), 3);
        assert_eq!(found.score.win_in(), win_in, "{settings}");
    }
}

#[test]
fn a_recorded_tree_is_the_search_that_ran_and_its_bounds_hold_for_minimax() {
    fn compare(pruned: &TreeNode, whole: &TreeNode, seen: &mut Vec<ValueBound>) {
        assert!(pruned.position == whole.position && pruned.moves == whole.moves);
        assert_eq!(whole.bound(), ValueBound::Exact);
        match pruned.bound() {
            ValueBound::Exact => assert_eq!(whole.value, pruned.value),
            ValueBound::AtLeast => assert!(whole.value >= pruned.value),
            ValueBound::AtMost => assert!(whole.value <= pruned.value),
        }
        let Window { alpha, beta } = pruned.windows[1];
        assert!(pruned.cut_moves().is_empty() || alpha >= beta);
        seen.push(pruned.bound());
        pruned.children.iter().zip(&whole.children).for_each(|(a, b)| compare(a, b, seen));
    }

    let mut seen = Vec::new();
    for &kind in GameKind::ALL {
        let options = RuleOptions { game: Some(kind), ..Default::default() };
        let rules = Rules::new(options).unwrap();
        let (playout, interrupt) = (&Playout::new(rules, rules.start()), &Interrupt::default());
        let [pruned, whole] = [Algorithm::AlphaBeta, Algorithm::Minimax].map(|algorithm| {
            let mut recorder = TreeRecorder::new(rules, usize::MAX);
            let tree = Some(&mut recorder);
            let request = SearchRequest { tree, ..SearchRequest::new(playout, interrupt) };
            let evaluator = Box::new(TestEvaluator(Style::Noise, playout.position().turn));
            let mut engine = Engine::new(&rules, at_depth(algorithm, 3), evaluator, 1);
            let (found, root) = (engine.think(request).unwrap(), recorder.into_root().unwrap());
            assert_eq!((root.value, root.nodes().len() as u64), (found.score, found.nodes));
            let path = std::iter::successors(Some(&root), |node| Some(&node.children[node.best?]));
            let line: Vec<_> =
                path.filter_map(|node| Some(node.moves[node.best?].clone())).collect();
            assert_eq!(line, found.line);
            root
        });
        compare(&pruned, &whole, &mut seen);
    }
    assert!(seen.contains(&ValueBound::AtLeast) && seen.contains(&ValueBound::AtMost));
}
