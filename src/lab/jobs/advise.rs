//! Finding what to add to a script, and then measuring each gain on fresh openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_experiment::parse_games;
use plylab_experiment::record::{
    AdviceRecord, AdvisedIdea, JobRecord, PairingSystem, WrittenScript,
};
use plylab_learning::advice::{Advice, Adviser, Candidate, Idea, Revision, literal};
use plylab_play::{Host, PlayerSpec};
use plylab_report::Summary;
use plylab_script::{Script, Source};
use serde::Serialize;

use super::{Access, Job, JobContext, SearchOptions};
use crate::pipeline::{ClosingDecision, ClosingMatch, OpeningCounts, Pipeline};
use crate::subject::SubjectScript;
use crate::{Conditions, Lab, Played};

/// Find what to add to a script, by fitting well-known ideas to it and playing them
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Examples:\n  plylab advise mine.rhai --depth 4\n  \
    plylab advise EvaluatePosition.java --write better/EvaluatePosition.java")]
pub struct AdviseRequest {
    /// A script or a shipped heuristic, with any keys
    pub script: String,
    /// Write the script with every idea that helps on top of the others
    #[arg(long, value_name = "FILE")]
    pub write: Option<PathBuf>,
    /// Games that measure each of the best ideas; the search for them grows in step
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "1000")]
    pub games: u64,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/advise")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

impl Job for AdviseRequest {
    /// The games that measured the best ideas. Their record has each version's text.
    type Output = Played;

    fn access(&self, _: &Host) -> Result<Access> {
        let writes = Vec::from_iter(self.write.clone());
        let access = Access { writes, ..Access::new(&self.out, &self.search) };
        Ok(access.with_players([PlayerSpec::parse(&self.script)?]))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        context.lab.advise(self, &context.conditions(&self.search)?)
    }
}

/// The script with some ideas added, as a player in the closing match.
struct Contender<'a> {
    name: String,
    added: &'a [Candidate],
    /// The idea's place among the finalists, unless these are the stacked ideas.
    alone: Option<usize>,
    script: Script,
}

impl Lab<'_> {
    fn advise(&self, request: &AdviseRequest, conditions: &Conditions) -> Result<Played> {
        let player = PlayerSpec::parse(&request.script)?;
        let subject = SubjectScript::load(self, &player, conditions)?;
        let script = Revision::of(subject.script.source(), |text| subject.version(text).is_ok());
        let script = &script.with_context(|| player.who.to_string())?;
        let pairs = request.games / 2;
        let openings =
            OpeningCounts { learning: Adviser::openings(pairs), closing: pairs as usize };
        let pipeline = Pipeline::new(&subject, request.write.as_deref(), &request.out, openings)?;
        let adviser = Adviser {
            original: &subject.entrant_of(&subject.script)?,
            script,
            load: &|text| subject.entrant(text),
            library: self.host.library,
            stacks: request.write.is_some(),
            measuring_pairs: pairs,
            sparring: pipeline.sparring(),
        };
        let advice = pipeline.learn(adviser, &[])?;
        let contenders = contenders(&advice, script, &subject)?;
        let players =
            contenders.iter().map(|each| (subject.named(&each.name, subject.who()), &each.script));
        let ideas: Vec<_> = advice.finalists.iter().map(|each| advised(each, script)).collect();
        let job = |written| JobRecord::Advise(AdviceRecord { ideas: ideas.clone(), written });
        let closing = ClosingMatch {
            title: "advise",
            note: "Measuring the best, on openings that played no part in choosing them.",
            players: [subject.original()].into_iter().chain(players).collect(),
            pairing: PairingSystem::Gauntlet,
            job: job(None),
        };
        pipeline.close(closing, |summary| {
            let best = best(&contenders, summary);
            let kept_original = best.is_none() && !advice.stacked.is_empty();
            let added = best.iter().flat_map(|best| best.added);
            let written = request.write.as_ref().map(|file| WrittenScript {
                file: file.display().to_string(),
                added: added.map(|each| (each.idea.name(), literal(each.weight))).collect(),
                alone: best.and_then(|best| best.alone),
                kept_original,
            });
            let script = best.map(|best| &best.script).or(kept_original.then_some(&subject.script));
            ClosingDecision { script, job: job(written) }
        })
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
        let idea =
            Idea::all(self.host.library, rules.kind()).find(|idea| idea.name() == advice.idea);
        let idea =
            idea.with_context(|| format!("{} has no idea `{}`", rules.kind(), advice.idea))?;
        let loads = |text: &str| Script::load(source.with_text(text), &rules).is_ok();
        Ok(Revision::of(&source, loads)?.with(&idea, advice.weight.as_f64()).text().into())
    }
}

/// Each finalist alone, and then any stacked ideas together.
fn contenders<'a>(
    Advice { finalists, stacked }: &'a Advice,
    script: &Revision,
    subject: &SubjectScript<'_>,
) -> Result<Vec<Contender<'a>>> {
    let alone = finalists.iter().enumerate().map(|(place, each)| {
        (format!("with {}", each.idea.name()), std::slice::from_ref(each), Some(place))
    });
    let together = (!stacked.is_empty()).then(|| ("stacked".to_owned(), &stacked[..], None));
    let load = |(name, added, alone)| {
        let script = subject.version(script.with_all(added).text())?;
        Ok(Contender { name, added, alone, script })
    };
    alone.chain(together).map(load).collect()
}

/// Of those shown to help, the one that gained most on the original, the match's first player.
fn best<'c, 'a>(contenders: &'c [Contender<'a>], summary: &Summary) -> Option<&'c Contender<'a>> {
    let gains = (1..)
        .zip(contenders)
        .filter_map(|(player, contender)| Some((summary.proven_gain(player)?.value, contender)));
    gains.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, contender)| contender)
}

fn advised(Candidate { idea, weight, .. }: &Candidate, script: &Revision) -> AdvisedIdea {
    AdvisedIdea {
        idea: idea.name(),
        headline: idea.headline().into(),
        weight: literal(*weight),
        code: script.snippet(idea, *weight),
    }
}
