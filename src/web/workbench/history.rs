//! A script's versions, and the ways in which a run gives it another.

use anyhow::{Context, Result, bail};
use plylab_experiment::record::{JobRecord, Record};
use plylab_lab::{Conditions, Restored, StoredVersion};
use plylab_report::chart::Chart;
use plylab_report::percent;
use serde::{Deserialize, Serialize};

use super::answers::ShownChart;
use super::bench::Choices;
use crate::web::call::{Call, CallContext};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HistoryCall {
    name: String,
    choices: Choices,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownHistory {
    /// Such as "8×8 draughts".
    rules: String,
    opponents: Vec<String>,
    /// The oldest first.
    versions: Vec<ShownVersion>,
    chart: Option<ShownChart>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownVersion {
    number: usize,
    /// When it first played, in milliseconds since 1970.
    time: u64,
    /// A results folder that holds it, and its place among the players there.
    folder: String,
    player: usize,
    /// Such as `62.5%`, for each of the opponents.
    scores: Vec<Option<String>>,
}

impl Call for HistoryCall {
    type Reply = ShownHistory;

    fn answer(self, context: &CallContext<'_>) -> Result<ShownHistory> {
        let bench = context.bench()?;
        let conditions = bench.conditions(self.choices)?;
        let history = context.lab()?.history(&bench.workspace, &self.name, &conditions)?;
        // The narrow form leaves room for the table of versions beside it.
        let narrow = |Chart { wide, narrow, caption }| {
            let svg = narrow.unwrap_or(wide).svg()?;
            anyhow::Ok(ShownChart { name: "history".into(), svg, caption })
        };
        let chart = history.chart().map(narrow).transpose()?;
        let versions = history.versions.into_iter().map(|version| ShownVersion {
            number: version.number,
            time: version.time,
            folder: version.folder,
            player: version.player,
            scores: version
                .matches
                .iter()
                .map(|it| it.map(|it| percent(it.score().value)))
                .collect(),
        });
        Ok(ShownHistory {
            rules: conditions.rules()?.to_string(),
            opponents: history.opponents.into_iter().map(|opponent| opponent.name).collect(),
            versions: versions.collect(),
            chart,
        })
    }
}

/// Gives the script `name` the text, imports and weights that a player of a run had.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RestoreCall {
    name: String,
    folder: String,
    player: usize,
}

impl Call for RestoreCall {
    type Reply = Restored;

    fn answer(self, context: &CallContext<'_>) -> Result<Restored> {
        context.bench()?.change(|workspace| {
            workspace.locate(&self.name)?;
            let record = workspace.record(&self.folder)?;
            workspace.restore(&StoredVersion::read(&record, self.player, &self.name)?)
        })
    }
}

/// A script's text as it is now, which a run's findings are to go into.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Revision {
    name: String,
    text: String,
    folder: String,
}

impl Revision {
    /// The run, and its rules.
    fn open(&self, context: &CallContext<'_>) -> Result<(Record, Conditions)> {
        let workspace = &context.bench()?.workspace;
        workspace.locate(&self.name)?;
        let record = workspace.record(&self.folder)?;
        let rules = record.manifest.variants[0].rules.into();
        Ok((record, Conditions { rules, ..Conditions::default() }))
    }
}

/// Gives the text with one idea of some advice added.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AddIdeaCall {
    script: Revision,
    idea: String,
}

impl Call for AddIdeaCall {
    type Reply = String;

    fn answer(self, context: &CallContext<'_>) -> Result<String> {
        let ((record, conditions), script) = (self.script.open(context)?, &self.script);
        let Some(JobRecord::Advise(advice)) = record.manifest.job else {
            bail!("{} holds no advice", script.folder);
        };
        let idea = advice.ideas.iter().find(|each| each.idea == self.idea);
        let idea = idea.with_context(|| format!("that advice has no idea `{}`", self.idea))?;
        context.lab()?.with_advice(script.name.as_ref(), &script.text, idea, &conditions)
    }
}

/// Gives the text with the numbers that tuning found.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UseTunedCall {
    script: Revision,
}

impl Call for UseTunedCall {
    type Reply = String;

    fn answer(self, context: &CallContext<'_>) -> Result<String> {
        let ((record, conditions), script) = (self.script.open(context)?, &self.script);
        let Some(JobRecord::Tune(tuning)) = record.manifest.job else {
            bail!("{} holds no tuned numbers", script.folder);
        };
        context.lab()?.with_tuned(script.name.as_ref(), &script.text, &tuning.numbers, &conditions)
    }
}
