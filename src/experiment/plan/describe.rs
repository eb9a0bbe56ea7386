//! A plan as its record will state it.

use std::sync::Arc;

use plylab_common::text::Digest;
use plylab_play::bots::OwnFiles;
use plylab_play::{Config, Entrant, Keys, Searcher, Venue};
use plylab_script::{Backend, Source, weights_beside};

use super::roster::Lineup;
use super::script_files::{ScriptFiles, ScriptLayout};
use crate::folder::Scripts;
use crate::record::{BotCopy, FORMAT, Manifest, OpeningList, PlayerRecord, ScriptCopy, Variant};
use crate::settings::{Combination, SweptKey};
use crate::{OpeningSource, Openings, Settings};

pub fn manifest(
    settings: &Settings,
    combinations: &[Combination],
    roster: &Lineup,
    openings: &[Arc<Openings>],
) -> (Manifest, Scripts) {
    let mut scripts = ScriptFiles::default();
    let mut variants = Vec::new();
    for ((combination, entrants), openings) in
        combinations.iter().zip(&roster.entrants).zip(openings)
    {
        let Combination { values, rules, .. } = combination;
        let swept =
            settings.sweep.iter().zip(values).map(|(axis, v)| format!("{}={v}", axis.name()));
        variants.push(Variant {
            name: swept.collect::<Vec<_>>().join(" "),
            values: values.clone(),
            rules: *rules,
            openings: OpeningList {
                source: settings.openings.to_string(),
                fen: settings.fen.as_ref().map(|_| rules.fen(openings.playout(0).start())),
                are_won: settings.openings == OpeningSource::Endgames,
                count: openings.count(),
                available: openings.available,
                sha256: openings.sha256().into(),
            },
            players: entrants
                .iter()
                .map(|each| player(each, settings.venue, &mut scripts))
                .collect(),
        });
    }
    let manifest = Manifest {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        title: settings.title.clone(),
        seed: settings.seed,
        games: settings.games,
        pairing: settings.pairing,
        sprt: settings.sprt,
        shard: settings.shard,
        sweep: settings.sweep.iter().map(SweptKey::record).collect(),
        variants,
        left_out: roster.left_out.clone(),
        warnings: Vec::new(),
        job: settings.job.clone(),
        request: settings.request.clone(),
    };
    (manifest, scripts.into_scripts())
}

fn player(entrant: &Entrant, venue: Venue, scripts: &mut ScriptFiles) -> PlayerRecord {
    let (who, Config { stated, trace, search, .. }) =
        (entrant.spec().who.to_string(), entrant.config());
    // A trace changes the default algorithm, and is not recorded itself.
    let algorithm = stated.algorithm.or(trace.as_ref().map(|_| search.algorithm));
    let script = entrant.searcher().map(|searcher| copy(searcher, entrant.name(), scripts));
    let program = script.as_ref().map_or(who.clone(), ScriptCopy::identity);
    // A traced or refereed game may be played again in order to be watched.
    let reusable = entrant.is_reproducible() && trace.is_none() && venue == Venue::Lab;
    let fingerprint = Digest::of(&format!("{program} {}", stated.words().join(" "))).hex();
    PlayerRecord {
        name: entrant.name().into(),
        keys: Keys { algorithm, parameters: Default::default(), ..stated.clone() },
        parameters: stated.parameters.clone(),
        fingerprint: reusable.then_some(fingerprint),
        bot: entrant.own_files().map(|files| copy_bot(files, entrant.name(), scripts)),
        who,
        script,
    }
}

fn copy_bot(files: &OwnFiles, player: &str, scripts: &mut ScriptFiles) -> BotCopy {
    let lay_out = |name: &str| {
        Some(ScriptLayout { place: name.into(), main: name.into(), files: files.below(name) })
    };
    BotCopy { folder: scripts.add(player, lay_out), sha256: files.digest() }
}

fn copy(searcher: &Searcher, player: &str, scripts: &mut ScriptFiles) -> ScriptCopy {
    let source = searcher.heuristic.script().source();
    let file = scripts.add(player, |stem| lay_out(source, stem));
    let compiled = searcher.heuristic.backend() == Backend::Compiled;
    ScriptCopy {
        file,
        sha256: Digest::of(source.bytes()).hex(),
        compiled,
        imports: source.import_digests(),
        weights: source.weights().map(|file| file.sha256.clone()),
    }
}

/// A script with imports is put in a folder, where the copy finds them. It gives `None` if the main
/// file would take the name of one of those.
fn lay_out(source: &Source, stem: &str) -> Option<ScriptLayout> {
    let folder = source.imports().next().map_or(String::new(), |_| format!("{stem}/"));
    let main = format!("{folder}{stem}.{}", if source.is_java() { "java" } else { "rhai" });
    let mut files: Scripts = source
        .imports()
        .map(|file| (format!("{folder}{}", file.name), file.bytes.into()))
        .collect();
    if files.keys().any(|name| name.to_lowercase() == main.to_lowercase()) {
        return None;
    }
    files.insert(main.clone(), source.bytes().into());
    let beside = weights_beside(main.as_ref()).to_string_lossy().into_owned();
    files.extend(source.weights().map(|file| (beside, file.bytes.to_vec())));
    let place = if folder.is_empty() { main.clone() } else { stem.into() };
    Some(ScriptLayout { place, main, files })
}
