//! Playing a results folder's games again, from its own copies of the scripts.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use plylab_common::text::{Digest, counted, grouped, is_same};
use plylab_experiment::record::{Contents, GameRecord, Record};
use plylab_experiment::{CostStudy, Plan, Reuse, Run, Runner, is_finished};
use plylab_play::Host;
use plylab_report::CostReport;
use serde::Serialize;

use super::{Access, GameOptions, Job, JobContext, Reported, Request};
use crate::{Lab, Measured, Played};

/// Play a results folder's games again, with the scripts as they were then
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Example:\n  plylab repeat results/match --out results/again\n\n\
    For tune, train and advise, those games are the closing match.\n\
    For cost, it measures the same searches again.")]
pub struct RepeatRequest {
    /// The results folder to repeat
    #[arg(value_name = "DIR")]
    pub from: PathBuf,
    /// The folder for the new results
    #[arg(long, value_name = "DIR", default_value = "results/repeat")]
    pub out: PathBuf,
}

impl Job for RepeatRequest {
    type Output = Reported;

    fn access(&self, _: &Host) -> Result<Access> {
        let reads = vec![self.from.clone()];
        Ok(Access { reads, results: self.out.clone(), ..Access::default() })
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Reported> {
        let (lab, backend) = (context.lab, context.options.backend);
        ensure!(
            *context.options
                == GameOptions { backend, trust: context.options.trust, ..GameOptions::default() },
            "a run is repeated with its own rules, start and seed; leave those flags out"
        );
        let stored = Record::open(&self.from)?;
        ensure!(
            !is_same(&self.from, &self.out),
            "{} is the folder to repeat; choose another with --out",
            self.out.display()
        );
        // What `tune` and the like say of their closing match is decided only at its end.
        ensure!(
            stored.manifest.job.is_none() || is_finished(&stored)?,
            "the job in {} is unfinished; give its own command again to finish it",
            self.from.display()
        );
        // The request is only shown, so one that this version cannot read is no obstacle.
        if let Ok(Some(request)) = Request::stored_in(&stored) {
            lab.listener.note(&format!("These results came from: {}", request.command_line()?));
        }
        let (runner, listener) = (&lab.runner()?, lab.listener);
        let mut plan = Plan::repeating(&stored, backend, lab.host, runner, listener)?;
        plan.manifest.request = context.request.clone();
        Ok(match stored.manifest.contents() {
            Contents::Games => {
                Reported::Run(Box::new(self.play_again(&plan, &stored, runner, lab)?))
            }
            Contents::Measurements(measurements) => {
                let study = CostStudy::repeating(plan, measurements)?;
                let before = CostReport::new(&stored, measurements);
                Reported::Cost(Box::new(self.measure_again(study, &before, lab)?))
            }
        })
    }
}

impl RepeatRequest {
    fn play_again(
        &self,
        plan: &Plan,
        stored: &Record,
        runner: &Runner,
        lab: &Lab<'_>,
    ) -> Result<Played> {
        let listener = lab.listener;
        let run = Run { plan, runner, listener, reuse: Reuse::Nothing, disposable: None };
        let results = run.play(&self.out, None)?;
        let played = lab.report(results.folder.path())?;
        match comparison(stored, &Record::open(&self.out)?) {
            Ok(sentence) => listener.note(&sentence),
            Err(error) => listener.warn(&format!("the games cannot be compared: {error:#}")),
        }
        lab.with_feedback(played)
    }

    fn measure_again(
        &self,
        study: CostStudy,
        before: &CostReport,
        lab: &Lab<'_>,
    ) -> Result<Measured> {
        let measured = lab.measure(study, &self.out)?;
        let (same, all) = before.rows_repeated_in(&measured.report);
        lab.listener.note(&format!(
            "{same} of the {} in {} came out with the same counts.",
            counted(all as u64, "row"),
            self.from.display()
        ));
        Ok(measured)
    }
}

/// Says how many of the stored games came out the same.
fn comparison(stored: &Record, repeated: &Record) -> Result<String> {
    let digest = |GameRecord { start, moves, outcome, .. }: &GameRecord| {
        Digest::of(&format!("{start} {moves} {outcome:?}")).number()
    };
    let mut before = HashMap::new();
    for game in stored.games()? {
        let game = game?;
        before.insert(game.fixture.game, digest(&game));
    }
    let mut same = 0;
    for game in repeated.games()? {
        let game = game?;
        same += u64::from(before.get(&game.fixture.game) == Some(&digest(&game)));
    }
    let (all, folder) = (counted(before.len() as u64, "game"), stored.folder.display());
    Ok(format!("{} of the {all} in {folder} came out the same, move for move.", grouped(same)))
}

/// The command that plays a folder's games again. A folder does not hold bots or people, so for
/// their games it is the command that was given, if that is known.
pub fn repeat_command(record: &Record) -> Result<Option<String>> {
    let request = if Plan::can_repeat(&record.manifest) {
        Some(Request::from_arguments(["repeat", "--", &record.folder.to_string_lossy()])?)
    } else {
        Request::stored_in(record)?
    };
    request.map(|request| request.command_line()).transpose()
}
