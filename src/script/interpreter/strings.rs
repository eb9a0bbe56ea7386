//! The few functions of strings.

use rhai::{Array, Dynamic, Engine};

use super::native::{Native, charge, failure};
use super::show::show;
use crate::api::{Read, Text};
use crate::maths::nearest_place;

pub fn register_operators(engine: &mut Engine) {
    engine.register_fn("+", |text: &str, value: Dynamic| format!("{text}{}", show(&value)));
    engine.register_fn("+", |value: Dynamic, text: &str| show(&value) + text);
}

pub fn register_reader<'e>(engine: &'e mut Engine, name: &str, function: Read) -> &'e mut Engine {
    match function {
        Read::Len => engine.register_fn(name, |text: &str| {
            charge(text.len() / 8).map(|()| text.chars().count() as i64)
        }),
        Read::IsEmpty => engine.register_fn(name, str::is_empty),
        Read::Contains => engine.register_fn(name, |text: &str, part: &str| {
            charge(text.len()).map(|()| text.contains(part))
        }),
        _ => engine,
    }
}

pub fn register<'e>(engine: &'e mut Engine, name: &str, function: Text) -> &'e mut Engine {
    match function {
        Text::ToUpper => engine.register_fn(name, str::to_uppercase),
        Text::ToLower => engine.register_fn(name, str::to_lowercase),
        Text::StartsWith => engine.register_fn(name, |a: &str, part: &str| a.starts_with(part)),
        Text::EndsWith => engine.register_fn(name, |a: &str, part: &str| a.ends_with(part)),
        Text::SubString => engine.register_fn(name, sub_string),
        Text::Split => engine.register_fn(name, split),
        Text::ParseInt => engine.register_fn(name, parse::<i64>),
        Text::ParseFloat => engine.register_fn(name, parse::<f64>),
    }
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
