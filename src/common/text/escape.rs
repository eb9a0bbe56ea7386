//! Keeps names, paths and log lines plain text wherever they are written.

use std::borrow::Cow;

/// Control characters, and the marks that reverse a line or are forbidden in XML.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn spell_out(text: &str, needs_it: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_it) {
        return text.into();
    }
    let spelt = |c: char| if needs_it(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spelt).collect::<String>().into()
}

/// One printable line, for a table cell, a label or a tag.
pub fn line(text: &str) -> Cow<'_, str> {
    spell_out(text, is_unprintable)
}

/// Text for a terminal: lines and tabs stay, escape sequences do not.
pub fn terminal(text: &str) -> Cow<'_, str> {
    spell_out(text, |c| is_unprintable(c) && c != '\n' && c != '\t')
}

/// Compact JSON with the same meaning, and nothing in it that [`terminal`] would change.
pub fn json(json: &str) -> String {
    let spelt = |c: char| if is_unprintable(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    if json.contains(is_unprintable) { json.chars().map(spelt).collect() } else { json.into() }
}

/// Whether a spreadsheet would run this, once any leading apostrophes are gone.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
}

/// A CSV text cell that no spreadsheet runs as a formula.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`csv_cell`].
pub fn from_csv_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

/// A short file name that stays inside its folder. Different texts may give the same name.
pub fn file_name(text: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = text.chars().take(48).map(safe).collect();
    if name.is_empty() || is_device(&name) { name + "_" } else { name }
}

/// Whether Windows keeps this name for a device, with any ending and in any folder.
pub fn is_device(name: &str) -> bool {
    let name = name.to_lowercase();
    let port = name.strip_suffix(|c: char| c.is_numeric());
    matches!(&*name, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn escapes_are_spelt_out() {
        assert_eq!(terminal("a\u{1b}[2J\né"), "a\\u{1b}[2J\né");
        assert_eq!(line("a\nb"), "a\\nb");
        assert_eq!(json("\"\u{9b}\""), r#""\u009b""#);
        assert_eq!(csv_cell("=1+1"), "'=1+1");
        assert_eq!(file_name("../é x"), "___é_x");
        let names = ["con", "Aux", "COM1", "lpt²", "conn", "com", ""].map(file_name);
        assert_eq!(names, ["con_", "Aux_", "COM1_", "lpt²_", "conn", "com", "_"]);
    }

    proptest! {
        #[test]
        fn csv_cells_round_trip(text in "['=+@a -]{0,5}") {
            let cell = csv_cell(&text);
            prop_assert!(!cell.starts_with(['=', '+', '-', '@']));
            prop_assert_eq!(from_csv_cell(&cell), &text);
        }
    }
}
