//! The pages of the manual that stand beside the editor, and the names that it offers.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reference {
    completions: Completions,
    pages: ManualPages,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Completions {
    rhai: Vec<Completion>,
    java: Vec<Completion>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Completion {
    name: String,
    /// What stands before the dot in `usage`.
    receiver: Option<String>,
    usage: String,
    help: &'static str,
}

/// HTML, for each kind of file.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ManualPages {
    rhai: String,
    java: String,
    python: String,
    toml: String,
}

impl From<plylab_script::Completion> for Completion {
    fn from(completion: plylab_script::Completion) -> Self {
        Self {
            name: completion.name().to_owned(),
            receiver: completion.receiver().map(str::to_owned),
            usage: completion.usage,
            help: completion.help,
        }
    }
}

pub fn all() -> Reference {
    let completions = Completions {
        rhai: plylab_script::rhai_completions().into_iter().map(Completion::from).collect(),
        java: plylab_script::java_completions().into_iter().map(Completion::from).collect(),
    };
    let pages = ManualPages {
        rhai: to_html(include_str!("../../../docs/scripts.md"))
            + to_html(include_str!("../../../docs/recipes.md")).as_str(),
        java: to_html(include_str!("../../../docs/recipes-java.md"))
            + to_html(include_str!("../../../docs/porting-java.md")).as_str(),
        python: to_html(include_str!("../../../docs/python-bots.md")),
        toml: to_html(include_str!("../../../docs/experiments.md")),
    };
    Reference { completions, pages }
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

#[test]
fn each_language_has_its_own_recipes_under_the_words_that_are_searched_for() {
    let ManualPages { rhai, java, .. } = all().pages;
    for (page, language) in [(rhai, "rhai"), (java, "java")] {
        for word in ["centre", "edge", "distance"] {
            let mut sections = page.split("<h2>").filter_map(|section| section.split_once("</h2>"));
            let found = sections.find(|(heading, _)| heading.to_lowercase().contains(word));
            assert!(found.expect(word).1.contains(&format!("class=\"language-{language}\"")));
        }
        assert!(!page.contains("<a "));
    }
}
