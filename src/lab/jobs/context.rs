//! Running a request, and what a job is given to do its work with.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_experiment::record::Manifest;
use plylab_experiment::{Conditions, RunObserver, Settings};
use plylab_play::HumanInterface;
use serde_json::{Map, Value};

use super::{Access, GameOptions, JobResult, Request, SearchOptions};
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
    front_end: &'a mut FrontEnd,
    observer: Option<&'a mut dyn RunObserver>,
}

impl Lab<'_> {
    /// Does a job. The error is [`crate::Stopped`] if it is interrupted.
    pub fn run(&self, request: &Request) -> Result<JobResult> {
        self.run_in(&mut FrontEnd::default(), request, None)
    }

    /// The same for a front end that adds to the request. An observer is shown an experiment's games, one at a time.
    pub fn run_in(
        &self,
        front_end: &mut FrontEnd,
        request: &Request,
        observer: Option<&mut dyn RunObserver>,
    ) -> Result<JobResult> {
        // JSON cannot hold a path that is not Unicode. Such a job is done, but its request not stored.
        let mut stored = request.to_json().ok();
        if let Some(fields) = &mut stored {
            // A request that was built in code has not met its flags' checks yet.
            Request::from_json(fields)?;
            // A results folder may be moved or renamed.
            fields.shift_remove("out");
        }
        request.job.run(&mut JobContext {
            lab: self,
            options: &request.options,
            request: stored,
            front_end,
            observer: observer.map(|observer| observer as &mut dyn RunObserver),
        })
    }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Event;

    #[test]
    fn a_request_built_in_code_meets_its_flags_checks() {
        let host = &plylab_play::Host::for_tests();
        let lab = Lab { host, threads: None, interrupt: Default::default(), listener: &() };
        let mut request = Request::from_arguments(["match", "example", "random"]).unwrap();
        request.options.quiet_plies = Some(0);
        let error = lab.run(&request).err().unwrap();
        assert!(error.to_string().contains("plies must be a whole number"), "{error}");
    }

    #[test]
    fn events_are_plain_json() {
        let events =
            [Event::Note("Resuming."), Event::Building { done: 1, bytes: 2 }, Event::Ended];
        let expected = json!([
            { "event": "note", "data": "Resuming." },
            { "event": "building", "data": { "done": 1, "bytes": 2 } },
            { "event": "ended" },
        ]);
        assert_eq!(json!(events), expected);
    }
}
