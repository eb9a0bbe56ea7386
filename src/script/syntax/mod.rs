//! From a script's text to a checked tree.

mod braces;
mod changes;
mod files;
mod hints;
mod module;
mod names;
mod parse_errors;
mod read;
mod terms;
mod tree;
mod written;

pub use braces::{Dialect, UnclosedBrace};
pub use changes::Condition;
pub use files::{defines, parse};
pub use hints::{lower_first, plain, read_only};
pub use module::given;
pub use read::closure_name;
pub use terms::{evaluated_term_names, term_names};
pub use tree::*;
pub use written::{Definition, Global, Written};
