//! The numbers in a script that are being tuned.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{did_you_mean, quoted_list};
use plylab_script::{Literal, Number, Script, rewrite};

/// What the user chose to tune.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Parameters and tables by name. With none, every parameter.
    pub only: Vec<String>,
    /// Every table too.
    pub tables: bool,
    pub bounds: Vec<ParameterRange>,
}

/// `NAME=LOW..HIGH`, where either end may be left out.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterRange {
    name: String,
    low: f64,
    high: f64,
}

impl FromStr for ParameterRange {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let end = |text: &str, open: f64| match text.trim().trim_start_matches('=') {
            "" => Some(open),
            number => number.parse().ok().filter(|number: &f64| number.is_finite()),
        };
        let read = || {
            let (name, range) = text.split_once('=')?;
            let (low, high) = range.split_once("..")?;
            Some(Self {
                name: name.trim().into(),
                low: end(low, f64::MIN)?,
                high: end(high, f64::MAX)?,
            })
        };
        let bound = read().context("write NAME=LOW..HIGH, as in KING=100..200 or GUARD=0..")?;
        ensure!(bound.low <= bound.high, "the lower end must come first");
        Ok(bound)
    }
}

#[derive(Clone, Debug)]
pub struct Tunable {
    /// A parameter's name, or a table's with the entry's place: `ROWS[3]`.
    pub name: String,
    pub start: Number,
    place: Literal,
    /// Whether `--only` names it.
    is_asked_for: bool,
    low: f64,
    high: f64,
}

impl Tunable {
    pub fn is_whole(&self) -> bool {
        matches!(self.start, Number::Int(_))
    }

    pub fn bounds(&self) -> [f64; 2] {
        [self.low, self.high]
    }

    pub fn bounded(&self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }

    /// The change by which its effect is measured. It is large, so that the script's own rounding
    /// does not hide it.
    pub fn nudge(&self, value: f64) -> f64 {
        (value.abs() / 4.0).max(if self.is_whole() { 8.0 } else { 1e-3 })
    }

    /// The nearest literal of the declared type. A float that has moved keeps four figures.
    pub fn literal(&self, value: f64) -> Number {
        match self.start {
            _ if self.bounded(value) == self.start.as_f64() => self.start,
            Number::Int(_) => Number::Int(self.bounded(value).round() as i64),
            Number::Float(_) => {
                Number::Float(self.bounded(format!("{value:.3e}").parse().unwrap_or(value)))
            }
        }
    }
}

/// A script's text, with the places where its tuned numbers go.
#[derive(Debug)]
pub struct Tunables {
    text: String,
    /// In the order written.
    tunables: Vec<Tunable>,
    left_alone: Vec<String>,
    /// How its language declares a parameter.
    /// What to do if it has nothing to tune.
    remedy: String,
}

impl Tunables {
    pub fn choose(script: &Script, selection: &Selection) -> Result<Self> {
        let constants = constants(script);
        let bounded = selection.bounds.iter().map(|bound| &bound.name);
        selection.only.iter().chain(bounded).try_for_each(|name| check_name(name, &constants))?;
        let mut tunables = Vec::new();
        for constant in &constants {
            let bound = selection.bounds.iter().rfind(|bound| constant.is_named(&bound.name));
            let by_default =
                if constant.is_table { selection.tables } else { selection.only.is_empty() };
            let is_asked_for = selection.only.iter().any(|name| constant.is_named(name));
            if by_default || is_asked_for {
                tunables.extend(constant.tunables(bound, is_asked_for)?);
            } else if bound.is_some_and(|bound| bound.name == constant.name) {
                bail!("`{}` is bounded but not tuned; add it to --only", constant.name);
            }
        }
        check_count(tunables.len(), script)?;
        tunables.sort_by_key(|tunable| tunable.place.span.start);
        let (text, remedy) = (script.source().text().into(), remedy_for_no_parameter(script));
        Ok(Self { text, tunables, left_alone: Vec::new(), remedy })
    }

    /// Stops tuning the numbers that are marked as `fragile`, except those that `--only` names.
    pub fn leave_alone(&mut self, fragile: &[bool]) -> Result<()> {
        for (tunable, &is_fragile) in std::mem::take(&mut self.tunables).into_iter().zip(fragile) {
            if is_fragile && !tunable.is_asked_for {
                self.left_alone.push(tunable.name);
            } else {
                self.tunables.push(tunable);
            }
        }
        ensure!(
            !self.tunables.is_empty(),
            "there is no parameter to tune, since a nudge to {} makes calls fail; {}, or ask for \
             a number with --only",
            quoted_list(&self.left_alone),
            self.remedy
        );
        Ok(())
    }

    pub fn left_alone(&self) -> &[String] {
        &self.left_alone
    }

    /// The script as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn all(&self) -> &[Tunable] {
        &self.tunables
    }

    /// Each parameter with its value, and each table once.
    pub fn listing(&self) -> String {
        let entry = |tunable: &Tunable| match tunable.name.split_once('[') {
            Some((table, _)) => format!("the table {table}"),
            None => format!("{} = {}", tunable.name, tunable.start),
        };
        let mut entries: Vec<_> = self.tunables.iter().map(entry).collect();
        entries.dedup();
        entries.join(", ")
    }

    pub fn starts(&self) -> Vec<f64> {
        self.tunables.iter().map(|tunable| tunable.bounded(tunable.start.as_f64())).collect()
    }

    /// The script with the tunables at `values`, and nothing else changed.
    pub fn write(&self, values: &[f64]) -> String {
        let settings = self
            .tunables
            .iter()
            .zip(values)
            .map(|(tunable, &value)| (tunable, tunable.literal(value)));
        let changed = settings.filter(|(tunable, literal)| *literal != tunable.start);
        rewrite(&self.text, changed.map(|(tunable, literal)| (&tunable.place, literal)))
    }
}

/// A parameter, or a table.
struct Constant<'a> {
    name: &'a str,
    literals: &'a [Literal],
    is_table: bool,
}

fn constants(script: &Script) -> Vec<Constant<'_>> {
    let parameters = script.parameters().iter().map(|parameter| Constant {
        name: &parameter.name,
        literals: std::slice::from_ref(&parameter.literal),
        is_table: false,
    });
    let tables = script.tables().iter().map(|table| Constant {
        name: &table.name,
        literals: &table.entries,
        is_table: true,
    });
    parameters.chain(tables).collect()
}

impl Constant<'_> {
    /// A map's name stands for all that is in it.
    fn is_named(&self, name: &str) -> bool {
        self.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// The numbers in it that may be tuned, with their places.
    fn free(&self) -> impl Iterator<Item = (usize, &Literal)> {
        let is_verdict = ["WIN", "LOSE"].contains(&self.name);
        self.literals.iter().enumerate().filter(move |(_, literal)| !literal.fixed && !is_verdict)
    }

    fn tunables(&self, bound: Option<&ParameterRange>, is_asked_for: bool) -> Result<Vec<Tunable>> {
        let (low, high) = bound.map_or((f64::MIN, f64::MAX), |bound| (bound.low, bound.high));
        let tunable = |(place, literal): (usize, &Literal)| {
            let name =
                if self.is_table { format!("{}[{place}]", self.name) } else { self.name.into() };
            let whole = matches!(literal.value, Number::Int(_));
            let (low, high) = if whole { (low.ceil(), high.floor()) } else { (low, high) };
            ensure!(low <= high, "`{name}` is an integer, and its bounds hold none");
            Ok(Tunable {
                name,
                start: literal.value,
                place: literal.clone(),
                is_asked_for,
                low,
                high,
            })
        };
        self.free().map(tunable).collect()
    }
}

fn check_name(name: &str, constants: &[Constant<'_>]) -> Result<()> {
    let mut named = constants.iter().filter(|constant| constant.is_named(name)).peekable();
    if named.peek().is_none() {
        let hint = did_you_mean(name, constants.iter().map(|constant| constant.name));
        bail!("the script has no parameter or table `{name}`{hint}");
    }
    ensure!(
        named.any(|constant| constant.free().next().is_some()),
        "`{name}` is not tuned: it is WIN, LOSE or marked `// fixed`"
    );
    Ok(())
}

fn example_parameter(script: &Script) -> &'static str {
    if script.source().is_java() { "static final int KING = 130;" } else { "const KING = 130;" }
}

fn remedy_for_no_parameter(script: &Script) -> String {
    if script.has_weights() {
        return "learn its `weights(...)` with `plylab train`".to_owned();
    }
    format!("name its weights, as in `{}`", example_parameter(script))
}

fn check_count(count: usize, script: &Script) -> Result<()> {
    let most = limits::TUNED_NUMBERS;
    ensure!(
        count <= most,
        "at most {most} numbers can be tuned at once, not {count}; pick some with --only"
    );
    let remedy = match script.tables() {
        [] => &remedy_for_no_parameter(script),
        _ => "--tables tunes its tables, unless they are marked `// fixed`",
    };
    ensure!(count > 0, "{} has no parameter to tune; {remedy}", script.source().label());
    Ok(())
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Rules;
    use plylab_script::Source;

    use super::*;

    const SCRIPT: &str = "const A = -2; // é\nconst T = [1, 0.5];\nconst B = 1_000.0;\n\
        const MAN = 100; // fixed\nconst WIN = 9;\nfn evaluatePosition(board) { 0 }";

    fn chosen(only: &[&str], tables: bool, bounds: &[&str]) -> Result<Tunables> {
        let script = Script::load(Source::new("s", SCRIPT), &Rules::default()).unwrap();
        let only = only.iter().map(|&name| name.into()).collect();
        let bounds = bounds.iter().map(|bound| bound.parse().unwrap()).collect();
        Tunables::choose(&script, &Selection { only, tables, bounds })
    }

    #[test]
    fn only_the_numbers_that_moved_are_rewritten_in_their_own_types() {
        let tunables = chosen(&[], true, &["A=..3"]).unwrap();
        let names: Vec<_> = tunables.all().iter().map(|tunable| tunable.name.as_str()).collect();
        assert_eq!(names, ["A", "T[0]", "T[1]", "B"]);
        assert_eq!(tunables.write(&tunables.starts()), SCRIPT);
        let expected = SCRIPT.replace("-2", "3").replace("[1, 0.5]", "[-5, 2.0]");
        assert_eq!(tunables.write(&[7.0, -4.6, 2.000_01, 1000.0]), expected);
    }

    #[test]
    fn a_choice_that_cannot_be_met_is_refused() {
        let refusal = |only, bounds| chosen(only, false, bounds).unwrap_err().to_string();
        assert!(refusal(&["MAN"], &[]).contains("// fixed"));
        assert!(refusal(&["MANN"], &[]).contains("did you mean `MAN`"));
        assert!(refusal(&["A"], &["B=1..2"]).contains("bounded but not tuned"));
        assert!(refusal(&[], &["A=0.2..0.8"]).contains("hold none"));
    }
}
