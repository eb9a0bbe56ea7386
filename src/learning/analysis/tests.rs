use std::collections::BTreeMap;

use plylab_engine::board::Side;
use plylab_engine::rules::Rules;

use super::record::TurningPoint;
use super::review::deciding_moves;
use super::*;

/// Moves from pairs of expected scores in hundredths.
fn moves(scores: &[(u8, u8)]) -> Vec<JudgedMove> {
    let judged = |(ply, &(before, after)): (u32, &(u8, u8))| JudgedMove {
        ply,
        stage: Stage::Middle,
        best: String::new(),
        before: f64::from(before) / 100.0,
        after: f64::from(after) / 100.0,
        exact: false,
        value: None,
        cause: None,
        deeper: Vec::new(),
    };
    (1..).zip(scores).map(judged).collect()
}

#[test]
fn marks_begin_at_five_ten_and_fifteen_points() {
    let marks: Vec<_> =
        moves(&[(70, 66), (70, 65), (70, 60), (70, 55)]).iter().map(JudgedMove::mark).collect();
    assert_eq!(
        marks,
        [None, Some(MoveMark::Inaccuracy), Some(MoveMark::Mistake), Some(MoveMark::Blunder)]
    );
}

#[test]
fn the_deciding_move_is_the_one_that_was_never_made_good() {
    let deciding = |scores: &[(u8, u8)], score| deciding_moves(&moves(scores), score);
    let recovered = [(50, 5), (50, 50), (48, 20), (20, 15), (10, 0)];
    assert_eq!(deciding(&recovered, Some(0.0)), [(Consequence::Lost, 2)]);
    assert_eq!(deciding(&recovered, Some(0.5)), []);
    assert_eq!(deciding(&recovered, None), []);
    let thrown = [(90, 50), (95, 95), (95, 60), (55, 10), (5, 0)];
    assert_eq!(deciding(&thrown, Some(0.0)), [(Consequence::LetGo, 2), (Consequence::Lost, 3)]);
    assert_eq!(deciding(&thrown, Some(1.0)), []);
    assert_eq!(deciding(&[(50, 38), (38, 37), (30, 29)], Some(0.0)), [(Consequence::Lost, 0)]);
    assert_eq!(deciding(&[(40, 34), (20, 18), (15, 0)], Some(0.0)), [(Consequence::Lost, 0)]);
    assert_eq!(deciding(&[(0, 0), (0, 0)], Some(0.0)), []);
}

#[test]
fn a_move_decides_a_game_only_if_it_makes_the_whole_fall_for_good() {
    let decided = |scores: &[(u8, u8)], score| {
        let moves = moves(scores);
        let point = |(turn, place): (_, usize)| TurningPoint {
            turn,
            ply: moves[place].ply,
            outlooks: None,
            avoided_at: None,
        };
        let turning_points: Vec<_> =
            deciding_moves(&moves, Some(score)).into_iter().map(point).collect();
        assert!(!turning_points.is_empty(), "{scores:?}");
        let review = GameReview { moves, turning_points, ..review_of(1) };
        (1..=scores.len() as u32).filter_map(|ply| review.turn_at(ply)).collect::<Vec<_>>()
    };
    assert_eq!(decided(&[(35, 15), (10, 0)], 0.0), [Consequence::Lost]);
    assert_eq!(decided(&[(100, 0)], 0.0), [Consequence::Lost]);
    assert_eq!(decided(&[(85, 65), (60, 50)], 0.5), [Consequence::LetGo]);
    assert_eq!(decided(&[(95, 30), (30, 25), (20, 0)], 0.0), [Consequence::LetGo]);
    // Small steps, a game that was lost already, and a blunder that the opponent gave back.
    assert_eq!(decided(&[(50, 38), (38, 30), (20, 14)], 0.0), []);
    assert_eq!(decided(&[(88, 80), (70, 60)], 0.5), []);
    assert_eq!(decided(&[(20, 2), (2, 0)], 0.0), []);
    assert_eq!(decided(&[(50, 5), (36, 34), (20, 18)], 0.0), []);
}

/// The top side lost games 1 to 21, drew those up to 81, and won the other 231.
fn score_of(number: u64) -> f64 {
    match number {
        ..=21 => 0.0,
        22..=81 => 0.5,
        _ => 1.0,
    }
}

/// A game in which the top side had a won ending, and blundered unless it won.
fn review_of(number: u64) -> GameReview {
    let (rules, score) = (Rules::default(), score_of(number));
    let game = StoredGame {
        number,
        players: ["a", "b"].map(String::from),
        rules,
        start: rules.fen(&rules.start()),
        opening_plies: 0,
        moves: "9-13 22-17 13x22".into(),
        score: Some(score),
    };
    let mut moves = moves(&[(90, if score < 1.0 { 40 } else { 90 }), (90, 90)]);
    moves[0].stage = Stage::Ending;
    let point = TurningPoint { turn: Consequence::LetGo, ply: 1, outlooks: None, avoided_at: None };
    GameReview { game, side: Side::Top, script: None, moves, turning_points: vec![point] }
}

fn sample(amount: SampleSize) -> Analysis {
    let offer = |number| {
        let stratum = (0, review_of(number).game.result_of(Side::Top));
        CandidateGame { number, sides: vec![(Side::Top, stratum)], cost: 1e9 }
    };
    let offers = select((1..=312).map(offer).collect(), amount, 1);
    let results = [(SideResult::Loss, 21), (SideResult::Draw, 60), (SideResult::Win, 231)];
    let contents = AnalysisIndex {
        judge: String::new(),
        key: 0,
        pdn: None,
        offered: 312,
        results: BTreeMap::from([("a".into(), results.into())]),
        chosen: offers.iter().map(|offer| (offer.number, Side::Top)).collect(),
    };
    Analysis { contents, reviews: offers.iter().map(|offer| review_of(offer.number)).collect() }
}

#[test]
fn a_sample_of_any_size_estimates_the_whole_run() {
    for amount in [SampleSize::Sample, SampleSize::Games(3), SampleSize::Games(21), SampleSize::All]
    {
        let analysis = sample(amount);
        let [PlayerFindings { counts, coverage, .. }] = &analysis.findings()[..] else { panic!() };
        let figures =
            [counts.won_endings, counts.won_endings_let_go, counts.moves, counts.mistakes];
        assert_eq!(figures.map(f64::round), [312.0, 81.0, 624.0, 81.0], "{amount:?}");
        let expected =
            if amount == SampleSize::All { SampleCoverage::All } else { SampleCoverage::Estimated };
        assert_eq!(*coverage, expected);
    }
}

#[test]
fn a_sample_that_lacks_a_kind_of_result_speaks_only_for_itself() {
    let analysis = sample(SampleSize::Games(2));
    let [PlayerFindings { counts, coverage, .. }] = &analysis.findings()[..] else { panic!() };
    assert_eq!((*coverage, counts.won_endings_let_go), (SampleCoverage::SampleOnly, 2.0));
}

#[test]
fn a_class_is_sampled_until_every_player_has_each_kind_of_result() {
    let offer = |number: u64| {
        let (top, bottom) = (number as usize % 10, (number as usize / 10 + 1) % 10);
        let sides = [(top, SideResult::Win), (bottom, SideResult::Loss)];
        CandidateGame { number, sides: Side::BOTH.into_iter().zip(sides).collect(), cost: 2.5e7 }
    };
    let chosen = select((0..500).map(offer).collect(), SampleSize::Sample, 1);
    let strata: std::collections::HashSet<_> =
        chosen.iter().flat_map(|offer| &offer.sides).map(|&(_, stratum)| stratum).collect();
    assert!(strata.len() == 20 && chosen.len() <= 20, "{strata:?} in {}", chosen.len());
}

#[test]
fn a_position_is_telling_only_once() {
    assert_eq!(sample(SampleSize::All).telling().len(), 1);
}

#[test]
fn the_stages_of_each_game_begin_where_the_manual_says() {
    for (settings, middle, ending) in [
        ("game=hexapawn", 9, 18),
        ("game=breakthrough", 24, 48),
        ("game=othello", 18, 39),
        ("game=connect4", 12, 23),
    ] {
        let rules = plylab_engine::testing::rules_with(settings);
        let first_ply = |stage| {
            let positions = rules.random_positions(1).take(5_000);
            let found =
                positions.filter(|(position, ply)| Stage::of(&rules, position, *ply) == stage);
            found.map(|(_, ply)| ply).min()
        };
        let found = Stage::ALL.map(first_ply);
        assert_eq!(found[1..], [Some(middle), Some(ending)], "{settings}");
    }
}
