//! The lines that a referee and a bot send each other. Unknown lines and extra words are ignored.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::{escape, parse_whole};
use plylab_engine::board::Side;
use plylab_engine::games::Properties;
use plylab_engine::rules::{Outcome, Playout, RuleOptions, Rules};

const VERSION: &str = "1";
/// The time for a move when nobody has set one: that of the competition.
pub const DEFAULT_TIME: Duration = Duration::from_secs(5);
/// The exit status of a supervisor, the Java bridge or a shell that has written the whole cause of
/// its failure to standard error.
pub const EXPLAINED_FAILURE: u8 = 127;

/// What a referee sends.
#[derive(Clone, Debug, PartialEq)]
pub enum RefereeMessage {
    Hello(Rules),
    GameHistory(GameHistory),
    /// Under a clock, the most that the next move may take, however much is in the bank.
    Limit(Duration),
    Go(Go),
    Illegal(String),
    /// `win`, `loss` or `draw`, then the reason.
    Result(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameHistory {
    pub start: String,
    pub moves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Go {
    pub fen: String,
    pub plies_left: Option<u32>,
    /// Under a clock, a fair share of it.
    pub time: Duration,
    pub clock: Option<ClockReading>,
}

/// The mover's clock, as `go` gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockReading {
    pub left: Duration,
    pub increment: Duration,
}

/// A `hello` or `go` line whose arguments are wrong.
#[derive(Debug)]
pub enum BadMessage {
    Hello(anyhow::Error),
    Go(anyhow::Error),
}

impl RefereeMessage {
    /// `None` for a line to be ignored.
    pub fn parse(line: &str) -> Option<Result<Self, BadMessage>> {
        let (keyword, rest) = first_word(line);
        let mut words = rest.split_whitespace();
        Some(match keyword {
            "hello" => parse_hello(words).map(Self::Hello).map_err(BadMessage::Hello),
            "history" => Ok(Self::GameHistory(GameHistory {
                start: words.next()?.into(),
                moves: words.map(Into::into).collect(),
            })),
            "limit" => Ok(Self::Limit(milliseconds(words.next()?).ok()?)),
            "go" => parse_go(words).map(Self::Go).map_err(BadMessage::Go),
            "illegal" => Ok(Self::Illegal(rest.into())),
            "result" => Ok(Self::Result(rest.into())),
            _ => return None,
        })
    }

    /// The two lines that ask for the next move.
    pub fn to_move(playout: &Playout, time: Duration, clock: Option<ClockReading>) -> [Self; 2] {
        let rules = playout.rules();
        let moves = playout.moves().iter().map(|made| rules.move_text(made)).collect();
        let (start, fen) = (rules.fen(playout.start()), rules.fen(playout.position()));
        let plies_left = playout.plies_left();
        [
            Self::GameHistory(GameHistory { start, moves }),
            Self::Go(Go { fen, plies_left, time, clock }),
        ]
    }

    pub fn result(outcome: Outcome, side: Side) -> Self {
        let word = match outcome.winner {
            Some(winner) if winner == side => "win",
            Some(_) => "loss",
            None => "draw",
        };
        Self::Result(format!("{word} {}", outcome.reason))
    }
}

fn parse_hello<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Rules> {
    let mut next = || words.next().context("write hello 1 GAME SIZE ENDING QUIET_PLIES CAPTURES");
    let version = next()?;
    ensure!(version == VERSION, "this bot speaks version {VERSION}, not `{version:.20}`");
    let mut options = RuleOptions::default();
    for key in ["game", "size", "ending", "quiet_plies", "captures"] {
        match next()? {
            // A referee may have no value for a rule that is not in force.
            "-" | "0" if !matches!(key, "game" | "size") => {}
            value => options.set(key, value)?,
        }
    }
    Ok(Rules::new(options)?)
}

fn parse_go<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Go> {
    let mut next = || words.next().context("write go FEN PLIES_LEFT MILLISECONDS");
    let fen = next()?.into();
    let plies_left = match next()? {
        "-" => None,
        count => Some(parse_whole("PLIES_LEFT", count, 0..=u32::MAX)?),
    };
    let time = milliseconds(next()?)?;
    // Anything but two more numbers is extra words.
    let mut times = words.map_while(|word| milliseconds(word).ok());
    let clock = times.next().and_then(|left| Some(ClockReading { left, increment: times.next()? }));
    Ok(Go { fen, plies_left, time, clock })
}

fn milliseconds(word: &str) -> Result<Duration> {
    Ok(Duration::from_millis(parse_whole("MILLISECONDS", word, 0..=u64::MAX)?).min(limits::TIME))
}

impl fmt::Display for RefereeMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello(rules) => {
                let (kind, size) = (rules.kind(), rules.geometry().size());
                let (ending, captures) = (rules.ending().unwrap_or_default(), rules.captures());
                let quiet = RuleOptions::from(*rules).quiet_plies.unwrap_or_default();
                write!(f, "hello {VERSION} {kind} {size} {ending} {quiet} {captures}")
            }
            Self::GameHistory(GameHistory { start, moves }) => {
                write!(f, "history {start}")?;
                moves.iter().try_for_each(|made| write!(f, " {made}"))
            }
            Self::Limit(time) => write!(f, "limit {}", time.as_millis().max(1)),
            Self::Go(Go { fen, plies_left, time, clock }) => {
                let left = plies_left.map_or_else(|| "-".into(), |left| left.to_string());
                write!(f, "go {fen} {left} {}", time.as_millis().max(1))?;
                clock.iter().try_for_each(|ClockReading { left, increment }| {
                    write!(f, " {} {}", left.as_millis(), increment.as_millis())
                })
            }
            Self::Illegal(why) => write!(f, "illegal {}", escape::line(why)),
            Self::Result(result) => write!(f, "result {result}"),
        }
    }
}

/// What a bot answers.
#[derive(Clone, Debug, PartialEq)]
pub enum BotMessage {
    Name(String),
    Log(String),
    Info(SearchInfo),
    /// The rest of the line, in which [`without_extra_words`] finds the move.
    Move(String),
    Resign,
}

/// What a bot says of its search for the next move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchInfo {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl SearchInfo {
    /// Finds each pair among any other words. A number beyond the limits counts as not given.
    fn parse(text: &str) -> Self {
        let after = |key| text.split_whitespace().skip_while(move |&word| word != key).nth(1);
        Self {
            nodes: after("nodes").and_then(|it| parse_whole("nodes", it, 0..=limits::NODES).ok()),
            depth: after("depth").and_then(|it| parse_whole("depth", it, 0..=limits::DEPTH).ok()),
        }
    }

    /// These figures, with any that they lack from an `earlier` line.
    pub fn or(self, earlier: Self) -> Self {
        Self { nodes: self.nodes.or(earlier.nodes), depth: self.depth.or(earlier.depth) }
    }
}

impl BotMessage {
    /// `None` for a line to be ignored.
    pub fn parse(line: &str) -> Option<Self> {
        let (keyword, rest) = first_word(line);
        Some(match keyword {
            "name" => Self::Name(rest.chars().take(limits::NAME_CHARS).collect()),
            // A board that a bot prints needs its indents.
            "log" => Self::Log(shortened(line.trim().strip_prefix("log ").unwrap_or(rest))),
            "info" => Self::Info(SearchInfo::parse(rest)),
            "move" => Self::Move(shortened(rest)),
            "resign" => Self::Resign,
            _ => return None,
        })
    }
}

impl fmt::Display for BotMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "name {}", escape::line(name)),
            Self::Log(text) => write!(f, "log {}", escape::line(&shortened(text))),
            Self::Info(SearchInfo { nodes, depth }) => {
                f.write_str("info")?;
                nodes.iter().try_for_each(|nodes| write!(f, " nodes {nodes}"))?;
                depth.iter().try_for_each(|depth| write!(f, " depth {depth}"))
            }
            Self::Move(squares) => write!(f, "move {squares}"),
            Self::Resign => f.write_str("resign"),
        }
    }
}

/// As much of a bot's line as is kept.
pub fn shortened(text: &str) -> String {
    text.chars().take(limits::BOT_LOG_CHARS).collect()
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

/// The move in `9 18 25 depth 7`, `9x18x25 +3` or `d3 -0.5`. Text with no move in it is left whole.
pub fn without_extra_words(text: &str, game: &Properties) -> String {
    let first = first_word(text).0;
    let starts_with_digit = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    // The squares of one move are all numbers, or all have a letter first, as in `c3 d4`.
    let letters = usize::from(game.a1.is_some() && !starts_with_digit(first));
    let is_square = |word: &&str| {
        word.split_at_checked(letters).is_some_and(|(letter, number)| {
            letter.bytes().all(|byte| byte.is_ascii_alphabetic())
                && !number.is_empty()
                && number.bytes().all(|byte| byte.is_ascii_digit())
        })
    };
    let squares: Vec<&str> = text.split_whitespace().take_while(is_square).collect();
    match squares.len() {
        _ if game.places_pieces() => first.into(),
        0 if first.get(letters..).is_some_and(starts_with_digit) => first.into(),
        // As in `9 - 13`, where the first word is only the start of the move.
        0 | 1 => text.into(),
        _ => squares.join(" "),
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::{any_playout, rules_with, seeded};
    use proptest::prelude::*;

    use super::*;
    use crate::lines::split;

    fn reread(message: &RefereeMessage) -> RefereeMessage {
        RefereeMessage::parse(&format!("{message}")).unwrap().unwrap()
    }

    #[test]
    fn a_game_begins_with_these_lines() {
        let rules = rules_with("size=4 ending=competition");
        let mut playout = Playout::new(rules, rules.start());
        playout.play(rules.read_move(playout.position(), "1-3").unwrap());
        let [history, go] = RefereeMessage::to_move(&playout, DEFAULT_TIME, None);
        assert_eq!(
            format!("{}\n{history}\n{go}", RefereeMessage::Hello(rules)),
            "hello 1 draughts 4 competition 80 forced\n\
             history B:W7,8:B1,2 1-3\n\
             go W:W7,8:B2,3 99 5000"
        );
    }

    #[test]
    fn extra_words_are_dropped_from_a_move() {
        for (game, line, wanted) in [
            ("draughts", "move 9 18 25", "9 18 25"),
            ("draughts", "  move\t9  13 depth 7", "9 13"),
            ("draughts", "move 9 13 -0.5", "9 13"),
            ("draughts", "move 9x18x25 7", "9x18x25"),
            ("draughts", "move 9 - 13", "9 - 13"),
            ("draughts", "move my queen", "my queen"),
            ("draughts", "move", ""),
            ("international", "move 32 28 d7", "32 28"),
            ("international", "move c3 d4 7", "c3 d4"),
            ("international", "move c3xe5 depth 7", "c3xe5"),
            ("international", "move é3 d4", "é3 d4"),
            ("othello", "move d3 -5", "d3"),
            ("othello", "move 20 7", "20"),
            ("othello", "move pass now", "pass"),
            ("connect4", "move 4 7", "4"),
            ("connect4", "move 4 -0.5", "4"),
        ] {
            let Some(BotMessage::Move(text)) = BotMessage::parse(line) else { panic!("{line}") };
            let game = rules_with(&format!("game={game}")).properties();
            assert_eq!(without_extra_words(&text, game), wanted);
        }
        assert_eq!(BotMessage::parse("resign now"), Some(BotMessage::Resign));
        assert_eq!(BotMessage::parse("moves 9 13"), None);
    }

    #[test]
    fn info_has_either_pair_in_any_order() {
        for (line, nodes, depth) in [
            ("info nodes 1200 depth 5", Some(1200), Some(5)),
            ("info depth 5 score -3 nodes 0 pv 9-13", Some(0), Some(5)),
            ("info depth 5", None, Some(5)),
            ("info nodes -1 depth deep", None, None),
            ("info nodes 99999999999999999999999", None, None),
        ] {
            let info = BotMessage::Info(SearchInfo { nodes, depth });
            assert_eq!(BotMessage::parse(line).as_ref(), Some(&info), "{line}");
            assert_eq!(BotMessage::parse(&info.to_string()), Some(info));
        }
    }

    #[test]
    fn an_order_that_cannot_be_obeyed_says_why() {
        for (line, cause) in [
            ("hello 2 draughts 8 standard 80 forced", "version 1"),
            ("hello 1 chess 8 standard 80 forced", "draughts, hexapawn"),
            ("hello 1 draughts 8", "QUIET_PLIES"),
            ("go B:W21:B1 - soon", "MILLISECONDS must be"),
        ] {
            let (BadMessage::Hello(why) | BadMessage::Go(why)) =
                RefereeMessage::parse(line).unwrap().unwrap_err();
            assert!(why.to_string().contains(cause), "{why}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn orders_round_trip(playout in any_playout(), millis in 1..100_000_u64, has_clock: bool) {
            let time = Duration::from_millis(millis);
            let clock = has_clock.then_some(ClockReading { left: 9 * time, increment: 2 * time });
            let [history, go] = RefereeMessage::to_move(&playout, time, clock);
            let hello = RefereeMessage::Hello(*playout.rules());
            prop_assert_eq!(reread(&history), history);
            for message in [hello, go, RefereeMessage::Limit(time)] {
                prop_assert_eq!(RefereeMessage::parse(&format!("{message} and 1 more")).unwrap().unwrap(), message);
            }
        }

        #[test]
        fn replies_round_trip(text in r"[!-~é]([ -~é]*[!-~é])?", squares in "[0-9]{1,3}( [0-9]{1,3}){1,9}") {
            for reply in [BotMessage::Name(text.clone()), BotMessage::Log(text), BotMessage::Move(squares), BotMessage::Resign] {
                prop_assert_eq!(BotMessage::parse(&reply.to_string()), Some(reply));
            }
        }

        #[test]
        fn no_text_can_become_a_second_line(text in r"(.|\r|\n)*") {
            let lines = format!("{}{}{}", BotMessage::Name(text.clone()), BotMessage::Log(text.clone()), RefereeMessage::Illegal(text));
            prop_assert!(!lines.contains(['\r', '\n']));
        }

        #[test]
        fn lines_of_noise_change_nothing_that_is_heard(
            playout in any_playout(),
            noise in any::<Vec<u8>>(),
            ending in "[ \t]{0,2}\r?\n",
        ) {
            let [history, go] = RefereeMessage::to_move(&playout, DEFAULT_TIME, None);
            let messages = [RefereeMessage::Hello(*playout.rules()), history, go];
            let replies = [BotMessage::Name("Zoë".into()), BotMessage::Move("9 13".into()), BotMessage::Resign];
            let lines = messages.iter().map(RefereeMessage::to_string).chain(replies.iter().map(BotMessage::to_string));
            let noisy = |line| [&noise, format!("\n{line}{ending}").as_bytes()].concat();
            let heard: Vec<_> = split(&lines.flat_map(noisy).collect::<Vec<_>>()[..]).flatten().collect();
            prop_assert_eq!(Vec::from_iter(heard.iter().filter_map(|line| RefereeMessage::parse(line)?.ok())), messages);
            prop_assert_eq!(Vec::from_iter(heard.iter().filter_map(|line| BotMessage::parse(line))), replies);
        }
    }
}
