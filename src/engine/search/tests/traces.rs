//! The records of a search: its trace and its tree.

use std::io::{Read, Seek};

use super::*;
use crate::games::GameKind;
use crate::rules::{RuleOptions, Rules};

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
fn a_trace_stops_at_its_limit() {
    for limit in (200..1500).step_by(37) {
        let text = traced(&game("game=hexapawn size=3", None), limit);
        assert!(text.len() as u64 <= limit && text.ends_with("the search went on\n"), "{text}");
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
