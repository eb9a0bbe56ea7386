//! What a job is given to do its work with.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_experiment::record::Manifest;
use plylab_experiment::{Conditions, RunObserver, Settings};
use plylab_play::HumanInterface;
use serde_json::{Map, Value};

use super::{Access, GameOptions, SearchOptions};
use crate::{ExperimentRun, Lab, Played};

/// What a front end adds to a request. None of it changes a game, so none of it is stored.
#[derive(Default)]
pub struct FrontEnd {
    /// Where people play, if not in the terminal.
    pub human_interface: Option<Arc<dyn HumanInterface>>,
    /// What the user has agreed to. An experiment that has since been edited to need more is refused.
    pub approved: Option<Access>,
    /// The results that this front end last made. Its next run replaces them, as `--watch` needs.
    last_results: Option<Manifest>,
}

pub struct JobContext<'a> {
    pub(super) lab: &'a Lab<'a>,
    pub(super) options: &'a GameOptions,
    /// The request as `run.json` stores it.
    pub(super) request: Option<Map<String, Value>>,
    pub(super) front_end: &'a mut FrontEnd,
    pub(super) observer: Option<&'a mut dyn RunObserver>,
}

impl JobContext<'_> {
    /// The game and the search that were asked for.
    pub(super) fn conditions(&self, search: &SearchOptions) -> Result<Conditions> {
        self.options.rules(self.lab.listener)?;
        self.overrides(search)
    }

    /// The same for a job that has rules of its own, so the options need not make sense alone.
    pub(super) fn overrides(&self, search: &SearchOptions) -> Result<Conditions> {
        let (keys, request) = (search.keys()?, self.request.clone());
        Ok(Conditions { keys, request, ..self.options.conditions() })
    }

    /// Refuses settings that need more than the user has agreed to.
    pub(super) fn check_approved(&self, settings: &Settings) -> Result<()> {
        let covers = |it: &Access| it.covers(&Access::default().with_experiment(settings));
        ensure!(
            self.front_end.approved.as_ref().is_none_or(covers),
            "the experiment changed just as it began; start it again"
        );
        Ok(())
    }

    /// Plays an experiment into a results folder, and writes the report.
    pub(super) fn play(&mut self, mut settings: Settings, out: &Path) -> Result<Played> {
        self.check_approved(&settings)?;
        let front_end = &mut *self.front_end;
        settings.human_interface.clone_from(&front_end.human_interface);
        let mut experiment = ExperimentRun::new(settings, out.into());
        experiment.own = front_end.last_results.take();
        let observer = self.observer.as_mut().map(|it| &mut **it as &mut dyn RunObserver);
        let played = self.lab.play(&mut experiment, observer);
        front_end.last_results = experiment.own;
        played
    }
}
