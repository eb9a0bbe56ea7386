//! Plays a written game through by the rules, ignoring draws and ply limits.

use std::fmt;

use plylab_common::limits;

use super::GameResult;
use super::game_type::{self, GameTypeError};
use super::result::ResultMark;
use super::split::GameTexts;
use super::text::{GameText, Tag};
use super::tokens::SyntaxError;
use crate::rules::{BadFen, Ending, MoveError, Playout, RuleOptions, Rules, RulesError};

/// The tags that plylab adds to the standard's, each with the setting that it gives and the ending
/// that it implies.
const RULE_TAGS: [(&str, &str, Option<Ending>); 3] = [
    ("Captures", "captures", None),
    ("QuietPlies", "quiet_plies", Some(Ending::Standard)),
    ("MaxPlies", "max_plies", Some(Ending::Competition)),
];

#[derive(Debug)]
pub struct PdnGame {
    /// Its place in the file, from 1.
    pub number: usize,
    pub line: usize,
    tags: Vec<(String, String)>,
    pub playout: Playout,
    pub result: GameResult,
    /// What had to be put right or passed over, each naming its game and line.
    pub warnings: Vec<String>,
}

/// Why one game could not be read. The games around it are not affected.
#[derive(Debug, thiserror::Error)]
pub struct GameError {
    pub number: usize,
    pub ply: Option<u32>,
    pub line: usize,
    pub(super) cause: GameFault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum GameFault {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    GameType(#[from] GameTypeError),
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Fen(#[from] BadFen),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("it is longer than the limit of {} plies", limits::PDN_PLIES)]
    TooLong,
    #[error("it is a game of {0}, which is not what is being played")]
    OtherRules(String),
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ply = self.ply.map_or_else(String::new, |ply| format!(", ply {ply}"));
        write!(f, "game {}{ply} (line {}): {}", self.number, self.line, self.cause)
    }
}

/// The games in PDN or in a list of FENs. `rules` hold wherever a game's tags are silent.
pub fn read(text: &str, rules: Rules) -> impl Iterator<Item = Result<PdnGame, GameError>> {
    (1..).zip(GameTexts::new(text, rules)).map(move |(number, written)| {
        let mut game = PdnGame::set_up(number, &written, rules)?;
        game.play(&written)?;
        game.conclude(&written);
        Ok(game)
    })
}

impl PdnGame {
    /// A tag's value, unless it is absent or marked as unknown.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value.as_str()).filter(|value| !value.chars().all(|c| "?.- ".contains(c)))
    }

    fn set_up(number: usize, written: &GameText, mut rules: Rules) -> Result<Self, GameError> {
        let fault = |line, cause| GameError { number, ply: None, line, cause };
        if let Some((line, syntax)) = written.broken.clone() {
            return Err(fault(line, syntax.into()));
        }
        if let Some(Tag { line, value, .. }) = written.tag("GameType") {
            rules = game_type::read(value, rules).map_err(|cause| fault(*line, cause.into()))?;
        }
        for (tag, key, ending) in RULE_TAGS {
            if let Some(Tag { line, value, .. }) = written.tag(tag) {
                let changed = with_setting(rules, key, value, ending);
                rules = changed.map_err(|cause| fault(*line, cause.into()))?;
            }
        }
        let mut game = Self {
            number,
            line: written.line,
            tags: written.tags.iter().map(|tag| (tag.name.into(), tag.value.clone())).collect(),
            playout: Playout::new(rules, rules.start()),
            result: written.end.under(&rules),
            warnings: Vec::new(),
        };
        if let Some(Tag { line, value, .. }) = written.tag("FEN") {
            let setting = rules.read_fen(value).map_err(|cause| fault(*line, cause.into()))?;
            game.playout = Playout::new(rules, setting.position);
            setting.warning.into_iter().for_each(|warning| game.warn(*line, &warning));
        }
        Ok(game)
    }

    fn play(&mut self, written: &GameText) -> Result<(), GameError> {
        for (ply, &(line, text)) in (1..).zip(&written.moves) {
            let fault = |cause| GameError { number: self.number, ply: Some(ply), line, cause };
            if ply > limits::PDN_PLIES {
                return Err(fault(GameFault::TooLong));
            }
            let legal =
                self.playout.rules().read_move(self.playout.position(), &text.replace('—', "-"));
            self.playout.play(legal.map_err(|cause| fault(cause.into()))?);
        }
        Ok(())
    }

    /// The tag gives the result, or failing that the mark that ends the moves.
    fn conclude(&mut self, written: &GameText) {
        if let Some((line, word)) = written.prose {
            self.warn(line, &format!("words outside a {{comment}} are skipped, from `{word:.60}`"));
        }
        if let Some((line, starred)) = written.doubtful_star {
            let doubt = "is ambiguous, and is read as a mark on the move; \
                to end the game there, put a space before the star";
            self.warn(line, &format!("the star in `{starred}*` {doubt}"));
        }
        let Some(Tag { line, value, .. }) = written.tag("Result") else { return };
        let rules = *self.playout.rules();
        match ResultMark::read(value).map(|mark| mark.under(&rules)) {
            Some(GameResult::Unknown) => {}
            Some(tagged) => {
                if ![tagged, GameResult::Unknown].contains(&self.result) {
                    let [tagged, end] = [tagged, self.result].map(|result| result.text(&rules));
                    self.warn(*line, &format!("the tag's {tagged} is used, not the closing {end}"));
                }
                self.result = tagged;
            }
            None if self.tag("Result").is_none() => {}
            None => self.warn(*line, &format!("`{value:.40}` is not 1-0, 0-1, 1/2-1/2 or *")),
        }
    }

    fn warn(&mut self, line: usize, warning: &str) {
        self.warnings.push(format!("game {} (line {line}): {warning}", self.number));
    }
}

fn with_setting(
    rules: Rules,
    key: &str,
    value: &str,
    ending: Option<Ending>,
) -> Result<Rules, RulesError> {
    let mut options = RuleOptions { ending, ..RuleOptions::default() }.or(rules.into());
    options.set(key, value)?;
    Rules::new(options)
}
