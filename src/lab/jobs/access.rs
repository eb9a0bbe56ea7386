//! What a job would touch, so that a front end can refuse it or ask first.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use plylab_common::text::shown;
use plylab_experiment::Settings;
use plylab_play::{PlayerSpec, Who};

use super::SearchOptions;

#[derive(Clone, Debug, Default)]
pub struct Access {
    /// With folders and patterns expanded.
    pub players: Vec<PlayerSpec>,
    /// The other files and results folders that it reads.
    pub reads: Vec<PathBuf>,
    /// The files that it writes, outside its results folder. Traces are apart.
    pub writes: Vec<PathBuf>,
    /// The traces that are not set by one player's own key.
    pub traces: Vec<PathBuf>,
    /// The results folder that it writes.
    pub results: PathBuf,
    /// The temporary folder that some players were unpacked into. Their archives are among `reads`.
    pub(super) unpacked: Option<PathBuf>,
}

impl Access {
    pub(super) fn new(results: &Path, search: &SearchOptions) -> Self {
        let traces = Vec::from_iter(search.trace_file());
        let reads = search.keys().map(|keys| keys.classpath).unwrap_or_default();
        Self { results: results.into(), traces, reads, ..Self::default() }
    }

    pub(super) fn with_players(mut self, players: impl IntoIterator<Item = PlayerSpec>) -> Self {
        self.players.extend(players);
        self
    }

    pub(super) fn with_experiment(mut self, settings: &Settings) -> Self {
        self.reads.extend(settings.files());
        self.reads.extend(settings.search.classpath.clone());
        self.reads.extend(settings.class.inputs().map(Path::to_owned));
        self.unpacked = settings.class.unpacked_folder();
        self.traces.extend(settings.search.trace.clone());
        self.with_players(settings.players.iter().map(|entry| entry.spec.clone()))
    }

    /// The programs that it starts, and the addresses that it calls.
    pub fn external_bots(&self) -> impl Iterator<Item = &Who> {
        self.players.iter().map(|player| &player.who).filter(|who| who.is_bot())
    }

    /// Every script, file and folder, apart from the results folder.
    pub fn paths(&self) -> Vec<&Path> {
        let scripts = self.players.iter().filter_map(|player| player.who.path());
        let scripts = scripts.filter(|path| !self.unpacked.iter().any(|it| path.starts_with(it)));
        let classes = self.players.iter().flat_map(|player| &player.keys.classpath);
        let own_traces = self.players.iter().filter_map(|player| player.keys.trace.as_ref());
        let others = self.reads.iter().chain(&self.writes).chain(&self.traces);
        scripts.chain(classes.chain(own_traces).chain(others).map(PathBuf::as_path)).collect()
    }

    /// Whether `other` has no path and no bot that this lacks.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let paths: HashSet<_> = self.paths().into_iter().collect();
        // An unpacked bot is in another temporary folder each time, under the same shown path.
        let identity = |bot: &Who| match bot.path() {
            Some(path) => Who::File(shown(path).into()),
            None => bot.clone(),
        };
        let bots: HashSet<_> = self.external_bots().map(identity).collect();
        other.paths().iter().all(|path| paths.contains(path))
            && other.external_bots().all(|bot| bots.contains(&identity(bot)))
    }
}
