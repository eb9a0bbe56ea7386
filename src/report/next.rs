//! The commands to run after a match, for the user's own script.

use std::collections::HashSet;
use std::path::Path;

use plylab_common::text::{counted, shell};
use plylab_experiment::record::{PlayerRecord, SCRIPTS_FOLDER};

use super::summary::{Summary, VariantSummary};

/// The shipped heuristics beside which `champion` is no new challenge.
const STRONG: [&str; 3] = ["champion", "master", "grandmaster"];

impl Summary {
    /// For the first of the user's scripts that lost a pairing, or else for the first of them.
    /// Where the user has none, a shipped heuristic that lost to another stands in.
    pub fn next_steps(&self) -> Vec<String> {
        let ([variant], None, None) = (&self.variants[..], &self.manifest.job, &self.analysis)
        else {
            return Vec::new();
        };
        let played = &self.manifest.variants[variant.index];
        let losers = losers(variant);
        let Some(place) = subject(&losers, &played.players) else { return Vec::new() };
        let (player @ PlayerRecord { name, .. }, mut steps) = (&played.players[place], Vec::new());
        let script = [self.argument_for(player), player.settings().replace(", ", ",")].join(",");
        let with_rules = |words: &[&str]| {
            shell::join(words.iter().map(|&word| word.to_owned()).chain(played.rules.flags()))
        };
        let own = variant.standings.iter().find(|standing| standing.player == place);
        let losses = own.map_or(0, |own| own.results.losses - own.results.faults[0].games());
        if losses > 0 {
            let folder = self.folder.to_string_lossy();
            let analyse = shell::join(["plylab", "analyse", &folder, "--player", name]);
            steps.push(format!("To see why {name} lost {}: {analyse}", counted(losses, "game")));
        }
        steps.push(format!("To see what to add: {}", with_rules(&["plylab", "advise", &script])));
        let met_the_best = played.players.iter().any(|each| STRONG.contains(&each.who.as_str()));
        if !losers.contains(&place) && !met_the_best && played.players.len() == 2 {
            let search = ["depth", "nodes", "time", "clock", "quiescence", "endgames"].into_iter();
            let limits = search.filter_map(|key| Some(format!(",{key}={}", player.keys.get(key)?)));
            let champion = "champion".to_owned() + &*limits.collect::<String>();
            let command = with_rules(&["plylab", "match", &script, &champion]);
            steps.push(format!("To try it against champion: {command}"));
        }
        steps
    }

    /// What names a player in a command. A script that came out of an archive has only its copy.
    fn argument_for(&self, PlayerRecord { who, script, .. }: &PlayerRecord) -> String {
        match script {
            Some(copy) if who.contains(['/', '\\']) && !Path::new(who).exists() => {
                self.folder.join(SCRIPTS_FOLDER).join(&copy.file).display().to_string()
            }
            _ => who.clone(),
        }
    }
}

/// The player that the next steps are about.
fn subject(losers: &HashSet<usize>, players: &[PlayerRecord]) -> Option<usize> {
    // A file or a bot has an ending, a folder or a scheme; what comes with plylab is one word.
    let is_users = |player: &PlayerRecord| player.who.contains(['.', '/', '\\', ':']);
    let scripts = || (0..players.len()).filter(|&place| players[place].script.is_some());
    let lost = |place: &usize| losers.contains(place);
    if !players.iter().any(is_users) {
        return scripts().find(lost);
    }
    let own = || scripts().filter(|&place| is_users(&players[place]));
    own().find(lost).or_else(|| own().next())
}

/// Those who lost a pairing on the board, their forfeits apart.
fn losers(variant: &VariantSummary) -> HashSet<usize> {
    let sides = variant.pairings.iter().flat_map(|(&[a, b], &it)| [(a, it), (b, it.reversed())]);
    let lost = sides.filter(|(_, it)| it.losses > it.wins + it.faults[0].games());
    lost.map(|(player, _)| player).collect()
}
