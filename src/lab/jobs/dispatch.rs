//! Running a request, whichever job it is for.

use anyhow::Result;
use plylab_experiment::RunObserver;

use super::{FrontEnd, JobContext, JobResult, Request};
use crate::Lab;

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
