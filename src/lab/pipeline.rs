//! The steps that `tune`, `train` and `advise` share. They differ only in their [`Improver`].
//!
//! Some openings are set aside. The improver proposes and tries changes on the rest, and its best
//! versions then play the original on those set aside. Only after that match is the file written,
//! so that it never gets a version that lost.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plylab_common::text::counted;
use plylab_experiment::record::{JobRecord, Manifest, PairingSystem};
use plylab_experiment::{Folder, Openings, Runner, Settings};
use plylab_learning::pipeline::{Improver, Sparring, improve};
use plylab_play::{PlayerSpec, Who};
use plylab_report::{self as report, Summary};
use plylab_script::Script;

use super::subject::SubjectScript;
use super::{ExperimentRun, Played};

pub struct Pipeline<'a> {
    subject: &'a SubjectScript<'a>,
    /// Where the new script goes, if anywhere.
    write: Option<&'a Path>,
    /// The results folder.
    out: &'a Path,
    openings: Openings,
    /// How many of the first openings are kept for the closing match.
    set_aside: usize,
    runner: Runner,
}

/// How many openings a job would like.
#[derive(Clone, Copy)]
pub struct OpeningCounts {
    pub learning: usize,
    pub closing: usize,
}

pub struct ClosingMatch<'a> {
    pub title: &'a str,
    /// What to say as it begins.
    pub note: &'a str,
    pub players: Vec<(PlayerSpec, &'a Script)>,
    pub pairing: PairingSystem,
    /// What the record holds until the match is over.
    pub job: JobRecord,
}

/// What a job makes of its closing match.
pub struct ClosingDecision<'a> {
    /// The version to write, if any.
    pub script: Option<&'a Script>,
    pub job: JobRecord,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        subject: &'a SubjectScript<'a>,
        write: Option<&'a Path>,
        out: &'a Path,
        OpeningCounts { learning, closing }: OpeningCounts,
    ) -> Result<Self> {
        write.iter().try_for_each(|file| subject.check_destination(file))?;
        let SubjectScript { lab, conditions, .. } = *subject;
        let (rules, start) = (conditions.rules()?, conditions.start(lab.listener)?);
        let wanted = closing + learning;
        let openings = Openings::auto(rules, start, conditions.seed(), wanted)?;
        let count = openings.count();
        ensure!(count >= 2, "this board has too few openings to both learn from and check on");
        let mut set_aside = closing;
        if count < wanted {
            let few = counted(count as u64, "opening");
            lab.listener.warn(&format!("there are only {few}, so each is played more than once"));
            set_aside = closing.min(count / 2);
        }
        Ok(Self { subject, write, out, openings, set_aside, runner: lab.runner()? })
    }

    /// Plays on the openings that are not set aside.
    pub fn sparring(&self) -> Sparring<'_> {
        Sparring {
            openings: &self.openings,
            seen: self.set_aside..self.openings.count(),
            runner: &self.runner,
            listener: self.subject.lab.listener,
        }
    }

    /// Runs the improver, from its checkpoint if there is one. `also_writes` are the files that the
    /// job will write besides the script.
    pub fn learn<I: Improver>(&self, improver: I, also_writes: &[PathBuf]) -> Result<I::Outcome> {
        let listener = self.subject.lab.listener;
        let folder = Folder::claim(self.out, listener)?;
        for file in also_writes.iter().map(PathBuf::as_path).chain(self.write) {
            folder.check_apart(file)?;
        }
        improve(improver, folder.path(), listener)
    }

    /// Plays the closing match, writes the version that `decide` picks, and makes the report.
    pub fn close<'s>(
        &self,
        closing: ClosingMatch<'_>,
        decide: impl FnOnce(&Summary) -> ClosingDecision<'s>,
    ) -> Result<Played> {
        let SubjectScript { lab, conditions, .. } = *self.subject;
        let mut settings = Settings {
            games: 2 * self.set_aside as u64,
            pairing: closing.pairing,
            job: Some(closing.job),
            ..Settings::new(closing.title)
        };
        for (player, script) in closing.players {
            settings.add_script(player, script.clone())?;
        }
        settings.apply(conditions)?;
        lab.listener.note(closing.note);
        lab.play_then(&mut ExperimentRun::new(settings, self.out.into()), None, |folder| {
            let summary = report::read(folder.path())?;
            let ClosingDecision { script, job } = decide(&summary);
            if let Some((file, script)) = self.write.zip(script) {
                self.subject.write(file, script)?;
            }
            folder.describe(&Manifest { job: Some(job), ..summary.manifest }, &Default::default())
        })
    }

    /// The closing match of a job that makes one new version. `job` gives the job's record, and is
    /// told whether the original was kept. The result says the same.
    pub fn close_with(
        &self,
        title: &str,
        (name, version): (&str, &Script),
        job: impl Fn(bool) -> JobRecord,
    ) -> Result<(Played, bool)> {
        let subject = self.subject;
        let who = self.write.map_or_else(|| subject.who().clone(), |file| Who::File(file.into()));
        let closing = ClosingMatch {
            title,
            note: &format!("Playing the {name} script against the original, on new openings."),
            players: vec![(subject.named(name, &who), version), subject.original()],
            pairing: PairingSystem::default(),
            job: job(false),
        };
        let mut kept_original = false;
        let played = self.close(closing, |summary| {
            kept_original = summary.rejection(0, 1).is_some();
            let script = if kept_original { &subject.script } else { version };
            ClosingDecision { script: Some(script), job: job(kept_original) }
        })?;
        Ok((played, kept_original))
    }
}
