use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout, Reason, Rules};
use plylab_engine::search::Interrupt;
use plylab_script::Backend;

use super::*;

/// Gives these answers in turn, each after a second, and then resigns.
#[derive(Clone)]
struct Recital(VecDeque<&'static str>);

impl PlayerFactory for Recital {
    fn new_player(&self, _: &NewGame<'_>) -> Result<Box<dyn Player>> {
        Ok(Box::new(self.clone()))
    }
}

impl Player for Recital {
    fn take_turn(&mut self, _: &Turn<'_>) -> Result<Decision> {
        let action = match self.0.pop_front() {
            Some("undo") => Action::Undo,
            Some(text) => Action::Claim(text.into()),
            None => Action::Forfeit(Forfeit::new(Reason::Resigned, "")),
        };
        Ok(Decision {
            action,
            info: MoveInfo { elapsed: Duration::from_secs(1), ..MoveInfo::default() },
        })
    }
}

fn loader(venue: Venue) -> Loader {
    Loader::new(&Host::for_tests(), Rules::default(), Keys::default(), Backend::Auto, venue)
}

fn reciting(spec: &str, answers: &'static str) -> Entrant {
    let recital = Recital(answers.split_whitespace().collect());
    loader(Venue::Lab).load_factory(&PlayerSpec::parse(spec).unwrap(), Arc::new(recital)).unwrap()
}

fn admitted(spec: &str) -> Entrant {
    loader(Venue::Lab).load(&PlayerSpec::parse(spec).unwrap(), &drop).unwrap()
}

fn play(top: &Entrant, bottom: &Entrant, retry: bool) -> (String, FinishedGame) {
    let rules = Rules::default();
    let (opening, interrupt) = (Playout::new(rules, rules.start()), &Interrupt::default());
    let setup = GameSetup { opening, entrants: [top, bottom], seed: 1, retry, interrupt };
    let game = play_game(setup, &mut Unobserved).unwrap().unwrap();
    (rules.line_text(game.playout.moves()), game)
}

/// The keys that a player ends up with, when `common` are set for all players.
fn keys_in_force(venue: Venue, common: &str, spec: &str) -> String {
    let common = PlayerSpec::parse(&format!("example,{common}")).unwrap().keys;
    Config::resolve(&PlayerSpec::parse(spec).unwrap(), &common, venue).stated.words().join(" ")
}

fn won(winner: Side, reason: Reason) -> Outcome {
    Outcome { winner: Some(winner), reason }
}

#[test]
fn an_illegal_move_loses_unless_it_is_asked_for_again() {
    let (top, bottom) = (reciting("human", "9-18 9-13"), reciting("human", ""));
    let (moves, game) = play(&top, &bottom, false);
    assert_eq!((moves.as_str(), game.outcome), ("", won(Side::Bottom, Reason::IllegalMove)));
    assert!(game.detail.starts_with("9-18 is illegal"));
    let (moves, game) = play(&top, &bottom, true);
    assert_eq!((moves.as_str(), game.outcome), ("9-13", won(Side::Top, Reason::Resigned)));
}

#[test]
fn the_tenth_illegal_move_loses_even_so() {
    let bottom = reciting("human", "");
    let reason = |answers| play(&reciting("human", answers), &bottom, true).1.outcome.reason;
    assert_eq!(reason("a b c d e f g h i 9-13"), Reason::Resigned);
    assert_eq!(reason("a b c d e f g h i j 9-13"), Reason::IllegalMove);
}

#[test]
fn undo_takes_back_a_move_and_its_reply() {
    let top = reciting("human", "undo 9-13 undo 10-14");
    assert_eq!(play(&top, &reciting("human", "21-17 22-18"), false).0, "10-14 22-18");
}

#[test]
fn a_finished_game_stands_if_the_interrupt_comes_before_it_is_accepted() {
    struct CtrlC(Interrupt);
    impl Observer for CtrlC {
        fn ended(
            &mut self,
            _: &Playout,
            _: Outcome,
            _: &str,
            _: Option<&plylab_engine::search::Failure>,
        ) {
            self.0.raise();
        }
    }
    let (rules, interrupt) = (Rules::default(), &Interrupt::default());
    let opening = Playout::new(rules, rules.start());
    let entrants = [&reciting("human", "9-13"), &reciting("human", "")];
    let setup = GameSetup { opening, entrants, seed: 1, retry: false, interrupt };
    let game = play_game(setup, &mut CtrlC(interrupt.clone())).unwrap();
    assert_eq!(game.map(|game| game.outcome), Some(won(Side::Top, Reason::Resigned)));
}

#[test]
fn a_late_move_is_not_played() {
    let (moves, game) = play(&reciting("human,timeout=999ms", "9-13"), &admitted("random"), false);
    assert_eq!((moves.as_str(), game.outcome), ("", won(Side::Bottom, Reason::Timeout)));
}

#[test]
fn a_search_too_deep_for_its_clock_is_stopped_and_forfeits() {
    let (_, game) = play(&admitted("example,depth=60,timeout=5ms"), &admitted("random"), false);
    assert_eq!(game.outcome, won(Side::Bottom, Reason::Timeout));
}

#[test]
fn a_game_is_the_same_under_every_algorithm() {
    let moves = |algorithm| {
        let player = admitted(&format!("example,depth=3,algorithm={algorithm}"));
        play(&player, &player, false).0
    };
    assert_eq!([moves("minimax"), moves("alphabeta")], [moves("fast"), moves("fast")]);
}

#[test]
fn defaults_depend_on_the_player_and_the_venue() {
    let keys = |venue, spec| {
        loader(venue).config(&PlayerSpec::parse(spec).unwrap()).stated.words().join(" ")
    };
    assert_eq!(keys(Venue::Lab, "example"), "depth=6");
    assert_eq!(keys(Venue::Lab, "example,timeout=1s"), "depth=6 time=950ms timeout=1s");
    assert_eq!(keys(Venue::Lab, "exec:bot"), "timeout=5s");
    assert_eq!(keys(Venue::Referee, "example"), "time=4750ms timeout=5s");
    assert_eq!(keys(Venue::Referee, "example,time=9s"), "time=4750ms timeout=5s");
    assert_eq!(keys(Venue::Referee, "example,depth=3"), "depth=3 timeout=5s");
    assert_eq!(keys(Venue::Referee, "human"), "");
}

#[test]
fn a_host_without_a_supervisor_is_told_what_to_add() {
    let bot = PlayerSpec::parse("exec:cargo").unwrap();
    for (supervisor, cause) in [(None, "no supervisor"), (Some("gone"), "gone, is missing")] {
        let host =
            Host { supervisor: supervisor.map(crate::Supervisor::native), ..Host::for_tests() };
        let mut loader =
            Loader::new(&host, Rules::default(), Keys::default(), Backend::Auto, Venue::Lab);
        let error = loader.load(&bot, &drop).err().unwrap();
        let message = format!("{error:#}");
        assert!(
            message.contains(cause) && message.contains("`Experiment::supervisor`"),
            "{message}"
        );
        assert!(remote::is_own_trouble(&error));
    }
}

#[test]
fn endgame_tables_are_kept_where_the_host_says() {
    let folder = tempfile::tempdir().unwrap();
    let cache = plylab_engine::endgames::EndgameCache::new(Some(folder.path().into()));
    let host = Host { endgames: cache.into(), ..Host::for_tests() };
    let mut loader =
        Loader::new(&host, Rules::default(), Keys::default(), Backend::Auto, Venue::Lab);
    loader.load(&PlayerSpec::parse("perfect,endgames=2").unwrap(), &drop).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_bank_pays_for_each_move_and_gains_its_increment_afterwards() {
    let plies = |clock: &str| {
        let top = reciting(&format!("human,clock={clock}"), "9-13 5-9 1-5 12-16");
        let (_, game) = play(&top, &reciting("human", "24-20 28-24 32-28"), false);
        assert_eq!(game.move_times, vec![Duration::from_secs(1); game.playout.moves().len()]);
        (game.playout.plies(), game.outcome.reason, game.detail)
    };
    let ran_out =
        |left, clock| format!("the clock ran out: no move in the {left} that was left of {clock}");
    assert_eq!(plies("1s+1h"), (0, Reason::Timeout, ran_out("0:01.00", "1s+1h")));
    assert_eq!(plies("2.5s"), (4, Reason::Timeout, ran_out("0:00.50", "2500ms")));
    assert_eq!(plies("2.5s+500ms"), (6, Reason::Timeout, ran_out("0:01.00", "2500ms+500ms")));
    assert_eq!(plies("1001ms+1s"), (7, Reason::Resigned, String::new()));
}

#[test]
fn the_clock_runs_on_through_an_illegal_move_and_an_undo_gives_the_time_back() {
    let bottom = reciting("human", "24-20 24-20");
    let game = |answers| play(&reciting("human,clock=2500ms", answers), &bottom, true);
    assert_eq!(game("a 9-13").1.move_times[0], Duration::from_secs(2));
    assert_eq!(game("a b 9-13").1.outcome, won(Side::Bottom, Reason::Timeout));
    assert_eq!(game("9-13 undo 10-14 6-10").0, "10-14 24-20 6-10");
}

#[test]
fn a_clock_takes_the_place_of_the_default_timeout_and_limit() {
    let keys = |common, spec| keys_in_force(Venue::Referee, common, spec);
    assert_eq!(keys("clock=1m", "example"), "clock=1m");
    assert_eq!(keys("clock=1m", "human"), "clock=1m");
    assert_eq!(keys("clock=1m", "exec:bot"), "timeout=none clock=1m");
    assert_eq!(keys("clock=1m", "example,depth=3"), "depth=3 clock=1m");
    assert_eq!(keys("clock=1m", "example,clock=none"), "time=4750ms timeout=5s");
    assert_eq!(keys("clock=1m,timeout=1s", "example"), "time=950ms timeout=1s clock=1m");
    assert_eq!(keys("depth=3", "example,clock=1m"), "clock=1m");
    assert_eq!(keys("clock=1m", "mcts"), "clock=1m exploration=0.7");
}

#[test]
fn mcts_and_scripts_each_take_their_own_limits() {
    let keys = |common, spec| keys_in_force(Venue::Lab, common, spec);
    assert_eq!(keys("depth=3", "mcts"), "playouts=1000 exploration=0.7");
    assert_eq!(keys("playouts=9,exploration=2", "example"), "depth=6");
    assert_eq!(keys("playouts=9,exploration=2", "mcts"), "playouts=9 exploration=2");
    assert_eq!(keys("playouts=9", "mcts,time=1s"), "time=1s exploration=0.7");
    assert_eq!(keys("time=1s", "mcts,playouts=9"), "playouts=9 exploration=0.7");
}
