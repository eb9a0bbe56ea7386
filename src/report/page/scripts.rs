//! The page's scripts and their data, as text that can stand inside a `<script>` element.

use anyhow::Result;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::modules;
use crate::viewer::{self, Module};

const MODULES: &[Module] = modules!("report/", ["games.js", "run.js", "sections.js"]);

/// What a URL would drop, or read as something other than its text.
const RESERVED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

/// Holds every module in a `data:` URL, so that the page is one file.
pub fn import_map() -> Result<String> {
    let entry = |&Module { specifier, source }: &Module| {
        let url = format!("data:text/javascript,{}", utf8_percent_encode(source, RESERVED));
        (specifier.to_owned(), Value::from(url))
    };
    let imports: Map<_, _> = viewer::MODULES.iter().chain(MODULES).map(entry).collect();
    embedded(&json!({ "imports": imports }))
}

/// JSON in which no text can end the element.
pub fn embedded(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
