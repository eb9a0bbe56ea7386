//! Playing an experiment into a results folder, and reporting on one.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_common::text::LostLetters;
use plylab_experiment::record::{JobRecord, Manifest};
use plylab_experiment::{
    Folder, Outputs, Plan, Run, RunObserver, Runner, Settings, WarningLog, drop_libraries,
};
use plylab_report::{self as report, Summary};

use super::{Lab, Listener, copies};

pub struct ExperimentRun {
    pub settings: Settings,
    pub out: PathBuf,
    /// The results that this request last made, which playing it again replaces.
    pub(crate) own: Option<Manifest>,
}

pub struct Played {
    pub summary: Summary,
    /// Whether a player failed or was left out, or an opening could not be read.
    pub has_faults: bool,
}

impl ExperimentRun {
    pub fn new(settings: Settings, out: PathBuf) -> Self {
        Self { settings, out, own: None }
    }
}

impl Lab<'_> {
    /// Plays and writes the report. An observer sees one game at a time.
    pub fn play(
        &self,
        experiment: &mut ExperimentRun,
        observer: Option<&mut dyn RunObserver>,
    ) -> Result<Played> {
        self.play_then(experiment, observer, |_| Ok(()))
    }

    /// The same, but calls `before_report` once all the games are stored.
    pub(super) fn play_then(
        &self,
        ExperimentRun { settings, out, own }: &mut ExperimentRun,
        observer: Option<&mut dyn RunObserver>,
        before_report: impl FnOnce(&Folder<'_>) -> Result<()>,
    ) -> Result<Played> {
        self.warn_of(settings.lost_letters.iter().map(LostLetters::warning));
        settings.private.push(out.clone());
        let mut runner = self.runner()?;
        let (plan, listener) = (&self.plan(settings, &runner)?, self.listener);
        runner.retry = settings.retry;
        let replaced = own.clone();
        let (reuse, disposable) = (settings.reuse, replaced.as_ref());
        let run = Run { plan, runner: &runner, listener, reuse, disposable };
        let results = run.play(out, observer)?;
        if results.is_new || own.is_some() {
            *own = Some(plan.manifest.clone());
        }
        before_report(&results.folder)?;
        let played = self.report(results.folder.path())?;
        Ok(Played { has_faults: played.has_faults || plan.has_bad_openings(), ..played })
    }

    /// The plan, whose record keeps the warnings that came of making it.
    pub(super) fn plan(&self, settings: &mut Settings, runner: &Runner) -> Result<Plan> {
        let class = settings.whole_class();
        let log = if class.is_empty() { WarningLog::new } else { WarningLog::brief }(self.listener);
        // A rubric's students are listed already, each with their own notes.
        let is_graded = settings.grading().is_some();
        if !is_graded {
            drop_libraries(&mut settings.players, |entry| &entry.spec, &class, &log);
        }
        let mut plan = Plan::new(settings, self.host, runner, &log)?;
        let (entrants, library, seed) = (&plan.entrants[0], self.host.library, settings.seed);
        let kind = plan.manifest.variants[0].rules.kind();
        if let Some(JobRecord::Grade(grading)) = &mut plan.manifest.job {
            runner.install(|| copies::note_in(grading, entrants, kind, library, seed));
        } else if !class.is_empty() {
            let found = runner.install(|| copies::warnings(entrants, kind, library, seed));
            found.iter().for_each(|warning| log.warn(warning));
        }
        for student in class.students().filter(|_| !is_graded) {
            student
                .notes()
                .iter()
                .for_each(|note| log.warn(&format!("{}: {note}", student.player)));
        }
        plan.manifest.warnings = log.into_warnings();
        Ok(plan)
    }

    /// Writes a results folder's derived files, from its record.
    pub fn report(&self, folder: &Path) -> Result<Played> {
        let outputs = Outputs { folder, listener: self.listener };
        let summary = self.runner()?.install(|| report::write(outputs))?;
        Ok(Played { has_faults: summary.anything_failed(), summary })
    }
}
