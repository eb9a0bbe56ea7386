//! Settles which students' entries play, once all have been loaded.

use std::collections::HashMap;

use plylab_play::Who;

use crate::Settings;
use crate::record::{BrokenCause, EntryStatus, JobRecord, LeftOut, Manifest};

/// Until now, a student's `player` is a place in the settings, which list broken entries too.
pub fn settle(manifest: &mut Manifest, settings: &Settings) {
    let Some(JobRecord::Grade(grading)) = &mut manifest.job else { return };
    let players = manifest.variants[0].players.iter().map(|player| player.name.as_str());
    let places: HashMap<&str, usize> = players.zip(0..).collect();
    let left_out: HashMap<&str, &LeftOut> =
        manifest.left_out.iter().map(|entry| (entry.name.as_str(), entry)).collect();
    for student in &mut grading.students {
        let Some(spec) = student.player().map(|given| &settings.players[given].spec) else {
            continue;
        };
        let name = spec.keys.name.as_deref().expect("every entry is given a name");
        student.status = match left_out.get(name) {
            None => EntryStatus::Plays { player: places[name] },
            Some(entry) => EntryStatus::Broken {
                cause: match spec.who {
                    Who::NoEntry { .. } => BrokenCause::NoEntry,
                    _ => BrokenCause::DoesNotLoad,
                },
                why: entry.why.clone(),
                error: entry.in_full().into(),
            },
        };
    }
}
