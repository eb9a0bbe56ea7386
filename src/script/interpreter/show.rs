//! Values as the log shows them.

use std::borrow::Borrow;
use std::fmt::Write;

use plylab_common::limits::SCRIPT_LOG_CHARACTERS;
use rhai::Dynamic;

use super::board;
use super::call::shortened;
use super::layers::Layer;
use crate::table::ConstantTable;

/// What `print` writes.
pub fn show(value: &Dynamic) -> String {
    if value.is_string() || value.is_char() || value.is_unit() {
        value.to_string()
    } else {
        quoted(value)
    }
}

/// What `debug` writes. A long or deep value is cut short.
pub fn quoted(value: &Dynamic) -> String {
    let mut text = String::new();
    write_quoted(&mut text, value);
    shortened(&text)
}

fn write_quoted(text: &mut String, value: &Dynamic) {
    if let Ok(array) = value.as_array_ref() {
        write_items(text, ["[", "]"], array.iter().map(|item| (None, item)));
    } else if let Some(table) = value.read_lock::<ConstantTable>() {
        write_items(text, ["[", "]"], table.clone().into_iter().map(|item| (None, item)));
    } else if let Some(layer) = value.read_lock::<Layer>() {
        write_items(text, ["[", "]"], layer.units().map(|unit| (None, Dynamic::from(unit))));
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
    items: impl Iterator<Item = (Option<&'a str>, impl Borrow<Dynamic>)>,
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
        write_quoted(text, item.borrow());
    }
    text.push_str(close);
}
