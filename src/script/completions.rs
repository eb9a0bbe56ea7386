//! The API's names, each with a line of help, for an editor to offer.

use crate::api::{self, Board, Builtin, Field, General};

/// The functions that Java's `Math` has too, each by its usage in Rhai and its name there.
const IN_MATH: [(&str, &str); 13] = [
    ("abs(x)", "abs"),
    ("min(a, b)", "min"),
    ("max(a, b)", "max"),
    ("sign(x)", "signum"),
    ("sqrt(x)", "sqrt"),
    ("hypot(x, y)", "hypot"),
    ("floor(x)", "floor"),
    ("ceiling(x)", "ceil"),
    ("exp(x)", "exp"),
    ("ln(x)", "log"),
    ("log(x)", "log10"),
    ("tanh(x)", "tanh"),
    ("atan(y, x)", "atan2"),
];

/// What Rhai writes in some other way.
const ONLY_IN_JAVA: [&str; 8] = [
    "`Math.pow(x, y)`: `x` to the power `y`.",
    "`Math.round(x)`: Rounds to the nearest whole number, and a half upwards.",
    "`Piece.WHITE`: `true`, the top side.",
    "`Piece.BLACK`: `false`, the bottom side.",
    "`array.length`: How many items an array has.",
    "`Math`: Has `abs`, `min`, `max`, `sqrt` and the like.",
    "`Piece`: What stands on a square. It has `empty`, `king` and `white`.",
    "`AIBoard`: The type of the board.",
];

#[derive(Clone, Debug)]
pub struct Completion {
    /// How it is written, such as `board.men(white)`.
    pub usage: String,
    pub help: &'static str,
}

impl Completion {
    /// From a line such as [`Builtin::help`] gives.
    fn from_help(line: &'static str) -> Self {
        let (usage, help) = line.split_once("`: ").expect("help starts with a usage");
        Self { usage: usage.trim_start_matches([' ', '`']).to_owned(), help }
    }

    pub fn name(&self) -> &str {
        self.path().split_once('.').map_or(self.path(), |(_, name)| name)
    }

    /// What stands before the dot, for a method or a field.
    pub fn receiver(&self) -> Option<&str> {
        self.path().split_once('.').map(|(receiver, _)| receiver)
    }

    /// The usage without its arguments.
    fn path(&self) -> &str {
        self.usage.split_once('(').map_or(&self.usage, |(path, _)| path)
    }
}

pub fn rhai_completions() -> Vec<Completion> {
    let fields = Field::ALL.map(|(_, field)| field.help());
    let lines = Builtin::all().map(Builtin::help).chain(fields).chain(api::CONSTANTS_HELP);
    lines.map(Completion::from_help).collect()
}

pub fn java_completions() -> Vec<Completion> {
    let functions = [
        Builtin::Board(Board::GetSize),
        Builtin::Board(Board::GetRows),
        Builtin::Board(Board::GetColumns),
        Builtin::Board(Board::Mobility),
        Builtin::Board(Board::GetMovesWhite),
        Builtin::General(General::GetColor),
        Builtin::General(General::UpdateLog),
    ];
    let fields = [Field::Grid, Field::Empty, Field::King, Field::White];
    let lines = fields.map(Field::help).into_iter().chain(functions.map(Builtin::help));
    let mut completions: Vec<_> = lines.chain(ONLY_IN_JAVA).map(Completion::from_help).collect();
    for rhai in rhai_completions() {
        if let Some((_, name)) = IN_MATH.iter().find(|(usage, _)| *usage == rhai.usage) {
            let arguments = &rhai.usage[rhai.path().len()..];
            completions.push(Completion { usage: format!("Math.{name}{arguments}"), ..rhai });
        } else if rhai.usage == "Judge" {
            completions.push(rhai);
        }
    }
    completions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usage_has_the_name_and_arguments_of_its_declaration() {
        for builtin in Builtin::all() {
            let completion = Completion::from_help(builtin.help());
            assert_eq!(completion.name(), builtin.name());
            // A closure's parameters stand between bars.
            let written: String = completion.usage.split('|').step_by(2).collect();
            let arguments = written.matches(',').count()
                + usize::from(!written.ends_with("()"))
                + usize::from(completion.receiver().is_some());
            assert!(builtin.takes().contains(&arguments), "{}", completion.usage);
        }
        let fields = Field::ALL.map(|(name, field)| (name, field.help()));
        for (name, help) in api::CONSTANTS.into_iter().zip(api::CONSTANTS_HELP).chain(fields) {
            assert_eq!(Completion::from_help(help).name(), name);
        }
    }

    #[test]
    fn all_that_java_is_offered_can_be_translated() {
        let completions = java_completions();
        let uses = completions.iter().filter_map(|completion| match completion.receiver() {
            None if !completion.usage.ends_with(')') => None,
            Some("Judge") => Some(format!("{};", completion.usage)),
            _ => Some(format!("{{ var value = {}; }}", completion.usage)),
        });
        let java = format!(
            "class EvaluatePosition {{ static int evaluatePosition(AIBoard board) {{
                double x = 1, y = 2, a = 3, b = 4; int[] array = {{1}}; boolean white = true; String text = \"\";
                Piece piece = board._board[0][1]; {} return 0; }} }}",
            uses.collect::<String>()
        );
        assert_eq!(plylab_java::translate(&java).err(), None);
        for (_, name) in IN_MATH {
            assert!(completions.iter().any(|completion| completion.name() == name), "{name}");
        }
    }
}
