//! Values as text, and the few functions of strings.

use std::fmt::Write;

use rhai::{Array, Dynamic, Engine, ImmutableString};

use super::{Native, board, charge, failure};
use crate::limits::SCRIPT_LOG_CHARACTERS;
use crate::script::maths::nearest_place;

pub fn register(engine: &mut Engine) {
    for name in ["to_string", "print"] {
        engine.register_fn(name, |value: Dynamic| show(&value));
    }
    for name in ["to_debug", "debug"] {
        engine.register_fn(name, |value: Dynamic| quoted(&value));
    }
    engine.register_fn("+", |text: &str, value: Dynamic| format!("{text}{}", show(&value)));
    engine.register_fn("+", |value: Dynamic, text: &str| show(&value) + text);
    let (len, is_empty) = (
        |text: &mut ImmutableString| charge(text.len() / 8).map(|()| text.chars().count() as i64),
        |text: &mut ImmutableString| text.is_empty(),
    );
    engine.register_fn("len", len).register_get("len", len);
    engine.register_fn("is_empty", is_empty).register_get("is_empty", is_empty);
    engine.register_fn("contains", |text: &str, part: &str| {
        charge(text.len()).map(|()| text.contains(part))
    });
    engine.register_fn("starts_with", |text: &str, part: &str| text.starts_with(part));
    engine.register_fn("ends_with", |text: &str, part: &str| text.ends_with(part));
    engine.register_fn("to_upper", str::to_uppercase).register_fn("to_lower", str::to_lowercase);
    engine.register_fn("sub_string", sub_string).register_fn("split", split);
    engine.register_fn("parse_int", parse::<i64>).register_fn("parse_float", parse::<f64>);
}

fn sub_string(text: &str, start: i64, length: i64) -> Native<String> {
    charge(text.len())?;
    let start = nearest_place(text.chars().count(), start);
    Ok(text.chars().skip(start).take(length.max(0) as usize).collect())
}

fn split(text: &str, separator: &str) -> Native<Array> {
    text.split(separator).map(|part| charge(8).map(|()| part.into())).collect()
}

fn parse<T: std::str::FromStr>(text: &str) -> Native<T> {
    text.trim().parse().or_else(|_| failure(format!("`{text:.80}` is not such a number")))
}

/// At most a log line's worth of `text`.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(SCRIPT_LOG_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// What `print` writes.
pub fn show(value: &Dynamic) -> String {
    if value.is_string() || value.is_char() || value.is_unit() {
        value.to_string()
    } else {
        quoted(value)
    }
}

/// What `debug` writes. A long or deep value is cut short.
fn quoted(value: &Dynamic) -> String {
    let mut text = String::new();
    write_quoted(&mut text, value);
    shortened(&text)
}

fn write_quoted(text: &mut String, value: &Dynamic) {
    if let Ok(array) = value.as_array_ref() {
        write_items(text, ["[", "]"], array.iter().map(|item| (None, item)));
    } else if let Ok(map) = value.as_map_ref() {
        write_items(text, ["#{", "}"], map.iter().map(|(key, item)| (Some(key.as_str()), item)));
    } else if let Ok(string) = value.as_immutable_string_ref() {
        let _ = write!(text, "{:?}", shortened(&string));
    } else {
        text.push_str(&board::show(value).unwrap_or_else(|| format!("{value:?}")));
    }
}

fn write_items<'a>(
    text: &mut String,
    [open, close]: [&str; 2],
    items: impl Iterator<Item = (Option<&'a str>, &'a Dynamic)>,
) {
    text.push_str(open);
    for (index, (key, item)) in items.enumerate() {
        if text.len() > SCRIPT_LOG_CHARACTERS {
            return text.push_str("...");
        }
        text.push_str(if index > 0 { ", " } else { "" });
        if let Some(key) = key {
            let _ = write!(text, "{:?}: ", shortened(key));
        }
        write_quoted(text, item);
    }
    text.push_str(close);
}
