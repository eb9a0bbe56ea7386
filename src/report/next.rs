//! The commands to run after a lost match.

use plylab_common::text::shell;
use plylab_experiment::record::PlayerRecord;

use super::summary::Summary;

impl Summary {
    /// For the first of the user's scripts that lost a pairing, or else any script that did.
    pub fn next_steps(&self) -> Vec<String> {
        let ([variant], None, None) = (&self.variants[..], &self.manifest.job, &self.analysis)
        else {
            return Vec::new();
        };
        let played = &self.manifest.variants[variant.index];
        let has_lost = |place: usize| {
            let mut pairings =
                (0..played.players.len()).filter_map(|other| variant.between(place, other));
            pairings.any(|results| results.losses > results.wins + results.faults[0].games())
        };
        let losers = played
            .players
            .iter()
            .enumerate()
            .filter(|&(place, each)| each.script.is_some() && has_lost(place));
        // A file's name has an ending or a folder.
        let is_shipped = |player: &PlayerRecord| !player.who.contains(['.', '/', '\\']);
        let Some((place, player)) = losers.min_by_key(|(_, player)| is_shipped(player)) else {
            return Vec::new();
        };
        let folder = self.folder.to_string_lossy();
        let analyse = shell::join(["plylab", "analyse", &folder, "--player", &player.name]);
        let script = [player.who.clone(), player.settings().replace(", ", ",")].join(",");
        let advise =
            ["plylab".into(), "advise".into(), script].into_iter().chain(played.rules.flags());
        vec![
            format!("To see why {} lost: {analyse}", self.label(place)),
            format!("To see what to add: {}", shell::join(advise)),
        ]
    }
}
