//! A heuristic's files, before they are compiled for any board.

use anyhow::{Context, Result, anyhow, ensure};
use plylab_engine::rules::{GameKind, Rules};
use plylab_experiment::Conditions;
use plylab_lab::on_job_stack;
use plylab_play::{PlayerSpec, Searcher, Venue, Who, load_script};
use plylab_script::{Library, Script, Source};

use super::error::Error;
use crate::shipped;

/// A heuristic that has been read, to be loaded for any number of boards with
/// [`crate::Heuristic::compile`]. Later changes to its files do not reach it.
#[derive(Clone, Debug)]
pub struct HeuristicSource {
    spec: PlayerSpec,
    /// None for a shipped name, which each game looks up for itself.
    files: Option<Source>,
}

impl HeuristicSource {
    /// Reads a player that is written as for [`crate::Heuristic::load`]. It reports the mistakes
    /// that are mistakes in every game.
    pub fn read(player: &str) -> Result<Self, Error> {
        let read = || {
            let Self { spec, .. } = Self::unread(player)?;
            let library = shipped::host(None, None)?.library;
            let files = match &spec.who {
                Who::Shipped(name) if library.has(name) => None,
                who => read_for_any_game(who, library)?,
            };
            Ok(Self { spec, files })
        };
        on_job_stack(read).map_err(Error::new)
    }

    /// The same for two only if the files that they have read are. A shipped heuristic has none.
    pub fn digest(&self) -> Option<String> {
        self.files.as_ref().map(Source::digest)
    }

    /// One whose files will be read when it is compiled.
    pub(super) fn unread(player: &str) -> Result<Self> {
        let spec = PlayerSpec::parse(player)?;
        ensure!(spec.who.is_script(), not_a_heuristic(&spec.who));
        Ok(Self { spec, files: None })
    }

    pub(super) fn searcher(&self, rules: &Rules) -> Result<Searcher> {
        let conditions = Conditions { rules: (*rules).into(), ..Conditions::default() };
        let host = shipped::host(None, None)?;
        let mut loader = conditions.showing_failures().loader(&host, Venue::Lab)?;
        let entrant = match self.files.clone() {
            Some(files) => {
                loader.load_with_script(&self.spec, &Script::load(files, rules)?, &|_| {})
            }
            None => loader.load(&self.spec, &|_| {}),
        }?;
        loader.begin_traces(|_| {})?;
        entrant.searcher().cloned().with_context(|| not_a_heuristic(&self.spec.who))
    }
}

fn not_a_heuristic(who: &Who) -> anyhow::Error {
    anyhow!("`{who}` is not a script or a shipped heuristic")
}

/// The script with its imports and weights. If each game refuses it for a reason of its own, only
/// a board can say which reason matters, so that is no error yet.
fn read_for_any_game(who: &Who, library: Library) -> Result<Option<Source>> {
    let mut errors = Vec::new();
    for &kind in GameKind::ALL {
        match load_script(who, &Rules::usual(kind, kind.properties().sizes.usual), library) {
            Ok(script) => return Ok(Some(script.source().with_text(script.source().text()))),
            Err(error) => errors.push(error),
        }
    }
    let is_general = errors.iter().all(|error| error.to_string() == errors[0].to_string());
    if is_general || matches!(who, Who::Shipped(_)) { Err(errors.remove(0)) } else { Ok(None) }
}
