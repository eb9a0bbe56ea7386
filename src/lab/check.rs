//! Trying scripts on thousands of positions and bots on a few, and asking `javac` about scripts in Java.

use std::path::Path;

use anyhow::Result;
use plylab_common::text::{Diagnostic, TextFile};
use plylab_engine::rules::{Playout, Rules};
use plylab_experiment::drop_libraries;
use plylab_play::confine::Policy;
use plylab_play::remote::{JavacVerdict, ask_javac, is_own_trouble};
use plylab_play::{ClassList, Keys, PlayerSpec, Student, Venue, Who, load_heuristic};
use plylab_script::{Backend, Heuristic, Review, Source, is_java, review};

use super::copies::{NamedHeuristic, same_values};
use super::{BotReview, Conditions, Lab};

pub struct Checked {
    /// The player as it was given.
    pub name: String,
    /// What a class or a `name` key calls it.
    pub entry: Option<String>,
    /// Who sent it, if it came from a class's folder or zip.
    pub student: Option<Student>,
    /// Whether there was a script to find fault with, rather than a slip in the request.
    pub is_script: bool,
    pub findings: Findings,
    /// Only for a Java file.
    pub javac: Option<JavacVerdict>,
    /// The other scripts, and the shipped ones, that give the same values.
    pub same_as: Vec<String>,
}

pub enum Findings {
    DoesNotLoad(anyhow::Error),
    /// It loads, but breaks a rule of its class.
    NotAdmitted(anyhow::Error),
    Reviewed(Backend, Review),
    /// It is a bot, and was asked for moves.
    Tried(Box<BotReview>),
}

impl Checked {
    pub fn is_ok(&self) -> bool {
        match &self.findings {
            Findings::Reviewed(_, review) => {
                review.failures.is_empty() && self.javac_errors().is_empty()
            }
            Findings::Tried(review) => review.failed == 0,
            Findings::DoesNotLoad(_) | Findings::NotAdmitted(_) => false,
        }
    }

    pub fn javac_errors(&self) -> &[Diagnostic] {
        match &self.javac {
            Some(JavacVerdict::Errors(errors)) => errors,
            _ => &[],
        }
    }
}

impl Lab<'_> {
    /// Each script or bot is reviewed as the iterator reaches it.
    pub fn check(
        &self,
        scripts: &[PlayerSpec],
        class: &ClassList,
        conditions: &Conditions,
    ) -> Result<impl Iterator<Item = Checked>> {
        let (rules, first) = (conditions.rules()?, conditions.start(self.listener)?);
        let (seed, mut scripts) = (conditions.seed(), Vec::from_iter(scripts));
        drop_libraries(&mut scripts, |script| script, class, self.listener);
        let load = |player: &&PlayerSpec| {
            let loaded = load_heuristic(player, &rules, conditions.backend, self.host.library);
            let heuristic = loaded.map_err(Findings::DoesNotLoad)?;
            class.admit(&player.who, &heuristic).map_err(Findings::NotAdmitted)?;
            Ok(heuristic)
        };
        let loaded: Vec<Result<Heuristic, Findings>> = scripts.iter().map(load).collect();
        let names: Vec<_> = scripts
            .iter()
            .map(|player| player.keys.name.clone().unwrap_or(player.to_string()))
            .collect();
        let entries: Vec<_> = (scripts.iter().zip(&names).zip(&loaded))
            .map(|((player, name), loaded)| NamedHeuristic {
                name,
                who: &player.who,
                heuristic: loaded.as_ref().ok(),
            })
            .collect();
        let mut verdicts = self.javac_verdicts(&entries, class, &rules).into_iter();
        let mut twins = same_values(&entries, self.host.library, seed);
        let mut loader = conditions.loader(self.host, Venue::Lab)?;
        loader.policy.set_class(class, &[]);
        let mut try_bot = move |bot: &PlayerSpec| {
            let start = Playout::new(rules, first);
            self.review_bot(&loader.load(bot, &drop)?, &start, seed)
        };
        let check = move |(player, loaded): (&PlayerSpec, Result<Heuristic, Findings>)| {
            let findings = match loaded {
                _ if player.who.is_bot() => try_bot(player)
                    .map(Box::new)
                    .map_or_else(Findings::DoesNotLoad, Findings::Tried),
                Ok(script) => Findings::Reviewed(script.backend(), review(&script, first, seed)),
                Err(findings) => findings,
            };
            // A student who sent the wrong thing has failed, where the request has not.
            let is_script = match &findings {
                Findings::DoesNotLoad(error) => {
                    let was_sent =
                        class.has(&player.who) || player.who.path().is_some_and(Path::exists);
                    was_sent && !is_own_trouble(error)
                }
                _ => true,
            };
            let unnamed = Keys { name: None, ..player.keys.clone() };
            Checked {
                name: PlayerSpec { who: player.who.clone(), keys: unnamed }.to_string(),
                entry: player.keys.name.clone(),
                student: class.student(&player.who).cloned(),
                is_script,
                findings,
                javac: verdicts.next().flatten(),
                same_as: twins.next().unwrap_or_default(),
            }
        };
        let each = scripts.into_iter().zip(loaded);
        Ok(each.take_while(|_| !self.interrupt.is_raised()).map(check))
    }

    /// `None` for each entry that is not a readable Java file.
    fn javac_verdicts(
        &self,
        entries: &[NamedHeuristic],
        class: &ClassList,
        rules: &Rules,
    ) -> Vec<Option<JavacVerdict>> {
        let files: Vec<Option<TextFile>> = entries.iter().map(java_file).collect();
        let asked: Vec<&TextFile> = files.iter().flatten().collect();
        let mut policy = Policy::default();
        policy.set_class(class, &[]);
        let policy = Some(&policy).filter(|_| !class.is_empty());
        let mut verdicts = ask_javac(&asked, policy, rules, self.host, &self.interrupt).into_iter();
        files.iter().map(|file| file.as_ref().and_then(|_| verdicts.next())).collect()
    }
}

fn java_file(entry: &NamedHeuristic) -> Option<TextFile> {
    match (entry.who, entry.heuristic) {
        (Who::File(path), _) if !is_java(path) => None,
        (Who::File(_), Some(heuristic)) => Some(heuristic.script().source().file().clone()),
        (Who::File(path), None) if path.is_file() => Some(Source::read(path).ok()?.file().clone()),
        _ => None,
    }
}
