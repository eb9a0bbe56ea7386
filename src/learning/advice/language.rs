//! The text that advice adds to a script, in each language.

use plylab_script::Number;

use super::Idea;

/// Heads the `evaluatePosition` that was added, by which it is found again.
pub const MARK: &str =
    "// Added by plylab advise: the script's own value, and a term for each idea.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptLanguage {
    Rhai,
    Java,
}

/// An idea, under names that the script does not yet use.
pub struct AddedTerm<'a> {
    pub idea: &'a Idea,
    pub constant: String,
    pub function: String,
    pub weight: Number,
}

impl ScriptLanguage {
    /// What the added `evaluatePosition` multiplies its total by. Java's returns an `int`, which
    /// would lose the fractions.
    pub fn magnification(self) -> f64 {
        match self {
            Self::Rhai => 1.0,
            Self::Java => 100.0,
        }
    }

    pub fn function_of(self, idea: &Idea) -> Option<&str> {
        match self {
            Self::Rhai => Some(idea.rhai()),
            Self::Java => idea.java(),
        }
    }

    /// The weight, the comment and the function.
    pub fn definitions(
        self,
        AddedTerm { idea, constant, function, weight }: &AddedTerm<'_>,
    ) -> String {
        let declaration = match self {
            Self::Rhai => "const",
            Self::Java => "static private final double",
        };
        let code =
            self.function_of(idea).unwrap_or_default().replacen(idea.function(), function, 1);
        format!("{declaration} {constant} = {weight};\n\n{}{code}", idea.comment())
    }

    /// What the term adds to the value, where `us` is the side judged for.
    pub fn addend(
        self,
        AddedTerm { idea, constant, function, .. }: &AddedTerm<'_>,
        us: &str,
    ) -> String {
        let product = format!("{constant} * ({function}(board, {us}) - {function}(board, !{us}))");
        match self {
            Self::Rhai => format!("+ term(\"{}\", {product})", idea.name()),
            Self::Java => format!("total += {product}; // term: {}", idea.name()),
        }
    }

    /// All that someone needs to add the term by hand.
    pub fn snippet(self, term: &AddedTerm<'_>) -> String {
        let (definitions, addend) = (self.definitions(term), self.addend(term, "getColor()"));
        let usage = match self {
            Self::Rhai => format!("value {addend}"),
            Self::Java => format!(
                "double total = value;\n// {addend}\n// return (int) Math.round({scale} * total); \
                 // term scale: {scale}",
                scale = self.magnification()
            ),
        };
        format!(
            "{definitions}\n// Where evaluatePosition gives a value other than WIN or LOSE, give this:\n\
             // {usage}\n"
        )
    }

    /// An `evaluatePosition` with no terms yet, around the script's own, which is now called `own`.
    pub fn wrapper(self, own: &str) -> String {
        let magnification = self.magnification();
        match self {
            Self::Rhai => format!(
                "{MARK}
fn evaluatePosition(board) {{
    let value = {own}(board);
    if value >= WIN || value <= LOSE {{ return value; }}
    let us = getColor();
    value
}}
"
            ),
            Self::Java => format!(
                "{MARK}
static public int evaluatePosition(AIBoard board) {{
    int value = {own}(board), win = Integer.MAX_VALUE / 2;
    if (value >= win || value < -win) return value;
    boolean us = getColor();
    double total = value;
    return (int) Math.max(1 - win, Math.min(Math.round({magnification} * total), win - 1)); // term scale: {magnification}
}}
"
            ),
        }
    }

    /// What comes just before the wrapper's terms, and just after them.
    pub fn sum(self) -> [&'static str; 2] {
        match self {
            Self::Rhai => ["getColor();\n    value", "\n}"],
            Self::Java => ["double total = value;", "\n        return"],
        }
    }

    /// Whether a line of the wrapper is one that [`Self::addend`] could have written.
    pub fn is_addend(self, line: &str) -> bool {
        match self {
            Self::Rhai => line.starts_with('+') && line.ends_with(')'),
            Self::Java => line.starts_with("total += "),
        }
    }

    /// The indentation of a function.
    pub fn margin(self) -> &'static str {
        match self {
            Self::Rhai => "",
            Self::Java => "    ",
        }
    }

    /// Where a function might be appended, the likeliest first.
    pub fn ends(self, text: &str) -> Vec<usize> {
        match self {
            Self::Rhai => vec![text.len()],
            Self::Java => text.rmatch_indices('}').map(|(at, _)| at).collect(),
        }
    }

    /// The word before a function's name, where it is defined.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Rhai => "fn",
            Self::Java => "int",
        }
    }
}
