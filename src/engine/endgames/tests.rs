use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::index::{Force, Material};
use super::*;
use crate::board::{Position, Side, Squares, Word};
use crate::games::{BitboardGame, Bitboards, GameVisitor};
use crate::rules::{Playout, Rules};
use crate::testing::{endgame_cache, played, rows, rules_with};

fn oracle(rules: &Rules, pieces: u32) -> Arc<Oracle> {
    endgame_cache().oracle(rules, pieces, &drop).unwrap()
}

fn boards<W: Word>(
    oracle: &Oracle,
    material: Material,
    turn: Side,
) -> impl Iterator<Item = Bitboards<W>> {
    let index = &oracle.tables.index;
    index.slice(material).filter_map(move |slot| index.board(material, slot, turn))
}

fn materials(oracle: &Oracle) -> impl Iterator<Item = Material> {
    let pairs =
        (2..=oracle.tables.pieces()).flat_map(|pieces| oracle.tables.index.pairs(pieces as usize));
    pairs.flat_map(Material::both_ways)
}

fn positions(oracle: &Oracle) -> impl Iterator<Item = Position> {
    let boards =
        materials(oracle).flat_map(|material| boards::<Squares>(oracle, material, Side::Top));
    boards.map(|board| board.position())
}

#[test]
fn every_ending_of_up_to_four_pieces_is_as_an_independent_solver_has_it() {
    type Row = (u32, usize, usize, usize, usize, u64, u64, u64, u64, u32, Option<u32>, String);
    let (rules, table) = (Rules::default(), include_str!("../../../tests/data/endgames.csv"));
    let oracle = oracle(&rules, 4);
    for (_, men, kings, enemy_men, enemy_kings, all, wins, losses, draws, win, loss, fen) in
        rows::<Row>(table)
    {
        let enemy = Force { men: enemy_men, kings: enemy_kings };
        let material = Material { mover: Force { men, kings }, enemy };
        let (mut counts, mut longest) = ([0; 3], [None; 3]);
        let bytes = &oracle.tables.by_pieces[material.pieces()];
        for slot in oracle.tables.index.slice(material) {
            if oracle.tables.index.board::<u64>(material, slot, Side::Top).is_some() {
                let value = GameValue::from_byte(bytes[slot as usize]);
                let kind = (value.cmp(&GameValue::Draw) as isize + 1) as usize;
                counts[kind] += 1;
                longest[kind] = longest[kind].max(value.plies());
            }
        }
        assert_eq!((counts.iter().sum(), counts), (all, [losses, draws, wins]), "{material:?}");
        assert_eq!(longest, [loss, None, Some(win)], "{material:?}");
        assert_eq!(oracle.value(&played("", &fen, "")), Some(GameValue::Win(win)), "{fen}");
    }
}

/// Checks that each value is the best that a move leads to, and returns how many there were,
/// and the longest win. The tables are built with the top side to move, so this takes the other.
fn check_against_successors(settings: &str, pieces: u32) -> (u64, u32) {
    let rules = rules_with(settings);
    rules.dispatch(CheckSuccessors { rules, oracle: oracle(&rules, pieces) })
}

struct CheckSuccessors {
    rules: Rules,
    oracle: Arc<Oracle>,
}

impl GameVisitor for CheckSuccessors {
    type Output = (u64, u32);

    fn visit<G: BitboardGame>(self, game: G) -> (u64, u32) {
        let (Self { rules, oracle }, mut count, mut longest) = (self, 0, 0);
        let (value_of, mut moves) = (|board| oracle.tables.value(&game, &board), Vec::new());
        for board in materials(&oracle).flat_map(|each| boards(&oracle, each, Side::Bottom)) {
            moves.clear();
            game.generate(&board, &mut moves);
            let after = moves.iter().map(|&step| value_of(game.play(&board, step)));
            let best = after.map(GameValue::for_last_mover).max().unwrap_or(GameValue::Loss(0));
            assert_eq!(value_of(board), best, "{rules}: {}", rules.fen(&board.position()));
            count += 1;
            longest = longest.max(best.plies().filter(|_| best.is_win()).unwrap_or(0));
        }
        (count, longest)
    }
}

#[test]
fn each_value_is_the_best_of_its_successors_on_other_boards() {
    // Every placing of 2 to 5 pieces on 8 squares with both sides present, and no man on its far row.
    assert_eq!(check_against_successors("size=4", 5).0, 37_945);
    for (settings, pieces) in [
        ("size=5 captures=optional", 4),
        ("size=6 captures=optional", 3),
        ("size=7", 3),
        ("size=10", 2),
        ("size=16", 2),
        ("game=hexapawn size=4", 5),
        ("game=hexapawn size=9", 2),
        ("game=international size=6", 3),
        ("game=international", 2),
    ] {
        assert!(check_against_successors(settings, pieces).0 > 1000);
    }
}

#[test]
#[ignore = "takes minutes, even with --release"]
fn each_value_is_the_best_of_its_successors_up_to_five_pieces() {
    assert_eq!(check_against_successors("", 5), (145_859_644, 161));
}

#[test]
fn each_board_has_as_many_pieces_as_fit() {
    let most = |size| most_pieces(&rules_with(&format!("size={size}")));
    assert_eq!((4..=16).map(most).collect::<Vec<_>>(), [8, 7, 6, 5, 5, 4, 4, 4, 3, 3, 3, 3, 3]);
    let refused = EndgameCache::new(None).oracle(&Rules::default(), 6, &drop).err().unwrap();
    assert!(refused.to_string().contains("at most 5 on 8×8"), "{refused}");
}

#[test]
fn the_solver_agrees_with_the_tables_and_with_independent_solvers() {
    let rules = rules_with("game=hexapawn size=4");
    let (tables, solver) = (oracle(&rules, 5), endgame_cache().perfect(&rules, 0, &drop).unwrap());
    for position in positions(&tables).step_by(7) {
        let playout = Playout::new(rules, position);
        let [known, solved] = [&tables, &solver].map(|each| {
            each.best(&playout, playout.legal_moves(), None).map(|best| (best.moves, best.value))
        });
        assert_eq!(known, solved, "{}", rules.fen(&position));
    }
    let table = include_str!("../../../tests/data/hexapawn_solved.csv");
    for (size, winner, plies) in
        rows::<(u8, String, u32)>(table).into_iter().filter(|row| row.0 <= 5)
    {
        let rules = rules_with(&format!("game=hexapawn size={size}"));
        let solver = endgame_cache().perfect(&rules, 0, &drop).unwrap();
        let expected =
            if winner == "white" { GameValue::Win(plies) } else { GameValue::Loss(plies) };
        assert_eq!(solver.value(&Playout::new(rules, rules.start())), Some(expected));
    }
}

/// A position's value by plain minimax to the end, in a game whose positions do not repeat.
fn by_minimax(rules: &Rules, at: Position, memo: &mut HashMap<Position, GameValue>) -> GameValue {
    if let Some(&known) = memo.get(&at) {
        return known;
    }
    let value = match rules.outcome(&at).map(|outcome| outcome.winner) {
        Some(None) => GameValue::Draw,
        Some(Some(winner)) if winner == at.turn => GameValue::Win(0),
        Some(Some(_)) => GameValue::Loss(0),
        None => {
            let after = |legal| by_minimax(rules, rules.after(&at, &legal), memo).for_last_mover();
            rules.moves(&at).into_iter().map(after).max().unwrap()
        }
    };
    *memo.entry(at).or_insert(value)
}

#[test]
fn the_solver_keeps_just_the_moves_that_minimax_does() {
    for (settings, most_empty) in [
        ("game=othello size=4", 9),
        ("game=othello", 7),
        ("game=connect4 size=4x4", 12),
        ("game=connect4 size=5x4", 10),
        ("game=connect4", 12),
        ("game=breakthrough size=3x4", 12),
        ("game=breakthrough size=4x3", 12),
    ] {
        let (rules, mut memo) = (rules_with(settings), HashMap::new());
        let solver = EndgameCache::new(None).solver(&rules).unwrap();
        let is_late =
            |at: &Position| Coverage::EmptySquares(most_empty).contains(rules.geometry(), at);
        for at in rules.random_positions(1).map(|(at, _)| at).filter(is_late).take(30) {
            let value = by_minimax(&rules, at, &mut memo);
            let mut moves = rules.moves(&at);
            let best = solver.best(&Playout::new(rules, at), moves.clone(), None).unwrap();
            moves.retain(|legal| memo[&rules.after(&at, legal)].for_last_mover() == value);
            assert_eq!((best.value, best.moves), (Some(value), moves), "{}", rules.fen(&at));
        }
    }
}

#[test]
fn small_boards_have_their_known_results() {
    let value = |settings| {
        let start = played(settings, "", "");
        EndgameCache::new(None).solver(start.rules())?.value(&start)
    };
    assert!(matches!(value("game=othello size=4"), Some(GameValue::Loss(_))));
    assert_eq!(value("game=connect4 size=4x4"), Some(GameValue::Draw));
    assert_eq!(value("game=connect4 size=5x4"), Some(GameValue::Draw));
    for too_large in ["game=othello size=6", "game=connect4", "game=breakthrough size=4x5"] {
        assert_eq!(value(too_large), None);
    }
}

#[test]
fn what_a_game_lacks_is_refused_by_name() {
    let cache = EndgameCache::new(None);
    let tables = cache.oracle(&rules_with("game=othello"), 2, &drop).err().unwrap();
    assert_eq!(tables.to_string(), "othello has no endgame tables");
    let perfect = cache.perfect(&rules_with("game=breakthrough"), 0, &drop).err().unwrap();
    assert!(perfect.to_string().ends_with("only on boards of up to 16 squares"), "{perfect}");
}

/// Who wins by the real rules, as 1, 0 or -1 for the mover. Its memo knows nothing of repetition,
/// so games must be too short for one.
fn by_the_rules(playout: &mut Playout, memo: &mut HashMap<(Position, u32), i32>) -> i32 {
    if let Some(outcome) = playout.outcome() {
        return outcome
            .winner
            .map_or(0, |side| if side == playout.position().turn { 1 } else { -1 });
    }
    let key = (*playout.position(), playout.plies_left().unwrap_or(playout.quiet_plies()));
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let results = playout.legal_moves().into_iter().map(|legal| {
        playout.play(legal);
        let result = -by_the_rules(playout, memo);
        playout.undo();
        result
    });
    let best = results.max().unwrap();
    *memo.entry(key).or_insert(best)
}

#[test]
fn whatever_is_proven_is_so_in_a_game_that_counts_moves() {
    for settings in ["quiet_plies=3", "quiet_plies=6", "ending=competition max_plies=7"] {
        let rules = rules_with(&format!("size=5 {settings}"));
        let (oracle, mut memo) = (oracle(&rules, 3), HashMap::new());
        let (mut long_wins, mut withheld) = (0, 0);
        for position in positions(&oracle).step_by(5) {
            let mut playout = Playout::new(rules, position);
            let Some(value) = oracle.value(&playout) else {
                withheld += 1;
                continue;
            };
            let truth = by_the_rules(&mut playout, &mut memo);
            assert_eq!(
                value.cmp(&GameValue::Draw) as i32,
                truth,
                "{settings} {}",
                rules.fen(&position)
            );
            long_wins += u32::from(value.plies() > rules.quiet_limit());
        }
        assert!(long_wins > 0 && withheld > 0, "{settings}: {long_wins}, {withheld}");
    }
}

#[test]
fn a_win_holds_exactly_while_the_count_leaves_room_for_it() {
    // Two kings take 33 plies to catch one, with nothing to restart the count before the end.
    let value =
        |settings| oracle(&Rules::default(), 3).value(&played(settings, "B:WK16:BK3,K4", ""));
    assert_eq!(value("quiet_plies=33"), Some(GameValue::Win(33)));
    assert_eq!(value("quiet_plies=32"), None);
    assert_eq!(value("ending=competition max_plies=34"), Some(GameValue::Win(33)));
    assert_eq!(value("ending=competition max_plies=33"), None);
}

#[test]
fn a_win_is_withheld_if_its_way_has_been_repeated() {
    let (oracle, fen) = (oracle(&Rules::default(), 3), "B:WK16:BK3,K4");
    let mut playout = played("", fen, "");
    let mut line = Vec::new();
    oracle.extend_line(&playout, &mut line);
    line[..4].iter().for_each(|legal| playout.play(legal.clone()));
    assert_eq!((line.len(), oracle.value(&playout)), (33, Some(GameValue::Win(29))));

    // Both sides retrace their last moves, make them again, and retrace them once more.
    let rules = *playout.rules();
    let forth = [&line[2], &line[3]].map(|legal| rules.move_text(legal));
    let back = forth.clone().map(|text| text.rsplit('-').collect::<Vec<_>>().join("-"));
    let start = rules.fen(playout.position());
    let once = back.join(" ");
    assert_eq!(oracle.value(&played("", &start, &once)), Some(GameValue::Win(31)));
    assert_eq!(
        oracle.value(&played("", &start, &format!("{once} {} {once}", forth.join(" ")))),
        None
    );
}

#[test]
fn won_endings_are_quiet_distinct_and_of_every_length_in_each_round() {
    let rules = rules_with("size=6");
    let oracle = oracle(&rules, 3);
    let drawn: Vec<_> =
        won_endings(&oracle, rules, ChaCha8Rng::seed_from_u64(1)).take(200).collect();
    let is_quiet = |position: &Position| {
        Side::BOTH.iter().all(|&side| rules.jumpers(position, side).is_empty())
    };
    let value = |position: &Position| oracle.value(&Playout::new(rules, *position)).unwrap();
    assert!(drawn.iter().all(|position| is_quiet(position) && value(position).is_win()));
    assert_eq!(drawn.iter().collect::<HashSet<_>>().len(), 200);
    assert!(Side::BOTH.iter().all(|&side| drawn.iter().any(|position| position.turn == side)));

    let quiet = positions(&oracle).filter(is_quiet);
    let lengths: BTreeSet<_> =
        quiet.map(|position| value(&position)).filter(|value| value.is_win()).collect();
    assert_eq!(drawn[..lengths.len()].iter().map(value).collect::<BTreeSet<_>>(), lengths);
}

/// The tables of three pieces on 5×5, from a cache that is new to `folder`, and what it said.
fn load(folder: &std::path::Path) -> (Vec<Arc<Vec<u8>>>, String) {
    let said = Mutex::new(String::new());
    let tell = |news| match news {
        BuildProgress::Note(text) | BuildProgress::Warning(text) => *said.lock().unwrap() += &text,
        BuildProgress::Built { done, bytes } => assert!(done <= bytes),
    };
    let oracle =
        EndgameCache::new(Some(folder.into())).oracle(&rules_with("size=5"), 3, &tell).unwrap();
    (oracle.tables.by_pieces.clone(), said.into_inner().unwrap())
}

#[test]
fn a_damaged_file_is_noticed_and_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let (tables, said) = load(folder.path());
    assert!(said.starts_with("Building endgame tables for up to 3 pieces"), "{said}");
    assert_eq!(load(folder.path()), (tables.clone(), String::new()));

    let path = folder.path().join("draughts-5x5-forced-3-pieces.v1");
    let whole = fs::read(&path).unwrap();
    let mut flipped = whole.clone();
    flipped[1000] ^= 2;
    for damaged in
        [vec![], whole[..500].to_vec(), flipped, [&whole[..], b"\n"].concat(), vec![0; whole.len()]]
    {
        fs::write(&path, damaged).unwrap();
        let (again, said) = load(folder.path());
        assert!(again == tables && said.contains("is damaged"), "{said}");
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_cache_that_cannot_be_written_costs_one_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (tables, said) = load(&file.path().join("cache"));
    assert_eq!(tables, oracle(&rules_with("size=5"), 3).tables.by_pieces);
    assert_eq!(said.matches("cannot be kept").count(), 1, "{said}");
}
