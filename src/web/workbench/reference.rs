//! The pages of the manual that stand beside the editor, and the names that it colours.

use plylab_script::api_names;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use serde_json::{Value, json};

pub fn all() -> Value {
    json!({
        "names": api_names().collect::<Value>(),
        "rhai": to_html(include_str!("../../../docs/scripts.md")),
        "java": to_html(include_str!("../../../docs/porting-java.md")),
        "toml": to_html(include_str!("../../../docs/experiments.md")),
    })
}

/// Links become plain text, since the pages that they lead to are not served.
fn to_html(page: &str) -> String {
    let is_link = |event: &Event<'_>| {
        matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link))
    };
    let (mut html, events) = (String::new(), Parser::new_ext(page, Options::ENABLE_TABLES));
    html::push_html(&mut html, events.filter(|event| !is_link(event)));
    html
}
