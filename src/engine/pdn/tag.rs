//! Reads one tag, such as `[Event "Final"]`.

use plylab_common::limits;

/// The name, value and length of the tag that `text` begins with.
pub fn split_tag(text: &str) -> Option<(&str, String, usize)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let rest = rest.trim_start();
    let (value, after) = match rest.strip_prefix(['"', '“', '”']) {
        Some(body) => standard_value(body).or_else(|| loose_value(body))?,
        None if name.eq_ignore_ascii_case("FEN") => {
            let (value, after) = rest.split_at(rest.find([']', '\n'])?);
            (value.into(), after.strip_prefix(']')?)
        }
        None => return None,
    };
    (!name.is_empty()).then_some((name, value, text.len() - after.len()))
}

/// A value that ends at its first unescaped quote. Each line break in it is read as a space.
fn standard_value(body: &str) -> Option<(String, &str)> {
    let (mut value, mut chars) = (String::new(), body.chars());
    while value.len() <= limits::PDN_TAG_BYTES {
        match chars.next()? {
            '"' => return Some((value, chars.as_str().trim_start().strip_prefix(']')?)),
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.extend(chars.next()),
            '\n' => value.push(' '),
            c => value.push(c),
        }
    }
    None
}

/// A value on one line, whose quotes and backslashes were not escaped. It ends at a quote that a
/// bracket follows.
fn loose_value(body: &str) -> Option<(String, &str)> {
    let line = body.char_indices().take_while(|&(at, c)| c != '\n' && at <= limits::PDN_TAG_BYTES);
    line.filter(|&(_, c)| matches!(c, '"' | '”')).find_map(|(at, quote)| {
        let after = body[at + quote.len_utf8()..].trim_start_matches([' ', '\t']);
        let after = after.strip_prefix(']')?;
        Some((body[..at].into(), after))
    })
}
