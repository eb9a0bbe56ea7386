//! The pages' templates, with the styles and the scripts that every page holds.

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior, Value};

use super::scripts;
use crate::viewer;

/// The names end in `.html`, which turns escaping on.
const TEMPLATES: [(&str, &str); 9] = [
    ("class.html", include_str!("class.html")),
    ("cost.html", include_str!("cost.html")),
    ("failures.html", include_str!("failures.html")),
    ("foot.html", include_str!("foot.html")),
    ("head.html", include_str!("head.html")),
    ("parts.html", include_str!("parts.html")),
    ("report.html", include_str!("report.html")),
    ("student.html", include_str!("student.html")),
    ("variant.html", include_str!("variant.html")),
];

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new() -> Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
        let style = [viewer::STYLE, include_str!("report.css")].concat();
        templates.add_global("style", Value::from_safe_string(style));
        templates.add_global("import_map", Value::from_safe_string(scripts::import_map()?));
        // Any page may give its own value for these.
        templates.add_global("kind", "results");
        templates.add_global("run", Value::from(()));
        Ok(Self(templates))
    }

    pub fn render(&self, name: &str, content: Value) -> Result<String> {
        Ok(self.0.get_template(name)?.render(content)?)
    }
}
