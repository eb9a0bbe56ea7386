//! A script's text with terms added. Of the user's own text, only `evaluatePosition`'s name changes.

use std::ops::Range;

use anyhow::{Context, Result};
use plylab_script::{Number, Source};

use super::language::{AddedTerm, MARK, ScriptLanguage};
use super::{Candidate, Idea};

const ENTRY: &str = "evaluatePosition";

/// Always has the added `evaluatePosition`, if with no terms yet.
#[derive(Clone, Debug)]
pub struct Revision {
    text: String,
    language: ScriptLanguage,
}

impl Revision {
    /// `loads` says whether a text is a script, which tells the code from comments that look like it.
    pub fn of(source: &Source, loads: impl Fn(&str) -> bool) -> Result<Self> {
        let (text, language) = (
            source.text(),
            if source.is_java() { ScriptLanguage::Java } else { ScriptLanguage::Rhai },
        );
        let given = Self { text: text.into(), language };
        if given.terms().is_some() {
            return Ok(given);
        }
        let own = given.free_name("ownValue");
        let wrapper = given.indented(&language.wrapper(&own));
        let is_defined = |&at: &usize| text[..at].trim_end().ends_with(language.keyword());
        let names = text.match_indices(ENTRY).map(|(at, _)| at).filter(is_defined);
        // The real one is that which the script cannot do without.
        let names = names
            .filter(|&at| !loads(&format!("{}{own}{}", &text[..at], &text[at + ENTRY.len()..])));
        let mut texts = names.flat_map(|name| {
            let (own, wrapper) = (&own, &wrapper);
            language.ends(text).into_iter().filter(move |&end| end > name).map(move |end| {
                let (before, body) = (&text[..name], &text[name + ENTRY.len()..end]);
                let gap = if body.ends_with('\n') { "\n" } else { "\n\n" };
                format!("{before}{own}{body}{gap}{wrapper}{}", &text[end..])
            })
        });
        let text =
            texts.find(|text| loads(text)).context("cannot add to its `evaluatePosition`")?;
        Ok(Self { text, language })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn language(&self) -> ScriptLanguage {
        self.language
    }

    /// With a new term, or with `weight` added to that of the idea's term.
    pub fn with(&self, idea: &Idea, weight: f64) -> Self {
        let mut text = self.text.clone();
        if let Some((_, span, old)) = self.weight_of(idea) {
            text.replace_range(span, &literal(old + weight).to_string());
        } else if let Some(Range { end, .. }) = self.terms() {
            let (term, language) = (self.new_term(idea, weight), self.language);
            text.insert_str(end, &format!("\n        {}", language.addend(&term, "us")));
            let mark = text.rfind(MARK).unwrap_or(0);
            let line = text[..mark].rfind('\n').map_or(0, |newline| newline + 1);
            text.insert_str(line, &(self.indented(&language.definitions(&term)) + "\n"));
        }
        Self { text, ..*self }
    }

    pub fn with_all(&self, added: &[Candidate]) -> Self {
        added.iter().fold(self.clone(), |script, each| script.with(&each.idea, each.weight))
    }

    /// The change that [`Self::with`] makes, as code to paste.
    pub fn snippet(&self, idea: &Idea, weight: f64) -> String {
        match self.weight_of(idea) {
            Some((constant, _, old)) => {
                format!("// Change {constant} to {}.\n", literal(old + weight))
            }
            None => self.language.snippet(&self.new_term(idea, weight)),
        }
    }

    /// Where the terms are, in an added `evaluatePosition` that still has its shape.
    fn terms(&self) -> Option<Range<usize>> {
        let [before, after] = self.language.sum();
        let mark = self.text.rfind(MARK)?;
        let start = mark + self.text[mark..].find(before)? + before.len();
        let end = start + self.text[start..].find(after)?;
        let mut lines =
            self.text[start..end].lines().map(str::trim).filter(|line| !line.is_empty());
        lines.all(|line| self.language.is_addend(line)).then_some(start..end)
    }

    /// The constant of an idea that was added before, with its number's place and value.
    fn weight_of(&self, idea: &Idea) -> Option<(&str, Range<usize>, f64)> {
        let line = self.text[self.terms()?].lines().find(|line| line.contains(idea.function()))?;
        let constant = line.split(" * ").next()?.rsplit(' ').next()?;
        let assignment = format!(" {constant} = ");
        let start = self.text.rfind(&assignment)? + assignment.len();
        let end = start + self.text[start..].find(';')?;
        Some((constant, start..end, self.text[start..end].parse().ok()?))
    }

    fn new_term<'a>(&self, idea: &'a Idea, weight: f64) -> AddedTerm<'a> {
        let (constant, function) =
            (self.free_name(&idea.constant()), self.free_name(idea.function()));
        AddedTerm { idea, constant, function, weight: literal(weight) }
    }

    fn free_name(&self, name: &str) -> String {
        let words = || self.text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|n| format!("{name}{n}")));
        names.find(|name| words().all(|word| word != name)).expect("numbers never run out")
    }

    fn indented(&self, code: &str) -> String {
        let margin = |line: &str| if line.is_empty() { "" } else { self.language.margin() };
        code.lines().map(|line| format!("{}{line}\n", margin(line))).collect()
    }
}

/// A weight to three figures, as an integer if that is what it comes to.
pub fn literal(weight: f64) -> Number {
    let rounded = Number::Float(format!("{weight:.2e}").parse().unwrap_or(weight));
    rounded.typed_as(Number::Int(0)).filter(|_| weight.abs() < 1e9).unwrap_or(rounded)
}
