//! A whole request, and its two written forms: a command line, and a JSON object.
//!
//! JSON is read by turning it into a command line. So the flags' defaults and checks are the only
//! ones, and they hold for every front end.

use anyhow::{Context, Result, anyhow, bail};
use clap::error::ContextKind;
use clap::{Arg, CommandFactory, Parser};
use plylab_common::text::{did_you_mean, parse_switch, shell};
use plylab_experiment::is_sweep;
use plylab_experiment::record::Record;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{GameOptions, JobRequest};

/// A job, and the game that it is to play.
///
/// As JSON it is one flat object, such as `{"job": "match", "players": ["a.rhai", "example"],
/// "depth": 4}`. A key that is left out, or is null, has its flag's default.
#[derive(Clone, Debug, Parser, Serialize, Deserialize)]
#[command(name = "plylab")]
#[serde(try_from = "Map<String, Value>")]
pub struct Request {
    #[command(subcommand)]
    #[serde(flatten)]
    pub job: JobRequest,
    #[command(flatten)]
    #[serde(flatten)]
    pub options: GameOptions,
}

impl Request {
    /// From the words that follow `plylab` on a command line.
    pub fn from_arguments(arguments: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let words = ["plylab".to_owned()].into_iter().chain(arguments.into_iter().map(Into::into));
        Self::try_parse_from(words).map_err(|error| {
            // The later paragraphs are about using a terminal.
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            let hint = sweep_hint(&error).map(|hint| format!("; {hint}")).unwrap_or_default();
            anyhow!("{}{hint}", cause.trim_start_matches("error: ").trim_end())
        })
    }

    pub fn from_json(fields: &Map<String, Value>) -> Result<Self> {
        Self::from_arguments(arguments(fields)?)
    }

    /// The request that made a results folder, if its record has one.
    pub fn stored_in(record: &Record) -> Result<Option<Self>> {
        let Some(mut fields) = record.manifest.request.clone() else { return Ok(None) };
        fields.insert("out".into(), serde_json::to_value(&record.folder)?);
        Self::from_json(&fields).map(Some)
    }

    /// The keys that are set. It fails only if a path is not Unicode.
    pub fn to_json(&self) -> Result<Map<String, Value>> {
        let mut fields: Map<String, Value> = serde_json::from_value(serde_json::to_value(self)?)?;
        let command = Self::command();
        let switches = command.find_subcommand(self.job.name()).into_iter();
        let switches = switches.flat_map(clap::Command::get_arguments).filter(|arg| is_switch(arg));
        let switches: Vec<&str> = switches.map(|arg| arg.get_id().as_str()).collect();
        fields.retain(|key, value| match value {
            Value::Null => false,
            Value::Bool(is_on) => *is_on || !switches.contains(&key.as_str()),
            Value::Array(items) => !items.is_empty(),
            _ => true,
        });
        Ok(fields)
    }

    /// The words that follow `plylab` in the command that makes this request.
    pub fn arguments(&self) -> Result<Vec<String>> {
        arguments(&self.to_json()?)
    }

    /// That command, ready to paste.
    pub fn command_line(&self) -> Result<String> {
        Ok(format!("plylab {}", shell::join(self.arguments()?)))
    }
}

impl TryFrom<Map<String, Value>> for Request {
    type Error = anyhow::Error;

    fn try_from(fields: Map<String, Value>) -> Result<Self> {
        Self::from_json(&fields)
    }
}

/// Advice for somebody who gave a flag several values, as in `--depth 2,4,6`.
pub fn sweep_hint(error: &clap::Error) -> Option<String> {
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    let key = flag.strip_prefix("--")?.split(' ').next()?.replace('-', "_");
    let values = error.get(ContextKind::InvalidValue)?.to_string().replace(' ', "");
    is_sweep(&key, &values)
        .then(|| format!("to play each of those, give `match` or `run` --sweep {key}={values}"))
}

fn arguments(fields: &Map<String, Value>) -> Result<Vec<String>> {
    let root = Request::command();
    let name =
        fields.get("job").and_then(Value::as_str).context("a request must name its `job`")?;
    let Some(job) = root.find_subcommand(name) else {
        let names = JobRequest::ALL.iter().map(|(name, _)| name);
        bail!("there is no job `{name}`{}", did_you_mean(name, names));
    };
    let args = || job.get_arguments().chain(root.get_arguments());
    let known: Vec<&str> = args().map(|arg| arg.get_id().as_str()).collect();
    if let Some(key) = fields.keys().find(|key| *key != "job" && !known.contains(&key.as_str())) {
        bail!("{name} takes no `{key}`{}", did_you_mean(key, &known));
    }
    let (mut operands, mut flags) = (Vec::new(), Vec::new());
    for arg in args() {
        let key = arg.get_id().as_str();
        let bad_key = || format!("bad `{key}`");
        for text in fields.get(key).map_or(Ok(Vec::new()), texts).with_context(bad_key)? {
            match arg.get_long() {
                Some(long) => flags.extend(flag(arg, long, text).with_context(bad_key)?),
                None => operands.push(text),
            }
        }
    }
    // After `--`, a file whose name starts with a dash is not taken for a flag.
    Ok(if operands.iter().any(|operand| operand.starts_with('-')) {
        [vec![name.into()], flags, vec!["--".into()], operands].concat()
    } else {
        [vec![name.into()], operands, flags].concat()
    })
}

/// A value as it would be typed: once for each item of a list, and not at all for null.
fn texts(value: &Value) -> Result<Vec<String>> {
    let text = |item: &Value| match item {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(item.to_string()),
        _ => bail!("it must be text, a number, true or false, or a list of those"),
    };
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.iter().map(text).collect(),
        item => Ok(vec![text(item)?]),
    }
}

/// The words that give a flag this value. A default needs none.
fn flag(arg: &Arg, long: &str, value: String) -> Result<Vec<String>> {
    let is_default = arg.get_default_values().iter().any(|it| it.to_str() == Some(value.as_str()));
    Ok(if is_switch(arg) {
        Vec::from_iter(parse_switch(&value)?.then(|| format!("--{long}")))
    } else if is_default {
        Vec::new()
    } else if value.starts_with('-') {
        vec![format!("--{long}={value}")]
    } else {
        vec![format!("--{long}"), value]
    })
}

/// Whether it is a flag with no value, such as `--fresh`.
fn is_switch(arg: &Arg) -> bool {
    !arg.get_action().takes_values()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    const EXAMPLES: [&str; 13] = [
        "match a.rhai,KING=3 example --games 4 --sprt=-5,20 --fresh --shuffle false --size 6",
        "run 'my games.toml' --shard 2/8 --time 50ms --algorithm minimax --seed 9",
        "match a b --sweep depth=2,4 --sweep a.KING=1,2",
        "cost a.rhai mcts --depths 2..5 --max-time 1m --quiescence true",
        "repeat results/a",
        "report -- -odd",
        "merge a b --out c",
        "analyse r --player mine --all --endgames 2",
        "advise a.rhai --write b.rhai",
        "ablate a.rhai --openings start --game hexapawn",
        "tune a.rhai --write b.rhai --only A --only B --tables --bound A=1..2",
        "train a.rhai --write b.rhai --from r --from g.pdn --check-games 4",
        "referee a.rhai 'exec:python3 bot.py' --retry --timeout none --backend compiled",
    ];

    fn typed(command: &str) -> Request {
        Request::from_arguments(shell::split(command).unwrap()).unwrap()
    }

    #[test]
    fn a_command_comes_back_from_its_json_word_for_word() {
        for command in EXAMPLES {
            let json = Value::Object(typed(command).to_json().unwrap());
            let request: Request = serde_json::from_value(json).unwrap();
            assert_eq!(request.arguments().unwrap(), shell::split(command).unwrap());
        }
    }

    /// A field with another name in JSON than in clap, or in only one of them, could not be read back.
    #[test]
    fn every_jobs_keys_are_its_flags() {
        let root = Request::command();
        for job in root.get_subcommands() {
            let args = job.get_arguments().chain(root.get_arguments());
            // `trust` is stored only if it is set.
            let mut least = json!({ "job": job.get_name(), "trust": true });
            for arg in job.get_arguments().filter(|arg| arg.is_required_set()) {
                least[arg.get_id().as_str()] = "a".into();
            }
            let whole = json!(serde_json::from_value::<Request>(least).unwrap());
            let keys: BTreeSet<&str> = whole.as_object().unwrap().keys().map(|it| &**it).collect();
            assert_eq!(keys, args.map(|arg| arg.get_id().as_str()).chain(["job"]).collect());
        }
    }

    #[test]
    fn json_has_typed_values_and_the_flags_defaults() {
        assert_eq!(
            Value::Object(typed("ablate a.rhai --depth 4 --quiescence off").to_json().unwrap()),
            json!({
                "job": "ablate", "script": "a.rhai", "games": 1000, "openings": "auto",
                "out": "results/ablate", "depth": 4, "quiescence": false, "backend": "auto",
            })
        );
    }

    #[test]
    fn bad_json_is_refused_with_its_cause() {
        for (json, cause) in [
            (json!({}), "must name its `job`"),
            (json!({ "job": "tunr" }), "did you mean `tune`?"),
            (json!({ "job": "ablate" }), "<SCRIPT>"),
            (json!({ "job": "ablate", "script": "a", "dpeth": 2 }), "did you mean `depth`?"),
            (json!({ "job": "ablate", "script": "a", "games": 3 }), "games must be even"),
            (json!({ "job": "ablate", "script": "a", "depth": -1 }), "depth must be a whole"),
            (json!({ "job": "ablate", "script": {} }), "bad `script`"),
        ] {
            let error = Request::from_json(json.as_object().unwrap()).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{json}: {error:#}");
        }
    }
}
