//! Finding what to add to a script, and then measuring each gain on fresh openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plylab_experiment::record::{AdviceRecord, AdvisedIdea, Job, Pairing, WrittenScript};
use plylab_experiment::{Folder, Settings};
use plylab_learning::advice::{Adviser, Candidate, Idea, Revision, literal};
use plylab_learning::tuning::Sparring;
use plylab_play::PlayerSpec;
use plylab_script::{Script, Source};

use super::subject::Subject;
use super::{Conditions, Event, Experiment, Lab, Played};

pub struct Advise {
    pub script: PlayerSpec,
    /// The games that measure each idea. The search for ideas grows with them.
    pub games: u64,
    /// Where to write the script with the ideas that help.
    pub write: Option<PathBuf>,
    pub out: PathBuf,
}

/// The script with several ideas added, and those ideas.
type Stacked = (Revision, Vec<Candidate>);

impl Lab<'_> {
    /// The result is the games that measured the best ideas. Its record has each version's text.
    pub fn advise(&self, request: &Advise, conditions: &Conditions) -> Result<Played> {
        let subject = Subject::load(self, &request.script, conditions)?;
        request.write.iter().try_for_each(|file| subject.check_destination(file))?;
        let script = Revision::of(subject.script.source(), |text| subject.version(text).is_ok());
        let script = script.with_context(|| request.script.who.to_string())?;
        let pairs = request.games / 2;
        let (openings, unseen) = subject.openings(pairs as usize, Adviser::openings(pairs))?;
        let (runner, listener) = (&self.runner()?, self.listener);
        let sparring =
            Sparring { openings: &openings, seen: unseen..openings.count(), runner, listener };
        let load = &|text: &str| subject.entrant(text);
        let adviser = Adviser::new(sparring, load, &conditions.rules()?, pairs)?;
        let (finalists, stacked) = self.choose_ideas(adviser, &script, request)?;
        if let (Some(file), Some((improved, _))) = (&request.write, &stacked) {
            subject.write(file, improved.text())?;
        }
        let with = |each: &Candidate| {
            (
                format!("with {}", each.idea.name()),
                script.with(each.idea, each.weight).text().to_owned(),
            )
        };
        let original = ("original".to_owned(), subject.script.source().text().to_owned());
        let written =
            stacked.iter().map(|(all, _)| ("as written".to_owned(), all.text().to_owned()));
        let mut settings = Settings {
            games: 2 * unseen as u64,
            pairing: Pairing::Gauntlet,
            job: Some(Job::Advise(record(&script, &finalists, stacked.as_ref(), request))),
            ..Settings::new("advise")
        };
        for (name, text) in [original].into_iter().chain(finalists.iter().map(with)).chain(written)
        {
            settings
                .add_script(subject.named(&name, &request.script.who), subject.version(&text)?)?;
        }
        settings.apply(conditions)?;
        listener.note("Measuring the best, on openings that played no part in choosing them.");
        self.play(&mut Experiment::new(settings, request.out.clone()), None)
    }

    /// A script's text, saved or not, with one idea of some earlier advice added.
    pub fn with_advice(
        &self,
        file: &Path,
        text: &str,
        advice: &AdvisedIdea,
        conditions: &Conditions,
    ) -> Result<String> {
        let (source, rules) = (Source::at(file, text), conditions.rules()?);
        Script::load(source.clone(), &rules)?;
        let idea = Idea::all(rules.kind()).find(|idea| idea.name() == advice.idea);
        let idea =
            idea.with_context(|| format!("{} has no idea `{}`", rules.kind(), advice.idea))?;
        let loads = |text: &str| Script::load(source.with_text(text), &rules).is_ok();
        Ok(Revision::of(&source, loads)?.with(idea, advice.weight.as_f64()).text().into())
    }

    fn choose_ideas(
        &self,
        mut adviser: Adviser<'_>,
        script: &Revision,
        request: &Advise,
    ) -> Result<(Vec<Candidate>, Option<Stacked>)> {
        let folder = Folder::claim(&request.out, self.listener)?;
        request.write.iter().try_for_each(|file| folder.check_apart(file))?;
        let finalists = adviser.finalists(script)?;
        ensure!(!finalists.is_empty(), "no idea in the catalogue applies to this script and game");
        let stacked =
            request.write.as_ref().map(|_| adviser.stack(script.clone(), finalists.clone()));
        self.listener.hear(Event::Ended);
        Ok((finalists, stacked.transpose()?.filter(|(_, added)| !added.is_empty())))
    }
}

fn record(
    script: &Revision,
    finalists: &[Candidate],
    stacked: Option<&Stacked>,
    request: &Advise,
) -> AdviceRecord {
    let idea = |&Candidate { idea, weight, .. }: &Candidate| AdvisedIdea {
        idea: idea.name(),
        headline: idea.headline().into(),
        weight: literal(weight),
        code: script.snippet(idea, weight),
    };
    let written = request.write.as_ref().map(|file| WrittenScript {
        file: file.display().to_string(),
        added: stacked
            .iter()
            .flat_map(|(_, added)| added)
            .map(|each| (each.idea.name(), literal(each.weight)))
            .collect(),
    });
    AdviceRecord { ideas: finalists.iter().map(idea).collect(), written }
}
